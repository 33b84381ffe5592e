//! Levels and ramps, which are painted beside the terrain and do not change how that is read.
//!
//! Maps of release 0.1 may have a `level` or a `ramp` that means something else. So heights count
//! only if a ramp joins two levels, or if the map's `levels` property says that they do.

use super::layers::Layer;
use super::node::Node;
use super::warnings::MapWarnings;
use super::words::mentions;
use crate::map::names::{first_words, has_any, misspelt, words};
use crate::map::warnings::quoted;
use crate::map::{Map, Tile};

/// Words that may stand for high ground, but as often for scenery.
const SCENERY: &[&str] = &["hill", "highland", "upland", "mesa", "elevation", "level"];

/// What a tile, a layer or a shape says about the height of its cells.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Height {
    pub(super) level: Option<u8>,
    pub(super) is_ramp: bool,
}

impl Height {
    pub(super) fn named(name: &str) -> Height {
        let words = words(name);
        let has_ground = |adjective: &str| {
            has_any(&words, &[&format!("{adjective}ground")])
                || words
                    .windows(2)
                    .any(|two| two[0] == adjective && has_any(&two[1..], &["ground"]))
        };
        let is_high = has_ground("high") || has_any(&words, &["plateau"]);
        let level = is_high.then_some(1).or(has_ground("low").then_some(0));
        Height { level, is_ramp: has_any(&words, &["ramp"]) }
    }

    /// This, with what it leaves open taken from `base`.
    pub(super) fn or(self, base: Height) -> Height {
        Height { level: self.level.or(base.level), is_ramp: self.is_ramp || base.is_ramp }
    }

    pub(super) fn is_silent(self) -> bool {
        self == Height::default()
    }
}

/// The heights that have been painted, row by row. Each list is empty until it is needed.
#[derive(Default)]
pub(super) struct Heights {
    levels: Vec<u8>,
    ramps: Vec<bool>,
}

impl Heights {
    #[inline]
    pub(super) fn paint(&mut self, at: usize, cells: usize, height: Height) {
        if let Some(level) = height.level {
            self.levels.resize(cells, 0);
            self.levels[at] = level;
        }
        if height.is_ramp {
            self.ramps.resize(cells, false);
            self.ramps[at] = true;
        }
    }

    /// Gives `flat` these heights, if they count. `root` is the map's own node.
    pub(super) fn apply(
        self,
        flat: Map,
        root: &Node,
        layers: &[Layer<'_>],
        warnings: &mut MapWarnings,
    ) -> Map {
        let wish = root.property("levels").and_then(|it| it.to_lowercase().parse::<bool>().ok());
        if wish == Some(false) || self.levels.is_empty() && self.ramps.is_empty() {
            return flat;
        }
        let mut map = flat.clone();
        let ramps = map.tiles.iter_mut().zip(self.ramps);
        ramps
            .filter(|(tile, is_ramp)| *is_ramp && tile.is_walkable())
            .for_each(|(tile, _)| *tile = Tile::Ramp);
        map.set_levels(self.levels);
        if wish == Some(true) || !map.is_flat() && map.ramps().iter().any(|(_, joins)| *joins) {
            return map;
        }
        if map.is_flat() {
            layers.iter().for_each(|layer| check_scenery(layer, warnings));
        } else {
            let cause = "the levels are passed over, because no ramp joins two of them";
            warnings.add(
                root,
                format!("{cause}; paint one, or give the map a `levels` property of true or false"),
            );
        }
        flat
    }
}

/// Checks a layer of a map on which nothing is raised, although something speaks of height.
fn check_scenery(layer: &Layer<'_>, warnings: &mut MapWarnings) {
    let is_slip = first_words(layer.name).iter().any(|word| misspelt(word, &["plateau"]).is_some());
    if layer.height.is_silent() && (is_slip || mentions(layer.name, SCENERY)) {
        let cause = format!("the layer {} raises nothing", quoted(layer.name));
        warnings.add(
            layer.node,
            format!("{cause}; for that, name it `High ground` or give it a `level`"),
        );
    }
}
