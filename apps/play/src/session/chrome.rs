//! What surrounds the game: the top bar, warnings, dialogs, and the keys that every game has.

use std::time::Duration;

use macroquad::prelude::*;
use tercio::net::{Ending, Failure, Request};
use tercio::{Occupant, SeatId};

use super::{Dialog, Next, Session};
use crate::game::{Move, Playable, Stage};
use crate::screens::dialogs::{self, Choice};
use crate::screens::{overlay, timeline};
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

/// The speeds that the keys step through, in thousandths.
const SPEEDS: [u32; 8] = [250, 500, 750, 1000, 1500, 2000, 4000, 8000];

impl<G: Playable> Session<G> {
    pub(super) fn take_keys(&mut self, ui: &mut Ui) {
        let at_first = self.status.settings.as_ref().map_or(1000, |it| it.speed_permille);
        let speed = self.speed_permille.unwrap_or(at_first);
        let mut request = None;
        match ui.input.key.take() {
            Some(KeyCode::Escape | KeyCode::F10) => self.open_menu(),
            Some(KeyCode::F1) => self.dialog = Some(Dialog::Controls),
            Some(KeyCode::F3) => self.overlay.is_open ^= true,
            Some(KeyCode::F9 | KeyCode::Pause) => {
                request =
                    Some(if self.status.is_paused { Request::Resume } else { Request::Pause });
            }
            Some(KeyCode::Equal | KeyCode::KpAdd) => {
                request = SPEEDS.into_iter().find(|&it| it > speed).map(Request::SetSpeed);
            }
            Some(KeyCode::Minus | KeyCode::KpSubtract) => {
                request = SPEEDS.into_iter().rfind(|&it| it < speed).map(Request::SetSpeed);
            }
            _ => {}
        }
        request.into_iter().for_each(|request| self.source.request(request));
    }

    fn open_menu(&mut self) {
        self.dialog =
            Some(if self.status.ending.is_some() { Dialog::Result } else { Dialog::Menu });
    }

    pub(super) fn draw_chrome(&mut self, ui: &mut Ui) -> Option<Next> {
        let floor = ui.size.y - G::Stage::PANEL_HEIGHT - timeline::HEIGHT;
        self.draw_top_bar(ui);
        self.draw_warnings(ui);
        self.chat.draw(ui, Rect::new(10.0, floor - 260.0, 420.0, 256.0), false);
        if let Some(replay) = self.source.as_replay() {
            self.timeline.draw(ui, replay, floor);
        }
        if self.overlay.is_open {
            match self.overlay.draw(ui, &self.status, self.origin.conditions.as_ref())? {
                overlay::Choice::Restart(conditions) => return Some(Next::Practice(conditions)),
                overlay::Choice::CutLink => {
                    self.source.as_practice()?.cut_link(Duration::from_secs(1))
                }
            }
        }
        None
    }

    fn draw_top_bar(&mut self, ui: &mut Ui) {
        ui.panel(Rect::new(0.0, 0.0, 190.0, 32.0));
        if ui.button(Rect::new(4.0, 4.0, 58.0, 24.0), "Menu") {
            self.open_menu();
        }
        if ui.toggle(Rect::new(66.0, 4.0, 58.0, 24.0), "Stats", self.overlay.is_open) {
            self.overlay.is_open ^= true;
        }
        let Some(runner) = self.source.runner() else { return };
        let start = runner.start();
        ui.centred(
            &clock(runner.ticks() / u64::from(start.tick_rate())),
            vec2(157.0, 16.0),
            Style::Body,
            TEXT,
        );
        let is_bound = self.status.ending.is_none() || self.status.is_thin();
        if self.status.seat.is_some() && is_bound || self.is_blind() || !G::Stage::HAS_FOG {
            return;
        }
        let seats =
            (0..).map(SeatId).zip(start.seats()).filter(|(_, it)| it.occupant() != Occupant::Empty);
        let views: Vec<_> = [None].into_iter().chain(seats.map(|(id, _)| Some(id))).collect();
        let pitch = ((ui.size.x - 520.0) / views.len() as f32).min(112.0);
        for (column, view) in views.into_iter().enumerate() {
            let rect = Rect::new(196.0 + pitch * column as f32, 3.0, pitch - 4.0, 26.0);
            let name = view.map_or("Everything".into(), |seat| seat_name(start, seat));
            if ui.toggle(rect, &name, self.watched == view) {
                self.watched = view;
            }
            let stripe = Rect::new(rect.x + 1.0, rect.bottom() - 4.0, rect.w - 2.0, 3.0);
            ui.batch.rect(stripe, view.map_or(FAINT, seat_colour));
        }
    }

    /// Whether this is a spectator from whom the referee hides the field.
    fn is_blind(&self) -> bool {
        let sees_all = self.status.settings.as_ref().is_some_and(|it| it.spectators_see_all);
        self.status.seat.is_none() && self.status.is_thin() && !sees_all
    }

