//! How many units each owner has, and the supply that they use and provide.

use std::sync::{Arc, OnceLock};

use super::{Identity, Job, SlotState};
use crate::mechanics::ShapeTree;
use crate::rules::{Rules, UnitType};
use crate::store::reusing_clone;

reusing_clone! {
    /// Totals that [`Units`](super::Units) keeps, so that nobody has to go through all the slots.
    #[derive(Default)]
    pub(crate) struct Counts {
        /// The slots in use.
        pub(super) living: usize,
        /// No slot below this is free.
        pub(super) first_free: usize,
        by_owner: Vec<OwnerCount>,
        /// By owner, then by unit type.
        by_type: Vec<TypeCount>,
        kinds: usize,
        /// By owner, its buildings that accept loads. It is built when it is first asked for.
        pub(super) drop_offs: Vec<OnceLock<Arc<ShapeTree>>>,
    }
}

/// What one owner has.
#[derive(Clone, Copy, Default)]
pub(crate) struct OwnerCount {
    pub units: i64,
    /// Finished or not.
    pub buildings: i64,
    /// The supply of the living, and of those who wait to be trained.
    supply_used: i64,
    supply_provided: i64,
}

/// How many of one type one owner has.
#[derive(Clone, Copy, Default)]
pub(crate) struct TypeCount {
    pub finished: i32,
    /// The finished, those under construction and those who wait to be trained.
    pub ordered: i32,
}

impl Counts {
    pub(super) fn new(rules: &Rules, owners: usize) -> Self {
        let kinds = rules.unit_types().len();
        Self {
            by_owner: vec![OwnerCount::default(); owners],
            by_type: vec![TypeCount::default(); owners * kinds],
            kinds,
            drop_offs: vec![OnceLock::new(); owners],
            ..Self::default()
        }
    }

    pub(super) fn owners(&self) -> usize {
        self.by_owner.len()
    }

    pub fn of_owner(&self, owner: u8) -> OwnerCount {
        self.by_owner[usize::from(owner)]
    }

    pub fn of_type(&self, owner: u8, kind: UnitType) -> TypeCount {
        self.by_type[self.type_index(owner, kind)]
    }

    /// The same for a type together with those that it is upgraded into.
    pub fn of_line(&self, rules: &Rules, owner: u8, kind: UnitType) -> TypeCount {
        let forms = rules.unit(kind).later_forms().iter().map(|&it| self.of_type(owner, it));
        forms.fold(self.of_type(owner, kind), |all, form| TypeCount {
            finished: all.finished + form.finished,
            ordered: all.ordered + form.ordered,
        })
    }

    /// The supply that an owner uses, and the most that it may use.
    pub fn supply(&self, rules: &Rules, owner: u8) -> (u64, u64) {
        let count = self.of_owner(owner);
        let limit = count.supply_provided.min(rules.game().supply_limit.into());
        (count.supply_used as u64, limit as u64)
    }

    /// Counts a unit in, with the jobs in its queue.
    pub(super) fn add(&mut self, rules: &Rules, unit: Identity, jobs: &[Job]) {
        self.living += 1;
        self.count_unit(rules, unit, jobs, 1);
    }

    /// Counts a unit out, with the jobs in its queue.
    pub(super) fn subtract(&mut self, rules: &Rules, unit: Identity, jobs: &[Job]) {
        self.living -= 1;
        self.count_unit(rules, unit, jobs, -1);
    }

    /// Lets a morphed unit take the supply and the limit of another type, or with -1, undoes that.
    pub(super) fn count_as(
        &mut self,
        rules: &Rules,
        unit: Identity,
        kind: Option<UnitType>,
        change: i32,
    ) {
        if let Some(kind) = kind {
            self.count_order(rules, unit.owner, unit.kind(), -change);
            self.count_order(rules, unit.owner, kind, change);
        }
    }

    /// Counts a job in, with a `change` of 1, or out, with -1.
    pub(super) fn count_job(&mut self, rules: &Rules, owner: u8, job: Job, change: i32) {
        if let Job::Train(kind) | Job::Upgrade(kind) = job {
            self.count_order(rules, owner, kind, change);
        }
    }

    fn count_unit(&mut self, rules: &Rules, unit: Identity, jobs: &[Job], change: i32) {
        let (owner, kind, wide) = (unit.owner, unit.kind(), i64::from(change));
        jobs.iter().for_each(|&job| self.count_job(rules, owner, job, change));
        self.count_order(rules, owner, kind, change);
        if !rules.unit(kind).accepts.is_empty() {
            self.drop_offs[usize::from(owner)].take();
        }
        let (index, count) = (self.type_index(owner, kind), &mut self.by_owner[usize::from(owner)]);
        *(if unit.is_building() { &mut count.buildings } else { &mut count.units }) += wide;
        if unit.state != SlotState::Unfinished {
            self.by_type[index].finished += change;
            count.supply_provided += wide * i64::from(rules.unit(kind).provides_supply);
        }
    }

    fn count_order(&mut self, rules: &Rules, owner: u8, kind: UnitType, change: i32) {
        let (index, supply) = (self.type_index(owner, kind), i64::from(rules.unit(kind).supply));
        self.by_type[index].ordered += change;
        self.by_owner[usize::from(owner)].supply_used += i64::from(change) * supply;
    }

    fn type_index(&self, owner: u8, kind: UnitType) -> usize {
        usize::from(owner) * self.kinds + usize::from(kind.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{kind, world};

    #[test]
    fn an_unfinished_building_is_counted_but_provides_no_supply() {
        let world = world();
        let (rules, hall) = (&world.setup.rules, kind(&world, "hall"));
        let mut counts = Counts::new(rules, 2);
        let site = Identity { kind: hall.0, state: SlotState::Unfinished, ..Identity::default() };
        counts.add(rules, site, &[]);
        let TypeCount { finished, ordered } = counts.of_type(0, hall);
        assert_eq!((finished, ordered, counts.of_owner(0).buildings), (0, 1, 1));
        assert_eq!((counts.supply(rules, 0), counts.of_owner(1).buildings), ((0, 0), 0));
    }
}
