//! Works out units' stats from the rules, research, levels, items and buffs.
//!
//! Stats are derived data. Outside the state, each of their inputs can be changed only through this
//! module, which then works them out again.

use tercio_core::Fx;

use super::{Buff, Control, Hero, Identity, Players, SlotState, Units};
use crate::ids::UnitId;
use crate::rules::{
    AbilityType, Aim, AttackRules, Bonus, Flag, Mention, RankRules, ResearchType, Rules, Stats,
    TimeOfDay, Trigger, UnitType, mentions,
};
use crate::store::reusing_clone;

reusing_clone! {
    /// The stats that units without a status share, and a copy of what those rest on.
    #[derive(Default)]
    pub(super) struct StatTable {
        /// By owner, then by unit type.
        base: Vec<Stats>,
        kinds: usize,
        /// By owner.
        researched: Vec<Vec<ResearchType>>,
        pub time: TimeOfDay,
        /// The longest acquire range that any unit has had.
        pub longest_acquire: Fx,
    }
}

impl StatTable {
    pub fn new(rules: &Rules, players: &Players, tick: u32) -> Self {
        let mut table = Self {
            kinds: rules.unit_types().len(),
            researched: players.list.iter().map(|player| player.researched.clone()).collect(),
            time: rules.game().time_of_day(tick).0,
            ..Self::default()
        };
        table.base.resize(table.kinds * table.researched.len(), Stats::default());
        (0..table.researched.len() as u8).for_each(|owner| table.work_out(rules, owner));
        table
    }

    #[inline]
    pub fn base(&self, owner: u8, kind: UnitType) -> &Stats {
        &self.base[usize::from(owner) * self.kinds + usize::from(kind.0)]
    }

    pub fn has_researched(&self, owner: u8, research: &[Mention<ResearchType>]) -> bool {
        research.iter().all(|it| self.researched[usize::from(owner)].contains(&it.id()))
    }

    fn work_out(&mut self, rules: &Rules, owner: u8) {
        for kind in rules.unit_types() {
            let is_usable = |it: &AttackRules| self.has_researched(owner, &it.requires_research);
            let bonus = self.bonus(rules, owner, kind);
            let stats = Stats::of(rules.unit(kind), &bonus, is_usable, &mut Vec::new());
            self.base[usize::from(owner) * self.kinds + usize::from(kind.0)] = stats;
        }
    }

    /// What research and the time of day do for all of an owner's units of a type.
    fn bonus(&self, rules: &Rules, owner: u8, kind: UnitType) -> Bonus {
        let mut bonus = Bonus::default();
        for research in self.researched[usize::from(owner)].iter().map(|&it| rules.research(it)) {
            if mentions(&research.units, kind) {
                bonus.include(&research.add, &research.percent, 1);
            }
        }
        if self.time == TimeOfDay::Night {
            bonus.include_modifiers(&rules.game().at_night, 1);
            bonus.include_modifiers(&rules.unit(kind).at_night, 1);
        }
        bonus
    }
}

/// Changes what a unit's stats rest on, and keeps them current.
pub(crate) struct StatEditor<'a> {
    pub rules: &'a Rules,
    pub tick: u32,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
}

