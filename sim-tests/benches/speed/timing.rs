//! Times a scene tick by tick, with a hash after every turn, as a client runs it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tercio::rts::{Extension, Phase, Scene};
use tercio::{Simulation, StateHash};

#[derive(Default)]
pub struct Timing {
    pub ticks: Vec<Duration>,
    unit_ticks: u64,
    phases: BTreeMap<Phase, Duration>,
    hashing: Duration,
    pub hash: StateHash,
}

impl Timing {
    /// Plays `ticks` ticks. `before` may give commands for each, and is not timed.
    pub fn of<E: Extension>(
        mut scene: Scene<E>,
        ticks: u32,
        mut before: impl FnMut(&mut Scene<E>),
    ) -> Self {
        let mut timing = Self::default();
        for tick in 1..=ticks {
            timing.unit_ticks += scene.rts().view_all().unit_count() as u64;
            before(&mut scene);
            let began = Instant::now();
            let mut mark = began;
            scene.step_in_phases(|phase| {
                let now = Instant::now();
                *timing.phases.entry(phase).or_default() += now - std::mem::replace(&mut mark, now);
            });
            if tick % 2 == 0 {
                timing.hash = scene.rts_mut().state_hash();
                timing.hashing += mark.elapsed();
            }
            timing.ticks.push(began.elapsed());
        }
        timing
    }

    /// The same work done `runs` times, keeping each tick's best time: other programs only ever add to it.
    pub fn best_of(runs: usize, run: impl Fn() -> Self) -> Self {
        let faster = |a: Self, b: Self| {
            assert_eq!(a.hash, b.hash, "two runs of one workload differ");
            let ticks = a.ticks.iter().zip(&b.ticks).map(|(a, b)| *a.min(b)).collect();
            Self { ticks, ..if a.total() < b.total() { a } else { b } }
        };
        (0..runs).map(|_| run()).reduce(faster).expect("there is at least one run")
    }

    pub fn total(&self) -> Duration {
        self.phases.values().sum::<Duration>() + self.hashing
    }

    fn per_unit(&self, time: Duration) -> f64 {
        time.as_secs_f64() * 1e9 / self.unit_ticks as f64
    }

    /// Nanoseconds per unit and tick, over the fastest whole run.
    pub fn cost(&self) -> f64 {
        self.per_unit(self.total())
    }

    pub fn worst(&self) -> Duration {
        self.ticks.iter().copied().max().unwrap_or_default()
    }

    pub fn worst_over_median(&self) -> f64 {
        let mut ticks = self.ticks.clone();
        ticks.sort_unstable();
        ticks[ticks.len() - 1].as_secs_f64() / ticks[ticks.len() / 2].as_secs_f64()
    }

    /// Each phase's name and nanoseconds per unit and tick.
    pub fn breakdown(&self) -> Vec<(String, f64)> {
        let phases = self.phases.iter().map(|(phase, time)| (format!("{phase:?}"), *time));
        phases
            .chain([("Hash".to_owned(), self.hashing)])
            .map(|(name, time)| (name, self.per_unit(time)))
            .collect()
    }
}
