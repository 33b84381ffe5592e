//! Replay files. Checksums are mended first, so that changes reach the decoders behind them.
#![no_main]

use serde::{Deserialize, Serialize};
use tercio_core::{Game, SeatId, SetupError, Simulation, Start, Tick};
use tercio_replay::{Status, remove_chat, verify};

#[derive(Clone, Serialize, Deserialize)]
struct Rope {
    length: i64,
}

/// The game of the replay tests, whose stored file is the seed.
#[derive(Clone, Serialize, Deserialize)]
struct Tug(i64, i64);

impl Simulation for Tug {
    const GAME: Game = Game::new("tug", 1);
    type Setup = Rope;
    type Command = (u8, u8);
    type Input = u8;
    type Event = ();

    fn new(rope: &Rope, _: &Start) -> Result<Self, SetupError> {
        Ok(Self(0, rope.length))
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.0 += i64::from(tick.input(SeatId(0))) - i64::from(tick.input(SeatId(1)));
        for issued in tick.commands() {
            self.0 +=
                i64::from(issued.command().1) * if issued.seat() == SeatId(0) { 1 } else { -1 };
        }
    }
}

fn mend(file: &mut [u8]) -> Option<()> {
    let mut rest = file.get_mut(8..)?;
    loop {
        let length = u32::from_le_bytes(*rest.get(4..)?.first_chunk()?) as usize;
        for length in [8, length] {
            let crc = crc32fast::hash(rest.split_off_mut(..length)?);
            rest.split_off_mut(..4)?.copy_from_slice(&crc.to_le_bytes());
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut file, mut copy) = (bytes.to_vec(), Vec::new());
    mend(&mut file);
    let verdict = verify::<Tug>(&file[..]).unwrap();
    if verdict.status() == Status::Ok {
        remove_chat(&file[..], &mut copy).unwrap();
        assert_eq!(verify::<Tug>(&copy[..]).unwrap().final_hash(), verdict.final_hash());
    }
});
