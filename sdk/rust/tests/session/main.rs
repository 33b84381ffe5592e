//! A session of each source, driven as a frame loop drives it.

mod columns;
mod game;
mod local;
mod networked;
