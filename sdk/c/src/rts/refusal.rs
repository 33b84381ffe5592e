//! Why a command does nothing.

use std::ffi::{CString, c_char};
use std::mem::discriminant;
use std::sync::LazyLock;

use TercioRefusal::*;
use tercio::rts::{Refusal, Resource};

use crate::status::c_text;

/// Why a command or an order does nothing.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TercioRefusal {
    /// It is allowed.
    #[default]
    TERCIO_REFUSAL_NONE = 0,
    /// You are no longer in the match.
    TERCIO_REFUSAL_NOT_PLAYING = 1,
    /// The command names something that does not exist.
    TERCIO_REFUSAL_MALFORMED = 2,
    /// Nothing is selected.
    TERCIO_REFUSAL_NOTHING_SELECTED = 3,
    /// That is not yours.
    TERCIO_REFUSAL_NOT_YOURS = 4,
    /// That cannot be done by this unit.
    TERCIO_REFUSAL_UNABLE = 5,
    /// You cannot see the target.
    TERCIO_REFUSAL_NOT_VISIBLE = 6,
    /// That is not a valid target.
    TERCIO_REFUSAL_WRONG_TARGET = 7,
    /// Not enough gold.
    TERCIO_REFUSAL_NOT_ENOUGH_GOLD = 8,
    /// Not enough lumber.
    TERCIO_REFUSAL_NOT_ENOUGH_LUMBER = 9,
    /// Not enough supply.
    TERCIO_REFUSAL_NOT_ENOUGH_SUPPLY = 10,
    /// Not enough mana.
    TERCIO_REFUSAL_NOT_ENOUGH_MANA = 11,
    /// Something else must be built or researched first.
    TERCIO_REFUSAL_MISSING_PREREQUISITE = 12,
    /// You cannot have more of those.
    TERCIO_REFUSAL_LIMIT_REACHED = 13,
    /// The queue is full.
    TERCIO_REFUSAL_QUEUE_FULL = 14,
    /// The building is not finished.
    TERCIO_REFUSAL_UNFINISHED = 15,
    /// Something is in the way.
    TERCIO_REFUSAL_BLOCKED = 16,
    /// There is no way to get there.
    TERCIO_REFUSAL_UNREACHABLE = 17,
    /// No building accepts that load.
    TERCIO_REFUSAL_NO_DROP_OFF = 18,
    /// That is not ready yet.
    TERCIO_REFUSAL_NOT_READY = 19,
    /// The hero cannot learn that yet.
    TERCIO_REFUSAL_NO_SKILL_POINT = 20,
    /// The inventory is full.
    TERCIO_REFUSAL_INVENTORY_FULL = 21,
    /// That is too far away.
    TERCIO_REFUSAL_TOO_FAR = 22,
    /// This game does not allow that.
    TERCIO_REFUSAL_VETOED = 23,
    /// There is nobody to heal.
    TERCIO_REFUSAL_FULL_HEALTH = 24,
    /// Not enough of a resource that the rules add.
    TERCIO_REFUSAL_NOT_ENOUGH_RESOURCE = 25,
    /// The unit is silenced.
    TERCIO_REFUSAL_SILENCED = 26,
    /// That does not work at this time of day.
    TERCIO_REFUSAL_WRONG_TIME = 27,
    /// There is no corpse there.
    TERCIO_REFUSAL_NO_CORPSE = 28,
    /// There is no room aboard.
    TERCIO_REFUSAL_NO_ROOM = 29,
    /// That must stand beside water.
    TERCIO_REFUSAL_NOT_BY_WATER = 30,
    /// That is sold out for now.
    TERCIO_REFUSAL_SOLD_OUT = 31,
    /// That player is not your ally.
    TERCIO_REFUSAL_NOT_AN_ALLY = 32,
    /// Too much is asked at once; try again in a moment.
    TERCIO_REFUSAL_OVERLOADED = 33,
}

