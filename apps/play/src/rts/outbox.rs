//! The commands that wait to be sent, and the stored selection that they name.

use tercio::rts::{AbilityType, Command, Order, Selection, UnitId};

/// The one stored selection that orders name.
const ORDERED: Selection = Selection(0);

#[derive(Default)]
pub struct Outbox {
    /// What the game was last told to store as [`ORDERED`].
    stored: Vec<UnitId>,
    commands: Vec<Command>,
}

impl Outbox {
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn order(&mut self, units: &[UnitId], order: Order, queue: bool) {
        self.store(units);
        self.send(Command::Order { selection: ORDERED, order, queue });
    }

    pub fn autocast(&mut self, units: &[UnitId], ability: AbilityType, on: bool) {
        self.store(units);
        self.send(Command::Autocast { selection: ORDERED, ability, on });
    }

    fn store(&mut self, units: &[UnitId]) {
        if self.stored != units {
            self.stored = units.to_vec();
            self.send(Command::select(ORDERED, units.iter().copied()));
        }
    }

    /// Stores the selection afresh with the next order.
    pub fn forget_selection(&mut self) {
        self.stored.clear();
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Command> {
        self.commands.drain(..)
    }
}
