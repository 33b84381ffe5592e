//! Renews auras, ends what has run its time, and regenerates health and mana.

use tercio_core::Fx;

use crate::derived::UnitIndex;
use crate::map::Map;
use crate::mechanics::abilities;
use crate::rules::EffectKind;
use crate::state::{Buff, StatEditor, Units, stats};
use crate::time::SECOND;

/// Ticks between renewals of auras. Each lasts a tick longer, so that there is no gap.
const AURA_PERIOD: u32 = 20;
/// The tick within each second at which units regenerate.
const REGENERATION_TICK: u32 = 2;

/// Gives the buff of each aura to the units in its radius.
pub(super) fn renew_auras(
    map: &Map,
    editor: &mut StatEditor<'_>,
    index: &mut UnitIndex,
    targets: &mut Vec<usize>,
) {
    let (rules, tick, units) = (editor.rules, editor.tick, &*editor.units);
    if !tick.is_multiple_of(AURA_PERIOD) {
        return;
    }
    let bearers =
        units.statuses().map(|(slot, _)| slot).filter(|&it| units.identity(it).is_active());
    let auras: Vec<(usize, Buff)> = bearers
        .flat_map(|slot| stats::passive_effects(rules, units, slot).map(move |buff| (slot, buff)))
        .filter(|(_, buff)| buff.effect(rules).kind == EffectKind::Aura)
        .collect();
    for (bearer, buff) in auras {
        let units = &*editor.units;
        let (nearby, centre) = (index.of(map, units), units.positions[bearer]);
        abilities::list_area_targets(nearby, units, bearer, buff.effect(rules), centre, targets);
        let buff = Buff { until: tick + AURA_PERIOD + 1, ..buff };
        targets.iter().for_each(|&target| editor.add_buff(target, buff));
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
/// to.
pub(super) fn regenerate(tick: u32, units: &mut Units) {
    if tick % SECOND != REGENERATION_TICK {
        return;
    }
    let second = i64::from(tick / SECOND);
    let total = |seconds: i64, rate: Fx| (seconds * i64::from(rate.to_bits())) >> 16;
    let points = |rate: Fx| (total(second + 1, rate) - total(second, rate)) as i32;
    for slot in 0..units.len() {
        if !units.identity(slot).is_active() {
            continue;
        }
        let stats = units.stats(slot);
        let (health, mana, full) =
            (points(stats.regeneration), points(stats.mana_regeneration), stats.mana);
        if health > 0 {
            units.heal(slot, health);
        }
        if mana > 0 && units.status(slot).is_some_and(|status| status.mana < full) {
            let status = units.status_mut(slot);
            status.mana = (status.mana + mana).min(full);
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
        (0..8 * SECOND).for_each(|tick| regenerate(tick, units));
        assert_eq!(units.health(slot), 12);
    }
}
