//! Runs timers, renews auras, ends what has run its time, and regenerates health and mana.

use tercio_core::Fx;

use crate::mechanics::effects::{self, targets, triggers};
use crate::mechanics::{Battlefield, Effects, Spell, transforming};
use crate::rules::{EffectKind, Rules, Trigger};
use crate::state::{Buff, SlotState, Source, StatEditor, State, Status, Units, stats};
use crate::time::SECOND;
use crate::world::World;

/// Ticks between renewals of auras. Each lasts a tick longer, so that there is no gap.
const AURA_PERIOD: u32 = 20;
/// The tick within each second at which units regenerate.
const REGENERATION_TICK: u32 = 2;

/// Sets off the triggers that wait for a time or a step, and undoes the changes whose time is up.
pub(super) fn run_timers(effects: &mut Effects<'_>) {
    let has_timer = |status: &Status| {
        let awaited = status.stats().triggers;
        awaited.has(Trigger::Every)
            || awaited.has(Trigger::End)
            || awaited.has(Trigger::Move)
            || status.reversion.is_some()
            || status.returns.is_some()
    };
    let timed = effects.world.state.units.statuses().filter(|(_, status)| has_timer(status));
    for slot in timed.map(|(slot, _)| slot).collect::<Vec<_>>() {
        if effects.world.is_cancelled() {
            return;
        }
        let State { units, control, .. } = &effects.world.state;
        if units.stats(slot).triggers.has(Trigger::Move)
            && control.bodies[slot].stance().is_moving()
        {
            triggers::fire(effects, slot, Trigger::Move, None, 0);
        }
        triggers::fire_timers(effects, slot);
        transforming::undo_when_due(effects.world, slot);
    }
}

/// Gives the buff of each aura to the units in its radius, and that of each conditional passive
/// ability to its own unit.
pub(super) fn renew_passives(rules: &Rules, world: &mut World) {
    let (tick, units) = (world.state.tick, &world.state.units);
    if !tick.is_multiple_of(AURA_PERIOD) {
        return;
    }
    let bearers =
        units.statuses().map(|(slot, _)| slot).filter(|&it| units.identity(it).is_active());
    let passives = bearers.flat_map(|slot| {
        let spells =
            stats::passives(rules, units, slot).map(|(id, rank)| Spell::new(rules, id, rank));
        spells.filter(move |it| it.is_in_force(rules, units, slot)).map(move |it| (slot, it))
    });
    let effects = passives.flat_map(|(slot, spell)| {
        let is_renewed = move |kind| kind == EffectKind::Aura || spell.ability.is_conditional();
        spell.rank.effects.iter().filter(move |it| is_renewed(it.kind)).map(move |it| (slot, it))
    });
    for (bearer, effect) in effects.collect::<Vec<_>>() {
        if world.is_cancelled() {
            return;
        }
        let World { setup, state: State { units, terrain, vision, .. }, derived, .. } = world;
        let (field, identity) =
            (Battlefield { setup, tick, units, terrain, vision }, units.identity(bearer));
        let subjects = match effect.kind {
            EffectKind::Aura => {
                let nearby = derived.index.of(&setup.map, units);
                targets::within_radius(
                    field,
                    nearby,
                    identity.team,
                    effect,
                    units.positions[bearer],
                )
            }
            _ => vec![bearer],
        };
        let source = Source { unit: units.id(bearer), owner: identity.owner };
        let Some(kind) = effect.resolved.buff else { continue };
        let buff = Buff::new(rules, kind, tick + AURA_PERIOD + 1).given(setup, tick, source, true);
        subjects.into_iter().for_each(|slot| world.stats().add_buff(slot, buff));
    }
}

/// Ends the buffs, stuns and summoned units whose time is up.
pub(super) fn expire(editor: &mut StatEditor<'_>, due: &mut Vec<usize>) {
    let expiring = editor.units.statuses().filter(|(_, it)| it.has_expired_part(editor.tick));
    due.clear();
    due.extend(expiring.map(|(slot, _)| slot));
    due.iter().for_each(|&slot| editor.expire(slot));
}

/// Once a second, gives each unit the whole points of health and mana that its rates have added up
/// to. If rates below 0 `can_drain`, they take points, but never the last of a unit's health.
pub(super) fn regenerate(tick: u32, units: &mut Units, can_drain: bool) {
    if tick % SECOND != REGENERATION_TICK {
        return;
    }
    let second = i64::from(tick / SECOND);
    let total = |seconds: i64, rate: Fx| (seconds * i64::from(rate.to_bits())) >> 16;
    let points = |rate: Fx| (total(second + 1, rate) - total(second, rate)) as i32;
    for slot in 0..units.len() {
        if matches!(units.identity(slot).state, SlotState::Free | SlotState::Unfinished) {
            continue;
        }
        let stats = units.stats(slot);
        let (health, mana, full) =
            (points(stats.regeneration), points(stats.mana_regeneration), stats.mana);
        if health > 0 {
            units.heal(slot, health);
        } else if health < 0 && can_drain && stats.layer != 0 {
            units.set_health(slot, units.health(slot) + health);
        }
        if mana > 0 && units.status(slot).is_some_and(|it| it.mana < full) || mana < 0 && can_drain
        {
            effects::change_mana(units, slot, mana);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, spawn, world};

    #[test]
    fn a_fractional_rate_of_regeneration_adds_up_over_seconds() {
        let mut world = world();
        let (slot, units) = (spawn(&mut world, 0, "worker", at(3, 3)), &mut world.state.units);
        units.set_health(slot, 10);
        (0..8 * SECOND).for_each(|tick| regenerate(tick, units, true));
        assert_eq!(units.health(slot), 12);
    }
}
