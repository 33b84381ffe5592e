//! How closely a thin client's picture follows the referee's state.

use std::collections::BTreeMap;
use std::time::Duration;

use tercio_core::{Game, Pos, Replicated, Runner, SeatId};
use tercio_proto::{Peer, Record, SUBTICKS, Time};

use crate::game::{GameLoop, RelayReferee, Typed};
use crate::lab::Lab;
use crate::node::NodeId;

const FRAME_MICROS: u64 = 1_000_000 / 60;
/// An observer keeps no more positions than this, and then stops looking.
const MAX_POSITIONS: usize = 8_000_000;

/// Lists the things whose drawing matters, as a seat sees them, each under a key that lasts while
/// it is in sight. It is called on puppets and on the true state, whose keys need not agree.
pub type Movers<S> = fn(&S, SeatId) -> Vec<(u64, Pos)>;

/// A player who draws 60 frames a second, and keeps where things were drawn.
pub struct Observer<S: Replicated> {
    typed: Typed<S>,
    movers: Movers<S>,
    frames: Vec<Frame>,
    positions: usize,
    next_frame: Time,
}

struct Frame {
    /// The moment that was drawn, and the shared clock, in ticks.
    drawn: f64,
    present: f64,
    bytes_down: u64,
    movers: Vec<(u64, Pos)>,
}

/// What [`Lab::fidelity`] measured. Lengths are in cells, and count only things that move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fidelity {
    /// How many things moved in a frame, on average.
    pub movers: f64,
    /// The 99th percentile of the distance from a drawn position to the true one at the moment
    /// that was drawn: how far it is from the referee's path.
    pub path_error_p99: f64,
    /// The mean distance to the true position at that instant, which includes the delay.
    pub error_mean: f64,
    /// The 99th percentile of the same.
    pub error_p99: f64,
    /// The most by which a step from one frame to the next differed from the true step.
    pub largest_jump: f64,
    /// Protocol bytes received in a second of game time.
    pub bytes_per_second: f64,
}

impl<S: Replicated> Observer<S> {
    /// Watches a player who has [state sync](Typed::with_state_sync).
    pub fn new(typed: Typed<S>, movers: Movers<S>) -> Self {
        Self { typed, movers, frames: Vec::new(), positions: 0, next_frame: Time::default() }
    }

    /// The player.
    pub fn typed(&self) -> &Typed<S> {
        &self.typed
    }

    fn look(&self, peer: &Peer, now: Time) -> Option<Frame> {
        let ((drawn, present), client) = (peer.thin_moments(now)?, self.typed.client());
        Some(Frame {
            drawn: drawn as f64 / SUBTICKS as f64,
            present: present as f64 / SUBTICKS as f64,
            bytes_down: peer.report().bytes_down,
            movers: (self.movers)(client.state()?, client.seat()?),
        })
    }
}

impl<S: Replicated> GameLoop for Observer<S> {
    fn game(&self) -> Game {
        S::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let ticks = self.typed.frame(peer, now);
        if now >= self.next_frame {
            self.next_frame = Time::from_micros(now.as_micros() + FRAME_MICROS);
            if let Some(frame) = self.look(peer, now).filter(|_| self.positions < MAX_POSITIONS) {
                self.positions += frame.movers.len() + 1;
                self.frames.push(frame);
            }
        }
        ticks
    }

    fn wake_at(&self) -> Option<Time> {
        Some(self.typed.wake_at().map_or(self.next_frame, |due| due.min(self.next_frame)))
    }

    fn referee(&self) -> Option<RelayReferee> {
        self.typed.referee()
    }
}

type Point = [f64; 2];

fn point(position: Pos) -> Point {
    [position.x, position.y].map(|along| f64::from(along.to_bits()) / 65_536.0)
}

fn minus(one: Point, two: Point) -> Point {
    [one[0] - two[0], one[1] - two[1]]
}

fn distance(one: Point, two: Point) -> f64 {
    let [x, y] = minus(one, two);
    x.hypot(y)
}

/// After each tick, where the things that the seat saw truly were, sorted by key.
struct TruePositions(Vec<Vec<(u64, Pos)>>);

