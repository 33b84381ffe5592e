//! Sends one unit to look at the enemy: a worker early on, and later a flyer.

use tercio_rts::{Order, UnitId};

use super::SECOND;
use super::intel::{MapIntel, PlaceKind};
use super::issuer::CommandIssuer;
use super::observation::{Observation, is_near};
use super::personality::Personality;
use super::roles::is_worker;
use super::workers::free_worker;

const PAUSE: u32 = 20 * SECOND;

#[derive(Clone, Default)]
pub(super) struct Scout {
    unit: Option<UnitId>,
    last_sent: Option<u32>,
    is_returning: bool,
}

impl Scout {
    pub(super) fn unit(&self) -> Option<UnitId> {
        self.unit
    }

    pub(super) fn lead(
        &mut self,
        observation: &Observation<'_>,
        personality: &Personality,
        intel: &MapIntel,
        issuer: &mut CommandIssuer,
    ) {
        let Some(scout) = observation.own.iter().find(|known| Some(known.id) == self.unit) else {
            return self.send(observation, personality, intel, issuer);
        };
        let is_done = scout.order.is_none()
            && self.last_sent.is_some_and(|sent| observation.now > sent + 5 * SECOND);
        let has_seen_enough = scout.health_percent < 70
            || observation.foe_buildings.iter().any(|it| is_near(it.at, 10, scout.at));
        if self.is_returning {
            self.unit = self.unit.filter(|_| !is_done);
        } else if (is_done || has_seen_enough)
            && issuer.order(&[scout.id], &[Order::Move(intel.home)])
        {
            (self.is_returning, self.last_sent) = (true, Some(observation.now));
        }
    }

    fn send(
        &mut self,
        observation: &Observation<'_>,
        personality: &Personality,
        intel: &MapIntel,
        issuer: &mut CommandIssuer,
    ) {
        self.unit = None;
        let scout = match self.last_sent {
            None if observation.now >= personality.scout_at
                && intel.landing.is_none()
                && observation.workers().count() > 6 =>
            {
                free_worker(observation, issuer, intel.rally_point, is_worker)
            }
            Some(sent) if observation.now > sent + PAUSE => observation.soldiers().find(|it| {
                let rules = observation.unit(it);
                rules.flies
                    && rules.hero.is_none()
                    && rules.transport.is_none()
                    && it.order.is_none()
                    && it.health_percent > 90
            }),
            _ => None,
        };
        let mines = intel.rival_mines().filter(|_| self.last_sent.is_some());
        let place = intel.of(PlaceKind::Start).chain(mines).min_by_key(|place| place.seen_at);
        if let (Some(scout), Some(place)) = (scout, place)
            && issuer.order(&[scout.id], &[Order::Move(place.at)])
        {
            *self = Scout {
                unit: Some(scout.id),
                last_sent: Some(observation.now),
                is_returning: false,
            };
        }
    }
}
