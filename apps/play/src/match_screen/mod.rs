//! One session in the window, from its lobby to its result. It orders a frame's work, and passes
//! the parts' requests on to the session.

mod exits;

use std::time::Duration;

use macroquad::miniquad::date;
use macroquad::prelude::*;
use tercio::net::{Ending, Event, Failure, Request};
use tercio::rollback::Smoother;
use tercio::session::{Closing, Move, Status};
use tercio::{Seat, SeatId, SeatResult, Session, Start};

use crate::app::{Next, Screen};
use crate::game::{Frontend, Playable, Scene, to_vec};
use crate::games::{Games, functions_of};
use crate::hud::alerts::Alerts;
use crate::hud::audit::Audit;
use crate::hud::chat::Chat;
use crate::hud::command_rate::CommandRate;
use crate::hud::dialogs::{Dialog, Exit};
use crate::hud::match_history::MatchHistory;
use crate::hud::overlay::{self, Cost, Overlay};
use crate::hud::speed::SpeedKeys;
use crate::hud::timeline::{self, Timeline};
use crate::hud::top_bar::{self, TopBar};
use crate::lobby::{self, OnlineLobby};
use crate::plan::{Plan, Way};
use crate::platform::{self, Held};
use crate::sound::Cue;
use crate::ui::theme::{BAD, seat_name, title};
use crate::ui::{Input, Ui};
use crate::{menu, rejoin};

/// Half of what a rollback has moved shows after this long.
const SMOOTHING_HALF_LIFE: Duration = Duration::from_millis(40);
/// How much of a frame goes to verifying a replay, and as much to studying it.
const BUDGET_SECONDS: f64 = 0.005;
const HIDDEN_BUDGET_SECONDS: f64 = 0.04;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Phase {
    Loading,
    /// The match has started, but has not been drawn. A thin client's first picture comes later.
    Started,
    /// A skirmish of an action game stands still until the player first acts.
    WaitingForPlayer,
    Playing,
    /// The player has lost, and the match goes on.
    Defeated,
}

pub struct MatchScreen<G: Playable> {
    session: Session<G>,
    /// How the session stood after this frame's update.
    status: Status,
    plan: Plan,
    /// The way back after a crash, while the match goes on.
    note: Option<Held>,
    /// What the player should know from the start.
    warning: Option<String>,
    phase: Phase,
    frontend: Option<G::Frontend>,
    smoother: Smoother<u32, 2>,
    lobby: OnlineLobby,
    match_history: MatchHistory<G>,
    /// Only a replay has one.
    audit: Option<Audit<G>>,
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
    command_rate: CommandRate,
    /// What that has counted.
    command_rates: Vec<usize>,
    /// Only a replay has one.
    timeline: Option<Timeline>,
}

impl<G: Playable> Screen for MatchScreen<G> {
    fn frame(&mut self, ui: &mut Ui, _: Games) -> Option<Next> {
        let for_dialog = self.hud.dialog.is_some().then(|| std::mem::take(&mut ui.input));
        let began = date::now();
        self.control(ui);
        let events = self.advance(ui);
        if platform::is_hidden() {
            self.audit.iter_mut().for_each(|audit| audit.work(ui, HIDDEN_BUDGET_SECONDS));
            return self.failure_page();
        }
        let simulated = date::now();
        let next = match self.session.runner() {
            Some(_) => self.draw_match(ui, &events),
            None => self.draw_lobby(ui),
        };
        ui.batch.flush();
        let [simulating, drawing] =
            [simulated - began, date::now() - simulated].map(|it| it as f32 * 1e3);
        let units = self.frontend.as_ref().map_or(0, Frontend::units_drawn);
        if self.hud.overlay.count_frame(Cost {
            simulating,
            drawing,
            whole: ui.elapsed * 1e3,
            units,
        }) {
            let Cost { simulating, drawing, whole, .. } = self.hud.overlay.cost;
            ui.log(format_args!(
                "frame {whole:.1} ms: game {simulating:.1}, picture {drawing:.1}; {units} units"
            ));
        }
        // Slow frames give a tenth of their time, so that this work ends for them too.
        let budget = BUDGET_SECONDS.max(0.1 * f64::from(ui.elapsed.min(1.0)));
        self.audit.iter_mut().for_each(|audit| audit.work(ui, budget));
        if self.hud.timeline.is_some() || self.status.ending.is_some() {
            self.match_history.study(&self.session, budget);
        }
        ui.input = for_dialog.unwrap_or(Input { is_held: ui.input.is_held, ..Input::default() });
        next.or_else(|| self.failure_page()).or_else(|| self.draw_dialog(ui))
    }

