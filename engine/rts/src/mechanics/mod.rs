//! The rules of play that more than one phase needs, or that an extension can call on.
//!
//! A mechanic that spans several parts of the state is a struct of borrows, such as [`Damage`] or
//! [`Spawner`]. Its fields are all that it can touch: it reads the `&` ones and writes the `&mut`
//! ones. A mechanic calls a smaller one by lending it some of its own fields. Only [`Effects`], and
//! the changes to a whole unit that effects make, take the whole world.

mod advice;
mod battlefield;
pub(crate) mod construction;
mod damage;
pub(crate) mod effects;
pub(crate) mod exits;
mod formation;
mod free_spots;
pub(crate) mod gathering;
mod heroes;
pub(crate) mod jobs;
mod landmarks;
pub(crate) mod on_foot;
mod orders;
mod shape_tree;
pub(crate) mod shops;
mod spawning;
pub(crate) mod spells;
mod tasks;
pub(crate) mod teams;
pub(crate) mod transforming;
pub(crate) mod transport;
pub(crate) mod victory;

pub(crate) use advice::Advice;
pub(crate) use battlefield::{Battlefield, Sighting};
pub(crate) use damage::{Blow, Damage};
pub(crate) use effects::Effects;
pub(crate) use free_spots::{FreeSpots, precedence};
pub(crate) use heroes::Heroes;
pub(crate) use landmarks::Landmarks;
pub(crate) use on_foot::OnFoot;
pub(crate) use orders::{InstantCast, Orders};
pub(crate) use shape_tree::{Circle, ShapeTree};
pub(crate) use spawning::{Spawner, UnitSpawner};
pub(crate) use spells::Spell;
pub(crate) use tasks::Tasks;
pub(crate) use victory::Victory;
