//! A simulation whose rules are a script's `_start` and `_tick`.

use std::cell::RefCell;
use std::sync::Arc;

use godot::prelude::*;
use serde::{Deserialize, Serialize};
use tercio::math::Dice;
use tercio::{Game, Outcome, Seat, SeatChange, SeatId, SetupError, Simulation, Start, Tick};

use crate::data::Data;
use crate::tick::{TercioTick, TickInput};

thread_local! {
    /// A simulation may move between threads and a node may not, so the node is lent for each call.
    static SCRIPT: RefCell<Option<Gd<Object>>> = const { RefCell::new(None) };
}

/// Runs `work`, during which `script` is the rules of any [`Scripted`] game on this thread.
pub fn with_script<T>(script: Option<Gd<Object>>, work: impl FnOnce() -> T) -> T {
    let outer = SCRIPT.replace(script);
    let result = work();
    SCRIPT.set(outer);
    result
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Setup {
    /// The script's `game_name`, which tells one Godot game from another.
    pub game: String,
    pub data: Arc<Data>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Scripted {
    pub state: Data,
    dice: Dice,
    seats: Vec<Seat>,
    outcome: Outcome,
}

impl Scripted {
    /// Lets a method of the script change the state. Returns the events that it emitted.
    fn call(&mut self, method: &str, input: TickInput) -> Vec<Data> {
        let Some(mut script) = SCRIPT.with_borrow(Clone::clone) else { return Vec::new() };
        let mut tick = Gd::from_object(TercioTick::new(input, self.dice.clone()));
        let state = self.state.variant();
        script.call(method, &[state.clone(), tick.to_variant()]);

        let mut tick = tick.bind_mut();
        (self.dice, self.outcome) = (tick.dice.clone(), std::mem::take(&mut tick.outcome));
        match Data::of(&state, "state") {
            Ok(state) => self.state = state,
            Err(fault) => self.outcome = Outcome::default().ended_by_fault(fault),
        }
        std::mem::take(&mut tick.events)
    }
}

impl Simulation for Scripted {
    const GAME: Game = Game::new("godot", 1);
    type Setup = Setup;
    type Command = Data;
    type Input = Data;
    type Event = Data;

    // The network's thread has no script. It builds a state only to check a lobby's setup.
    fn new(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        let own = SCRIPT.with_borrow(|it| Some(it.as_ref()?.get("game_name").to_string()));
        if let Some(own) = own.filter(|own| *own != setup.game) {
            let cause = format!("the match is of the game {:?}, and this is {own:?}", setup.game);
            return Err(SetupError::unsupported(cause));
        }
        let (dice, seats) = (Dice::new(start.seed(), 0), start.seats().to_vec());
        let input =
            TickInput { setup: setup.clone(), seats: seats.clone(), ..TickInput::default() };
        let state = Data::Dictionary(Vec::new());
        let mut game = Self { state, dice, seats, outcome: Outcome::default() };
        game.call("_start", input);
        game.outcome.fault().map(SetupError::new).map_or(Ok(game), Err)
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        if self.outcome.end().is_some() {
            return;
        }
        let commands = tick.commands().iter().map(|it| (it.seat(), it.command().clone()));
        let leavers = tick.seat_changes().iter().filter_map(|it| match *it {
            SeatChange::Left(seat) => Some(seat),
            SeatChange::Joined(_) => None,
        });
        let input = TickInput {
            number: tick.number(),
            setup: tick.setup().clone(),
            seats: self.seats.clone(),
            commands: commands.collect(),
            inputs: (0..self.seats.len() as u16).map(|it| tick.input(SeatId(it))).collect(),
            leavers: leavers.collect(),
        };
        tick.emit_all(self.call("_tick", input));
    }

    fn outcome(&self) -> Outcome {
        self.outcome.clone()
    }

    fn restore(&mut self, _: &Setup) -> Result<(), SetupError> {
        let is_sound = matches!(self.state, Data::Dictionary(_));
        is_sound.then_some(()).ok_or_else(|| SetupError::new("the state is not a dictionary"))
    }
}