    fn has_stake(&self) -> bool {
        let others =
            self.status.lobby.iter().flat_map(|it| it.seats()).filter(|it| it.identity().is_some());
        self.status.seat.is_some()
            && self.status.ending.is_none()
            && (self.phase != Phase::Defeated || self.is_host())
            && (self.frontend.is_some() || others.count() > 1)
    }

    fn ask_to_quit(&mut self) {
        self.hud.dialog = Some(Dialog::Confirm(Exit::Quit));
    }

    fn close(self: Box<Self>) -> Option<Closing> {
        self.note.into_iter().for_each(Held::remove);
        Some(self.session.close())
    }
}

impl<G: Playable> MatchScreen<G> {
    pub fn new(session: Session<G>, plan: Plan, warning: Option<String>) -> Self {
        let timeline =
            session.playback().map(|playback| Timeline::new(playback.header(), plan.moment));
        let (status, mut lobby) = (session.status(), OnlineLobby::new(functions_of::<G>()));
        session.header().iter().for_each(|header| lobby.note_match(header));
        let audit = if let Way::Replay(file) = &plan.way { Audit::of(file) } else { None };
        let mut screen = Self {
            session,
            status,
            plan,
            note: None,
            warning,
            phase: Phase::Loading,
            frontend: None,
            smoother: Smoother::new(SMOOTHING_HALF_LIFE).with_snap_distance(4.0),
            lobby,
            match_history: MatchHistory::new(),
            renamed: None,
            hud: Hud { timeline, ..Hud::default() },
            audit,
        };
        screen.hud.overlay.is_open = screen.has_link();
        if screen.plan.is_skirmish() && screen.plan.saved.is_some() {
            screen.session.request(Request::Pause);
        }
        if let Some(replay) = screen
            .status
            .replay_path
            .clone()
            .filter(|_| screen.plan.is_skirmish() && !screen.has_link())
        {
            let saved = Some(
                std::path::absolute(&replay)
                    .ok()
                    .filter(|_| !platform::IS_BROWSER)
                    .unwrap_or(replay),
            );
            screen.note = rejoin::keep(&Plan { saved, ..screen.plan.clone() });
        }
        screen
    }

