//! The arena, as the command reports on it.

use std::path::Path;

use serde_json::{Value, json};
use tercio::arena::{Arena, Command, Setup};
use tercio::math::{Fx, Pos};
use tercio::{Occupant, Runner, SeatId};
use tercio_common::game::arena::MAX_RULES_BYTES;

use super::Playable;
use crate::{files, text};

/// Whether a file is TOML with one of the arena's settings at its top.
pub fn are_rules(path: &Path) -> bool {
    let text = files::read_text(path, MAX_RULES_BYTES).unwrap_or_default();
    let (table, known) = (text.parse::<toml::Table>().unwrap_or_default(), json!(Setup::default()));
    table.keys().any(|key| known.get(key).is_some())
}

impl Playable for Arena {
    const DEMO_SPEEDS: (f64, f64) = (4.0, 8.0);
    const THRESHOLD: Fx = Fx::ratio(1, 10);

    fn movers(&self, seat: SeatId) -> Vec<(u64, Pos)> {
        let others = self.fighters().iter().filter(|it| it.seat != seat && it.is_alive());
        others.map(|it| (u64::from(it.deaths) << 16 | u64::from(it.seat.0), it.pos)).collect()
    }

    fn corrupt(&mut self) {
        let fighter = &mut self.fighters_mut()[0];
        fighter.health = if fighter.health == 50 { 51 } else { 50 };
    }

    fn map_info(setup: &Setup) -> (&str, i32, i32) {
        ("arena", setup.size.x.ceil(), setup.size.y.ceil())
    }

    fn describe(command: &Command, _: &Setup) -> Option<(String, Value)> {
        let degrees = f64::from(command.aim.to_bits()) * 360.0 / 65_536.0;
        Some((text::word(command.weapon), json!({ "aim_degrees": degrees })))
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
