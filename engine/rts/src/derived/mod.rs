//! Data that is derived from the state when a phase asks for it.
//!
//! Nobody invalidates any of it. Each piece remembers the [`Revision`]s of its inputs, and the
//! parts of the state raise those themselves. None of it changes a result, so a clone starts
//! without it.

mod circles;
mod index;
mod surroundings;
mod targets;
mod tiles;

pub(crate) use index::{Nearby, UnitIndex};
pub(crate) use surroundings::Surroundings;
pub(crate) use targets::TargetQuery;
pub(crate) use tiles::TILE_SHIFT;

use crate::space::Painter;
use crate::store::Revision;

#[derive(Default)]
pub(crate) struct Derived {
    pub index: UnitIndex,
    /// What the crowd was last moved from. If that step moved nobody, the next would not either.
    pub last_motion: Memo<[Revision; 3]>,
    /// What the fog was last drawn from.
    pub last_fog: Memo<(Revision, [Revision; 2])>,
    /// One for each team that has fog.
    pub painters: Vec<Painter>,
}

impl Derived {
    /// Forgets every result, for when the whole state is replaced. The memory is kept.
    pub fn reset(&mut self) {
        self.index.reset();
        (self.last_motion, self.last_fog) = Default::default();
        self.painters.iter_mut().for_each(Painter::reset);
    }
}

impl Clone for Derived {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.reset();
    }
}

/// Remembers the inputs with which some work was last done, so that it is not done twice.
#[derive(Default)]
pub(crate) struct Memo<T>(Option<T>);

impl<T: Copy + PartialEq> Memo<T> {
    pub fn inputs(&self) -> Option<T> {
        self.0
    }

    /// Records `inputs`. Returns whether they are new, in which case the caller must do the work.
    pub fn update(&mut self, inputs: T) -> bool {
        let is_new = self.0.as_ref() != Some(&inputs);
        self.0 = Some(inputs);
        is_new
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::Fx;

    use crate::testing::{at, spawn, world};

    #[test]
    fn a_world_that_is_overwritten_drops_its_index_even_at_equal_revisions() {
        let [mut left, mut right] = [world(), world()];
        spawn(&mut left, 0, "soldier", at(3, 3));
        spawn(&mut right, 0, "soldier", at(28, 28));
        assert_eq!(left.state.units.positions.revision(), right.state.units.positions.revision());
        left.derived.index.of(&left.setup.map, &left.state.units);
        left.clone_from(&right);
        let nearby = left.derived.index.of(&left.setup.map, &left.state.units);
        assert_eq!(nearby.within(at(28, 28), Fx::ONE).count(), 1);
    }
}
