//! A peer's figures.

use std::collections::BTreeMap;

use tercio_core::{SeatId, StateHash};

use crate::time::{MS, Micros};

/// How a match has gone on one peer so far.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Its seat, or `None` for a spectator.
    pub player: Option<SeatId>,
    /// The turns that it has played.
    pub turns: u64,
    /// The latest hash of its state.
    pub final_hash: Option<StateHash>,
    /// Commands that it accepted from its game.
    pub commands_sent: u64,
    /// Those that it has seen run.
    pub commands_executed: u64,
    /// Those still on their way.
    pub commands_pending: u64,
    /// Those dropped as too old.
    pub commands_expired: u64,
    /// Those that ran in a later turn than they were meant for.
    pub commands_merged: u64,
    /// Changes of input that did the same.
    pub inputs_merged: u64,
    /// The median time from giving a command or changing an input to the tick that shows it.
    pub latency_p50_ms: Option<u64>,
    /// The 99th percentile of the same.
    pub latency_p99_ms: Option<u64>,
    /// How long the game stood still or slowed down for the network. Pauses do not count.
    pub stall_ms: u64,
    /// Bytes sent, including those of a host within it.
    pub bytes_up: u64,
    /// Bytes received.
    pub bytes_down: u64,
    /// How often a host let it in again.
    pub reconnects: u64,
    /// The desyncs that it has heard of, on any peer.
    pub desyncs: u64,
    /// How often its own state was put right.
    pub repairs: u64,
    /// How often it took back ticks that it had run: their guess was wrong, or their turns were
    /// replaced.
    pub rollbacks: u64,
    /// How many ticks it took back for a wrong guess.
    pub rollback_ticks: u64,
    /// How many of the ticks that it shows now are not confirmed.
    pub predicted_ticks: u64,
}

/// The figures as they are counted.
#[derive(Default)]
pub(super) struct Stats {
    /// Those that need no working out.
    pub counts: Report,
    pub stall: Micros,
    /// The longest latency since the game last took it.
    pub last_latency: Option<Micros>,
    latencies: Latencies,
}

impl Stats {
    pub fn add_latency(&mut self, latency: Micros) {
        self.latencies.add(latency);
        self.last_latency = self.last_latency.max(Some(latency));
    }

    pub fn report(&self, player: Option<SeatId>) -> Report {
        let Report { commands_sent, commands_executed, commands_expired, .. } = self.counts;
        Report {
            player,
            commands_pending: commands_sent - commands_executed - commands_expired,
            latency_p50_ms: self.latencies.percentile(50),
            latency_p99_ms: self.latencies.percentile(99),
            stall_ms: (self.stall / MS) as u64,
            ..self.counts.clone()
        }
    }
}

/// Counts of latencies in milliseconds, rounded up to three digits so that there are few.
#[derive(Default)]
struct Latencies(BTreeMap<u64, u64>);

impl Latencies {
    fn add(&mut self, latency: Micros) {
        let ms = ((latency.max(0) + MS / 2) / MS) as u64;
        let unit = 10_u64.pow(ms.max(1).ilog10().saturating_sub(2));
        *self.0.entry(ms.next_multiple_of(unit)).or_default() += 1;
    }

    fn percentile(&self, percent: u64) -> Option<u64> {
        let mut wanted = (self.0.values().sum::<u64>() * percent).div_ceil(100);
        self.0.iter().find_map(|(ms, count)| {
            wanted = wanted.saturating_sub(*count);
            (wanted == 0).then_some(*ms)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_a_latency_that_was_seen() {
        let mut latencies = Latencies::default();
        assert_eq!(latencies.percentile(50), None);
        (1..=200).chain([12_345; 3]).for_each(|ms| latencies.add(ms * MS));
        assert_eq!((latencies.percentile(50), latencies.percentile(99)), (Some(102), Some(12_400)));
    }
}
