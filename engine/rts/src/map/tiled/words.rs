//! The names that map makers give to terrain and objects.

use super::node::Node;
use crate::input::InputError;
use crate::map::{MapObject, Tile};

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

/// The names of each kind, without spaces, digits or a plural's s.
const KINDS: [(&str, &[&str]); 3] = [
    (MapObject::START, &["start", "startlocation", "startposition", "playerstart", "player"]),
    (MapObject::MINE, &["mine", "goldmine"]),
    (MapObject::CAMP, &["camp", "creepcamp", "neutralcamp"]),
];

/// The terrain that some word of `name` stands for.
pub(super) fn terrain_named(name: &str) -> Option<Tile> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    let has = |known: &&str| {
        words.clone().any(|word| word == *known || word.strip_suffix('s') == Some(known))
    };
    TERRAINS.iter().find(|(_, names)| names.iter().any(has)).map(|(tile, _)| *tile)
}

/// The engine's kind that `name` as a whole stands for, such as "Gold Mine 2".
pub(super) fn kind_named(name: &str) -> Option<&'static str> {
    let letters = name.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let singular = letters.strip_suffix('s').unwrap_or(&letters);
    KINDS.iter().find(|(_, names)| names.contains(&singular)).map(|(kind, _)| *kind)
}

/// The terrain that a tile, layer or object declares by its `terrain` property or its class.
pub(super) fn declared_terrain(node: &Node) -> Result<Option<Tile>, InputError> {
    let Some(name) = node.property("terrain") else {
        return Ok(node.class().and_then(terrain_named));
    };
    terrain_named(name).map(Some).ok_or_else(|| {
        node.fault(format!("`{name}` is no terrain"))
            .suggest("use ground, shallows, water, tree or cliff")
            .suggest_nearest(name, TERRAINS.iter().flat_map(|(_, names)| *names))
    })
}

/// Whether it has one of the flags that other engines' maps use for walls.
pub(super) fn is_flagged_solid(node: &Node) -> bool {
    let is = |key: &str, value: &str| {
        node.property(key).is_some_and(|it| it.eq_ignore_ascii_case(value))
    };
    ["collides", "collision", "solid", "blocked"].iter().any(|key| is(key, "true"))
        || is("walkable", "false")
}
