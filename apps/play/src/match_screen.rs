//! One session in the window, from its lobby to its result. It orders a frame's work, and passes
//! the parts' requests on to the session.

use std::time::{Duration, Instant};

use macroquad::prelude::*;
use tercio::net::{Event, Request};
use tercio::rollback::Smoother;
use tercio::session::{Closing, Move, Status};
use tercio::{SeatId, Session, Start};
use tercio_common::failure::Result;

use crate::args::Conditions;
use crate::game::{Frontend, LobbyOffer, Playable, Scene, to_vec};
use crate::screens::alerts::Alerts;
use crate::screens::chat::Chat;
use crate::screens::dialogs::{self, Choice, Dialog};
use crate::screens::lobby::{self, Notice};
use crate::screens::overlay::{self, Cost, Overlay};
use crate::screens::speed::SpeedKeys;
use crate::screens::timeline::{self, Timeline};
use crate::screens::top_bar::{self, TopBar};
use crate::ui::theme::{BAD, seat_name, title};
use crate::ui::{Input, Ui};

/// Half of what a rollback has moved shows after this long.
const SMOOTHING_HALF_LIFE: Duration = Duration::from_millis(40);

/// What follows a session.
pub enum Next {
    Quit,
    Skirmish(Conditions),
    /// The replay of the session that ends.
    Replay,
}

/// What the command line adds to a session.
#[derive(Default)]
pub struct Origin {
    pub notice: Notice,
    /// The sync mode and link, if it is a skirmish.
    pub conditions: Option<Conditions>,
    /// The faction to ask for in the lobby.
    pub faction: Option<String>,
    /// What the player should know from the start.
    pub warning: Option<String>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Phase {
    Loading,
    /// The match has started, but has not been drawn. A thin client's first picture comes later.
    Started,
    /// A skirmish of an action game stands still until the player first acts.
    WaitingForPlayer,
    Playing,
}

pub struct MatchScreen<G: Playable> {
    session: Session<G>,
    /// How the session stood after this frame's update.
    status: Status,
    origin: Origin,
    logs: bool,
    phase: Phase,
    frontend: Option<G::Frontend>,
    smoother: Smoother<u32, 2>,
    /// What the lobby offers, which follows from the match's setup.
    lobby_offer: LobbyOffer,
    /// The seats with their present names, once a player has taken over from a bot.
    renamed: Option<Start>,
    hud: Hud,
}

/// The parts that every game has around its own picture.
#[derive(Default)]
struct Hud {
    dialog: Option<Dialog>,
    top_bar: TopBar,
    alerts: Alerts,
    chat: Chat,
    overlay: Overlay,
    speed: SpeedKeys,
    /// Only a replay has one.
    timeline: Option<Timeline>,
}

impl<G: Playable> MatchScreen<G> {
    pub fn new(session: Session<G>, origin: Origin, logs: bool) -> Self {
        let timeline = session.playback().map(|playback| Timeline::new(playback.header()));
        let mut hud = Hud { timeline, ..Hud::default() };
        hud.overlay.is_open =
            origin.conditions.as_ref().is_some_and(|it| G::IS_ACTION_GAME || it.link.is_some());
        let smoother = Smoother::new(SMOOTHING_HALF_LIFE).with_snap_distance(4.0);
        let (status, phase) = (session.status(), Phase::Loading);
        Self {
            session,
            status,
            origin,
            logs,
            phase,
            frontend: None,
            smoother,
            lobby_offer: LobbyOffer::default(),
            renamed: None,
            hud,
        }
    }

