//! Geometry that the phases share: the room that things take, and who sees what.

mod canvas;
mod fog;
mod painter;
mod shape;
mod sight;

pub(crate) use canvas::Canvas;
pub(crate) use fog::Fog;
pub(crate) use painter::{Painter, SightSource};
pub(crate) use shape::Shape;
pub(crate) use sight::Opacity;
