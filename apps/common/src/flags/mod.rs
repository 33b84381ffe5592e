//! The groups of flags that both programs take.

mod destination;
mod hosting;
mod matches;
mod player;
mod seats;

pub use self::destination::{Destination, Proof, Target};
pub use self::hosting::HostingFlags;
pub use self::matches::{ContentFlags, MatchFlags, random_seed};
pub use self::player::{CredentialFlags, PlayerFlags};
pub use self::seats::{SeatChoice, SeatOption, check_seat};
