//! The limits of the rules. `docs/rules.md` lists them for users.

use tercio_core::Fx;

/// The most health, mana, damage or healing.
pub(crate) const MAX_AMOUNT: i32 = 100_000_000;
/// The highest price, and the most of anything else that is counted.
pub(crate) const MAX_PRICE: u32 = 1_000_000_000;
pub(crate) const MAX_SIGHT: Fx = Fx::from_int(63);
/// An ability may reach across the largest map.
pub(crate) const MAX_CAST_RANGE: Fx = Fx::from_int(6000);
/// The longest range of a weapon, and the largest radius of an effect.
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
pub(crate) const ABILITY_SLOTS: usize = 16;
/// The triggers that one unit's passive abilities and items give it.
pub(crate) const MAX_TRIGGERS: usize = 64;
/// The items that a hero carries.
pub(crate) const ITEM_SLOTS: usize = 6;
/// The weapons of one unit.
pub(crate) const MAX_WEAPONS: usize = 8;
/// The resources of a game, gold and lumber included.
pub(crate) const MAX_RESOURCES: usize = 16;
/// The tags of a game, the built-in ones included.
pub(crate) const MAX_TAGS: usize = 64;
/// The room in one transport.
pub(crate) const MAX_CAPACITY: u16 = 64;
/// The longest name and description for players, in characters.
pub(crate) const MAX_TITLE_CHARS: usize = 100;
pub(crate) const MAX_DESCRIPTION_CHARS: usize = 2000;
