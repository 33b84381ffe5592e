//! Issues commands at a person's rate, which a token bucket limits.

use std::collections::BTreeSet;

use tercio_rts::{Command, Order, Selection, UnitId};

use super::SECOND;
use super::observation::Observation;
use crate::Skill;

const MINUTE: u32 = 60 * SECOND;
/// The sustained rate of commands a minute, and the most in one burst. Together they stay within
/// 400.
const MAX_APM: u32 = 380;
const MAX_BURST: u32 = 14;
/// The sustained rate of an easy bot, which has no least rate.
const EASY_APM: u32 = 60;
/// With nothing else to do, it stores its control groups again, to reach this many commands a
/// minute.
const MIN_APM: u32 = 120;

/// The selections that it stores. A selection is sent again only when its units have changed.
#[derive(Clone, Copy)]
pub(super) enum Group {
    Temporary,
    Squad,
    Reserve,
    Workers,
    Buildings,
}

#[derive(Clone)]
pub(super) struct CommandIssuer {
    /// The least and the most commands a minute.
    rates: (u32, u32),
    /// Commands that it may give now, times `MINUTE`.
    tokens: u32,
    /// How many commands it is behind its least rate, times `MINUTE`.
    shortfall: u32,
    refilled_at: u32,
    groups: [Vec<UnitId>; 5],
    /// The units that got an order in this decision. A later part of the bot must not replace it.
    ordered: BTreeSet<UnitId>,
    given: Vec<Command>,
}

impl CommandIssuer {
    pub(super) fn new(now: u32, skill: Skill) -> CommandIssuer {
        let (groups, ordered, given) = Default::default();
        CommandIssuer {
            rates: if skill == Skill::Easy { (0, EASY_APM) } else { (MIN_APM, MAX_APM) },
            tokens: MAX_BURST * MINUTE,
            shortfall: 0,
            refilled_at: now,
            groups,
            ordered,
            given,
        }
    }

    pub(super) fn refill(&mut self, now: u32) {
        let ticks = now.saturating_sub(std::mem::replace(&mut self.refilled_at, now)).min(MINUTE);
        self.tokens = (self.tokens + ticks * self.rates.1).min(MAX_BURST * MINUTE);
        self.shortfall = (self.shortfall + ticks * self.rates.0).min(4 * MINUTE);
        self.ordered.clear();
    }

    pub(super) fn can_give(&self, count: u32) -> bool {
        self.tokens >= count * MINUTE
    }

    pub(super) fn has_new_order(&self, unit: UnitId) -> bool {
        self.ordered.contains(&unit)
    }

    /// Gives a command, or returns false if the rate does not allow one.
    pub(super) fn give(&mut self, command: Command) -> bool {
        let Some(left) = self.tokens.checked_sub(MINUTE) else { return false };
        (self.tokens, self.shortfall) = (left, self.shortfall.saturating_sub(MINUTE));
        self.given.push(command);
        true
    }

    /// Gives a command that keeps one unit or building busy.
    pub(super) fn command(&mut self, unit: UnitId, command: Command) -> bool {
        let is_given = self.give(command);
        self.ordered.extend(is_given.then_some(unit));
        is_given
    }

    /// Selects some units, and gives a command that concerns that selection.
    pub(super) fn give_to(&mut self, units: &[UnitId], command: impl Fn(Selection) -> Command) {
        if self.can_give(2) {
            self.store(Group::Temporary, units.to_vec());
            self.give(command(Selection(Group::Temporary as u8)));
        }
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

    /// Orders a very large group, whose ids would be costly to send again once deaths have
    /// scattered them. A stored selection sheds its dead by itself, so one that holds most of them
    /// is used.
    pub(super) fn order_huge_group(
        &mut self,
        group: Group,
        units: &[UnitId],
        order: Order,
    ) -> bool {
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
        let is_given = self.order_group(Group::Temporary, units, orders);
        if is_given {
            self.ordered.extend(units);
        }
        is_given
    }

    /// Stores its workers and its buildings afresh, as players do to keep their rhythm.
    pub(super) fn refresh_control_groups(&mut self, observation: &Observation<'_>) {
        if self.shortfall >= 2 * MINUTE && self.can_give(2) {
            self.store(Group::Workers, observation.workers().map(|known| known.id).collect());
            self.store(Group::Buildings, observation.buildings().map(|known| known.id).collect());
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
