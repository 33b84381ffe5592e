//! Scripts, which are checked and then played for a few ticks.
#![no_main]

use std::sync::LazyLock;

use tercio_core::{SeatId, Simulation, Start, decode, encode};
use tercio_nav::Cell;
use tercio_rts::{Command, Map, MapObject, Rts, Rules, Scene, Script, Setup, TICK_RATE};

static MAP: LazyLock<Map> = LazyLock::new(|| {
    let zone =
        MapObject::new("zone", Cell::new(24, 24)).with_property("points", "20,20 29,21 24,29");
    Map::open(48, 48).with_object(zone).prepared(2, 1).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(script) = Script::parse("fuzz.rhai", bytes) else { return };
    _ = script.check(&MAP, &Rules::built_in());
    let setup = Setup::new(MAP.clone(), Rules::built_in()).with_script(script);
    let start = Start::new(1, TICK_RATE).with_players(2);
    let Ok(mut scene): Result<Scene, _> = Scene::new(setup.clone(), &start) else { return };
    for _ in 0..50 {
        scene.command(SeatId(0), Command::Think);
        scene.command(SeatId(1), Command::Say { text: "-a 1".into() });
        scene.step();
    }
    let mut restored: Rts = decode(&encode(scene.rts())).unwrap();
    restored.restore(&setup).unwrap();
    assert_eq!(restored.state_hash(), scene.rts_mut().state_hash());
});
