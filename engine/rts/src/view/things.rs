//! Players, projectiles and remembered buildings, as a view shows them.

use tercio_core::{Fx, Pos, SeatId};
use tercio_nav::Rect;

use super::View;
use crate::event::Refusal;
use crate::ids::{Owner, UnitId};
use crate::rules::{ResearchType, Resource, UnitType};
use crate::state::{Player, Shot, Tally};

/// One seat's player. What only its team may know reads as 0 or empty to others.
#[derive(Clone, Copy)]
pub struct PlayerView<'a> {
    pub(super) view: View<'a>,
    pub(super) owner: u8,
}

impl<'a> PlayerView<'a> {
    fn private(&self) -> Option<&'a Player> {
        Some(&self.view.world.state.players[self.owner])
            .filter(|player| self.view.knows_secrets_of(player.team))
    }

    fn supply(&self) -> (u64, u64) {
        self.view.world.state.units.counts().supply(self.view.rules(), self.owner)
    }

    /// The seat.
    pub fn seat(&self) -> SeatId {
        SeatId(self.owner.into())
    }

    /// The team.
    pub fn team(&self) -> u16 {
        self.view.world.state.players[self.owner].team_name
    }

    /// Whether the seat is occupied, and its match is not decided.
    pub fn is_playing(&self) -> bool {
        self.view.world.is_playing(self.seat())
    }

    /// Gold in hand.
    pub fn gold(&self) -> u64 {
        self.private().map_or(0, |player| player.gold)
    }

    /// Lumber in hand.
    pub fn lumber(&self) -> u64 {
        self.private().map_or(0, |player| player.lumber)
    }

    /// How much of any resource it has in hand.
    pub fn amount(&self, resource: Resource) -> u64 {
        self.private().map_or(0, |player| player.amount(resource))
    }

    /// How much of a resource its workers have delivered, and its abilities have earned.
    pub fn gathered(&self, resource: Resource) -> u64 {
        self.private().map_or(0, |player| player.gathered(resource))
    }

    /// The share of each load of a resource that upkeep now takes.
    pub fn tax(&self, resource: Resource) -> Fx {
        self.view.rules().game().tax(self.supply_used(), resource)
    }

    /// The name of its faction in the rules. A match of release 0.1 does not keep it.
    pub fn faction(&self) -> Option<&'a str> {
        let number = self.view.world.state.players[self.owner].faction?;
        self.view.rules().factions().nth(number.into()).map(|(name, _)| name)
    }

    /// Whether it lets an ally command its units.
    pub fn shares_control_with(&self, ally: SeatId) -> bool {
        let allies = self.private().map_or(0, |player| player.shares_control);
        allies.checked_shr(ally.0.into()).is_some_and(|bits| bits & 1 != 0)
    }

    /// As [`View::check_unit`], for this player, who pays for what its shared workers build.
    ///
    /// # Errors
    /// What it lacks, or [`Refusal::NotYours`] if it is of another team.
    pub fn check_unit(&self, kind: UnitType) -> Result<(), Refusal> {
        self.private().ok_or(Refusal::NotYours)?;
        View::new(self.view.world, Some(self.seat())).check_unit(kind)
    }

    /// The supply that units use, those in queues included.
    pub fn supply_used(&self) -> u64 {
        self.private().map_or(0, |_| self.supply().0)
    }

    /// The supply that they may use.
    pub fn supply_limit(&self) -> u64 {
        self.private().map_or(0, |_| self.supply().1)
    }

    /// The research that is done.
    pub fn researched(&self) -> &'a [ResearchType] {
        self.private().map_or(&[], |player| player.researched())
    }

    /// Running totals.
    pub fn tally(&self) -> Tally {
        self.private().map(|player| player.tally).unwrap_or_default()
    }
}

/// A line that a script has printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogLine<'a> {
    /// How many lines came before it.
    pub number: u64,
    /// When it was printed.
    pub tick: u32,
    /// It is untrusted text.
    pub text: &'a str,
}

/// A building that was seen and is now out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remembered {
    /// What names it in an order.
    pub id: UnitId,
    /// Its type.
    pub kind: UnitType,
    /// Whose it was.
    pub owner: Owner,
    /// Its centre.
    pub position: Pos,
    /// The cells that it blocked.
    pub footprint: Rect,
}

/// A projectile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Projectile {
    /// The type of the unit that fired it.
    pub kind: UnitType,
    /// The index of the weapon among that type's [`weapons`](crate::UnitRules::weapons).
    pub weapon: u8,
    /// Whose that unit is.
    pub owner: Owner,
    /// Where it is.
    pub position: Pos,
    /// Where it was a tick ago.
    pub previous_position: Pos,
    /// How much of its flight is behind it, from 0 to 1.
    pub progress: Fx,
}

impl Projectile {
    pub(crate) fn new(view: View<'_>, shot: &Shot) -> Self {
        let (world, kind) = (view.world, shot.attacker_type());
        let homing = shot.weapon(view.rules()).is_some_and(|attack| attack.homing);
        // Following a hidden target would show where it is.
        let to = view.unit(shot.target).filter(|_| homing).map_or(shot.to, |it| it.position());
        let flight = shot.lands_at.saturating_sub(shot.fired_at).clamp(1, 1 << 14) as i32;
        let flown = world.state.tick.saturating_sub(shot.fired_at).min(flight as u32) as i32;
        let [previous_position, position] = [(flown - 1).max(0), flown]
            .map(|ticks| shot.from + (to - shot.from) * Fx::ratio(ticks, flight));
        Self {
            kind,
            weapon: shot.weapon_index(),
            owner: world.setup.owner(shot.owner),
            position,
            previous_position,
            progress: Fx::ratio(flown, flight),
        }
    }
}
