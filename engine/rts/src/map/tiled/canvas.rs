//! The terrain and the objects of a map that is being read.

use tercio_nav::{Cell, Rect};

use super::figure::Figure;
use super::heights::{Height, Heights};
use super::node::Node;
use crate::input::InputError;
use crate::map::{Map, MapObject, Tile};

/// The most steps that reading may take, where painting a cell is one: 17 layers of the largest map.
const MAX_WORK: usize = 17 << 24;
/// Templates and tiles let a small file repeat what is large many times, so what is kept counts too.
const WORK_PER_BYTE: usize = 4;

pub(super) struct Canvas<'n> {
    bounds: Rect,
    /// Row by row. `None` is a cell beyond the painted part of an infinite or staggered map.
    tiles: Vec<Option<Tile>>,
    heights: Heights,
    /// Each with the node that it came from, if its footprint is to be checked.
    objects: Vec<(MapObject, Option<&'n Node>)>,
    work: usize,
    /// How many cells have been given a terrain, and objects placed.
    marks: usize,
}

impl<'n> Canvas<'n> {
    pub(super) fn new(width: i32, height: i32) -> Self {
        let (bounds, tiles) =
            (Rect::new(0, 0, width, height), vec![None; (width * height) as usize]);
        Canvas {
            bounds,
            tiles,
            heights: Heights::default(),
            objects: Vec::new(),
            work: 0,
            marks: 0,
        }
    }

    pub(super) fn bounds(&self) -> Rect {
        self.bounds
    }

    pub(super) fn marks(&self) -> usize {
        self.marks
    }

    pub(super) fn has_kind(&self, kind: &str) -> bool {
        self.objects.iter().any(|(object, _)| object.kind == kind)
    }

    pub(super) fn spend(&mut self, node: &Node, steps: usize) -> Result<(), InputError> {
        self.work = self.work.saturating_add(steps);
        if self.work > MAX_WORK {
            let cause = "the layers and objects hold more than 17 layers of the largest map would";
            return Err(node.fault(cause));
        }
        Ok(())
    }

    pub(super) fn spend_bytes(&mut self, node: &Node, bytes: usize) -> Result<(), InputError> {
        self.spend(node, bytes.saturating_mul(WORK_PER_BYTE))
    }

    /// Decoration has no terrain, and only makes a cell part of the map. Returns whether a closed
    /// cell was opened.
    #[inline]
    pub(super) fn paint(&mut self, cell: Cell, terrain: Option<Tile>) -> bool {
        if !self.bounds.contains(cell) {
            return false;
        }
        let tile = &mut self.tiles[(cell.y * self.bounds.width + cell.x) as usize];
        let old = tile.unwrap_or(Tile::Ground);
        *tile = terrain.or(Some(old));
        self.marks += usize::from(terrain.is_some());
        !old.is_walkable() && terrain.is_some_and(Tile::is_walkable)
    }

    /// Returns whether any closed cell was opened.
    pub(super) fn paint_figure(
        &mut self,
        node: &Node,
        figure: &Figure,
        terrain: Tile,
    ) -> Result<bool, InputError> {
        self.spend(node, figure.cost(self.bounds))?;
        let cells = figure.spans(self.bounds).into_iter().flat_map(Rect::cells);
        Ok(cells.fold(false, |has_opened, cell| self.paint(cell, Some(terrain)) | has_opened))
    }

    #[inline]
    pub(super) fn paint_height(&mut self, cell: Cell, height: Height) {
        if !height.is_silent() && self.bounds.contains(cell) {
            let at = (cell.y * self.bounds.width + cell.x) as usize;
            self.heights.paint(at, self.tiles.len(), height);
            self.marks += 1;
        }
    }

    pub(super) fn paint_figure_height(
        &mut self,
        node: &Node,
        figure: &Figure,
        height: Height,
    ) -> Result<(), InputError> {
        self.spend(node, figure.cost(self.bounds))?;
        let cells = figure.spans(self.bounds).into_iter().flat_map(Rect::cells);
        cells.for_each(|cell| self.paint_height(cell, height));
        Ok(())
    }

    /// Adds an object that `node` describes. Of two properties with one name, the later holds.
    pub(super) fn place(
        &mut self,
        node: &'n Node,
        kind: &str,
        at: Cell,
        properties: &[(String, String)],
    ) -> Result<(), InputError> {
        self.spend_bytes(node, kind.len())?;
        let mut object = MapObject::new(kind, at);
        let own_keys = MapObject::KEYS.iter().find(|it| it.0 == kind).map_or(&[][..], |it| it.1);
        for (key, value) in properties {
            self.spend_bytes(node, key.len() + value.len() + 64)?;
            match own_keys.iter().copied().find(|own| own.eq_ignore_ascii_case(key)) {
                // An export gives every object the members of its class, even those left empty.
                Some(own) if value.trim().is_empty() => object.properties.remove(own),
                Some(own) => object.properties.insert(own.into(), value.trim().into()),
                None => object.properties.insert(key.clone(), value.clone()),
            };
        }
        if kind == MapObject::START && object.property("player").is_none() {
            let name = object.property("name").unwrap_or("");
            let number = name.replace(|c: char| !c.is_ascii_digit(), "").parse::<u16>();
            object.properties.extend(number.map(|it| ("player".into(), it.to_string())));
        }
        self.push(node, object, Some(node))
    }

    /// Adds an object as it is, whatever it stands on.
    pub(super) fn place_verbatim(
        &mut self,
        node: &Node,
        object: MapObject,
    ) -> Result<(), InputError> {
        self.push(node, object, None)
    }

    fn push(
        &mut self,
        node: &Node,
        object: MapObject,
        claimant: Option<&'n Node>,
    ) -> Result<(), InputError> {
        object.check(self.bounds).map_err(|cause| node.fault(cause))?;
        if self.objects.len() == Map::MAX_OBJECTS {
            return Err(node.fault(format!("a map may have at most {} objects", Map::MAX_OBJECTS)));
        }
        self.objects.push((object, claimant));
        self.marks += 1;
        Ok(())
    }

    /// `raise` gives the flat terrain its heights, before the objects are put on it.
    pub(super) fn into_map(
        self,
        raise: impl FnOnce(Map, Heights) -> Map,
    ) -> Result<Map, InputError> {
        let tiles = self.tiles.into_iter().map(|tile| tile.unwrap_or(Tile::Cliff)).collect();
        let mut map = raise(Map::new(self.bounds.width, self.bounds.height, tiles), self.heights);
        let mut free = map.grid();
        for (object, node) in self.objects {
            if let Some(node) = node {
                object.claim(&mut free).map_err(|cause| node.fault(cause))?;
            }
            map.objects.push(object);
        }
        Ok(map)
    }
}
