//! Terrain brushes: Wang sets in their forms before and since Tiled 1.5, and the older terrain types.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::heights::Height;
use super::labels::Labels;
use super::node::Node;
use super::words::{solidified, terrain_named};
use crate::input::InputError;
use crate::map::Tile;
use crate::map::warnings::quoted;

const MAX_COLOURS: usize = 255;

/// One colour of a brush.
#[derive(Clone, PartialEq)]
pub(super) enum Colour {
    Terrain(Tile),
    /// It names no terrain. This is its name in quotes.
    Unknown(String),
}

/// The colour and the height of each tile that a brush paints with.
pub(super) fn read(tileset: &Node) -> Result<BTreeMap<u32, (Colour, Height)>, InputError> {
    let mut found = BTreeMap::new();
    let mut note = |id: u32, parts: Vec<&(Colour, Height)>| {
        let (colours, heights): (Vec<_>, Vec<_>) = parts.iter().map(|it| (&it.0, it.1)).unzip();
        let Some(colour) = commonest(&colours) else { return };
        let known = found.entry(id).or_insert_with(|| (colour.clone(), Height::default()));
        // A tile may be in several brushes, and one that names a terrain says more.
        if matches!(colour, Colour::Terrain(_)) {
            known.0 = colour.clone();
        }
        let rank = |height: &&Height| (heights.iter().filter(|it| it == height).count(), **height);
        known.1 = heights.iter().max_by_key(rank).map_or(known.1, |height| height.or(known.1));
    };
    let types = colours(tileset, "terrain")?;
    for tile in tileset.all("tile") {
        let corners = tile.get("terrain").unwrap_or("").trim_matches(['[', ']']).split(',').take(4);
        let parts = corners.filter_map(|it| types.get(it.trim().parse::<usize>().ok()?));
        note(tile.number("id", None)?, parts.collect());
    }
    for brush in tileset.all("wangset") {
        let [all, edges, corners] =
            ["wangcolor", "wangedgecolor", "wangcornercolor"].map(|tag| colours(brush, tag));
        let (all, old) = (all?, [edges?, corners?]);
        for tile in brush.all("wangtile") {
            let numbers = wang_id(tile.get("wangid").unwrap_or("")).into_iter().enumerate();
            let parts = numbers.filter_map(|(place, number)| {
                if all.is_empty() { &old[place % 2] } else { &all }.get(number.checked_sub(1)?)
            });
            note(tile.number("tileid", None)?, parts.collect());
        }
    }
    Ok(found)
}

/// A brush's only colour is often left unnamed, and then goes by the name of the brush.
fn colours(brush: &Node, tag: &str) -> Result<Vec<(Colour, Height)>, InputError> {
    let fallback = brush.get("name").filter(|_| brush.all(tag).count() == 1);
    let colour = |node: &Node| {
        let (labels, name) = (Labels::read(node)?, node.get("name").or(fallback).unwrap_or(""));
        let terrain =
            solidified(labels.terrain().or_else(|| terrain_named(name)), labels.is_solid());
        let colour = terrain.map_or_else(|| Colour::Unknown(quoted(name)), Colour::Terrain);
        Ok((colour, labels.height().or(Height::named(name))))
    };
    brush.all(tag).take(MAX_COLOURS).map(colour).collect()
}

/// The colours of a tile's edges and corners, clockwise from its top edge, with 0 for none.
fn wang_id(text: &str) -> Vec<usize> {
    if text.contains(',') {
        let numbers = text.trim_matches(['[', ']']).split(',').take(8);
        return numbers.map(|it| it.trim().parse().unwrap_or(0)).collect();
    }
    let digits = text.trim_start_matches("0x").chars().rev().take(8);
    digits.map(|digit| digit.to_digit(16).unwrap_or(0) as usize).collect()
}

/// The colour on most corners and edges. A tie goes to a closed terrain.
fn commonest<'a>(parts: &[&'a Colour]) -> Option<&'a Colour> {
    parts.iter().copied().min_by_key(|&colour| {
        let rank = if let Colour::Terrain(tile) = colour { Some(*tile as u8) } else { None };
        Reverse((parts.iter().filter(|&&it| it == colour).count(), rank))
    })
}
