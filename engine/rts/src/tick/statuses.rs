//! Keeps each unit's stats current as research, levels, items, modifiers and auras come and go.

use tercio_core::Fx;

use crate::event::Event;
use crate::ids::Owner;
use crate::rules::{AbilityType, Aim, Bonus, Effect, EffectKind, ResearchType, Stats, UnitType};
use crate::state::{Buff, Life, Status, World};
use crate::time::SECOND;

/// Ticks between renewals of auras, and how long each lingers.
const AURA_PERIOD: u32 = 20;
const AURA_TICKS: u32 = AURA_PERIOD + 1;

impl World {
    pub(super) fn tend_statuses(&mut self) {
        let tick = self.tick;
        if tick.is_multiple_of(AURA_PERIOD) {
            let has_aura = |world: &Self, slot: u32| {
                world.passive_effects(slot as usize).any(|(.., it)| it.kind == EffectKind::Aura)
            };
            self.for_each(
                |world, bearers| {
                    bearers.extend(
                        world
                            .statuses
                            .iter()
                            .map(|(slot, _)| slot)
                            .filter(|&slot| has_aura(world, slot)),
                    )
                },
                Self::radiate,
            );
        }
        let is_due = |status: &Status| {
            status.buffs.iter().any(|buff| buff.until <= tick)
                || status.expires_at.is_some_and(|at| at <= tick)
                || status.is_spent(tick)
        };
        self.for_each(
            |world, due| {
                due.extend(world.statuses.iter().filter(|(_, it)| is_due(it)).map(|(slot, _)| slot))
            },
            Self::expire,
        );
    }

    fn radiate(&mut self, bearer: usize) {
        let (rules, until) = (self.cache.rules.clone(), self.tick + AURA_TICKS);
        let nth = |world: &Self, next: usize| {
            world
                .passive_effects(bearer)
                .nth(next)
                .map(|(ability, rank, index, _)| (ability, rank, index))
        };
        let mut next = 0;
        while let Some((ability, rank, index)) = nth(self, next) {
            let effect = &rules.ability(ability).ranks[rank].effects[index];
            if effect.kind == EffectKind::Aura
                && self.units.identities[bearer].life != Life::Unfinished
            {
                let buff = Buff { ability, rank: rank as u8, effect: index as u8, until };
                self.spread_effect(bearer, effect, buff, self.units.positions[bearer]);
            }
            next += 1;
        }
    }

    fn expire(&mut self, slot: usize) {
        let (tick, status) = (self.tick, self.statuses.entry(slot as u32));
        status.buffs.retain(|buff| buff.until > tick);
        if status.is_spent(tick) {
            status.stunned_until = 0;
        }
        let (vanishes, plain) = (status.expires_at.is_some_and(|at| at <= tick), status.is_plain());
        self.refresh_stats(slot);
        if vanishes {
            self.doom(slot);
        } else if plain && !self.always_has_status(self.units.identities[slot].kind()) {
            self.statuses.remove(slot as u32);
            self.units.identities.edit(slot).special = false;
        }
    }

    pub(super) fn always_has_status(&self, kind: UnitType) -> bool {
        let unit = self.cache.rules.unit(kind);
        unit.hero.is_some() || unit.mana > 0 || !unit.abilities.is_empty()
    }

    /// A unit's status, which it is first given if it has none.
    pub(crate) fn status_mut(&mut self, slot: usize) -> &mut Status {
        if !self.units.identities[slot].special {
            let stats = *self.stats(slot);
            self.units.identities.edit(slot).special = true;
            *self.statuses.entry(slot as u32) = Status { stats, ..Status::default() };
        }
        self.statuses.entry(slot as u32)
    }

    /// The same effect does not stack: the higher rank holds, and an equal one renews it.
    pub(super) fn add_buff(&mut self, slot: usize, buff: Buff) {
        let buffs = &mut self.status_mut(slot).buffs;
        match buffs.iter_mut().find(|it| (it.ability, it.effect) == (buff.ability, buff.effect)) {
            Some(old) if old.rank == buff.rank => return old.until = old.until.max(buff.until),
            Some(old) if old.rank > buff.rank => return,
            Some(old) => *old = buff,
            None => buffs.push(buff),
        }
        self.refresh_stats(slot);
    }

    /// The effects of a unit's passive abilities and items, each with its ability, rank and place.
    fn passive_effects(
        &self,
        slot: usize,
    ) -> impl Iterator<Item = (AbilityType, usize, usize, &Effect)> {
        let rules = &self.cache.rules;
        let known = self
            .rules_of(slot)
            .abilities
            .iter()
            .filter_map(move |it| Some((it.id(), self.rank_of(slot, it.id()).ok()?)));
        let items =
            self.heroes.get(slot as u32).into_iter().flat_map(|hero| hero.items.iter().flatten());
        let carried = items.filter_map(|&item| Some((rules.item(item).ability.as_ref()?.id(), 0)));
        known
            .chain(carried)
            .filter(|&(ability, _)| rules.ability(ability).target == Aim::Passive)
            .flat_map(|(ability, rank)| {
                let effects = rules.ability(ability).ranks[rank].effects.iter().enumerate();
                effects.map(move |(index, effect)| (ability, rank, index, effect))
            })
    }

