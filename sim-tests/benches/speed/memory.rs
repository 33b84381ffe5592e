//! What the state costs to hold and to copy.

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use tercio::rts::{Rts, Scene, TICK_RATE};
use tercio::{Simulation, Start};

use crate::workloads::standard;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

pub fn bytes_held() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

fn allocations() -> usize {
    let stats = ALLOCATOR.stats();
    stats.allocations + stats.reallocations
}

fn turn(scene: &mut Scene) {
    scene.step();
    scene.step();
    scene.rts_mut().state_hash();
}

/// The most heap bytes a unit during the standard battle, less what the same map takes with no
/// units; and the allocations in its last 200 ticks.
pub fn footprint(units: u32) -> (f64, usize) {
    let before = bytes_held();
    let mut scene = standard(units, 1);
    let (mut most, mut warm) = (0, 0);
    for index in 0..Scene::BATTLE_TICKS / 2 {
        if index == Scene::BATTLE_TICKS / 3 {
            warm = allocations();
        }
        turn(&mut scene);
        most = most.max(bytes_held() - before);
    }
    let steady = allocations() - warm;
    let setup = scene.setup().clone();
    drop(scene);
    let mut bare: Scene = Scene::new(setup, &Start::new(1, TICK_RATE).with_players(2))
        .expect("the battle's setup is valid");
    (0..8).for_each(|_| turn(&mut bare));
    ((most - (bytes_held() - before)) as f64 / f64::from(units), steady)
}

/// Microseconds to overwrite a state from the middle of the standard battle: with the state of two
/// turns before or after, as rollback does, and with that of another match. The last figure is for
/// copying as many plain bytes as a clone holds beyond those of an empty world.
pub fn cloning(units: u32) -> [f64; 3] {
    let [mut scene, mut other] = [(); 2].map(|()| standard(units, 1));
    let before = bytes_held();
    let bare: Scene = Scene::new(scene.setup().clone(), &Start::new(1, TICK_RATE).with_players(2))
        .expect("the battle's setup is valid");
    let fixed = bytes_held() - before;
    drop(bare);
    (0..150).for_each(|_| [&mut scene, &mut other].into_iter().for_each(turn));
    let before = bytes_held();
    let earlier: Rts = scene.rts().clone();
    let bytes = bytes_held() - before - fixed;
    (0..2).for_each(|_| turn(&mut scene));
    let (mut copy, mut to) = (earlier.clone(), vec![0_u8; bytes]);
    let mut overwrite =
        |source: &Rts| best_time([source, scene.rts()], |it| black_box(&mut copy).clone_from(it));
    let plain = [vec![1_u8; bytes], vec![2_u8; bytes]];
    [
        overwrite(&earlier),
        overwrite(other.rts()),
        best_time(plain.each_ref(), |it| black_box(&mut to).copy_from_slice(it)),
    ]
}

/// Works on two sources in turn.
fn best_time<T>(sources: [&T; 2], mut work: impl FnMut(&T)) -> f64 {
    let time = |_| {
        let began = Instant::now();
        sources.into_iter().for_each(&mut work);
        began.elapsed().as_secs_f64() * 1e6 / 2.0
    };
    (0..100).map(time).skip(1).fold(f64::MAX, f64::min)
}
