//! One slot's versions over time, and where its entity is drawn between and beyond them.

use std::collections::VecDeque;

use serde::de::DeserializeOwned;
use tercio_core::{Drawn, EntityId, decode};
use tercio_proto::SUBTICKS;

use super::gap::Gap;
use crate::motion::{Motion, each, is_within, offset_of, pos_of, scaled};
use crate::options::Convergence;
use crate::packet::Version;

/// Versions beyond this many that wait for their moment are shown early.
const MAX_QUEUED: usize = 64;

/// How all tracks are drawn. Times are in [`SUBTICKS`].
#[derive(Clone, Copy)]
pub(super) struct DrawParams {
    pub interpolates: bool,
    pub interval: i64,
    /// How far beyond a version an interpolated entity goes on.
    pub reach: i64,
    /// Whether the picture stands on the last update, so that no gap would ever close.
    pub is_still: bool,
    /// The furthest that an entity goes in a tick without having jumped.
    pub top_speed: i64,
    pub convergence: Convergence,
    pub convergence_time: i64,
}

impl DrawParams {
    pub fn is_walk(&self, from: &Motion, to: &Motion, time: i64) -> bool {
        is_within(scaled(self.top_speed, time, SUBTICKS), from.position, to.position)
    }
}

pub(super) struct Track<E> {
    /// The latest version whose moment has come, and its entity if that decodes.
    current: Option<Version>,
    entity: Option<E>,
    /// Later ones, each with its moment. `None` empties the slot.
    queue: VecDeque<(i64, Option<Version>)>,
    gap: Gap,
}

impl<E> Default for Track<E> {
    fn default() -> Self {
        Self { current: None, entity: None, queue: VecDeque::new(), gap: Gap::default() }
    }
}

fn moment_of(version: &Version) -> i64 {
    version.tick as i64 * SUBTICKS
}

impl<E: DeserializeOwned> Track<E> {
    /// Takes in what the slot held after `tick` ticks, while `moment` is on screen. Returns whether
    /// anything but motion has changed.
    pub fn add(
        &mut self,
        tick: u64,
        version: Option<Version>,
        moment: i64,
        style: &DrawParams,
    ) -> bool {
        self.smoothly(moment, style, |track| {
            track.queue.push_back((tick as i64 * SUBTICKS, version));
            track.promote(moment)
        })
    }

    /// Moves on to a moment. Returns whether anything but motion has changed.
    pub fn advance(&mut self, moment: i64, style: &DrawParams) -> bool {
        match self.queue.front() {
            Some((due, _)) if *due > moment => false,
            Some(_) if style.interpolates => self.promote(moment),
            Some(_) => self.smoothly(moment, style, |track| track.promote(moment)),
            None => false,
        }
    }

    /// Makes a change, and opens a gap so that the entity does not jump with its course.
    fn smoothly(
        &mut self,
        moment: i64,
        style: &DrawParams,
        change: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let generation = |track: &Self| track.current.as_ref().map(|it| it.generation);
        let (before, was) = (self.course(moment, style), generation(self));
        let drawn = before.map(|course| self.gap.apply(course, moment));
        let has_changed = change(self);
        let after = self.course(moment, style).filter(|_| generation(self) == was);
        if let Some((drawn, course)) = drawn.zip(after).filter(|_| after != before) {
            let is_walk = style.is_walk(&drawn, &course, 2 * style.interval);
            let lasts = if is_walk { style.convergence_time } else { 0 };
            self.gap = Gap::between(&drawn, &course, style.convergence, moment, lasts);
        }
        has_changed
    }

    fn promote(&mut self, moment: i64) -> bool {
        let mut has_changed = false;
        loop {
            let is_crowded = self.queue.len() > MAX_QUEUED;
            let Some((_, next)) = self.queue.pop_front_if(|it| it.0 <= moment || is_crowded) else {
                return has_changed;
            };
            let same = self.current.as_ref().zip(next.as_ref());
            let same = same.filter(|(old, new)| old.generation == new.generation);
            if same.is_none() {
                self.gap = Gap::default();
            }
            if same.is_none_or(|(old, new)| old.facts != new.facts) {
                self.entity = next.as_ref().and_then(|version| decode(&version.facts).ok());
                has_changed = true;
            }
            self.current = next;
        }
    }

    fn course(&self, moment: i64, style: &DrawParams) -> Option<Motion> {
        let from = self.current.as_ref()?;
        let since = moment - moment_of(from);
        if !style.interpolates {
            return Some(from.motion.after(since));
        }
        let next = self.queue.front().and_then(|(_, next)| next.as_ref());
        let is_reached = |to: &&Version| {
            to.generation == from.generation
                && style.is_walk(&from.motion, &to.motion, moment_of(to) - moment_of(from))
        };
        Some(match next.filter(is_reached) {
            Some(to) => between(from, to, moment, style),
            None if since < style.reach => from.motion.after(since),
            None => Motion::resting(from.motion.after(style.reach).position),
        })
    }

    pub fn drawn(&self, slot: usize, moment: i64, style: &DrawParams) -> Option<Drawn<'_, E>> {
        let course = self.course(moment, style)?;
        let motion = if style.is_still { course } else { self.gap.apply(course, moment) };
        let id = EntityId::new(slot, self.current.as_ref()?.generation);
        Some(Drawn::new(
            id,
            self.entity.as_ref()?,
            pos_of(motion.position),
            offset_of(motion.velocity),
        ))
    }
}

/// An entity at rest is not sent, so it set out no earlier than one update before it was sent
/// again.
fn between(from: &Version, to: &Version, moment: i64, style: &DrawParams) -> Motion {
    let end = moment_of(to);
    let rested =
        if from.motion.is_resting() && !from.is_steered { end - style.interval } else { 0 };
    let (start, here) = (moment_of(from).max(rested), from.motion.position);
    if moment < start || end <= start {
        return Motion::resting(here);
    }
    let way = each(|axis| to.motion.position[axis] - here[axis]);
    Motion {
        position: each(|axis| here[axis] + scaled(way[axis], moment.min(end) - start, end - start)),
        velocity: way.map(|along| scaled(along, SUBTICKS, end - start)),
        ..Motion::default()
    }
}
