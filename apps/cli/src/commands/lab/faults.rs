//! The `--fault` flag.

use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use tercio::lab::{Direction, Fault, GameLoop, Lab, NodeId};

use crate::failure::{Failure, Result};

const MAX_SECONDS: f64 = 86_400.0;
/// How many turns the journal of a crashed relay has lost.
const LOST_TURNS: usize = 10;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Outage,
    Mute,
    Deaf,
    Crash,
    Freeze,
    Suspend,
    ClockJump,
    Hang,
    Move,
    Forget,
    Quit,
    RelayCrash,
    Slow,
    Poll,
    Drift,
}

impl Kind {
    /// The keys that it needs, and those that it may have.
    fn keys(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Outage
            | Self::Mute
            | Self::Deaf
            | Self::Freeze
            | Self::Suspend
            | Self::ClockJump
            | Self::Hang => (&["player", "at", "for"], &[]),
            Self::Crash => (&["player", "at"], &["for"]),
            Self::Move | Self::Forget | Self::Quit => (&["player", "at"], &[]),
            Self::RelayCrash => (&["at", "for"], &[]),
            Self::Slow | Self::Poll => (&["player", "ms"], &["at"]),
            Self::Drift => (&["player", "ppm"], &[]),
        }
    }
}

#[derive(Clone)]
pub struct FaultFlag {
    kind: Kind,
    players: Vec<usize>,
    at: Duration,
    length: Option<Duration>,
    ppm: i32,
}

impl FromStr for FaultFlag {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let mut parts = text.split([',', ':']).map(str::trim).filter(|part| !part.is_empty());
        let name = parts.next().unwrap_or("");
        let kind = Kind::from_str(name, true)
            .map_err(|_| format!("{name:?} is no kind of fault; see --help"))?;
        let mut fault =
            Self { kind, players: Vec::new(), at: Duration::ZERO, length: None, ppm: 0 };
        let (needed, optional) = kind.keys();
        let mut missing = needed.to_vec();
        for part in parts {
            let pair = part.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
            let known = pair.filter(|(key, _)| needed.contains(key) || optional.contains(key));
            let keys = || [needed, optional].concat().join("=, ");
            let (key, value) =
                known.ok_or_else(|| format!("{name} takes {}=, not {part:?}", keys()))?;
            fault.set(key, value).ok_or_else(|| format!("{value:?} is out of range for {key}"))?;
            missing.retain(|needed| *needed != key);
        }
        missing.first().map_or(Ok(fault), |key| Err(format!("{name} needs {key}=")))
    }
}

impl FaultFlag {
    fn set(&mut self, key: &str, value: &str) -> Option<()> {
        let time = |unit: &str, scale: f64| {
            let seconds = value.trim_end_matches(unit).parse::<f64>().ok()? * scale;
            (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
        };
        match key {
            "player" => {
                self.players =
                    value.split('+').map(|seat| seat.trim().parse().ok()).collect::<Option<_>>()?
            }
            "at" => self.at = time("s", 1.0)?,
            "for" => self.length = Some(time("s", 1.0)?),
            "ms" => self.length = Some(time("ms", 1e-3)?),
            _ => self.ppm = value.parse().ok().filter(|ppm| (-100_000..=100_000).contains(ppm))?,
        }
        Some(())
    }

    /// When it is over.
    pub fn end(&self) -> Duration {
        self.at + self.length.unwrap_or_default()
    }

    pub fn plan<G: GameLoop>(&self, lab: &mut Lab<G>, players: &[NodeId]) -> Result<()> {
        let node = |seat: &usize| {
            players.get(*seat).copied().ok_or_else(|| {
                Failure::input(format!("a --fault names player {seat}, who is not in the match"))
            })
        };
        let nodes = self.players.iter().map(node).collect::<Result<Vec<_>>>()?;
        let length = self.length.unwrap_or_default();
        let each = |fault: &dyn Fn(NodeId) -> Fault| nodes.iter().copied().map(fault).collect();
        let faults: Vec<_> = match self.kind {
            Kind::Outage => vec![Fault::Partition(nodes, Direction::Both, length)],
            Kind::Mute => vec![Fault::Partition(nodes, Direction::Outward, length)],
            Kind::Deaf => vec![Fault::Partition(nodes, Direction::Inward, length)],
            Kind::RelayCrash if lab.relay().is_none() && !lab.has_meeting_place() => {
                return Err(Failure::input(
                    "with --host player and no routers there is no relay; crash player 0 instead",
                ));
            }
            Kind::RelayCrash => {
                vec![Fault::RelayCrash { downtime: length, lost_turns: LOST_TURNS }]
            }
            Kind::Crash => each(&|node| Fault::Crash(node, self.length)),
            Kind::Freeze => each(&|node| Fault::Freeze(node, length)),
            Kind::Suspend => each(&|node| Fault::Suspend(node, length)),
            Kind::ClockJump => each(&|node| Fault::ClockJump(node, length)),
            Kind::Hang => each(&|node| Fault::Hang(node, length)),
            Kind::Move => each(&Fault::Move),
            Kind::Forget => each(&Fault::ForgetMappings),
            Kind::Quit => each(&Fault::Quit),
            Kind::Slow => each(&|node| Fault::TickCost(node, length)),
            Kind::Poll => each(&|node| Fault::FrameInterval(node, length)),
            Kind::Drift => Vec::new(),
        };
        faults.into_iter().for_each(|fault| lab.plan(self.at, fault));
        Ok(())
    }
}

/// How many millionths a player's clock runs fast.
pub fn drift(faults: &[FaultFlag], seat: usize) -> i32 {
    let last = faults
        .iter()
        .rev()
        .find(|fault| fault.kind == Kind::Drift && fault.players.contains(&seat));
    last.map_or(0, |fault| fault.ppm)
}
