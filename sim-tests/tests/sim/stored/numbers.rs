//! A game of a user's own builds its hashes from these results and encodings, so they never change.

use std::collections::BTreeMap;

use serde::Serialize;
use tercio::math::{Angle, Dice, Fx, Offset, Pos};
use tercio::nav::{Body, Cell, Crowd, Grid, Ground, Pathfinder, Rect, Search, Workers};
use tercio::rts::{Command, Order, Owner, Selection, Target, UnitId, UnitType};
use tercio::{
    EndReason, Outcome, Seat, SeatId, SeatOutcome, SeatResult, Start, StateHash, StateHasher,
};

#[track_caller]
fn pin(results: &impl Serialize, hash: &str) {
    assert_eq!(&StateHash::of_value(results).to_string()[..16], hash);
}

fn hex(value: &impl Serialize) -> String {
    tercio::encode(value).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Numbers of every size and sign, with the extremes.
fn samples() -> Vec<Fx> {
    let mut dice = Dice::new(1, 0);
    let random = (0..60).map(|index| Fx::from_bits(dice.next_u32() as i32 >> (index % 30)));
    random.chain([Fx::ZERO, Fx::EPSILON, Fx::HALF, -Fx::HALF, Fx::ONE, Fx::MIN, Fx::MAX]).collect()
}

fn rubble(dice: &mut Dice) -> Grid {
    let mut grid = Grid::open(96, 96);
    for _ in 0..70 {
        let [x, y, width, height] = [96, 96, 9, 9].map(|most| dice.below(most) as i32);
        grid.fill(Rect::new(x, y, width, height), false);
    }
    grid
}

#[test]
fn dice() {
    let mut dice = Dice::new(0xdead_beef_0bad_f00d, 7);
    let mut cards: Vec<u8> = (0..52).collect();
    dice.shuffle(&mut cards);
    let rolls: Vec<_> = (1..200)
        .map(|n| {
            (
                dice.next_u32(),
                dice.below(n * n * n * 500),
                dice.between(-9, n as i32),
                dice.chance(Fx::ratio(1, 3)),
            )
        })
        .collect();
    pin(&(cards, rolls, dice), "453b360589e96195");
}

#[test]
fn arithmetic() {
    let (numbers, mut results) = (samples(), Vec::new());
    for &a in &numbers {
        for &b in &numbers {
            results.extend([
                a + b,
                a - b,
                a * b,
                a / b,
                a * b.round(),
                a / b.floor(),
                a.mul_div(b, Fx::from_int(7)),
            ]);
        }
        results.extend([
            -a,
            a.abs(),
            a.sqrt(),
            Fx::from_int(a.ceil()),
            Fx::ratio(a.to_bits(), 977),
        ]);
        results.push(a.to_string().parse().unwrap());
    }
    pin(&results, "5d89e79ccc753397");
}

#[test]
fn geometry() {
    let turn: Vec<_> = (0..=u16::MAX)
        .map(Angle::from_bits)
        .map(|it| (it.sin(), it.cos(), it.to_degrees()))
        .collect();
    let results: Vec<_> = samples()
        .windows(4)
        .map(|n| {
            let (way, from, to) =
                (Offset::new(n[0], n[1]), Pos::new(n[0], n[2]), Pos::new(n[1], n[3]));
            let angle = Angle::atan2(n[2], n[3]);
            let ways = (
                way.length(),
                way.angle(),
                way.with_length(n[2]),
                way.rotated(angle),
                way.dot(to - from),
            );
            (
                ways,
                Offset::polar(angle, n[0]),
                from.distance(to),
                from.towards(to, n[2].abs()),
                from.is_within(n[3], to),
            )
        })
        .collect();
    pin(&(turn, results), "6d39239852f0b94b");
}

#[test]
fn paths_and_routes() {
    let mut dice = Dice::new(2, 0);
    let grid = rubble(&mut dice);
    let (finder, mut ground, mut search) =
        (Pathfinder::new(&grid), Ground::new(&grid, 3), Search::default());
    let mut results = Vec::new();
    for trip in 0..120 {
        let [from, to, site] =
            [(); 3].map(|()| Cell::new(dice.between(0, 95), dice.between(0, 95)));
        let path = finder.find(&mut search, from, to).map(<[Cell]>::to_vec);
        ground.block(Rect::around(site, 2));
        let (size, mut route) = (1 + trip % 3, Vec::new());
        let start = ground.nearest_fit(size, from.centre()).unwrap();
        let goal = ground.nearest_reachable(size, start, to.centre());
        let work = ground.route(&mut search, size, start, goal, &mut route);
        results.push((
            path,
            route,
            work,
            ground.clear_line(size, start, goal),
            ground.connected(size, start, to.centre()),
        ));
    }
    pin(&results, "744cbebc0f8fcf0b");
}

#[test]
fn crowds() {
    let mut dice = Dice::new(3, 0);
    let (ground, goal) = (Ground::new(&rubble(&mut dice), 2), Pos::from_ints(48, 48));
    let (mut positions, mut bodies) = (Vec::new(), Vec::new());
    for index in 0..300 {
        let radius = Fx::ratio(2 + index % 3, 4);
        let near = Cell::new(dice.between(30, 66), dice.between(30, 66)).centre();
        positions.push(ground.nearest_fit(Body::size_for(radius), near).unwrap());
        bodies.push(Body::new(radius, index as u8 % 2, index % 10 == 0));
    }
    let mut crowd = Crowd::default();
    for _ in 0..150 {
        for (index, (body, &at)) in bodies.iter_mut().zip(&positions).enumerate() {
            match index % 7 {
                0 => body.stand(index % 2 == 0),
                _ => body.walk(goal - at, at.distance(goal), Fx::ratio(1, 5)),
            }
        }
        crowd.step(&Workers::default(), &ground, &mut positions, &mut bodies);
    }
    pin(&(positions, bodies), "5ac518422c311451");
}

#[test]
fn encodings() {
    let (at, unit) = (Pos::new(Fx::HALF, Fx::from_int(-300)), UnitId::from_bits(70_000));
    assert_eq!(
        hex(&(at, Angle::QUARTER, Cell::new(-1, 200), Rect::new(1, 2, 3, 4), SeatId(300))),
        "808004ffffdf1280800101900302040608ac02"
    );
    let orders =
        [Order::Hold, Order::Move(Pos::from_ints(9, 40)), Order::UseItem(2, Target::Unit(unit))];
    assert_eq!(
        hex(&(orders, Command::select(Selection(3), [unit]), UnitType(5), Owner::Creeps)),
        "010248c0020d0202f0a204000301e0c5080501"
    );
    let start = Start::new(9, 20).with_seats([Seat::new("Ana", 1).with_option("flag", "red")]);
    let seat = SeatOutcome::new(1, SeatResult::Won).with_rank(1).with_statistic("kills", -2);
    assert_eq!(
        hex(&(start, Outcome::new([seat]).ended(EndReason::Victory))),
        "0914010103416e6101010104666c616703726564010001010101010001056b696c6c7303"
    );
}

#[test]
fn hashes() {
    let sections = StateHasher::new()
        .bytes("map", b"abc")
        .value("gold", &BTreeMap::from([(1_u8, 500_u32)]))
        .finish();
    pin(&(StateHash::of_bytes(b"abc"), sections, sections.short()), "bd9d8877e1955fa8");
}
