//! Workers put up buildings. A building is paid for when ground is broken, and grows while a worker stays.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect};

use crate::event::{Event, Refusal};
use crate::ids::Owner;
use crate::rules::UnitType;
use crate::space::Site;
use crate::state::{Counted, Life, Task, Verb, World};
use crate::time::ticks;

/// Construction is credited in pieces of this many ticks. One worker at a time counts.
const SHIFT_TICKS: u32 = 10;

impl World {
    /// The centre of the site, if this worker may be ordered to build there.
    pub(super) fn check_build(
        &self,
        worker: usize,
        kind: UnitType,
        cell: Cell,
    ) -> Result<Pos, Refusal> {
        if !self.rules_of(worker).builds.iter().any(|it| it.id() == kind) {
            return Err(Refusal::Unable);
        }
        let owner = self.units.identities[worker].owner;
        self.check_unit_order(owner, kind)?;
        self.check_site(self.player(owner).team, kind, cell).map(Rect::centre)
    }

    /// The footprint, if nothing that the team knows of is in the way.
    pub(crate) fn check_site(&self, team: u8, kind: UnitType, cell: Cell) -> Result<Rect, Refusal> {
        let (map, side) = (&self.cache.map, i32::from(self.cache.rules.unit(kind).footprint));
        let footprint = Some(cell)
            .filter(|&cell| map.bounds().contains(cell))
            .map(|cell| Rect::around(cell, side))
            .ok_or(Refusal::Blocked)?;
        let overlaps = |other: Rect| !other.intersection(footprint).is_empty();
        let is_bare = |cell: Cell| map.tile(cell.x, cell.y).is_walkable() || self.is_felled(cell);
        let built_on = self.buildings_on(footprint).any(|slot| self.team_knows(team, slot));
        let remembered = self.ruins.iter().any(|ruin| {
            ruin.known_by >> team & 1 != 0 && overlaps(self.footprint_at(ruin.kind, ruin.position))
        });
        if footprint.cells().all(is_bare) && !built_on && !remembered {
            Ok(footprint)
        } else {
            Err(Refusal::Blocked)
        }
    }

    /// What a builder walks up to: the site, or a building that has taken it. So a player learns of
    /// an unseen building only by going there.
    pub(super) fn building_site(&self, kind: UnitType, centre: Pos) -> Site {
        let taken_by = self.buildings_on(self.footprint_at(kind, centre)).next();
        taken_by.map_or(Site::square(centre, self.plain_stats(0, kind).radius), |it| self.site(it))
    }

    fn buildings_on(&self, cells: Rect) -> impl Iterator<Item = usize> {
        let candidates = if self.cache.ground.is_free(cells) { 0 } else { usize::MAX };
        let slots = self.buildings.iter().take(candidates).map(|(slot, _)| slot as usize);
        slots.filter(move |&slot| !self.footprint(slot).intersection(cells).is_empty())
    }

    fn is_felled(&self, cell: Cell) -> bool {
        self.cache.map.tile(cell.x, cell.y) == crate::map::Tile::Tree && self.lumber_at(cell) == 0
    }

    pub(super) fn can_construct(&self, worker: usize, building: usize) -> bool {
        let (worker_team, site) =
            (self.units.identities[worker].team, self.units.identities[building]);
        site.life == Life::Unfinished
            && self.units.health[building] > 0
            && site.team == worker_team
            && self.rules_of(worker).builds.iter().any(|it| it.id() == site.kind())
    }

    /// A worker has got to the site of a new building.
    pub(super) fn break_ground(&mut self, worker: usize) {
        let task = self.units.wills.tasks[worker];
        match self.lay_foundation(
            self.units.identities[worker].owner,
            UnitType(task.detail),
            task.to,
        ) {
            Ok(building) => self.begin(
                worker,
                Task { verb: Verb::Construct, target: self.units.id(building), ..task },
            ),
            Err(reason) => self.abandon(worker, reason),
        }
    }

