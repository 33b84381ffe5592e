//! Finding nondeterminism in a game, on one machine, before it becomes a desync.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::{decode, decode_named, encode, encode_checked, encode_named};
use crate::diff::{Diff, diff};
use crate::simulation::Simulation;
use crate::start::{SeatId, Start};
use crate::tick::{Issued, SeatChange, Tick};

/// Steps a game four ways at once, and names the first field in which they differ.
///
/// Beside the live state run a clone, as under rollback; a decoded copy, as after a rejoin; and a
/// second run from the start, as on another peer or in a replay. The last two see the setup,
/// commands and inputs only after encoding and decoding. After every tick all four must have the
/// same fields, hash, outcome and events.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use tercio_core::{DeterminismCheck, Game, SeatId, SetupError, Simulation, Start, Tick};
///
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Mine {
///     gold: u32,
///     #[serde(skip)] // The bug: this decides state, yet is not saved.
///     workers: u32,
/// }
///
/// impl Simulation for Mine {
///     const GAME: Game = Game::new("mine", 1);
///     type Setup = ();
///     type Command = u32;
///     type Input = ();
///     type Event = ();
///
///     fn new(_: &(), _: &Start) -> Result<Self, SetupError> {
///         Ok(Mine::default())
///     }
///
///     fn step(&mut self, tick: &mut Tick<'_, Self>) {
///         self.gold += self.workers;
///         self.workers += tick.commands().iter().map(|hire| hire.command()).sum::<u32>();
///     }
/// }
///
/// let mut check = DeterminismCheck::<Mine>::new((), &Start::new(1, 20).with_players(2))?;
/// let found = check.command(SeatId(0), 5).run(100).unwrap_err();
/// assert_eq!(found.diff().to_string(), "gold: 0, expected 5");
/// # Ok::<(), tercio_core::Divergence>(())
/// ```
pub struct DeterminismCheck<S: Simulation> {
    setup: S::Setup,
    decoded_setup: S::Setup,
    live: S,
    clone: S,
    decoded: S,
    second_run: S,
    ticks: u64,
    copy_interval: u64,
    commands: Vec<Issued<S::Command>>,
    sequences: Vec<u64>,
    inputs: Vec<S::Input>,
    seat_changes: Vec<SeatChange>,
    events: Vec<S::Event>,
}

impl<S: Simulation> DeterminismCheck<S> {
    /// Builds the game twice, and compares the two.
    ///
    /// # Errors
    /// When the game refuses the setup, or the states differ before the first tick.
    pub fn new(setup: S::Setup, start: &Start) -> Result<Self, Divergence> {
        let fault =
            |what: &str, error: &dyn fmt::Display| Divergence::new(0, format!("{what}: {error}"));
        let live = S::new(&setup, start).map_err(|error| fault("the setup is refused", &error))?;
        let decoded_setup = decode_named(&encode_named(&setup))
            .map_err(|error| fault("the setup does not decode", &error))?;
        let second_run = S::new(&decoded_setup, start)
            .map_err(|error| fault("the decoded setup is refused", &error))?;
        let seats = start.seats().len();
        let mut check = Self {
            clone: live.clone(),
            decoded: live.clone(),
            setup,
            decoded_setup,
            live,
            second_run,
            ticks: 0,
            copy_interval: 1,
            commands: Vec::new(),
            sequences: vec![0; seats],
            inputs: vec![S::Input::default(); seats],
            seat_changes: Vec::new(),
            events: Vec::new(),
        };
        check.compare()?;
        Ok(check)
    }

    /// Makes a new clone and a new decoded copy only at this interval in ticks, instead of on every
    /// tick. That is quicker for a large state.
    #[must_use]
    pub fn with_copy_interval(mut self, ticks: u64) -> Self {
        self.copy_interval = ticks.max(1);
        self
    }

    /// Gives a command that runs in the next tick.
    ///
    /// # Panics
    /// If the match has no such seat.
    pub fn command(&mut self, seat: SeatId, command: S::Command) -> &mut Self {
        let sequence = &mut self.sequences[seat.index()];
        let issued = Issued::new(seat, command).with_sequence(*sequence).with_seen_tick(self.ticks);
        *sequence += 1;
        self.commands.push(issued);
        self
    }

    /// Sets what a seat holds from the next tick on.
    ///
    /// # Panics
    /// If the match has no such seat.
    pub fn input(&mut self, seat: SeatId, input: S::Input) -> &mut Self {
        self.inputs[seat.index()] = input;
        self
    }

    /// Lets a player join or leave just before the next tick.
    pub fn seat_change(&mut self, change: SeatChange) -> &mut Self {
        self.seat_changes.push(change);
        self
    }

    /// Runs this many ticks, and checks each.
    ///
    /// # Errors
    /// At the first tick after which the states differ.
    pub fn run(&mut self, ticks: u64) -> Result<(), Divergence> {
        (0..ticks).try_for_each(|_| self.step())
    }

    /// The live state, for choosing the next commands.
    pub fn state(&self) -> &S {
        &self.live
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[S::Event] {
        &self.events
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn step(&mut self) -> Result<(), Divergence> {
        if self.ticks.is_multiple_of(self.copy_interval) {
            self.copy()?;
        }
        let (commands, changes) =
            (std::mem::take(&mut self.commands), std::mem::take(&mut self.seat_changes));
        let received = commands.iter().map(|issued| self.received(issued));
        let received_commands = received.collect::<Result<Vec<_>, _>>()?;
        let received = self.inputs.iter().map(|input| self.sent("an input", input));
        let received_inputs = received.collect::<Result<Vec<_>, _>>()?;

        let number = self.ticks;
        let step = |state: &mut S, (setup, commands, inputs)| {
            let mut events = Vec::new();
            let tick = Tick::new(number, setup, &mut events).with_commands(commands);
            state.step(&mut tick.with_inputs(inputs).with_seat_changes(&changes));
            events
        };
        let given = (&self.setup, &commands[..], &self.inputs[..]);
        let received = (&self.decoded_setup, &received_commands[..], &received_inputs[..]);
        self.events = step(&mut self.live, given);
        let events = [
            (CLONE, step(&mut self.clone, given)),
            (DECODED, step(&mut self.decoded, received)),
            (SECOND_RUN, step(&mut self.second_run, received)),
        ];
        self.ticks += 1;

        self.compare()?;
        match events.iter().find(|(_, events)| *events != self.events) {
            Some((copy, _)) => {
                Err(copy.divergence(self.ticks, "gives other events", Diff::default()))
            }
            None => Ok(()),
        }
    }

    /// The clone is written over another state, as rollback does, so a field that `clone_from`
    /// forgets shows.
    fn copy(&mut self) -> Result<(), Divergence> {
        let decoded = self.recoded("the state", &self.live)?;
        self.clone = std::mem::replace(&mut self.decoded, decoded);
        self.clone.clone_from(&self.live);
        self.decoded.restore(&self.decoded_setup).map_err(|error| {
            Divergence::new(self.ticks, format!("`restore` refuses a sound state: {error}"))
        })
    }

    fn compare(&mut self) -> Result<(), Divergence> {
        let (bytes, hash, outcome) =
            (encode(&self.live), self.live.state_hash(), self.live.outcome());
        let copies = [
            (CLONE, &mut self.clone),
            (DECODED, &mut self.decoded),
            (SECOND_RUN, &mut self.second_run),
        ];
        for (copy, state) in copies {
            let (how, diff) = if encode(state) != bytes {
                ("differs from the live state", diff(state, &self.live))
            } else if state.state_hash() != hash {
                ("has the same fields but another hash", Diff::default())
            } else if state.outcome() != outcome {
                ("has the same fields but another outcome", diff(&state.outcome(), &outcome))
            } else {
                continue;
            };
            return Err(copy.divergence(self.ticks, how, diff));
        }
        Ok(())
    }

    fn received(&self, issued: &Issued<S::Command>) -> Result<Issued<S::Command>, Divergence> {
        let received = Issued::new(issued.seat(), self.sent("a command", issued.command())?);
        Ok(received.with_sequence(issued.sequence()).with_seen_tick(issued.seen_tick()))
    }

    /// A command or input as another peer gets it. It must pass the check that a client makes.
    fn sent<T: Serialize + DeserializeOwned>(
        &self,
        what: &str,
        value: &T,
    ) -> Result<T, Divergence> {
        encode_checked(value).map_err(|error| {
            Divergence::new(self.ticks, format!("{what} does not decode: {error}"))
        })?;
        self.recoded(what, value)
    }

    fn recoded<T: Serialize + DeserializeOwned>(
        &self,
        what: &str,
        value: &T,
    ) -> Result<T, Divergence> {
        decode(&encode(value)).map_err(|error| {
            Divergence::new(self.ticks, format!("{what} does not decode: {error}"))
        })
    }
}

/// One of the states that run beside the live one, and the usual causes when it diverges.
struct Shadow {
    name: &'static str,
    suspects: &'static str,
}

const CLONE: Shadow = Shadow {
    name: "a clone",
    suspects: "a hash map, a global, a clock, an address, data shared between clones, or a field that `clone_from` misses",
};
const DECODED: Shadow = Shadow {
    name: "a decoded copy",
    suspects: "a hash map, or a field that serde skips and `restore` does not rebuild",
};
const SECOND_RUN: Shadow = Shadow {
    name: "a second run from the start",
    suspects: "a hash map, a global, a clock, or a field of the setup that serde skips",
};

impl Shadow {
    fn divergence(&self, ticks: u64, how: &str, diff: Diff) -> Divergence {
        let fields = if diff.is_empty() { String::new() } else { format!(":\n{diff}") };
        let message = format!("{} {how}{fields}\nLook for {}.", self.name, self.suspects);
        Divergence { ticks, message, diff }
    }
}

/// What a [`DeterminismCheck`] found. It prints when, in which copy and fields, and the usual causes.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("after {ticks} ticks, {message}")]
pub struct Divergence {
    ticks: u64,
    message: String,
    diff: Diff,
}

impl Divergence {
    fn new(ticks: u64, message: String) -> Self {
        Self { ticks, message, diff: Diff::default() }
    }

    /// How many ticks had run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The fields that differ, with the live state's values as the expected ones. It is empty when
    /// the fault lies elsewhere, as in the hash or the events.
    pub fn diff(&self) -> &Diff {
        &self.diff
    }
}

/// The same as `Display`, because this is what a failing test prints.
impl fmt::Debug for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests;