impl StatEditor<'_> {
    /// Gives a new hero or caster its status, with full mana.
    pub fn init_status(&mut self, slot: usize) {
        self.refresh(slot);
        let status = self.units.status_mut(slot);
        (status.mana, status.detected_by) = (status.stats.mana, 0);
        if status.stats.triggers.has(Trigger::Every) {
            status.since = self.tick;
        }
    }

    /// Changes a hero's experience, ranks or items. It does nothing to another unit.
    pub fn edit_hero(&mut self, slot: usize, edit: impl FnOnce(&mut Hero)) {
        if let Some(hero) = self.units.tables.heroes.get_mut(slot as u32) {
            edit(hero);
            self.refresh(slot);
        }
    }

    /// Sets a hero's experience. Its stats are worked out again only if that changes its level.
    pub fn set_experience(&mut self, slot: usize, experience: u32) {
        if let Some(hero) = self.units.tables.heroes.get_mut(slot as u32) {
            let level = hero.level(self.rules);
            hero.experience = experience;
            if hero.level(self.rules) != level {
                self.refresh(slot);
            }
        }
    }

    /// The same buff does not stack: the higher rank holds, and an equal one renews it.
    pub fn add_buff(&mut self, slot: usize, buff: Buff) {
        let buffs = &mut self.units.status_mut(slot).buffs;
        match buffs.iter_mut().find(|it| it.is_like(buff)) {
            Some(old) if old.rank == buff.rank && old.until < buff.until => {
                (*old, old.since) = (buff, old.since);
                return;
            }
            Some(old) if old.rank >= buff.rank => return,
            Some(old) => *old = buff,
            None => buffs.push(buff),
        }
        self.refresh(slot);
    }

    pub fn remove_buffs(&mut self, slot: usize, ends: impl Fn(&Buff) -> bool) {
        if self.units.status(slot).is_some_and(|status| status.buffs.iter().any(&ends)) {
            self.units.status_mut(slot).buffs.retain(|buff| !ends(buff));
            self.tidy(slot);
        }
    }

    /// Ends the buffs and the stun whose time is up, and kills a summoned unit whose time is up.
    pub fn expire(&mut self, slot: usize) {
        let (tick, status) = (self.tick, self.units.status_mut(slot));
        status.clear_expired(tick);
        let vanishes = status.has_vanished(tick);
        self.tidy(slot);
        if vanishes {
            self.units.kill(slot);
        }
    }

    /// Gives a unit another type or owner. The caller sees to the ground that it takes up.
    pub fn recast(&mut self, slot: usize, identity: Identity) {
        let before = self.units.status_mut(slot).stats;
        self.units.set_identity(self.rules, self.control, slot, identity);
        self.apply_change(slot, &before);
        self.tidy(slot);
    }

    /// Takes a unit off the map and puts it aboard another, or with `None`, back on the map.
    pub fn set_carrier(&mut self, slot: usize, carrier: Option<usize>) {
        let (id, new) = (self.units.id(slot), carrier.map(|it| self.units.id(it)));
        let old = std::mem::replace(&mut self.units.status_mut(slot).carrier, new);
        if let Some(old) = old.and_then(|it| self.units.find(it)) {
            self.edit_passengers(old, |list| list.retain(|it| *it != id));
        }
        carrier.into_iter().for_each(|it| self.edit_passengers(it, |list| list.push(id)));
        let state = if carrier.is_some() { SlotState::Aboard } else { SlotState::Unit };
        self.recast(slot, Identity { state, ..self.units.identity(slot) });
    }

    /// Replaces an owner's research, which must be in rising order, and updates all of its units.
    pub fn set_research(&mut self, players: &mut Players, owner: u8, research: Vec<ResearchType>) {
        self.units.stat_table.researched[usize::from(owner)].clone_from(&research);
        players.edit(owner).researched = research;
        self.rebase(owner..owner + 1);
    }

    /// Updates every unit if day or night has begun. Returns which of them, if so.
    pub fn follow_time_of_day(&mut self) -> Option<TimeOfDay> {
        let (table, (time, _)) =
            (&mut self.units.stat_table, self.rules.game().time_of_day(self.tick));
        let owners = 0..table.researched.len() as u8;
        (std::mem::replace(&mut table.time, time) != time).then(|| self.rebase(owners))?;
        Some(time)
    }

    fn rebase(&mut self, owners: std::ops::Range<u8>) {
        let old = self.units.stat_table.clone();
        owners.clone().for_each(|owner| self.units.stat_table.work_out(self.rules, owner));
        for slot in 0..self.units.len() {
            let identity = self.units.identity(slot);
            if self.units.is_in_use(slot) && owners.contains(&identity.owner) {
                let base = old.base(identity.owner, identity.kind());
                let before = *self.units.status(slot).map_or(base, |status| &status.stats);
                self.apply_change(slot, &before);
            }
        }
    }

    fn edit_passengers(&mut self, carrier: usize, edit: impl FnOnce(&mut Vec<UnitId>)) {
        edit(&mut self.units.status_mut(carrier).passengers);
        self.refresh(carrier);
    }

    /// Refreshes a unit's stats, and takes its status away if nothing acts on it any more.
    fn tidy(&mut self, slot: usize) {
        self.refresh(slot);
        let is_needed = self.rules.unit(self.units.kind(slot)).always_has_status();
        if !is_needed && self.units.status_mut(slot).is_inert() {
            self.units.tables.statuses.remove(slot as u32);
            self.units.identities.edit(slot).has_status = false;
        }
    }

    fn refresh(&mut self, slot: usize) {
        let before = self.units.status_mut(slot).stats;
        self.apply_change(slot, &before);
    }

    /// Works a unit's stats out again. It keeps its share of health, and reacts to a new speed.
    fn apply_change(&mut self, slot: usize, before: &Stats) {
        recompute(self.rules, self.units, slot);
        let (after, health) = (*self.units.stats(slot), i64::from(self.units.health(slot)));
        if after.health != before.health {
            let (old, new) = (i64::from(before.health), i64::from(after.health));
            self.units.set_health(slot, ((health * new + old / 2) / old).min(new) as i32);
        }
        if self.units.status(slot).is_some_and(|status| status.mana > after.mana) {
            self.units.status_mut(slot).mana = after.mana;
        }
        if after.pace != before.pace {
            self.control.wake(slot, self.tick);
        }
        if (after.sight, after.target_rank) != (before.sight, before.target_rank) {
            // The spatial index, which follows the identities, holds these too.
            self.units.identities.edit(slot);
        }
        if after.flags != before.flags {
            self.react_to_flags(slot, before, &after);
        }
    }

    fn react_to_flags(&mut self, slot: usize, before: &Stats, after: &Stats) {
        let gains = |flag| after.has(flag) && !before.has(flag);
        if gains(Flag::Stunned) || gains(Flag::Silenced) && self.control.tasks[slot].kind.is_cast()
        {
            self.units.status_mut(slot).channel = None;
            self.control.interrupt(slot, self.tick);
        }
        // It fades out when detection is next worked out, and so never flickers beside a detector.
        if after.is_invisible() != before.is_invisible() {
            self.units.status_mut(slot).detected_by =
                if after.is_invisible() { u32::MAX } else { 0 };
        }
        self.control.wake(slot, self.tick);
    }
}

