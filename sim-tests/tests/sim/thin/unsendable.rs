//! A game whose types would not decode is told so, and does not play on in silence.

use serde::{Deserialize, Serialize};
use tercio::lab::{Hosting, Lab, NodeSpec, Typed};
use tercio::net::Event;
use tercio::sync::{Replicated, Shown, Sight, StateSync, Viewer};
use tercio::{Game, Header, Occupant, Seat, SetupError, Simulation, Start, Tick};

use super::support::*;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Flag {
    Raised,
}

/// Its setup says whether it shows a flag.
#[derive(Clone, Serialize, Deserialize)]
struct Pole;

impl Simulation for Pole {
    const GAME: Game = Game::new("pole", 1);
    type Setup = bool;
    type Command = Flag;
    type Input = ();
    type Event = ();

    fn new(_: &bool, _: &Start) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn step(&mut self, _: &mut Tick<'_, Self>) {}
}

impl Replicated for Pole {
    type Entity = Flag;
    type Notice = ();

    fn show(&self, has_flag: &bool, _: Viewer, shown: &mut Vec<Shown<Flag>>) {
        shown.extend(has_flag.then(|| Shown::new(0, Flag::Raised)));
    }

    fn puppet(_: &bool, _: &Start) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn mirror(&mut self, _: &bool, _: &Sight<'_, Flag>) {}
}

fn header(has_flag: bool) -> Header {
    let seats = [Seat::new("Ann", 0), Seat::new("Bot", 1).with_occupant(Occupant::Bot)];
    Header::of::<Pole>(&has_flag, Start::new(1, 20).with_seats(seats))
}

#[test]
fn a_tagged_entity_or_command_of_a_bot_ends_the_match_with_the_cause() {
    let with_bot = StateSync::new().with_bots(|_, _| {
        |_: &_, hand: &mut tercio::sync::BotHand<Pole>| hand.command(Flag::Raised)
    });
    for (has_flag, sync) in [(true, StateSync::<Pole>::new()), (false, with_bot)] {
        let config = config(header(has_flag), |_| {});
        let mut game = Match::new(config, Hosting::Relay, sync, &["delay=30"]);
        game.lab.run_to_end(seconds(20)).unwrap();
        let says_why = |event: &Event| match event {
            Event::Denied(why) => why.contains("Flag cannot be sent"),
            _ => false,
        };
        assert!(game.lab.events(game.players[0]).iter().any(|(_, event)| says_why(event)));
    }
}

#[test]
#[should_panic = "Flag cannot be sent"]
fn a_tagged_command_fails_a_run_of_the_lab() {
    let player = |_| {
        Typed::<Pole>::new(1, |_, hand| hand.command(Flag::Raised))
            .with_state_sync(StateSync::new())
    };
    let mut lab = Lab::new(config(header(false), |_| {}), Hosting::Relay, player).unwrap();
    lab.add(NodeSpec::player("delay=30".parse().unwrap()));
    lab.run_for(seconds(5));
}