/// cbindgen:ignore
const REFUSALS: [(TercioRefusal, Refusal); 33] = [
    (TERCIO_REFUSAL_NOT_PLAYING, Refusal::NotPlaying),
    (TERCIO_REFUSAL_MALFORMED, Refusal::Malformed),
    (TERCIO_REFUSAL_NOTHING_SELECTED, Refusal::NothingSelected),
    (TERCIO_REFUSAL_NOT_YOURS, Refusal::NotYours),
    (TERCIO_REFUSAL_UNABLE, Refusal::Unable),
    (TERCIO_REFUSAL_NOT_VISIBLE, Refusal::NotVisible),
    (TERCIO_REFUSAL_WRONG_TARGET, Refusal::WrongTarget),
    (TERCIO_REFUSAL_NOT_ENOUGH_GOLD, Refusal::NotEnoughGold),
    (TERCIO_REFUSAL_NOT_ENOUGH_LUMBER, Refusal::NotEnoughLumber),
    (TERCIO_REFUSAL_NOT_ENOUGH_SUPPLY, Refusal::NotEnoughSupply),
    (TERCIO_REFUSAL_NOT_ENOUGH_MANA, Refusal::NotEnoughMana),
    (TERCIO_REFUSAL_MISSING_PREREQUISITE, Refusal::MissingPrerequisite),
    (TERCIO_REFUSAL_LIMIT_REACHED, Refusal::LimitReached),
    (TERCIO_REFUSAL_QUEUE_FULL, Refusal::QueueFull),
    (TERCIO_REFUSAL_UNFINISHED, Refusal::Unfinished),
    (TERCIO_REFUSAL_BLOCKED, Refusal::Blocked),
    (TERCIO_REFUSAL_UNREACHABLE, Refusal::Unreachable),
    (TERCIO_REFUSAL_NO_DROP_OFF, Refusal::NoDropOff),
    (TERCIO_REFUSAL_NOT_READY, Refusal::NotReady),
    (TERCIO_REFUSAL_NO_SKILL_POINT, Refusal::NoSkillPoint),
    (TERCIO_REFUSAL_INVENTORY_FULL, Refusal::InventoryFull),
    (TERCIO_REFUSAL_TOO_FAR, Refusal::TooFar),
    (TERCIO_REFUSAL_VETOED, Refusal::Vetoed),
    (TERCIO_REFUSAL_FULL_HEALTH, Refusal::FullHealth),
    (TERCIO_REFUSAL_NOT_ENOUGH_RESOURCE, Refusal::NotEnough(Resource::Gold)),
    (TERCIO_REFUSAL_SILENCED, Refusal::Silenced),
    (TERCIO_REFUSAL_WRONG_TIME, Refusal::WrongTime),
    (TERCIO_REFUSAL_NO_CORPSE, Refusal::NoCorpse),
    (TERCIO_REFUSAL_NO_ROOM, Refusal::NoRoom),
    (TERCIO_REFUSAL_NOT_BY_WATER, Refusal::NotByWater),
    (TERCIO_REFUSAL_SOLD_OUT, Refusal::SoldOut),
    (TERCIO_REFUSAL_NOT_AN_ALLY, Refusal::NotAnAlly),
    (TERCIO_REFUSAL_OVERLOADED, Refusal::Overloaded),
];

impl TercioRefusal {
    pub(super) fn of(refusal: Option<Refusal>) -> Self {
        let Some(refusal) = refusal else { return TERCIO_REFUSAL_NONE };
        REFUSALS
            .iter()
            .find(|known| discriminant(&known.1) == discriminant(&refusal))
            .map_or(TERCIO_REFUSAL_UNABLE, |it| it.0)
    }
}

/// A `TercioRefusal` as a phrase for the player, such as "not enough gold"; or "". It stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_refusal_text(refusal: u32) -> *const c_char {
    static TEXTS: LazyLock<[CString; REFUSALS.len()]> =
        LazyLock::new(|| REFUSALS.map(|(_, refusal)| c_text(&refusal.to_string())));
    let place = REFUSALS.iter().position(|known| known.0 as u32 == refusal);
    place.map_or(c"".as_ptr(), |place| TEXTS[place].as_ptr())
}