/// The rank, counted from 0, at which a unit knows an ability. A hero learns its ranks. Another
/// unit has the first, and each later one that requires something which its owner has.
pub(crate) fn rank_of(
    rules: &Rules,
    units: &Units,
    slot: usize,
    ability: AbilityType,
) -> Option<usize> {
    let index = rules.unit(units.kind(slot)).ability_index(ability)?;
    if let Some(hero) = units.hero(slot) {
        return hero.ranks_known(rules, ability, index).checked_sub(1);
    }
    let is_earned = |rank: &&RankRules| {
        let (owner, needs) = (units.identity(slot).owner, rank.requirement());
        !needs.is_empty() && units.check_requirement(rules, owner, needs).is_ok()
    };
    Some(rules.ability(ability).ranks[1..].iter().take_while(is_earned).count())
}

/// The passive abilities of a unit and of its items, each with its rank.
pub(crate) fn passives<'a>(
    rules: &'a Rules,
    units: &'a Units,
    slot: usize,
) -> impl Iterator<Item = (AbilityType, usize)> {
    let is_passive = |&it: &AbilityType| rules.ability(it).target == Aim::Passive;
    let abilities =
        rules.unit(units.kind(slot)).abilities.iter().map(Mention::id).filter(is_passive);
    let known = abilities.filter_map(move |it| Some((it, rank_of(rules, units, slot, it)?)));
    let items = units.hero(slot).into_iter().flat_map(|hero| hero.items.iter().flatten());
    let carried = items.filter_map(|&item| Some(rules.item(item).ability.as_ref()?.id()));
    known.chain(carried.filter(is_passive).map(|it| (it, 0)))
}

