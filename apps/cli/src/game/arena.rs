//! The arena, as the command plays it.

use serde_json::{Value, json};
use tercio::arena::{Arena, Bot, Setup, TICK_RATE};
use tercio::math::{Fx, Pos};
use tercio::{Occupant, Runner, SeatId, Start};

use super::{ContentFlags, Moves, Playable};
use crate::failure::{Failure, Result};
use crate::files;

const MAX_RULES_BYTES: u64 = 1 << 20;

impl Playable for Arena {
    const TICK_RATE: u16 = TICK_RATE;
    const DEMO_SPEEDS: (f64, f64) = (4.0, 8.0);
    const THRESHOLD: Fx = Fx::ratio(1, 10);
    type Content = Setup;
    type Bot = Bot;

    fn content(flags: &ContentFlags) -> Result<Setup> {
        if flags.map.is_some() || flags.army > 0 {
            return Err(Failure::input(
                "--map and --army are for the RTS; the arena's floor is set in its --rules",
            ));
        }
        let Some(path) = &flags.rules else { return Ok(Setup::default()) };
        toml::from_str(&files::read_text(path, MAX_RULES_BYTES)?)
            .map_err(|error| Failure::file(path, error))
    }

    fn setup(content: &Setup, _: &Start) -> Result<Setup> {
        Ok(content.clone())
    }

    fn bot(seat: SeatId, seed: u64) -> Bot {
        Bot::new(seat, seed)
    }

    fn think(bot: &mut Bot, runner: &Runner<Self>, _: SeatId) -> Moves<Self> {
        let (stick, command) = bot.play(runner.ticks(), runner.state().fighters(), runner.setup());
        Moves { input: Some(stick), commands: command.into_iter().collect() }
    }

    fn movers(&self, seat: SeatId) -> Vec<(u64, Pos)> {
        let others = self.fighters().iter().filter(|it| it.seat != seat && it.is_alive());
        others.map(|it| (u64::from(it.deaths) << 16 | u64::from(it.seat.0), it.pos)).collect()
    }

    fn tamper(&mut self) {
        let fighter = &mut self.fighters_mut()[0];
        fighter.health = if fighter.health == 50 { 51 } else { 50 };
    }

    fn ground(setup: &Setup) -> (&str, i32, i32) {
        ("arena", setup.size.x.ceil(), setup.size.y.ceil())
    }

    fn kind(command: &Value) -> Option<&str> {
        command["weapon"].as_str()
    }

    fn statistics(runner: &Runner<Self>) -> Vec<(SeatId, Value)> {
        let seats = runner.state().fighters().iter().zip(runner.start().seats());
        seats
            .filter(|(_, seat)| seat.occupant() != Occupant::Empty)
            .map(|(it, _)| {
                (it.seat, json!({ "health": it.health, "kills": it.kills, "deaths": it.deaths }))
            })
            .collect()
    }
}
