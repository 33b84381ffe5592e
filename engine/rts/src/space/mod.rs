//! Geometry that the phases share: the room that things take, and who sees what.

mod fog;
mod sight;
mod site;

pub(crate) use fog::Fog;
pub(crate) use sight::Opacity;
pub(crate) use site::Site;
