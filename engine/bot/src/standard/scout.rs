//! Sends one unit to look at the enemy: a worker early on, and later a flyer.

use tercio_rts::{Order, UnitId};

use super::SECOND;
use super::atlas::{Atlas, Sort};
use super::hands::Hands;
use super::picture::{Picture, is_near};
use super::roles::is_worker;
use super::temper::Temper;
use super::workers::free_worker;

const PAUSE: u32 = 20 * SECOND;

#[derive(Default)]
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
        picture: &Picture<'_>,
        temper: &Temper,
        atlas: &Atlas,
        hands: &mut Hands,
    ) {
        let Some(scout) = picture.own.iter().find(|piece| Some(piece.id) == self.unit) else {
            return self.send(picture, temper, atlas, hands);
        };
        let is_done = scout.order.is_none()
            && self.last_sent.is_some_and(|sent| picture.now > sent + 5 * SECOND);
        let has_seen_enough = scout.health_percent < 70
            || picture.foe_buildings.iter().any(|it| is_near(it.at, 10, scout.at));
        if self.is_returning {
            self.unit = self.unit.filter(|_| !is_done);
        } else if (is_done || has_seen_enough)
            && hands.order(&[scout.id], &[Order::Move(atlas.home)])
        {
            (self.is_returning, self.last_sent) = (true, Some(picture.now));
        }
    }

    fn send(&mut self, picture: &Picture<'_>, temper: &Temper, atlas: &Atlas, hands: &mut Hands) {
        self.unit = None;
        let scout = match self.last_sent {
            None if picture.now >= temper.scout_at && picture.workers().count() > 6 => {
                free_worker(picture, hands, atlas.muster, is_worker)
            }
            Some(sent) if picture.now > sent + PAUSE => picture
                .soldiers()
                .find(|it| picture.unit(it).flies && it.order.is_none() && it.health_percent > 90),
            _ => None,
        };
        let mines = atlas.rival_mines().filter(|_| self.last_sent.is_some());
        let place =
            atlas.of(Sort::Start).chain(mines).min_by_key(|place| (place.seen_at, place.walk));
        if let (Some(scout), Some(place)) = (scout, place)
            && hands.order(&[scout.id], &[Order::Move(place.at)])
        {
            *self =
                Scout { unit: Some(scout.id), last_sent: Some(picture.now), is_returning: false };
        }
    }
}
