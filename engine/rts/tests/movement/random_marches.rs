//! On any ground, every order whose goal can be reached ends there in good time, and then all
//! rests.
//!
//! `TERCIO_SEEDS=100..5100` plays those seeds in place of the usual few dozen.

use tercio_core::{Dice, Fx, Offset, Pos, SeatId, Simulation};
use tercio_nav::{Body, Cell, Distances, Ground, Rect};
use tercio_rts::{Map, Order, Rules, Tile, UnitId};

use crate::field::{Field, cells};

const SIDE: i32 = 64;
const RULES: &str = "
extends = 'built-in'
[unit.giant]
radius = 1.5
speed = 2.5
[unit.imp]
radius = 0.25
speed = 7
[unit.cannon.attack]
friendly_fire = false
[unit.farm]
health = 40
[unit.mill]
health = 40";
const WALKERS: [&str; 9] =
    ["pikeman", "archer", "worker", "chaplain", "knight", "cannon", "falcon", "giant", "imp"];

fn anywhere(dice: &mut Dice) -> Cell {
    Cell::new(dice.between(1, SIDE - 2), dice.between(1, SIDE - 2))
}

/// Blocks of rock, water and trees, and long walls with a few narrow gaps.
fn terrain(dice: &mut Dice) -> Map {
    let mut map = Map::open(SIDE, SIDE);
    for _ in 0..dice.between(0, 30) {
        let (Cell { x, y }, tile) =
            (anywhere(dice), [Tile::Cliff, Tile::Water, Tile::Tree][dice.below(3) as usize]);
        map = map.with_tiles(Rect::new(x, y, dice.between(1, 9), dice.between(1, 9)), tile);
    }
    for _ in 0..dice.between(0, 3) {
        let (at, thick, is_upright) =
            (dice.between(8, SIDE - 12), dice.between(1, 6), dice.below(2) == 0);
        let part = |from, length| {
            if is_upright {
                Rect::new(at, from, thick, length)
            } else {
                Rect::new(from, at, length, thick)
            }
        };
        map = map.with_tiles(part(0, SIDE), Tile::Cliff);
        for _ in 0..dice.between(1, 3) {
            map = map.with_tiles(part(dice.between(0, SIDE - 4), dice.between(1, 4)), Tile::Ground);
        }
    }
    map
}

/// One unit's last order.
struct Trip {
    unit: UnitId,
    goal: Pos,
    /// The walks from the goal, and the longest at which the unit counts as there.
    walks: Distances,
    near: i32,
    shift: Offset,
    seconds: f64,
}

struct Story {
    field: Field,
    dice: Dice,
    /// The ground with every building on it, and with room left round the units that hold.
    ground: Ground,
    /// The same without the enemy's buildings, which may be razed, and without those units.
    razed: Ground,
}

impl Story {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, 0);
        let map = terrain(&mut dice);
        let ground = Ground::new(&map.grid(), 3);
        let field = Field::with_rules(map, Rules::parse("", RULES.as_bytes()).unwrap(), seed);
        let mut story = Self { field, dice, razed: ground.clone(), ground };
        for _ in 0..story.dice.between(0, 14) {
            let (seat, name) =
                (story.dice.below(2) as u16, ["farm", "mill"][story.dice.below(2) as usize]);
            let at = anywhere(&mut story.dice);
            for id in story.add(seat, name, 1, at) {
                let footprint = story.field.unit(id).footprint().unwrap();
                story.ground.block(footprint);
                if seat == 0 {
                    story.razed.block(footprint);
                }
            }
        }
        for _ in 0..story.dice.between(-4, 6) {
            let at = anywhere(&mut story.dice);
            for id in story.add(0, "pikeman", 1, at) {
                story.field.order(&[id], Order::Hold);
                story.ground.block(Rect::around(Cell::of(story.field.unit(id).position()), 3));
            }
        }
        story
    }

    fn add(&mut self, seat: u16, name: &str, count: u32, at: Cell) -> Vec<UnitId> {
        let kind = self.field.kind(name);
        self.field.arrange(|world| world.spawn_group(SeatId(seat), kind, at, count))
    }

    /// Makes a mixed group, gives it its orders, and returns it with the places that it must visit.
    fn send_group(&mut self) -> (Vec<UnitId>, Vec<Pos>) {
        let (start, mut group) = (anywhere(&mut self.dice), Vec::new());
        for _ in 0..self.dice.between(1, 3) {
            let name = WALKERS[self.dice.below(WALKERS.len() as u32) as usize];
            let most = if name == "giant" { 3 } else { 12 };
            let count = self.dice.between(1, most) as u32;
            group.extend(self.add(0, name, count, start));
        }
        let stops: Vec<Pos> =
            (0..self.dice.between(1, 2)).map(|_| anywhere(&mut self.dice).centre()).collect();
        for (index, &stop) in stops.iter().enumerate().filter(|_| !group.is_empty()) {
            let order =
                if self.dice.below(3) == 0 { Order::AttackMove(stop) } else { Order::Move(stop) };
            self.field.give(&group, order, index > 0);
        }
        (group, stops)
    }

    /// The trip of a unit that can reach all its stops, among units that cover `crowd` square
    /// cells.
    fn trip(&self, unit: UnitId, stops: &[Pos], crowd: f64) -> Option<Trip> {
        let (view, goal) = (self.field.unit(unit), *stops.last()?);
        let open = Ground::new(&Map::open(SIDE, SIDE).grid(), 3);
        let (ground, size) = (
            if view.rules().flies { &open } else { &self.ground },
            Body::size_for(view.stats().radius),
        );
        let half = Fx::HALF * (i32::from(size) - 1);
        let shift = Offset::new(half, half);
        let from = |place: Pos| {
            Distances::new(ground.layer(size), &[Cell::of(place - shift)], SIDE * SIDE)
        };
        let starts = [view.position()].into_iter().chain(stops.iter().copied());
        let length = starts
            .zip(stops)
            .map(|(start, &stop)| from(stop).to(Cell::of(start - shift)))
            .sum::<Option<i32>>()?;
        // The crowd may fill all the room that is nearest to the goal.
        let walks = from(goal);
        let mut room: Vec<i32> =
            ground.layer(size).bounds().cells().filter_map(|it| walks.to(it)).collect();
        room.sort_unstable();
        let near = room[(crowd as usize * 2).min(room.len() - 1)] + 3;
        // The slowest may set the pace, walls that nobody has seen may double the walk, and the
        // whole crowd may be ahead in the queue for a gap.
        let seconds = 2.0 * f64::from(length) / 2.5 + crowd / 2.0 + 30.0;
        let razed = if view.rules().flies { &open } else { &self.razed };
        let walks = Distances::new(razed.layer(size), &[Cell::of(goal - shift)], SIDE * SIDE);
        Some(Trip { unit, goal, walks, near, shift, seconds })
    }
}

