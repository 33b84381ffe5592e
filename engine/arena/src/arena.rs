//! The state of the game, and its tick.

use serde::{Deserialize, Serialize};
use tercio_core::{
    Angle, Dice, Game, Occupant, Outcome, SeatChange, SeatId, SetupError, Simulation, Start,
    StateHash, StateHasher, Tick,
};

use crate::controls::{Command, Stick, Weapon};
use crate::event::Event;
use crate::fighter::{Fighter, Life};
use crate::history::{History, moment};
use crate::rocket::Rocket;
use crate::score::{self, Verdict};
use crate::setup::Setup;
use crate::weapons::{self, Hit};

/// Ticks in a second.
pub const TICK_RATE: u16 = 60;

const MAX_SEATS: usize = 64;
const RESPAWN_TICKS: u64 = 90;

/// The whole game.
///
/// ```
/// use tercio_arena::{Arena, Setup, Stick, TICK_RATE};
/// use tercio_core::{Angle, Simulation, Start, Tick};
///
/// let setup = Setup::default();
/// let mut arena = Arena::new(&setup, &Start::new(7, TICK_RATE).with_players(2))?;
/// let before = arena.fighters()[0].pos;
///
/// let sticks = [Stick::towards(Angle::ZERO), Stick::default()];
/// arena.step(&mut Tick::new(0, &setup, &mut Vec::new()).with_inputs(&sticks));
/// assert!(arena.fighters()[0].pos.x > before.x);
/// # Ok::<(), tercio_core::SetupError>(())
/// ```
#[derive(Debug, Serialize, Deserialize)]
pub struct Arena {
    pub(crate) fighters: Vec<Fighter>,
    pub(crate) rockets: Vec<Rocket>,
    history: History,
    dice: Dice,
    pub(crate) verdict: Option<Verdict>,
}

/// Rollback copies the state after every tick. A derived `clone_from` would allocate each time.
impl Clone for Arena {
    fn clone(&self) -> Self {
        Self {
            fighters: self.fighters.clone(),
            rockets: self.rockets.clone(),
            history: self.history.clone(),
            dice: self.dice.clone(),
            verdict: self.verdict,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { fighters, rockets, history, dice, verdict } = source;
        self.fighters.clone_from(fighters);
        self.rockets.clone_from(rockets);
        self.history.copy_from(history);
        self.dice.clone_from(dice);
        self.verdict = *verdict;
    }
}

impl Simulation for Arena {
    const GAME: Game = Game::new("arena", 1);
    type Setup = Setup;
    type Command = Command;
    type Input = Stick;
    type Event = Event;

    fn new(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        setup.validate()?;
        let seats = start.seats();
        if seats.len() > MAX_SEATS {
            return Err(SetupError::new(format!("an arena has at most {MAX_SEATS} seats")));
        }
        let fighters = (0..).zip(seats).map(|(number, seat)| {
            let mut fighter = Fighter::default();
            (fighter.seat, fighter.team) = (SeatId(number), seat.team());
            if seat.occupant() != Occupant::Empty {
                let bearing = Angle::HALF + Angle::turns(number.into(), seats.len() as i32);
                fighter.enter(bearing, 0, setup);
            }
            fighter
        });
        Ok(Self {
            fighters: fighters.collect(),
            rockets: Vec::new(),
            history: History::new(seats.len()),
            dice: Dice::new(start.seed(), 0),
            verdict: None,
        })
    }

    /// Hits are gathered first and applied last, so two fighters can kill each other.
    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        if self.verdict.is_some() {
            return;
        }
        let mut hits = Vec::new();
        self.update_seats(tick);
        self.history.record(tick.number(), &self.fighters);
        self.finish_strikes(tick, &mut hits);
        self.begin_attacks(tick, &mut hits);
        for fighter in &mut self.fighters {
            fighter.run(tick.input(fighter.seat), tick.setup());
        }
        self.fly_rockets(tick, &mut hits);
        self.land(hits, tick);
    }

    fn outcome(&self) -> Outcome {
        score::outcome(&self.fighters, self.verdict)
    }

    fn is_over(&self) -> bool {
        self.verdict.is_some()
    }

    /// A field that is added to any of these leaves old replays' hashes alone while it is zero.
    /// A fighter also travels whole under state sync, where it must keep its present fields.
    fn state_hash(&mut self) -> StateHash {
        let Self { fighters, rockets, history, dice, verdict } = self;
        StateHasher::new()
            .value("arena", &(fighters, rockets, dice, verdict))
            .bytes("history", &history.to_bytes())
            .finish()
    }

    /// A snapshot may come from a stranger. These are the things that `step` indexes by.
    fn restore(&mut self, _: &Setup) -> Result<(), SetupError> {
        let seats = self.fighters.len();
        let is_valid = seats <= MAX_SEATS
            && self.history.suits(seats)
            && self.fighters.iter().enumerate().all(|(index, it)| it.seat.index() == index)
            && self.rockets.iter().all(|rocket| rocket.owner.index() < seats);
        is_valid.then_some(()).ok_or_else(|| SetupError::new("the arena's seats do not add up"))
    }
}

