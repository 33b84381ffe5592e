//! Finds what is allowed on a map but was probably not meant.

use std::collections::BTreeSet;

use tercio_nav::{Cell, Grid, Ground};

use super::names::{kind_named, kind_resembled, kind_suggested, neutral_resembled};
use super::{Map, MapObject, Tile};
use crate::input::nearest_name;

/// The most warnings that a map gives.
pub(super) const MAX_WARNINGS: usize = 100;

pub(super) fn find(map: &Map, is_for_melee: bool) -> Vec<String> {
    let kinds: BTreeSet<_> = map.objects.iter().map(|object| object.kind.as_str()).collect();
    let slips = map
        .objects
        .iter()
        .filter_map(|it| wrong_kind(it, &kinds).or_else(|| wrong_key(it)).or_else(|| no_unit(it)));
    let all = map
        .warnings
        .iter()
        .cloned()
        .chain(slips)
        .chain(twins(map))
        .chain(if is_for_melee { islands(map) } else { Vec::new() })
        .chain(stranded_mines(map, &map.starts()))
        .chain(idle_ramps(map));
    let mut found: Vec<_> = all.take(MAX_WARNINGS + 1).collect();
    if let Some(last) = found.get_mut(MAX_WARNINGS) {
        *last = format!("there are more warnings than these {MAX_WARNINGS}");
    }
    found
}

/// A name from the map, as a message shows it: it must not steer or flood a terminal.
pub(super) fn quoted(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let shown: String = letters.by_ref().take(60).collect();
    format!("`{shown}{}`", if letters.next().is_some() { "..." } else { "" })
}

fn wrong_kind(object: &MapObject, kinds: &BTreeSet<&str>) -> Option<String> {
    let MapObject { kind, at, .. } = object;
    if MapObject::KEYS.iter().any(|(known, _)| known == kind) {
        return None;
    }
    let name = object.property("name").unwrap_or(kind);
    // Beside real starts, a plain `spawn` is a marker. `Spawn 3` is still a slip.
    let is_numbered = name.contains(|letter: char| letter.is_ascii_digit());
    let suggested = || kind_suggested(kind).filter(|meant| is_numbered || !kinds.contains(meant));
    let has_unit = object.properties.keys().any(|key| key.eq_ignore_ascii_case("unit"));
    let neutral = || neutral_resembled(kind).filter(|_| has_unit);
    let meant =
        kind_resembled(kind).or_else(|| kind_named(name)).or_else(neutral).or_else(suggested)?;
    Some(format!("the engine passes over the {} at {at}; did you mean `{meant}`?", quoted(kind)))
}

fn wrong_key(object: &MapObject) -> Option<String> {
    let MapObject { kind, at, properties } = object;
    let (_, keys) = MapObject::KEYS.iter().find(|(known, _)| known == kind)?;
    let meant = |it: &str| it.split('.').find_map(|part| nearest_name(part, keys.iter().copied()));
    let mut others = properties.keys().filter(|it| !keys.contains(&it.as_str()));
    let (wrong, key) = others.find_map(|it| Some((quoted(it), meant(it)?)))?;
    Some(format!("the engine passes over {wrong} of the {kind} at {at}; did you mean `{key}`?"))
}

fn no_unit(object: &MapObject) -> Option<String> {
    let MapObject { kind, at, .. } = object;
    (kind == MapObject::NEUTRAL && object.property("unit").is_none()).then(|| {
        format!(
            "the engine passes over the neutral at {at}; give it a `unit`, or did you mean `camp`?"
        )
    })
}

/// Starts with one number, as copying one in an editor leaves them.
fn twins(map: &Map) -> impl Iterator<Item = String> {
    let mut taken = BTreeSet::new();
    map.of_kind(MapObject::START).filter_map(move |start| {
        let number = start.number("player").filter(|&number| !taken.insert(number))?;
        Some(format!("the start at {} has the number {number}, and so has another", start.at))
    })
}

fn islands(map: &Map) -> Vec<String> {
    let starts = map.starts();
    let [first, others @ ..] = starts.as_slice() else { return Vec::new() };
    let ground = Ground::new(&map.grid(), 1);
    let apart = others.iter().filter(|other| !ground.connected(1, first.centre(), other.centre()));
    apart
        .map(|to| format!("no unit can walk from the start at {first} to the one at {to}"))
        .collect()
}

/// Mines that ledges or cliffs cut off. One on an island or behind trees may well be meant.
fn stranded_mines(map: &Map, starts: &[Cell]) -> Vec<String> {
    if map.is_flat() || starts.is_empty() {
        return Vec::new();
    }
    let is_open = |x, y| !matches!(map.tile(x, y), Tile::Ledge | Tile::Cliff);
    let ground = Ground::new(&Grid::from_fn(map.width, map.height, is_open), 1);
    let starts = &starts[..starts.len().min(Map::MAX_PLAYERS.into())];
    let is_reached =
        |at: Cell| starts.iter().any(|it| ground.connected(1, it.centre(), at.centre()));
    let stranded = map.of_kind(MapObject::MINE).map(|mine| mine.at).filter(|&at| !is_reached(at));
    stranded.map(|at| format!("no ramp leads from any start to the mine at {at}")).collect()
}

fn idle_ramps(map: &Map) -> impl Iterator<Item = String> {
    let idle = map.ramps().into_iter().filter(|(_, joins)| !joins);
    idle.map(|(at, _)| format!("the ramp at {at} does not join two levels"))
}