/// Returns how many trips had a goal that could be reached.
fn play(seed: u64) -> usize {
    println!("seed {seed}");
    let mut story = Story::new(seed);
    let groups: Vec<_> = (0..story.dice.between(1, 4)).map(|_| story.send_group()).collect();
    let all: Vec<UnitId> = groups.iter().flat_map(|(units, _)| units.clone()).collect();
    let crowd: f64 =
        all.iter().map(|&id| (2.0 * cells(story.field.unit(id).stats().radius)).powi(2)).sum();
    let trips = groups
        .iter()
        .flat_map(|(units, stops)| units.iter().filter_map(|&id| story.trip(id, stops, crowd)));
    let mut trips: Vec<Trip> = trips.collect();
    let (count, field) = (trips.len(), &mut story.field);
    while !trips.is_empty() {
        field.step();
        trips.retain(|&Trip { unit, goal, ref walks, near, shift, seconds }| {
            let view = field.unit(unit);
            let around = Rect::around(Cell::of(view.position() - shift), 5).cells();
            let has_arrived = view.is_idle() && around.filter_map(|it| walks.to(it)).any(|walk| walk <= near);
            assert!(
                has_arrived || field.scene.ticks() as f64 <= seconds * 20.0,
                "seed {seed}: after {seconds:.0} s a {} at {} with {:?} is not within {near} of {goal}\n{}",
                field.scene.setup().rules().unit_name(view.kind()).unwrap(),
                view.position(),
                view.order(),
                field.picture(),
            );
            !has_arrived
        });
        if field.scene.ticks() % 199 == 0 {
            assert_restores_alike(field);
        }
    }
    field.settle(&all, 150);
    count
}

/// What is derived while a match runs must be what a restored snapshot derives.
fn assert_restores_alike(field: &mut Field) {
    let mut unbroken = field.scene.clone();
    field.reload();
    for _ in 0..24 {
        unbroken.step();
        field.step();
    }
    assert_eq!(field.scene.rts_mut().state_hash(), unbroken.rts_mut().state_hash());
}

#[test]
fn every_reachable_goal_is_reached_in_good_time_and_then_all_rests() {
    let seeds = std::env::var("TERCIO_SEEDS").unwrap_or("0..48".into());
    let (first, end) = seeds.split_once("..").expect("TERCIO_SEEDS is a range, such as 0..48");
    let seeds = first.parse().unwrap()..end.parse().unwrap();
    let results: Vec<_> =
        seeds.map(|seed| std::panic::catch_unwind(|| play(seed)).map_err(|_| seed)).collect();
    let failed: Vec<u64> = results.iter().filter_map(|it| it.err()).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    let trips: usize = results.iter().flatten().sum();
    println!("{trips} trips");
    assert!(trips > 0, "no goal could be reached");
}
