//! The window's loop, which goes from one screen to the next.

use std::path::PathBuf;

use macroquad::prelude::{is_quit_requested, next_frame, prevent_quit};
use tercio::session::{Closed, Closing};
use tercio_common::failure::{Failure, Result};
use tercio_common::game::GameName;
use tercio_common::{escape, files};

use crate::games::{Games, Opened};
use crate::lobby::Draft;
use crate::menu::{self, FailurePage, Front, Opening};
use crate::plan::{Plan, Way};
use crate::platform;
use crate::settings::Store;
use crate::ui::Ui;

/// What fills the window.
pub trait Screen {
    /// Draws a frame, and acts on its input.
    fn frame(&mut self, ui: &mut Ui, games: Games) -> Option<Next>;

    /// Whether leaving would throw a match away.
    fn has_stake(&self) -> bool {
        false
    }

    /// The player has tried to close the window while it [has a stake](Self::has_stake).
    fn ask_to_quit(&mut self) {}

    /// Why the program has failed, if it ends on this screen.
    fn failure(&mut self) -> Option<Failure> {
        None
    }

    /// Leaves its match, if it has one.
    fn close(self: Box<Self>) -> Option<Closing> {
        None
    }
}

/// What follows a screen.
pub enum Next {
    Quit,
    Front,
    Show(Box<dyn Screen>),
    /// The lobby of this skirmish.
    Draft(Box<Plan>),
    Open(Box<Plan>),
    /// The replay of the match that is left. Closing that may give the file another name.
    Watch(GameName),
}

impl Next {
    pub fn show(screen: impl Screen + 'static) -> Self {
        Self::Show(Box::new(screen))
    }

    /// Opens a plan, or says why there is none.
    pub fn open(plan: Result<Plan>) -> Self {
        plan.map_or_else(Self::failure, |plan| Self::Open(plan.into()))
    }

    pub fn failure(failure: Failure) -> Self {
        Self::show(FailurePage::new(failure, None))
    }
}

fn front() -> Box<dyn Screen> {
    Box::new(Front::new())
}

pub struct App {
    pub ui: Ui,
    pub games: Games,
    pub store: Store,
    pub is_interrupted: Box<dyn Fn() -> bool>,
}

impl App {
    /// Runs until the window is closed. With no `first` match it begins at the front menu.
    pub async fn run(mut self, first: Option<Opened>) -> Result<()> {
        prevent_quit();
        let mut screen = first.map_or_else(front, |opened| opened());
        loop {
            let next = self.frame(&mut *screen);
            // The frame's textures belong to the screen, so it is shown before the screen is dropped.
            next_frame().await;
            let Some(mut next) = next else { continue };
            let failure = screen.failure();
            let closed = match screen.close() {
                Some(closing) => self.close(closing, &mut next).await,
                None => Ok(None),
            };
            if matches!(next, Next::Front) {
                platform::set_address(None);
            }
            screen = match (next, closed) {
                (Next::Quit, closed) => return closed.and(failure.map_or(Ok(()), Err)),
                (_, Err(failure)) => Box::new(FailurePage::new(failure, None)),
                (Next::Watch(game), Ok(Some(replay))) => {
                    let plan = Plan { game, way: Way::Replay(replay), ..Plan::default() };
                    Box::new(Opening::new(plan, self.games))
                }
                (Next::Front | Next::Watch(_), _) => front(),
                (Next::Show(screen), _) => screen,
                (Next::Draft(plan), _) => Box::new(Draft::of(*plan, self.games)),
                (Next::Open(plan), _) => Box::new(Opening::new(*plan, self.games)),
            };
        }
    }

    fn frame(&mut self, screen: &mut dyn Screen) -> Option<Next> {
        self.ui.begin_frame();
        if is_quit_requested() {
            screen.ask_to_quit();
        }
        let quits = (self.is_interrupted)() || is_quit_requested() && !screen.has_stake();
        let dropped = platform::take_dropped().filter(|_| !screen.has_stake());
        platform::set_stake(screen.has_stake());
        let next = screen.frame(&mut self.ui, self.games);
        self.ui.end_frame();
        if !self.ui.input.is_held {
            self.ui.settings_trouble = self.store.keep(&self.ui.settings);
        }
        let dropped = dropped.map(|file| Next::open(Plan::replay(file)));
        quits.then_some(Next::Quit).or(next).or(dropped)
    }

    /// Keeps the window alive while a session closes, and prints and returns the path of its replay.
    async fn close(&mut self, closing: Closing, next: &mut Next) -> Result<Option<PathBuf>> {
        while !closing.is_done() {
            self.ui.begin_frame();
            menu::waiting(&mut self.ui, "Leaving…", false);
            self.ui.end_frame();
            if is_quit_requested() {
                *next = Next::Quit;
            }
            next_frame().await;
        }
        let Closed { status, recording } = closing.wait();
        let replay = status.replay_path.filter(|path| files::exists(path));
        replay.iter().for_each(|path| crate::say(format_args!("Replay: {}", escape::path(path))));
        recording.map(|()| replay).map_err(|cause| {
            Failure::input(format_args!("the replay could not be written in full: {cause}"))
        })
    }
}
