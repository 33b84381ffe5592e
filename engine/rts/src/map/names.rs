//! The names that map makers give to the engine's objects, and their near misses.

use super::MapObject;
use crate::input::nearest_name;

/// A kind of object, with its names written without spaces, digits or a plural's s.
struct Kind {
    kind: &'static str,
    names: &'static [&'static str],
    /// What other games call it. These stay free for markers, such as the `spawn` of a wave.
    synonyms: &'static [&'static str],
}

const KINDS: [Kind; 3] = [
    Kind {
        kind: MapObject::START,
        names: &["start", "startlocation", "startposition", "playerstart", "player"],
        synonyms: &["spawn", "spawnpoint", "base", "home", "hq", "townhall", "p", "team"],
    },
    Kind {
        kind: MapObject::MINE,
        names: &["mine", "goldmine"],
        synonyms: &["gold", "ore", "mineral", "resource", "expansion"],
    },
    Kind {
        kind: MapObject::CAMP,
        names: &["camp", "creepcamp", "neutralcamp"],
        synonyms: &["creep", "neutral", "monster", "mob"],
    },
];

/// Things that maps really have, and that are one slip away from a name of ours.
const OTHER_WORDS: [&str; 19] = [
    "line", "pine", "vine", "lamp", "ramp", "star", "stair", "layer", "case", "vase", "hole",
    "dome", "hold", "cold", "creek", "sand", "wood", "food", "lane",
];

/// The words of a name in lower case, whether spaces, other marks or capitals part them.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The words in which slips are looked for, which is slow. A real name has no more.
pub(super) fn first_words(name: &str) -> Vec<String> {
    words(&name[..name.floor_char_boundary(64)])
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Whether one of `words` is one of `known`, with or without a plural's s.
pub(super) fn has_any(words: &[String], known: &[&str]) -> bool {
    words.iter().any(|word| known.contains(&&**word) || known.contains(&singular(word)))
}

/// The one of `known` that a word is, or is a slip away from.
pub(super) fn misspelt<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = singular(word);
    let nearest = nearest_name(word, known.iter().copied())?;
    let is_slip = nearest.len() > 3 && word.len() > 2 && !OTHER_WORDS.contains(&word);
    (nearest == word || is_slip).then_some(nearest)
}

/// The engine's kind that `name` as a whole stands for, such as "Gold Mine 2".
pub(super) fn kind_named(name: &str) -> Option<&'static str> {
    let letters = words(name).concat();
    KINDS.iter().find(|it| it.names.contains(&singular(&letters))).map(|it| it.kind)
}

/// Whether `name` as a whole stands for a neutral unit, such as "Neutral buildings". It takes a
/// `unit` property to make one, because maps of release 0.1 have markers with such names.
pub(super) fn names_neutral(name: &str) -> bool {
    ["neutral", "neutralunit", "neutralbuilding"].contains(&singular(&words(name).concat()))
}

/// The neutral kind, if `name` misspells or mentions it.
pub(super) fn neutral_resembled(name: &str) -> Option<&'static str> {
    first_words(name).iter().find_map(|word| misspelt(word, &[MapObject::NEUTRAL]))
}

/// The engine's kind that `name` misspells or mentions, such as "Strat 1" or "North mine".
pub(super) fn kind_resembled(name: &str) -> Option<&'static str> {
    find_near(name, |kind| kind.names)
}

/// The engine's kind that `name` has another game's word for, such as "Spawn 1".
pub(super) fn kind_suggested(name: &str) -> Option<&'static str> {
    find_near(name, |kind| kind.synonyms)
}

/// The last word says what a thing is, so "Player 1 mine" is a mine.
fn find_near(name: &str, list: fn(&Kind) -> &'static [&'static str]) -> Option<&'static str> {
    let words = first_words(name);
    let whole = words.concat();
    let find = |word: &String| KINDS.iter().find(|kind| misspelt(word, list(kind)).is_some());
    words.iter().rev().chain([&whole]).find_map(find).map(|it| it.kind)
}
