//! How a map is stored in a setup.
//!
//! The tiles are one string of runs, row after row with no break. A run is a count, left out if it
//! is 1, and then either a Moving AI letter or `^` for "as in the row above".

use std::borrow::Cow;
use std::fmt::Write;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Map, MapObject, Tile, check_sides};

const ABOVE: char = '^';

#[derive(Serialize, Deserialize)]
#[serde(rename = "Map", deny_unknown_fields)]
struct Stored<'a> {
    name: Cow<'a, str>,
    width: i32,
    height: i32,
    tiles: String,
    objects: Cow<'a, [MapObject]>,
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Map { name, width, height, tiles, objects, .. } = self;
        let tiles = pack(tiles, *width as usize);
        Stored { name: name.into(), width: *width, height: *height, tiles, objects: objects.into() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Map, D::Error> {
        Stored::deserialize(deserializer)?.into_map().map_err(de::Error::custom)
    }
}

impl Stored<'_> {
    fn into_map(self) -> Result<Map, String> {
        let Stored { name, width, height, tiles, objects } = self;
        check_sides(width.into(), height.into())?;
        let tiles = unpack(&tiles, width as usize, (width * height) as usize)
            .ok_or_else(|| format!("the map's tiles do not make up {width} x {height} cells"))?;
        let map = Map { objects: objects.into_owned(), ..Map::new(width, height, tiles) };
        map.check().map(|()| map.with_name(&name))
    }
}

fn pack(tiles: &[Tile], width: usize) -> String {
    let (mut text, mut at) = (String::new(), 0);
    while let Some(&tile) = tiles.get(at) {
        let same = tiles[at..].iter().take_while(|&&next| next == tile).count();
        let as_above = at.checked_sub(width).map_or(0, |above| {
            tiles[at..].iter().zip(&tiles[above..]).take_while(|(a, b)| a == b).count()
        });
        let (count, letter) =
            if as_above > same { (as_above, ABOVE) } else { (same, tile.letter()) };
        if count > 1 {
            write!(text, "{count}").expect("a string takes any text");
        }
        text.push(letter);
        at += count;
    }
    text
}

fn unpack(text: &str, width: usize, total: usize) -> Option<Vec<Tile>> {
    let mut tiles = Vec::new();
    for run in text.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
        let (digits, letter) = run.split_at_checked(run.len() - 1)?;
        let count = if digits.is_empty() { 1 } else { digits.parse().ok()? };
        let end = tiles.len().checked_add(count).filter(|&end| end <= total)?;
        match letter.chars().next()? {
            ABOVE => {
                (tiles.len().checked_sub(width)?..end - width).for_each(|at| tiles.push(tiles[at]))
            }
            letter => tiles.resize(end, Tile::from_letter(letter)?),
        }
    }
    (tiles.len() == total).then_some(tiles)
}
