//! Maps: terrain, the objects on it, and the ways of getting one.

mod elevation;
mod generate;
mod moving_ai;
mod names;
mod object;
mod prepare;
mod seating;
mod stored;
#[cfg(test)]
mod tests;
mod tile;
mod tiled;
mod warnings;

use std::{fmt, io};

use tercio_nav::{Cell, Grid, Rect};

pub use object::MapObject;
pub(crate) use seating::{check_chosen_starts, seat_starts};
pub use tile::Tile;

use crate::input::{InputError, decode_text};

/// Terrain, and the starts, mines, camps and other objects on it.
///
/// ```
/// use tercio_rts::{Map, Tile};
///
/// let map = Map::parse("pond.map", b"type octile\nheight 2\nwidth 3\nmap\n.W.\n..T\n")?;
/// assert_eq!((map.name(), map.tile(1, 0)), ("pond", Tile::Water));
///
/// let for_four = Map::open(200, 200).prepared(4, 7)?;
/// assert_eq!(for_four.starts().len(), 4);
/// # Ok::<(), tercio_rts::InputError>(())
/// ```
#[derive(Clone)]
pub struct Map {
    name: String,
    width: i32,
    height: i32,
    /// Row by row, as they were painted: ledges cover some of them.
    tiles: Vec<Tile>,
    elevation: elevation::Elevation,
    objects: Vec<MapObject>,
    /// What the reader had to say about the file. It is neither stored nor compared.
    warnings: Vec<String>,
    seating: seating::Cache,
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        let Map { name, width, height, tiles, elevation, objects, warnings: _, seating: _ } = self;
        (name, width, height, tiles, elevation, objects)
            == (
                &other.name,
                &other.width,
                &other.height,
                &other.tiles,
                &other.elevation,
                &other.objects,
            )
    }
}

impl Eq for Map {}

impl Map {
    /// The most cells along a side.
    pub const MAX_SIDE: i32 = Grid::MAX_SIDE;
    /// The most objects on a map.
    pub const MAX_OBJECTS: usize = 65_536;
    /// The most players for whom starts are found or generated.
    pub const MAX_PLAYERS: u16 = 64;
    /// The size of the largest map file that is read.
    pub const MAX_FILE_BYTES: usize = 128 << 20;
    const MAX_NAME_CHARS: usize = 200;

    /// Plain ground with nothing on it.
    ///
    /// # Panics
    /// If a side is not from 1 to [`Map::MAX_SIDE`].
    pub fn open(width: i32, height: i32) -> Map {
        if let Err(cause) = check_sides(width.into(), height.into()) {
            panic!("{cause}");
        }
        Map::new(width, height, vec![Tile::Ground; (width * height) as usize]).with_name("open")
    }

    /// A map with no name and no objects.
    fn new(width: i32, height: i32, tiles: Vec<Tile>) -> Map {
        let (name, elevation, objects, warnings, seating) = Default::default();
        Map { name, width, height, tiles, elevation, objects, warnings, seating }
    }

    /// A map drawn in code, in the letters of [`Tile::from_letter`]. The row `levels` may follow,
    /// and then as many rows again with a hexadecimal digit for each cell's level.
    ///
    /// ```
    /// let map = tercio_rts::Map::from_rows(&["..R..", ".....", "levels", "00111", "00111"]);
    /// assert_eq!((map.level(4, 0), map.tile(2, 1)), (1, tercio_rts::Tile::Ledge));
    /// ```
    ///
    /// # Panics
    /// If the rows are not those of a valid `.map` file. Use [`Map::parse`] for outside input.
    pub fn from_rows(rows: &[&str]) -> Map {
        let width = rows.first().map_or(0, |row| row.len());
        let height = rows.iter().take_while(|row| !moving_ai::starts_levels(row)).count();
        let text = format!("height {height}\nwidth {width}\nmap\n{}", rows.join("\n"));
        moving_ai::parse("rows", &text)
            .unwrap_or_else(|error| panic!("{}", error.cause()))
            .with_name("rows")
    }

