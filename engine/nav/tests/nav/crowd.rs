//! However a crowd is cut up, shared out or put to sleep, it moves alike.

use tercio_core::{Angle, Dice, Fx, Offset, Pos};
use tercio_nav::{Body, Crowd, Grid, Ground, Workers};

#[derive(Clone, Debug, PartialEq)]
struct Bodies {
    positions: Vec<Pos>,
    bodies: Vec<Body>,
}

impl Bodies {
    /// So many bodies of all sorts in a square of this side, one in `walk_odds` of them walking.
    fn random(dice: &mut Dice, count: usize, side: i32, walk_odds: u32) -> Self {
        let (positions, bodies) =
            (0..count).map(|_| (place(dice, side), body(dice, walk_odds))).unzip();
        Self { positions, bodies }
    }

    fn step(&mut self, crowd: &mut Crowd, workers: &Workers, ground: &Ground) {
        crowd.step(workers, ground, &mut self.positions, &mut self.bodies);
    }

    fn moved(mut self, by: Offset) -> Self {
        self.positions.iter_mut().for_each(|position| *position += by);
        self
    }
}

/// A place in a square that lies well inside the map.
fn place(dice: &mut Dice, side: i32) -> Pos {
    let mut along = || Fx::from_int(40) + Fx::ratio(dice.between(0, side * 1024), 1024);
    Pos::new(along(), along())
}

fn body(dice: &mut Dice, walk_odds: u32) -> Body {
    let eighths = if dice.below(40) == 0 { dice.between(1, 16) } else { dice.between(3, 4) };
    let mut body = Body::new(Fx::ratio(eighths, 8), (dice.below(5) / 4) as u8, dice.below(10) == 0);
    if dice.below(walk_odds) == 0 {
        let way = Offset::polar(Angle::from_degrees(dice.between(0, 359)), Fx::ONE);
        body.walk(way, Fx::ONE, Fx::ratio(dice.between(1, 12), 16));
        [Body::pass, Body::take_priority, |_: &mut Body| ()][dice.below(3) as usize](&mut body);
    } else {
        body.stand(dice.below(6) == 0);
    }
    body
}

fn ground() -> Ground {
    Ground::new(&Grid::open(300, 300), Ground::MAX_SIZE)
}

#[test]
fn a_crowd_moves_alike_wherever_it_stands_and_whatever_computes_it() {
    let (ground, mut all) = (ground(), Workers::every_vector_path());
    all.push(Workers::default().with_threads(3));
    for (seed, count, side) in [(1, 40, 8), (2, 250, 100), (3, 900, 30), (4, 4500, 100)] {
        let mut dice = Dice::new(seed, 0);
        let start = Bodies::random(&mut dice, count, side, 2);
        let play = |workers: &Workers, by: Offset| {
            let (mut bodies, mut crowd) = (start.clone().moved(by), Crowd::default());
            (0..6).for_each(|_| bodies.step(&mut crowd, workers, &ground));
            bodies.moved(-by)
        };
        let expected = play(&Workers::default(), Offset::ZERO);
        assert!(expected != start);
        for workers in &all {
            let [x, y] = [0; 2].map(|_| Fx::ratio(dice.between(0, 90 * 1024), 1024));
            assert!(play(workers, Offset::new(x, y)) == expected, "seed {seed}, {workers:?}");
        }
    }
}

#[test]
fn bodies_at_rest_wake_for_whatever_would_have_moved_them() {
    let (ground, workers, mut dice) = (ground(), Workers::default(), Dice::new(5, 0));
    let (mut kept, mut crowd) = (Bodies::random(&mut dice, 3000, 110, u32::MAX), Crowd::default());
    let mut fresh = kept.clone();
    for tick in 0..200 {
        let slot = dice.below(3000) as usize;
        match dice.below(4) {
            0 => fresh.positions[slot] = place(&mut dice, 110),
            1 => fresh.bodies[slot] = Body::default(),
            2 => fresh.bodies[slot] = body(&mut dice, 4),
            _ => fresh.bodies[slot] = Body::new(Body::MAX_RADIUS, 0, false),
        }
        let Bodies { positions, bodies } = &mut kept;
        (positions[slot], bodies[slot]) = (fresh.positions[slot], fresh.bodies[slot]);
        let edited = std::iter::once(slot..slot + 1);
        crowd.step_on(&workers, &ground, |_| &ground, edited, positions, bodies);
        fresh.step(&mut Crowd::default(), &workers, &ground);
        assert!(kept == fresh, "they differ in tick {tick}");
    }
}
