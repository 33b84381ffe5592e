//! The work of `tercio bench battle`, for `scripts/test-web --bench` to time in a browser.

#![allow(unsafe_code, reason = "an export needs an unmangled name")]

use tercio::Simulation;
use tercio::nav::Workers;
use tercio::rts::Scene;

#[unsafe(no_mangle)]
extern "C" fn set_up() -> Box<Scene> {
    Box::new(Scene::standard_battle(10_000, 1, Workers::default()).expect("the battle is sound"))
}

/// Returns the start of the final hash.
#[unsafe(no_mangle)]
extern "C" fn fight(mut scene: Box<Scene>) -> u64 {
    let turn = |_| {
        scene.step();
        scene.step();
        scene.rts_mut().state_hash()
    };
    let hash = (0..Scene::BATTLE_TICKS / 2).map(turn).reduce(|_, hash| hash).unwrap_or_default();
    u64::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
}

fn main() {
    println!("{:016x}", fight(set_up()));
}