    pub fn frame(&mut self, ui: &mut Ui) -> Result<Option<Next>> {
        let for_dialog = self.hud.dialog.map(|_| std::mem::take(&mut ui.input));
        let began = Instant::now();
        self.control(ui);
        let events = self.advance(ui);
        let simulated = Instant::now();
        let mut next = match self.session.runner() {
            Some(_) => self.draw_match(ui, &events)?,
            None => self.draw_lobby(ui),
        };
        if let Some(dialog) = self.hud.dialog {
            ui.input =
                for_dialog.unwrap_or(Input { pointer: ui.input.pointer, ..Input::default() });
            next = next.or(self.draw_dialog(ui, dialog));
        }
        ui.batch.flush();
        let [simulating, drawing] =
            [simulated - began, simulated.elapsed()].map(|it| it.as_secs_f32() * 1e3);
        let units = self.frontend.as_ref().map_or(0, Frontend::units_drawn);
        let cost = Cost { simulating, drawing, whole: ui.elapsed * 1e3, units };
        if self.hud.overlay.count_frame(cost) {
            let Cost { simulating, drawing, whole, .. } = self.hud.overlay.cost;
            self.log(format_args!(
                "frame {whole:.1} ms: game {simulating:.1}, picture {drawing:.1}; {units} units"
            ));
        }
        Ok(next)
    }

    pub fn close(self) -> Closing {
        self.session.close()
    }

    fn log(&self, line: std::fmt::Arguments<'_>) {
        if self.logs {
            crate::say(line);
        }
    }

    /// The frontend and what it is to show, once the match has loaded.
    fn scene(&mut self, ui: &Ui) -> Option<(&mut Option<G::Frontend>, Scene<'_, G>)> {
        let below =
            G::Frontend::PANEL_HEIGHT + timeline::HEIGHT * f32::from(self.hud.timeline.is_some());
        let beside = overlay::WIDTH * f32::from(self.hud.overlay.is_open);
        let (status, top) = (&self.status, top_bar::HEIGHT);
        let runner = self.session.runner()?;
        let scene = Scene {
            start: self.renamed.as_ref().unwrap_or(runner.start()),
            runner,
            smoother: &self.smoother,
            tick_progress: self.session.tick_progress(),
            viewer: self.hud.top_bar.viewer(status),
            is_thin: status.is_thin(),
            own_seat: status
                .seat
                .filter(|_| status.ending.is_none() && self.phase > Phase::Started),
            commands_expired: status.report.commands_expired,
            viewport: Rect::new(0.0, top, ui.size.x - beside, ui.size.y - below - top),
        };
        Some((&mut self.frontend, scene))
    }

    fn control(&mut self, ui: &mut Ui) {
        let acts = ui.input.key.is_some() || ui.input.press.is_some() && !ui.is_covered;
        if acts && self.phase == Phase::WaitingForPlayer {
            self.phase = Phase::Playing;
        }
        if let Some(timeline) = &mut self.hud.timeline {
            timeline.take_keys(ui, &mut self.session);
        } else if let Some(request) = self.hud.chat.take_keys(ui) {
            if let (Request::Chat(line) | Request::TeamChat(line), Some(_)) =
                (&request, &self.frontend)
            {
                G::chat_command(line)
                    .into_iter()
                    .for_each(|it| self.submit(&Move::Command(it), ui.now));
            }
            self.session.request(request);
        }
        if let Some((Some(frontend), scene)) = self.scene(ui) {
            frontend.control(ui, &scene).iter().for_each(|next| self.submit(next, ui.now));
        }
        match ui.input.key.take() {
            Some(KeyCode::Escape | KeyCode::F10) => self.open_menu(),
            Some(KeyCode::F1) => self.hud.dialog = Some(Dialog::Controls),
            Some(KeyCode::F3) => self.hud.overlay.is_open ^= true,
            Some(key) => self.request(self.hud.speed.request(key, &self.status)),
            None => {}
        }
    }

    fn open_menu(&mut self) {
        let is_over = self.status.ending.is_some();
        self.hud.dialog = Some(if is_over { Dialog::Result } else { Dialog::Menu });
    }

    fn request(&mut self, request: Option<Request>) {
        request.into_iter().for_each(|request| self.session.request(request));
    }

    fn submit(&mut self, next: &Move<G>, now: f64) {
        if let Err(cause) = self.session.submit(None, next) {
            self.hud.chat.add(title(cause), BAD, now);
        }
    }

