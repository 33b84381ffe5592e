//! A studio's own game, for which the example builds the command.

use serde::{Deserialize, Serialize};
use tercio::rts::{Extension, Refusal, Widget, World};
use tercio::sync::Viewer;
use tercio::{Game, SeatId, SetupError, Start};
use tercio_cli::CustomGame;

const LOAN: u32 = 500;

/// A melee in which a player can borrow gold, and must pay it back with interest.
#[derive(Clone, Serialize, Deserialize)]
pub struct Loans {
    /// By seat.
    debts: Vec<u32>,
}

impl Extension for Loans {
    const GAME: Game = Game::new("loans", 1);
    type Command = ();

    fn new(world: &mut World, start: &Start) -> Result<Self, SetupError> {
        let (name, label, hint) = ("borrow".into(), format!("Borrow {LOAN} gold"), String::new());
        world
            .show(None, Widget::Button { name, label, hint })
            .map_err(|it| SetupError::new(it.to_string()))?;
        Ok(Self { debts: vec![0; start.seats().len()] })
    }

    fn on_press(
        &mut self,
        world: &mut World,
        seat: SeatId,
        _: &str,
        _: Option<u16>,
    ) -> Result<(), Refusal> {
        let debt = self.debts.get_mut(seat.index()).filter(|debt| **debt == 0);
        *debt.ok_or(Refusal::LimitReached)? = LOAN * 3 / 2;
        world.grant(seat, LOAN, 0);
        Ok(())
    }

    fn after_units(&mut self, world: &mut World) {
        for (seat, debt) in (0..).map(SeatId).zip(&mut self.debts) {
            if *debt > 0 && world.tick().is_multiple_of(4) && world.charge(seat, 1, 0).is_ok() {
                *debt -= 1;
            }
        }
    }

    fn statistics(&self, seat: SeatId) -> Vec<(String, i64)> {
        self.debts.get(seat.index()).map(|&debt| ("debt".into(), debt.into())).into_iter().collect()
    }

    fn shown_to(&self, viewer: Viewer) -> Option<Self> {
        let debts = (0..).map(SeatId).zip(&self.debts);
        let known = debts.map(|(seat, &debt)| if viewer == Viewer::Seat(seat) { debt } else { 0 });
        Some(Self { debts: known.collect() })
    }
}

impl CustomGame for Loans {}
