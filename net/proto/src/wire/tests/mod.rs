//! Earlier releases and later ones, as this build meets them on the wire.

mod encodings;
mod handshake;
mod matches;
#[path = "../../../../samples.rs"]
mod samples;
