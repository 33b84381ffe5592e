//! The rules of play that more than one phase needs, or that an extension can call on.
//!
//! A mechanic that spans several parts of the state is a struct of borrows, such as [`Damage`] or
//! [`Spawner`]. Its fields are all that it can touch: it reads the `&` ones and writes the `&mut`
//! ones. A mechanic calls a smaller one by lending it some of its own fields.

pub(crate) mod abilities;
mod battlefield;
pub(crate) mod construction;
mod damage;
mod formation;
pub(crate) mod gathering;
pub(crate) mod heroes;
pub(crate) mod jobs;
pub(crate) mod on_foot;
mod orders;
mod spawning;
mod tasks;
pub(crate) mod victory;

pub(crate) use abilities::Effects;
pub(crate) use battlefield::{Battlefield, Sighting};
pub(crate) use damage::{Damage, Hit};
pub(crate) use heroes::Heroes;
pub(crate) use on_foot::OnFoot;
pub(crate) use orders::{InstantCast, Orders};
pub(crate) use spawning::{Spawner, UnitSpawner, free_spots, precedence};
pub(crate) use tasks::Tasks;
pub(crate) use victory::Victory;
