//! The kinds of terrain.

use serde::{Deserialize, Serialize};

/// The terrain of one cell.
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
}

impl Tile {
    /// Whether ground units can walk on it.
    #[inline]
    pub const fn is_walkable(self) -> bool {
        matches!(self, Tile::Ground | Tile::Shallows)
    }

    /// Whether it hides what lies behind it.
    #[inline]
    pub const fn blocks_sight(self) -> bool {
        matches!(self, Tile::Tree | Tile::Cliff)
    }

    /// Reads a Moving AI letter in either case: `.` or `G`, `S`, `W`, `T`, and `@` or `O`.
    #[inline]
    pub const fn from_letter(letter: char) -> Option<Tile> {
        match letter.to_ascii_uppercase() {
            '.' | 'G' => Some(Tile::Ground),
            'S' => Some(Tile::Shallows),
            'W' => Some(Tile::Water),
            'T' => Some(Tile::Tree),
            '@' | 'O' => Some(Tile::Cliff),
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
        }
    }
}
