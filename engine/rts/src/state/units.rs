//! The life of a unit: how it is found, added, hurt and removed.
//!
//! [`Units`] is declared with its columns in [`super::columns`]. Everything that changes who is
//! alive, or what a building has queued, goes through it, and so its counts are always right.

use std::ops::Range;

use tercio_core::{Fx, Pos, SetupError};
use tercio_nav::{Body, Rect};

use super::columns::DecodedUnit;
use super::counts::Counts;
use super::stats::{self, StatTable};
use super::{
    Building, Control, Hero, Identity, Job, Players, Row, SlotState, Status, Units, check,
};
use crate::event::Refusal;
use crate::ids::{MAX_UNITS, UnitId};
use crate::mechanics::ShapeTree;
use crate::rules::{Requirement, Resource, Rules, Stats, Tags, TimeOfDay, UnitType};
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::store::{Column, Revision, Table, prefetch, reusing_clone};

reusing_clone! {
    /// The sparse tables, by slot, of what only some units have.
    #[derive(Default)]
    pub(super) struct Tables {
        pub buildings: Table<Building>,
        pub heroes: Table<Hero>,
        pub statuses: Table<Status>,
    }
}

/// One unit's entries in the sparse tables.
#[derive(Default)]
pub(crate) struct Components {
    pub building: Option<Building>,
    pub hero: Option<Hero>,
    pub status: Option<Status>,
}

/// A unit that has lost its last health.
#[derive(Clone, Copy)]
pub(crate) struct Dying {
    pub slot: usize,
    /// Where it stood then.
    pub position: Pos,
    pub killer: Option<UnitId>,
    /// The number of the owner who gets the credit.
    pub credit: Option<u8>,
}

impl Units {
    pub fn new(rules: &Rules, players: &Players, tick: u32) -> Self {
        let counts = Counts::new(rules, players.list.len());
        Self { counts, stat_table: StatTable::new(rules, players, tick), ..Self::default() }
    }

