//! The names that map makers give to terrain.

use crate::map::Tile;
use crate::map::names::{first_words, has_any, misspelt, words};

/// In order of precedence, so that "shallow water" is shallows and "grass cliff" a cliff.
const TERRAINS: [(Tile, &[&str]); 6] = [
    (Tile::Ground, &["bridge", "ramp", "floor", "road", "path"]),
    (Tile::Shallows, &["shallows", "shallow", "ford", "swamp"]),
    (Tile::Tree, &["tree", "forest", "woods"]),
    (Tile::Water, &["water", "sea", "ocean", "lake", "river"]),
    (
        Tile::Cliff,
        &["cliff", "rock", "wall", "mountain", "collision", "obstacle", "blocked", "solid"],
    ),
    (Tile::Ground, &["ground", "grass", "dirt", "sand", "land"]),
];

/// What is drawn to lead over closed terrain.
pub(super) const CROSSINGS: &[&str] = &["bridge", "ramp", "ford"];
/// What is drawn for units to follow.
pub(super) const ROUTES: &[&str] = &["path", "lane", "route", "patrol", "waypoint"];
/// Layers that are not meant to be seen.
pub(super) const MASKS: &[&str] = &["collision", "obstacle", "blocked", "solid"];

pub(super) fn mentions(name: &str, known: &[&str]) -> bool {
    has_any(&words(name), known)
}

/// Whether the last word of `name`, which says what a thing is, is one of `known`.
pub(super) fn ends_with_any(name: &str, known: &[&str]) -> bool {
    has_any(words(name).pop().as_slice(), known)
}

/// The terrain that some word of `name` stands for.
pub(super) fn terrain_named(name: &str) -> Option<Tile> {
    let words = words(name);
    TERRAINS.iter().find(|(_, names)| has_any(&words, names)).map(|(tile, _)| *tile)
}

pub(super) fn terrain_words() -> impl Iterator<Item = &'static str> {
    TERRAINS.iter().flat_map(|(_, names)| names.iter().copied())
}

/// The word for a terrain that some word of `name` is a slip away from.
pub(super) fn terrain_resembled(name: &str) -> Option<&'static str> {
    let known: Vec<_> = terrain_words().collect();
    let near = |word: &String| misspelt(word, &known).filter(|it| it.get(..1) == word.get(..1));
    first_words(name).iter().find_map(near)
}

/// What collision settings make of a terrain.
pub(super) fn solidified(terrain: Option<Tile>, is_solid: bool) -> Option<Tile> {
    if is_solid && terrain.is_none_or(Tile::is_walkable) { Some(Tile::Cliff) } else { terrain }
}
