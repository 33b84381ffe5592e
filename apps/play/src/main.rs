//! A window in which people play Tercio's games and watch replays. It uses only the `tercio` crate.

mod arena;
mod args;
mod art;
mod failure;
mod files;
mod game;
mod launch;
mod rts;
mod screens;
mod session;
mod signals;
mod source;
#[cfg(test)]
#[path = "../../cli/src/surface.rs"]
mod surface;
mod ui;

use std::cell::RefCell;
use std::io::Write;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;
use macroquad::prelude::*;

use crate::args::Args;
use crate::failure::{Failure, Result};
use crate::session::{Next, Screen};
use crate::ui::Ui;

fn main() -> ExitCode {
    let (args, must_quit) = (Args::parse(), signals::termination());
    let played = launch::first(&args).and_then(|screen| in_window(args, screen, must_quit));
    played.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Prints a line. A closed pipe is no reason to end a match.
fn say(line: std::fmt::Arguments<'_>) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

fn in_window(args: Args, screen: Box<dyn Screen>, must_quit: Arc<AtomicBool>) -> Result<()> {
    let conf = Conf {
        window_title: "Tercio".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        fullscreen: args.fullscreen,
        ..Conf::default()
    };
    // miniquad panics when it finds no display, which is no bug. Once the window is open, one is.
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
            let played = play(&args, screen, &must_quit).await;
            *shared.borrow_mut() = played;
        });
    }));
    result.replace(Ok(()))
}

async fn play(args: &Args, mut screen: Box<dyn Screen>, must_quit: &AtomicBool) -> Result<()> {
    prevent_quit();
    let mut ui = Ui::new(args.fullscreen).map_err(Failure::graphics)?;
    loop {
        ui.begin_frame();
        let quits = is_quit_requested() || must_quit.load(Ordering::Relaxed);
        let next = screen.frame(&mut ui)?.or(quits.then_some(Next::Quit));
        // The frame's textures belong to the screen, so it is shown before the screen goes.
        next_frame().await;
        let Some(next) = next else { continue };
        let replay = screen.close()?;
        screen = match (next, replay) {
            (Next::Quit, _) => return Ok(()),
            (Next::Practice(conditions), _) => launch::practice(args, conditions)?,
            (Next::Watch, Some(path)) => launch::replay(&path, args.log)?,
            (Next::Watch, None) => return Err(Failure::input("this match left no replay")),
        };
    }
}