impl TruePositions {
    fn place(&self, key: u64, ticks: usize) -> Option<Point> {
        let row = self.0.get(ticks)?;
        row.binary_search_by_key(&key, |it| it.0).ok().map(|place| point(row[place].1))
    }

    /// Where a thing was at a moment, and whether it was moving.
    fn at(&self, key: u64, moment: f64) -> Option<(Point, bool)> {
        let (from, to) = (self.place(key, moment as usize)?, self.place(key, moment as usize + 1)?);
        let way = minus(to, from).map(|along| along * moment.fract());
        Some(([from[0] + way[0], from[1] + way[1]], from != to))
    }

    fn nearest(&self, drawn: Point, moment: f64) -> Option<u64> {
        let row = self.0.get(moment as usize)?.iter();
        row.map(|(key, it)| (distance(point(*it), drawn), *key))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1)
    }
}

impl<S: Replicated> Lab<Observer<S>> {
    /// Compares the frames that a player drew between two game times with a plain run of the log.
    /// Call it after the match. A thing is taken for the true one that was nearest when it appeared.
    #[doc(hidden)]
    pub fn fidelity(&self, node: NodeId, from: Duration, to: Duration) -> Option<Fidelity> {
        let (observer, truth) = (self.game(node)?, self.truth(node)?);
        let rate = f64::from(self.config.header().start().tick_rate());
        let span = from.as_secs_f64() * rate..to.as_secs_f64() * rate;
        let (mut paths, mut errors, mut largest_jump) = (Vec::new(), Vec::new(), 0.0_f64);
        let mut known = BTreeMap::<u64, (u64, Option<Point>)>::new();
        for frame in &observer.frames {
            let before = std::mem::take(&mut known);
            for &(key, position) in &frame.movers {
                let drawn = point(position);
                let found = || Some((truth.nearest(drawn, frame.drawn)?, None));
                let Some((true_key, last_offset)) = before.get(&key).copied().or_else(found) else {
                    continue;
                };
                let then = truth.at(true_key, frame.drawn);
                let offset = then.map(|(place, _)| minus(drawn, place));
                known.insert(key, (true_key, offset));
                let Some((place, true)) = then.filter(|_| span.contains(&frame.drawn)) else {
                    continue;
                };
                paths.push(distance(drawn, place));
                errors
                    .extend(truth.at(true_key, frame.present).map(|(now, _)| distance(drawn, now)));
                let jump = offset.zip(last_offset).map(|(now, last)| distance(now, last));
                largest_jump = largest_jump.max(jump.unwrap_or(0.0));
            }
        }
        let frames: Vec<_> = observer.frames.iter().filter(|it| span.contains(&it.drawn)).collect();
        let (first, last) = frames.first().zip(frames.last()).filter(|(a, b)| b.drawn > a.drawn)?;
        Some(Fidelity {
            movers: paths.len() as f64 / frames.len() as f64,
            path_error_p99: p99(&mut paths),
            error_mean: errors.iter().sum::<f64>() / errors.len().max(1) as f64,
            error_p99: p99(&mut errors),
            largest_jump,
            bytes_per_second: (last.bytes_down - first.bytes_down) as f64 * rate
                / (last.drawn - first.drawn),
        })
    }

    fn truth(&self, node: NodeId) -> Option<TruePositions> {
        let (observer, seat) = (self.game(node)?, self.peer(node)?.seat()?);
        let Record::Started(charter) = self.records(node).first()? else { return None };
        let mut runner = Runner::<S>::new(charter.header()).ok()?;
        let last = observer.frames.last()?.present as usize + 1;
        let row = |runner: &Runner<S>| {
            let mut row = (observer.movers)(runner.state(), seat);
            row.sort_unstable_by_key(|it| it.0);
            row
        };
        let mut rows = vec![row(&runner)];
        for turn in self.turns(node) {
            runner.begin_turn(turn);
            while rows.len() <= last && runner.run_tick() {
                rows.push(row(&runner));
            }
        }
        Some(TruePositions(rows))
    }
}

fn p99(values: &mut [f64]) -> f64 {
    match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by((count * 99).div_ceil(100) - 1, f64::total_cmp).1,
    }
}