    fn lay_foundation(&mut self, owner: u8, kind: UnitType, centre: Pos) -> Result<usize, Refusal> {
        self.check_unit_order(owner, kind)?;
        self.refresh_index();
        let (team, site) =
            (self.player(owner).team, Site::square(centre, self.plain_stats(owner, kind).radius));
        let is_enemy_on_site = |slot: usize| {
            self.units.identities[slot].team != team
                && !self.stats(slot).flies
                && site.is_within(Fx::ZERO, self.units.positions[slot])
        };
        if self.within(centre, site.half * 2).any(|slot| is_enemy_on_site(slot as usize)) {
            return Err(Refusal::Blocked);
        }
        let building = self
            .add_building(owner, kind, self.footprint_at(kind, centre), Life::Unfinished)
            .ok_or(Refusal::Blocked)?;
        let rules = self.cache.rules.unit(kind);
        let (gold, lumber) = (rules.gold, rules.lumber);
        self.player_mut(owner).pay(gold, lumber)?;
        *self.units.health.edit(building) = self.health_at(building, 0);
        if let Owner::Seat(seat) = self.owner_at(owner) {
            self.report(Event::Placed {
                seat,
                building: self.units.id(building),
                kind,
                at: centre,
            });
        }
        Ok(building)
    }

    /// The health of an unharmed building after this many ticks of work: a tenth, rising to all.
    fn health_at(&self, building: usize, progress: u32) -> i32 {
        let (full, time) =
            (i64::from(self.stats(building).health), i64::from(self.construction_ticks(building)));
        let first = (full / 10).max(1);
        (first + (full - first) * i64::from(progress).min(time) / time) as i32
    }

    pub(crate) fn construction_ticks(&self, building: usize) -> u32 {
        ticks(self.rules_of(building).time).max(1)
    }

    /// The unfinished building that this worker is constructing, and the ticks of its next piece of work.
    fn shift_of(&self, worker: usize) -> Option<(usize, u32)> {
        let building = self
            .units
            .find(self.units.wills.tasks[worker].target)
            .filter(|&it| self.can_construct(worker, it))?;
        let left = self
            .construction_ticks(building)
            .saturating_sub(self.buildings.get(building as u32)?.progress);
        Some((building, left.clamp(1, SHIFT_TICKS)))
    }

    pub(super) fn start_constructing(&mut self, worker: usize) {
        match self.shift_of(worker) {
            Some((_, shift)) => self.set_to_work(worker, self.tick + shift),
            None => self.finish(worker),
        }
    }

    /// A worker has done a piece of work. It counts unless another's was counted in that time.
    pub(super) fn construct(&mut self, worker: usize) {
        let Some((building, shift)) = self.shift_of(worker) else { return self.finish(worker) };
        let (tick, site) = (self.tick, self.buildings.entry(building as u32));
        if site.busy_until.saturating_add(shift) <= tick {
            let before = site.progress;
            let after = before.saturating_add(shift);
            (site.progress, site.busy_until) = (after, tick);
            self.heal(building, self.health_at(building, after) - self.health_at(building, before));
            if after >= self.construction_ticks(building) {
                self.top_out(building);
            }
        }
        self.start_constructing(worker);
    }

    fn top_out(&mut self, building: usize) {
        let identity = self.units.identities.edit(building);
        identity.life = Life::Building;
        let (owner, kind) = (identity.owner, identity.kind());
        self.count(owner, kind, Counted::Unfinished, -1);
        self.count(owner, kind, Counted::Finished, 1);
        crate::state::raise(&mut self.player_mut(owner).tally.built, 1_u8);
        if let Owner::Seat(seat) = self.owner_at(owner) {
            self.report(Event::Built {
                seat,
                building: self.units.id(building),
                kind,
                at: self.units.positions[building],
            });
        }
    }

    pub(super) fn cancel_construction(&mut self, building: usize) -> Result<(), Refusal> {
        let identity = self.units.identities[building];
        if identity.life != Life::Unfinished || self.units.health[building] <= 0 {
            return Err(Refusal::WrongTarget);
        }
        let share = i64::from(self.cache.rules.game().construction_refund.to_bits());
        let [gold, lumber] = [self.rules_of(building).gold, self.rules_of(building).lumber]
            .map(|price| ((i64::from(price) * share) >> 16) as u32);
        self.player_mut(identity.owner).refund(gold, lumber);
        self.doom(building);
        Ok(())
    }
}
