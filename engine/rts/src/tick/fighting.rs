//! How a unit with a foe closes in, winds up and strikes.

use tercio_core::Fx;

use super::actor::{Actor, Progress, STRIDE};
use crate::ids::UnitId;
use crate::space::Site;
use crate::state::{DeedKind, Stage, Verb};
use crate::time::SECOND;

/// A blow that was started still lands if its target has moved this much out of range.
const LUNGE: Fx = Fx::from_int(3);
/// A foe of the unit's own choosing is let go this far beyond the range at which it was picked.
const PERSISTENCE: Fx = Fx::from_int(4);
/// How long a unit that could not reach a foe ignores those out of range.
pub(super) const BAFFLED_TICKS: u32 = 3 * SECOND;

impl Actor<'_> {
    /// Returns false if the unit has let its foe go, and is free for its task.
    #[inline]
    pub fn fight(&mut self) -> bool {
        let Some(foe) = self.world.units.find(self.mind.foe) else { return self.mourn() };
        if !self.mind.vengeful && !self.world.unit_sees(self.slot, foe) || self.stats.hits == 0 {
            return self.let_go();
        }
        let (site, tick) = (self.world.site(foe), self.world.tick);
        let gap = site.gap(self.position, self.stats);
        if self.mind.stage == Stage::WindingUp {
            if tick < self.mind.until {
                self.take_stand(self.mind.until);
                return true;
            }
            self.mind.stage = Stage::Ready;
            if gap <= self.stats.range + LUNGE {
                self.loose();
                return true;
            }
        }
        if gap > self.stats.range {
            return self.chase(site, gap);
        }
        let way = site.centre - self.position;
        self.body.face(
            way,
            if site.is_square() { way.length() } else { gap + site.radius + self.stats.radius },
        );
        self.mind.forget_course();
        if tick < self.mind.ready_at {
            self.take_stand(self.mind.ready_at);
        } else if self.stats.wind_up == 0 {
            self.loose();
        } else {
            (self.mind.stage, self.mind.until) = (Stage::WindingUp, tick + self.stats.wind_up);
            self.take_stand(self.mind.until);
        }
        true
    }

    /// Its foe is dead. With other enemies about, it stands until the next look for targets, rather
    /// than take a few steps toward its goal between every two kills.
    fn mourn(&mut self) -> bool {
        self.let_go();
        let pauses = self.task.verb.is_watchful() && !self.body.stance().is_moving();
        if pauses {
            self.take_stand(self.world.tick + STRIDE / 2 + 1);
        }
        pauses
    }

    fn let_go(&mut self) -> bool {
        self.mind.turn_on(UnitId::NONE);
        false
    }

    /// Those who fight at a distance let friends behind nudge them forward, so that more get in range.
    #[inline]
    fn take_stand(&mut self, until: u32) {
        self.stand_until(until, self.stats.melee || self.task.verb == Verb::Hold);
    }

    #[inline]
    fn loose(&mut self) {
        self.mind.ready_at = self.world.tick + self.stats.cooldown - self.stats.wind_up;
        self.deed = Some(DeedKind::Strike);
        self.take_stand(self.mind.ready_at);
    }

    fn chase(&mut self, site: Site, gap: Fx) -> bool {
        let (ordered, tick) = (self.task.verb == Verb::Attack, self.world.tick);
        // A unit that is only rooted for now keeps its order, and waits.
        let can_walk = || self.world.rules_of(self.slot).speed > Fx::ZERO;
        if self.stats.pace == Fx::ZERO && !(ordered && can_walk()) || self.task.verb == Verb::Hold {
            return self.let_go();
        }
        if !ordered {
            let leash = self.world.cache.rules.game().leash;
            if self.task.verb == Verb::Idle && !self.position.is_within(leash, self.task.place) {
                self.let_go();
                self.mind.stage = Stage::Leashed;
                return false;
            }
            if gap
                > self.stats.acquire
                    + PERSISTENCE
                    + if self.mind.vengeful { leash } else { Fx::ZERO }
            {
                return self.let_go();
            }
        }
        // An ordered attack is not given up for a crowd in the way: a place will come free.
        if self.approach(site, self.stats.range, gap) == Progress::Stuck {
            if ordered {
                self.mind.forget_course();
                self.stand_until(tick + SECOND, false);
            } else {
                self.let_go();
                (self.mind.stage, self.mind.until) = (Stage::Baffled, tick + BAFFLED_TICKS);
                return false;
            }
        }
        true
    }
}
