//! Verifying and seeking in the replay of a long match between two bots.

use std::time::Instant;

use tercio::math::Dice;
use tercio::replay::{self, Playback, Status};
use tercio::rts::{Map, Rts, Rules, Setup, Skirmish, TICK_RATE};
use tercio::{Header, Start};

/// The replay of the first seed whose match on `map` lasts that long.
fn long_match(map: &Map, minutes: u64, rules: &Rules) -> Vec<u8> {
    let record = |seed: u64| {
        let setup =
            Setup::new(map.prepared(2, seed).expect("the map has room for two"), rules.clone());
        let header = Header::of::<Rts>(&setup, Start::new(seed, TICK_RATE).with_players(2))
            .with_limit_seconds(minutes * 60);
        let skirmish =
            || <Skirmish>::new(&header).expect("the setup is sound").with_standard_bots();
        skirmish().play().winner().is_none().then(|| tercio_sim_tests::record(&header, skirmish()))
    };
    (0..200).find_map(record).expect("some match lasts that long")
}

pub fn seconds_to_verify(file: &[u8]) -> f64 {
    let time = |_| {
        let began = Instant::now();
        assert_eq!(replay::verify::<Rts>(file).expect("memory can be read").status(), Status::Ok);
        began.elapsed().as_secs_f64()
    };
    (0..3).map(time).fold(f64::MAX, f64::min)
}

/// How many times faster than real time a 20-minute match verifies.
pub fn measure(map: &Map) -> f64 {
    20.0 * 60.0 / seconds_to_verify(&long_match(map, 20, &Rules::built_in()))
}

/// Milliseconds for a seek to a random turn of an opened 30-minute match, and for verifying it.
pub fn seeking(map: &Map) -> (f64, f64) {
    const SEEKS: u32 = 100;
    let rich = Rules::parse("rich mines", b"extends = 'built-in'\n[unit.mine.mine]\ngold = 20000")
        .expect("they are valid");
    let file = long_match(map, 30, &rich);
    let (mut playback, mut dice) =
        (Playback::<Rts>::open(&file[..]).expect("it is sound"), Dice::new(1, 0));
    let began = Instant::now();
    for _ in 0..SEEKS {
        playback.seek(dice.below(playback.length() as u32).into());
        assert!(playback.is_faithful());
    }
    (began.elapsed().as_secs_f64() * 1e3 / f64::from(SEEKS), seconds_to_verify(&file) * 1e3)
}
