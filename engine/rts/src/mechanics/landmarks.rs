//! The places at which waves appear, and to which they go.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};

use super::ShapeTree;
use super::on_foot::MAX_MEASURED;
use crate::document::canonical;
use crate::map::Map;
use crate::rules::Rules;
use crate::space::Shape;

/// The places of one kind of map object, in the map's order.
#[derive(Default)]
pub(crate) struct Landmarks {
    pub places: Vec<Pos>,
    tree: ShapeTree,
}

impl Landmarks {
    pub fn new(places: Vec<Pos>) -> Self {
        Self { tree: ShapeTree::new(places.iter().map(|&it| Shape::point(it)).enumerate()), places }
    }

    /// Those of each kind that a wave names.
    pub fn of_waves(rules: &Rules, map: &Map) -> BTreeMap<String, Self> {
        let kinds = rules.waves().iter().flat_map(|wave| [&wave.from, &wave.to]);
        let mut places: BTreeMap<_, _> = kinds.map(|kind| (kind.clone(), Vec::new())).collect();
        for object in map.objects().iter().take_while(|_| !rules.waves().is_empty()) {
            if let Some(list) = places.get_mut(&canonical(&object.kind)) {
                list.push(object.at.centre());
            }
        }
        places.into_iter().map(|(kind, places)| (kind, Self::new(places))).collect()
    }

    /// The few that may have the shortest walk from a place, each with its straight distance.
    pub fn near(&self, place: Pos) -> impl Iterator<Item = (Fx, Pos)> {
        self.tree.nearest(place, MAX_MEASURED).into_iter().map(|(it, key)| (it, self.places[key]))
    }
}