    /// Lets the frame's time pass, and returns the game's events. A menu stops any match that is
    /// not online.
    fn advance(&mut self, ui: &Ui) -> Vec<G::Event> {
        let is_held = self.hud.dialog.is_some_and(|dialog| dialog != Dialog::Result)
            || self.phase == Phase::WaitingForPlayer;
        let elapsed = Duration::try_from_secs_f32(ui.elapsed).unwrap_or_default();
        let played = if is_held { Duration::ZERO } else { elapsed };
        let events = match &mut self.hud.timeline {
            Some(timeline) => timeline.advance(&mut self.session, played),
            None => {
                self.session.update(played);
                self.session.events().cloned().collect()
            }
        };
        for (key, from, to) in self.session.correction().iter().flat_map(G::displacements) {
            self.smoother.correct(key, to_vec(from).into(), to_vec(to).into());
        }
        self.smoother.advance(elapsed);
        // The events are taken first, so that the status is never older than they are.
        let net_events: Vec<_> = std::iter::from_fn(|| self.session.poll_net_event()).collect();
        let before = std::mem::replace(&mut self.status, self.session.status());
        self.hud.overlay.observe(ui.now, &self.status.report, self.status.latency);
        net_events.iter().for_each(|event| self.handle_event(event, ui.now));
        if let Some(turn) = self.hud.timeline.as_mut().and_then(Timeline::take_arrival) {
            self.log(format_args!("sought turn {turn}"));
        }
        if self.status.report.commands_executed > before.report.commands_executed {
            self.log(format_args!("ran command {}", self.status.report.commands_executed));
        }
        if let (None, Some(cause)) = (before.recording_trouble, &self.status.recording_trouble) {
            self.hud.chat.add(format!("The replay cannot be written: {cause}"), BAD, ui.now);
        }
        events
    }

    fn handle_event(&mut self, event: &Event, now: f64) {
        match event {
            Event::Joined { seat, .. } => {
                let is_open = !self.status.lobby.as_ref().is_some_and(|lobby| lobby.is_closed());
                let choice = seat.zip(self.origin.faction.clone()).filter(|_| is_open);
                self.request(
                    choice.map(|(seat, it)| Request::SetOption(seat, "faction".into(), it)),
                );
                let invitation = self.session.client().and_then(|it| it.peer().invitation());
                self.origin.notice.invitation = invitation.map(|it| it.to_string());
                self.log(format_args!("joined"));
            }
            Event::TookSeat { seat, name, .. } => {
                let first = || self.session.runner().map(|it| it.start().clone());
                self.renamed = self.renamed.clone().or_else(first).map(|start| {
                    let mut seats = start.seats().to_vec();
                    seats[seat.index()] = seats[seat.index()].clone().with_name(name);
                    start.with_seats(seats)
                });
            }
            Event::Lobby(lobby) if !lobby.is_closed() => {
                let setup =
                    self.session.header().and_then(|it| tercio::decode_named(it.setup()).ok());
                self.lobby_offer = setup.map(|it| G::lobby_offer(&it)).unwrap_or_default();
                self.show_warning(now);
                self.log(format_args!("seats: {}", lobby::summary(lobby)));
            }
            Event::Started if self.phase == Phase::Loading => self.phase = Phase::Started,
            Event::Lagging(seats) => self.log(format_args!("lagging {}", seats.len())),
            Event::Ended(_) => {
                self.hud.dialog = Some(Dialog::Result);
                self.log(format_args!("ended"));
            }
            _ => {}
        }
        let name = |seat: SeatId| match (self.session.runner(), &self.status.lobby) {
            (Some(runner), _) => seat_name(self.renamed.as_ref().unwrap_or(runner.start()), seat),
            (None, lobby) => {
                let taken = lobby.as_ref().and_then(|lobby| lobby.seats().get(seat.index()));
                taken.map(|it| it.seat().name().to_owned()).unwrap_or_default()
            }
        };
        self.hud.chat.handle_event(event, name, now);
        self.hud.alerts.handle_event(event, now);
        self.hud.speed.handle_event(event);
    }

