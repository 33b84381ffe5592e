//! The map's objects as a script sees them, and the regions that they cover.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect};
use tercio_script::Value;
use tercio_script::limits::MAX_TEXT_BYTES;

use super::arguments::unknown;
use super::values::{Outcome, list, map};
use crate::document::canonical;
use crate::ids::UnitId;
use crate::map::{Map, MapObject};
use crate::world::World;

/// What looking into a region counts as, beside the units that are near it.
const LOOK_WORK: usize = 4;

#[derive(Default)]
pub(crate) struct Objects {
    /// In the map's order. Each has its place here as its field `id`.
    values: Vec<Value>,
    regions: BTreeMap<u32, Region>,
    by_kind: BTreeMap<String, Vec<u32>>,
}

/// The cells of a rectangle, or those among them whose centres lie in a polygon.
pub(super) struct Region {
    cells: Rect,
    corners: Vec<Pos>,
}

impl Objects {
    pub fn new(map: &Map) -> Result<Self, String> {
        let mut all = Self::default();
        for (id, object) in (0..).zip(map.objects()) {
            let cause =
                |cause| format!("a script cannot read the object at {}: {cause}", object.at);
            let region = Region::of(object, map.bounds());
            // The middle of a box with an even side lies between two cells.
            let is_box = object.property("width").is_some();
            let middle = region.as_ref().filter(|it| is_box && !it.cells.is_empty());
            let at = middle.map_or(object.at.centre(), |it| it.cells.centre());
            all.values.push(value_of(id, object, at).map_err(cause)?);
            all.regions.extend(region.map(|region| (id, region)));
            all.by_kind.entry(canonical(&object.kind)).or_default().push(id);
        }
        Ok(all)
    }

    /// Each region, with its object's id and value.
    pub(super) fn regions(&self) -> impl Iterator<Item = (u32, &Region, &Value)> {
        self.regions.iter().map(|(&id, region)| (id, region, &self.values[id as usize]))
    }

    pub(super) fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.ids(kind).iter().map(|&id| &self.values[id as usize])
    }

    /// The first object of a kind.
    pub(super) fn first(&self, kind: &str) -> Result<&Value, String> {
        let known = self.by_kind.keys().map(String::as_str);
        self.of_kind(kind).next().ok_or_else(|| unknown("object of the map", kind, known))
    }

    /// The region of an object, or those of all the objects of a kind.
    pub(super) fn regions_named(&self, name: &Value) -> Result<Vec<&Region>, String> {
        let ids = match name {
            Value::Text(kind) => self.first(kind).map(|_| self.ids(kind).to_vec())?,
            Value::Map(object) => vec![object.field("id").unwrap_or(name).to_int()? as u32],
            _ => return Err(name.mismatch("an object of the map, or its kind")),
        };
        let no_area = "that object has no area; draw it as a rectangle, an ellipse or a polygon";
        ids.iter().map(|id| self.regions.get(id).ok_or_else(|| no_area.into())).collect()
    }

    fn ids(&self, kind: &str) -> &[u32] {
        self.by_kind.get(&canonical(kind)).map_or(&[], Vec::as_slice)
    }
}

fn value_of(id: u32, object: &MapObject, at: Pos) -> Outcome {
    fn cut(text: &str) -> &str {
        &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
    }
    let property = |key: &str, text: &str| match (key, text) {
        ("name", _) => cut(text).into(),
        (_, "true" | "false") => Value::Bool(text == "true"),
        _ if text.contains('.') => {
            text.parse::<Fx>().map_or_else(|_| cut(text).into(), Value::from)
        }
        _ => text.parse::<i64>().map_or_else(|_| cut(text).into(), Value::from),
    };
    let properties = object.properties.iter().filter(|(key, _)| *key != "outline");
    let points = points(object, "points").map(list).transpose()?.map(|it| ("points", it));
    let kind = cut(&canonical(&object.kind)).into();
    let own = [("id", id.into()), ("kind", kind), ("at", at.into())];
    map(properties.map(|(key, text)| (cut(key), property(key, text))).chain(points).chain(own))
}

/// A property that lists points, as `x,y x,y`. They are kept near the largest map.
fn points(object: &MapObject, key: &str) -> Option<Vec<Pos>> {
    let along =
        |text: &str| Some(text.parse::<Fx>().ok()?.clamp(Fx::from_int(-4096), Fx::from_int(8192)));
    let point =
        |text: &str| text.split_once(',').and_then(|(x, y)| Some(Pos::new(along(x)?, along(y)?)));
    object.property(key)?.split_whitespace().map(point).collect()
}

impl Region {
    fn of(object: &MapObject, map: Rect) -> Option<Self> {
        if let Some(corners) = points(object, "outline").or_else(|| points(object, "points")) {
            let span = |along: fn(&Pos) -> Fx| {
                let (low, high) =
                    (corners.iter().map(along).min()?, corners.iter().map(along).max()?);
                Some((low.floor(), high.ceil() - low.floor()))
            };
            let ((x, width), (y, height)) = span(|it| it.x).zip(span(|it| it.y))?;
            let cells = Rect::new(x, y, width, height).intersection(map);
            return (corners.len() > 2).then_some(Self { cells, corners });
        }
        let side = |key| Some(object.property(key)?.parse::<Fx>().ok()?.round().max(1));
        let (Cell { x, y }, width, height) = (object.at, side("width")?, side("height")?);
        let cells = Rect::new(x - width / 2, y - height / 2, width, height).intersection(map);
        Some(Self { cells, corners: Vec::new() })
    }

    pub fn contains(&self, at: Pos) -> bool {
        let Pos { x, y } = Cell::of(at).centre();
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let crossings = edges.filter(|(a, b)| {
            (a.y <= y) != (b.y <= y) && a.x + (b.x - a.x).mul_div(y - a.y, b.y - a.y) <= x
        });
        self.cells.contains(Cell::of(at)) && (self.corners.is_empty() || crossings.count() % 2 == 1)
    }

    /// What testing one place counts as.
    pub fn work(&self) -> usize {
        1 + self.corners.len() / 32
    }

    /// The living units and buildings whose centres are in it, in rising order.
    pub fn occupants(&self, world: &mut World, work: &mut u32) -> Vec<UnitId> {
        let (units, Rect { width, height, .. }) = (&world.state.units, self.cells);
        let reach = Fx::from_int((width.max(height).max(0) * 3 + 3) / 4 + 1);
        let centre = world.setup.clamp_to_map(self.cells.centre());
        let near: Vec<_> =
            world.derived.index.of(&world.setup.map, units).within(centre, reach).collect();
        let cost = LOOK_WORK + search_work(reach) + near.len() * self.work() / 2;
        *work = work.saturating_add(cost.try_into().unwrap_or(u32::MAX));
        let is_inside =
            |&slot: &usize| units.health(slot) > 0 && self.contains(units.positions[slot]);
        let mut inside: Vec<_> =
            near.into_iter().filter(is_inside).map(|it| units.id(it)).collect();
        inside.sort_unstable();
        inside
    }
}

/// What searching the index within a reach counts as, even if nobody is there.
pub(super) fn search_work(reach: Fx) -> usize {
    (reach.ceil() as usize / 32).pow(2) + reach.ceil() as usize / 4
}
