//! Works out which teams detect each invisible unit.

use tercio_core::Fx;

use crate::derived::UnitIndex;
use crate::map::Map;
use crate::mechanics::ShapeTree;
use crate::state::Units;

/// It runs on the ticks on which targets are picked, just before that, and shares their index.
pub(super) fn run(map: &Map, units: &mut Units, index: &mut UnitIndex) {
    let invisible = units.statuses().filter(|(_, status)| status.stats().is_invisible());
    let mut detected: Vec<(usize, u32)> = invisible.map(|(slot, _)| (slot, 0)).collect();
    if detected.is_empty() {
        return;
    }
    let is_detector = |&it: &usize| units.stats(it).detection > 0 && units.identity(it).is_active();
    let (team_of, nearby) = (|slot| units.identity(slot).team, index.of(map, units));
    let mut detectors: Vec<usize> = units.slots().filter(is_detector).collect();
    detectors.sort_by_key(|&slot| team_of(slot));
    for team in detectors.chunk_by(|&a, &b| team_of(a) == team_of(b)) {
        let circle =
            |&it: &usize| (units.positions[it], Fx::from_int(units.stats(it).detection.into()));
        let is_invisible = |slot| units.stats(slot).is_invisible();
        let mut hidden = ShapeTree::around(nearby, units, team.iter().map(circle), is_invisible);
        for detector in team {
            hidden.take_within(circle(detector), |slot| {
                if let Ok(place) = detected.binary_search_by_key(&slot, |&(slot, _)| slot) {
                    detected[place].1 |= 1 << team_of(*detector);
                }
            });
        }
    }
    for (slot, teams) in detected {
        if units.status(slot).is_some_and(|status| status.detected_by != teams) {
            units.status_mut(slot).detected_by = teams;
        }
    }
}
