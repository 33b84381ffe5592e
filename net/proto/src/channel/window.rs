//! A stretch of a numbered sequence.

use std::collections::VecDeque;
use std::ops::Range;

use crate::wire::Run;

/// The values numbered from `base` up to `end`.
#[derive(Clone, Debug)]
pub(crate) struct Window<T> {
    base: u64,
    values: VecDeque<T>,
}

impl<T> Default for Window<T> {
    fn default() -> Self {
        Self::starting_at(0)
    }
}

impl<T> Window<T> {
    pub fn starting_at(base: u64) -> Self {
        Self { base, values: VecDeque::new() }
    }

    pub fn base(&self) -> u64 {
        self.base
    }

    pub fn end(&self) -> u64 {
        self.base.saturating_add(self.len())
    }

    pub fn len(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn range(&self) -> Range<u64> {
        self.base..self.end()
    }

    pub fn get(&self, number: u64) -> Option<&T> {
        self.values.get(usize::try_from(number.checked_sub(self.base)?).ok()?)
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut T> {
        self.values.get_mut(usize::try_from(number.checked_sub(self.base)?).ok()?)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.values.iter()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut()
    }

    /// Holds these values from `base` on, in place of all others.
    pub fn replace(&mut self, base: u64, values: impl IntoIterator<Item = T>) {
        self.base = base;
        self.values.clear();
        self.values.extend(values);
    }

    pub fn last(&self) -> Option<&T> {
        self.values.back()
    }

    pub fn push(&mut self, value: T) {
        self.values.push_back(value);
    }

    /// Takes the first value, if its number is below `limit`.
    pub fn pop_before(&mut self, limit: u64) -> Option<(u64, T)> {
        if self.base >= limit {
            return None;
        }
        let value = self.values.pop_front()?;
        self.base += 1;
        Some((self.base - 1, value))
    }

    /// Forgets everything before `base`, even if that has not arrived.
    pub fn advance(&mut self, base: u64) {
        while self.pop_before(base).is_some() {}
        self.base = self.base.max(base);
    }

    /// Forgets everything from `end` on.
    pub fn truncate(&mut self, end: u64) {
        self.values.truncate(end.saturating_sub(self.base).min(self.len()) as usize);
    }

    /// Appends what is new in `run`, for as long as `admit` allows. Returns whether it had to leave
    /// anything, which the sender must then send again.
    pub fn accept(&mut self, run: Run<T>, mut admit: impl FnMut(&Self, &T) -> bool) -> bool {
        let Some(known) = self.end().checked_sub(run.first) else { return true };
        for value in run.values.into_iter().skip(usize::try_from(known).unwrap_or(usize::MAX)) {
            if !admit(self, &value) {
                return true;
            }
            self.push(value);
        }
        false
    }

    pub fn run<U>(&self, range: Range<u64>, map: impl Fn(&T) -> U) -> Run<U> {
        Run { first: range.start, values: range.filter_map(|n| self.get(n)).map(map).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_skipped_and_gaps_refused_wherever_the_numbers_start() {
        for base in [0, (1 << 15) - 2, (1 << 16) - 2, (1 << 31) - 2, (1 << 32) - 2] {
            let mut window = Window::starting_at(base);
            let mut accept = |first: u64, values: &[u8]| {
                window.accept(Run { first, values: values.to_vec() }, |window, _| window.len() < 4)
            };
            assert!(!accept(base, &[1, 2]));
            assert!(accept(base + 3, &[4]));
            assert!(!accept(base + 1, &[2, 3]));
            assert!(accept(base, &[1, 2, 3, 4, 5]));
            assert_eq!(window.run(window.range(), |value| *value).values, [1, 2, 3, 4]);
        }
    }
}
