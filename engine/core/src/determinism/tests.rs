//! One small game, with one classic bug switched on at a time.
#![allow(clippy::disallowed_types, reason = "a hash map is one of the planted bugs")]

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Deserialize;

use super::*;
use crate::{Game, SetupError, StateHash};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Bug {
    #[default]
    None,
    Global,
    HashMap,
    CacheNotRebuilt,
    CacheInHash,
    CacheInEvent,
    SkippedInCommand,
    SkippedInSetup,
}

#[derive(Clone, Serialize, Deserialize)]
struct Setup {
    bug: Bug,
    #[serde(skip)]
    bonus: i32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Push {
    by: i32,
    #[serde(skip)]
    boost: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Cart {
    bug: Bug,
    place: i32,
    cargo: HashMap<u8, u8>,
    #[serde(skip)]
    cached_place: i32,
    #[serde(skip)]
    steps_seen: u32,
}

impl Simulation for Cart {
    const GAME: Game = Game::new("cart", 1);
    type Setup = Setup;
    type Command = Push;
    type Input = i8;
    type Event = u32;

    fn new(setup: &Setup, _: &Start) -> Result<Self, SetupError> {
        let place = if setup.bug == Bug::SkippedInSetup { setup.bonus } else { 0 };
        Ok(Self { bug: setup.bug, place, ..Self::default() })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        self.place = self.cached_place + i32::from(tick.input(SeatId(1)));
        for push in tick.commands().iter().map(Issued::command) {
            self.place += push.by + if self.bug == Bug::SkippedInCommand { push.boost } else { 0 };
        }
        match self.bug {
            Bug::Global => self.place += CALLS.fetch_add(1, Ordering::Relaxed) as i32,
            Bug::HashMap => self.cargo.extend((0..50).map(|key| (key, 1))),
            Bug::CacheInEvent => tick.emit(self.steps_seen),
            _ => {}
        }
        self.cached_place = self.place;
        self.steps_seen += 1;
    }

    fn state_hash(&mut self) -> StateHash {
        StateHash::of_value(&(
            self.place,
            (self.bug == Bug::CacheInHash).then_some(self.steps_seen),
        ))
    }

    fn restore(&mut self, _: &Setup) -> Result<(), SetupError> {
        if self.bug != Bug::CacheNotRebuilt {
            self.cached_place = self.place;
        }
        Ok(())
    }
}

fn play(bug: Bug) -> Result<i32, Divergence> {
    let start = Start::new(1, 20).with_players(2);
    let mut check = DeterminismCheck::<Cart>::new(Setup { bug, bonus: 9 }, &start)?;
    check.run(3)?;
    check.command(SeatId(0), Push { by: 100, boost: 7 }).input(SeatId(1), -2).run(10)?;
    Ok(check.state().place)
}

#[track_caller]
fn finds(bug: Bug, beginning: &str) {
    let found = play(bug).unwrap_err().to_string();
    assert!(found.starts_with(beginning), "{found}");
}

#[test]
fn a_sound_game_passes_with_its_commands_and_held_inputs() {
    assert_eq!(play(Bug::None), Ok(80));
}

#[test]
fn a_global_shows_in_the_clone() {
    finds(Bug::Global, "after 1 ticks, a clone differs from the live state:\nplace: 1, expected 0");
}

#[test]
fn a_hash_map_shows_by_the_order_of_its_keys() {
    assert_eq!(play(Bug::HashMap).unwrap_err().diff().differences()[0].path(), "cargo.keys()");
}

#[test]
fn a_cache_that_matters_shows_in_the_decoded_copy() {
    let differs =
        "after 5 ticks, a decoded copy differs from the live state:\nplace: -2, expected 96";
    finds(Bug::CacheNotRebuilt, differs);
    finds(Bug::CacheInHash, "after 2 ticks, a decoded copy has the same fields but another hash");
    finds(Bug::CacheInEvent, "after 2 ticks, a decoded copy gives other events");
}

#[test]
fn data_that_never_reaches_other_peers_shows() {
    finds(Bug::SkippedInCommand, "after 4 ticks, a decoded copy differs");
    finds(Bug::SkippedInSetup, "after 0 ticks, a second run from the start differs");
}
