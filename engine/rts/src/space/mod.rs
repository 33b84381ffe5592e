//! Geometry that the phases share: the room that things take, who is near, and who sees what.

mod fog;
mod index;
mod sight;
mod site;

pub(crate) use fog::Fog;
pub(crate) use index::{Index, Quarry, TILE_SHIFT};
pub(crate) use sight::Opacity;
pub(crate) use site::Site;
