//! How armies move and fight: what players judge first.

mod cases;
mod crowds;
mod fairness;
mod field;
mod goals;
mod knowledge;
mod on_foot;
mod random_marches;
mod sense;
mod traffic;
mod workers;
