//! The flags that describe a match.

use std::path::PathBuf;

use clap::builder::{EnumValueParser, TypedValueParser};
use clap::{ValueEnum, value_parser};
use tercio::net::{Late, Settings, SyncMode};
use tercio::{Header, Seat, Start};

use super::seats::{self, SeatOption};
use crate::failure::{Failure, Result};
use crate::game::{GameName, Launchable};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Match options")]
pub struct MatchFlags {
    /// The game [default: rts]
    #[arg(long, value_enum, ignore_case = true)]
    pub game: Option<GameName>,

    #[command(flatten)]
    pub content: ContentFlags,

    /// Seats in the match
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u16).range(1..=16))]
    pub players: u16,

    /// Deal the seats into this many teams, in turn [default: each on its own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=16))]
    teams: Option<u16>,

    /// A seat's option, as in 1:faction=corsair or 1:skill=hard (easy, normal or hard); it may repeat
    #[arg(long = "seat", value_name = "SEAT:KEY=VALUE")]
    pub seat_options: Vec<SeatOption>,

    /// An option of a custom game, as in difficulty=hard; it may repeat
    #[arg(long = "custom-option", value_name = "KEY=VALUE", value_parser = SeatOption::of_match)]
    custom_options: Vec<SeatOption>,

    /// The seed of the dice and of a generated map [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How the players' games are kept in step
    #[arg(long, ignore_case = true, default_value = "lockstep", value_parser = named::<SyncName, SyncMode>())]
    pub sync: SyncMode,

    /// What a relay does about a late player
    #[arg(long, ignore_case = true, default_value = "merge", value_parser = named::<LateName, Late>())]
    pub late: Late,

    /// A fixed input delay [default: adaptive; 2 under rollback]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(Settings::MAX_DELAY_TICKS)))]
    pub delay_ticks: Option<u32>,
}

// The flags from which a game makes its setup.
#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct ContentFlags {
    /// A Moving AI .map or Tiled file; it travels to the other peers [default: generated from the seed]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// A TOML rules file; it travels to the other peers [default: built in]
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,

    /// A custom game: a folder with a map, rules.toml and script.rhai, or tower_defence, lane_battle
    /// or frenzy; it travels to the other peers
    #[arg(long, value_name = "DIR", conflicts_with_all = ["map", "rules"])]
    pub custom: Option<PathBuf>,

    /// Extra soldiers for each player at the start
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub army: u32,
}

impl MatchFlags {
    /// The seed that was given, or a new random one.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| random_seed(self.sync))
    }

    /// Checks the flags against each other, and reads the map and rules.
    pub fn content<G: Launchable>(&self) -> Result<G::Content> {
        if self.teams > Some(self.players) {
            return Err(Failure::input("there are more --teams than --players"));
        }
        let content = G::content(&self.content)?;
        self.seats::<G>(&content).map(|_| content)
    }

    /// A player's seat for each number, with its team and its options.
    fn seats<G: Launchable>(&self, content: &G::Content) -> Result<Vec<Seat>> {
        let teams = G::teams(content).or(self.teams).unwrap_or(self.players);
        if self.teams.is_some_and(|asked| asked != teams) {
            return Err(Failure::input("this game sets its own teams; leave out --teams"));
        }
        let seat = |number| Seat::new(format!("Player {number}"), number % teams);
        let mut all: Vec<_> = (0..self.players).map(seat).collect();
        seats::apply_to_match(&self.custom_options, &G::match_choices(content), &mut all[0])?;
        seats::apply(&self.seat_options, &G::seat_choices(content), &mut all).map(|()| all)
    }

    /// A match in which each seat is a player's, unless `edit_seat` changes it.
    pub fn header<G: Launchable>(
        &self,
        content: &G::Content,
        seed: u64,
        edit_seat: impl Fn(u16, Seat) -> Seat,
    ) -> Result<Header> {
        let seats = (0..).zip(self.seats::<G>(content)?);
        let seats = seats.map(|(number, seat)| edit_seat(number, seat));
        let start = Start::new(seed, G::TICK_RATE).with_seats(seats);
        Ok(Header::of::<G>(&G::setup(content, &start)?, start))
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.sync, settings.late) = (self.sync, self.late);
        settings.delay_ticks = self.delay_ticks;
        settings
    }
}

/// Under state sync the seed must be too long to find by generating maps, and still exact in JSON.
pub fn random_seed(sync: SyncMode) -> u64 {
    let bits = if sync == SyncMode::State { 53 } else { 32 };
    #[cfg(not(target_arch = "wasm32"))]
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    #[cfg(target_arch = "wasm32")]
    let random = u64::from_le_bytes(tercio::web::random_bytes());
    random >> (64 - bits)
}

/// Parses one of the names of `N` as the value that it stands for.
fn named<N, T>() -> impl TypedValueParser<Value = T>
where
    N: ValueEnum + Send + Sync + 'static,
    T: From<N> + Clone + Send + Sync + 'static,
{
    EnumValueParser::<N>::new().map(T::from)
}

#[derive(Clone, ValueEnum)]
enum SyncName {
    /// Everyone runs the same confirmed turns
    Lockstep,
    /// Everyone runs ahead on a guess, and corrects it
    Rollback,
    /// A referee alone simulates, and sends what each player may see
    State,
}

impl From<SyncName> for SyncMode {
    fn from(name: SyncName) -> Self {
        match name {
            SyncName::Lockstep => Self::Lockstep,
            SyncName::Rollback => Self::Rollback,
            SyncName::State => Self::State,
        }
    }
}

#[derive(Clone, ValueEnum)]
enum LateName {
    /// The late commands join the next turn
    Merge,
    /// Everyone waits, as in classic lockstep
    Wait,
}

impl From<LateName> for Late {
    fn from(name: LateName) -> Self {
        match name {
            LateName::Merge => Self::Merge,
            LateName::Wait => Self::Wait,
        }
    }
}

#[test]
fn a_referees_random_seed_is_too_long_to_guess() {
    let longest = (0..8).map(|_| random_seed(SyncMode::State)).max().unwrap();
    assert!((1 << 40..1 << 53).contains(&longest));
}
