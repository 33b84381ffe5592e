//! The RTS as a [`Simulation`].

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::{Game, Outcome, SeatId, SetupError, Simulation, Start, StateHash, Tick};

use crate::command::Command;
use crate::event::Event;
use crate::extension::{Extension, Standard};
use crate::mechanics::victory;
use crate::script;
use crate::setup::{MatchSetup, Setup};
use crate::state::Snapshot;
use crate::tick::{self, Phase};
use crate::view::View;
use crate::world::World;

/// A real-time strategy match: the [`World`], and a game's own [`Extension`] if it has one.
///
/// ```
/// use tercio_core::{Issued, Pos, SeatId, Simulation, Start, Tick};
/// use tercio_rts::{Command, Map, Order, Rts, Rules, Selection, Setup, TICK_RATE};
///
/// let setup = Setup::new(Map::generate(2, 7), Rules::built_in());
/// let mut rts: Rts = Rts::new(&setup, &Start::new(7, TICK_RATE).with_players(2))?;
///
/// let (me, squad) = (SeatId(0), Selection(0));
/// let worker = rts.view(me).own_units().find(|unit| !unit.is_building()).unwrap();
/// let (id, before) = (worker.id(), worker.position());
/// let commands = [Command::select(squad, [id]), Command::order(squad, Order::Move(Pos::from_ints(90, 90)))];
///
/// let (commands, mut events) = (commands.map(|command| Issued::new(me, command)), Vec::new());
/// rts.step(&mut Tick::new(0, &setup, &mut events).with_commands(&commands));
/// (1..40).for_each(|number| rts.step(&mut Tick::new(number, &setup, &mut events)));
/// assert_ne!(rts.view(me).unit(id).unwrap().position(), before);
/// # Ok::<(), tercio_core::SetupError>(())
/// ```
pub struct Rts<E: Extension = Standard> {
    pub(crate) world: World,
    pub(crate) extension: E,
}

impl<E: Extension> Rts<E> {
    /// What one seat knows, with fog applied.
    pub fn view(&self, seat: SeatId) -> View<'_> {
        self.world.view_of(seat)
    }

    /// Everything, with no fog: for spectators, replays and tests.
    pub fn view_all(&self) -> View<'_> {
        self.world.view()
    }

    /// The game's own state.
    pub fn extension(&self) -> &E {
        &self.extension
    }

    /// Changes the world between ticks, as a scenario or a test does. In a networked or recorded
    /// match this is a desync; there, change the world from an [`Extension`].
    pub fn arrange<R>(&mut self, change: impl FnOnce(&mut World) -> R) -> R {
        let result = change(&mut self.world);
        tick::settle(&mut self.world, &mut self.extension);
        result
    }

    /// Changes one unit's health on this peer alone, to try out desync handling.
    pub fn inject_desync(&mut self) {
        let units = &mut self.world.state.units;
        let first = units.slots().next();
        if let Some(slot) = first {
            let health = units.health(slot);
            units.set_health(slot, if health > 1 { health - 1 } else { health + 1 });
        }
    }

    /// Steps as [`Simulation::step`] does, and calls `after` as each phase ends, for a profiler.
    pub fn step_in_phases(&mut self, tick: &mut Tick<'_, Self>, after: impl FnMut(Phase)) {
        let (commands, seat_changes) = (tick.commands(), tick.seat_changes());
        self.world.setup.workers.set_cancellation(tick.cancellation());
        _ = tick::step(&mut self.world, &mut self.extension, commands, seat_changes, after);
        tick.emit_from(&mut self.world.scratch.events);
    }
}

impl<E: Extension> Simulation for Rts<E> {
    const GAME: Game = E::GAME;
    type Setup = Setup;
    type Command = Command;
    type Input = ();
    type Event = Event;

    fn new(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        let mut world = World::new(setup, start)?;
        world.setup.refusals = E::REFUSALS;
        let mut rts = Self { extension: E::new(&mut world, start)?, world };
        rts.arrange(|_| ());
        Ok(rts)
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.step_in_phases(tick, |_| ());
    }

    fn outcome(&self) -> Outcome {
        let World { setup, state, .. } = &self.world;
        let outcome = victory::outcome(&setup.rules, &state.players, state.end, |seat| {
            let scripts = state.script.statistics.of(seat.0 as u8);
            self.extension.statistics(seat).into_iter().chain(scripts).collect()
        });
        let fault = state.script.progress.fault.as_ref().map(script::describe);
        fault.into_iter().fold(outcome, Outcome::ended_by_fault)
    }

    fn is_over(&self) -> bool {
        self.world.state.end.is_some()
    }

    fn state_hash(&mut self) -> StateHash {
        let World { setup, state, scratch, .. } = &mut self.world;
        scratch.hashing.hash(&setup.workers, state, &self.extension)
    }

    fn restore(&mut self, setup: &Setup) -> Result<(), SetupError> {
        self.world.derived.reset();
        self.world.setup = self.world.state.restore(setup)?;
        self.world.setup.refusals = E::REFUSALS;
        self.extension.restore(&self.world)
    }
}

impl<E: Extension> Clone for Rts<E> {
    fn clone(&self) -> Self {
        Self { world: self.world.clone(), extension: self.extension.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        self.extension.clone_from(&source.extension);
    }
}

impl<E: Extension> Serialize for Rts<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Snapshot::write(&self.world.state, &self.extension, serializer)
    }
}

impl<'de, E: Extension> Deserialize<'de> for Rts<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (state, extension) = Snapshot::deserialize(deserializer)?.into_parts();
        Ok(Self { world: World::from_parts(MatchSetup::placeholder(), state), extension })
    }
}