/// Works out the stats of a unit if it has a status, and notes its acquire range.
pub(super) fn recompute(rules: &Rules, units: &mut Units, slot: usize) {
    if let Some(status) = units.status(slot) {
        let (identity, bonus) = (units.identity(slot), own_bonus(rules, units, slot));
        let (unit, is_aboard) = (rules.unit(identity.kind()), identity.state == SlotState::Aboard);
        let lacks_crew =
            status.passengers.is_empty() && unit.transport.as_ref().is_some_and(|it| it.crewed);
        let (table, status) = (&units.stat_table, units.tables.statuses.entry(slot as u32));
        let is_usable = |weapon: &AttackRules| {
            !lacks_crew && table.has_researched(identity.owner, &weapon.requires_research)
        };
        status.stats = Stats::of(unit, &bonus, is_usable, &mut status.by_weapon);
        status.stats.layer *= u8::from(!is_aboard);
    }
    units.stat_table.longest_acquire = units.longest_acquire().max(units.stats(slot).acquire);
}

/// All that changes one unit's stats.
fn own_bonus(rules: &Rules, units: &Units, slot: usize) -> Bonus {
    let (identity, status) = (units.identity(slot), units.status(slot));
    let unit = rules.unit(identity.kind());
    let mut bonus = units.stat_table.bonus(rules, identity.owner, identity.kind());
    if let Some((growth, hero)) = unit.hero.as_ref().zip(units.hero(slot)) {
        bonus.include(&growth.per_level, &Default::default(), hero.level(rules) - 1);
    }
    if let Some((transport, status)) = unit.transport.as_ref().zip(status) {
        bonus.include_modifiers(&transport.per_passenger, status.passengers.len() as u16);
    }
    for (ability, rank) in passives(rules, units, slot) {
        let ability = rules.ability(ability);
        let awaited = ability.ranks.iter().flat_map(|rank| &rank.triggers);
        bonus.triggers = bonus.triggers.and(awaited.map(|trigger| trigger.on));
        let own = ability.permanent_effects(&ability.ranks[rank]);
        own.filter_map(|it| rules.buff(it.resolved.buff?))
            .for_each(|it| bonus.include_status(&it.status));
    }
    let timed = status.into_iter().flat_map(|it| &it.buffs).filter_map(|buff| buff.rules(rules));
    timed.for_each(|buff| bonus.include_status(&buff.status));
    bonus
}

#[cfg(test)]
mod tests {
    use tercio_core::SeatId;

    use super::*;
    use crate::testing::{at, restored, spawn, world};

    #[test]
    fn a_buff_changes_stats_until_it_expires_and_then_leaves_no_status() {
        let mut world = world();
        let slot = spawn(&mut world, 0, "soldier", at(3, 3));
        let ability = world.rules().require_ability("farsight").unwrap();

        let kind = world.rules().ability(ability).ranks[0].effects[0].resolved.buff.unwrap();
        let buff = Buff::new(world.rules(), kind, 5);
        world.stats().add_buff(slot, buff);
        assert_eq!(world.state.units.stats(slot).sight, 9);
        assert_eq!(restored(&world).unwrap().state.units.stats(slot).sight, 9);

        world.state.tick = 5;
        world.stats().expire(slot);
        assert_eq!(world.state.units.stats(slot).sight, 5);
        assert_eq!(world.state.units.statuses().count(), 0);
    }

    #[test]
    fn research_reaches_only_its_owners_units_and_keeps_their_share_of_health() {
        let mut world = world();
        let [own, other] = [0, 1].map(|seat| spawn(&mut world, seat, "soldier", at(3, 3)));
        world.state.units.hurt(own, 40, None, None);
        world.grant_research(SeatId(0), world.rules().require_research("vigour").unwrap());
        let units = &world.state.units;
        assert_eq!((units.health(own), units.stats(own).health), (120, 200));
        assert_eq!((units.health(other), units.stats(other).health), (100, 100));
    }
}
