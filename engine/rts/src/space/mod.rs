//! Geometry that the phases share: the room that things take, and who sees what.

mod fog;
mod shape;
mod sight;

pub(crate) use fog::Fog;
pub(crate) use shape::Shape;
pub(crate) use sight::Opacity;
