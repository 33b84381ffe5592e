//! Each unit that is due decides what to do next.
//!
//! A unit reads the world as the last phase left it and changes only its own body and mind, so
//! threads can share the work. Whatever touches others is a deed, done afterwards in a fixed order.
//! Between thoughts a unit sleeps: its body keeps walking or standing, and it costs nothing here.

use tercio_nav::{BLOCK, Body};

use super::actor::{Actor, Progress};
use super::blockades::REVIEWS_PER_TICK;
use crate::state::{Deed, DeedKind, Life, Mind, Request, Stage, Task, Verb, World};
use crate::store::BlockMut;
use crate::time::NEVER;

impl World {
    pub(super) fn think(&mut self) {
        let (mut wills, mut deeds) =
            (std::mem::take(&mut self.units.wills), std::mem::take(&mut self.scratch.deeds));
        deeds.resize_with(wills.wakes.len().div_ceil(BLOCK), Vec::new);
        let tick = self.tick;
        let any_due =
            |wakes: &[u32]| wakes.iter().fold(NEVER, |soonest, &wake| soonest.min(wake)) <= tick;
        if wills.wakes.chunks(64).any(any_due) {
            self.scratch.fresh.crowd = false;
            let columns = wills
                .bodies
                .blocks_mut()
                .zip(wills.minds.blocks_mut())
                .zip(wills.wakes.blocks_mut());
            let blocks = columns.zip(wills.tasks.chunks(BLOCK)).zip(&mut deeds).enumerate();
            self.cache.workers.for_each(
                blocks,
                |(block, ((((bodies, minds), wakes), tasks), deeds))| {
                    // The lists of neighbouring blocks share a cache line, so each grows on the stack.
                    let mut own = std::mem::take(deeds);
                    self.think_in_block(block * BLOCK, tasks, (bodies, minds, wakes), &mut own);
                    *deeds = own;
                },
            );
        }
        (self.units.wills, self.scratch.deeds) = (wills, deeds);
    }

    fn think_in_block(
        &self,
        first: usize,
        tasks: &[Task],
        (mut bodies, mut minds, mut wakes): (
            BlockMut<'_, Body>,
            BlockMut<'_, Mind>,
            BlockMut<'_, u32>,
        ),
        deeds: &mut Vec<Deed>,
    ) {
        for start in (0..tasks.len()).step_by(32) {
            let chunk = &wakes[start..tasks.len().min(start + 32)];
            let mut due = chunk
                .iter()
                .rev()
                .fold(0_u32, |due, &wake| due << 1 | u32::from(wake <= self.tick));
            while due != 0 {
                let index = start + due.trailing_zeros() as usize;
                due &= due - 1;
                let (slot, body) = (first + index, &mut bodies.edit()[index]);
                let mut actor = Actor {
                    world: self,
                    slot,
                    position: self.units.positions[slot],
                    stats: self.stats(slot),
                    task: &tasks[index],
                    contacts: body.take_contacts(),
                    body,
                    mind: &mut minds.edit()[index],
                    wake: NEVER,
                    deed: None,
                };
                actor.think();
                wakes.edit()[index] = actor.wake;
                deeds.extend(actor.deed.map(|kind| Deed { slot: slot as u32, kind }));
            }
        }
    }

    /// Does the deeds by slot. The dice choose upward or downward, so that a contest for a mine, an
    /// item or a kill favours no seat.
    pub(super) fn do_deeds(&mut self) {
        let mut deeds = std::mem::take(&mut self.scratch.deeds);
        if deeds.iter().any(|block| !block.is_empty()) {
            let all = deeds.iter().flatten();
            let balks = all.clone().filter(|deed| matches!(deed.kind, DeedKind::Balk));
            balks.take(REVIEWS_PER_TICK).for_each(|deed| self.review_blockade(deed.slot as usize));
            if self.dice.ties.next_u32() & 1 == 0 {
                all.for_each(|&deed| self.do_deed(deed));
            } else {
                all.rev().for_each(|&deed| self.do_deed(deed));
            }
            deeds.iter_mut().for_each(Vec::clear);
        }
        self.scratch.deeds = deeds;
    }

    #[inline]
    fn do_deed(&mut self, Deed { slot, kind }: Deed) {
        let slot = slot as usize;
        match kind {
            DeedKind::Strike => self.strike(slot),
            DeedKind::Finish | DeedKind::Balk => self.finish(slot),
            DeedKind::Berth => self.take_berth(slot),
            DeedKind::Arrive => self.arrive(slot),
            DeedKind::Work => self.complete_work(slot),
            DeedKind::Lose => self.lose_target(slot),
            DeedKind::Plan { site, reach, rejoin } => {
                self.scratch.requests.push(Request { slot, site, reach, rejoin })
            }
        }
    }
}

impl Actor<'_> {
    #[inline]
    fn think(&mut self) {
        if self.world.units.identities[self.slot].life == Life::Unfinished {
            return;
        }
        if let Some(status) =
            self.world.status(self.slot).filter(|status| status.stunned_until > self.world.tick)
        {
            return self.stand_until(status.stunned_until, true);
        }
        if self.mind.foe.some().is_some() && self.fight() {
            return;
        }
        match self.task.verb {
            Verb::Idle if self.mind.strayed => self.return_to_post(),
            Verb::Idle => self.stand_until(NEVER, false),
            Verb::Hold => self.stand_until(NEVER, true),
            _ if self.mind.stage == Stage::Balked => self.ask(DeedKind::Finish),
            Verb::Move | Verb::AttackMove | Verb::Patrol => match self.march() {
                Progress::Going => {}
                Progress::Stuck if self.contacts.obstacle() || self.mind.veer > 0 => {
                    self.ask(DeedKind::Balk)
                }
                Progress::Stuck | Progress::Arrived => self.ask(DeedKind::Finish),
            },
            Verb::Attack => self.ask(DeedKind::Lose),
            _ => self.run_errand(),
        }
    }

    fn return_to_post(&mut self) {
        if self.march() != Progress::Going {
            (self.mind.strayed, self.mind.stage) = (false, Stage::Ready);
            self.mind.forget_course();
            self.stand_until(NEVER, false);
        }
    }
}
