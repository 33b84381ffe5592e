//! A computer player.

use tercio_core::{Angle, Dice, Fx, SeatId};

use crate::controls::{Command, Stick, Weapon};
use crate::fighter::Fighter;
use crate::setup::Setup;

/// It changes its stick at most this often, about as often as a person does.
const STEER_TICKS: u64 = 12;

/// A player who circles its nearest enemy, closes in, and raises its shield against a wind-up.
///
/// It acts only through a [`Stick`] and [`Command`]s, and has dice of its own, so it is no part of
/// the game's state. It needs only the fighters that its seat can see.
#[derive(Clone, Debug)]
pub struct Bot {
    seat: SeatId,
    dice: Dice,
    stick: Stick,
    next_steer: u64,
    /// Kept here because its fighter's cooldown starts only once the command has arrived.
    next_attack: u64,
}

impl Bot {
    /// A bot for a seat. The same seed and the same sights give the same play.
    pub fn new(seat: SeatId, seed: u64) -> Self {
        let dice = Dice::new(seed, 1 + u64::from(seat.0));
        Self { seat, dice, stick: Stick::default(), next_steer: 0, next_attack: 0 }
    }

    /// What to hold and what to press, given the fighters in sight after `ticks` ticks.
    pub fn play(
        &mut self,
        ticks: u64,
        fighters: &[Fighter],
        setup: &Setup,
    ) -> (Stick, Option<Command>) {
        let Some(me) = fighters.iter().find(|it| it.seat == self.seat && it.is_alive()) else {
            return (Stick::default(), None);
        };
        let enemies = fighters.iter().filter(|it| me.is_enemy_of(it));
        let enemy = enemies.min_by_key(|it| me.pos.distance(it.pos));
        if ticks >= self.next_steer {
            self.stick = self.steer(me, enemy, setup);
            self.next_steer = ticks + STEER_TICKS + u64::from(self.dice.below(8));
        }
        let target = enemy.filter(|it| setup.is_clear(me.pos, it.pos));
        let is_ready = ticks >= self.next_attack && !self.stick.block;
        let command = target.filter(|_| is_ready).map(|target| self.attack(me, target));
        if let Some(Command { weapon, .. }) = command {
            let hesitation = 2 + self.dice.below(12);
            self.next_attack = ticks + u64::from(u32::from(weapon.cooldown_ticks()) + hesitation);
        }
        (self.stick, command)
    }

    fn steer(&mut self, me: &Fighter, enemy: Option<&Fighter>, setup: &Setup) -> Stick {
        let way = enemy.map_or(setup.centre(), |it| it.pos) - me.pos;
        let is_close = way.length() < Fighter::REACH * 2;
        let swerve = self.spread(if is_close { 110 } else { 70 });
        let block = is_close && enemy.is_some_and(|it| it.wind_up > 0);
        Stick { block, ..Stick::towards(way.angle() + swerve) }
    }

    fn attack(&mut self, me: &Fighter, target: &Fighter) -> Command {
        let way = target.pos - me.pos;
        if way.length() < Fighter::REACH {
            Weapon::Strike.aimed(way.angle())
        } else if self.dice.chance(Fx::ratio(1, 4)) {
            // A rocket takes four ticks a cell, and a target seldom holds its course for half that.
            Weapon::Rocket.aimed((way + target.velocity * way.length() * 2).angle())
        } else {
            Weapon::Shot.aimed(way.angle() + self.spread(4))
        }
    }

    fn spread(&mut self, degrees: i32) -> Angle {
        Angle::from_degrees(self.dice.between(-degrees, degrees))
    }
}
