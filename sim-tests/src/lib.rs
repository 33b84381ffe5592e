//! Tests that cross Tercio's crates, and benchmarks against peers.

mod manual;

pub mod pageant;

use tercio::Header;
use tercio::replay::{Footer, Provenance, Writer};
use tercio::rts::{Extension, Skirmish};

/// Plays a skirmish to its end, and returns its replay with a check on every turn.
pub fn record<E: Extension>(header: &Header, mut skirmish: Skirmish<E>) -> Vec<u8> {
    let mut write = || {
        let mut writer = Writer::new(Vec::new(), header, &Provenance::default())?;
        while let Some(turn) = skirmish.step() {
            writer.turn(&turn)?;
            writer.check(turn.number(), skirmish.hash())?;
        }
        let footer = Footer::new().with_final_hash(skirmish.hash());
        writer.finish(&footer.with_outcome(skirmish.outcome()), None)
    };
    write().expect("memory takes any turn")
}
