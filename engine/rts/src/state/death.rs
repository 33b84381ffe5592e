//! A death, between the last blow and the unit's removal.

use tercio_core::Pos;

use super::World;
use crate::ids::{Owner, UnitId};
use crate::rules::UnitType;

/// A unit's death, and who gets the credit.
#[derive(Clone, Copy, Debug)]
pub struct Death {
    unit: UnitId,
    kind: UnitType,
    owner: Owner,
    position: Pos,
    killer: Option<UnitId>,
    credit: Option<Owner>,
}

impl Death {
    pub(crate) fn new(
        world: &World,
        slot: usize,
        killer: Option<UnitId>,
        credit: Option<u8>,
    ) -> Self {
        let identity = world.units.identities[slot];
        Self {
            unit: world.units.id(slot),
            kind: identity.kind(),
            owner: world.owner_at(identity.owner),
            position: world.units.positions[slot],
            killer,
            credit: credit.map(|owner| world.owner_at(owner)),
        }
    }

    /// Who died.
    pub fn unit(&self) -> UnitId {
        self.unit
    }

    /// Its type.
    pub fn kind(&self) -> UnitType {
        self.kind
    }

    /// Whose it was.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// Where it died.
    pub fn position(&self) -> Pos {
        self.position
    }

    /// The unit that struck the last blow, which may itself be gone.
    pub fn killer(&self) -> Option<UnitId> {
        self.killer
    }

    /// Who gets the bounty, and whose team gets the experience.
    pub fn credit(&self) -> Option<Owner> {
        self.credit
    }

    /// Gives the credit to another owner, or to none.
    pub fn set_credit(&mut self, credit: Option<Owner>) {
        self.credit = credit;
    }
}
