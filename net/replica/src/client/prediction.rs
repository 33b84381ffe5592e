//! The player's own entity, run ahead of the referee on the inputs that it has not acknowledged.

use std::collections::VecDeque;

use tercio_core::{Drawn, EntityId, Issued, Pos, Replicated, Runner, SeatId, Tick, decode};
use tercio_proto::SUBTICKS;

use super::gap::Gap;
use super::track::DrawParams;
use crate::motion::{Motion, each, offset_of, pair_of, pos_of, scaled};
use crate::options::Convergence;
use crate::packet::Version;

/// It runs at most this many seconds beyond the referee's last update.
const MAX_SECONDS: u64 = 2;
/// Inputs and commands beyond this many are forgotten, the oldest first.
const MAX_PENDING: usize = 4_096;

pub(super) struct Prediction<S: Replicated> {
    seat: SeatId,
    smoothing: i64,
    /// Each from its tick on.
    inputs: VecDeque<(u64, S::Input)>,
    /// Each with its place among the player's items, and its tick.
    commands: VecDeque<(u64, u64, S::Command)>,
    /// The referee's latest update if it is yet to be acted on, and the items that had run by then.
    input: Option<(usize, Version, u64)>,
    confirmed: u64,
    own: Option<PredictedEntity<S::Entity>>,
    gap: Gap,
    pub corrections: u64,
}

struct PredictedEntity<E> {
    id: EntityId,
    /// The ticks that it has run.
    ticks: u64,
    entity: E,
    position: Pos,
    previous: Pos,
}

impl<E> PredictedEntity<E> {
    /// Its motion at a moment within its last tick.
    fn motion(&self, moment: i64) -> Motion {
        let (from, to) = (pair_of(self.previous), pair_of(self.position));
        let left = (self.ticks as i64 * SUBTICKS - moment).clamp(0, SUBTICKS);
        let velocity = each(|axis| to[axis] - from[axis]);
        let position = each(|axis| to[axis] - scaled(velocity[axis], left, SUBTICKS));
        Motion { position, velocity, ..Motion::default() }
    }
}

impl<S: Replicated> Prediction<S> {
    pub fn new(seat: SeatId, smoothing: i64) -> Self {
        let (inputs, commands, gap) = Default::default();
        Self {
            seat,
            smoothing,
            inputs,
            commands,
            input: None,
            confirmed: 0,
            own: None,
            gap,
            corrections: 0,
        }
    }

    pub fn is_active(&self) -> bool {
        self.own.is_some()
    }

    pub fn note_given(&mut self, item: u64, tick: u64, is_input: bool, bytes: &[u8]) {
        if is_input {
            self.inputs.extend(decode(bytes).ok().map(|input| (tick, input)));
        } else {
            self.commands.extend(decode(bytes).ok().map(|command| (item, tick, command)));
        }
        self.inputs.drain(..self.inputs.len().saturating_sub(MAX_PENDING));
        self.commands.drain(..self.commands.len().saturating_sub(MAX_PENDING));
    }

    pub fn note_record(&mut self, slot: usize, version: Option<&Version>, items_run: u64) {
        match version.filter(|version| version.is_steered) {
            Some(version) => self.input = Some((slot, version.clone(), items_run)),
            None => {
                self.input.take_if(|input| input.0 == slot);
                self.own.take_if(|own| own.id.slot() == slot);
            }
        }
    }

    pub fn forget_entity(&mut self) {
        (self.input, self.own) = (None, None);
    }

    /// Acts on the referee's latest update, and runs on to `horizon`; with none, it runs no tick
    /// ahead. Adds the events that show at once.
    pub fn run(
        &mut self,
        replica: &Runner<S>,
        horizon: Option<i64>,
        style: &DrawParams,
        events: &mut Vec<S::Event>,
    ) {
        let rate = u64::from(replica.start().tick_rate());
        if let Some((slot, version, items_run)) = self.input.take() {
            self.acknowledge(version.tick, items_run, rate);
            self.reconcile(replica, slot, &version, horizon, style);
        }
        let Some(mut own) = self.own.take() else { return };
        let goal = (horizon.unwrap_or(0).max(0) as u64).div_ceil(SUBTICKS as u64);
        let mut emitted = Vec::new();
        self.run_to(replica, &mut own, goal.min(self.confirmed + MAX_SECONDS * rate), &mut emitted);
        events.extend(emitted.into_iter().filter(|event| S::shows_at_once(event, self.seat)));
        self.own = Some(own);
    }

    /// Forgets what the state after `ticks` ticks already reflects.
    fn acknowledge(&mut self, ticks: u64, items_run: u64, rate: u64) {
        self.confirmed = ticks;
        let started = self.inputs.iter().take_while(|(tick, _)| *tick <= ticks).count();
        self.inputs.drain(..started.saturating_sub(1));
        self.commands.retain(|(item, tick, _)| {
            (*item >= items_run || *tick >= ticks) && tick + MAX_SECONDS * rate >= ticks
        });
    }

    /// Starts again from the referee's version, and runs as far as it had.
    fn reconcile(
        &mut self,
        replica: &Runner<S>,
        slot: usize,
        version: &Version,
        horizon: Option<i64>,
        style: &DrawParams,
    ) {
        let (id, position) =
            (EntityId::new(slot, version.generation), pos_of(version.motion.position));
        let old = self.own.take().filter(|old| old.id == id);
        let Ok(entity) = decode(&version.facts) else { return };
        let mut own =
            PredictedEntity { id, ticks: version.tick, entity, position, previous: position };
        if let Some((old, moment)) = old.zip(horizon) {
            self.run_to(replica, &mut own, old.ticks, &mut Vec::new());
            if own.ticks == old.ticks && own.position != old.position {
                let (drawn, course) =
                    (self.gap.apply(old.motion(moment), moment), own.motion(moment));
                let is_walk = style.is_walk(&drawn, &course, 2 * style.interval);
                let lasts = if is_walk { self.smoothing } else { 0 };
                self.gap = Gap::between(&drawn, &course, Convergence::Blend, moment, lasts);
                self.corrections += 1;
            }
        }
        self.own = Some(own);
    }

    fn run_to(
        &self,
        replica: &Runner<S>,
        own: &mut PredictedEntity<S::Entity>,
        goal: u64,
        events: &mut Vec<S::Event>,
    ) {
        let mut inputs = vec![S::Input::default(); self.seat.index() + 1];
        for number in own.ticks..goal {
            let held = self.inputs.iter().take_while(|(tick, _)| *tick <= number).last();
            inputs[self.seat.index()] = held.map(|(_, input)| input.clone()).unwrap_or_default();
            // A command that missed its tick runs as soon as it arrives.
            let due =
                self.commands.iter().filter(|(_, tick, _)| *tick.max(&self.confirmed) == number);
            let commands: Vec<_> = due.map(|(.., it)| Issued::new(self.seat, it.clone())).collect();
            let mut tick = Tick::new(number, &**replica.setup(), events)
                .with_commands(&commands)
                .with_inputs(&inputs);
            (own.previous, own.ticks) = (own.position, number + 1);
            replica.state().predict(&mut own.entity, &mut own.position, &mut tick);
        }
    }

    pub fn drawn(&self, horizon: Option<i64>) -> Option<Drawn<'_, S::Entity>> {
        let own = self.own.as_ref()?;
        let motion = match horizon {
            Some(moment) => self.gap.apply(own.motion(moment), moment),
            None => Motion::resting(pair_of(own.position)),
        };
        Some(Drawn::new(own.id, &own.entity, pos_of(motion.position), offset_of(motion.velocity)))
    }
}
