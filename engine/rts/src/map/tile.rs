//! The kinds of terrain.

use serde::{Deserialize, Serialize};

/// The terrain of one cell. As numbers, the variants count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tile {
    /// Open land.
    #[default]
    Ground,
    /// Water that units wade through.
    Shallows,
    /// Water that blocks walking but not sight.
    Water,
    /// A tree, which blocks walking and sight until it is felled for lumber.
    Tree,
    /// Rock, which blocks walking and sight for good.
    Cliff,
    /// A slope, on which walkers go from one level to another.
    Ramp,
    /// The edge of a level, which blocks walking but not sight. A map makes its own ledges
    /// wherever two levels meet without a ramp.
    Ledge,
}

impl Tile {
    /// Whether ground units can walk on it.
    #[inline]
    pub const fn is_walkable(self) -> bool {
        matches!(self, Tile::Ground | Tile::Shallows | Tile::Ramp)
    }

    /// Whether it hides what lies behind it.
    #[inline]
    pub const fn blocks_sight(self) -> bool {
        matches!(self, Tile::Tree | Tile::Cliff)
    }

    /// Reads a Moving AI letter in either case: `.` or `G`, `S`, `W`, `T`, and `@` or `O`.
    /// Tercio adds `R` for a ramp and `L` for a ledge.
    #[inline]
    pub const fn from_letter(letter: char) -> Option<Tile> {
        match letter.to_ascii_uppercase() {
            '.' | 'G' => Some(Tile::Ground),
            'S' => Some(Tile::Shallows),
            'W' => Some(Tile::Water),
            'T' => Some(Tile::Tree),
            '@' | 'O' => Some(Tile::Cliff),
            'R' => Some(Tile::Ramp),
            'L' => Some(Tile::Ledge),
            _ => None,
        }
    }

    /// The Moving AI letter.
    pub const fn letter(self) -> char {
        match self {
            Tile::Ground => '.',
            Tile::Shallows => 'S',
            Tile::Water => 'W',
            Tile::Tree => 'T',
            Tile::Cliff => '@',
            Tile::Ramp => 'R',
            Tile::Ledge => 'L',
        }
    }
}
