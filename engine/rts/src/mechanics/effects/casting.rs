//! Takes a cast from its start, through its cast time, to its effects and its channelling.

use tercio_core::Fx;

use super::{Effects, Scope, price_of_healing, targets, triggers};
use crate::event::{Event, Refusal};
use crate::ids::UnitId;
use crate::mechanics::Spell;
use crate::rules::{Aim, Effect, EffectKind, Trigger};
use crate::state::{AiMode, Channel, Task, TaskKind};
use crate::time::{period, ticks};
use crate::world::World;

/// A target may move this much out of range during a cast time or while it is channelled at.
const RANGE_BUFFER: Fx = Fx::from_int(4);

/// A unit has come within range for the cast that is its task.
pub(crate) fn start(effects: &mut Effects<'_>, slot: usize) {
    let (task, tick) = (effects.world.state.control.tasks[slot], effects.world.state.tick);
    match check(effects, slot, &task) {
        Ok((spell, _)) if spell.rank.cast_time > Fx::ZERO => {
            effects.world.state.control.work_until(slot, tick + ticks(spell.rank.cast_time).max(1));
        }
        Ok((spell, scope)) => take_effect(effects, &task, spell, &scope),
        Err(reason) => give_up(effects.world, slot, reason),
    }
}

/// A unit's cast time is over, or its next time to apply what it channels has come.
pub(crate) fn go_on(effects: &mut Effects<'_>, slot: usize) {
    let control = &effects.world.state.control;
    let (task, is_channelling) =
        (control.tasks[slot], control.ai[slot].mode == AiMode::Channelling);
    let cast = if is_channelling { aim(effects, slot, &task) } else { check(effects, slot, &task) };
    let (tick, state) = (effects.world.state.tick, &mut effects.world.state);
    let is_in_range = |(spell, scope): &(Spell<'_>, Scope)| {
        let gap =
            |it| state.units.shape(it).gap(state.units.positions[slot], state.units.stats(slot));
        scope.target.is_none_or(|it| gap(it) <= spell.range() + RANGE_BUFFER)
    };
    let is_over =
        state.units.status(slot).and_then(|it| it.channel).is_none_or(|it| it.until <= tick);
    match cast {
        Ok((spell, scope)) if is_channelling && !is_over && is_in_range(&(spell, scope)) => {
            if !is_overloaded(effects, slot, &task) {
                triggers::fire_cast(effects, Trigger::Channel, spell, &scope);
                apply(effects, spell, &scope);
            }
            carry_on(effects, slot, &task, spell);
        }
        _ if is_channelling => end(effects, slot, &task),
        Ok(cast) if is_in_range(&cast) => take_effect(effects, &task, cast.0, &cast.1),
        Ok(_) => state.control.interrupt(slot, tick),
        Err(reason) => give_up(effects.world, slot, reason),
    }
}

/// Pays for the ability or item of a task that takes no time, and applies it. The unit's own task
/// stays as it is.
pub(crate) fn cast_at_once(
    effects: &mut Effects<'_>,
    slot: usize,
    task: &Task,
) -> Result<(), Refusal> {
    let (spell, scope) = check(effects, slot, task)?;
    cast(effects, task, spell, &scope);
    Ok(())
}

/// Applies the effects of a rank, once for each corpse if it uses corpses.
pub(crate) fn apply(effects: &mut Effects<'_>, spell: Spell<'_>, scope: &Scope) {
    let World { state, scratch, .. } = &mut *effects.world;
    // The place of an invisible target would give it away.
    let is_secret = scope.target.is_some_and(|it| state.units.stats(it).is_invisible());
    let at = if is_secret { state.units.positions[scope.caster] } else { scope.at };
    scratch.events.push(Event::Cast {
        caster: state.units.id(scope.caster),
        ability: spell.id,
        at,
    });
    // A channel uses its corpses up at the start.
    let is_channelled = state.control.ai[scope.caster].mode == AiMode::Channelling;
    if spell.ability.target != Aim::Corpse || is_channelled {
        return effects.apply(scope, &spell.rank.effects);
    }
    let (field, loot) = (effects.world.field(), &effects.world.state.loot);
    let corpses = spell.corpses(field, loot, scope.caster, scope.at, spell.range());
    for corpse in corpses.into_iter().take(spell.rank.corpses.max(1).into()) {
        effects.world.state.loot.remove_corpse(corpse.unit);
        let scope =
            Scope { target: None, at: corpse.position, corpse: Some(corpse.kind), ..*scope };
        effects.apply(&scope, &spell.rank.effects);
    }
}

/// Takes the mana and resources of an ability that is ready, and starts its cooldown.
pub(super) fn pay(world: &mut World, slot: usize, spell: Spell<'_>) {
    let state = &mut world.state;
    _ = state.players.edit(state.units.identity(slot).owner).pay(spell.rank.price());
    let status = state.units.status_mut(slot);
    status.mana -= spell.rank.mana;
    status.start_cooldown(spell.id, state.tick + ticks(spell.rank.cooldown));
}

fn aim<'a>(effects: &Effects<'a>, slot: usize, task: &Task) -> Result<(Spell<'a>, Scope), Refusal> {
    let (world, units) = (&*effects.world, &effects.world.state.units);
    let control = &world.state.control;
    let mode = if control.tasks[slot] == *task { control.ai[slot].mode } else { AiMode::Ready };
    let spell = Spell::in_hand(effects.rules, units, slot, task, mode)?;
    let (target, at) = match (mode, spell.ability.target) {
        (AiMode::Channelling, Aim::Corpse) => (UnitId::NONE, task.to),
        _ => spell.check_aim(world.field(), &world.state.loot, slot, task.aim())?,
    };
    Ok((spell, Scope::of_cast(units, slot, units.find(target), at)))
}

