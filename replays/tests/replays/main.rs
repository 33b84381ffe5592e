//! Replays, written and read as games do.

mod damage;
mod evolution;
mod forgery;
mod game;
mod playback;
mod recording;
mod round_trip;
mod signing;