    fn draw_warnings(&mut self, ui: &mut Ui) {
        let mut at = vec2(ui.size.x / 2.0, 64.0);
        let lost_for = self.link_lost_at.map(|since| (ui.now - since) as u64);
        let lost =
            lost_for.map(|it| format!("The host is out of reach. Trying again… {}", clock(it)));
        let warnings = [
            (self.status.is_paused, "Paused. F9 resumes.", ACCENT),
            (self.origin.waits_for_player, "The fight begins with your first move.", ACCENT),
            (self.is_blind(), "This match hides the field from spectators.", ACCENT),
            (lost.is_some(), lost.as_deref().unwrap_or_default(), BAD),
        ];
        for (_, text, colour) in warnings.into_iter().filter(|(holds, ..)| *holds) {
            ui.notice(text, at, colour);
            at.y += 32.0;
        }
        let Some(runner) = self.source.runner() else { return };
        let mut vote = None;
        for &seat in &self.lagging {
            let rect = Rect::new(at.x - 190.0, at.y - 16.0, 380.0, 34.0);
            ui.panel(rect);
            let name = ui.shortened(&seat_name(runner.start(), seat), Style::Body, 150.0);
            ui.name_tag(
                &format!("{name} is lagging"),
                at - vec2(180.0, -1.0),
                260.0,
                seat_colour(seat),
            );
            let may_vote = self.status.seat.is_some_and(|own| own != seat);
            if may_vote
                && ui.button(
                    Rect::new(rect.right() - 105.0, rect.y + 5.0, 100.0, 24.0),
                    "Vote to drop",
                )
            {
                vote = Some(Request::VoteDrop(seat));
            }
            at.y += 38.0;
        }
        vote.into_iter().for_each(|vote| self.source.request(vote));
    }

    pub(super) fn draw_dialog(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Next> {
        let choice = match dialog {
            Dialog::Menu => dialogs::menu(ui, &self.menu_choices()),
            Dialog::Controls => dialogs::controls(ui, G::CONTROLS),
            Dialog::Result => self.draw_result(ui),
        };
        let is_closed = matches!(ui.input.key, Some(KeyCode::Escape | KeyCode::F1 | KeyCode::F10));
        let choice = choice.or(is_closed.then_some(Choice::Close))?;
        self.dialog = (choice == Choice::Controls).then_some(Dialog::Controls);
        match choice {
            Choice::Close if dialog == Dialog::Result && self.stage.is_none() => Some(Next::Quit),
            Choice::Close | Choice::Controls => None,
            Choice::Resign => {
                self.give(Move::Command(G::Stage::resignation()?), ui.now);
                self.status.is_paused.then(|| self.source.request(Request::Resume));
                None
            }
            Choice::Again => self.origin.conditions.clone().map(Next::Practice),
            Choice::Watch => Some(Next::Watch),
            Choice::Quit => Some(Next::Quit),
        }
    }

    fn menu_choices(&self) -> Vec<(Choice, &'static str)> {
        let is_playing = self.status.seat.is_some() && self.stage.is_some();
        offered([
            (true, Choice::Close, "Back"),
            (true, Choice::Controls, "Controls"),
            (is_playing && G::Stage::resignation().is_some(), Choice::Resign, "Resign"),
            (self.origin.conditions.is_some(), Choice::Again, "Start again"),
            (true, Choice::Quit, "Quit"),
        ])
    }

    fn draw_result(&self, ui: &mut Ui) -> Option<Choice> {
        let choices = offered([
            (true, Choice::Close, "See the field"),
            (self.source.replay_path().is_some(), Choice::Watch, "Watch the replay"),
            (self.origin.conditions.is_some(), Choice::Again, "Play again"),
            (true, Choice::Quit, "Quit"),
        ]);
        let heading = if self.status.lobby.is_some() { "Disconnected" } else { "Cannot join" };
        match (&self.status.ending, self.source.runner()) {
            (Some(Ending::Finished(verdict)), Some(runner)) => {
                dialogs::result(ui, (verdict.outcome(), runner.start()), self.status.seat, &choices)
            }
            (Some(Ending::Failed(Failure::NoMajority)), _) => {
                let cause = "too few players are within reach; the replay is a saved game";
                dialogs::failure(ui, "Abandoned", cause)
            }
            (Some(Ending::Failed(failure)), _) => {
                dialogs::failure(ui, heading, &failure.to_string())
            }
            _ => dialogs::failure(ui, heading, "the match is over"),
        }
    }
}

fn offered<const N: usize>(choices: [(bool, Choice, &str); N]) -> Vec<(Choice, &str)> {
    choices
        .into_iter()
        .filter(|(is_offered, ..)| *is_offered)
        .map(|(_, choice, label)| (choice, label))
        .collect()
}
