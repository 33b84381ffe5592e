//! Works out units' stats from the rules, research, levels, items and buffs.
//!
//! Stats are derived data. Outside the state, each of their inputs can be changed only through this
//! module, which then works them out again.

use tercio_core::Fx;

use super::{Buff, Control, Hero, Player, Players, Units};
use crate::rules::{AbilityType, Aim, Bonus, EffectKind, ResearchType, Rules, Stats, UnitType};
use crate::store::{Revision, reusing_clone};

reusing_clone! {
    /// The stats that units without a status share.
    #[derive(Default)]
    pub(super) struct StatTable {
        /// By owner, then by unit type.
        base: Vec<Stats>,
        kinds: usize,
        /// The longest acquire range that any unit has had.
        pub longest_acquire: Fx,
        pub sight_revision: Revision,
    }
}

impl StatTable {
    pub fn new(rules: &Rules, players: &Players) -> Self {
        let base = players.list.iter().flat_map(|player| base_stats(rules, player)).collect();
        Self { base, kinds: rules.unit_types().len(), ..Self::default() }
    }

    #[inline]
    pub fn base(&self, owner: u8, kind: UnitType) -> &Stats {
        &self.base[usize::from(owner) * self.kinds + usize::from(kind.0)]
    }
}

/// Changes what a unit's stats rest on, and keeps them current.
pub(crate) struct StatEditor<'a> {
    pub rules: &'a Rules,
    pub tick: u32,
    pub players: &'a Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
}

impl StatEditor<'_> {
    /// Gives a new hero or caster its status, with full mana.
    pub fn init_status(&mut self, slot: usize) {
        self.refresh(slot);
        let status = self.units.status_mut(slot);
        status.mana = status.stats.mana;
    }

    /// Changes a hero's experience, ranks or items. It does nothing to another unit.
    pub fn edit_hero(&mut self, slot: usize, edit: impl FnOnce(&mut Hero)) {
        if let Some(hero) = self.units.tables.heroes.get_mut(slot as u32) {
            edit(hero);
            self.refresh(slot);
        }
    }

    /// The same effect does not stack: the higher rank holds, and an equal one renews it.
    pub fn add_buff(&mut self, slot: usize, buff: Buff) {
        let buffs = &mut self.units.status_mut(slot).buffs;
        match buffs.iter_mut().find(|it| (it.ability, it.effect) == (buff.ability, buff.effect)) {
            Some(old) if old.rank == buff.rank => return old.until = old.until.max(buff.until),
            Some(old) if old.rank > buff.rank => return,
            Some(old) => *old = buff,
            None => buffs.push(buff),
        }
        self.refresh(slot);
    }

    /// Ends the buffs and the stun whose time is up, and kills a summoned unit whose time is up. A
    /// unit on which nothing acts any more loses its status.
    pub fn expire(&mut self, slot: usize) {
        let (tick, status) = (self.tick, self.units.status_mut(slot));
        status.clear_expired(tick);
        let (vanishes, is_inert) = (status.has_vanished(tick), status.is_inert());
        self.refresh(slot);
        if vanishes {
            self.units.kill(slot);
        } else if is_inert && !self.rules.unit(self.units.kind(slot)).always_has_status() {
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
        recompute(self.rules, self.players, self.units, slot);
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
        if after.sight != before.sight {
            self.units.stat_table.sight_revision.bump();
        }
    }
}

/// Replaces an owner's research, which must be in rising order, and updates all of its units.
pub(crate) fn set_research(
    rules: &Rules,
    tick: u32,
    players: &mut Players,
    units: &mut Units,
    control: &mut Control,
    owner: u8,
    research: Vec<ResearchType>,
) {
    players.edit(owner).researched = research;
    let table = &mut units.stat_table;
    let own = &mut table.base[usize::from(owner) * table.kinds..][..table.kinds];
    let old_base = own.to_vec();
    own.iter_mut().zip(base_stats(rules, &players[owner])).for_each(|(old, new)| *old = new);
    let mut editor = StatEditor { rules, tick, players, units, control };
    for slot in 0..editor.units.len() {
        let identity = editor.units.identity(slot);
        if editor.units.is_in_use(slot) && identity.owner == owner {
            let base = old_base[usize::from(identity.kind)];
            let before = editor.units.status(slot).map_or(base, |status| status.stats);
            editor.apply_change(slot, &before);
        }
    }
}

