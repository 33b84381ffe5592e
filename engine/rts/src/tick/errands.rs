//! Tasks of the form "go there and do something": following, work, casting and handling items.

use tercio_core::{Fx, Pos};

use super::actor::{Actor, Progress, STRIDE};
use crate::event::Refusal;
use crate::ids::ItemId;
use crate::rules::{AbilityType, UnitType};
use crate::space::Site;
use crate::state::{DeedKind, Mind, Stage, Task, Verb, World};

/// How near a unit must be to work on something or handle it.
pub(super) const ARMS_LENGTH: Fx = Fx::HALF;
const FOLLOWING_GAP: Fx = Fx::ratio(3, 2);

impl Actor<'_> {
    pub fn run_errand(&mut self) {
        let tick = self.world.tick;
        let Some((site, reach)) = self.world.errand_site(self.slot, self.task, self.mind) else {
            return self.ask(DeedKind::Lose);
        };
        if self.mind.stage == Stage::Working {
            return if tick < self.mind.until {
                self.stand_until(self.mind.until, false)
            } else {
                self.ask(DeedKind::Work)
            };
        }
        let gap = site.gap(self.position, self.stats);
        // Followers who meet others standing round their leader are near enough.
        let crowded =
            self.task.verb == Verb::Follow && self.contacts.resting_friend() && gap <= reach * 4;
        if gap > reach && !crowded {
            // A unit that is only rooted for now waits; one that can never walk gives up.
            if self.world.rules_of(self.slot).speed == Fx::ZERO
                || self.approach(site, reach, gap) == Progress::Stuck
            {
                self.ask(DeedKind::Finish);
            }
            return;
        }
        let way = site.centre - self.position;
        self.body.face(way, way.length());
        self.mind.forget_course();
        if self.task.verb != Verb::Follow {
            self.ask(DeedKind::Arrive);
        } else if self.task.queued {
            self.ask(DeedKind::Finish);
        } else {
            self.stand_until(tick + STRIDE, false);
        }
    }
}

impl World {
    /// Where an errand is and how near the unit must get, unless its target is gone or out of sight.
    fn errand_site(&self, slot: usize, task: &Task, mind: &Mind) -> Option<(Site, Fx)> {
        let unit = |id| {
            self.units
                .find(id)
                .filter(|&target| self.unit_sees(slot, target))
                .map(|target| self.site(target))
        };
        let aimed = || {
            if task.target.some().is_some() {
                unit(task.target)
            } else {
                Some(Site::point(task.to))
            }
        };
        let range = |ability: AbilityType, rank: usize| {
            self.cache.rules.ability(ability).ranks[rank].range.max(ARMS_LENGTH)
        };
        match task.verb {
            _ if mind.stage == Stage::Returning => Some((unit(task.drop_off)?, ARMS_LENGTH)),
            Verb::Follow => Some((unit(task.target)?, FOLLOWING_GAP)),
            Verb::Mine | Verb::Construct => Some((unit(task.target)?, ARMS_LENGTH)),
            Verb::Chop => Some((Site::square(task.to, Fx::HALF), ARMS_LENGTH)),
            Verb::Build => Some((self.building_site(UnitType(task.detail), task.to), ARMS_LENGTH)),
            Verb::Cast => Some((
                aimed()?,
                range(AbilityType(task.detail), self.rank_of(slot, AbilityType(task.detail)).ok()?),
            )),
            Verb::UseItem => {
                Some((aimed()?, range(self.item_ability(slot, task.detail.into()).ok()?, 0)))
            }
            Verb::PickUp | Verb::Drop => Some((Site::point(task.to), ARMS_LENGTH * 2)),
            _ => None,
        }
    }

    /// A unit has got to the site of its errand.
    pub(super) fn arrive(&mut self, slot: usize) {
        let task = self.units.wills.tasks[slot];
        match task.verb {
            Verb::Mine | Verb::Chop | Verb::Deliver => self.arrive_to_gather(slot),
            Verb::Build => self.break_ground(slot),
            Verb::Construct => self.start_constructing(slot),
            _ => match self.perform(slot, &task) {
                Ok(()) => self.finish(slot),
                Err(reason) => self.abandon(slot, reason),
            },
        }
    }

    /// Does an errand that takes no time.
    pub(super) fn perform(&mut self, slot: usize, task: &Task) -> Result<(), Refusal> {
        match task.verb {
            Verb::Cast => self.cast_known(slot, AbilityType(task.detail), task),
            Verb::UseItem => self.use_item(slot, task.detail.into(), task),
            Verb::PickUp => self.pick_up(slot, ItemId(task.target.to_bits())),
            Verb::Drop => self.put_down(slot, task.detail.into(), task.to),
            _ => Ok(()),
        }
    }

    /// Keeps a unit at its work until the tick `until`.
    pub(super) fn set_to_work(&mut self, slot: usize, until: u32) {
        let mind = self.units.wills.minds.edit(slot);
        (mind.stage, mind.until) = (Stage::Working, until);
        *self.units.wills.wakes.edit(slot) = until;
    }

    pub(super) fn complete_work(&mut self, slot: usize) {
        self.units.wills.minds.edit(slot).stage = Stage::Ready;
        match self.units.wills.tasks[slot].verb {
            Verb::Construct => self.construct(slot),
            _ => self.take_load(slot),
        }
    }

    /// The target of a unit's task is gone or out of sight.
    pub(super) fn lose_target(&mut self, slot: usize) {
        let task = self.units.wills.tasks[slot];
        let hidden = self.units.find(task.target).filter(|&target| !self.unit_sees(slot, target));
        match (task.verb, hidden) {
            (Verb::Mine | Verb::Chop | Verb::Deliver, _) => self.set_out_to_gather(slot),
            (Verb::Attack | Verb::Follow, Some(target)) => {
                self.seek(slot, &task, self.units.positions[target])
            }
            (Verb::Cast | Verb::UseItem, _) => self.abandon(slot, Refusal::NotVisible),
            _ => self.finish(slot),
        }
    }

    /// Sends a unit that has lost sight of whom it attacks or follows to where they were last seen.
    pub(super) fn seek(&mut self, slot: usize, task: &Task, to: Pos) {
        if self.rules_of(slot).speed == Fx::ZERO {
            return self.finish(slot);
        }
        let verb = if task.verb == Verb::Attack { Verb::AttackMove } else { Verb::Move };
        let place = self.standing_place(slot, to);
        self.begin(slot, Task { verb, to, place, spread: task.spread, ..Task::default() });
    }
}
