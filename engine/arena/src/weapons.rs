//! Whom each weapon hits. Nothing here changes a fighter, so no seat's attack comes first.

use tercio_core::{Fx, Offset, Pos, SeatId};

use crate::controls::Weapon;
use crate::fighter::Fighter;
use crate::rocket::Rocket;
use crate::setup::{Setup, ray_meets};

/// A strike covers this many degrees on each side of its aim.
const STRIKE_ARC: Fx = Fx::from_int(60);
const SHOT_RANGE: Fx = Fx::from_int(40);

/// A hit that will land at the end of the tick.
pub(crate) struct Hit {
    pub(crate) by: SeatId,
    pub(crate) target: SeatId,
    pub(crate) weapon: Weapon,
    /// Added to the target's velocity.
    pub(crate) push: Offset,
}

impl Hit {
    fn new(by: &Fighter, target: &Fighter, weapon: Weapon, push: Offset) -> Self {
        Self { by: by.seat, target: target.seat, weapon, push }
    }

    /// The least and the most damage that the dice can give it.
    pub(crate) fn damage_range(&self) -> (i32, i32) {
        match self.weapon {
            Weapon::Strike => (30, 40),
            Weapon::Shot => (8, 12),
            Weapon::Rocket => (25, 35),
        }
    }
}

/// A strike hits every enemy in front of the striker.
pub(crate) fn strike<'a>(
    striker: &'a Fighter,
    fighters: &'a [Fighter],
) -> impl Iterator<Item = Hit> + 'a {
    let is_in_front = |target: &Fighter| {
        striker.pos.is_within(Fighter::RADIUS, target.pos)
            || (target.pos - striker.pos).angle().between(striker.aim).to_degrees() <= STRIKE_ARC
    };
    let push = Offset::polar(striker.aim, Fx::ratio(1, 5));
    enemies_near(striker, striker.pos, Fighter::REACH, fighters)
        .filter(move |target| is_in_front(target))
        .map(move |target| Hit::new(striker, target, Weapon::Strike, push))
}

/// A shot hits the first enemy in its line, with everyone in the `place` where the shooter saw
/// them. Returns where it ends, and its hits. Two enemies in the very same place are both hit.
pub(crate) fn shot(
    shooter: &Fighter,
    fighters: &[Fighter],
    place: impl Fn(&Fighter) -> Option<Pos>,
    setup: &Setup,
) -> (Pos, Vec<Hit>) {
    let direction = Offset::polar(shooter.aim, Fx::ONE);
    let distance_to = |target: &Fighter| {
        let place = place(target).filter(|_| shooter.is_enemy_of(target))?;
        ray_meets(shooter.pos, direction, place, Fighter::RADIUS)
    };
    let length = (fighters.iter().filter_map(distance_to))
        .chain(setup.first_pillar(shooter.pos, direction))
        .fold(SHOT_RANGE, Fx::min);
    let hits = (fighters.iter().filter(|target| distance_to(target) == Some(length)))
        .map(|target| Hit::new(shooter, target, Weapon::Shot, Offset::ZERO));
    (shooter.pos + direction * length, hits.collect())
}

/// A blast hits every enemy near it, and throws them outward.
pub(crate) fn blast<'a>(
    rocket: &'a Rocket,
    fighters: &'a [Fighter],
) -> impl Iterator<Item = Hit> + 'a {
    let owner = &fighters[rocket.owner.index()];
    enemies_near(owner, rocket.pos, Rocket::BLAST, fighters).map(move |target| {
        let push = (target.pos - rocket.pos).with_length(Fx::ratio(1, 4));
        Hit::new(owner, target, Weapon::Rocket, push)
    })
}

fn enemies_near<'a>(
    attacker: &'a Fighter,
    centre: Pos,
    reach: Fx,
    fighters: &'a [Fighter],
) -> impl Iterator<Item = &'a Fighter> {
    fighters.iter().filter(move |it| attacker.is_enemy_of(it) && centre.is_within(reach, it.pos))
}
