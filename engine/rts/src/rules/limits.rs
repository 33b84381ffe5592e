//! The limits of the rules. `docs/rules.md` lists them for users.

use tercio_core::Fx;

/// The most health, mana, damage or healing.
pub(crate) const MAX_AMOUNT: i32 = 100_000_000;
/// The highest price, and the most of anything else that is counted.
pub(crate) const MAX_PRICE: u32 = 1_000_000_000;
pub(crate) const MAX_SIGHT: Fx = Fx::from_int(63);
/// The longest range, and the largest radius of an effect.
pub(crate) const MAX_RANGE: Fx = Fx::from_int(100);
pub(crate) const MAX_FOOTPRINT: u8 = 16;
/// The most names of one sort, and the longest list.
pub(crate) const MAX_NAMES: usize = 1024;
pub(crate) const MAX_NAME_BYTES: usize = 64;
/// The most ranks of an ability, effects of a rank, and levels of a hero.
pub(crate) const MAX_STEPS: usize = 100;
/// The most units of a type in a roster or a summons.
pub(crate) const MAX_COUNT: i32 = 10_000;
/// The abilities of one unit.
pub(crate) const ABILITY_SLOTS: usize = 4;
/// The items that a hero carries.
pub(crate) const ITEM_SLOTS: usize = 6;
