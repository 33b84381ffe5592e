//! Casting abilities, and what their effects do.

use tercio_core::{Fx, Pos};

use super::{Damage, Hit, OnFoot, Spawner};
use crate::command::Target;
use crate::derived::{Nearby, UnitIndex};
use crate::event::{Event, Refusal};
use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::rules::{AbilityType, Affects, Aim, Effect, EffectKind, Rules};
use crate::setup::MatchSetup;
use crate::state::{
    AiMode, Attacker, Buff, Control, DiceStreams, Players, Routes, StatEditor, Task, TaskKind,
    Terrain, Units, Vision, stats,
};
use crate::time::ticks;

/// The ability that a task casts or takes from an item, and its rank, counted from 0.
pub(crate) fn of_task(
    rules: &Rules,
    units: &Units,
    slot: usize,
    task: &Task,
) -> Result<(AbilityType, usize), Refusal> {
    match task.kind {
        TaskKind::Cast => {
            let ability = AbilityType(task.detail);
            Ok((ability, stats::rank_of(rules, units, slot, ability).ok_or(Refusal::Unable)?))
        }
        TaskKind::UseItem => {
            let hero = units.hero(slot).ok_or(Refusal::Unable)?;
            Ok((hero.item_ability(rules, task.detail.into())?, 0))
        }
        _ => Err(Refusal::Unable),
    }
}

/// The unit, if any, and the place that a cast is aimed at.
pub(super) fn check_aim(
    setup: &MatchSetup,
    units: &Units,
    caster: usize,
    ability: AbilityType,
    target: Target,
) -> Result<(UnitId, Pos), Refusal> {
    let aim = setup.rules.ability(ability).target;
    let unit = if let Target::Unit(id) = target { units.find(id) } else { None };
    let is_ally = |unit: usize| units.identity(unit).team == units.identity(caster).team;
    match (aim, target, unit) {
        (Aim::Passive, ..) => Err(Refusal::Unable),
        (Aim::Caster, ..) => Ok((units.id(caster), units.positions[caster])),
        (Aim::Point, Target::Point(point), _) => Ok((UnitId::NONE, setup.clamp_to_map(point))),
        (Aim::Point, _, Some(unit)) => Ok((UnitId::NONE, units.positions[unit])),
        (Aim::Enemy | Aim::Ally, _, Some(unit))
            if is_ally(unit) == (aim == Aim::Ally) && feels_effects(units, unit) =>
        {
            Ok((units.id(unit), units.positions[unit]))
        }
        _ => Err(Refusal::WrongTarget),
    }
}

/// Whether an ability has cooled down, and the caster has the mana for it.
pub(super) fn check_ready(
    rules: &Rules,
    tick: u32,
    units: &Units,
    caster: usize,
    ability: AbilityType,
    rank: usize,
) -> Result<(), Refusal> {
    let (ready_at, mana) =
        units.status(caster).map_or((0, 0), |it| (it.ready_at(ability), it.mana));
    if ready_at > tick {
        Err(Refusal::NotReady)
    } else if mana < rules.ability(ability).ranks[rank].mana {
        Err(Refusal::NotEnoughMana)
    } else {
        Ok(())
    }
}

/// Buildings and invulnerable units feel no effects.
fn feels_effects(units: &Units, slot: usize) -> bool {
    !units.identity(slot).is_building() && units.stats(slot).layer != 0
}

/// Replaces `targets` with the slots, in order, of those whom an effect with a radius acts on.
pub(crate) fn list_area_targets(
    nearby: Nearby<'_>,
    units: &Units,
    caster: usize,
    effect: &Effect,
    centre: Pos,
    targets: &mut Vec<usize>,
) {
    let is_target = |&slot: &usize| {
        let team = units.identity(slot).team;
        let is_meant = match effect.audience() {
            Affects::Enemies => team != units.identity(caster).team,
            Affects::Allies => team == units.identity(caster).team,
            Affects::Everyone => true,
        };
        is_meant && team != PASSIVE_TEAM && feels_effects(units, slot)
    };
    targets.clear();
    targets.extend(nearby.within(centre, effect.radius).filter(is_target));
    targets.sort_unstable();
}

/// Applies the effects of abilities. It writes the terrain and routes only to summon a building.
pub(crate) struct Effects<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub vision: &'a Vision,
    pub dice: &'a mut DiceStreams,
    pub players: &'a mut Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub terrain: &'a mut Terrain,
    pub routes: &'a mut Routes,
    pub index: &'a mut UnitIndex,
    pub events: &'a mut Vec<Event>,
}

