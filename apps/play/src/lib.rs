//! A window in which people play a game and watch its replays. [`run`] opens it for the RTS with a
//! studio's own extension.

mod app;
mod arena;
#[cfg(not(target_arch = "wasm32"))]
mod args;
mod art;
mod game;
mod games;
mod hud;
mod launch;
mod library;
mod lobby;
mod match_screen;
mod menu;
mod plan;
mod platform;
mod rejoin;
mod rts;
mod settings;
mod sound;
mod task;
mod ui;

use std::process::ExitCode;

use tercio_common::failure::Failure;
pub use tercio_common::game::CustomGame;

use crate::platform::say;

/// Does what this process's flags ask for, and returns once the window is closed. In a browser it does
/// what the page's address asks for, and returns at once. The RTS has the extension `E`.
pub fn run<E: CustomGame>() -> ExitCode {
    platform::run(games::Games::of::<E>())
}

fn graphics_failure(cause: macroquad::Error) -> Failure {
    Failure::input(format_args!("the graphics driver cannot draw the game: {cause}"))
}
