//! Whether a unit can cast an ability, and at what.

use tercio_core::{Fx, Pos};

use super::Battlefield;
use super::effects::targets;
use crate::command::Target;
use crate::event::Refusal;
use crate::ids::UnitId;
use crate::rules::{AbilityRules, AbilityType, Aim, BuffRules, EffectKind, Flag, RankRules, Rules};
use crate::state::{AiMode, Corpse, Loot, Players, Task, TaskKind, Units, stats};

/// A cast at a corpse takes the nearest within this of the place that it is aimed at.
const CORPSE_SLACK: Fx = Fx::from_int(3);
/// This is always near enough for a cast.
const LEAST_RANGE: Fx = Fx::HALF;

/// An ability at the rank at which one unit casts it.
#[derive(Clone, Copy)]
pub(crate) struct Spell<'a> {
    pub id: AbilityType,
    pub ability: &'a AbilityRules,
    pub rank: &'a RankRules,
}

impl<'a> Spell<'a> {
    /// The rank is counted from 0.
    pub fn new(rules: &'a Rules, id: AbilityType, rank: usize) -> Self {
        Self { id, ability: rules.ability(id), rank: &rules.ability(id).ranks[rank] }
    }

    /// An ability that a unit knows.
    pub fn known(rules: &'a Rules, units: &Units, slot: usize, id: AbilityType) -> Option<Self> {
        Some(Self::new(rules, id, stats::rank_of(rules, units, slot, id)?))
    }

    /// The ability that a task casts or takes from an item.
    pub fn of_task(
        rules: &'a Rules,
        units: &Units,
        slot: usize,
        task: &Task,
    ) -> Result<Self, Refusal> {
        match task.kind {
            TaskKind::Cast | TaskKind::Autocast => {
                Self::known(rules, units, slot, AbilityType(task.detail)).ok_or(Refusal::Unable)
            }
            TaskKind::UseItem => {
                let hero = units.hero(slot).ok_or(Refusal::Unable)?;
                Ok(Self::new(rules, hero.item_ability(rules, task.detail.into())?, 0))
            }
            _ => Err(Refusal::Unable),
        }
    }

    /// The same for a unit in this mode. The item that it channels may have been used up.
    pub fn in_hand(
        rules: &'a Rules,
        units: &Units,
        slot: usize,
        task: &Task,
        mode: AiMode,
    ) -> Result<Self, Refusal> {
        let channel = units.status(slot).and_then(|status| status.channel);
        match channel.filter(|_| mode == AiMode::Channelling && task.kind == TaskKind::UseItem) {
            Some(channel) => Ok(Self::new(rules, channel.ability, 0)),
            None => Self::of_task(rules, units, slot, task),
        }
    }

    pub fn range(self) -> Fx {
        self.rank.range.max(LEAST_RANGE)
    }

    /// Whether it acts at once on the caster's own place, and so need not end another task.
    pub fn is_instant(self) -> bool {
        self.ability.target == Aim::Caster && self.rank.is_instant() && !self.ability.repeats
    }

    /// The unit, if any, and the place that a cast is aimed at.
    pub fn check_aim(
        self,
        field: Battlefield<'_>,
        loot: &Loot,
        caster: usize,
        target: Target,
    ) -> Result<(UnitId, Pos), Refusal> {
        let (units, aim) = (field.units, self.ability.target);
        let (unit, place) = match target {
            Target::Unit(id) => (units.find(id), units.find(id).map(|it| units.positions[it])),
            Target::Point(point) => (None, Some(field.setup.clamp_to_map(point))),
            Target::None => (None, None),
        };
        match aim {
            Aim::Passive => Err(Refusal::Unable),
            Aim::Caster if self.only_fails_to_morph(field, caster) => Err(Refusal::Unable),
            Aim::Caster => Ok((units.id(caster), units.positions[caster])),
            Aim::Point => Ok((UnitId::NONE, place.ok_or(Refusal::WrongTarget)?)),
            Aim::Corpse => {
                let around = (units.positions[caster], self.range() + CORPSE_SLACK);
                let (place, reach) = place.map_or(around, |it| (it, CORPSE_SLACK));
                let corpses = self.corpses(field, loot, caster, place, reach);
                Ok((UnitId::NONE, corpses.first().ok_or(Refusal::NoCorpse)?.position))
            }
            Aim::Enemy | Aim::Ally | Aim::Any => {
                let unit = unit.filter(|&it| self.suits(field, caster, it));
                unit.map(|it| (units.id(it), units.positions[it])).ok_or(Refusal::WrongTarget)
            }
        }
    }

