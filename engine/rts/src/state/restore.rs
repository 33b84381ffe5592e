//! Checks a decoded world, and rebuilds its caches.
//!
//! A snapshot can come from anyone. Whatever passes here must step without a panic.

use std::sync::Arc;

use tercio_core::{Fx, Pos, SetupError};
use tercio_nav::{Cell, Rect, Stance};

use super::{Cache, Counted, Hero, Job, Life, Row, Task, Verb, World};
use crate::command::{MAX_QUEUED_JOBS, MAX_QUEUED_ORDERS, MAX_SELECTIONS};
use crate::ids::{CREEP_TEAM, MAX_SEATS, MAX_UNITS, PASSIVE_TEAM};
use crate::map::Tile;
use crate::rules::limits::{ITEM_SLOTS, MAX_AMOUNT};
use crate::rules::{AbilityType, ItemType, ResearchType, UnitType};
use crate::setup::Setup;
use crate::time::LAST_TICK;

fn check(part: &str, sound: bool) -> Result<(), SetupError> {
    if sound {
        Ok(())
    } else {
        Err(SetupError::new(format!("the state's `{part}` does not fit its map and rules")))
    }
}

impl World {
    pub(crate) fn restore(&mut self, setup: &Setup) -> Result<(), SetupError> {
        check("players", (3..=MAX_SEATS + 2).contains(&self.players.len()))?;
        self.cache = Cache::new(setup, self.players.len())?;
        self.disturb();
        check("tick", self.tick <= LAST_TICK)?;
        self.check_players()?;
        check(
            "units",
            self.units.len() <= MAX_UNITS
                && (0..self.units.len()).all(|slot| self.is_sound_unit(slot)),
        )?;
        self.check_tables()?;
        self.check_things()?;
        self.rebuild()
    }

    pub(crate) fn is_kind(&self, kind: UnitType) -> bool {
        self.cache.rules.unit_name(kind).is_some()
    }

    pub(crate) fn is_item(&self, item: ItemType) -> bool {
        self.cache.rules.item_name(item).is_some()
    }

    pub(crate) fn is_research(&self, research: ResearchType) -> bool {
        self.cache.rules.research_name(research).is_some()
    }

    fn is_rank(&self, ability: AbilityType, rank: u8) -> bool {
        let rules = &self.cache.rules;
        rules.ability_name(ability).is_some()
            && usize::from(rank) < rules.ability(ability).ranks.len()
    }

    pub(crate) fn is_effect(&self, ability: AbilityType, rank: u8, effect: u8) -> bool {
        let effects = || self.cache.rules.ability(ability).ranks[usize::from(rank)].effects.len();
        self.is_rank(ability, rank) && usize::from(effect) < effects()
    }

    pub(crate) fn is_job(&self, job: &Job) -> bool {
        match *job {
            Job::Train(kind) => self.is_kind(kind) && !self.cache.rules.unit(kind).is_building(),
            Job::Research(research) => self.is_research(research),
        }
    }

    fn is_place(&self, position: Pos) -> bool {
        self.cache.map.bounds().contains(Cell::of(position))
    }

    fn check_players(&self) -> Result<(), SetupError> {
        let (seats, neutral) = self.players.split_at(self.seats());
        let teams = neutral[0].team == CREEP_TEAM && neutral[1].team == PASSIVE_TEAM;
        check(
            "players",
            teams && seats.iter().all(|player| usize::from(player.team) < self.fog.len()),
        )?;
        check(
            "fog",
            self.fog.len() <= seats.len() && self.fog.iter().all(|fog| fog.fits(&self.cache.map)),
        )?;
        let sound = self.players.iter().all(|player| {
            player.researched.iter().all(|&research| self.is_research(research))
                && player
                    .fallen
                    .iter()
                    .all(|(kind, hero)| self.is_kind(*kind) && self.is_sound_hero(*kind, hero))
        });
        check("players", sound)
    }

    pub(crate) fn is_sound_hero(&self, kind: UnitType, hero: &Hero) -> bool {
        let abilities = &self.cache.rules.unit(kind).abilities;
        let known = |(slot, &rank): (usize, &u8)| {
            rank == 0 || abilities.get(slot).is_some_and(|it| self.is_rank(it.id(), rank - 1))
        };
        hero.ranks.iter().enumerate().all(known)
            && hero.items.iter().flatten().all(|&item| self.is_item(item))
    }

    fn is_sound_unit(&self, slot: usize) -> bool {
        let row = self.units.row(slot);
        let (identity, key) = (row.identity, slot as u32);
        if identity.life == Life::Free {
            return row == Row::free(identity.generation % 4096);
        }
        let owned = self
            .players
            .get(usize::from(identity.owner))
            .is_some_and(|player| player.team == identity.team);
        if !owned
            || !self.is_kind(identity.kind())
            || identity.generation >= 4096
            || !self.is_place(row.position)
        {
            return false;
        }
        let unit = self.rules_of(slot);
        let embodied = row.body.stance() != Stance::Absent
            && row.body.is_like(unit.radius, identity.team, unit.flies);
        (1..=MAX_AMOUNT).contains(&row.health)
            && row.body.is_valid()
            && if unit.is_building() { row.body == Default::default() } else { embodied }
            && unit.is_building() == identity.is_building()
            && unit.is_building() == self.buildings.get(key).is_some()
            && unit.hero.is_some() == self.heroes.get(key).is_some()
            && identity.special == self.statuses.get(key).is_some()
            && row.mind.veer <= 12
            && self.is_sound_task(&row.task)
    }