    /// Reads a Moving AI map, or a Tiled map in XML or JSON that refers to no other file.
    ///
    /// The format is told from the contents. `file_name` serves for the map's name and in errors.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Map, InputError> {
        Map::parse_with(file_name, bytes, |_| {
            Err(io::Error::other("only the map itself was given"))
        })
    }

    /// Like [`Map::parse`], with `load` to fetch a Tiled map's tilesets and templates.
    ///
    /// `load` is given each path as the map spells it, relative to the map's folder.
    ///
    /// ```no_run
    /// use std::{fs, path::Path};
    ///
    /// let beside = |path: &str| fs::read(Path::new("maps").join(path));
    /// let map = tercio_rts::Map::parse_with("isle.tmx", &beside("isle.tmx")?, beside)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_with(
        file_name: &str,
        bytes: &[u8],
        mut load: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Map, InputError> {
        if bytes.len() > Map::MAX_FILE_BYTES {
            let cause = format!("a map file may have at most {} MiB", Map::MAX_FILE_BYTES >> 20);
            return Err(InputError::new(file_name, cause));
        }
        let text = decode_text(file_name, bytes)?;
        let file = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        if text.trim_start().starts_with(['<', '{']) {
            tiled::parse(file_name, stem, &text, &mut load)
        } else {
            Ok(moving_ai::parse(file_name, &text)?.with_name(stem))
        }
    }

    /// A map that looks the same from every start, complete with mines, trees and camps.
    ///
    /// It has at least 2 starts and at most [`Map::MAX_PLAYERS`].
    pub fn generate(players: u16, seed: u64) -> Map {
        generate::generate(players.clamp(2, Map::MAX_PLAYERS).into(), seed)
    }

    /// This map made ready for a match, with fair starts and resources wherever it lacks them.
    ///
    /// What the map already has is kept. The result belongs in the match's setup: another release
    /// may lay out the same seed differently.
    pub fn prepared(&self, players: u16, seed: u64) -> Result<Map, InputError> {
        self.check()
            .map_err(|cause| InputError::new(&self.name, cause))
            .and_then(|()| prepare::prepare(self.clone(), players.into(), seed))
    }

    /// Things that are allowed but look like slips, such as an object of the kind `mnie`, and what
    /// the map's file has that could not be honoured. Show them to whoever chose the map.
    pub fn warnings(&self) -> Vec<String> {
        warnings::find(self, true)
    }

    /// The same for a game that is no melee, whose players need not be able to reach each other.
    pub fn warnings_outside_melee(&self) -> Vec<String> {
        warnings::find(self, false)
    }

    /// Renames the map. Control characters are dropped, and the name is cut to 200 characters.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Map {
        self.name = name.chars().filter(|c| !c.is_control()).take(Map::MAX_NAME_CHARS).collect();
        self
    }

    /// Adds an object. One that breaks a limit or lies off the map fails [`Map::prepared`] and decoding.
    #[must_use]
    pub fn with_object(mut self, object: MapObject) -> Map {
        self.objects.push(object);
        self
    }

    /// Paints the cells of `rect` that lie on the map.
    #[must_use]
    pub fn with_tiles(mut self, rect: Rect, tile: Tile) -> Map {
        let rect = rect.intersection(self.bounds());
        rect.cells().for_each(|cell| self.set(cell, tile));
        self.draw_ledges(rect);
        self
    }

    /// The name shown to players.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> i32 {
        self.height
    }

    /// All the cells.
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The terrain of a cell. Outside the map it is [`Tile::Cliff`].
    #[inline]
    pub fn tile(&self, x: i32, y: i32) -> Tile {
        match self.index(Cell::new(x, y)) {
            None => Tile::Cliff,
            Some(at) if self.elevation.ledges.get(at) == Some(&true) => Tile::Ledge,
            Some(at) => self.tiles[at],
        }
    }

    /// Writes the number of each cell's tile, row by row.
    pub(crate) fn write_tiles(&self, out: &mut [u8]) {
        out.iter_mut().zip(&self.tiles).for_each(|(out, &tile)| *out = tile as u8);
        for (out, &is_ledge) in out.iter_mut().zip(&self.elevation.ledges) {
            *out = if is_ledge { Tile::Ledge as u8 } else { *out };
        }
    }

    /// The walkable cells. Objects do not close any.
    pub fn grid(&self) -> Grid {
        Grid::from_fn(self.width, self.height, |x, y| self.tile(x, y).is_walkable())
    }

    /// Every object, in the order in which they were added.
    pub fn objects(&self) -> &[MapObject] {
        &self.objects
    }

    /// The starts by their `player` property, and then those that have none. Seats take them in this
    /// order, except that allies are put side by side: see [`View::starts`](crate::View::starts).
    pub fn starts(&self) -> Vec<Cell> {
        let mut starts: Vec<_> = self.of_kind(MapObject::START).collect();
        starts.sort_by_key(|start| start.number("player").unwrap_or(u32::MAX));
        starts.into_iter().map(|start| start.at).collect()
    }

    fn of_kind<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a MapObject> {
        self.objects.iter().filter(move |object| object.kind == kind)
    }

    #[inline]
    fn index(&self, cell: Cell) -> Option<usize> {
        self.bounds().contains(cell).then(|| (cell.y * self.width + cell.x) as usize)
    }

    fn set(&mut self, cell: Cell, tile: Tile) {
        if let Some(at) = self.index(cell) {
            self.tiles[at] = tile;
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.objects.len() > Map::MAX_OBJECTS {
            return Err(format!("a map may have at most {} objects", Map::MAX_OBJECTS));
        }
        self.objects.iter().try_for_each(|object| object.check(self.bounds()))
    }
}

fn check_sides(width: i64, height: i64) -> Result<(), String> {
    let sides = 1..=i64::from(Map::MAX_SIDE);
    if sides.contains(&width) && sides.contains(&height) {
        return Ok(());
    }
    Err(format!("a map has 1 to {} cells a side, not {width} x {height}", Map::MAX_SIDE))
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Map { name, width, height, objects, .. } = self;
        write!(f, "Map({name:?}, {width} x {height}, {} objects)", objects.len())
    }
}
