//! Tests that cross Tercio's crates, and benchmarks against peers.

mod manual;

use tercio::Header;
use tercio::replay::{Ending, Provenance, Writer};
use tercio::rts::Skirmish;

/// Plays a skirmish to its end, and returns its replay with a check on every turn.
pub fn record(header: &Header, mut skirmish: Skirmish) -> Vec<u8> {
    let mut write = || {
        let mut writer = Writer::new(Vec::new(), header, &Provenance::default())?;
        while let Some(turn) = skirmish.step() {
            writer.turn(&turn)?;
            writer.check(turn.number(), skirmish.hash())?;
        }
        writer.finish(&Ending::new(), None)
    };
    write().expect("memory takes any turn")
}
