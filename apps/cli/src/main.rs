//! The `tercio` command.

fn main() -> std::process::ExitCode {
    tercio_cli::run::<tercio::rts::Standard>()
}
