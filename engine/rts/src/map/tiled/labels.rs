//! The class and custom properties of a tile, a layer or an object, and what they say of terrain.

use super::heights::Height;
use super::node::Node;
use super::words::{terrain_named, terrain_words};
use crate::input::{InputError, nearest_name};
use crate::map::{Map, Tile};

const TERRAIN: &str = "terrain";
/// The flags that other engines' maps use, each with the value that makes a wall.
const FLAGS: [(&str, bool); 5] = [
    ("collides", true),
    ("collision", true),
    ("solid", true),
    ("blocked", true),
    ("walkable", false),
];

#[derive(Clone, Default)]
pub(super) struct Labels {
    pub(super) class: Option<String>,
    /// What is inherited comes first, so the last of a name holds.
    pub(super) properties: Vec<(String, String)>,
    /// What the `terrain` property names.
    pub(super) declared: Option<Tile>,
    /// What the class names, unless a `terrain` property overrides it.
    named: Option<Tile>,
}

impl Labels {
    pub(super) fn read(node: &Node) -> Result<Labels, InputError> {
        let declared = node.property(TERRAIN).map(|name| {
            let ledge = name.eq_ignore_ascii_case("ledge").then_some(Tile::Ledge);
            terrain_named(name).or(ledge).ok_or_else(|| {
                let fault = node.fault(format!("`{name}` is no terrain"));
                if name.parse::<u32>().is_ok() {
                    return fault.suggest("in Tiled, have the enum save its values as strings");
                }
                let fault = fault.suggest("use ground, shallows, water, tree or cliff");
                fault.suggest_nearest(name, terrain_words())
            })
        });
        let declared = declared.transpose()?;
        Ok(Labels {
            class: node.class().map(String::from),
            properties: node.properties.clone(),
            named: node.class().and_then(terrain_named).filter(|_| declared.is_none()),
            declared,
        })
    }

    /// These labels, with what they inherit from a template or a tile. A class replaces that of
    /// `base`, and properties are merged.
    pub(super) fn over(self, base: &Labels) -> Labels {
        let inherits_class = self.class.is_none() && self.declared.is_none();
        Labels {
            named: if inherits_class { base.named } else { self.named },
            declared: self.declared.or(base.declared),
            class: self.class.or_else(|| base.class.clone()),
            properties: [&base.properties[..], &self.properties].concat(),
        }
    }

    pub(super) fn terrain(&self) -> Option<Tile> {
        self.named.or(self.declared)
    }

    /// What the `level` and `terrain` properties and the class say of height.
    pub(super) fn height(&self) -> Height {
        let level = self.level_text().and_then(parse_level);
        Height { level, is_ramp: false }.or(self.named_height())
    }

    /// A `level` that is meant for us, and is none that a map can have.
    pub(super) fn bad_level(&self) -> Option<&str> {
        self.level_text().filter(|text| parse_level(text).is_none())
    }

    fn named_height(&self) -> Height {
        let named = |name: Option<&str>| name.map(Height::named).unwrap_or_default();
        named(self.property(TERRAIN)).or(named(self.class.as_deref()))
    }

    /// The `level` of a thing with a class of its own, such as a monster, is not that of the ground.
    fn level_text(&self) -> Option<&str> {
        self.property("level").filter(|_| self.class.is_none() || self.is_settled())
    }

    /// Whether it names a unit type of the rules.
    pub(super) fn has_unit(&self) -> bool {
        self.property("unit").is_some()
    }

    /// A property, by its name in any letter case, unless it is absent or empty.
    fn property(&self, key: &str) -> Option<&str> {
        let found = self.properties.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn flag(&self, key: &str) -> Option<bool> {
        match self.property(key)?.to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        }
    }

    pub(super) fn is_solid(&self) -> bool {
        FLAGS.iter().any(|&(key, wall)| self.flag(key) == Some(wall))
    }

    /// Whether it says anything about terrain, even that it is no wall.
    pub(super) fn is_settled(&self) -> bool {
        self.terrain().is_some()
            || !self.named_height().is_silent()
            || FLAGS.iter().any(|(key, _)| self.flag(key).is_some())
    }

    /// A property that is nearly one of ours, or has one of ours as a member, and the one meant.
    pub(super) fn near_miss(&self) -> Option<(&str, &'static str)> {
        let known = || FLAGS.iter().map(|(key, _)| *key).chain([TERRAIN]);
        self.properties.iter().find_map(|(name, _)| {
            let meant = name.split('.').take(4).find_map(|part| nearest_name(part, known()))?;
            (!meant.eq_ignore_ascii_case(name)).then_some((name.as_str(), meant))
        })
    }

    /// About how many bytes it takes to keep. The class counts for more, as its words are looked up.
    pub(super) fn weight(&self) -> usize {
        let properties = self.properties.iter().map(|(key, value)| key.len() + value.len() + 64);
        properties.sum::<usize>() + self.class.as_ref().map_or(0, |class| 16 * class.len())
    }
}

fn parse_level(text: &str) -> Option<u8> {
    text.parse().ok().filter(|&level| level <= Map::MAX_LEVEL)
}
