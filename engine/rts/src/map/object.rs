//! The things that a map places on its terrain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tercio_nav::{Cell, Grid, Rect};

/// The footprints for which a map leaves room.
pub(super) const HALL_SIZE: i32 = 4;
pub(super) const MINE_SIZE: i32 = 3;

/// How far a mine is from lying four cells clear of a hall; 0 if it does.
///
/// Workers walk from edge to edge, so it is this gap, and not that of the centres, that makes
/// incomes equal.
pub(super) fn mine_misfit(hall: Cell, mine: Cell) -> i32 {
    let (hall, mine) = (Rect::around(hall, HALL_SIZE), Rect::around(mine, MINE_SIZE));
    let across = (mine.x - hall.right()).max(hall.x - mine.right()).max(0);
    let down = (mine.y - hall.bottom()).max(hall.y - mine.bottom()).max(0);
    ((across * across + down * down - 17).abs() - 1).max(0)
}

const MAX_PROPERTIES: usize = 256;
const MAX_TEXT_BYTES: usize = 65_536;

/// A start, a mine, a camp, or anything that the rules or a custom game give a meaning.
///
/// ```
/// use tercio_nav::Cell;
/// use tercio_rts::{Map, MapObject};
///
/// let mine = MapObject::new(MapObject::MINE, Cell::new(20, 12)).with_property("gold", 5000);
/// assert_eq!(Map::open(64, 64).with_object(mine).objects()[0].number("gold"), Some(5000));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MapObject {
    /// What it is. The engine passes over kinds that it does not know.
    pub kind: String,
    /// The centre of its footprint, whose top left cell is `at - size / 2`.
    pub at: Cell,
    /// Its settings, as text.
    #[serde(default)]
    pub properties: BTreeMap<String, String>,
}

impl MapObject {
    /// Where a player begins. The optional number `player` orders the starts.
    pub const START: &str = "start";
    /// A gold mine. The optional number `gold` is what it holds, and the optional `unit` names the
    /// type of the rules that stands there in place of the usual mine.
    pub const MINE: &str = "mine";
    /// Neutral creeps. The optional `camp` names a camp of the rules.
    pub const CAMP: &str = "camp";
    /// A unit that belongs to nobody, such as a shop or a gate. `unit` names its type in the rules.
    pub const NEUTRAL: &str = "neutral";

    /// Each kind that the engine knows, with its properties.
    pub(super) const KEYS: [(&str, &[&str]); 4] = [
        (MapObject::START, &["player"]),
        (MapObject::MINE, &["gold", "unit"]),
        (MapObject::CAMP, &["camp"]),
        (MapObject::NEUTRAL, &["unit"]),
    ];

    /// An object with no properties.
    pub fn new(kind: impl Into<String>, at: Cell) -> MapObject {
        MapObject { kind: kind.into(), at, properties: BTreeMap::new() }
    }

    /// Sets a property.
    #[must_use]
    pub fn with_property(mut self, key: impl Into<String>, value: impl ToString) -> MapObject {
        self.properties.insert(key.into(), value.to_string());
        self
    }

    /// The text of a property.
    pub fn property(&self, key: &str) -> Option<&str> {
        self.properties.get(key).map(String::as_str)
    }

    /// A property that holds a whole number.
    pub fn number(&self, key: &str) -> Option<u32> {
        self.property(key)?.parse().ok()
    }

    /// The cells that a start's hall or a mine covers.
    pub(super) fn footprint(&self) -> Option<Rect> {
        match self.kind.as_str() {
            MapObject::START => Some(Rect::around(self.at, HALL_SIZE)),
            MapObject::MINE => Some(Rect::around(self.at, MINE_SIZE)),
            _ => None,
        }
    }

    /// Closes its footprint in `free`, if all of that was open.
    pub(super) fn claim(&self, free: &mut Grid) -> Result<(), String> {
        let Some(cells) = self.footprint() else { return Ok(()) };
        if !free.is_all_open(cells) {
            let (kind, at, size) = (&self.kind, self.at, cells.width);
            return Err(format!(
                "the {kind} at {at} needs {size} x {size} walkable cells that no other start or mine covers"
            ));
        }
        free.fill(cells, false);
        Ok(())
    }

    pub(super) fn check(&self, map: Rect) -> Result<(), String> {
        let MapObject { kind, at, properties } = self;
        let mut texts = properties.iter().flat_map(|(key, value)| [key, value]).chain([kind]);
        if properties.len() > MAX_PROPERTIES || texts.any(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(format!(
                "the object at {at} is too large: it may have {MAX_PROPERTIES} properties of {MAX_TEXT_BYTES} bytes"
            ));
        }
        if !map.contains(*at) {
            return Err(format!(
                "the `{kind}` at {at} lies outside the {} x {} map",
                map.width, map.height
            ));
        }
        let key = match kind.as_str() {
            MapObject::START => "player",
            MapObject::MINE => "gold",
            _ => return Ok(()),
        };
        match self.property(key) {
            Some(text) if self.number(key).is_none() => Err(format!(
                "`{key}` of the {kind} at {at} must be a whole number from 0 to {}, not `{text}`",
                u32::MAX
            )),
            _ => Ok(()),
        }
    }
}
