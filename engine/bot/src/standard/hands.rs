//! Gives commands at a person's pace.

use std::collections::BTreeSet;

use tercio_rts::{Command, Order, Selection, UnitId};

use super::SECOND;
use super::picture::Picture;

const MINUTE: u32 = 60 * SECOND;
/// The most commands in a minute and in a flurry. Together they stay within 400.
const FASTEST: u32 = 380;
const FLURRY: u32 = 14;
/// In a lull, it tends its control groups as often as makes this many a minute.
const SLOWEST: u32 = 120;

/// The selections that it stores. A selection is sent again only when its units have changed.
#[derive(Clone, Copy)]
pub(super) enum Group {
    Passing,
    Squad,
    Reserve,
    Workers,
    Buildings,
}

pub(super) struct Hands {
    /// Commands that it may give now, times `MINUTE`.
    energy: u32,
    /// Commands that it is short of its slowest pace, times `MINUTE`.
    idleness: u32,
    rested_at: u32,
    groups: [Vec<UnitId>; 5],
    /// Those with a new order in this glance, which a later concern must not take away.
    told: BTreeSet<UnitId>,
    given: Vec<Command>,
}

impl Hands {
    pub(super) fn new(now: u32) -> Hands {
        let (groups, told, given) = Default::default();
        Hands { energy: FLURRY * MINUTE, idleness: 0, rested_at: now, groups, told, given }
    }

    pub(super) fn rest(&mut self, now: u32) {
        let ticks = now.saturating_sub(std::mem::replace(&mut self.rested_at, now)).min(MINUTE);
        self.energy = (self.energy + ticks * FASTEST).min(FLURRY * MINUTE);
        self.idleness = (self.idleness + ticks * SLOWEST).min(4 * MINUTE);
        self.told.clear();
    }

    pub(super) fn can_give(&self, count: u32) -> bool {
        self.energy >= count * MINUTE
    }

    pub(super) fn is_told(&self, unit: UnitId) -> bool {
        self.told.contains(&unit)
    }

    /// Gives a command, or returns false if the hands are spent.
    pub(super) fn give(&mut self, command: Command) -> bool {
        let Some(left) = self.energy.checked_sub(MINUTE) else { return false };
        (self.energy, self.idleness) = (left, self.idleness.saturating_sub(MINUTE));
        self.given.push(command);
        true
    }

    /// Gives a command that keeps one unit or building busy.
    pub(super) fn command(&mut self, unit: UnitId, command: Command) -> bool {
        self.give(command) && self.told.insert(unit)
    }

    /// Orders some units, through `group`. Further `orders` wait behind the first.
    pub(super) fn order_group(&mut self, group: Group, units: &[UnitId], orders: &[Order]) -> bool {
        let is_stored = self.groups[group as usize] == units;
        if units.is_empty() || !self.can_give(orders.len() as u32 + u32::from(!is_stored)) {
            return false;
        }
        if !is_stored {
            self.store(group, units.to_vec());
        }
        for (index, &order) in orders.iter().enumerate() {
            self.give(Command::Order {
                selection: Selection(group as u8),
                order,
                queue: index > 0,
            });
        }
        true
    }

    /// Orders a very large group, whose ids would be costly to send again once deaths have scattered
    /// them. A stored selection sheds its dead by itself, so one that holds most of them is used.
    pub(super) fn order_legion(&mut self, group: Group, units: &[UnitId], order: Order) -> bool {
        let holds_most = |stored: &Vec<UnitId>| {
            let stored: BTreeSet<_> = stored.iter().collect();
            units.iter().filter(|id| stored.contains(id)).count() >= units.len() / 4 * 3
        };
        let source = [group, Group::Squad, Group::Reserve]
            .into_iter()
            .find(|&it| holds_most(&self.groups[it as usize]));
        let Some(source) = source.filter(|_| self.can_give(2)) else {
            return self.order_group(group, units, &[order]);
        };
        let (from, to) = (Selection(source as u8), Selection(group as u8));
        if from != to {
            self.give(Command::CopySelection { from, to, add: false });
            self.groups[group as usize] = self.groups[source as usize].clone();
        }
        self.give(Command::order(to, order))
    }

    pub(super) fn order(&mut self, units: &[UnitId], orders: &[Order]) -> bool {
        let is_given = self.order_group(Group::Passing, units, orders);
        if is_given {
            self.told.extend(units);
        }
        is_given
    }

    /// Stores its workers and its buildings afresh, as players do to keep their rhythm.
    pub(super) fn keep_warm(&mut self, picture: &Picture<'_>) {
        if self.idleness >= 2 * MINUTE && self.can_give(2) {
            self.store(Group::Workers, picture.workers().map(|piece| piece.id).collect());
            self.store(Group::Buildings, picture.buildings().map(|piece| piece.id).collect());
        }
    }

    pub(super) fn release(&mut self, commands: &mut Vec<Command>) {
        commands.append(&mut self.given);
    }

    fn store(&mut self, group: Group, units: Vec<UnitId>) {
        self.give(Command::select(Selection(group as u8), units.iter().copied()));
        self.groups[group as usize] = units;
    }
}