impl Arena {
    /// One fighter for each seat, in order.
    pub fn fighters(&self) -> &[Fighter] {
        &self.fighters
    }

    /// The fighters, to set a scene or to try out a desync.
    pub fn fighters_mut(&mut self) -> &mut [Fighter] {
        &mut self.fighters
    }

    /// The rockets in flight.
    pub fn rockets(&self) -> &[Rocket] {
        &self.rockets
    }

    fn update_seats(&mut self, tick: &mut Tick<'_, Self>) {
        let now = tick.number();
        for change in tick.seat_changes() {
            let (seat, life) = match *change {
                SeatChange::Joined(seat) => (seat, Life::Dead(now)),
                SeatChange::Left(seat) => (seat, Life::Absent),
            };
            if let Some(fighter) = self.fighters.get_mut(seat.index()) {
                fighter.reset(life);
            }
        }
        if tick.seat_changes().iter().any(|change| matches!(change, SeatChange::Left(_))) {
            self.verdict = score::by_default(&self.fighters);
        }
        for fighter in &mut self.fighters {
            if matches!(fighter.life, Life::Dead(until) if until <= now) {
                fighter.enter(Angle::from_bits(self.dice.next_u32() as u16), now, tick.setup());
                tick.emit(Event::Respawned(fighter.seat));
            }
        }
    }

    fn finish_strikes(&mut self, tick: &mut Tick<'_, Self>, hits: &mut Vec<Hit>) {
        for striker in self.fighters.iter().filter(|fighter| fighter.wind_up == 1) {
            tick.emit(Event::Struck(striker.seat));
            hits.extend(weapons::strike(striker, &self.fighters));
        }
        self.fighters.iter_mut().for_each(Fighter::cool_down);
    }

    fn begin_attacks(&mut self, tick: &mut Tick<'_, Self>, hits: &mut Vec<Hit>) {
        let (now, setup) = (tick.number(), tick.setup());
        for issued in tick.commands() {
            let (seat, command) = (issued.seat(), *issued.command());
            let Some(fighter) = self.fighters.get_mut(seat.index()) else { continue };
            if !fighter.attack(command, tick.input(seat)) {
                continue;
            }
            match command.weapon {
                Weapon::Strike => tick.emit(Event::WoundUp(seat)),
                Weapon::Rocket => {
                    self.rockets.push(Rocket::from(fighter, now));
                    tick.emit(Event::Launched(seat));
                }
                Weapon::Shot => {
                    let earliest = now.saturating_sub(setup.max_rewind_ticks.into());
                    let seen = issued.seen_moment().clamp(moment(earliest), moment(now));
                    let (shooter, place) = (*fighter, |it: &Fighter| self.history.place(it, seen));
                    let (to, shot_hits) = weapons::shot(&shooter, &self.fighters, place, setup);
                    hits.extend(shot_hits);
                    tick.emit(Event::Shot { by: seat, from: shooter.pos, to });
                }
            }
        }
    }

    fn fly_rockets(&mut self, tick: &mut Tick<'_, Self>, hits: &mut Vec<Hit>) {
        self.rockets.retain_mut(|rocket| {
            rocket.pos += rocket.velocity;
            let has_struck = rocket.has_struck(&self.fighters, tick.setup());
            if has_struck {
                tick.emit(Event::Burst(rocket.pos));
                hits.extend(weapons::blast(rocket, &self.fighters));
            }
            !has_struck
        });
    }

    fn land(&mut self, mut hits: Vec<Hit>, tick: &mut Tick<'_, Self>) {
        hits.retain(|hit| {
            let Hit { by, target, weapon, push } = *hit;
            let victim = &mut self.fighters[target.index()];
            if weapon == Weapon::Strike && victim.is_blocking && victim.wind_up == 0 {
                tick.emit(Event::Blocked(target));
                return false;
            }
            let (least, most) = hit.damage_range();
            let damage = self.dice.between(least, most) as u8;
            victim.health = victim.health.saturating_sub(damage);
            victim.velocity += push;
            tick.emit(Event::Hit { by, target, weapon, damage });
            true
        });
        for hit in &hits {
            self.kill_if_out_of_health(hit.target, &hits, tick);
        }
    }

    /// Everyone who hit the victim in its last tick gets the kill.
    fn kill_if_out_of_health(&mut self, seat: SeatId, hits: &[Hit], tick: &mut Tick<'_, Self>) {
        let victim = &mut self.fighters[seat.index()];
        if victim.health > 0 || !victim.is_alive() {
            return;
        }
        victim.reset(Life::Dead(tick.number().saturating_add(RESPAWN_TICKS)));
        victim.deaths = victim.deaths.saturating_add(1);
        tick.emit(Event::Died(seat));
        for fighter in &mut self.fighters {
            if hits.iter().any(|hit| (hit.by, hit.target) == (fighter.seat, seat)) {
                fighter.kills = fighter.kills.saturating_add(1);
            }
        }
        self.verdict = score::by_kills(&self.fighters, tick.setup().kills_to_win).or(self.verdict);
    }
}
