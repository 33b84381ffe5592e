//! `tercio-play`: the window, with the built-in games.

fn main() -> std::process::ExitCode {
    tercio_play::run::<tercio::rts::Standard>()
}
