//! Plays the RTS with no network and no clock: scenarios, and the standard battle.

mod battle;
mod file;
mod pending_groups;
mod run;
mod scenario;
mod scripted;
mod steps;

use tercio_core::{Issued, SeatId, SetupError, Simulation, Start, Tick};

pub use run::{GroupReport, ScenarioRun};
pub use scenario::Scenario;

use crate::command::Command;
use crate::event::Event;
use crate::extension::{Extension, Standard};
use crate::game::Rts;
use crate::setup::Setup;
use crate::tick::Phase;

/// A match that is stepped by hand, a tick at a time.
///
/// ```
/// use tercio_core::{SeatId, Start};
/// use tercio_rts::{Command, Map, Rules, Scene, Setup, TICK_RATE};
///
/// let setup = Setup::new(Map::generate(2, 1), Rules::built_in());
/// let mut scene: Scene = Scene::new(setup, &Start::new(1, TICK_RATE).with_players(2))?;
/// scene.command(SeatId(0), Command::Resign);
/// scene.step();
/// assert_eq!(tercio_core::Simulation::outcome(scene.rts()).winner(), Some(1));
/// # Ok::<(), tercio_core::SetupError>(())
/// ```
#[derive(Clone)]
pub struct Scene<E: Extension = Standard> {
    setup: Setup,
    rts: Rts<E>,
    ticks: u64,
    commands: Vec<Issued<Command>>,
    events: Vec<Event>,
}

impl<E: Extension> Scene<E> {
    /// Sets a match up.
    ///
    /// # Errors
    /// When the setup does not suit the seats.
    pub fn new(setup: Setup, start: &Start) -> Result<Self, SetupError> {
        Ok(Self {
            rts: Rts::new(&setup, start)?,
            setup,
            ticks: 0,
            commands: Vec::new(),
            events: Vec::new(),
        })
    }

    /// The match's setup.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The state.
    pub fn rts(&self) -> &Rts<E> {
        &self.rts
    }

    /// The state, to hash or to [`arrange`](Rts::arrange).
    pub fn rts_mut(&mut self) -> &mut Rts<E> {
        &mut self.rts
    }

    /// The ticks that have been stepped.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Gives a command, which runs in the next tick.
    pub fn command(&mut self, seat: SeatId, command: Command) {
        self.commands.push(Issued::new(seat, command));
    }

    /// Runs one tick, and returns its events.
    pub fn step(&mut self) -> &[Event] {
        self.step_in_phases(|_| ())
    }

    /// Steps, and calls `after` as each phase ends, for a profiler.
    pub fn step_in_phases(&mut self, after: impl FnMut(Phase)) -> &[Event] {
        self.events.clear();
        let mut tick =
            Tick::new(self.ticks, &self.setup, &mut self.events).with_commands(&self.commands);
        self.rts.step_in_phases(&mut tick, after);
        self.commands.clear();
        self.ticks += 1;
        &self.events
    }
}
