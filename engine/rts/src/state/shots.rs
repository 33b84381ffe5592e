//! Attacks that have been made and have not yet landed.

use tercio_core::Pos;

use crate::ids::UnitId;
use crate::rules::{AttackRules, Rules, UnitType};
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
        /// The attacker's type, and above its ten bits, the index of the weapon.
        pub kind: u16,
        pub owner: u8,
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

record! {
    /// What the shots that are on their way to a unit will leave of it.
    pub(crate) struct Forecast {
        pub health: i32,
        /// The tick by which they have all landed.
        pub until: u32,
        /// Whose shots they are. A team does not count on another's.
        pub team: u8,
    }
}

impl Forecast {
    /// Whether this team's shots will kill the unit.
    #[inline]
    pub fn is_fatal(&self, team: u8, tick: u32) -> bool {
        self.health <= 0 && self.holds(team, tick)
    }

    /// Counts a shot that will do `damage` to a unit that has `health` now.
    pub fn add(&mut self, team: u8, shot: &Shot, health: i32, damage: i32) {
        if !self.holds(team, shot.fired_at) {
            *self = Self { health, until: 0, team };
        }
        self.health = self.health.min(health).saturating_sub(damage);
        self.until = self.until.max(shot.lands_at.saturating_add(1));
    }

    #[inline]
    fn holds(&self, team: u8, tick: u32) -> bool {
        tick < self.until && self.team == team
    }
}

impl Shot {
    /// The field `kind` for a type and one of its weapons.
    pub fn kind_of(attacker: UnitType, weapon: u8) -> u16 {
        attacker.0 | u16::from(weapon) << 10
    }

    #[inline]
    pub fn attacker_type(&self) -> UnitType {
        UnitType(self.kind & 0x3ff)
    }

    #[inline]
    pub fn weapon_index(&self) -> u8 {
        (self.kind >> 10) as u8
    }

    #[inline]
    pub fn weapon<'a>(&self, rules: &'a Rules) -> Option<&'a AttackRules> {
        rules.unit(self.attacker_type()).weapon(self.weapon_index())
    }

    pub(super) fn is_valid(&self, setup: &MatchSetup) -> bool {
        setup.rules.has_unit(self.attacker_type())
            && self.weapon(&setup.rules).is_some()
            && self.owner < setup.owners()
            && self.damage >= 0
            && setup.is_on_map(self.from)
            && setup.is_on_map(self.to)
    }
}