    fn research_bonus(&self, owner: u8, kind: UnitType) -> Bonus {
        let mut bonus = Bonus::default();
        for research in self
            .player(owner)
            .researched
            .iter()
            .map(|&research| self.cache.rules.research(research))
        {
            if research.units.iter().any(|unit| unit.id() == kind) {
                bonus.include(&research.add, &research.percent);
            }
        }
        bonus
    }

    pub(crate) fn work_out_plain_stats(&mut self, owner: u8) {
        for kind in self.cache.rules.unit_types() {
            let stats = Stats::of(self.cache.rules.unit(kind), &self.research_bonus(owner, kind));
            self.cache.stats[usize::from(owner) * self.cache.kinds + usize::from(kind.0)] = stats;
        }
    }

    /// Fills in the stats of a unit that has a status.
    pub(crate) fn work_out_stats(&mut self, slot: usize) {
        let (identity, unit) = (self.units.identities[slot], self.rules_of(slot));
        let mut bonus = self.research_bonus(identity.owner, identity.kind());
        if let Some(hero) = &unit.hero {
            bonus.add(&hero.per_level, self.level_of(slot) - 1);
        }
        let passive = self
            .passive_effects(slot)
            .map(|(.., effect)| effect)
            .filter(|effect| effect.kind == EffectKind::Modifier);
        let buffs = self.status(slot).into_iter().flat_map(|status| &status.buffs);
        let timed = buffs.map(|buff| {
            &self.cache.rules.ability(buff.ability).ranks[usize::from(buff.rank)].effects
                [usize::from(buff.effect)]
        });
        passive.chain(timed).for_each(|effect| bonus.include(&effect.add, &effect.percent));
        let stats = Stats::of(unit, &bonus);
        self.statuses.entry(slot as u32).stats = stats;
        self.note_reach(&stats);
    }

    /// Works a unit's stats out again after something that changes them.
    pub(super) fn refresh_stats(&mut self, slot: usize) {
        let before = self.status_mut(slot).stats;
        self.work_out_stats(slot);
        self.adapt(slot, &before);
    }

    /// Keeps the same share of health, and lets the world know of new sight or speed.
    fn adapt(&mut self, slot: usize, before: &Stats) {
        let (after, health) = (*self.stats(slot), i64::from(self.units.health[slot]));
        if after.health != before.health && health > 0 {
            let scaled = (health * i64::from(after.health) + i64::from(before.health) / 2)
                / i64::from(before.health);
            *self.units.health.edit(slot) = scaled.clamp(1, after.health.into()) as i32;
        }
        if self.status(slot).is_some_and(|status| status.mana > after.mana) {
            self.status_mut(slot).mana = after.mana;
        }
        if after.pace != before.pace {
            self.rouse(slot);
        }
        if after.sight != before.sight {
            self.disturb();
        }
        self.note_reach(&after);
    }

    /// Keeps the index's quick answer true for a unit with these stats.
    pub(crate) fn note_reach(&mut self, stats: &Stats) {
        if stats.acquire > self.cache.farthest_acquire {
            self.cache.farthest_acquire = stats.acquire;
            self.disturb();
        }
    }

    pub(crate) fn add_research(&mut self, owner: u8, research: ResearchType) {
        let researched = &mut self.player_mut(owner).researched;
        let Err(place) = researched.binary_search(&research) else { return };
        researched.insert(place, research);
        let before: Vec<Stats> =
            self.cache.rules.unit_types().map(|kind| *self.plain_stats(owner, kind)).collect();
        self.work_out_plain_stats(owner);
        self.for_each(
            |world, own| {
                own.extend(
                    world
                        .units
                        .slots()
                        .filter(|&slot| world.units.identities[slot].owner == owner)
                        .map(|slot| slot as u32),
                )
            },
            |world, slot| match world.units.identities[slot] {
                identity if identity.special => world.refresh_stats(slot),
                identity => world.adapt(slot, &before[usize::from(identity.kind)]),
            },
        );
        if let Owner::Seat(seat) = self.owner_at(owner) {
            self.report(Event::Researched { seat, research });
        }
    }

    /// Once a second, gives each unit the whole points that its rate has added up to.
    pub(super) fn regenerate(&mut self) {
        if self.tick % SECOND != 2 {
            return;
        }
        let second = i64::from(self.tick / SECOND);
        let points = |rate: Fx| {
            ((((second + 1) * i64::from(rate.to_bits())) >> 16)
                - ((second * i64::from(rate.to_bits())) >> 16)) as i32
        };
        for slot in 0..self.units.len() {
            let identity = self.units.identities[slot];
            if !matches!(identity.life, Life::Unit | Life::Building) {
                continue;
            }
            let stats = self.stats(slot);
            let (health, mana, full) =
                (points(stats.regeneration), points(stats.mana_regeneration), stats.mana);
            self.heal(slot, health);
            if mana > 0 && self.status(slot).is_some_and(|status| status.mana < full) {
                let status = self.status_mut(slot);
                status.mana = (status.mana + mana).min(full);
            }
        }
    }
}
