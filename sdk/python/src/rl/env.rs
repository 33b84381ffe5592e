//! One environment: its episode, its rewards and its opponents.

use tercio::math::Pos;
use tercio::rts::{Command, Order, Owner, Rts, Selection, TICK_RATE, View};
use tercio::{SeatId, SeatResult, Simulation};
use tercio_dynamic::Result;

use super::action::{self, Mask};
use super::game::{Game, Source};
use super::observation::{self, Features};
use super::side::Side;

/// The reward for a kill, and the penalty for a loss. A win is worth 1.
const KILL: f32 = 0.1;

/// What the last step brought one seat.
#[derive(Clone, Copy, Default)]
pub struct Report {
    pub reward: f32,
    /// 1 once it has won, and -1 once it has lost.
    pub result: i8,
    /// Its kills less its losses.
    score: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Running,
    Terminated,
    Truncated,
}

pub struct Env {
    game: Game,
    seed: u64,
    stage: Stage,
    sides: Vec<(Side, Report)>,
    /// In a scenario, each seat that no agent plays, and where it looks for the enemy.
    opponents: Vec<(SeatId, Pos)>,
    /// A bit for each team that has had a unit.
    teams_seen: u32,
    commands: Vec<Command>,
}

impl Env {
    pub fn new(source: &Source, seed: u64) -> Result<Self> {
        let game = source.start(seed)?;
        let rts = game.rts();
        let side = |&seat| (Side::new(seat, source.rows, enemy_home(rts, seat)), Report::default());
        let seats = rts.view_all().players().map(|it| it.seat());
        let others =
            seats.filter(|it| matches!(game, Game::Scenario(_)) && !source.agents.contains(it));
        Ok(Self {
            sides: source.agents.iter().map(side).collect(),
            opponents: others.map(|seat| (seat, enemy_home(rts, seat))).collect(),
            teams_seen: teams_alive(rts),
            game,
            seed,
            stage: Stage::Running,
            commands: Vec::new(),
        })
    }

    /// After the end of an episode, this starts the next, and ignores the actions.
    pub fn step(&mut self, source: &Source, actions: &[u8]) -> Result<()> {
        if self.stage != Stage::Running {
            let mut dice = tercio::math::Dice::new(self.seed, 0);
            let seed = u64::from(dice.next_u32()) << 21 ^ u64::from(dice.next_u32());
            return Self::new(source, seed).map(|next| *self = next);
        }
        for ((side, _), actions) in self.sides.iter().zip(actions.chunks(source.rows)) {
            action::carry_out(&self.game.rts().view(side.seat), side, actions, &mut self.commands);
            self.commands.drain(..).try_for_each(|it| self.game.command(side.seat, it))?;
        }
        if self.view().tick() % u32::from(TICK_RATE) < u32::from(source.ticks_per_step) {
            for &(seat, home) in &self.opponents {
                let commands = attack_move(&self.game.rts().view(seat), home);
                commands.into_iter().flatten().try_for_each(|it| self.game.command(seat, it))?;
            }
        }
        let has_time = self.game.advance(source.ticks_per_step);
        self.judge(has_time);
        Ok(())
    }

    fn judge(&mut self, has_time: bool) {
        let (rts, alive) = (self.game.rts(), teams_alive(self.game.rts()));
        self.teams_seen |= alive;
        let view = rts.view_all();
        // A scenario has no victory rule, so the last team on the field wins.
        let is_field_won = view.script().is_none()
            && matches!(&self.game, Game::Scenario(run) if !run.has_spawns_left())
            && alive.count_ones() <= 1
            && alive != self.teams_seen;
        let outcome = rts.is_over().then(|| rts.outcome());
        for (side, report) in &mut self.sides {
            let Some(player) = view.player(side.seat) else { continue };
            let result = match &outcome {
                _ if is_field_won && alive == 0 => 0,
                _ if is_field_won => {
                    if alive >> player.team() & 1 == 1 {
                        1
                    } else {
                        -1
                    }
                }
                Some(outcome) => match outcome.seats()[side.seat.index()].result() {
                    SeatResult::Won => 1,
                    SeatResult::Lost => -1,
                    _ => 0,
                },
                None => -i8::from(!player.is_playing()),
            };
            let score = player.tally().kills as i64 - player.tally().losses as i64;
            let reward = (score - report.score) as f32 * KILL + f32::from(result - report.result);
            *report = Report { reward, result, score };
        }
        if is_field_won || outcome.is_some() || self.sides.iter().all(|(_, it)| it.result < 0) {
            self.stage = Stage::Terminated;
        } else if !has_time {
            self.stage = Stage::Truncated;
        }
    }

    /// Fills the rows of each side, which start as zeros.
    pub fn observe(&mut self, features: &mut [Features], masks: &mut [Mask]) {
        let rows = features.len() / self.sides.len();
        let outputs = features.chunks_mut(rows).zip(masks.chunks_mut(rows));
        for ((side, _), (features, masks)) in self.sides.iter_mut().zip(outputs) {
            let view = self.game.rts().view(side.seat);
            side.look(&view);
            observation::write(&view, side, self.game.progress(), features);
            action::write_masks(&view, side, masks);
        }
    }

    /// What the first agent's seat sees.
    pub fn view(&self) -> View<'_> {
        self.game.rts().view(self.sides[0].0.seat)
    }

    pub fn reports(&self) -> impl Iterator<Item = Report> {
        self.sides.iter().map(|&(_, report)| report)
    }

    pub fn is_terminated(&self) -> bool {
        self.stage == Stage::Terminated
    }

    pub fn is_truncated(&self) -> bool {
        self.stage == Stage::Truncated
    }
}

/// A bit for each team that has a unit.
fn teams_alive(rts: &Rts) -> u32 {
    let players = rts.view_all().players();
    let alive = players.filter(|it| rts.view(it.seat()).own_units().next().is_some());
    alive.fold(0, |teams, it| teams | 1 << (it.team() % 32))
}

/// Where the first of a seat's rivals starts, or else the middle of the map.
fn enemy_home(rts: &Rts, seat: SeatId) -> Pos {
    let view = rts.view(seat);
    let rivals = view.players().map(|it| it.seat()).filter(|&it| view.is_hostile(Owner::Seat(it)));
    let home = rivals.filter_map(|it| rts.view(it).own_units().next()).next();
    let middle = Pos::from_ints(view.map().width() / 2, view.map().height() / 2);
    home.map_or(middle, |unit| unit.position())
}

/// Sends a seat's idle soldiers at the nearest enemy in sight, or else to the enemy's home.
fn attack_move(view: &View<'_>, home: Pos) -> Option<[Command; 2]> {
    let idle = || {
        view.own_units()
            .filter(|it| it.is_idle() && !it.is_building() && it.rules().attack.is_some())
    };
    let from = idle().next()?.position();
    let enemies = view.units().filter(|it| view.is_hostile(it.owner())).map(|it| it.position());
    let order = Order::AttackMove(enemies.min_by_key(|&it| from.distance(it)).unwrap_or(home));
    Some([
        Command::select(Selection(0), idle().map(|it| it.id())),
        Command::order(Selection(0), order),
    ])
}
