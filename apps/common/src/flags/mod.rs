//! The groups of flags that both programs take.

mod destination;
mod matches;
mod player;

pub use self::destination::Destination;
pub use self::matches::{ContentFlags, MatchFlags};
pub use self::player::{CredentialFlags, PlayerFlags};
