//! Sends 200 units between random connected points of each map, and checks how they arrive.
//!
//! `cargo run --release -p tercio-sim-tests --example arrivals -- TRIPS MAP...`
//!
//! Every unit must end its order near the goal and never stand in a wall, and the first must arrive
//! within 1.15 times the shortest path's time. A trip that fails is printed as a scenario for `tercio run`.

use std::error::Error;
use std::fs;

use tercio::math::{Dice, Fx};
use tercio::nav::{Cell, Grid, Pathfinder, Search};
use tercio::rts::{Command, Map, Order, Rules, Scene, Selection, Setup, TICK_RATE};
use tercio::{SeatId, Start};

const UNITS: u32 = 200;
const SLOWEST: f64 = 1.15;
/// The walk from the goal within which a unit has arrived. 200 units fill a disc of radius 8, or
/// a corridor several times as long.
const CAMP: f64 = 40.0;
/// On a shorter trip, the group starts on top of its goal.
const SHORTEST_TRIP: f64 = 50.0;

struct Course {
    map: Map,
    grid: Grid,
    finder: Pathfinder,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let trips: u64 =
        words.next().and_then(|word| word.parse().ok()).ok_or("usage: arrivals TRIPS MAP...")?;
    let mut failures = 0;
    for path in words {
        let map = Map::parse(&path, &fs::read(&path)?)?;
        let course = Course { grid: map.grid(), finder: Pathfinder::new(&map.grid()), map };
        let (mut worst, before) = (0.0, failures);
        for seed in 0..trips {
            let (from, to, length) = course.choose(seed).ok_or("the map has no room for a trip")?;
            match course.march(seed, from, to, length) {
                Ok(ratio) => worst = ratio.max(worst),
                Err(fault) => {
                    failures += 1;
                    println!("# {fault}\n{}", scenario(&path, seed, from, to, length));
                }
            }
        }
        let passed = trips - (failures - before);
        println!(
            "{}: {passed} of {trips} trips passed; first arrival at worst {worst:.3} of optimal",
            course.map.name()
        );
    }
    if failures > 0 { Err(format!("{failures} trips failed").into()) } else { Ok(()) }
}

/// Time enough for the last unit, in seconds.
fn patience(length: f64) -> u64 {
    length as u64 / 2 + 120
}

impl Course {
    fn walk(&self, from: Cell, to: Cell) -> Option<f64> {
        let run = |ends: &[Cell]| (ends[0].distance_squared(ends[1]) as f64).sqrt();
        self.finder
            .find(&mut Search::default(), from, to)
            .map(|path| path.windows(2).map(run).sum())
    }

    fn choose(&self, seed: u64) -> Option<(Cell, Cell, f64)> {
        let mut dice = Dice::new(seed, 0);
        let mut anywhere = || {
            Cell::new(dice.between(0, self.map.width() - 1), dice.between(0, self.map.height() - 1))
        };
        (0..100_000).find_map(|_| {
            let (from, to) = (anywhere(), anywhere());
            self.walk(from, to)
                .filter(|&length| length >= SHORTEST_TRIP)
                .map(|length| (from, to, length))
        })
    }

    /// The first arrival's time over that of the shortest path from `from`.
    fn march(&self, seed: u64, from: Cell, to: Cell, length: f64) -> Result<f64, String> {
        let (rules, seat) = (Rules::built_in(), SeatId(0));
        let kind = rules.unit_type("pikeman").expect("it is a built-in type");
        let optimal_ticks =
            length / f64::from(rules.unit(kind).speed.to_f32()) * f64::from(TICK_RATE);
        let start = Start::new(seed, TICK_RATE).with_players(1);
        let mut scene: Scene = Scene::new(Setup::new(self.map.clone(), rules).sandbox(), &start)
            .map_err(|error| error.to_string())?;
        let units = scene.rts_mut().arrange(|world| world.spawn_group(seat, kind, from, UNITS));
        if units.len() != UNITS as usize {
            return Err(format!("only {} units found room", units.len()));
        }
        scene.command(seat, Command::select(Selection(0), units));
        scene.command(seat, Command::order(Selection(0), Order::Move(to.centre())));

        let mut first = None;
        for tick in 1..=patience(length) * u64::from(TICK_RATE) {
            scene.step();
            let view = scene.rts().view(seat);
            let cells = || view.own_units().map(|unit| Cell::of(unit.position()));
            if let Some(cell) = cells().find(|cell| !self.grid.is_open(cell.x, cell.y)) {
                return Err(format!("a unit is in the wall at {cell} on tick {tick}"));
            }
            let has_arrived = view
                .own_units()
                .any(|unit| unit.is_idle() || unit.position().is_within(Fx::ONE, to.centre()));
            first = first.or(has_arrived.then_some(tick as f64 / optimal_ticks));
            if view.own_units().all(|unit| unit.is_idle()) {
                let lost: Vec<_> = cells()
                    .filter(|&cell| self.walk(cell, to).is_none_or(|walk| walk > CAMP))
                    .collect();
                return match (first.unwrap_or(f64::MAX), lost.first()) {
                    (_, Some(cell)) => {
                        Err(format!("{} units stopped short, one at {cell}", lost.len()))
                    }
                    (ratio, None) if ratio > SLOWEST => {
                        Err(format!("the first took {ratio:.3} of optimal"))
                    }
                    (ratio, None) => Ok(ratio),
                };
            }
        }
        let late: Vec<_> =
            scene.rts().view(seat).own_units().filter(|unit| !unit.is_idle()).collect();
        Err(format!("{} units never arrived, one at {}", late.len(), late[0].position()))
    }
}

fn scenario(map: &str, seed: u64, from: Cell, to: Cell, length: f64) -> String {
    format!(
        "map = {map:?}\nseed = {seed}\nseconds = {}\n\
         spawn = [{{ group = \"all\", player = 0, unit = \"pikeman\", count = {UNITS}, at = [{}, {}] }}]\n\
         order = [{{ second = 0, group = \"all\", do = \"move\", to = [{}, {}] }}]",
        patience(length),
        from.x,
        from.y,
        to.x,
        to.y,
    )
}
