//! How armies move and fight: what players judge first.

mod cases;
mod crowds;
mod fairness;
mod field;
mod workers;
