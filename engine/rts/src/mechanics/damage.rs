//! Takes health from a unit.

use crate::derived::UnitIndex;
use crate::event::Event;
use crate::ids::UnitId;
use crate::setup::MatchSetup;
use crate::state::{Alarm, Attacker, Control, Units};
use crate::v1;

/// Damage that is about to be done, with armour already applied.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    pub attacker: Option<UnitId>,
    /// Whom the victim and its friends react to.
    pub alarm: Option<Attacker>,
    /// The number of the owner who gets the credit for a kill.
    pub credit: Option<u8>,
    pub damage: i32,
    pub critical: bool,
}

/// Applies hits, whether from a weapon, an ability or an extension.
pub(crate) struct Damage<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub index: &'a mut UnitIndex,
    pub events: &'a mut Vec<Event>,
}

impl Damage<'_> {
    /// Takes health, unless the victim is invulnerable. The hit that takes the last gets the
    /// credit.
    #[inline]
    pub fn apply(
        &mut self,
        victim: usize,
        Blow { attacker, alarm, credit, damage, critical }: Blow,
    ) {
        if self.units.stats(victim).layer == 0 {
            return;
        }
        let (target, at) = (self.units.id(victim), self.units.positions[victim]);
        self.events.push(Event::Hit { attacker, target, at, damage, critical });
        let is_fatal = self.units.hurt(victim, damage, attacker, credit);
        match alarm {
            Some(attacker) if self.setup.is_v1() => {
                v1::combat::provoke(self, victim, attacker.id, is_fatal)
            }
            Some(attacker) => self.control.raise_alarm(Alarm { victim, attacker }),
            None => {}
        }
    }
}
