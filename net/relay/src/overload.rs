//! Noticing that the busiest thread is nearly full, while those in play are still served well.

use std::time::Duration;

/// How often the thread's load is measured.
pub(crate) const SAMPLE_INTERVAL: Duration = Duration::from_millis(250);
/// How many players and spectators may start between two samples. A match costs little until it
/// starts, so each batch must show in the load before the next is let in.
const STARTS_PER_SAMPLE: i64 = 32;
/// With fewer connections, the load comes from the machine, and refusing clients would not help.
const MIN_CONNECTIONS: usize = 32;
/// The weight of a new sample, so that one hiccup is no overload.
const SMOOTHING: f64 = 0.35;
/// An overload ends when the load falls to this share of the limit.
const RELIEF: f64 = 0.85;

/// What the relay did between two samples.
pub(crate) struct Sample {
    /// The share of the time in which the thread had work, whether or not the system let it run.
    pub(crate) load: f64,
    pub(crate) connections: usize,
    pub(crate) has_running_matches: bool,
}

pub(crate) struct Overload {
    /// The load at which it sets in, or `None` if it never does.
    limit: Option<f64>,
    load: f64,
    is_overloaded: bool,
    starts_left: i64,
}

impl Overload {
    pub(crate) fn new(load_percent: u32) -> Self {
        let limit = (load_percent < 100).then(|| f64::from(load_percent) / 100.0);
        Self { limit, load: 0.0, is_overloaded: false, starts_left: STARTS_PER_SAMPLE }
    }

    pub(crate) fn load(&self) -> f64 {
        self.load
    }

    pub(crate) fn is_overloaded(&self) -> bool {
        self.is_overloaded
    }

    pub(crate) fn add(&mut self, sample: &Sample) {
        self.load += (sample.load.min(1.0) - self.load) * SMOOTHING;
        let can_suffer = sample.has_running_matches && sample.connections >= MIN_CONNECTIONS;
        let limit = self.limit.filter(|_| can_suffer).unwrap_or(f64::INFINITY);
        self.is_overloaded = self.load >= if self.is_overloaded { limit * RELIEF } else { limit };
        let starts = if sample.load < limit { STARTS_PER_SAMPLE } else { 0 };
        self.starts_left = self.starts_left.min(0) + starts;
    }

    /// Whether a match of so many players and spectators may start now.
    pub(crate) fn admit_start(&mut self, peers: usize) -> bool {
        let may_start = !self.is_overloaded && self.starts_left > 0;
        if may_start && self.limit.is_some() {
            self.starts_left -= peers as i64;
        }
        may_start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(loads: &[f64], connections: usize) -> Overload {
        let mut overload = Overload::new(75);
        for &load in loads {
            overload.add(&Sample { load, connections, has_running_matches: true });
        }
        overload
    }

    #[test]
    fn a_rush_of_lobbies_stops_starting_before_the_thread_is_full() {
        const CAPACITY: f64 = 400.0;
        let (mut overload, mut playing) = (Overload::new(75), 80);
        for _ in 0..100 {
            while overload.admit_start(8) {
                playing += 8;
            }
            let load = f64::from(playing) / CAPACITY;
            overload.add(&Sample { load, connections: 1_360, has_running_matches: true });
        }
        assert!(overload.is_overloaded() && (300..340).contains(&playing), "{playing}");
    }

    #[test]
    fn an_overload_needs_a_lasting_load_and_passes_with_it() {
        assert!(!after(&[0.2, 1.0, 1.0, 0.2], 100).is_overloaded());
        assert!(after(&[1.0; 4], 100).is_overloaded());
        assert!(!after(&[1.0, 1.0, 1.0, 1.0, 0.3, 0.3], 100).is_overloaded());
    }

    #[test]
    fn a_few_players_on_a_busy_machine_are_never_refused() {
        assert!(after(&[1.0; 50], 12).admit_start(4));
    }
}
