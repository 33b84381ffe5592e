//! The rules of a weapon.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::names::{Mention, ResearchType, Roll};
use super::units::{Movement, UnitRules};

/// What a weapon can be aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layer {
    /// All that does not fly: walkers, ships and buildings.
    Ground,
    /// Flyers.
    Air,
    /// Walkers and amphibians.
    Land,
    /// Ships.
    Ships,
    /// Buildings.
    Buildings,
}

impl Layer {
    /// The one layer, other than `Ground`, that a type is in.
    pub fn of(unit: &UnitRules) -> Self {
        match unit.movement {
            _ if unit.is_building() => Self::Buildings,
            _ if unit.flies => Self::Air,
            Movement::Ship => Self::Ships,
            Movement::Foot | Movement::Amphibious => Self::Land,
        }
    }

    pub(crate) const fn bits(self) -> u8 {
        match self {
            Self::Ground => Self::Land.bits() | Self::Ships.bits() | Self::Buildings.bits(),
            _ => 1 << self as u8,
        }
    }
}

/// A weapon: a `[unit.NAME.attack]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AttackRules {
    /// The damage of a hit, before armour.
    pub damage: Roll,
    /// The `[damage.NAME]` table that scales it against each armour type.
    pub damage_type: Option<Mention<u16>>,
    /// The greatest gap between the attacker's edge and the target's.
    pub range: Fx,
    /// The gap within which a target is too near to be attacked.
    pub min_range: Fx,
    /// The gap within which it picks targets by itself. It is at least the range.
    pub acquire: Fx,
    /// Whether it picks targets and strikes back without an order.
    pub automatic: bool,
    /// From one blow to the next.
    pub cooldown: Fx,
    /// From starting a blow to landing or loosing it. It is part of the cooldown.
    pub wind_up: Fx,
    /// Cells a second, or 0 for a blow that lands at once.
    pub projectile_speed: Fx,
    /// Whether the projectile follows its target. If not, it falls where the target stood.
    pub homing: bool,
    /// The radius within which others are hit too.
    pub splash: Fx,
    /// The share of the damage that those others take.
    pub splash_share: Fx,
    /// Whether splash harms friends.
    pub friendly_fire: bool,
    /// What it can hit.
    pub targets: Vec<Layer>,
    /// The chance that a hit is critical.
    pub crit_chance: Fx,
    /// What a critical hit multiplies damage by.
    pub crit_multiplier: Fx,
    /// The chance that an attack misses.
    pub miss_chance: Fx,
    /// Research without which the unit lacks this weapon.
    pub requires_research: Vec<Mention<ResearchType>>,
}

impl Default for AttackRules {
    fn default() -> Self {
        Self {
            damage: Roll { low: 10, high: 10 },
            damage_type: None,
            range: Fx::HALF,
            min_range: Fx::ZERO,
            acquire: Fx::from_int(10),
            automatic: true,
            cooldown: Fx::ONE,
            wind_up: Fx::ZERO,
            projectile_speed: Fx::ZERO,
            homing: true,
            splash: Fx::ZERO,
            splash_share: Fx::HALF,
            friendly_fire: false,
            targets: vec![Layer::Ground],
            crit_chance: Fx::ZERO,
            crit_multiplier: Fx::from_int(2),
            miss_chance: Fx::ZERO,
            requires_research: Vec::new(),
        }
    }
}

impl AttackRules {
    /// Whether it can be aimed at a unit of that type.
    pub fn can_hit(&self, target: &UnitRules) -> bool {
        self.layers() & Layer::of(target).bits() != 0
    }

    /// The bits of the layers that it can hit.
    pub(crate) fn layers(&self) -> u8 {
        self.targets.iter().fold(0, |bits, layer| bits | layer.bits())
    }
}
