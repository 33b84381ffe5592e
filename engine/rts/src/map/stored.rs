//! How a map is stored in a setup.
//!
//! The tiles are one string of runs, row after row with no break. A run is a count, left out if it
//! is 1, and then either a Moving AI letter or `^` for "as in the row above".
//!
//! A map that is not flat goes on with `/` and the runs of its levels, where `a` is level 0. They
//! share the string because a positional encoding cannot leave out a field, and a flat map must
//! keep the bytes that release 0.1 gave it.

use std::borrow::Cow;
use std::fmt::Write;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Map, MapObject, Tile, check_sides};

const ABOVE: char = '^';
const LEVELS: char = '/';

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
        let Map { name, width, height, tiles, elevation, objects, .. } = self;
        let mut tiles = pack(tiles, *width as usize, Tile::letter);
        if !self.is_flat() {
            tiles.push(LEVELS);
            tiles += &pack(&elevation.levels, *width as usize, |level| char::from(b'a' + level));
        }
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
        let (row, total) = (width as usize, (width * height) as usize);
        let misfit = |what| format!("the map's {what} do not make up {width} x {height} cells");
        let (tiles, levels) =
            tiles.split_once(LEVELS).map_or((&*tiles, None), |(a, b)| (a, Some(b)));
        let tiles = unpack(tiles, row, total, Tile::from_letter).ok_or_else(|| misfit("tiles"))?;
        let mut map = Map { objects: objects.into_owned(), ..Map::new(width, height, tiles) };
        if let Some(levels) = levels {
            let level =
                |letter: char| (letter as u8).checked_sub(b'a').filter(|&it| it <= Map::MAX_LEVEL);
            map.set_levels(unpack(levels, row, total, level).ok_or_else(|| misfit("levels"))?);
        }
        map.check().map(|()| map.with_name(&name))
    }
}

fn pack<T: Copy + PartialEq>(tiles: &[T], width: usize, letter_of: fn(T) -> char) -> String {
    let (mut text, mut at) = (String::new(), 0);
    while let Some(&tile) = tiles.get(at) {
        let same = tiles[at..].iter().take_while(|&&next| next == tile).count();
        let as_above = at.checked_sub(width).map_or(0, |above| {
            tiles[at..].iter().zip(&tiles[above..]).take_while(|(a, b)| a == b).count()
        });
        let (count, letter) =
            if as_above > same { (as_above, ABOVE) } else { (same, letter_of(tile)) };
        if count > 1 {
            write!(text, "{count}").expect("a string takes any text");
        }
        text.push(letter);
        at += count;
    }
    text
}

fn unpack<T: Copy>(
    text: &str,
    width: usize,
    total: usize,
    read: fn(char) -> Option<T>,
) -> Option<Vec<T>> {
    let mut tiles = Vec::new();
    for run in text.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
        let (digits, letter) = run.split_at_checked(run.len() - 1)?;
        let count = if digits.is_empty() { 1 } else { digits.parse().ok()? };
        let end = tiles.len().checked_add(count).filter(|&end| end <= total)?;
        match letter.chars().next()? {
            ABOVE => {
                (tiles.len().checked_sub(width)?..end - width).for_each(|at| tiles.push(tiles[at]))
            }
            letter => tiles.resize(end, read(letter)?),
        }
    }
    (tiles.len() == total).then_some(tiles)
}
