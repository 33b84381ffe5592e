//! Threads and vector instructions never change a result.

use tercio_core::{SeatId, Simulation, Start, StateHash};
use tercio_nav::{Cell, Workers};
use tercio_rts::{Command, Map, Order, Rules, Scene, Selection, Setup, TICK_RATE};

/// Every turn's hash of a fight among three armies of all sizes of unit, on rough ground.
fn hashes(workers: Workers, each: u32, ticks: u32) -> Vec<StateHash> {
    let (map, rules) = (Map::generate(4, 3), Rules::built_in());
    let middle = Cell::of(map.bounds().centre());
    let setup = Setup::new(map, rules.clone()).sandbox().with_workers(workers);
    let mut scene: Scene = Scene::new(setup, &Start::new(5, TICK_RATE).with_players(3)).unwrap();
    for (seat, (x, y)) in (0..).map(SeatId).zip([(-16, -4), (16, -7), (1, 17)]) {
        let mut units = Vec::new();
        for (name, share) in [
            ("cannon", 1),
            ("knight", 1),
            ("falcon", 2),
            ("worker", 2),
            ("pikeman", 7),
            ("archer", 7),
        ] {
            let (kind, at) =
                (rules.unit_type(name).unwrap(), Cell::new(middle.x + x, middle.y + y));
            units.extend(
                scene
                    .rts_mut()
                    .arrange(|world| world.spawn_group(seat, kind, at, each * share / 20)),
            );
        }
        scene.command(seat, Command::select(Selection(0), units));
        scene.command(seat, Command::order(Selection(0), Order::AttackMove(middle.centre())));
    }
    let before = scene.rts().view_all().unit_count();
    let turn = |_| {
        scene.step();
        scene.step();
        scene.rts_mut().state_hash()
    };
    let hashes = (0..ticks / 2).map(turn).collect();
    assert!(scene.rts().view_all().unit_count() < before, "nobody died");
    hashes
}

#[test]
fn every_vector_path_gives_the_same_hashes() {
    let mut paths = Workers::every_vector_path().into_iter();
    let plain = hashes(paths.next().unwrap(), 200, 240);
    for workers in paths {
        assert!(hashes(workers.clone(), 200, 240) == plain, "{workers:?} differs from plain code");
    }
}

#[test]
fn every_thread_count_gives_the_same_hashes() {
    let alone = hashes(Workers::default(), 3000, 80);
    for threads in [2, 5] {
        assert!(
            hashes(Workers::default().with_threads(threads), 3000, 80) == alone,
            "{threads} threads differ from one"
        );
    }
}
