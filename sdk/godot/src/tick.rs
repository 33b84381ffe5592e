//! What a script is given in each tick.

use godot::prelude::*;
use tercio::math::Dice;
use tercio::{EndReason, Outcome, Seat, SeatId, SeatOutcome, SeatResult};
use tercio_dynamic::lobby;

use crate::data::Data;
use crate::scripted::Setup;
use crate::{fx, variants};

#[derive(Default)]
pub struct TickInput {
    pub number: u64,
    pub setup: Setup,
    pub seats: Vec<Seat>,
    pub commands: Vec<(SeatId, Data)>,
    pub inputs: Vec<Data>,
    pub leavers: Vec<SeatId>,
}

/// One tick of a `TercioGame`: what the players did, the dice, and the means to end the match.
#[derive(GodotClass)]
#[class(no_init)]
pub struct TercioTick {
    input: TickInput,
    pub dice: Dice,
    pub events: Vec<Data>,
    pub outcome: Outcome,
}

impl TercioTick {
    pub fn new(input: TickInput, dice: Dice) -> Self {
        Self { input, dice, events: Vec::new(), outcome: Outcome::default() }
    }

    /// The first ending in a tick stands.
    fn end(&mut self, outcome: Outcome) {
        if self.outcome.end().is_none() {
            self.outcome = outcome;
        }
    }

    fn decide(&mut self, reason: EndReason, result: impl Fn(u16) -> SeatResult) {
        let teams = self.input.seats.iter().map(Seat::team);
        self.end(Outcome::new(teams.map(|it| SeatOutcome::new(it, result(it)))).ended(reason));
    }
}

#[godot_api]
impl TercioTick {
    /// How many ticks have run before this one.
    #[func]
    fn get_number(&self) -> i64 {
        self.input.number.cast_signed()
    }

    /// A copy of the `setup` option that the host gave.
    #[func]
    fn get_setup(&self) -> Variant {
        self.input.setup.data.variant()
    }

    /// A dictionary for each seat, with its `name`, `team`, `is_bot` and `options`.
    #[func]
    fn get_seats(&self) -> VarArray {
        self.input.seats.iter().map(|it| variants::to_variant(&lobby::seat(it))).collect()
    }

    /// This tick's commands in their agreed order, each a dictionary of `seat` and `command`.
    #[func]
    fn get_commands(&self) -> VarArray {
        let commands = self.input.commands.iter().map(|(seat, command)| {
            let fields = [("seat", seat.0.to_variant()), ("command", command.variant())];
            variants::dictionary(fields.map(|(key, value)| (key.to_variant(), value)))
        });
        commands.collect()
    }

    /// What a seat holds, or null if it has set nothing.
    #[func]
    fn get_input(&self, seat: i64) -> Variant {
        let input = usize::try_from(seat).ok().and_then(|it| self.input.inputs.get(it));
        input.map(Data::variant).unwrap_or_default()
    }

    /// The seats whose players have quit or been dropped in this tick.
    #[func]
    fn get_leavers(&self) -> PackedInt32Array {
        self.input.leavers.iter().map(|it| i32::from(it.0)).collect()
    }

    /// Rolls a number from `from` to `to`, both included.
    #[func]
    fn roll(&mut self, from: i64, to: i64) -> i32 {
        self.dice.between(fx::narrow(from), fx::narrow(to))
    }

    /// Rolls true with a probability that is a `TercioFx` number.
    #[func]
    fn chance(&mut self, probability: i64) -> bool {
        self.dice.chance(fx::number(probability))
    }

    /// Sends an event to the `game_event` signal. It comes once, even if rollback runs the tick again.
    #[func]
    fn emit(&mut self, event: Variant) {
        match Data::of(&event, "event") {
            Ok(event) => self.events.push(event),
            Err(fault) => self.end(Outcome::default().ended_by_fault(fault)),
        }
    }

    /// Ends the match. This team has won, and the others have lost.
    #[func]
    fn win(&mut self, team: i64) {
        if !self.input.seats.iter().any(|it| i64::from(it.team()) == team) {
            return self
                .end(Outcome::default().ended_by_fault(format!("there is no team {team} to win")));
        }
        let result = |it| if i64::from(it) == team { SeatResult::Won } else { SeatResult::Lost };
        self.decide(EndReason::Victory, result);
    }

    /// Ends the match as a draw.
    #[func]
    fn draw(&mut self) {
        self.decide(EndReason::Draw, |_| SeatResult::Drew);
    }
}
