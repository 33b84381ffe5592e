//! Where to draw each thing between two ticks.

use std::time::Duration;

use bevy_ecs::entity::Entity;
use bevy_math::Vec2;
use tercio::Session;
use tercio::math::{Angle, Pos};
use tercio::rollback::{Correction, Smoother};

use crate::Mirrored;

/// The time in which half of a correction shows.
const HALF_LIFE: Duration = Duration::from_millis(50);

struct Track<T> {
    id: u64,
    entity: Option<Entity>,
    /// Its places a tick ago and now.
    places: [Vec2; 2],
    facings: [Angle; 2],
    /// What its entity has yet to be told.
    thing: Option<T>,
}

pub struct Tracks<S: Mirrored> {
    /// By id.
    tracks: Vec<Track<S::Thing>>,
    /// The memory for the next reading.
    spare: Vec<Track<S::Thing>>,
    /// The tick that was read.
    tick: Option<u64>,
    smoother: Smoother<u64, 2>,
    snap_distance: f32,
}

fn vector(position: Pos) -> Vec2 {
    Vec2::new(position.x.to_f32(), position.y.to_f32())
}

/// A share of the way from one angle to another, the short way round.
fn turned([from, to]: [Angle; 2], share: f32) -> Angle {
    let turn = f32::from((to - from).to_bits() as i16) * share;
    from + Angle::from_bits(turn as i16 as u16)
}

impl<S: Mirrored> Tracks<S> {
    pub fn new(snap_distance: f32) -> Self {
        let smoother = Smoother::new(HALF_LIFE).with_snap_distance(snap_distance);
        Self { tracks: Vec::new(), spare: Vec::new(), tick: None, smoother, snap_distance }
    }

    pub fn clear(&mut self, despawn: impl FnMut(Entity)) {
        self.tracks.iter().filter_map(|it| it.entity).for_each(despawn);
        *self = Self::new(self.snap_distance);
    }

    /// Takes in what the session's last update changed.
    pub fn follow(
        &mut self,
        session: &Session<S>,
        elapsed: Duration,
        mut despawn: impl FnMut(Entity),
    ) {
        let Some(runner) = session.runner() else { return };
        let (correction, is_thin) = (session.correction(), session.status().is_thin());
        correction.iter().for_each(|it| self.correct(it, session));
        self.smoother.advance(elapsed);
        let last_tick = self.tick.replace(runner.ticks());
        // After a seek backwards, nothing glides.
        let ticks = last_tick.and_then(|it| runner.ticks().checked_sub(it));
        // Under state sync, the state moves between ticks too.
        if ticks == Some(0) && correction.is_none() && !is_thin {
            return;
        }

        let mut now = std::mem::take(&mut self.spare);
        runner.state().things(session.seat(), |id, pose, thing| {
            let (places, facings) = ([vector(pose.position); 2], [pose.facing; 2]);
            now.push(Track { id, entity: None, places, facings, thing: Some(thing) });
        });
        if !now.is_sorted_by_key(|it| it.id) {
            now.sort_by_key(|it| it.id);
        }
        let mut earlier = self.tracks.iter().peekable();
        for track in &mut now {
            while let Some(old) = earlier.next_if(|old| old.id <= track.id) {
                if old.id == track.id {
                    track.go_on_from(old, ticks, self.snap_distance);
                } else {
                    old.entity.into_iter().for_each(&mut despawn);
                }
            }
        }
        earlier.filter_map(|old| old.entity).for_each(despawn);
        self.spare = std::mem::replace(&mut self.tracks, now);
        self.spare.clear();
    }

    /// Moves each track to where it should have been, and lets the smoother hide the jump.
    fn correct(&mut self, correction: &Correction<'_, S>, session: &Session<S>) {
        correction.after().things(session.seat(), |id, pose, _| {
            if let Ok(index) = self.tracks.binary_search_by_key(&id, |it| it.id) {
                let (places, after) = (&mut self.tracks[index].places, vector(pose.position));
                self.smoother.correct(id, places[1].to_array(), after.to_array());
                *places = [places[0] + after - places[1], after];
            }
        });
    }

    /// Calls `draw` with each thing's entity, place and facing, and with the thing if it was read anew.
    pub fn draw(
        &mut self,
        tick_progress: f32,
        mut draw: impl FnMut(&mut Option<Entity>, Vec2, Angle, Option<S::Thing>),
    ) {
        for Track { id, entity, places: [from, to], facings, thing } in &mut self.tracks {
            let place = self.smoother.apply(id, from.lerp(*to, tick_progress).to_array());
            draw(entity, place.into(), turned(*facings, tick_progress), thing.take());
        }
    }
}

impl<T> Track<T> {
    fn go_on_from(&mut self, old: &Self, ticks: Option<u64>, snap_distance: f32) {
        self.entity = old.entity;
        match ticks {
            None => {}
            Some(0) => (self.places[0], self.facings[0]) = (old.places[0], old.facings[0]),
            Some(ticks) => {
                let last_share = 1.0 / ticks as f32;
                let step = (self.places[1] - old.places[1]) * last_share;
                if step.length_squared() <= snap_distance * snap_distance {
                    self.places[0] -= step;
                    self.facings[0] = turned([self.facings[1], old.facings[1]], last_share);
                }
            }
        }
    }
}