    /// The seats with their present names, once the match has loaded.
    fn start(&self) -> Option<&Start> {
        self.renamed.as_ref().or(self.session.runner().map(|it| it.start()))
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
            command_rates: &self.hud.command_rates,
            viewport: Rect::new(0.0, top, ui.size.x - beside, ui.size.y - below - top),
        };
        Some((&mut self.frontend, scene))
    }

    fn control(&mut self, ui: &mut Ui) {
        let acts = ui.input.key.is_some() || ui.input.press.is_some() && !ui.is_covered;
        if acts && self.phase == Phase::WaitingForPlayer {
            self.phase = Phase::Playing;
        }
        match &mut self.hud.timeline {
            Some(timeline) => timeline.take_keys(ui, &mut self.session),
            None if self.frontend.is_some() => self.hud.chat.take_keys(&mut ui.input),
            None => return,
        }
        if let Some((Some(frontend), scene)) = self.scene(ui) {
            frontend.control(ui, &scene).iter().for_each(|next| self.submit(next, ui.now));
        }
        match ui.input.key.take() {
            Some(KeyCode::Escape | KeyCode::F10) => self.open_menu(),
            Some(KeyCode::F7) => self.hud.overlay.is_open ^= true,
            Some(key) => self.request(self.hud.speed.request(key, &self.status)),
            None => {}
        }
    }

    fn open_menu(&mut self) {
        let is_over = self.status.ending.is_some();
        self.hud.dialog = Some(if is_over { Dialog::Results(None) } else { Dialog::Menu });
    }

    fn request(&mut self, request: Option<Request>) {
        request.into_iter().for_each(|request| self.session.request(request));
    }

    fn submit(&mut self, next: &Move<G>, now: f64) {
        if let Err(cause) = self.session.submit(None, next) {
            self.hud.chat.add(title(cause), BAD, now);
        }
    }

    /// Lets the frame's time pass, and returns the game's events. A menu or a hidden tab stops any
    /// match that is not online.
    fn advance(&mut self, ui: &mut Ui) -> Vec<G::Event> {
        let is_held =
            self.hud.dialog.as_ref().is_some_and(|dialog| !matches!(dialog, Dialog::Results(_)))
                || self.phase == Phase::WaitingForPlayer
                || platform::is_hidden();
        let elapsed = Duration::try_from_secs_f32(ui.elapsed).unwrap_or_default();
        let played = if is_held { Duration::ZERO } else { elapsed };
        let events = match &mut self.hud.timeline {
            Some(timeline) => timeline.advance(&mut self.session, played),
            None => self.play(played),
        };
        for (key, from, to) in self.session.correction().iter().flat_map(G::displacements) {
            self.smoother.correct(key, to_vec(from).into(), to_vec(to).into());
        }
        self.smoother.advance(elapsed);
        // The events are taken first, so that the status is never older than they are.
        let net_events: Vec<_> = std::iter::from_fn(|| self.session.poll_net_event()).collect();
        let before = std::mem::replace(&mut self.status, self.session.status());
        self.hud.overlay.observe(ui.now, &self.status.report, self.status.latency);
        net_events.iter().for_each(|event| self.handle_event(event, ui));
        if self.phase == Phase::Playing && self.status.ending.is_none() && self.is_out_alone() {
            (self.phase, self.hud.dialog) = (Phase::Defeated, Some(Dialog::Defeat));
            ui.sound.play(Cue::Defeat);
        }
        if self.status.seat.is_none() {
            self.hud.command_rates = self.hud.command_rate.count(&self.session);
        }
        if let Some(turn) = self.hud.timeline.as_mut().and_then(Timeline::take_arrival) {
            ui.log(format_args!("sought turn {turn}"));
        }
        if self.status.report.commands_executed > before.report.commands_executed {
            ui.log(format_args!("ran command {}", self.status.report.commands_executed));
        }
        if let (None, Some(cause)) = (before.recording_trouble, &self.status.recording_trouble) {
            self.hud.chat.add(format!("The replay cannot be written: {cause}"), BAD, ui.now);
        }
        events
    }

    /// One update runs only so many ticks. So that slow frames do not make catching up slow too, that
    /// gets half of their time.
    fn play(&mut self, elapsed: Duration) -> Vec<G::Event> {
        let (deadline, mut events) =
            (date::now() + elapsed.as_secs_f64().min(0.5) / 2.0, Vec::new());
        loop {
            let ticks = self.session.update(elapsed);
            events.extend(self.session.events().cloned());
            if ticks == 0 || !self.is_behind() || date::now() > deadline {
                return events;
            }
        }
    }

    fn is_behind(&self) -> bool {
        self.status.ending.is_none()
            && self.session.client().is_some_and(|it| !it.peer().is_current())
    }

    /// Whether this player has lost a match that is not yet decided.
    fn is_out_alone(&self) -> bool {
        let runner = self.session.confirmed().filter(|it| !it.state().is_over());
        runner.zip(self.status.seat).is_some_and(|(runner, seat)| {
            runner
                .state()
                .outcome()
                .seats()
                .get(seat.index())
                .is_some_and(|it| it.result() == SeatResult::Lost)
        })
    }

    fn handle_event(&mut self, event: &Event, ui: &mut Ui) {
        let now = ui.now;
        match event {
            Event::Joined { seat, .. } => {
                let is_open = !self.status.lobby.as_ref().is_some_and(|lobby| lobby.is_closed());
                let choice = seat.zip(self.plan.faction.clone()).filter(|_| is_open);
                self.request(
                    choice.map(|(seat, it)| Request::SetOption(seat, "faction".into(), it)),
                );
                self.note_invitation();
                self.note = self.note.take().or_else(|| {
                    Some(&self.plan).filter(|it| !it.is_skirmish()).and_then(rejoin::keep)
                });
                ui.log(format_args!("joined"));
            }
            Event::HostChanged { .. } => self.note_invitation(),
            Event::Chat { .. } => ui.sound.play(Cue::Chat),
            Event::TookSeat { seat, name, .. } => {
                self.renamed = self.start().cloned().map(|start| {
                    let mut seats = start.seats().to_vec();
                    seats[seat.index()] = seats[seat.index()].clone().with_name(name);
                    start.with_seats(seats)
                });
            }
            Event::Lobby(lobby) => {
                self.session.header().iter().for_each(|header| self.lobby.note_match(header));
                // A failure from now on is no longer that of a host who has yet to come.
                self.plan.former_key.take_if(|_| !lobby.is_closed());
                self.show_warning(now);
                let seats: Vec<_> = lobby.seats().iter().map(|it| summary(it.seat())).collect();
                ui.log(format_args!("seats: {}", seats.join(", ")));
            }
            Event::Started if self.phase == Phase::Loading => self.phase = Phase::Started,
            Event::Lagging(seats) => ui.log(format_args!("lagging {}", seats.len())),
            Event::Ended(ending) => {
                let may_return = matches!(ending, Ending::Failed(why) if !matches!(why, Failure::Refused(_) | Failure::NoMajority));
                self.note.take().filter(|_| !may_return).into_iter().for_each(Held::remove);
                if let (Ending::Finished(verdict), Some(seat)) = (ending, self.status.seat) {
                    let has_won = verdict
                        .outcome()
                        .seats()
                        .get(seat.index())
                        .is_some_and(|it| it.result() == SeatResult::Won);
                    ui.sound.play(if has_won { Cue::Victory } else { Cue::Defeat });
                }
                self.hud.dialog = Some(Dialog::Results(None));
                let hash = self.session.hash().map(|it| format!(" {it}")).unwrap_or_default();
                ui.log(format_args!("ended{hash}"));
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

    fn note_invitation(&mut self) {
        let Some(peer) = self.session.client().map(|it| it.peer()) else { return };
        let invitation = peer.invitation();
        let way_back = self.plan.ticketed_invitation().or(invitation.clone());
        platform::set_address(way_back.as_ref().map(|it| (it, peer.seat().is_none())));
        self.lobby.invitation = peer.link().or(invitation.map(|it| it.to_string()));
    }

    fn draw_lobby(&mut self, ui: &mut Ui) -> Option<Next> {
        let is_rejoining = self.session.client().is_some_and(|it| it.peer().is_rejoining());
        let lobby =
            self.status.lobby.as_ref().filter(|_| !self.plan.is_skirmish() && !is_rejoining);
        let Some(lobby) = lobby else {
            return menu::waiting(ui, self.plan.waiting_text(), true).then_some(Next::Front);
        };
        match self.lobby.draw(ui, (&self.status, lobby), &mut self.hud.chat, &self.plan.content)? {
            lobby::Action::Ask(requests) => {
                requests.into_iter().for_each(|it| self.session.request(it))
            }
            lobby::Action::Leave => return self.ask(Exit::Front, ui.now),
        }
        None
    }

    fn draw_match(&mut self, ui: &mut Ui, events: &[G::Event]) -> Option<Next> {
        let is_first = self.frontend.is_none();
        if is_first || self.hud.dialog.is_some() {
            ui.settings.colours.apply(self.start()?.seats(), self.status.seat);
        }
        let (frontend, scene) = self.scene(ui)?;
        match frontend.take().map_or_else(|| G::Frontend::new(ui, &scene), Ok) {
            Ok(made) => frontend.insert(made).draw(ui, &scene, events),
            Err(cause) => return Some(Next::failure(crate::graphics_failure(cause))),
        }
        if is_first {
            self.hud.chat.close_field();
            self.show_warning(ui.now);
            ui.log(format_args!("showing"));
        }
        if self.phase == Phase::Started {
            let waits = G::IS_ACTION_GAME && self.plan.is_skirmish();
            self.phase = if waits { Phase::WaitingForPlayer } else { Phase::Playing };
            ui.log(format_args!("started"));
        }
        self.draw_hud(ui)
    }

    fn show_warning(&mut self, now: f64) {
        self.warning.take().into_iter().for_each(|it| self.hud.chat.add(it, BAD, now));
    }

    fn draw_hud(&mut self, ui: &mut Ui) -> Option<Next> {
        self.hud.alerts.note_behind(self.is_behind(), ui.now);
        let (hud, status, runner) = (&mut self.hud, &self.status, self.session.runner()?);
        let floor = ui.size.y - G::Frontend::PANEL_HEIGHT - timeline::HEIGHT;
        let start = self.renamed.as_ref().unwrap_or(runner.start());
        let opens_menu = hud.top_bar.draw(ui, (runner, start), status, &mut hud.overlay.is_open);
        let vote = hud.alerts.draw(ui, start, status, self.phase == Phase::WaitingForPlayer);
        let said = hud.chat.draw(ui, Rect::new(10.0, floor - 230.0, 420.0, 226.0));
        if let Some(timeline) = &mut hud.timeline {
            timeline.draw(ui, &mut self.session, &self.match_history.marks, floor);
        }
        self.audit.iter().for_each(|audit| audit.draw(ui, floor));
        if let Some(Request::Chat(line) | Request::TeamChat(line)) = &said {
            G::chat_command(line)
                .into_iter()
                .for_each(|it| self.submit(&Move::Command(it), ui.now));
        }
        self.request(said.or(vote));
        if opens_menu {
            self.open_menu();
        }
        if self.hud.overlay.is_open {
            match self.hud.overlay.draw(ui, &self.status, self.conditions().as_ref())? {
                overlay::Choice::Restart(conditions) => {
                    return self.ask(self.restart(conditions)?, ui.now);
                }
                overlay::Choice::CutLink => self.session.cut_link(Duration::from_secs(1)),
            }
        }
        None
    }
}

/// Who has a seat and with which options, for the log.
fn summary(seat: &Seat) -> String {
    let options: String = seat.options().map(|(key, value)| format!(" {key}={value}")).collect();
    format!("{:?}{}", seat.occupant(), options.escape_debug())
}
