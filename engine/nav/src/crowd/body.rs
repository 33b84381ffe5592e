//! What the crowd knows of one unit.

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Offset};

/// The crowd measures in 1/1024 of a cell, so that a nearby offset fits 16 bits.
pub(super) const FINE_SHIFT: u32 = 6;
/// A cell, in the crowd's measure.
pub(super) const CELL: i32 = 1 << (16 - FINE_SHIFT);
/// A heading is a vector of length `1 << HEADING_SHIFT`.
pub(super) const HEADING_SHIFT: u32 = 12;

/// How a body answers when others run into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
#[non_exhaustive]
pub enum Stance {
    /// It takes no part: an empty slot, or something that blocks cells of the ground instead.
    #[default]
    Absent,
    /// It stands, and makes way for friends.
    Resting,
    /// It stands, and makes way for nobody.
    Firm,
    /// It walks along its heading.
    Moving,
    /// It walks, and squeezes past friends who rest or come the other way, however tightly they
    /// stand.
    Passing,
    /// It walks as if its friends were not there, unless they are firm. They still make way for it.
    Priority,
}

impl Stance {
    /// Whether the body walks.
    #[inline]
    pub fn is_moving(self) -> bool {
        matches!(self, Self::Moving | Self::Passing | Self::Priority)
    }
}

/// What a moving body has run into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Contacts(pub(super) u8);

impl Contacts {
    pub(super) const RESTING: i32 = 1;
    pub(super) const HARD: i32 = 2;
    pub(super) const WALKING: i32 = 8;
    pub(super) const LEFT: i32 = 16;
    pub(super) const RIGHT: i32 = 32;

    /// Whether a resting friend was in the way.
    pub fn resting_friend(self) -> bool {
        i32::from(self.0) & Self::RESTING != 0
    }

    /// Whether a walking friend was in the way.
    pub fn walking_friend(self) -> bool {
        i32::from(self.0) & Self::WALKING != 0
    }

    /// Whether someone stood close on the left, and on the right.
    pub fn flanks(self) -> [bool; 2] {
        [Self::LEFT, Self::RIGHT].map(|side| i32::from(self.0) & side != 0)
    }

    /// Whether an enemy or a firm friend was in the way.
    pub fn obstacle(self) -> bool {
        i32::from(self.0) & Self::HARD != 0
    }
}

/// A disc that walks, stands or makes way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub struct Body {
    pub(super) heading: [i16; 2],
    pub(super) radius: u16,
    pub(super) pace: u16,
    pub(super) stance: Stance,
    pub(super) team: u8,
    pub(super) flies: bool,
    pub(super) contacts: Contacts,
}

impl Body {
    /// The smallest radius, in cells.
    pub const MIN_RADIUS: Fx = Fx::ratio(1, 8);
    /// The largest radius, in cells.
    pub const MAX_RADIUS: Fx = Fx::from_int(2);
    /// The longest step, in cells a tick.
    pub const MAX_PACE: Fx = Fx::ratio(3, 4);

    /// A resting body. Bodies of one team are friends; those that fly meet only each other.
    pub fn new(radius: Fx, team: u8, flies: bool) -> Self {
        let radius = fine(radius.clamp(Self::MIN_RADIUS, Self::MAX_RADIUS));
        Self {
            heading: [0, 1 << HEADING_SHIFT],
            radius,
            stance: Stance::Resting,
            team,
            flies,
            ..Self::default()
        }
    }

    /// Walks along `way`, whose length is `length`, by `pace` cells a tick.
    #[inline]
    pub fn walk(&mut self, way: Offset, length: Fx, pace: Fx) {
        self.face(way, length);
        self.pace = fine(pace.clamp(Fx::ZERO, Self::MAX_PACE)).max(1);
        self.stance = Stance::Moving;
    }

    /// Makes a walker [`Passing`](Stance::Passing) until it is next told to walk.
    #[inline]
    pub fn pass(&mut self) {
        if self.stance == Stance::Moving {
            self.stance = Stance::Passing;
        }
    }

    /// Gives a walker [`Priority`](Stance::Priority) until it is next told to walk.
    #[inline]
    pub fn take_priority(&mut self) {
        if self.stance.is_moving() {
            self.stance = Stance::Priority;
        }
    }

    /// Turns along `way`, whose length is `length`.
    #[inline]
    pub fn face(&mut self, way: Offset, length: Fx) {
        if length > Fx::ZERO && self.stance != Stance::Absent {
            let scale = (1_i64 << (32 + HEADING_SHIFT)) / i64::from(length.to_bits());
            let part = |along: Fx| {
                (i64::from(along.clamp(-length, length).to_bits()) * scale / (1 << 32)) as i16
            };
            self.heading = [part(way.x), part(way.y)];
        }
    }

    /// Stops. A firm body does not make way for friends. An absent one stays absent.
    #[inline]
    pub fn stand(&mut self, firm: bool) {
        if self.stance != Stance::Absent {
            self.pace = 0;
            self.stance = if firm { Stance::Firm } else { Stance::Resting };
        }
    }

    /// What the body has run into since this was last asked.
    #[inline]
    pub fn take_contacts(&mut self) -> Contacts {
        std::mem::take(&mut self.contacts)
    }

    /// How it answers to others.
    #[inline]
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// The way it faces, about one cell long.
    pub fn heading(&self) -> Offset {
        let [x, y] = self.heading.map(|part| i32::from(part) << (16 - HEADING_SHIFT));
        Offset::from_bits(x, y)
    }

    /// The side of the square of free cells that a body of this radius needs.
    #[inline]
    pub fn size_for(radius: Fx) -> u8 {
        size_of_fine(i32::from(fine(radius.clamp(Self::MIN_RADIUS, Self::MAX_RADIUS)))) as u8
    }

    /// Whether [`new`](Self::new) made this body from these arguments.
    pub fn is_like(&self, radius: Fx, team: u8, flies: bool) -> bool {
        (self.radius, self.team, self.flies) == (Self::new(radius, team, flies).radius, team, flies)
    }

    /// Whether a decoded body keeps the limits that the other methods keep.
    pub fn is_valid(&self) -> bool {
        let sized = (fine(Self::MIN_RADIUS)..=fine(Self::MAX_RADIUS)).contains(&self.radius);
        (sized || self.stance == Stance::Absent)
            && self.pace <= fine(Self::MAX_PACE)
            && (self.pace > 0) == self.stance.is_moving()
            && self.heading.iter().all(|part| part.unsigned_abs() <= 1 << HEADING_SHIFT)
    }

    /// Every field, little-endian and in the order of memory, for hashing.
    #[inline]
    pub fn to_bytes(&self) -> [u8; 12] {
        let Self { heading: [x, y], radius, pace, stance, team, flies, contacts } = *self;
        let ([a, b], [c, d]) = (x.to_le_bytes(), y.to_le_bytes());
        let ([e, f], [g, h]) = (radius.to_le_bytes(), pace.to_le_bytes());
        [a, b, c, d, e, f, g, h, stance as u8, team, u8::from(flies), contacts.0]
    }
}

/// A length from 0 to 63 cells in the crowd's measure, rounded to the nearest.
#[inline]
fn fine(length: Fx) -> u16 {
    ((length.to_bits() + (1 << (FINE_SHIFT - 1))) >> FINE_SHIFT) as u16
}

#[inline]
pub(super) fn size_of_fine(radius: i32) -> i32 {
    (2 * radius + CELL - 1) >> (16 - FINE_SHIFT)
}
