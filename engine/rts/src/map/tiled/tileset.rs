//! What each tile of the tilesets means, and the other files that a map refers to.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::node::{Node, Source};
use super::words::{declared_terrain, is_flagged_solid, terrain_named};
use crate::input::{InputError, decode_text};
use crate::map::{Map, Tile};

const MAX_FILES: usize = 1024;
/// The high bits of a tile's number say how it is flipped.
const FLIPS: u32 = 0xf000_0000;

pub(in crate::map) type Load<'a> = &'a mut dyn FnMut(&str) -> std::io::Result<Vec<u8>>;

/// Tilesets and templates, each read once.
pub(super) struct Files<'a> {
    load: Load<'a>,
    map_file: String,
    read: BTreeMap<String, Rc<Node>>,
    tilesets: BTreeMap<String, Rc<Tileset>>,
    bytes: usize,
}

impl<'a> Files<'a> {
    pub(super) fn new(map_file: &str, load: Load<'a>) -> Files<'a> {
        Files {
            load,
            map_file: map_file.into(),
            read: BTreeMap::new(),
            tilesets: BTreeMap::new(),
            bytes: 0,
        }
    }

    /// The file at `path`, which is relative to the file that holds `by`.
    pub(super) fn open(
        &mut self,
        by: &Node,
        path: &str,
        tag: &str,
    ) -> Result<Rc<Node>, InputError> {
        let is_relative = by.file() != self.map_file && !path.starts_with('/');
        let folder = by.file().rsplit_once('/').filter(|_| is_relative);
        let path = folder.map_or(path.into(), |(folder, _)| format!("{folder}/{path}"));
        if let Some(node) = self.read.get(&path) {
            return Ok(node.clone());
        }
        let bytes = (self.load)(&path).map_err(|error| {
            by.fault(format!("cannot read the {tag} `{path}`: {error}"))
                .suggest("keep it with the map, or embed it in the map")
        })?;
        self.bytes += bytes.len();
        if self.read.len() == MAX_FILES || self.bytes > Map::MAX_FILE_BYTES {
            let most = Map::MAX_FILE_BYTES >> 20;
            return Err(
                by.fault(format!("a map may refer to {MAX_FILES} files, of {most} MiB in all"))
            );
        }
        let node = Node::parse(Source { name: &path, text: &decode_text(&path, &bytes)? })?;
        if node.tag != tag && !node.tag.is_empty() {
            return Err(node.fault(format!("expected a Tiled {tag}")));
        }
        Ok(self.read.entry(path).or_insert(Rc::new(node)).clone())
    }

    /// The tilesets that a map or template lists.
    pub(super) fn palette(&mut self, owner: &Node) -> Result<Palette, InputError> {
        let mut sets = Vec::new();
        for entry in owner.all("tileset") {
            let tileset = match entry.get("source") {
                None => Rc::new(Tileset::read(entry)?),
                Some(path) => {
                    let node = self.open(entry, path, "tileset")?;
                    if !self.tilesets.contains_key(node.file()) {
                        self.tilesets.insert(node.file().into(), Rc::new(Tileset::read(&node)?));
                    }
                    self.tilesets[node.file()].clone()
                }
            };
            sets.push((entry.number("firstgid", Some(1))?, tileset));
        }
        sets.sort_by_key(|(first, _)| *first);
        Ok(Palette(sets))
    }
}

/// What a tileset says about one tile.
#[derive(Default)]
pub(super) struct Meaning {
    pub(super) terrain: Option<Tile>,
    /// It has collision shapes or a flag, and so is a cliff unless something names a closed terrain.
    pub(super) is_solid: bool,
    pub(super) class: Option<String>,
    pub(super) properties: BTreeMap<String, String>,
}

pub(super) struct Tileset {
    tiles: BTreeMap<u32, Meaning>,
    /// Which point of a tile object its position is, such as `bottomleft`.
    pub(super) alignment: Option<String>,
}

impl Tileset {
    fn read(node: &Node) -> Result<Tileset, InputError> {
        let mut tiles = BTreeMap::<u32, Meaning>::new();
        for brush in node.all("wangset") {
            let colours = brush.all("wangcolor").take(255).map(|colour| {
                Ok(declared_terrain(colour)?.or_else(|| colour.get("name").and_then(terrain_named)))
            });
            let colours = colours.collect::<Result<Vec<_>, InputError>>()?;
            for tile in brush.all("wangtile") {
                let meaning = tiles.entry(tile.number("tileid", None)?).or_default();
                meaning.terrain =
                    commonest(tile.get("wangid").unwrap_or(""), &colours).or(meaning.terrain);
            }
        }
        for tile in node.all("tile") {
            let meaning = tiles.entry(tile.number("id", None)?).or_default();
            let has_shapes =
                tile.all("objectgroup").any(|shapes| shapes.all("object").next().is_some());
            *meaning = Meaning {
                terrain: declared_terrain(tile)?.or(meaning.terrain),
                is_solid: has_shapes || is_flagged_solid(tile),
                class: tile.class().map(String::from),
                properties: tile
                    .properties()
                    .map(|(key, value)| (key.into(), value.into()))
                    .collect(),
            };
        }
        let alignment =
            node.get("objectalignment").filter(|&it| it != "unspecified").map(String::from);
        Ok(Tileset { tiles, alignment })
    }
}

/// The terrain on most corners and edges of a terrain brush's tile. A tie goes to a closed one.
fn commonest(wang_id: &str, colours: &[Option<Tile>]) -> Option<Tile> {
    let numbers =
        wang_id.split(|letter: char| !letter.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let parts = numbers.take(8).filter_map(|number: usize| *colours.get(number.checked_sub(1)?)?);
    parts.clone().max_by_key(|&tile| (parts.clone().filter(|&it| it == tile).count(), tile as u8))
}

/// Tilesets by the number of their first tile.
pub(super) struct Palette(Vec<(u32, Rc<Tileset>)>);

impl Palette {
    pub(super) fn is_blank(gid: u32) -> bool {
        gid & !FLIPS == 0
    }

    pub(super) fn find(&self, gid: u32) -> Option<(&Tileset, Option<&Meaning>)> {
        let gid = gid & !FLIPS;
        let (first, tileset) =
            self.0[..self.0.partition_point(|(first, _)| *first <= gid)].last()?;
        Some((tileset, tileset.tiles.get(&(gid - first))))
    }
}
