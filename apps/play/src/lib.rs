//! A window in which people play a game and watch its replays. [`run`] opens it for
//! the RTS with a studio's own extension, and [`open`] for any [`Playable`] game.

#![allow(missing_docs, reason = "it is a sample to read, and no stable API")]

mod arena;
mod args;
pub mod art;
pub mod game;
mod launch;
mod match_screen;
mod rts;
mod screens;
pub mod ui;

use std::cell::RefCell;
use std::fmt;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use macroquad::prelude::*;
use tercio::net::Ending;
use tercio::session::{Closed, Closing};
use tercio_common::failure::{Failure, Result};
pub use tercio_common::game::CustomGame;
use tercio_common::signals::Interrupt;
use tercio_common::{escape, with_game};

pub use crate::args::Args;
use crate::game::Playable;
use crate::match_screen::{MatchScreen, Next};
use crate::ui::Ui;

/// Does what this process's flags ask for. The RTS has the extension `E`.
pub fn run<E: CustomGame>() -> ExitCode {
    let args = Args::from_words(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let played = args.game().and_then(|game| with_game!(E, game, open(args)));
    let Err(failure) = played else { return ExitCode::SUCCESS };
    eprintln!("error: {}", escape::lines(failure.message()));
    ExitCode::from(failure.status() as u8)
}

/// Opens the window with what `args` ask for, and returns once it is closed.
pub fn open<G: Playable>(args: Args) -> Result<()> {
    let interrupt = Interrupt::on_termination();
    let screen = launch::first::<G>(&args)?;
    let conf = Conf {
        window_title: "Tercio".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        fullscreen: args.fullscreen,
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
            let played = play(&args, screen, &interrupt).await;
            *shared.borrow_mut() = played;
        });
    }));
    result.replace(Ok(()))
}

async fn play<G: Playable>(
    args: &Args,
    mut screen: MatchScreen<G>,
    interrupt: &Interrupt,
) -> Result<()> {
    prevent_quit();
    let mut ui = Ui::new(args.fullscreen).map_err(graphics_failure)?;
    loop {
        ui.begin_frame();
        let quits = is_quit_requested() || interrupt.is_asked();
        let next = screen.frame(&mut ui)?.or(quits.then_some(Next::Quit));
        // The frame's textures belong to the screen, so it is shown before the screen is dropped.
        next_frame().await;
        let Some(next) = next else { continue };
        let closing = screen.close();
        let quits = show_closing(&mut ui, &closing).await;
        let replay = conclude(closing.wait())?;
        screen = match (if quits { Next::Quit } else { next }, replay) {
            (Next::Quit, _) => return Ok(()),
            (Next::Skirmish(conditions), _) => launch::rematch(args, conditions)?,
            (Next::Replay, Some(path)) => launch::replay(&path, args.log)?,
            (Next::Replay, None) => return Err(Failure::input("this match left no replay")),
        };
    }
}

/// Keeps the window alive while a session closes. Returns whether it was asked to quit meanwhile.
async fn show_closing(ui: &mut Ui, closing: &Closing) -> bool {
    let mut quits = false;
    while !closing.is_done() {
        ui.begin_frame();
        ui.notice("Leaving…", ui.size / 2.0, WHITE);
        ui.batch.flush();
        quits |= is_quit_requested();
        next_frame().await;
    }
    quits
}

/// Prints and returns the path of a closed session's replay, unless the session failed.
fn conclude(Closed { status, recording }: Closed) -> Result<Option<PathBuf>> {
    let replay = status.replay_path.filter(|path| path.exists());
    replay.iter().for_each(|path| say(format_args!("Replay: {}", escape::path(path))));
    recording.map_err(|cause| {
        Failure::input(format_args!("the replay could not be written in full: {cause}"))
    })?;
    match status.ending {
        Some(Ending::Failed(failure)) => Err(Failure::remote(failure)),
        _ => Ok(replay),
    }
}

/// Prints a line. A closed pipe is no reason to end a match.
fn say(line: fmt::Arguments<'_>) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

fn graphics_failure(cause: macroquad::Error) -> Failure {
    Failure::input(format_args!("the graphics driver cannot draw the game: {cause}"))
}
