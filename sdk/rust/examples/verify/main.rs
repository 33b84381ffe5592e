//! Verifies replays of the built-in games, as a ladder would:
//! `cargo run -p tercio --example verify -- FILE...`
//!
//! Built for `wasm32-unknown-unknown`, it does the same for JavaScript; see `run.mjs`.

use std::error::Error;
use std::process::ExitCode;

use tercio::Simulation;
use tercio::arena::Arena;
use tercio::replay::{self, Reader, Status};
use tercio::rts::Rts;

#[cfg(target_arch = "wasm32")]
mod wasm;

/// Simulates a replay again, and describes it if every hash holds.
fn verify(file: &[u8]) -> Result<String, Box<dyn Error>> {
    let is_arena = Reader::new(file).is_ok_and(|it| it.header().game() == Arena::GAME.name());
    let verdict =
        if is_arena { replay::verify::<Arena>(file)? } else { replay::verify::<Rts>(file)? };
    match (verdict.status(), verdict.final_hash()) {
        (status @ (Status::Ok | Status::Cut), Some(hash)) if verdict.checked_turns() > 0 => {
            Ok(format!("{status}, {} turns checked, final hash {hash}", verdict.checked_turns()))
        }
        (status, _) => Err(format!("{status}: {}", verdict.message().unwrap_or_default()).into()),
    }
}

fn main() -> ExitCode {
    let mut exit = ExitCode::SUCCESS;
    for path in std::env::args_os().skip(1) {
        match std::fs::read(&path).map_err(Box::from).and_then(|file| verify(&file)) {
            Ok(summary) => println!("{}: {summary}", path.display()),
            Err(error) => {
                eprintln!("{}: {error}", path.display());
                exit = ExitCode::FAILURE;
            }
        }
    }
    exit
}
