//! A hit, between being worked out and taking health.

use crate::ids::UnitId;
use crate::mechanics::Blow;

/// Damage that a weapon or an effect is about to deal, with armour already applied.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    attacker: Option<UnitId>,
    target: UnitId,
    damage: u32,
    is_critical: bool,
    is_weapon: bool,
}

impl Hit {
    pub(crate) fn new(target: UnitId, blow: &Blow, is_weapon: bool) -> Self {
        let (attacker, damage) = (blow.attacker, blow.damage.max(0) as u32);
        Self { attacker, target, damage, is_critical: blow.critical, is_weapon }
    }

    /// Who deals it. That unit may be gone.
    pub fn attacker(&self) -> Option<UnitId> {
        self.attacker
    }

    /// Who takes it.
    pub fn target(&self) -> UnitId {
        self.target
    }

    /// The health that it takes.
    pub fn damage(&self) -> u32 {
        self.damage
    }

    /// Changes the health that it takes.
    pub fn set_damage(&mut self, damage: u32) {
        self.damage = damage;
    }

    /// Whether it is a critical hit.
    pub fn is_critical(&self) -> bool {
        self.is_critical
    }

    /// Whether a weapon deals it, and not an effect.
    pub fn is_weapon(&self) -> bool {
        self.is_weapon
    }
}