    /// Whether all that it does is to turn the caster into a type that it cannot become.
    fn only_fails_to_morph(self, field: Battlefield<'_>, caster: usize) -> bool {
        let [effect] = &self.rank.effects[..] else { return false };
        let form = effect
            .unit
            .as_ref()
            .filter(|_| effect.kind == EffectKind::Morph && effect.radius == Fx::ZERO);
        form.is_some_and(|it| !field.rules_of(caster).can_become(field.setup.rules.unit(it.id())))
    }

    /// Whether it can be aimed at a unit.
    pub fn suits(self, field: Battlefield<'_>, caster: usize, unit: usize) -> bool {
        let team = field.units.identity(caster).team;
        let is_ally = field.units.identity(unit).team == team;
        self.ability.target != if is_ally { Aim::Enemy } else { Aim::Ally }
            && targets::can_affect(field, team, unit, self.ability.filter)
    }

    /// The corpses that the caster sees and can use within `reach` of a place, the nearest first.
    pub fn corpses(
        self,
        field: Battlefield<'_>,
        loot: &Loot,
        caster: usize,
        place: Pos,
        reach: Fx,
    ) -> Vec<Corpse> {
        let (setup, team) = (field.setup, field.units.identity(caster).team);
        let is_usable = |corpse: &&Corpse| {
            corpse.position.is_within(reach, place)
                && field.vision.team_sees(&setup.map, team, corpse.position)
                && self.ability.filter.admits(setup.rules.unit(corpse.kind).all_tags)
        };
        let mut corpses: Vec<Corpse> = loot.corpses().filter(is_usable).copied().collect();
        corpses.sort_by_key(|corpse| corpse.position.distance(place));
        corpses
    }

    /// Whether its requirements are met, it has cooled down, and the caster can pay for it.
    pub fn check_ready(
        self,
        field: Battlefield<'_>,
        players: &Players,
        caster: usize,
    ) -> Result<(), Refusal> {
        let (units, owner) = (field.units, field.units.identity(caster).owner);
        units.check_requirement(&field.setup.rules, owner, self.rank.requirement())?;
        let (ready_at, mana) =
            units.status(caster).map_or((0, 0), |it| (it.ready_at(self.id), it.mana));
        if ready_at > field.tick {
            Err(Refusal::NotReady)
        } else if mana < self.rank.mana {
            Err(Refusal::NotEnoughMana)
        } else {
            players[owner].afford(self.rank.price())
        }
    }

    /// The same for a task. Silence stops a unit's own abilities, but not its items.
    pub fn check_task(
        self,
        field: Battlefield<'_>,
        players: &Players,
        caster: usize,
        kind: TaskKind,
    ) -> Result<(), Refusal> {
        if kind != TaskKind::UseItem && field.units.stats(caster).has(Flag::Silenced) {
            return Err(Refusal::Silenced);
        }
        self.check_ready(field, players, caster)
    }

    /// The same for an order. One to cast again and again may wait for the cooldown.
    pub fn check_order(
        self,
        field: Battlefield<'_>,
        players: &Players,
        caster: usize,
        kind: TaskKind,
    ) -> Result<(), Refusal> {
        match self.check_task(field, players, caster, kind) {
            Err(Refusal::NotReady) if self.ability.repeats => Ok(()),
            verdict => verdict,
        }
    }

    /// What a passive ability that is not conditional does to its own unit.
    pub fn permanent_buffs(self, rules: &'a Rules) -> impl Iterator<Item = &'a BuffRules> {
        self.ability.permanent_effects(self.rank).filter_map(|it| rules.buff(it.resolved.buff?))
    }

    /// Whether a passive ability is switched on, and its requirements are met.
    pub fn is_in_force(self, rules: &Rules, units: &Units, bearer: usize) -> bool {
        let is_off = units.status(bearer).and_then(|it| it.autocast(rules, self.id)) == Some(false);
        !is_off
            && units
                .check_requirement(rules, units.identity(bearer).owner, self.rank.requirement())
                .is_ok()
    }
}

/// Switches the autocast of an ability, if the unit has that ability and it has a switch.
pub(crate) fn set_autocast(
    rules: &Rules,
    units: &mut Units,
    slot: usize,
    ability: AbilityType,
    on: bool,
) -> Result<(), Refusal> {
    rules.unit(units.kind(slot)).ability_index(ability).ok_or(Refusal::Unable)?;
    let status = units.status_mut(slot);
    if status.autocast(rules, ability).ok_or(Refusal::Unable)? != on {
        match status.toggled.iter().position(|&it| it == ability) {
            Some(index) => drop(status.toggled.remove(index)),
            None => status.toggled.push(ability),
        }
    }
    Ok(())
}
