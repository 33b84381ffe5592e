//! The tests that keep a game of your own deterministic:
//! `cargo test -p tercio --example determinism_test`

#![cfg(test)]

use std::error::Error;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tercio::check::{DeterminismCheck, Divergence};
use tercio::lab::{Fault, Hosting, Lab, NodeSpec, Typed};
use tercio::math::{Dice, Fx, Pos};
use tercio::net::{MatchConfig, Settings};
use tercio::{Game, Header, SeatId, SetupError, Simulation, Start, Tick};

/// Boats sail where they are sent, and fish once they are there.
///
/// With `FORGETFUL`, the game has a common bug: it does not rebuild a cache after loading.
#[derive(Clone, Serialize, Deserialize)]
struct Fishing<const FORGETFUL: bool = false> {
    boats: Vec<Boat>,
    dice: Dice,
    /// A cache, which is neither saved nor hashed.
    #[serde(skip)]
    total_catch: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Boat {
    at: Pos,
    goal: Pos,
    catch: u32,
}

impl<const FORGETFUL: bool> Simulation for Fishing<FORGETFUL> {
    const GAME: Game = Game::new("fishing", 1);
    type Setup = ();
    type Command = Pos;
    type Input = ();
    type Event = ();

    fn new(_: &(), start: &Start) -> Result<Self, SetupError> {
        let boats = vec![Boat::default(); start.seats().len()];
        Ok(Self { boats, dice: Dice::new(start.seed(), 0), total_catch: 0 })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        for order in tick.commands() {
            self.boats[order.seat().index()].goal = *order.command();
        }
        for boat in &mut self.boats {
            boat.at = boat.at.towards(boat.goal, Fx::HALF);
            // Fish grow scarce.
            if boat.at == boat.goal && self.dice.below(2 + self.total_catch) == 0 {
                boat.catch += 1;
                self.total_catch += 1;
            }
        }
    }

    fn restore(&mut self, _: &()) -> Result<(), SetupError> {
        if !FORGETFUL {
            self.total_catch = self.boats.iter().map(|boat| boat.catch).sum();
        }
        Ok(())
    }
}

fn somewhere(dice: &mut Dice) -> Pos {
    Pos::from_ints(dice.between(-5, 5), dice.between(-5, 5))
}

/// Plays random commands on the live state, a clone, a decoded copy and a second run at once.
fn play_at_random<S: Simulation<Setup = (), Command = Pos>>(seed: u64) -> Result<S, Divergence> {
    let mut check = DeterminismCheck::<S>::new((), &Start::new(seed, 20).with_players(2))?;
    let mut player = Dice::new(seed, 1);
    for round in 0..20 {
        check.command(SeatId(round % 2), somewhere(&mut player)).run(30)?;
    }
    Ok(check.state().clone())
}

#[test]
fn copies_of_the_game_stay_equal() -> Result<(), Divergence> {
    for seed in 0..10 {
        assert!(play_at_random::<Fishing>(seed)?.total_catch > 0);
    }
    Ok(())
}

#[test]
fn a_cache_that_is_not_rebuilt_is_caught() {
    let found = play_at_random::<Fishing<true>>(1).err().expect("the bug goes unnoticed");
    assert!(found.diff().to_string().contains(".catch"), "{found}");
}

/// Run this one on every platform that you ship. If it fails after a change, old replays will too.
#[test]
fn the_hash_is_the_one_that_was_shipped() -> Result<(), Divergence> {
    let hash = play_at_random::<Fishing>(1)?.state_hash();
    assert_eq!(
        hash.to_string(),
        "92258b78e9b5630ce52434313c4cee4875bf0bf34bcfb20f10feb89f265e0480"
    );
    Ok(())
}

/// A minute of the real protocol in virtual time, in which one player restarts from a snapshot.
#[test]
fn peers_agree_through_loss_and_a_crash() -> Result<(), Box<dyn Error>> {
    let header = Header::of::<Fishing>(&(), Start::new(1, 20).with_players(3));
    let config = MatchConfig::new(header.with_limit_seconds(60), Settings::default());
    let mut lab = Lab::new(config, Hosting::Relay, |node| {
        let mut player = Dice::new(node.index() as u64, 1);
        Typed::<Fishing>::new(0, move |_, hand| {
            if player.below(20) == 0 {
                hand.command(somewhere(&mut player));
            }
        })
    })?;
    lab.add(NodeSpec::player("delay=20".parse()?));
    lab.add(NodeSpec::player("delay=60,jitter=20,loss=5%".parse()?));
    let unlucky = lab.add(NodeSpec::player("delay=40".parse()?));
    lab.plan(Duration::from_secs(40), Fault::Crash(unlucky, Some(Duration::from_secs(3))));
    lab.run_to_end(Duration::from_secs(120))?;

    for node in lab.peers() {
        let report = lab.peer(node).ok_or("a player is gone")?.report();
        assert_eq!((report.turns, report.desyncs), (600, 0));
    }
    Ok(())
}
