//! Runs timers, ends what has run its time, and regenerates health and mana.

use tercio_core::Fx;

use crate::mechanics::effects::{self, triggers};
use crate::mechanics::{Effects, transforming};
use crate::rules::Trigger;
use crate::state::{SlotState, StatEditor, State, Status, Units};
use crate::time::SECOND;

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
        if [stats.regeneration, stats.mana_regeneration] == [Fx::ZERO; 2] {
            continue;
        }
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
