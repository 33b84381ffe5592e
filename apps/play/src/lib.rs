//! A window in which people play a game and watch its replays. [`run`] opens it for the RTS with a
//! studio's own extension.

mod app;
mod arena;
mod args;
mod art;
mod game;
mod hud;
mod kit;
mod launch;
mod library;
mod lobby;
mod match_screen;
mod menu;
mod plan;
mod rejoin;
mod rts;
mod settings;
mod sound;
mod task;
mod ui;

use std::cell::RefCell;
use std::fmt;
use std::io::Write;
use std::process::ExitCode;
use std::rc::Rc;

use macroquad::prelude::Conf;
use tercio_common::escape;
use tercio_common::failure::{Failure, Result};
pub use tercio_common::game::CustomGame;
use tercio_common::signals::Interrupt;

use crate::app::App;
use crate::args::Args;
use crate::kit::Games;
use crate::settings::Store;

/// Does what this process's flags ask for, and returns once the window is closed. The RTS has the
/// extension `E`.
pub fn run<E: CustomGame>() -> ExitCode {
    let args = Args::from_words(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let Err(failure) = open(args, Games::of::<E>()) else { return ExitCode::SUCCESS };
    eprintln!("error: {}", escape::lines(failure.message()));
    ExitCode::from(failure.status() as u8)
}

fn open(args: Args, games: Games) -> Result<()> {
    let (interrupt, store) = (Interrupt::on_termination(), Store::open());
    // What is wrong with the flags is told in the terminal, before there is a window.
    let plan = args.plan(games, store.settings())?;
    let first = plan.map(|plan| games.kit(plan.game).open(plan).wait()).transpose()?;
    let fullscreen = args.fullscreen || store.settings().fullscreen;
    let conf = Conf {
        window_title: "Tercio".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        fullscreen,
        ..Conf::default()
    };
    // miniquad panics when it finds no display. Only a panic after the window has opened is a bug.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = Rc::new(RefCell::new(Err(Failure::input(
        "cannot open a window; it needs a display with OpenGL, and on Linux, DISPLAY must name it",
    ))));
    let shared = Rc::clone(&result);
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            std::panic::set_hook(usual_hook);
            *shared.borrow_mut() = Err(Failure::input("the client stopped on a bug"));
            let played = match ui::Ui::new(store.settings().clone(), fullscreen, args.log) {
                Ok(ui) => App { ui, games, store, interrupt }.run(first).await,
                Err(cause) => Err(graphics_failure(cause)),
            };
            *shared.borrow_mut() = played;
        });
    }));
    result.replace(Ok(()))
}

/// Prints a line. A closed pipe is no reason to end a match.
fn say(line: fmt::Arguments<'_>) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

fn graphics_failure(cause: macroquad::Error) -> Failure {
    Failure::input(format_args!("the graphics driver cannot draw the game: {cause}"))
}
