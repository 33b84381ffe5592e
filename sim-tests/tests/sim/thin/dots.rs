//! A game whose every position is known without running it.

use serde::{Deserialize, Serialize};
use tercio::lab::Hosting;
use tercio::math::{Fx, Pos};
use tercio::net::Settings;
use tercio::sync::{Replicated, Shown, Sight, StateSync, Viewer};
use tercio::{Game, Header, SetupError, Simulation, Start, Tick};

use super::support::{Match, cells, config};

pub const TICK_MS: f64 = 1_000.0 / 60.0;
/// Every tenth dot matters this much more than the rest.
pub const IMPORTANCE: u8 = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rules {
    pub dots: u32,
    /// Whether each dot bears the tick, so that it changes in every update.
    pub are_stamped: bool,
    /// Whether the dots fall ever faster.
    pub fall: bool,
}

pub const ONE_DOT: Rules = Rules { dots: 1, are_stamped: false, fall: false };

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Dots {
    pub ticks: u64,
    /// On a puppet, each dot's number, stamp and place.
    pub drawn: Vec<(u32, u64, Pos)>,
}

impl Dots {
    /// The ticks that had run when the first dot was where it is drawn.
    pub fn moment(&self) -> f64 {
        cells(self.drawn[0].2.x) * 8.0
    }
}

impl Simulation for Dots {
    const GAME: Game = Game::new("dots", 1);
    type Setup = Rules;
    type Command = ();
    type Input = u8;
    type Event = ();

    fn new(_: &Rules, _: &Start) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    fn step(&mut self, _: &mut Tick<'_, Self>) {
        self.ticks += 1;
    }
}

impl Replicated for Dots {
    type Entity = (u32, u64);
    type Notice = ();

    fn show(&self, rules: &Rules, _: Viewer, shown: &mut Vec<Shown<(u32, u64)>>) {
        let (ticks, stamp) = (self.ticks as i32, self.ticks * u64::from(rules.are_stamped));
        let y = if rules.fall { Fx::ratio(ticks * ticks, 2_048) } else { Fx::ZERO };
        shown.extend((0..rules.dots).map(|dot| {
            Shown::new(dot.into(), (dot, stamp))
                .at(Pos::new(Fx::ratio(ticks, 8), y))
                .with_importance(if dot % 10 == 0 { IMPORTANCE } else { 1 })
        }));
    }

    fn puppet(rules: &Rules, start: &Start) -> Result<Self, SetupError> {
        Self::new(rules, start)
    }

    fn mirror(&mut self, _: &Rules, sight: &Sight<'_, (u32, u64)>) {
        self.ticks = sight.ticks;
        self.drawn =
            sight.entities.iter().map(|it| (it.entity.0, it.entity.1, it.position)).collect();
    }
}

/// One player on a relay, with a turn for each of 60 ticks in a second.
pub fn alone(
    rules: &Rules,
    sync: StateSync<Dots>,
    link: &str,
    change: impl FnOnce(&mut Settings),
) -> Match<Dots> {
    let header = Header::of::<Dots>(rules, Start::new(1, 60).with_players(1));
    Match::new(config(header.with_ticks_per_turn(1), change), Hosting::Relay, sync, &[link])
        .started()
}
