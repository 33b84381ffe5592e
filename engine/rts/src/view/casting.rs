//! A unit's abilities, as a view shows them.

use tercio_core::Fx;

use super::UnitView;
use crate::command::{Order, Target};
use crate::event::Refusal;
use crate::mechanics::{Advice, Spell};
use crate::rules::limits::MAX_RANGE;
use crate::rules::{AbilityType, Rules};
use crate::state::{AiMode, Hero, Task, TaskKind, Units, stats};

/// How far beyond its range a caster is advised to look for a target.
const ADVICE_MARGIN: Fx = Fx::from_int(3);

/// One of a unit's abilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityView {
    /// Which.
    pub ability: AbilityType,
    /// From 1; 0 if a hero has not learnt it.
    pub rank: u8,
    /// Ticks until it has cooled down.
    pub cooldown: u32,
    /// Whether a hero can learn its next rank now.
    pub can_learn: bool,
    /// Whether the unit uses it by itself, if it has a switch for that.
    pub autocast: Option<bool>,
    /// Why it cannot be used now, whatever the target.
    pub obstacle: Option<Refusal>,
}

impl AbilityView {
    pub(super) fn new(unit: UnitView<'_>, ability: AbilityType) -> Self {
        let (world, slot) = (unit.view.world, unit.slot);
        let (rules, units, status) =
            (world.rules(), &world.state.units, world.state.units.status(slot));
        let can_learn = |hero: &Hero| hero.check_learn(rules, units.kind(slot), ability).is_ok();
        Self {
            ability,
            rank: stats::rank_of(rules, units, slot, ability).map_or(0, |rank| rank as u8 + 1),
            cooldown: status.map_or(0, |it| it.ready_at(ability)).saturating_sub(world.state.tick),
            can_learn: units.hero(slot).is_some_and(can_learn),
            autocast: status.and_then(|status| status.autocast(rules, ability)),
            obstacle: ready_spell(unit, Order::Cast(ability, Target::None)).err(),
        }
    }
}

pub(super) fn ability_in_hand(
    rules: &Rules,
    units: &Units,
    slot: usize,
    task: &Task,
    mode: AiMode,
) -> Option<AbilityType> {
    match task.kind {
        TaskKind::UseItem => Some(Spell::in_hand(rules, units, slot, task, mode).ok()?.id),
        _ => Some(AbilityType(task.detail)),
    }
}

pub(super) fn check(unit: UnitView<'_>, order: Order) -> Result<(), Refusal> {
    ready_spell(unit, order).and_then(|_| check_aim(unit, order))
}

pub(super) fn check_aim(unit: UnitView<'_>, order: Order) -> Result<(), Refusal> {
    let (world, (spell, _, target)) = (unit.view.world, spell_of(unit, order)?);
    if let Target::Unit(id) = target {
        unit.view.unit(id).ok_or(Refusal::NotVisible)?;
    }
    spell.check_aim(world.field(), &world.state.loot, unit.slot, target).map(drop)
}

pub(super) fn advise(unit: UnitView<'_>, order: Order) -> Option<Order> {
    let (world, spell) = (unit.view.world, ready_spell(unit, order).ok()?);
    let (units, reach) = (&world.state.units, spell.range().min(MAX_RANGE) + ADVICE_MARGIN);
    let horizon = Advice::horizon(spell, reach) + unit.stats().radius;
    let near = units.slots().filter(|&it| units.shape(it).is_within(horizon, unit.position()));
    let target =
        Advice::new(world, spell, unit.slot, near.collect()).best_target(reach, |_| true)?;
    match order {
        Order::UseItem(index, _) => Some(Order::UseItem(index, target)),
        _ => Some(Order::Cast(spell.id, target)),
    }
}

/// What an order casts, if the unit is ready for it.
fn ready_spell<'a>(unit: UnitView<'a>, order: Order) -> Result<Spell<'a>, Refusal> {
    let (world, (spell, kind, _)) = (unit.view.world, spell_of(unit, order)?);
    spell.check_order(world.field(), &world.state.players, unit.slot, kind).map(|()| spell)
}

/// What an order casts, by which kind of task, and at what.
fn spell_of(unit: UnitView<'_>, order: Order) -> Result<(Spell<'_>, TaskKind, Target), Refusal> {
    let (kind, detail, target) = match order {
        Order::Cast(ability, target) => (TaskKind::Cast, ability.0, target),
        Order::UseItem(index, target) => (TaskKind::UseItem, index.into(), target),
        _ => return Err(Refusal::Malformed),
    };
    let (world, task) = (unit.view.world, Task { kind, detail, ..Task::default() });
    let state = &world.state;
    state.units.identity(unit.slot).is_active().then_some(()).ok_or(Refusal::Unable)?;
    Ok((Spell::of_task(world.rules(), &state.units, unit.slot, &task)?, kind, target))
}
