//! The arena under state sync: a player is shown the scores, and whatever no pillar hides.

use serde::{Deserialize, Serialize};
use tercio_core::{
    Angle, Fx, Offset, Pos, Replicated, SeatId, SetupError, Shown, Sight, Simulation, Start, Tick,
    Viewer,
};

use crate::arena::Arena;
use crate::controls::{Command, Weapon};
use crate::event::Event;
use crate::fighter::{Fighter, Life};
use crate::rocket::Rocket;
use crate::score::Verdict;
use crate::setup::Setup;

/// A player's fighter is predicted, so it looks round a pillar before the referee knows. What it
/// would see after this many ticks on its course is shown as well.
const LOOK_AHEAD: i32 = 15;

/// One thing that a viewer of the arena is shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity(Payload);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Payload {
    /// The viewer's own fighter, with every field but its position.
    Own(Fighter),
    /// What anyone may know of a fighter.
    Score {
        seat: SeatId,
        life: Life,
        kills: u16,
        deaths: u16,
    },
    /// What shows of another fighter.
    Body {
        seat: SeatId,
        since: u64,
        aim: Angle,
        health: u8,
        is_blocking: bool,
        wind_up: u8,
    },
    Rocket {
        owner: SeatId,
        launched: u64,
        velocity: Offset,
    },
    Verdict(Verdict),
}

/// An entity's key is made of the kind of its payload, a seat and a tick.
fn key(kind: u64, seat: SeatId, tick: u64) -> u64 {
    kind << 60 | u64::from(seat.0) << 44 | tick & ((1 << 44) - 1)
}

impl Replicated for Arena {
    type Entity = Entity;
    type Notice = Event;

    const PRECISION: Fx = Fx::ratio(1, 128);
    const TOP_SPEED: Fx = Fx::ratio(3, 4);

    fn show(&self, setup: &Setup, viewer: Viewer, shown: &mut Vec<Shown<Entity>>) {
        for fighter in &self.fighters {
            let Fighter {
                seat, life, pos, aim, health, is_blocking, wind_up, kills, deaths, ..
            } = *fighter;
            if viewer == Viewer::Seat(seat) {
                let own = Payload::Own(Fighter { pos: Pos::ZERO, ..*fighter });
                shown.push(Shown::new(key(0, seat, 0), Entity(own)).at(pos).steered(true));
                continue;
            }
            let public = if fighter.is_alive() { Life::Unseen } else { life };
            let score = Payload::Score { seat, life: public, kills, deaths };
            shown.push(Shown::new(key(1, seat, 0), Entity(score)));
            if let Life::Alive(since) = life
                && self.sees_fighter(setup, viewer, seat)
            {
                let body = Payload::Body { seat, since, aim, health, is_blocking, wind_up };
                shown
                    .push(Shown::new(key(2, seat, since), Entity(body)).at(pos).with_importance(4));
            }
        }
        for rocket in self.rockets.iter().filter(|it| self.sees(setup, viewer, it.pos)) {
            let Rocket { owner, launched, pos, velocity } = *rocket;
            let part = Payload::Rocket { owner, launched, velocity };
            shown
                .push(Shown::new(key(3, owner, launched), Entity(part)).at(pos).with_importance(2));
        }
        let verdict = self.verdict.map(|verdict| Entity(Payload::Verdict(verdict)));
        shown.extend(verdict.map(|verdict| Shown::new(key(4, SeatId(0), 0), verdict)));
    }

    fn notice(&self, setup: &Setup, viewer: Viewer, event: &Event) -> Option<Event> {
        let is_noticed = match *event {
            Event::WoundUp(seat)
            | Event::Struck(seat)
            | Event::Blocked(seat)
            | Event::Launched(seat)
            | Event::Shot { by: seat, .. } => self.sees_fighter(setup, viewer, seat),
            Event::Hit { by, target, .. } => {
                viewer == Viewer::Seat(by) || self.sees_fighter(setup, viewer, target)
            }
            Event::Burst(at) => self.sees(setup, viewer, at),
            Event::Died(_) | Event::Respawned(_) => true,
        };
        is_noticed.then_some(*event)
    }

    fn puppet(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        Self::new(setup, start)
    }

