//! Seeded random numbers that are the same on every machine and in every release.

use std::fmt;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Fx;

/// Dice to keep in a game's state, one set for each purpose.
///
/// The words are the ChaCha8 key stream whose key is the seed in little-endian order, padded with
/// zeros, and whose nonce is the stream. How each method turns words into a result never changes.
/// Dice are stored as their seed, stream and position.
///
/// ```
/// use tercio_core::{Dice, Fx};
///
/// let mut combat = Dice::new(42, 0);
/// let damage = combat.between(8, 12) * if combat.chance(Fx::ratio(15, 100)) { 2 } else { 1 };
/// assert!((8..=24).contains(&damage));
/// ```
#[derive(Clone)]
pub struct Dice {
    seed: u64,
    words: ChaCha8Rng,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Dice")]
struct Stored {
    seed: u64,
    stream: u64,
    /// How many words have been drawn.
    position: u64,
}

impl Dice {
    /// Dice for a seed. Different streams of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Dice {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(stream);
        Dice { seed, words }
    }

    /// The next word.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.words.next_u32()
    }

    /// One of `0..n`, each equally likely, or 0 if `n` is 0. Draws at least one word.
    #[inline]
    pub fn below(&mut self, n: u32) -> u32 {
        // Lemire's method: multiply, and reject the few words that would favour some results.
        loop {
            let product = u64::from(self.next_u32()) * u64::from(n);
            if product as u32 >= n || product as u32 >= n.wrapping_neg() % n {
                return (product >> 32) as u32;
            }
        }
    }

    /// A whole number from `lo` to `hi` inclusive, each equally likely. The ends may be swapped.
    #[inline]
    pub fn between(&mut self, lo: i32, hi: i32) -> i32 {
        let above = match lo.abs_diff(hi).checked_add(1) {
            Some(count) => self.below(count),
            None => self.next_u32(),
        };
        lo.min(hi).wrapping_add_unsigned(above)
    }

    /// True with the given probability: never at 0 or less, always at 1 or more. Draws one word.
    #[inline]
    pub fn chance(&mut self, probability: Fx) -> bool {
        ((self.next_u32() >> 16) as i32) < probability.to_bits()
    }

    /// Puts `items` in a random order, each order equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for count in (2..=u32::try_from(items.len()).unwrap_or(u32::MAX)).rev() {
            items.swap(count as usize - 1, self.below(count) as usize);
        }
    }

    /// How many words have been drawn.
    pub fn position(&self) -> u64 {
        self.words.get_word_pos() as u64
    }

    fn stored(&self) -> Stored {
        Stored { seed: self.seed, stream: self.words.get_stream(), position: self.position() }
    }
}

impl Serialize for Dice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Dice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Dice, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let mut dice = Dice::new(stored.seed, stored.stream);
        dice.words.set_word_pos(stored.position.into());
        Ok(dice)
    }
}

impl PartialEq for Dice {
    fn eq(&self, other: &Dice) -> bool {
        self.stored() == other.stored()
    }
}

impl Eq for Dice {}

impl fmt::Debug for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stored { seed, stream, position } = self.stored();
        write!(f, "Dice {{ seed: {seed}, stream: {stream}, position: {position} }}")
    }
}
