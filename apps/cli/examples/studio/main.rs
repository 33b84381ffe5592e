//! The `tercio` command for a studio's own game. Its window's `main` calls `tercio_play::run` alike.
//!
//! `cargo run -p tercio-cli --example studio -- demo`

mod game;

fn main() -> std::process::ExitCode {
    tercio_cli::run::<game::Loans>()
}
