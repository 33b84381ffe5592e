//! Drawing a correction as a glide instead of a jump. Nothing here decides state.

use std::collections::BTreeMap;
use std::time::Duration;

/// What is left of a correction is dropped after this many half-lives, at about a thousandth.
const HALF_LIVES: f32 = 10.0;

/// What a rollback changed: two states at the same tick.
#[derive(Debug)]
pub struct Correction<'a, S> {
    pub(super) before: &'a S,
    pub(super) after: &'a S,
    pub(super) ticks: u64,
}

impl<'a, S> Correction<'a, S> {
    /// The state that was shown last.
    pub fn before(&self) -> &'a S {
        self.before
    }

    /// The state that should have been shown in its place.
    pub fn after(&self) -> &'a S {
        self.after
    }

    /// How many ticks were taken back.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }
}

/// Keeps things where they were drawn before a [`Correction`], and lets them glide to where they
/// are. `K` names a thing, and its position has `N` coordinates.
///
/// ```
/// use std::time::Duration;
/// use tercio_proto::Smoother;
///
/// let mut smoother = Smoother::new(Duration::from_millis(50));
/// smoother.correct("rival", [10.0, 0.0], [14.0, 0.0]);
/// assert_eq!(smoother.apply(&"rival", [14.0, 0.0]), [10.0, 0.0]);
/// smoother.advance(Duration::from_millis(50));
/// assert_eq!(smoother.apply(&"rival", [14.0, 0.0]), [12.0, 0.0]);
/// smoother.advance(Duration::from_secs(1));
/// assert_eq!(smoother.apply(&"rival", [14.0, 0.0]), [14.0, 0.0]);
/// ```
#[derive(Clone, Debug)]
pub struct Smoother<K, const N: usize> {
    half_life: Duration,
    snap_distance: f32,
    /// For each thing, how far off it is drawn, and for how many half-lives that has faded.
    offsets: BTreeMap<K, ([f32; N], f32)>,
}

impl<K: Ord, const N: usize> Smoother<K, N> {
    /// A smoother in which half of a correction shows after `half_life`.
    pub fn new(half_life: Duration) -> Self {
        Self { half_life, snap_distance: f32::INFINITY, offsets: BTreeMap::new() }
    }

    /// Has a thing jump if it would be drawn further off than this, as after a respawn.
    #[must_use]
    pub fn with_snap_distance(mut self, distance: f32) -> Self {
        self.snap_distance = distance;
        self
    }

    /// Notes that a thing was shown at `before` and should have been at `after`.
    pub fn correct(&mut self, key: K, before: [f32; N], after: [f32; N]) {
        if before == after {
            return;
        }
        let drawn = self.apply(&key, before);
        let offset = std::array::from_fn(|axis| drawn[axis] - after[axis]);
        if offset.iter().map(|part| part * part).sum::<f32>().sqrt() < self.snap_distance {
            self.offsets.insert(key, (offset, 0.0));
        } else {
            self.offsets.remove(&key);
        }
    }

    /// Lets a frame's time pass.
    pub fn advance(&mut self, elapsed: Duration) {
        let half_lives = elapsed.div_duration_f32(self.half_life);
        let share = (-half_lives).exp2();
        self.offsets.retain(|_, (offset, age)| {
            (*offset, *age) = (offset.map(|part| part * share), *age + half_lives);
            *age < HALF_LIVES
        });
    }

    /// Where to draw a thing that is at `position`.
    pub fn apply(&self, key: &K, position: [f32; N]) -> [f32; N] {
        let Some((offset, _)) = self.offsets.get(key) else { return position };
        std::array::from_fn(|axis| position[axis] + offset[axis])
    }
}
