//! What a player holds, and what a player presses.

use serde::{Deserialize, Serialize};
use tercio_core::{Angle, Fx, Offset};

/// The controls that stay as they are until the player changes them. That makes them easy to
/// guess: most likely, they are what they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stick {
    /// From -127, left, to 127, right.
    pub x: i8,
    /// From -127, up, to 127, down.
    pub y: i8,
    /// Whether the shield is up. It stops strikes, and slows its bearer.
    pub block: bool,
}

impl Stick {
    /// A stick pushed all the way in a direction.
    pub fn towards(direction: Angle) -> Self {
        let axis = |part: Fx| (part * 127).round() as i8;
        Self { x: axis(direction.cos()), y: axis(direction.sin()), block: false }
    }

    /// How far it is pushed, with a length of at most 1, so that a diagonal is no faster.
    pub(crate) fn tilt(self) -> Offset {
        let tilt = Offset::new(Fx::ratio(self.x.into(), 127), Fx::ratio(self.y.into(), 127));
        if tilt.length() > Fx::ONE { tilt.with_length(Fx::ONE) } else { tilt }
    }
}

/// One attack. It happens once and is never guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    /// With what.
    pub weapon: Weapon,
    /// In which direction.
    pub aim: Angle,
}

/// The ways to attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Weapon {
    /// A blow at arm's length. It winds up first, and a shield stops it.
    Strike,
    /// A light hit at any range, judged against what the shooter saw.
    Shot,
    /// A slow missile whose blast hurts and throws everyone near it.
    Rocket,
}

impl Weapon {
    /// The ticks until a fighter who used it can attack again.
    pub const fn cooldown_ticks(self) -> u8 {
        match self {
            Self::Strike => 30,
            Self::Shot => 24,
            Self::Rocket => 60,
        }
    }

    /// The command to use it in a direction.
    pub const fn aimed(self, aim: Angle) -> Command {
        Command { weapon: self, aim }
    }
}