/// The rank, counted from 0, at which a unit knows an ability.
pub(crate) fn rank_of(
    rules: &Rules,
    units: &Units,
    slot: usize,
    ability: AbilityType,
) -> Option<usize> {
    let index = rules.unit(units.kind(slot)).ability_index(ability)?;
    usize::from(units.hero(slot).map_or(1, |hero| hero.ranks[index])).checked_sub(1)
}

/// The effects of a unit's passive abilities and items, each as a buff that never ends.
pub(crate) fn passive_effects(
    rules: &Rules,
    units: &Units,
    slot: usize,
) -> impl Iterator<Item = Buff> {
    let abilities = rules.unit(units.kind(slot)).abilities.iter().map(|it| it.id());
    let known = abilities.filter_map(move |it| Some((it, rank_of(rules, units, slot, it)?)));
    let items = units.hero(slot).into_iter().flat_map(|hero| hero.items.iter().flatten());
    let carried = items.filter_map(|&item| Some((rules.item(item).ability.as_ref()?.id(), 0)));
    let passive = known.chain(carried).filter(|&(it, _)| rules.ability(it).target == Aim::Passive);
    passive.flat_map(|(ability, rank)| {
        let effects = 0..rules.ability(ability).ranks[rank].effects.len() as u8;
        effects.map(move |effect| Buff { ability, rank: rank as u8, effect, until: u32::MAX })
    })
}

/// Works out the stats of a unit if it has a status, and notes its acquire range.
pub(super) fn recompute(rules: &Rules, players: &Players, units: &mut Units, slot: usize) {
    if let Some(status) = units.status(slot) {
        let identity = units.identity(slot);
        let unit = rules.unit(identity.kind());
        let mut bonus = research_bonus(rules, &players[identity.owner], identity.kind());
        if let Some((growth, hero)) = unit.hero.as_ref().zip(units.hero(slot)) {
            bonus.add(&growth.per_level, hero.level(rules) - 1);
        }
        let passive = passive_effects(rules, units, slot).map(|buff| buff.effect(rules));
        let modifiers = passive.filter(|effect| effect.kind == EffectKind::Modifier);
        let timed = status.buffs.iter().map(|buff| buff.effect(rules));
        modifiers.chain(timed).for_each(|effect| bonus.include(&effect.add, &effect.percent));
        units.status_mut(slot).stats = Stats::of(unit, &bonus);
    }
    units.stat_table.longest_acquire = units.longest_acquire().max(units.stats(slot).acquire);
}

fn base_stats(rules: &Rules, player: &Player) -> impl Iterator<Item = Stats> {
    rules.unit_types().map(|kind| Stats::of(rules.unit(kind), &research_bonus(rules, player, kind)))
}

fn research_bonus(rules: &Rules, player: &Player, kind: UnitType) -> Bonus {
    let mut bonus = Bonus::default();
    for research in player.researched.iter().map(|&research| rules.research(research)) {
        if research.units.iter().any(|unit| unit.id() == kind) {
            bonus.include(&research.add, &research.percent);
        }
    }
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
        let before = world.state.units.sight_revision();

        world.heroes().stats.add_buff(slot, Buff { ability, rank: 0, effect: 0, until: 5 });
        assert_eq!(world.state.units.stats(slot).sight, 9);
        assert_eq!(restored(&world).unwrap().state.units.stats(slot).sight, 9);
        assert_ne!(world.state.units.sight_revision(), before);

        world.state.tick = 5;
        world.heroes().stats.expire(slot);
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
