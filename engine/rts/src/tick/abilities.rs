//! Casting abilities, and what their effects do.

use tercio_core::{Fx, Pos};

use super::combat::Blow;
use crate::command::Target;
use crate::event::{Event, Refusal};
use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::rules::{AbilityType, Affects, Aim, Effect, EffectKind};
use crate::state::{Buff, Stage, Task, World};
use crate::time::ticks;

impl World {
    /// The place of an ability among those of a unit's type.
    pub(super) fn place_of_ability(
        &self,
        slot: usize,
        ability: AbilityType,
    ) -> Result<usize, Refusal> {
        let abilities = &self.rules_of(slot).abilities;
        abilities.iter().position(|it| it.id() == ability).ok_or(Refusal::Unable)
    }

    /// The rank, from 0, at which a unit knows an ability.
    pub(crate) fn rank_of(&self, slot: usize, ability: AbilityType) -> Result<usize, Refusal> {
        let index = self.place_of_ability(slot, ability)?;
        let learnt = self.heroes.get(slot as u32).map_or(1, |hero| hero.ranks[index]);
        usize::from(learnt).checked_sub(1).ok_or(Refusal::Unable)
    }

    /// The unit and the place that a cast is aimed at. With `now`, the caster must also be ready.
    pub(super) fn check_cast(
        &self,
        caster: usize,
        ability: AbilityType,
        rank: usize,
        target: Target,
        now: bool,
    ) -> Result<(UnitId, Pos), Refusal> {
        let (rules, team) = (self.cache.rules.ability(ability), self.units.identities[caster].team);
        let unit = if let Target::Unit(id) = target { self.units.find(id) } else { None };
        let aimed = match (rules.target, target, unit) {
            (Aim::Passive, ..) => return Err(Refusal::Unable),
            (Aim::Caster, ..) => (self.units.id(caster), self.units.positions[caster]),
            (Aim::Point, Target::Point(point), _) => (UnitId::NONE, self.on_map(point)),
            (Aim::Point, _, Some(unit)) => (UnitId::NONE, self.units.positions[unit]),
            (Aim::Enemy | Aim::Ally, _, Some(unit)) => {
                let friendly = self.units.identities[unit].team == team;
                if friendly != (rules.target == Aim::Ally) || !self.feels_effects(unit) {
                    return Err(Refusal::WrongTarget);
                }
                (self.units.id(unit), self.units.positions[unit])
            }
            _ => return Err(Refusal::WrongTarget),
        };
        if now && self.ready_at(caster, ability) > self.tick {
            return Err(Refusal::NotReady);
        }
        let mana = self.status(caster).map_or(0, |status| status.mana);
        if now && mana < rules.ranks[rank].mana { Err(Refusal::NotEnoughMana) } else { Ok(aimed) }
    }

    /// Effects pass over buildings and the invulnerable.
    fn feels_effects(&self, slot: usize) -> bool {
        !self.units.identities[slot].is_building() && self.stats(slot).hit_as != 0
    }

    /// The tick at which an ability has cooled down.
    pub(crate) fn ready_at(&self, slot: usize, ability: AbilityType) -> u32 {
        let cooling = self
            .status(slot)
            .and_then(|status| status.cooldowns.iter().find(|(it, _)| *it == ability));
        cooling.map_or(0, |&(_, ready_at)| ready_at)
    }

    pub(super) fn cast_known(
        &mut self,
        caster: usize,
        ability: AbilityType,
        task: &Task,
    ) -> Result<(), Refusal> {
        self.cast(caster, ability, self.rank_of(caster, ability)?, task)
    }

    /// Pays for a cast and does it.
    pub(super) fn cast(
        &mut self,
        caster: usize,
        ability: AbilityType,
        rank: usize,
        task: &Task,
    ) -> Result<(), Refusal> {
        let target = task.target.some().map_or(Target::Point(task.to), Target::Unit);
        let (target, at) = self.check_cast(caster, ability, rank, target, true)?;
        let rules = &self.cache.rules.ability(ability).ranks[rank];
        let (mana, ready_at) = (rules.mana, self.tick + ticks(rules.cooldown));
        let status = self.status_mut(caster);
        status.mana -= mana;
        status.cooldowns.retain(|(it, _)| *it != ability);
        status.cooldowns.push((ability, ready_at));
        self.take_effect(caster, ability, rank, self.units.find(target), at);
        Ok(())
    }

    /// Does each effect of a rank, on `target` or around `at`.
    pub(crate) fn take_effect(
        &mut self,
        caster: usize,
        ability: AbilityType,
        rank: usize,
        target: Option<usize>,
        at: Pos,
    ) {
        self.report(Event::Cast { caster: self.units.id(caster), ability, at });
        let rules = self.cache.rules.clone();
        for (index, effect) in rules.ability(ability).ranks[rank].effects.iter().enumerate() {
            let buff = Buff {
                ability,
                rank: rank as u8,
                effect: index as u8,
                until: self.tick + ticks(effect.seconds).max(1),
            };
            if effect.kind == EffectKind::Summon {
                self.summon(caster, effect, at);
            } else if effect.radius > Fx::ZERO {
                self.spread_effect(caster, effect, buff, at);
            } else if let Some(target) = target {
                self.affect(caster, effect, buff, target);
            }
        }
    }

    pub(super) fn spread_effect(&mut self, caster: usize, effect: &Effect, buff: Buff, at: Pos) {
        self.refresh_index();
        let team = self.units.identities[caster].team;
        self.for_each(
            |world, near| world.list_within(at, effect.radius, near),
            |world, slot| {
                let side = world.units.identities[slot].team;
                let meant = match effect.audience() {
                    Affects::Enemies => side != team,
                    Affects::Allies => side == team,
                    Affects::Everyone => true,
                };
                if meant && side != PASSIVE_TEAM && world.feels_effects(slot) {
                    world.affect(caster, effect, buff, slot);
                }
            },
        );
    }

    fn affect(&mut self, caster: usize, effect: &Effect, buff: Buff, target: usize) {
        let mut amount = || self.dice.combat.between(effect.amount.low, effect.amount.high);
        match effect.kind {
            EffectKind::Damage => {
                let (damage, owner) = (amount(), Some(self.units.identities[caster].owner));
                self.harm(
                    target,
                    Blow { attacker: self.units.id(caster), owner, damage, critical: false },
                );
            }
            EffectKind::Heal => {
                let amount = amount();
                self.heal(target, amount);
            }
            EffectKind::Stun => self.stun(target, buff.until),
            EffectKind::Modifier | EffectKind::Aura => self.add_buff(target, buff),
            EffectKind::Summon => {}
        }
    }

    fn stun(&mut self, slot: usize, until: u32) {
        let status = self.status_mut(slot);
        status.stunned_until = status.stunned_until.max(until);
        let mind = self.units.wills.minds.edit(slot);
        if matches!(mind.stage, Stage::WindingUp | Stage::Working) {
            mind.stage = Stage::Ready;
        }
        self.rouse(slot);
    }

    fn summon(&mut self, caster: usize, effect: &Effect, at: Pos) {
        let Some(kind) = effect.unit.as_ref().map(|unit| unit.id()) else { return };
        let count = self.dice.combat.between(effect.amount.low, effect.amount.high) as u32;
        for slot in self.add_units(self.units.identities[caster].owner, kind, at, count) {
            if effect.seconds > Fx::ZERO {
                self.status_mut(slot as usize).expires_at = Some(self.tick + ticks(effect.seconds));
            }
        }
    }
}
