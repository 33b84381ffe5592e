//! One player's body, and how it moves.

use serde::{Deserialize, Serialize};
use tercio_core::{Angle, Fx, Offset, Pos, SeatId};

use crate::controls::{Command, Stick, Weapon};
use crate::setup::Setup;

/// Cells a tick with the stick pushed all the way: 7.5 a second.
const SPEED: Fx = Fx::ratio(1, 8);
/// How much the velocity can change in a tick. Full speed takes 8 ticks.
const ACCELERATION: Fx = Fx::ratio(1, 64);

/// A seat's body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fighter {
    /// Whose it is.
    pub seat: SeatId,
    /// Fighters of one team do not hurt each other.
    pub team: u16,
    /// Whether it is on the floor.
    pub life: Life,
    /// Where it stands.
    pub pos: Pos,
    /// Cells a tick.
    pub velocity: Offset,
    /// The direction of its last attack.
    pub aim: Angle,
    /// Up to [`FULL_HEALTH`](Self::FULL_HEALTH).
    pub health: u8,
    /// Whether its shield is up.
    pub is_blocking: bool,
    /// Ticks until its strike comes down; 0 if it is not striking.
    pub wind_up: u8,
    /// Ticks until it can attack again.
    pub cooldown: u8,
    /// How many enemies it has felled.
    pub kills: u16,
    /// How often it has fallen.
    pub deaths: u16,
}

/// Whether a fighter takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Life {
    /// Its seat is empty, or its player has left.
    #[default]
    Absent,
    /// On the floor since this tick.
    Alive(u64),
    /// Fallen, until this tick.
    Dead(u64),
    /// On the floor, but out of sight. Only a thin client's puppet has this.
    Unseen,
}

impl Fighter {
    /// The radius of its body, in cells.
    pub const RADIUS: Fx = Fx::HALF;
    /// The health with which it enters.
    pub const FULL_HEALTH: u8 = 100;
    /// The ticks from the command to strike until the blow.
    pub const WIND_UP_TICKS: u8 = 12;
    /// How far from its middle a strike reaches the middle of another, in cells.
    pub const REACH: Fx = Fx::from_int(2);

    /// Whether it is on the floor.
    pub fn is_alive(&self) -> bool {
        matches!(self.life, Life::Alive(_))
    }

    /// Whether `other` is on the floor and of another team.
    pub fn is_enemy_of(&self, other: &Fighter) -> bool {
        other.is_alive() && other.team != self.team
    }

    /// Moves for one tick.
    ///
    /// This reads nothing but the fighter, its stick and the setup, so a client that holds only
    /// those can predict its own fighter exactly.
    pub fn run(&mut self, stick: Stick, setup: &Setup) {
        if !self.is_alive() {
            return;
        }
        self.is_blocking = stick.block;
        let wanted = stick.tilt() * if stick.block { SPEED / 2 } else { SPEED };
        let change = wanted - self.velocity;
        let is_gentle = change.length() <= ACCELERATION;
        self.velocity += if is_gentle { change } else { change.with_length(ACCELERATION) };
        let next = setup.make_room(self.pos + self.velocity, Self::RADIUS);
        (self.pos, self.velocity) = (next, next - self.pos);
    }

    /// Lets a tick of its wind-up and cooldown pass.
    pub(crate) fn cool_down(&mut self) {
        self.wind_up = self.wind_up.saturating_sub(1);
        self.cooldown = self.cooldown.saturating_sub(1);
    }

    /// Begins an attack, if it can.
    pub(crate) fn attack(&mut self, Command { weapon, aim }: Command, stick: Stick) -> bool {
        let is_able = self.is_alive() && self.cooldown == 0 && !stick.block;
        if is_able {
            (self.aim, self.cooldown) = (aim, weapon.cooldown_ticks());
            self.wind_up = if weapon == Weapon::Strike { Self::WIND_UP_TICKS } else { 0 };
        }
        is_able
    }

    /// Puts it on the floor, whole and facing the middle. Its score stays.
    pub(crate) fn enter(&mut self, bearing: Angle, now: u64, setup: &Setup) {
        let pos = setup.make_room(setup.gate(bearing), Self::RADIUS);
        self.reset(Life::Alive(now));
        (self.pos, self.aim) = (pos, (setup.centre() - pos).angle());
        self.health = Self::FULL_HEALTH;
    }

    /// Ends whatever it was doing, and takes its health.
    pub(crate) fn reset(&mut self, life: Life) {
        let Self { seat, team, pos, aim, kills, deaths, .. } = *self;
        *self = Self { seat, team, life, pos, aim, kills, deaths, ..Self::default() };
    }
}
