//! Setting up the arena.

use std::path::Path;

use tercio::arena::{Arena, Bot, Setup, TICK_RATE};
use tercio::{SeatId, Start};

use super::Launchable;
use crate::failure::{Failure, Result};
use crate::files;
use crate::flags::ContentFlags;

pub const MAX_RULES_BYTES: u64 = 1 << 20;

pub fn read_rules(path: &Path) -> Result<Setup> {
    toml::from_str(&files::read_text(path, MAX_RULES_BYTES)?)
        .map_err(|error| Failure::file(path, error))
}

impl Launchable for Arena {
    const TICK_RATE: u16 = TICK_RATE;
    type Content = Setup;
    type Bot = Bot;

    fn content(flags: &ContentFlags) -> Result<Setup> {
        if flags.map.is_some() || flags.custom.is_some() || flags.army > 0 {
            return Err(Failure::input(
                "--map, --custom and --army are for the RTS; the arena's floor is set in its --rules",
            ));
        }
        flags.rules.as_deref().map_or_else(|| Ok(Setup::default()), read_rules)
    }

    fn setup(content: &Setup, _: &Start) -> Result<Setup> {
        Ok(content.clone())
    }

    fn bot(seat: SeatId, start: &Start) -> Bot {
        Bot::new(seat, start.seed())
    }
}
