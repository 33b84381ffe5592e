//! One match or replay in the window, from its lobby to its result.

mod chrome;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use macroquad::prelude::*;
use tercio::SeatId;
use tercio::net::{Ending, Event, Request};
use tercio::rollback::Smoother;

use crate::args::Conditions;
use crate::failure::{Failure, Result};
use crate::game::{Move, Playable, Scene, Stage, to_vec};
use crate::screens::chat::Chat;
use crate::screens::lobby::{self, Notice};
use crate::screens::overlay::{self, Cost, Overlay};
use crate::screens::timeline::{self, Timeline};
use crate::source::{Replay, Source, Status};
use crate::ui::theme::{BAD, seat_name, title};
use crate::ui::{Input, Ui};

/// Half of what a rollback has moved shows after this long.
const GLIDE_HALF_LIFE: Duration = Duration::from_millis(40);

/// What follows a session.
pub enum Next {
    Quit,
    Practice(Conditions),
    /// The replay of the session that ends.
    Watch,
}

/// A session of any game.
pub trait Screen {
    fn frame(&mut self, ui: &mut Ui) -> Result<Option<Next>>;

    /// Leaves the match, and completes its recording. Returns where that is.
    fn close(&mut self) -> Result<Option<PathBuf>>;
}

/// How a session came about.
#[derive(Default)]
pub struct Origin {
    pub notice: Notice,
    /// Those of a practice match.
    pub conditions: Option<Conditions>,
    /// The faction to ask for in the lobby.
    pub faction: Option<String>,
    /// What the player should know from the start.
    pub warning: Option<String>,
    /// Whether the overlay is open at first.
    pub shows_figures: bool,
    /// Whether a practice match stands still until the player first acts.
    pub waits_for_player: bool,
    /// Whether to print what happens.
    pub logs: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Dialog {
    Menu,
    Controls,
    Result,
}

pub struct Session<G: Playable> {
    source: Box<dyn Source<G>>,
    origin: Origin,
    stage: Option<G::Stage>,
    status: Status,
    /// Whose view one without a seat has chosen.
    watched: Option<SeatId>,
    lagging: Vec<SeatId>,
    has_started: bool,
    /// Whether the match has started and has been drawn. A thin client's first picture comes later.
    is_under_way: bool,
    /// When the host was lost, until it is found again.
    link_lost_at: Option<f64>,
    speed_permille: Option<u32>,
    dialog: Option<Dialog>,
    chat: Chat,
    overlay: Overlay,
    timeline: Timeline,
    smoother: Smoother<u32, 2>,
}

impl<G: Playable> Screen for Session<G> {
    fn frame(&mut self, ui: &mut Ui) -> Result<Option<Next>> {
        let for_dialog = self.dialog.map(|_| std::mem::take(&mut ui.input));
        let began = Instant::now();
        self.control(ui);
        let events = self.advance(ui);
        let simulated = Instant::now();
        let mut next = if self.source.runner().is_some() {
            self.draw_match(ui, &events)?
        } else {
            self.draw_lobby(ui)
        };
        if let Some(dialog) = self.dialog {
            ui.input =
                for_dialog.unwrap_or(Input { pointer: ui.input.pointer, ..Input::default() });
            next = next.or(self.draw_dialog(ui, dialog));
        }
        ui.batch.flush();
        let [simulating, drawing] =
            [simulated - began, simulated.elapsed()].map(|it| it.as_secs_f32() * 1e3);
        let units = self.stage.as_ref().map_or(0, Stage::units_drawn);
        if self.overlay.count_frame(Cost { simulating, drawing, whole: ui.elapsed * 1e3, units }) {
            let Cost { simulating, drawing, whole, .. } = self.overlay.cost;
            self.log(format_args!(
                "frame {whole:.1} ms: game {simulating:.1}, picture {drawing:.1}; {units} units"
            ));
        }
        Ok(next)
    }

