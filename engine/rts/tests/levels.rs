//! High ground as a client sees it: who sees whom, and who can walk where.

use tercio_core::{Dice, SeatId, Start};
use tercio_nav::{Cell, Rect};
use tercio_rts::{Map, Order, Owner, Rules, Scene, Setup, TICK_RATE, Tile, UnitId};

const RED: SeatId = SeatId(0);
const BLUE: SeatId = SeatId(1);
const RULES: &str = r#"
faction.folk = { units = { scout = 1 } }

[unit]
scout = { health = 1000, speed = 5, sight = 12 }
bird = { health = 1000, speed = 5, sight = 12, flies = true }
archer = { speed = 5, sight = 12, attack = { damage = 10, range = 8, acquire = 8 } }
"#;

/// The east is a level up. Column 20 is its ledge, with a ramp far to the south.
fn terrace() -> Map {
    Map::open(40, 48)
        .with_level(Rect::new(20, 0, 20, 48), 1)
        .with_tiles(Rect::new(18, 38, 4, 6), Tile::Ramp)
}

fn scene(map: Map) -> Scene {
    let setup = Setup::new(map, Rules::parse("rules.toml", RULES.as_bytes()).unwrap()).sandbox();
    Scene::new(setup, &Start::new(1, TICK_RATE).with_players(2)).unwrap()
}

fn spawn(scene: &mut Scene, owner: impl Into<Owner>, name: &str, (x, y): (i32, i32)) -> UnitId {
    let kind = scene.setup().rules().require_unit(name).unwrap();
    scene.rts_mut().arrange(|world| world.spawn(owner, kind, Cell::new(x, y).centre())).unwrap()
}

fn sees(map: Map, looker: &str, from: (i32, i32), to: (i32, i32)) -> bool {
    let mut scene = scene(map);
    spawn(&mut scene, RED, looker, from);
    let other = spawn(&mut scene, BLUE, "scout", to);
    scene.rts().view(RED).unit(other).is_some()
}

#[test]
fn a_unit_on_a_plateau_sees_down_and_is_hidden_from_all_but_flyers() {
    assert!(sees(terrace(), "scout", (23, 10), (16, 10)));
    assert!(!sees(terrace(), "scout", (16, 10), (23, 10)));
    assert!(sees(terrace(), "bird", (16, 10), (23, 10)));
}

#[test]
fn a_hill_hides_what_is_behind_it_and_a_valley_does_not() {
    let strip = Rect::new(18, 0, 4, 48);
    assert!(!sees(Map::open(40, 48).with_level(strip, 1), "scout", (16, 10), (24, 10)));
    let valley = Map::open(40, 48).with_level(Rect::new(0, 0, 40, 48), 7).with_level(strip, 2);
    assert!(sees(valley, "scout", (15, 10), (24, 10)));
}

#[test]
fn trees_and_rocks_block_sight_only_from_their_own_level() {
    for tile in [Tile::Tree, Tile::Cliff] {
        let wall = |x| terrace().with_tiles(Rect::new(x, 0, 1, 30), tile);
        assert!(sees(wall(17), "scout", (24, 10), (15, 10)));
        assert!(!sees(wall(22), "scout", (24, 10), (15, 10)));
        assert!(!sees(wall(17), "scout", (19, 10), (15, 10)));
    }
}

#[test]
fn a_unit_on_a_ramp_sees_from_the_level_of_its_cell() {
    assert!(!sees(terrace(), "scout", (19, 40), (24, 40)));
    assert!(sees(terrace(), "scout", (20, 40), (24, 40)));
}

#[test]
fn a_crowd_sees_no_cell_above_its_level() {
    for seed in 0..20 {
        let (mut dice, mut map) = (Dice::new(seed, 0), Map::open(150, 30));
        for _ in 0..40 {
            let [x, y, width, height] = [150, 30, 9, 9].map(|most| dice.between(0, most));
            map = map.with_level(Rect::new(x, y, width, height), dice.below(3) as u8);
        }
        let mut scene = scene(map.clone());
        let low = map.bounds().cells().filter(|at| map.level(at.x, at.y) == 0);
        for at in low.filter(|_| dice.below(8) == 0) {
            spawn(&mut scene, RED, "scout", (at.x, at.y));
        }
        let view = scene.rts().view(RED);
        let seen: Vec<_> = map.bounds().cells().filter(|&at| view.is_visible(at)).collect();
        assert!(seen.len() > 2000 && seen.iter().all(|at| map.level(at.x, at.y) == 0), "{seed}");
    }
}

#[test]
fn archers_and_creeps_shoot_down_a_ledge_but_not_up() {
    for owner in [Owner::Seat(RED), Owner::Creeps] {
        for (from, to, is_shot) in [((22, 10), (17, 10), true), ((17, 10), (22, 10), false)] {
            let mut scene = scene(terrace());
            spawn(&mut scene, owner, "archer", from);
            let target = spawn(&mut scene, BLUE, "scout", to);
            for _ in 0..60 {
                scene.step();
            }
            let health = scene.rts().view(BLUE).unit(target).unwrap().health();
            assert_eq!(health < 1000, is_shot, "{owner:?} at {from:?}");
        }
    }
}

#[test]
fn a_walker_goes_round_by_the_ramp() {
    let (map, goal) = (terrace(), Cell::new(24, 10));
    let mut scene = scene(map.clone());
    let scout = spawn(&mut scene, RED, "scout", (16, 10));
    scene
        .rts_mut()
        .arrange(|world| world.order(&[scout], Order::Move(goal.centre()), false))
        .unwrap();
    let step = |_| {
        scene.step();
        Cell::of(scene.rts().view(RED).unit(scout).unwrap().position())
    };
    let trail: Vec<_> = (0..400).map(step).collect();
    let first_above = trail.iter().find(|at| map.level(at.x, at.y) == 1).unwrap();
    assert_eq!((map.tile(first_above.x, first_above.y), trail[399]), (Tile::Ramp, goal));
}
