//! How the RTS behaves, as a client sees it: commands in, views and events out.

mod abilities;
mod chaos;
mod combat;
mod construction;
mod creeps;
mod determinism;
mod extensions;
mod field;
mod files;
mod fog;
mod gathering;
mod heroes;
mod orders;
mod production;
mod properties;
mod scenarios;
mod selections;
mod snapshots;
mod starts;
mod victory;
mod views;