    fn close(&mut self) -> Result<Option<PathBuf>> {
        let closed = self.source.close();
        let replay = self.source.replay_path().filter(|path| path.exists()).map(Path::to_owned);
        if let Some(path) = &replay {
            let path = path.to_string_lossy().replace(char::is_control, "?");
            crate::say(format_args!("Replay: {path}"));
        }
        closed.map_err(|cause| {
            Failure::input(format!("the replay could not be written in full: {cause}"))
        })?;
        match &self.status.ending {
            Some(Ending::Failed(failure)) => Err(Failure::remote(failure)),
            _ => Ok(replay),
        }
    }
}

impl<G: Playable> Session<G> {
    pub fn open(source: impl Source<G> + 'static, origin: Origin) -> Box<dyn Screen> {
        let mut overlay = Overlay::default();
        overlay.is_open = origin.shows_figures;
        Box::new(Self {
            source: Box::new(source),
            origin,
            stage: None,
            status: Status::default(),
            watched: None,
            lagging: Vec::new(),
            has_started: false,
            is_under_way: false,
            link_lost_at: None,
            speed_permille: None,
            dialog: None,
            chat: Chat::default(),
            overlay,
            timeline: Timeline::default(),
            smoother: Smoother::new(GLIDE_HALF_LIFE).with_snap_distance(4.0),
        })
    }

    fn log(&self, line: std::fmt::Arguments<'_>) {
        if self.origin.logs {
            crate::say(line);
        }
    }

