//! What the bot sees and knows during one decision.

use tercio_rts::{Movement, Resource, UnitRules, UnitType};

use super::catalogue::Catalogue;
use super::gates::Gateway;
use super::harbour::Harbour;
use super::intel::MapIntel;
use super::observation::{KnownUnit, Observation};
use super::personality::Personality;
use super::roles::is_ship;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) observation: &'a Observation<'a>,
    pub(super) catalogue: &'a Catalogue,
    pub(super) personality: &'a Personality,
    pub(super) intel: &'a MapIntel,
    pub(super) harbour: Option<&'a Harbour>,
    pub(super) gateway: Option<&'a Gateway>,
}

impl Context<'_> {
    /// How much it has of the resource that it spends most of.
    pub(super) fn main_stock(&self) -> i64 {
        let main = self.catalogue.trades.first().map_or(Resource::Gold, |it| it.resource);
        self.observation.amount(main)
    }

    /// Whether it has much more of a lesser resource than it can spend.
    pub(super) fn is_piling_up(&self, resource: Resource) -> bool {
        let is_main = self.catalogue.trades.first().is_some_and(|it| it.resource == resource);
        match resource {
            Resource::Named(_) if !is_main => {
                self.observation.amount(resource) >= 4 * self.catalogue.dearest(resource)
            }
            _ => self.observation.amount(resource) > 400 + self.main_stock(),
        }
    }

    /// Whether it has workers for a resource, and the map has any.
    pub(super) fn can_gather(&self, resource: Resource) -> bool {
        self.catalogue.trade(resource).is_some() && self.observation.has_source_of(resource)
    }

    /// Whether a type can get from home to the enemy by itself.
    pub(super) fn can_cross(&self, unit: &UnitRules) -> bool {
        self.intel.landing.is_none()
            || unit.flies
            || (unit.movement == Movement::Amphibious && self.intel.can_swim_over)
    }

    /// Whether a soldier is on the near side of a gap that it cannot cross.
    pub(super) fn is_stranded(&self, soldier: &KnownUnit) -> bool {
        !self.can_cross(self.observation.unit(soldier)) && !self.intel.is_overseas(soldier.at)
    }

    /// The transport to get, if the enemy cannot be reached on foot.
    pub(super) fn ferry_type(&self) -> Option<UnitType> {
        self.intel.landing?;
        self.catalogue.transports.iter().copied().find(|&kind| {
            let unit = self.observation.rules.unit(kind);
            self.can_cross(unit)
                || (is_ship(unit) && self.harbour.is_some() && self.intel.can_swim_over)
        })
    }
}
