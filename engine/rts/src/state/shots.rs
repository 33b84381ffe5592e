//! Attacks that have been made and have not yet landed.

use tercio_core::Pos;

use crate::ids::UnitId;
use crate::rules::UnitType;
use crate::setup::MatchSetup;
use crate::store::{Column, record};

/// The shots on their way, in the order in which they were fired.
pub(crate) type Shots = Column<Shot>;

record! {
    /// A projectile or a melee attack, with its dice already rolled.
    pub(crate) struct Shot {
        pub from: Pos,
        /// Where the target stood when it was fired.
        pub to: Pos,
        pub attacker: UnitId,
        pub target: UnitId,
        pub fired_at: u32,
        pub lands_at: u32,
        /// Before armour.
        pub damage: i32,
        /// The attacker's type.
        pub kind: u16,
        pub owner: u8,
        #[serde(rename = "luck")]
        pub roll: HitRoll,
    }
}

record! {
    pub(crate) enum HitRoll {
        #[default]
        Plain,
        Critical,
        Miss,
    }
}

impl Shot {
    pub(super) fn is_valid(&self, setup: &MatchSetup) -> bool {
        let (rules, kind) = (&setup.rules, UnitType(self.kind));
        rules.has_unit(kind)
            && rules.unit(kind).attack.is_some()
            && self.owner < setup.owners()
            && self.damage >= 0
            && setup.is_on_map(self.from)
            && setup.is_on_map(self.to)
    }
}