    /// Lends the stage and its scene, once the match has loaded.
    fn with_scene<R>(
        &mut self,
        ui: &mut Ui,
        action: impl FnOnce(&mut Option<G::Stage>, &mut Ui, &Scene<'_, G>) -> R,
    ) -> Option<R> {
        let below = G::Stage::PANEL_HEIGHT
            + timeline::HEIGHT * f32::from(self.source.as_replay().is_some());
        let beside = overlay::WIDTH * f32::from(self.overlay.is_open);
        let (status, is_live) = (&self.status, self.status.ending.is_none());
        let is_thin = status.is_thin();
        let scene = Scene {
            runner: self.source.runner()?,
            smoother: &self.smoother,
            share: if is_live && !is_thin { status.share } else { 1.0 },
            eyes: status.seat.filter(|_| is_live || is_thin).or(self.watched),
            is_thin,
            hands: status.seat.filter(|_| is_live && self.is_under_way),
            expired: status.report.commands_expired,
            room: Rect::new(0.0, 32.0, ui.size.x - beside, ui.size.y - below - 32.0),
        };
        Some(action(&mut self.stage, ui, &scene))
    }

    fn control(&mut self, ui: &mut Ui) {
        let acts = ui.input.key.is_some() || ui.input.press.is_some() && !ui.is_covered;
        self.origin.waits_for_player &= !acts;
        if let Some(replay) = self.source.as_replay() {
            Timeline::take_keys(ui, replay);
        } else if let Some(request) = self.chat.take_keys(ui) {
            self.source.request(request);
        }
        let moves = self.with_scene(ui, |stage, ui, scene| {
            stage.as_mut().map(|stage| stage.control(ui, scene))
        });
        moves.flatten().into_iter().flatten().for_each(|next| self.give(next, ui.now));
        self.take_keys(ui);
    }

    fn give(&mut self, next: Move<G>, now: f64) {
        if let Err(cause) = self.source.give(next) {
            self.chat.add(title(cause), BAD, now);
        }
    }

    fn advance(&mut self, ui: &Ui) -> Vec<G::Event> {
        let is_held = self.dialog.is_some_and(|dialog| dialog != Dialog::Result);
        if let Some(practice) = self.source.as_practice() {
            practice.is_held = is_held || self.is_under_way && self.origin.waits_for_player;
        } else if let Some(replay) = self.source.as_replay() {
            replay.is_held = is_held || self.timeline.is_dragged;
        }
        let elapsed = Duration::try_from_secs_f32(ui.elapsed).unwrap_or_default();
        let update = self.source.advance(elapsed);
        for (key, from, to) in update.shifts {
            self.smoother.correct(key, to_vec(from).into(), to_vec(to).into());
        }
        self.smoother.advance(elapsed);
        let before = std::mem::replace(&mut self.status, update.status);
        self.overlay.observe(ui.now, &self.status.report, update.latency);
        update.news.iter().for_each(|event| self.hear(event, ui.now));
        if let Some(turn) = self.source.as_replay().and_then(Replay::take_arrival) {
            self.log(format_args!("sought turn {turn}"));
        }
        if self.status.report.commands_executed > before.report.commands_executed {
            self.log(format_args!("ran command {}", self.status.report.commands_executed));
        }
        if let (None, Some(cause)) = (before.recording_trouble, &self.status.recording_trouble) {
            self.chat.add(format!("The replay cannot be written: {cause}"), BAD, ui.now);
        }
        update.events
    }

    fn hear(&mut self, event: &Event, now: f64) {
        match event {
            Event::Joined { seat, .. } => {
                let is_open = !self.status.lobby.as_ref().is_some_and(|lobby| lobby.is_closed());
                if let Some((seat, faction)) =
                    seat.zip(self.origin.faction.clone().filter(|_| is_open))
                {
                    self.source.request(Request::SetOption(seat, "faction".into(), faction));
                }
                self.log(format_args!("joined"));
            }
            Event::Started => self.has_started = true,
            Event::Lagging(seats) => {
                self.lagging.clone_from(seats);
                self.log(format_args!("lagging {}", seats.len()));
            }
            Event::LinkLost => _ = self.link_lost_at.get_or_insert(now),
            Event::Reconnected => self.link_lost_at = None,
            Event::Speed(permille) => self.speed_permille = Some(*permille),
            Event::Ended(_) => {
                (self.dialog, self.link_lost_at, self.lagging) =
                    (Some(Dialog::Result), None, Vec::new());
                self.log(format_args!("ended"));
            }
            _ => {}
        }
        let name = |seat: SeatId| match (self.source.runner(), &self.status.lobby) {
            (Some(runner), _) => seat_name(runner.start(), seat),
            (None, lobby) => {
                let taken = lobby.as_ref().and_then(|lobby| lobby.seats().get(seat.index()));
                taken.map(|it| it.seat().name().to_owned()).unwrap_or_default()
            }
        };
        self.chat.hear(event, name, now);
    }

    fn draw_lobby(&mut self, ui: &mut Ui) -> Option<Next> {
        if self.status.ending.is_some() {
            lobby::draw_parade(ui);
            return None;
        }
        if self.origin.conditions.is_some() {
            ui.notice("Starting…", ui.size / 2.0, WHITE);
            return None;
        }
        match lobby::draw(ui, &self.status, &self.origin.notice, &self.chat)? {
            lobby::Choice::Ask(request) => self.source.request(request),
            lobby::Choice::Leave => return Some(Next::Quit),
        }
        None
    }

    fn draw_match(&mut self, ui: &mut Ui, events: &[G::Event]) -> Result<Option<Next>> {
        let is_first = self.stage.is_none();
        let drawn = self.with_scene(ui, |stage, ui, scene| {
            let stage = match stage {
                Some(stage) => stage,
                None => stage.insert(G::Stage::new(scene)?),
            };
            stage.draw(ui, scene, events);
            Ok(())
        });
        drawn.transpose().map_err(Failure::graphics)?;
        if is_first {
            self.origin.warning.take().into_iter().for_each(|it| self.chat.add(it, BAD, ui.now));
            self.log(format_args!("showing"));
        }
        if self.has_started && !std::mem::replace(&mut self.is_under_way, true) {
            self.log(format_args!("started"));
        }
        Ok(self.draw_chrome(ui))
    }
}
