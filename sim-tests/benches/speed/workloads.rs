//! The scenes that are timed beside the standard battle. All use the built-in rules.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use tercio::math::{Dice, Offset, Pos};
use tercio::nav::{Cell, Ground, Workers};
use tercio::rts::{
    Command, Extension, Map, Order, Refusal, Rules, Scene, Selection, Setup, TICK_RATE, UnitId,
    UnitType, World,
};
use tercio::{Game, SeatId, SetupError, Start};

use crate::timing::Timing;

pub const TICKS: u32 = Scene::BATTLE_TICKS;

/// Lets a command put up a farm at once, inside the tick, as a worker's arrival would.
#[derive(Clone, Serialize, Deserialize)]
pub struct Farms;

impl Extension for Farms {
    const GAME: Game = Game::new("farms", 1);
    type Command = Cell;

    fn new(_: &mut World, _: &Start) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn command(&mut self, world: &mut World, seat: SeatId, at: Cell) -> Result<(), Refusal> {
        world.spawn(seat, kind("farm"), at).map(drop).ok_or(Refusal::Blocked)
    }
}

fn sandbox(map: Map) -> Scene<Farms> {
    sandbox_under(map, Rules::built_in())
}

pub fn sandbox_under(map: Map, rules: Rules) -> Scene<Farms> {
    sandbox_for(2, map, rules)
}

fn sandbox_for(players: u16, map: Map, rules: Rules) -> Scene<Farms> {
    Scene::new(Setup::new(map, rules).sandbox(), &Start::new(1, TICK_RATE).with_players(players))
        .expect("a sandbox needs nothing")
}

fn kind(name: &str) -> UnitType {
    Rules::built_in().unit_type(name).expect("it is a built-in type")
}

pub fn order<E: Extension>(scene: &mut Scene<E>, seat: SeatId, units: &[UnitId], order: Order) {
    scene.command(seat, Command::select(Selection(0), units.iter().copied()));
    scene.command(seat, Command::order(Selection(0), order));
}

pub fn standard(units: u32, threads: usize) -> Scene {
    Scene::standard_battle(units, 1, Workers::default().with_threads(threads))
        .expect("the size is within the limit")
}

pub fn battle(units: u32, threads: usize) -> Timing {
    Timing::of(standard(units, threads), TICKS, |_| ())
}

/// Two discs of 5,000 pikemen, almost touching, attack-move to each other's centres.
pub fn crush() -> Timing {
    let mut scene = sandbox(Map::open(256, 256));
    let centres = [Cell::new(86, 128), Cell::new(169, 128)];
    for seat in [0, 1] {
        let units = scene.rts_mut().arrange(|world| {
            world.spawn_group(SeatId(seat as u16), kind("pikeman"), centres[seat], 5_000)
        });
        order(&mut scene, SeatId(seat as u16), &units, Order::AttackMove(Pos::from_ints(128, 128)));
    }
    Timing::of(scene, TICKS, |_| ())
}

/// Two discs of 5,000 pikemen, out of each other's reach. So many of them, from the upper edge of
/// one disc, walk away, and the others have no orders.
pub fn idle(walkers: usize) -> Timing {
    let mut scene = sandbox(Map::open(256, 256));
    let [mut first, _] = [(0, 64), (1, 192)].map(|(seat, x)| {
        scene.rts_mut().arrange(|world| {
            world.spawn_group(SeatId(seat), kind("pikeman"), Cell::new(x, 200), 5_000)
        })
    });
    first.sort_by_key(|&id| scene.rts().view_all().unit(id).map(|it| it.position().y));
    order(&mut scene, SeatId(0), &first[..walkers], Order::Move(Pos::from_ints(64, 24)));
    Timing::of(scene, TICKS, |_| ())
}

/// 10,000 pikemen stand two cells apart, and every tenth walks away between the others.
pub fn scattered() -> Timing {
    let (mut scene, pikeman) = (sandbox(Map::open(400, 400)), kind("pikeman"));
    let place = |index: i32| Pos::from_ints(20 + index % 100 * 2, 20 + index / 100 * 2);
    let units: Vec<UnitId> = scene.rts_mut().arrange(|world| {
        (0..10_000).filter_map(|index| world.spawn(SeatId(0), pikeman, place(index))).collect()
    });
    for (index, &unit) in (0..).zip(&units).step_by(10) {
        order(
            &mut scene,
            SeatId(0),
            &[unit],
            Order::Move(place(index) + Offset::from_ints(1, 170)),
        );
    }
    Timing::of(scene, TICKS, |_| ())
}

/// 100 groups of 100 pikemen, shared among `teams`, march between random points. Every second, ten
/// groups get new orders and a farm appears. Timing starts once every group has had its first order.
pub fn crossing(map: &Map, teams: u16) -> Timing {
    let (ground, mut dice) = (Ground::new(&map.grid(), 1), Dice::new(1, 0));
    let mut anywhere =
        || Cell::new(dice.between(0, map.width() - 1), dice.between(0, map.height() - 1));
    let open: Vec<Cell> = std::iter::repeat_with(&mut anywhere)
        .filter(|cell| ground.fits(1, cell.centre()))
        .take(2_000)
        .collect();
    let joined = |from: Cell| {
        open.iter()
            .copied()
            .filter(|to| ground.connected(1, from.centre(), to.centre()))
            .collect::<Vec<_>>()
    };
    let mainland = open[..16]
        .iter()
        .map(|&from| joined(from))
        .max_by_key(Vec::len)
        .expect("the map has open ground");
    let mut scene = sandbox_for(teams.max(2), map.clone(), Rules::built_in());
    let (mut points, seat) = (mainland.into_iter().cycle(), |group: u16| SeatId(group % teams));
    let mut next = move || points.next().expect("a cycle does not end");
    let pikeman = kind("pikeman");
    let groups: Vec<_> = scene.rts_mut().arrange(|world| {
        (0..100).map(seat).map(|it| (it, world.spawn_group(it, pikeman, next(), 100))).collect()
    });
    let mut direct = |scene: &mut Scene<Farms>| {
        if scene.ticks().is_multiple_of(TICK_RATE.into()) {
            let first = scene.ticks() as usize / usize::from(TICK_RATE) * 10 % groups.len();
            for (seat, group) in &groups[first..first + 10] {
                order(scene, *seat, group, Order::Move(next().centre()));
            }
            scene.command(SeatId(0), Command::custom(&next()));
        }
    };
    for _ in 0..10 * TICK_RATE {
        direct(&mut scene);
        scene.step();
    }
    Timing::of(scene, TICKS, direct)
}

/// Microseconds to place a barracks on an open map with this side, among 400 that go up at once.
pub fn placing(side: i32) -> f64 {
    let (mut scene, barracks) = (sandbox(Map::open(side, side)), kind("barracks"));
    scene.rts_mut().arrange(|world| {
        world.spawn(SeatId(0), barracks, Pos::from_ints(4, 4));
        let began = Instant::now();
        for index in 0..400 {
            let at = Pos::from_ints(14 + index % 20 * 12, 14 + index / 20 * 12);
            world.spawn(SeatId(0), barracks, at).expect("the site is free");
        }
        began.elapsed().as_secs_f64() * 1e6 / 400.0
    })
}