    pub(crate) fn is_sound_task(&self, task: &Task) -> bool {
        let kind = UnitType(task.detail);
        let detail = match task.verb {
            Verb::Build => self.is_kind(kind) && self.cache.rules.unit(kind).is_building(),
            Verb::Cast => self.is_rank(AbilityType(task.detail), 0),
            Verb::UseItem | Verb::Drop => usize::from(task.detail) < ITEM_SLOTS,
            _ => true,
        };
        detail
            && self.is_place(task.to)
            && self.is_place(task.place)
            && task.pace >= Fx::ZERO
            && task.spread >= Fx::ZERO
    }

    fn check_tables(&self) -> Result<(), SetupError> {
        let unit = |key: u32| {
            self.units.identities.get(key as usize).filter(|identity| identity.life != Life::Free)
        };
        let queues = self.queues.iter().all(|(key, queue)| {
            unit(key).is_some()
                && queue.len() <= MAX_QUEUED_ORDERS + 1
                && queue.iter().all(|task| self.is_sound_task(task))
        });
        check("queues", queues)?;
        let keys = self.seats() * usize::from(MAX_SELECTIONS);
        check(
            "selections",
            self.selections
                .iter()
                .all(|(key, ids)| (key as usize) < keys && ids.is_sorted_by(|a, b| a < b)),
        )?;
        let buildings = self.buildings.iter().all(|(key, building)| {
            unit(key).is_some()
                && building.queue.len() <= MAX_QUEUED_JOBS
                && building.queue.iter().all(|job| self.is_job(job))
        });
        check("buildings", buildings)?;
        check(
            "heroes",
            self.heroes
                .iter()
                .all(|(key, hero)| unit(key).is_some_and(|it| self.is_sound_hero(it.kind(), hero))),
        )?;
        let statuses = self.statuses.iter().all(|(key, status)| {
            let mut buffs = status.buffs.iter();
            unit(key).is_some()
                && (0..=MAX_AMOUNT).contains(&status.mana)
                && buffs.all(|buff| self.is_effect(buff.ability, buff.rank, buff.effect))
        });
        check("statuses", statuses)
    }

    fn check_things(&self) -> Result<(), SetupError> {
        let is_owner = |owner: u8| usize::from(owner) < self.players.len();
        let shots = self.shots.iter().all(|shot| {
            let armed = self.is_kind(UnitType(shot.kind))
                && self.cache.rules.unit(UnitType(shot.kind)).attack.is_some();
            armed
                && is_owner(shot.owner)
                && shot.damage >= 0
                && self.is_place(shot.from)
                && self.is_place(shot.to)
        });
        check("shots", shots)?;
        let routes = self.routes.iter().all(|(_, route)| {
            (2..=usize::from(u16::MAX)).contains(&route.points.len())
                && route.points.iter().all(|&point| self.is_place(point))
        });
        check("routes", routes)?;
        check(
            "berths",
            self.berths.iter().all(|it| it.spots.iter().all(|&spot| self.is_place(spot))),
        )?;
        let bounds = self.cache.map.bounds();
        let is_site = |rect: &Rect| {
            bounds.contains(Cell::new(rect.x, rect.y)) && (rect.width | rect.height) >> 5 == 0
        };
        check("traffic", self.traffic.blocked.iter().all(|(_, rect)| is_site(rect)))?;
        check(
            "loot",
            self.loot
                .items
                .iter()
                .all(|item| self.is_item(item.kind) && self.is_place(item.position)),
        )?;
        check(
            "ruins",
            self.ruins.iter().all(|ruin| {
                self.is_kind(ruin.kind) && is_owner(ruin.owner) && self.is_place(ruin.position)
            }),
        )
    }

    fn rebuild(&mut self) -> Result<(), SetupError> {
        let width = self.cache.map.width() as u32;
        for (&number, &taken) in self.chopped.iter() {
            let cell = Cell::new((number % width) as i32, (number / width).min(1 << 16) as i32);
            check("chopped", self.cache.map.tile(cell.x, cell.y) == Tile::Tree)?;
            if taken >= self.cache.rules.game().tree_lumber {
                self.cache.ground.unblock(Rect::around(cell, 1));
                Arc::make_mut(&mut self.cache.opacity).clear(cell);
            }
        }
        for slot in self.units.slots().collect::<Vec<_>>() {
            let identity = self.units.identities[slot];
            let stage = if identity.life == Life::Unfinished {
                Counted::Unfinished
            } else {
                Counted::Finished
            };
            self.count(identity.owner, identity.kind(), stage, 1);
            self.cache.living += 1;
            if identity.is_building() {
                check("buildings", self.cache.ground.is_free(self.footprint(slot)))?;
                self.cache.ground.block(self.footprint(slot));
            }
            for job in self
                .buildings
                .get(slot as u32)
                .map(|building| building.queue.clone())
                .unwrap_or_default()
            {
                if let Job::Train(kind) = job {
                    self.count(identity.owner, kind, Counted::Queued, 1);
                }
            }
        }
        (0..self.players.len() as u8).for_each(|owner| self.work_out_plain_stats(owner));
        self.for_each(
            |world, slots| slots.extend(world.statuses.iter().map(|(slot, _)| slot)),
            Self::work_out_stats,
        );
        for slot in 0..self.units.len() {
            let stats = *self.stats(slot);
            self.note_reach(&stats);
        }
        let walks =
            |&slot: &usize| !self.units.identities[slot].is_building() && !self.stats(slot).flies;
        let fits =
            |slot: usize| self.cache.ground.fits(self.stats(slot).size, self.units.positions[slot]);
        check("units", self.units.slots().filter(walks).all(fits))
    }
}