    fn draw_lobby(&mut self, ui: &mut Ui) -> Option<Next> {
        if self.status.ending.is_some() {
            lobby::draw_parade(ui);
        } else if self.origin.conditions.is_some() {
            ui.notice("Starting…", ui.size / 2.0, WHITE);
        } else {
            match lobby::draw(
                ui,
                &self.status,
                &self.origin.notice,
                &self.lobby_offer,
                &self.hud.chat,
            )? {
                lobby::Choice::Ask(request) => self.session.request(request),
                lobby::Choice::Leave => return Some(Next::Quit),
            }
        }
        None
    }

    fn draw_match(&mut self, ui: &mut Ui, events: &[G::Event]) -> Result<Option<Next>> {
        let is_first = self.frontend.is_none();
        if let Some((frontend, scene)) = self.scene(ui) {
            let frontend = match frontend {
                Some(frontend) => frontend,
                None => frontend.insert(G::Frontend::new(&scene).map_err(crate::graphics_failure)?),
            };
            frontend.draw(ui, &scene, events);
        }
        if is_first {
            self.show_warning(ui.now);
            self.log(format_args!("showing"));
        }
        if self.phase == Phase::Started {
            let waits = G::IS_ACTION_GAME && self.origin.conditions.is_some();
            self.phase = if waits { Phase::WaitingForPlayer } else { Phase::Playing };
            self.log(format_args!("started"));
        }
        Ok(self.draw_hud(ui))
    }

    fn show_warning(&mut self, now: f64) {
        self.origin.warning.take().into_iter().for_each(|it| self.hud.chat.add(it, BAD, now));
    }

    fn draw_hud(&mut self, ui: &mut Ui) -> Option<Next> {
        let (hud, status, runner) = (&mut self.hud, &self.status, self.session.runner()?);
        let floor = ui.size.y - G::Frontend::PANEL_HEIGHT - timeline::HEIGHT;
        let start = self.renamed.as_ref().unwrap_or(runner.start());
        let opens_menu = hud.top_bar.draw(ui, (runner, start), status, &mut hud.overlay.is_open);
        let vote = hud.alerts.draw(ui, start, status, self.phase == Phase::WaitingForPlayer);
        hud.chat.draw(ui, Rect::new(10.0, floor - 260.0, 420.0, 256.0), false);
        if let Some(timeline) = &mut hud.timeline {
            timeline.draw(ui, &mut self.session, floor);
        }
        self.request(vote);
        if opens_menu {
            self.open_menu();
        }
        if self.hud.overlay.is_open {
            match self.hud.overlay.draw(ui, &self.status, self.origin.conditions.as_ref())? {
                overlay::Choice::Restart(conditions) => return Some(Next::Skirmish(conditions)),
                overlay::Choice::CutLink => self.session.cut_link(Duration::from_secs(1)),
            }
        }
        None
    }

    fn draw_dialog(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Next> {
        let is_skirmish = self.origin.conditions.is_some();
        let choice = match dialog {
            Dialog::Menu => {
                let is_playing = self.status.seat.is_some() && self.frontend.is_some();
                dialogs::menu(ui, is_playing && G::resignation().is_some(), is_skirmish)
            }
            Dialog::Controls => dialogs::controls(ui, G::CONTROLS),
            Dialog::Result => {
                let start =
                    self.session.runner().map(|it| self.renamed.as_ref().unwrap_or(it.start()));
                dialogs::ending(ui, &self.status, start, is_skirmish)
            }
        };
        let is_closed = matches!(ui.input.key, Some(KeyCode::Escape | KeyCode::F1 | KeyCode::F10));
        let choice = choice.or(is_closed.then_some(Choice::Close))?;
        self.hud.dialog = (choice == Choice::Controls).then_some(Dialog::Controls);
        match choice {
            Choice::Close if dialog == Dialog::Result && self.frontend.is_none() => {
                Some(Next::Quit)
            }
            Choice::Close | Choice::Controls => None,
            Choice::Resign => {
                self.submit(&Move::Command(G::resignation()?), ui.now);
                self.request(self.status.is_paused.then_some(Request::Resume));
                None
            }
            Choice::Again => self.origin.conditions.clone().map(Next::Skirmish),
            Choice::Watch => Some(Next::Replay),
            Choice::Quit => Some(Next::Quit),
        }
    }
}
