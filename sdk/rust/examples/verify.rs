//! Verifies RTS replays, as a ladder would: `cargo run -p tercio --example verify -- FILE...`

use std::error::Error;
use std::fs::File;

use tercio::replay::{self, Status};
use tercio::rts::Rts;

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let verdict =
            replay::verify::<Rts>(File::open(&path).map_err(|error| format!("{path}: {error}"))?)?;
        let (Status::Ok | Status::Cut, Some(hash)) = (verdict.status(), verdict.final_hash())
        else {
            return Err(
                format!("{path}: {}", verdict.message().unwrap_or("it does not verify")).into()
            );
        };
        println!(
            "{path}: {:?}, {} turns checked, final hash {hash:.16}",
            verdict.status(),
            verdict.checked_turns()
        );
    }
    Ok(())
}
