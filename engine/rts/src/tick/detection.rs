//! Works out which teams detect each invisible unit.

use tercio_core::Fx;

use crate::derived::UnitIndex;
use crate::map::Map;
use crate::state::Units;

/// It runs on the ticks on which targets are picked, just before that, and shares their index.
pub(super) fn run(map: &Map, units: &mut Units, index: &mut UnitIndex) {
    let invisible = units.statuses().filter(|(_, status)| status.stats().is_invisible());
    let mut detected: Vec<(usize, u32)> = invisible.map(|(slot, _)| (slot, 0)).collect();
    if detected.is_empty() {
        return;
    }
    let nearby = index.of(map, units);
    for detector in
        units.slots().filter(|&it| units.stats(it).detection > 0 && units.identity(it).is_active())
    {
        let reach = Fx::from_int(units.stats(detector).detection.into());
        for slot in nearby.within(units.positions[detector], reach) {
            if let Ok(place) = detected.binary_search_by_key(&slot, |&(slot, _)| slot) {
                detected[place].1 |= 1 << units.identity(detector).team;
            }
        }
    }
    for (slot, teams) in detected {
        if units.status(slot).is_some_and(|status| status.detected_by != teams) {
            units.status_mut(slot).detected_by = teams;
        }
    }
}
