//! What a batch asks of a game, beyond playing it.

use std::collections::BTreeMap;

use tercio::arena::Arena;
use tercio::rts::{Rts, Skill};
use tercio::{Seat, Session};

use super::units::{UnitTotals, UnitWatch};
use crate::game::{CustomGame, Playable};

/// By default a game has no skills or types of unit.
pub trait Balanced: Playable {
    fn skill(_: &Seat) -> Option<String> {
        None
    }

    /// Counts what the units did in the last turn.
    fn watch(_: &Session<Self>, _: &mut UnitWatch) {}

    /// What was counted, once the match is over.
    fn totals(_: &Session<Self>, _: UnitWatch) -> BTreeMap<String, UnitTotals> {
        BTreeMap::new()
    }
}

impl Balanced for Arena {}

impl<E: CustomGame> Balanced for Rts<E> {
    fn skill(seat: &Seat) -> Option<String> {
        Some(seat.option("skill").and_then(Skill::named).unwrap_or_default().to_string())
    }

    fn totals(session: &Session<Self>, units: UnitWatch) -> BTreeMap<String, UnitTotals> {
        session.state().map(|game| units.finish(&game.view_all())).unwrap_or_default()
    }

    fn watch(session: &Session<Self>, units: &mut UnitWatch) {
        if let Some(game) = session.state() {
            units.observe(&game.view_all(), || session.events());
        }
    }
}
