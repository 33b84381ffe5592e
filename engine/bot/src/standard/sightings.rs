//! The enemy soldiers that the bot has seen.

use std::collections::BTreeMap;

use tercio_core::Pos;
use tercio_rts::{UnitId, UnitType};

use super::SECOND;
use super::observation::Observation;
use super::roles::is_soldier;

/// How long a soldier that went out of sight is believed to be alive.
const MEMORY: u32 = 150 * SECOND;

/// For each soldier, its type, and where and when it was last seen.
#[derive(Clone, Default)]
pub(super) struct Sightings(BTreeMap<UnitId, (UnitType, Pos, u32)>);

impl Sightings {
    pub(super) fn update(&mut self, observation: &Observation<'_>) {
        // One that was in plain sight a moment ago and is gone from there has died.
        self.0.retain(|_, &mut (_, at, when)| {
            let age = observation.now - when;
            age < MEMORY && !(age <= 2 * SECOND && observation.sees_around(at, 5))
        });
        for foe in observation.foes.iter().filter(|foe| is_soldier(observation.unit(foe))) {
            self.0.insert(foe.id, (foe.kind, foe.at, observation.now));
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = UnitType> {
        self.0.values().map(|(kind, ..)| *kind)
    }
}
