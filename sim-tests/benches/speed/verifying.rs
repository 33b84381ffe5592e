//! Verifying the replay of a long match between two bots.

use std::time::Instant;

use tercio::replay::{self, Status};
use tercio::rts::{Map, Rts, Rules, Setup, Skirmish, TICK_RATE};
use tercio::{Header, Start};

const SECONDS: u64 = 20 * 60;

/// How many times faster than real time the first seed that lasts 20 minutes on `map` verifies.
pub fn measure(map: &Map) -> f64 {
    let long_match = |seed: u64| {
        let setup =
            Setup::new(map.prepared(2, seed).expect("the map has room for two"), Rules::built_in());
        let header = Header::of::<Rts>(&setup, Start::new(seed, TICK_RATE).with_players(2))
            .with_limit_seconds(SECONDS);
        let skirmish = || Skirmish::new(&header).expect("the setup is sound").with_standard_bots();
        skirmish().play().winner().is_none().then(|| tercio_sim_tests::record(&header, skirmish()))
    };
    let file = (0..100).find_map(long_match).expect("some match lasts 20 minutes");
    let time = |_| {
        let began = Instant::now();
        let verdict = replay::verify::<Rts>(&file[..]).expect("memory can be read");
        assert_eq!((verdict.status(), verdict.game_time().as_secs()), (Status::Ok, SECONDS));
        SECONDS as f64 / began.elapsed().as_secs_f64()
    };
    (0..3).map(time).fold(0.0, f64::max)
}