impl Effects<'_> {
    /// Pays for the ability or item of a task, and applies it.
    pub fn cast(&mut self, caster: usize, task: &Task) -> Result<(), Refusal> {
        let rules = &self.setup.rules;
        let (ability, rank) = of_task(rules, self.units, caster, task)?;
        let (target, at) = check_aim(self.setup, self.units, caster, ability, task.aim())?;
        check_ready(rules, self.tick, self.units, caster, ability, rank)?;
        if !self.setup.is_v1()
            && self.is_wasted(caster, &rules.ability(ability).ranks[rank].effects, target, at)
        {
            return Err(Refusal::FullHealth);
        }
        let (cost, status) = (&rules.ability(ability).ranks[rank], self.units.status_mut(caster));
        status.mana -= cost.mana;
        status.start_cooldown(ability, self.tick + ticks(cost.cooldown));
        self.apply(caster, ability, rank, self.units.find(target), at);
        if task.kind == TaskKind::UseItem {
            self.stats().edit_hero(caster, |hero| {
                hero.items[usize::from(task.detail)].take_if(|item| rules.item(*item).consumed);
            });
        }
        Ok(())
    }

    /// Whether these effects only heal, and all whom they would reach are at full health.
    fn is_wasted(&mut self, caster: usize, effects: &[Effect], target: UnitId, at: Pos) -> bool {
        let (units, mut targets) = (&*self.units, Vec::new());
        let is_needless = |effect: &Effect| {
            targets.clear();
            if effect.radius > Fx::ZERO {
                let nearby = self.index.of(&self.setup.map, units);
                list_area_targets(nearby, units, caster, effect, at, &mut targets);
            } else {
                targets.extend(units.find(target));
            }
            effect.kind == EffectKind::Heal
                && targets.iter().all(|&slot| units.health(slot) >= units.stats(slot).health)
        };
        !effects.is_empty() && effects.iter().all(is_needless)
    }

    /// Applies each effect of a rank, to `target` or around `at`.
    pub fn apply(
        &mut self,
        caster: usize,
        ability: AbilityType,
        rank: usize,
        target: Option<usize>,
        at: Pos,
    ) {
        self.events.push(Event::Cast { caster: self.units.id(caster), ability, at });
        let (setup, mut targets) = (self.setup, Vec::new());
        for (index, effect) in setup.rules.ability(ability).ranks[rank].effects.iter().enumerate() {
            let until = self.tick + ticks(effect.seconds).max(1);
            let buff = Buff { ability, rank: rank as u8, effect: index as u8, until };
            if effect.kind == EffectKind::Summon {
                self.summon(caster, effect, at);
            } else if effect.radius > Fx::ZERO {
                let nearby = self.index.of(&setup.map, self.units);
                list_area_targets(nearby, self.units, caster, effect, at, &mut targets);
                targets.iter().for_each(|&target| self.affect(caster, effect, buff, target));
            } else if let Some(target) = target {
                self.affect(caster, effect, buff, target);
            }
        }
    }

    fn affect(&mut self, caster: usize, effect: &Effect, buff: Buff, target: usize) {
        match effect.kind {
            EffectKind::Damage => {
                let (units, owner) = (&self.units, self.units.identity(caster).owner);
                let (id, kind, from) =
                    (units.id(caster), units.kind(caster), units.positions[caster]);
                let (attacker, credit) = (Some(Attacker { id, owner, kind, from }), Some(owner));
                let hit = Hit {
                    attacker,
                    credit,
                    damage: self.roll(caster, target, effect),
                    critical: false,
                };
                self.damage().apply(target, hit);
            }
            EffectKind::Heal => {
                let amount = self.roll(caster, target, effect);
                self.units.heal(target, amount);
            }
            EffectKind::Stun => self.stun(target, buff.until),
            EffectKind::Modifier | EffectKind::Aura => self.stats().add_buff(target, buff),
            EffectKind::Summon => {}
        }
    }

    fn roll(&mut self, caster: usize, target: usize, effect: &Effect) -> i32 {
        let [owner, victim] = [caster, target].map(|slot| self.units.identity(slot).owner);
        self.dice.combat(owner, victim).between(effect.amount.low, effect.amount.high)
    }

    fn stun(&mut self, slot: usize, until: u32) {
        let status = self.units.status_mut(slot);
        status.stunned_until = status.stunned_until.max(until);
        let ai = self.control.ai.edit(slot);
        if matches!(ai.mode, AiMode::WindingUp | AiMode::Working) {
            ai.mode = AiMode::Ready;
        }
        self.control.wake(slot, self.tick);
    }

    fn summon(&mut self, caster: usize, effect: &Effect, at: Pos) {
        let Some(kind) = effect.unit.as_ref().map(|unit| unit.id()) else { return };
        let (owner, count) =
            (self.units.identity(caster).owner, self.roll(caster, caster, effect) as u32);
        // Those who are summoned into an obstacle appear on the caster's side of it.
        let on_foot = OnFoot { ground: self.terrain.ground(), size: 1 };
        let walks = !self.units.base_stats(owner, kind).flies && !self.setup.is_v1();
        let at =
            on_foot.near_side(self.units.positions[caster], at).filter(|_| walks).unwrap_or(at);
        for slot in self.spawner().add(owner, kind, at, count) {
            if effect.seconds > Fx::ZERO {
                self.units.status_mut(slot).expires_at = Some(self.tick + ticks(effect.seconds));
            }
        }
    }

    pub fn damage(&mut self) -> Damage<'_> {
        let Self { setup, tick, units, control, index, events, .. } = self;
        Damage { setup, tick: *tick, units, control, index, events }
    }

    pub fn spawner(&mut self) -> Spawner<'_> {
        let Self { setup, tick, vision, players, units, control, terrain, routes, index, .. } =
            self;
        Spawner { setup, tick: *tick, vision, players, units, control, terrain, routes, index }
    }

    fn stats(&mut self) -> StatEditor<'_> {
        let Self { setup, tick, players, units, control, .. } = self;
        StatEditor { rules: &setup.rules, tick: *tick, players, units, control }
    }
}
