//! Tercio as a Bevy plugin, for any [`Simulation`](tercio::Simulation).
//!
//! The game's state stays in a [`Session`](tercio::Session), outside the ECS. Bevy sends it commands as
//! messages, hears its events as messages, and draws entities that mirror it.
//!
//! ```
//! # #[cfg(feature = "rts")] {
//! use bevy_app::App;
//! use tercio::rts::{Command, Map, Rts, Rules, Setup, TICK_RATE};
//! use tercio::{Header, Session, Start};
//! use tercio_bevy::{Match, MirrorPlugin, SendCommand, TercioPlugin, Unit};
//!
//! let setup = Setup::new(Map::generate(2, 7), Rules::built_in());
//! let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_players(2));
//!
//! let mut app = App::new();
//! app.add_plugins((bevy_time::TimePlugin, bevy_state::app::StatesPlugin))
//!     .add_plugins((TercioPlugin::<Rts>::default(), MirrorPlugin::<Rts>::flat(16.0)))
//!     .insert_resource(Match::new(Session::<Rts>::builder().local(&header)?));
//! app.update();
//!
//! let world = app.world_mut();
//! assert!(world.query::<&Unit>().iter(world).count() > 0);
//! world.write_message(SendCommand::<Rts>(Command::Resign));
//! # }
//! # Ok::<(), tercio::SetupError>(())
//! ```

mod mirror;
mod plugin;
#[cfg(feature = "rts")]
mod rts;
mod tracks;

pub use self::mirror::{MirrorPlugin, Mirrored, Plane, Pose};
pub use self::plugin::{
    GameEvent, Match, MatchPhase, NetEvent, NetRequest, SendCommand, SetInput, TercioPlugin,
    TercioSystems,
};
#[cfg(feature = "rts")]
pub use self::rts::Unit;
