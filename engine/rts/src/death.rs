//! A death, between the last blow and the unit's removal.

use tercio_core::Pos;

use crate::ids::{Owner, UnitId};
use crate::rules::UnitType;
use crate::setup::MatchSetup;
use crate::state::{Dying, Units};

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
    pub(crate) fn new(setup: &MatchSetup, units: &Units, dying: Dying) -> Self {
        let identity = units.identity(dying.slot);
        Self {
            unit: units.id(dying.slot),
            kind: identity.kind(),
            owner: setup.owner(identity.owner),
            position: dying.position,
            killer: dying.killer,
            credit: dying.credit.map(|owner| setup.owner(owner)),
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