    /// The number of slots, free ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.identities.len()
    }

    /// The number of slots in use.
    pub fn living(&self) -> usize {
        self.counts.living
    }

    /// The slots in use, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> + Clone {
        let all = self.identities.iter().enumerate();
        all.filter(|(_, identity)| identity.state != SlotState::Free).map(|(slot, _)| slot)
    }

    pub fn is_in_use(&self, slot: usize) -> bool {
        self.identities.get(slot).is_some_and(|identity| identity.state != SlotState::Free)
    }

    /// The slot of a unit that is still there.
    #[inline]
    pub fn find(&self, id: UnitId) -> Option<usize> {
        let identity = self.identities.get(id.slot())?;
        (identity.generation == id.generation() && identity.state != SlotState::Free)
            .then(|| id.slot())
    }

    /// The slot of a unit of one of the owners with these bits. Dead units and other owners' units
    /// get the same refusal, so that it gives nothing away.
    pub fn find_own(&self, owners: u32, id: UnitId) -> Result<usize, Refusal> {
        let is_own = |&slot: &usize| owners >> self.identities[slot].owner & 1 != 0;
        self.find(id).filter(is_own).ok_or(Refusal::NotYours)
    }

    #[inline]
    pub fn id(&self, slot: usize) -> UnitId {
        UnitId::new(slot, self.identities[slot].generation)
    }

    #[inline]
    pub fn identities(&self) -> &[Identity] {
        &self.identities
    }

    #[inline]
    pub fn identity(&self, slot: usize) -> Identity {
        self.identities[slot]
    }

    #[inline]
    pub fn kind(&self, slot: usize) -> UnitType {
        self.identities[slot].kind()
    }

    #[inline]
    pub fn health(&self, slot: usize) -> i32 {
        self.health[slot]
    }

    /// Starts to load what a slot holds and where that stands, if there is such a slot.
    #[inline]
    pub fn prefetch(&self, slot: usize) {
        if let Some((identity, position)) = self.identities.get(slot).zip(self.positions.get(slot))
        {
            prefetch(identity);
            prefetch(position);
        }
    }

    /// Starts to load what a shot reads as it lands.
    #[inline]
    pub fn prefetch_hit(&self, attacker: usize, victim: usize) {
        self.prefetch(victim);
        self.health.get(victim).into_iter().for_each(prefetch);
        self.identities.get(attacker).into_iter().for_each(prefetch);
    }

    /// Starts to load what an attack on a unit reads as it is made.
    #[inline]
    pub fn prefetch_victim(&self, slot: usize) {
        self.prefetch(slot);
        if let Some((health, forecast)) = self.health.get(slot).zip(self.forecasts.get(slot)) {
            prefetch(health);
            prefetch(forecast);
        }
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The stats of a unit of this owner and type that has no status.
    #[inline]
    pub fn base_stats(&self, owner: u8, kind: UnitType) -> &Stats {
        self.stat_table.base(owner, kind)
    }

    #[inline]
    pub fn stats(&self, slot: usize) -> &Stats {
        let identity = &self.identities[slot];
        match self.status(slot) {
            Some(status) => &status.stats,
            None => self.base_stats(identity.owner, identity.kind()),
        }
    }

    /// A unit's stats with the weapon that it uses on a target with those stats.
    #[inline]
    pub fn stats_against(&self, slot: usize, target: &Stats) -> &Stats {
        let Some(status) = self.status(slot) else { return self.stats(slot) };
        status.by_weapon.iter().find(|it| it.can_hit(target)).unwrap_or(&status.stats)
    }

    pub fn tags(&self, rules: &Rules, slot: usize) -> Tags {
        let is_summoned = self.status(slot).is_some_and(|status| status.expires_at.is_some());
        rules.unit(self.kind(slot)).all_tags.and(if is_summoned {
            Tags::SUMMONED
        } else {
            Tags::default()
        })
    }

    /// Whether a unit is aboard another, or is invisible to this other team.
    #[inline]
    pub fn is_concealed_from(&self, team: u8, slot: usize) -> bool {
        self.status(slot).is_some_and(|status| {
            let is_undetected =
                self.identities[slot].team != team && status.detected_by >> team & 1 == 0;
            status.carrier.is_some() || status.stats.is_invisible() && is_undetected
        })
    }

    /// What a worker carries from a mine, and how much.
    pub fn ore(&self, slot: usize) -> (Resource, u16) {
        (u16::from(self.ores[slot]).into(), self.cargo[slot].gold)
    }

    pub fn time_of_day(&self) -> TimeOfDay {
        self.stat_table.time
    }

    /// Whether an owner has the units and research for something, and it is the time for it.
    pub fn check_requirement(
        &self,
        rules: &Rules,
        owner: u8,
        requirement: Requirement<'_>,
    ) -> Result<(), Refusal> {
        let mut units =
            requirement.units.iter().map(|it| self.counts.of_line(rules, owner, it.id()));
        if !(units.all(|it| it.finished > 0)
            && self.stat_table.has_researched(owner, requirement.research))
        {
            return Err(Refusal::MissingPrerequisite);
        }
        let is_time = requirement.during.is_none_or(|time| time == self.time_of_day());
        is_time.then_some(()).ok_or(Refusal::WrongTime)
    }

    /// The positions to edit, beside the type of each unit.
    pub fn positions_and_identities(&mut self) -> (&mut Column<Pos>, &[Identity]) {
        (&mut self.positions, &self.identities)
    }

    /// No unit picks a target further off than this.
    pub fn longest_acquire(&self) -> Fx {
        self.stat_table.longest_acquire
    }

    /// The revisions of the identities and of the positions. A change of a unit's sight or target
    /// rank counts as one of its identity.
    #[inline]
    pub fn revisions(&self) -> [Revision; 2] {
        [self.identities.revision(), self.positions.revision()]
    }

    /// Runs of slots, which hold all whose identities have changed since this revision of them.
    pub fn recast_since(&self, revision: Revision) -> impl Iterator<Item = Range<usize>> {
        self.identities.edited_since(revision)
    }

    /// How many slots there is memory for.
    pub fn capacity(&self) -> usize {
        self.identities.capacity()
    }

    /// The room that a unit or building takes.
    #[inline]
    pub fn shape(&self, slot: usize) -> Shape {
        let (identity, centre) = (&self.identities[slot], self.positions[slot]);
        let radius = self.base_stats(identity.owner, identity.kind()).radius;
        if identity.is_building() {
            Shape::square(centre, radius)
        } else {
            Shape::disc(centre, radius)
        }
    }

    /// The cells that a building blocks.
    pub fn footprint(&self, rules: &Rules, slot: usize) -> Rect {
        rules.unit(self.kind(slot)).footprint_at(self.positions[slot])
    }

    /// An owner's units between two corners, or if there are none, its buildings there.
    pub fn in_box(&self, owner: u8, from: Pos, to: Pos) -> Vec<UnitId> {
        let is_inside = |&slot: &usize| {
            let (at, margin) = (self.positions[slot], self.stats(slot).radius);
            self.identities[slot].owner == owner
                && self.identities[slot].is_present()
                && (from.x.min(to.x) - margin..=from.x.max(to.x) + margin).contains(&at.x)
                && (from.y.min(to.y) - margin..=from.y.max(to.y) + margin).contains(&at.y)
        };
        let (buildings, units): (Vec<_>, Vec<_>) =
            self.slots().filter(is_inside).partition(|&slot| self.identities[slot].is_building());
        let chosen = if units.is_empty() { buildings } else { units };
        chosen.into_iter().map(|slot| self.id(slot)).collect()
    }

    #[inline]
    pub fn status(&self, slot: usize) -> Option<&Status> {
        if self.identities[slot].has_status { self.tables.statuses.get(slot as u32) } else { None }
    }

    /// A unit's status, which it is first given if it has none.
    pub fn status_mut(&mut self, slot: usize) -> &mut Status {
        if !self.identities[slot].has_status {
            self.tables.statuses.entry(slot as u32).stats = *self.stats(slot);
            self.identities.edit(slot).has_status = true;
        }
        self.tables.statuses.entry(slot as u32)
    }

    pub fn statuses(&self) -> impl Iterator<Item = (usize, &Status)> {
        self.tables.statuses.iter().map(|(slot, status)| (slot as usize, status))
    }

    pub fn hero(&self, slot: usize) -> Option<&Hero> {
        self.tables.heroes.get(slot as u32)
    }

    pub fn heroes(&self) -> impl Iterator<Item = usize> {
        self.tables.heroes.iter().map(|(slot, _)| slot as usize)
    }

    #[inline]
    pub fn building(&self, slot: usize) -> Option<&Building> {
        self.tables.buildings.get(slot as u32)
    }

    pub fn building_mut(&mut self, slot: usize) -> Option<&mut Building> {
        self.tables.buildings.get_mut(slot as u32)
    }

    pub fn buildings(&self) -> impl Iterator<Item = (usize, &Building)> {
        self.tables.buildings.iter().map(|(slot, building)| (slot as usize, building))
    }

    /// An owner's finished buildings that accept any load, by slot.
    pub fn drop_offs(&self, rules: &Rules, owner: u8) -> &ShapeTree {
        self.counts.drop_offs[usize::from(owner)].get_or_init(|| {
            let slots = self.buildings().map(|(slot, _)| slot).filter(|&slot| {
                let identity = self.identities[slot];
                (identity.owner, identity.state) == (owner, SlotState::Building)
                    && !rules.unit(identity.kind()).accepts.is_empty()
            });
            ShapeTree::new(slots.map(|slot| (slot, self.shape(slot)))).into()
        })
    }

    /// The bits of the teams that own a building or have seen it.
    pub fn teams_knowing(&self, slot: usize) -> u32 {
        self.building(slot).map_or(0, |it| it.known_by | 1 << self.identities[slot].team)
    }

    /// The id for a new unit, which has the lowest free slot. It is `None` in a full world.
    pub fn free_id(&mut self) -> Option<UnitId> {
        let first = if self.living() == self.len() { self.len() } else { self.counts.first_free };
        let slot = (first..MAX_UNITS).find(|&slot| !self.is_in_use(slot))?;
        self.counts.first_free = slot;
        Some(UnitId::new(slot, self.identities.get(slot).map_or(0, |it| it.generation)))
    }

    /// Puts a unit in a free slot.
    pub fn insert(
        &mut self,
        rules: &Rules,
        control: &mut Control,
        slot: usize,
        mut row: Row,
        Components { building, hero, status }: Components,
    ) {
        debug_assert!(!self.is_in_use(slot));
        (self.len()..slot).for_each(|gap| Row::free(0).write(self, control, gap));
        row.identity.has_status = status.is_some();
        row.write(self, control, slot);
        let (tables, key) = (&mut self.tables, slot as u32);
        building.into_iter().for_each(|building| *tables.buildings.entry(key) = building);
        hero.into_iter().for_each(|hero| *tables.heroes.entry(key) = hero);
        status.into_iter().for_each(|status| *tables.statuses.entry(key) = status);
        self.register(rules, slot);
    }

    /// Adds a stored unit to the derived data.
    fn register(&mut self, rules: &Rules, slot: usize) {
        let jobs = self.tables.buildings.get(slot as u32).map_or(&[][..], Building::queue);
        self.counts.add(rules, self.identities[slot], jobs);
        self.counts.count_as(rules, self.identities[slot], self.counts_as(slot), 1);
        stats::recompute(rules, self, slot);
    }

    /// Frees a slot, so that the unit's id names nothing. Returns what the tables had for it.
    pub fn remove(&mut self, rules: &Rules, control: &mut Control, slot: usize) -> Components {
        let (identity, key) = (self.identities[slot], slot as u32);
        self.counts.count_as(rules, identity, self.counts_as(slot), -1);
        let components = Components {
            building: self.tables.buildings.remove(key),
            hero: self.tables.heroes.remove(key),
            status: self.tables.statuses.remove(key),
        };
        let jobs = components.building.as_ref().map_or(&[][..], Building::queue);
        self.counts.subtract(rules, identity, jobs);
        self.counts.first_free = self.counts.first_free.min(slot);
        control.queues.remove(key);
        control.goals.remove(key);
        Row::free(UnitId::generation_after(identity.generation)).write(self, control, slot);
        components
    }

    /// Removes every unit and every slot.
    pub fn clear(&mut self, rules: &Rules, control: &mut Control) {
        let (counts, stat_table) =
            (Counts::new(rules, self.counts.owners()), self.stat_table.clone());
        (*self, *control) = (Self { counts, stat_table, ..Self::default() }, Control::default());
    }

    /// Turns a building under construction into a finished one.
    pub fn finish_construction(&mut self, rules: &Rules, slot: usize) {
        self.counts.subtract(rules, self.identities[slot], &[]);
        self.identities.edit(slot).state = SlotState::Building;
        self.counts.add(rules, self.identities[slot], &[]);
    }

    /// The type whose supply, limit and rewards a morphed unit has, if that is not its own.
    pub fn counts_as(&self, slot: usize) -> Option<UnitType> {
        self.status(slot)?.counts_as
    }

    pub fn set_counts_as(&mut self, rules: &Rules, slot: usize, kind: Option<UnitType>) {
        let old = std::mem::replace(&mut self.status_mut(slot).counts_as, kind);
        self.counts.count_as(rules, self.identities[slot], old, -1);
        self.counts.count_as(rules, self.identities[slot], kind, 1);
    }

    /// Changes a unit's type, owner or state, with its counts and its body.
    pub(super) fn set_identity(
        &mut self,
        rules: &Rules,
        control: &mut Control,
        slot: usize,
        identity: Identity,
    ) {
        let jobs = self.tables.buildings.get(slot as u32).map_or(&[][..], Building::queue);
        self.counts.subtract(rules, self.identities[slot], jobs);
        self.counts.add(rules, identity, jobs);
        self.counts.count_as(rules, self.identities[slot], self.counts_as(slot), -1);
        self.counts.count_as(rules, identity, self.counts_as(slot), 1);
        let old = self.identities.edit(slot);
        *old = Identity { has_status: old.has_status, ..identity };
        let (unit, mut body) = (rules.unit(identity.kind()), Body::default());
        if identity.state == SlotState::Unit {
            body = Body::new(unit.radius, identity.team, unit.flies);
            let heading = control.bodies[slot].heading();
            body.face(heading, heading.length());
        }
        *control.bodies.edit(slot) = body;
    }

    /// Adds a job to a building's queue, and starts it if it is the only one.
    pub fn enqueue_job(&mut self, rules: &Rules, tick: u32, slot: usize, job: Job) {
        let Some(building) = self.tables.buildings.get_mut(slot as u32) else { return };
        building.enqueue(rules, tick, job);
        self.counts.count_job(rules, self.identities[slot].owner, job, 1);
    }

    /// Takes a job out of a building's queue, and starts the next if it was the first.
    pub fn dequeue_job(
        &mut self,
        rules: &Rules,
        tick: u32,
        slot: usize,
        index: usize,
    ) -> Option<Job> {
        let job = self.building_mut(slot)?.dequeue(rules, tick, index)?;
        self.counts.count_job(rules, self.identities[slot].owner, job, -1);
        Some(job)
    }

    /// Takes health. Returns whether that killed the unit, which is then listed as dying.
    #[inline]
    pub fn hurt(
        &mut self,
        slot: usize,
        amount: i32,
        killer: Option<UnitId>,
        credit: Option<u8>,
    ) -> bool {
        let health = self.health.edit(slot);
        let is_fatal = *health > 0 && *health <= amount;
        *health = health.saturating_sub(amount).max(0);
        if is_fatal {
            self.dying.push(Dying { slot, position: self.positions[slot], killer, credit });
        }
        is_fatal
    }

    /// Lists a unit as dying, with nobody to credit.
    pub fn kill(&mut self, slot: usize) {
        self.hurt(slot, i32::MAX, None, None);
    }

    /// Gives health, up to the unit's full health. The dying get none.
    pub fn heal(&mut self, slot: usize, amount: i32) {
        let (health, full) = (self.health[slot], self.stats(slot).health);
        if health < full && amount > 0 {
            self.set_health(slot, health.saturating_add(amount).min(full));
        }
    }

    /// Sets the health of a unit that is not dying, to at least 1.
    pub fn set_health(&mut self, slot: usize, health: i32) {
        if self.health[slot] > 0 {
            *self.health.edit(slot) = health.max(1);
        }
    }

    /// Who has died and is not yet removed, in the order of their deaths.
    pub fn dying(&self) -> &[Dying] {
        &self.dying
    }

    /// Takes the latest to die off that list. The caller must [`remove`](Self::remove) it.
    pub fn pop_dying(&mut self) -> Option<Dying> {
        self.dying.pop()
    }

    /// Checks decoded units, and then works out their counts and stats.
    pub(super) fn restore(
        &mut self,
        setup: &MatchSetup,
        tick: u32,
        players: &Players,
        control: &Control,
    ) -> Result<(), SetupError> {
        let rules = &setup.rules;
        let is_valid =
            |slot| self.is_valid_row(setup, players, slot, Row::read(self, control, slot));
        check("units", self.len() <= MAX_UNITS && (0..self.len()).all(is_valid))?;
        let Tables { buildings, heroes, statuses } = &self.tables;
        let exists = |key: u32| self.is_in_use(key as usize);
        check("buildings", buildings.iter().all(|(key, it)| exists(key) && it.is_valid(rules)))?;
        let kind = |key: u32| self.kind(key as usize);
        check(
            "heroes",
            heroes.iter().all(|(key, it)| exists(key) && it.is_valid(rules, kind(key))),
        )?;
        check("statuses", statuses.iter().all(|(key, it)| exists(key) && it.is_valid(setup)))?;
        check("statuses", self.slots().all(|slot| self.has_valid_passengers(slot)))?;

        Self { counts: self.counts, stat_table: self.stat_table, .. } =
            Self::new(rules, players, tick);
        for slot in 0..self.len() {
            if self.is_in_use(slot) {
                self.register(rules, slot);
            }
        }
        Ok(())
    }

    /// Whether a decoded unit is aboard exactly if its carrier lists it, and lists only its own.
    fn has_valid_passengers(&self, slot: usize) -> bool {
        let (id, status) = (self.id(slot), self.status(slot));
        let status_of = |other: UnitId| self.status(self.find(other)?);
        let is_listed = |carrier| {
            status_of(carrier).is_some_and(|it| it.carrier.is_none() && it.passengers.contains(&id))
        };
        let mut passengers = status.into_iter().flat_map(|it| &it.passengers);
        let carrier = status.and_then(|it| it.carrier);
        carrier.is_some() == (self.identities[slot].state == SlotState::Aboard)
            && carrier.is_none_or(is_listed)
            && passengers.all(|&it| status_of(it).is_some_and(|it| it.carrier == Some(id)))
    }

    fn is_valid_row(&self, setup: &MatchSetup, players: &Players, slot: usize, row: Row) -> bool {
        let Identity { generation, owner, team, state, has_status, .. } = row.identity;
        if !UnitId::is_generation(generation) {
            return false;
        }
        if state == SlotState::Free {
            return row == Row::free(generation);
        }
        let is_owned = owner < setup.owners() && players[owner].team == team;
        if !is_owned || !setup.rules.has_unit(row.identity.kind()) {
            return false;
        }
        let rules = setup.rules.unit(row.identity.kind());
        row.is_valid(&DecodedUnit { setup, rules, team, state })
            && rules.is_building() == self.building(slot).is_some()
            && rules.hero.is_some() == self.hero(slot).is_some()
            && has_status == self.tables.statuses.get(slot as u32).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, kind, restored, spawn, world};

    #[test]
    fn a_new_unit_takes_the_lowest_free_slot_under_a_new_id() {
        let mut world = world();
        let slots = [3, 5, 7].map(|x| spawn(&mut world, 0, "soldier", at(x, 3)));
        let (rules, state) = (&world.setup.rules, &mut world.state);
        let old = state.units.id(slots[1]);
        state.units.remove(rules, &mut state.control, slots[2]);
        state.units.remove(rules, &mut state.control, slots[1]);
        assert_eq!([0, 1, 2].map(|_| spawn(&mut world, 0, "soldier", at(9, 3))), [1, 2, 3]);
        assert_eq!((world.state.units.find(old), world.state.units.living()), (None, 4));
    }

    #[test]
    fn a_unit_dies_once_and_cannot_be_healed_after() {
        let mut world = world();
        let slot = spawn(&mut world, 0, "soldier", at(3, 3));
        let units = &mut world.state.units;
        assert_eq!(
            [99, 1, 1].map(|amount| units.hurt(slot, amount, None, Some(1))),
            [false, true, false]
        );
        units.kill(slot);
        units.heal(slot, 50);
        assert_eq!((units.health(slot), units.dying().len()), (0, 1));
        assert_eq!(units.dying()[0].credit, Some(1));
    }

    #[test]
    fn supply_follows_units_and_queues_and_is_counted_alike_after_a_restore() {
        let mut world = world();
        let hall = spawn(&mut world, 0, "hall", at(8, 8));
        spawn(&mut world, 0, "soldier", at(3, 3));
        let (rules, job) = (world.setup.rules.clone(), Job::Train(kind(&world, "soldier")));
        let supply = |world: &crate::World| world.state.units.counts().supply(&rules, 0);

        (0..3).for_each(|_| world.state.units.enqueue_job(&rules, 0, hall, job));
        assert_eq!(world.state.units.dequeue_job(&rules, 0, hall, 1), Some(job));
        assert_eq!([supply(&world), supply(&restored(&world).unwrap())], [(6, 10); 2]);
        world.state.units.remove(&rules, &mut world.state.control, hall);
        assert_eq!(supply(&world), (2, 0));
    }

    #[test]
    fn a_row_that_fails_its_columns_check_is_refused() {
        let mut world = world();
        let slot = spawn(&mut world, 0, "soldier", at(3, 3));
        world.state.control.ai.edit(slot).veer = 13;
        assert!(restored(&world).is_err_and(|error| error.to_string().contains("`units`")));
    }
}