    fn mirror(&mut self, _: &Setup, sight: &Sight<'_, Entity>) {
        for fighter in &mut self.fighters {
            *fighter = Fighter { seat: fighter.seat, team: fighter.team, ..Fighter::default() };
        }
        self.rockets.clear();
        for drawn in &sight.entities {
            self.put(&drawn.entity.0, drawn.position, drawn.velocity);
        }
    }

    fn is_compensated(command: &Command) -> bool {
        command.weapon == Weapon::Shot
    }

    /// The tick of [`step`](Simulation::step), for one fighter and without its hits.
    fn predict(&self, own: &mut Entity, position: &mut Pos, tick: &mut Tick<'_, Self>) {
        let Payload::Own(fighter) = &mut own.0 else { return };
        if self.verdict.is_some() {
            return;
        }
        let (seat, stick) = (fighter.seat, tick.input(fighter.seat));
        fighter.pos = *position;
        if fighter.wind_up == 1 {
            tick.emit(Event::Struck(seat));
        }
        fighter.cool_down();
        for issued in tick.commands() {
            if fighter.attack(*issued.command(), stick) {
                tick.emit(match issued.command().weapon {
                    Weapon::Strike => Event::WoundUp(seat),
                    Weapon::Rocket => Event::Launched(seat),
                    Weapon::Shot => self.trace_as_drawn(fighter, tick.setup()),
                });
            }
        }
        fighter.run(stick, tick.setup());
        *position = fighter.pos;
    }

    /// The flash of a launch shows at once. The rocket, like every hit, waits for the referee.
    fn shows_at_once(event: &Event, seat: SeatId) -> bool {
        matches!(*event, Event::WoundUp(by) | Event::Struck(by) | Event::Launched(by)
            | Event::Shot { by, .. } if by == seat)
    }
}

impl Arena {
    /// Whether any of the viewer's team has a line to some part of a body at `place`.
    fn sees(&self, setup: &Setup, viewer: Viewer, place: Pos) -> bool {
        let Viewer::Seat(seat) = viewer else { return viewer == Viewer::Omniscient };
        let team = self.fighters.get(seat.index()).map(|fighter| fighter.team);
        let is_sight_source =
            |it: &&Fighter| it.seat == seat || (Some(it.team) == team && it.is_alive());
        let sight_sources = self.fighters.iter().filter(is_sight_source);
        let ahead =
            |it: &Fighter| setup.make_room(it.pos + it.velocity * LOOK_AHEAD, Fighter::RADIUS);
        sight_sources.flat_map(|it| [it.pos, ahead(it)]).any(|source| {
            let way = place - source;
            let side = Offset::new(-way.y, way.x).with_length(Fighter::RADIUS);
            [place, place + side, place - side].into_iter().any(|part| setup.is_clear(source, part))
        })
    }

    fn sees_fighter(&self, setup: &Setup, viewer: Viewer, seat: SeatId) -> bool {
        viewer == Viewer::Seat(seat) || self.sees(setup, viewer, self.fighters[seat.index()].pos)
    }

    fn trace_as_drawn(&self, shooter: &Fighter, setup: &Setup) -> Event {
        let (to, _) = crate::weapons::shot(shooter, &self.fighters, |it| Some(it.pos), setup);
        Event::Shot { by: shooter.seat, from: shooter.pos, to }
    }

    fn put(&mut self, part: &Payload, pos: Pos, velocity: Offset) {
        match *part {
            Payload::Own(own) => {
                self.change(own.seat, |it| *it = Fighter { pos, ..own });
            }
            Payload::Score { seat, life, kills, deaths } => self.change(seat, |it| {
                (it.kills, it.deaths) = (kills, deaths);
                it.life = if it.is_alive() { it.life } else { life };
            }),
            Payload::Body { seat, since, aim, health, is_blocking, wind_up } => {
                self.change(seat, |it| {
                    let life = Life::Alive(since);
                    *it = Fighter { life, pos, velocity, aim, health, is_blocking, wind_up, ..*it };
                })
            }
            Payload::Rocket { owner, launched, velocity }
                if owner.index() < self.fighters.len() =>
            {
                self.rockets.push(Rocket { owner, launched, pos, velocity });
            }
            Payload::Rocket { .. } => {}
            Payload::Verdict(verdict) => self.verdict = Some(verdict),
        }
    }

    fn change(&mut self, seat: SeatId, change: impl FnOnce(&mut Fighter)) {
        if let Some(fighter) = self.fighters.get_mut(seat.index()) {
            change(fighter);
        }
    }
}
