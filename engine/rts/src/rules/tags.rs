//! Tags sort unit types into groups, by which abilities, research and transports choose among them.

use tercio_core::Fx;

use super::names::Mention;
use super::units::{Movement, UnitRules};

/// The tags that the engine gives by itself. Their bits come first.
pub(super) const BUILT_IN_TAGS: [&str; 8] =
    ["unit", "building", "hero", "worker", "land", "air", "ship", "summoned"];

/// Some tags, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tags(u64);

impl Tags {
    /// A unit has this tag for as long as it is due to vanish.
    pub const SUMMONED: Self = Self(1 << 7);
    const UNIT: Self = Self(1);

    pub(super) fn listed(tags: &[Mention<u16>]) -> Self {
        Self(tags.iter().fold(0, |bits, tag| bits | 1 << tag.id))
    }

    /// The tags that a type lists, and the built-in ones that fit it.
    pub(super) fn of(unit: &UnitRules) -> Self {
        let (is_body, is_ship) = (!unit.is_building(), unit.movement == Movement::Ship);
        let fitting = [
            is_body,
            !is_body,
            unit.hero.is_some(),
            unit.gather.is_some() || !unit.builds.is_empty() && unit.speed > Fx::ZERO,
            is_body && !unit.flies && !is_ship,
            unit.flies,
            is_ship,
        ];
        let bits = fitting.into_iter().rev().fold(0, |bits, fits| bits << 1 | u64::from(fits));
        Self(bits).and(Self::listed(&unit.tags))
    }

    pub(super) fn has(self, number: usize) -> bool {
        self.0 >> number & 1 != 0
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The keys `tags` and `except`, which say whom something is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Filter {
    any_of: Tags,
    none_of: Tags,
}

/// Every unit, and no building.
impl Default for Filter {
    fn default() -> Self {
        Self { any_of: Tags::UNIT, none_of: Tags(0) }
    }
}

impl Filter {
    pub const EVERYTHING: Self = Self { any_of: Tags(u64::MAX), none_of: Tags(0) };

    /// Walkers and amphibians.
    pub(super) const LAND: Self = Self { any_of: Tags(1 << 4), none_of: Tags(0) };

    /// This filter, with `tags` in place of its own if there are any, and without those in `except`.
    pub(super) fn narrowed(self, tags: &[Mention<u16>], except: &[Mention<u16>]) -> Self {
        let any_of = if tags.is_empty() { self.any_of } else { Tags::listed(tags) };
        Self { any_of, none_of: self.none_of.and(Tags::listed(except)) }
    }

    pub fn admits(self, tags: Tags) -> bool {
        tags.0 & self.any_of.0 != 0 && tags.0 & self.none_of.0 == 0
    }
}