/// What a task casts and at what, if it can do so now.
fn check<'a>(
    effects: &mut Effects<'a>,
    slot: usize,
    task: &Task,
) -> Result<(Spell<'a>, Scope), Refusal> {
    let (spell, scope) = aim(effects, slot, task)?;
    spell.check_task(effects.world.field(), &effects.world.state.players, slot, task.kind)?;
    if is_overloaded(effects, slot, task) {
        return Err(Refusal::Overloaded);
    }
    match check_healing(effects.world, spell, &scope) {
        Err(Refusal::FullHealth) if task.kind != TaskKind::UseItem && !spell.ability.repeats => {}
        verdict => verdict?,
    }
    Ok((spell, scope))
}

/// A cast that was ordered has twice the limit, so that triggers and autocast cannot crowd it out.
fn is_overloaded(effects: &Effects<'_>, slot: usize, task: &Task) -> bool {
    effects.overload(slot) > u32::from(task.kind != TaskKind::Autocast)
}

/// Whether an ability that only heals would reach somebody who is hurt, and can pay for that one.
fn check_healing(world: &mut World, spell: Spell<'_>, scope: &Scope) -> Result<(), Refusal> {
    let effects = &spell.rank.effects;
    let mut verdict = Err(Refusal::FullHealth);
    let only_heals = !effects.is_empty() && effects.iter().all(|it| it.kind == EffectKind::Heal);
    if !only_heals || world.setup.is_v1() {
        return Ok(());
    }
    for effect in effects {
        for slot in targets::of(world, scope, effect) {
            let (rules, state) = (&world.setup.rules, &world.state);
            if state.units.health(slot) < state.units.stats(slot).health {
                let (amount, share) = (effect.amount.high, effect.share_of_price);
                let price = price_of_healing(rules, &state.units, slot, amount, share);
                verdict = verdict.or(state.players[scope.source.owner].afford(price));
            }
        }
    }
    verdict
}

fn cast(effects: &mut Effects<'_>, task: &Task, spell: Spell<'_>, scope: &Scope) {
    // Healing that lasts may yet be needed. Other healing costs nothing if nobody is hurt.
    let lasts =
        spell.rank.channel > Fx::ZERO || spell.rank.effects.iter().any(Effect::is_over_time);
    if lasts || check_healing(effects.world, spell, scope) != Err(Refusal::FullHealth) {
        pay(effects.world, scope.caster, spell);
    }
    triggers::fire_cast(effects, Trigger::Cast, spell, scope);
    if task.kind == TaskKind::Autocast {
        triggers::fire_cast(effects, Trigger::Autocast, spell, scope);
    }
    apply(effects, spell, scope);
    if task.kind == TaskKind::UseItem {
        let (rules, index) = (effects.rules, task.detail.into());
        effects.world.stats().edit_hero(scope.caster, |hero| hero.use_charge(rules, index));
    }
}

fn take_effect(effects: &mut Effects<'_>, task: &Task, spell: Spell<'_>, scope: &Scope) {
    let (slot, state) = (scope.caster, &mut effects.world.state);
    if spell.rank.channel > Fx::ZERO {
        let until = state.tick + ticks(spell.rank.channel).max(1);
        state.units.status_mut(slot).channel = Some(Channel { ability: spell.id, until });
    }
    cast(effects, task, spell, scope);
    carry_on(effects, slot, task, spell);
}

/// After an application, waits for the next or ends the task, unless an effect has replaced that.
fn carry_on(effects: &mut Effects<'_>, slot: usize, task: &Task, spell: Spell<'_>) {
    let state = &mut effects.world.state;
    if (state.control.tasks[slot].kind, state.control.tasks[slot].detail)
        != (task.kind, task.detail)
    {
        return;
    }
    if spell.rank.channel == Fx::ZERO {
        return end(effects, slot, task);
    }
    let last = state.units.status(slot).and_then(|status| status.channel).map_or(0, |it| it.until);
    state.control.work_until(slot, last.min(state.tick + period(spell.rank.every)));
    state.control.ai.edit(slot).mode = AiMode::Channelling;
}

/// Ends a cast. One that repeats starts again once it has cooled down, if it still has work.
fn end(effects: &mut Effects<'_>, slot: usize, task: &Task) {
    effects.world.state.control.ai.edit(slot).mode = AiMode::Ready;
    let repeating = aim(effects, slot, task).ok().filter(|(spell, scope)| {
        spell.ability.repeats
            && check_healing(effects.world, *spell, scope) != Err(Refusal::FullHealth)
    });
    let state = &mut effects.world.state;
    match repeating {
        Some((spell, _)) => {
            let ready_at = state.units.status(slot).map_or(0, |status| status.ready_at(spell.id));
            state.control.wake(slot, ready_at.max(state.tick + 1));
        }
        None => effects.world.tasks().finish(slot),
    }
}

fn give_up(world: &mut World, slot: usize, reason: Refusal) {
    let (task, state) = (world.state.control.tasks[slot], &mut world.state);
    match Spell::of_task(&world.setup.rules, &state.units, slot, &task) {
        Ok(spell) if spell.ability.repeats && reason == Refusal::NotReady => {
            let ready_at = state.units.status(slot).map_or(0, |status| status.ready_at(spell.id));
            state.control.ai.edit(slot).mode = AiMode::Ready;
            state.control.wake(slot, ready_at);
        }
        // Another has finished the work.
        Ok(spell) if spell.ability.repeats && reason == Refusal::FullHealth => {
            world.tasks().finish(slot)
        }
        _ => world.tasks().abandon(slot, reason),
    }
}
