//! The draws that the lab makes.

use std::ops::RangeInclusive;

use tercio_core::Dice;

pub(crate) struct Random(Dice);

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Dice::new(seed, stream))
    }

    pub fn next(&mut self) -> u64 {
        u64::from(self.0.next_u32()) << 32 | u64::from(self.0.next_u32())
    }

    pub fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        let choices = u128::from(range.end().saturating_sub(*range.start())) + 1;
        range.start() + ((u128::from(self.next()) * choices) >> 64) as u64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        probability > 0.0 && f64::from(self.0.next_u32()) < probability * 2_f64.powi(32)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len() as u32) as usize]
    }
}
