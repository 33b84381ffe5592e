//! How each player stands at one moment, for exports and plots.

use serde_json::{Value, json};
use tercio::rts::{Owner, Rts, Tally};
use tercio::{Occupant, Runner, SeatId};

#[derive(Clone, Copy, Default)]
pub struct PlayerStats {
    pub gold: u64,
    pub lumber: u64,
    pub supply: u64,
    pub workers: u64,
    pub soldiers: u64,
    pub buildings: u64,
    /// What the soldiers cost, in gold and lumber.
    pub army_value: u64,
    pub tally: Tally,
}

impl PlayerStats {
    pub fn record(&self) -> Value {
        json!({
            "gold": self.gold,
            "lumber": self.lumber,
            "supply": self.supply,
            "workers": self.workers,
            "soldiers": self.soldiers,
            "buildings": self.buildings,
            "army_value": self.army_value,
            "gold_gathered": self.tally.gold_gathered,
            "lumber_gathered": self.tally.lumber_gathered,
            "gold_spent": self.tally.gold_spent,
            "lumber_spent": self.tally.lumber_spent,
            "trained": self.tally.trained,
            "built": self.tally.built,
            "kills": self.tally.kills,
            "losses": self.tally.losses,
        })
    }

    /// One for each seat that is not empty.
    pub fn of_all(runner: &Runner<Rts>) -> Vec<(SeatId, PlayerStats)> {
        let view = runner.state().view_all();
        let stock = view.players().map(|player| {
            let (gold, lumber, supply, tally) =
                (player.gold(), player.lumber(), player.supply_used(), player.tally());
            (player.seat(), PlayerStats { gold, lumber, supply, tally, ..PlayerStats::default() })
        });
        let mut all: Vec<_> = stock.collect();
        for unit in view.units() {
            let Owner::Seat(seat) = unit.owner() else { continue };
            let (standing, rules) = (&mut all[seat.index()].1, unit.rules());
            if unit.is_building() {
                standing.buildings += 1;
            } else if rules.gather.is_some() {
                standing.workers += 1;
            } else {
                standing.soldiers += 1;
                standing.army_value += u64::from(rules.gold) + u64::from(rules.lumber);
            }
        }
        all.retain(|(seat, _)| runner.start().seats()[seat.index()].occupant() != Occupant::Empty);
        all
    }
}
