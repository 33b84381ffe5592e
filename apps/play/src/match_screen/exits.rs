//! A match's dialogs, and the ways out of it that they lead to.

use tercio::net::{Ending, Failure as NetFailure, Late, Request, SyncMode};
use tercio::session::Move;
use tercio_common::failure::Failure;

use super::{MatchScreen, Phase};
use crate::app::{Next, Screen};
use crate::game::Playable;
use crate::hud::dialogs::{Choice, Dialog, Exit, Situation};
use crate::hud::overlay::Conditions;
use crate::hud::results::Results;
use crate::library;
use crate::menu::FailurePage;
use crate::plan::{Plan, Way};
use crate::platform;
use crate::ui::Ui;
use crate::ui::theme::{BAD, GOOD, sentence};

impl<G: Playable> MatchScreen<G> {
    pub(super) fn draw_dialog(&mut self, ui: &mut Ui) -> Option<Next> {
        let mut dialog = self.hud.dialog.take()?;
        let Some(choice) = dialog.draw(ui, &self.situation()) else {
            self.hud.dialog = Some(dialog);
            return None;
        };
        match choice {
            Choice::Close => {}
            Choice::Open(dialog) => self.hud.dialog = Some(dialog),
            Choice::Save(name) => match library::save(&mut self.session, &name) {
                Ok(path) => {
                    self.hud.chat.add(format!("Saved as “{}”.", library::stem(&path)), GOOD, ui.now)
                }
                Err(failure) => self.hud.chat.add(sentence(failure.message().into()), BAD, ui.now),
            },
            Choice::Ask(exit) => return self.ask(exit, ui.now),
            Choice::Take(exit) => return self.take(exit, ui.now),
            Choice::StartAgain => return self.ask(self.restart(self.conditions()?)?, ui.now),
            Choice::Rematch => return self.rematch(ui),
            Choice::Download => {
                self.status.replay_path.iter().for_each(|it| platform::download(it));
                self.hud.dialog = Some(dialog);
            }
            Choice::WatchReplay => {
                platform::set_address(None);
                return Some(Next::Watch(self.plan.game));
            }
        }
        None
    }

    fn situation(&self) -> Situation<'_> {
        let (status, is_over) = (&self.status, self.status.ending.is_some());
        let outcome = match &status.ending {
            Some(Ending::Finished(verdict)) => Some(verdict.outcome()),
            _ => self.session.playback().and_then(|it| it.footer()?.outcome()),
        };
        let results = |(outcome, start)| Results {
            outcome,
            start,
            own: status.seat,
            samples: &self.match_history.samples,
        };
        let is_playing = status.seat.is_some() && self.phase == Phase::Playing && !is_over;
        let has_log = self.session.turn(0).is_some();
        Situation {
            goal: &self.lobby.offer.goal,
            controls: G::CONTROLS,
            invitation: self.lobby.invitation.as_deref(),
            results: outcome.zip(self.start()).map(results),
            is_skirmish: self.plan.is_skirmish(),
            is_host: self.is_host(),
            can_resign: is_playing && G::resignation().is_some(),
            can_save: self.frontend.is_some() && !is_over && has_log && !self.has_link(),
            can_rematch: self.plan.is_skirmish()
                || status.lobby.as_ref().is_some_and(|it| !it.is_matchmade()),
            has_replay: status.replay_path.is_some(),
        }
    }

    /// Takes a way out, but asks first if that would throw a match away.
    pub(super) fn ask(&mut self, exit: Exit, now: f64) -> Option<Next> {
        if !self.has_stake() {
            return self.take(exit, now);
        }
        self.hud.dialog = Some(Dialog::Confirm(exit));
        None
    }

    fn take(&mut self, exit: Exit, now: f64) -> Option<Next> {
        match exit {
            Exit::Resign => {
                self.submit(&Move::Command(G::resignation()?), now);
                self.request(self.status.is_paused.then_some(Request::Resume));
                None
            }
            Exit::Restart(plan) => Some(Next::Open(plan)),
            Exit::Front => Some(Next::Front),
            Exit::Quit => Some(Next::Quit),
        }
    }

    /// The page that says why this player could not get in or go on, if it could not.
    pub(super) fn failure_page(&self) -> Option<Next> {
        let cause = match self.status.ending.as_ref()? {
            Ending::Failed(NetFailure::NoMajority) => {
                let cause = "too few players are within reach, so the match is abandoned. You can continue it from its replay";
                return Some(Next::failure(Failure::remote(cause)));
            }
            Ending::Failed(cause) => cause.to_string(),
            _ if self.frontend.is_none() || self.plan.awaits_host() => "the match is over".into(),
            _ => return None,
        };
        Some(Next::show(FailurePage::new(Failure::remote(cause), Some(self.plan.clone()))))
    }

    /// The sync mode and the link, if it is a skirmish.
    pub(super) fn conditions(&self) -> Option<Conditions> {
        let Way::Skirmish { link } = &self.plan.way else { return None };
        Some(Conditions { sync: self.plan.settings().sync, link: link.clone() })
    }

    /// A simulated link's log has players in the bots' seats, so it cannot be continued.
    pub(super) fn has_link(&self) -> bool {
        self.conditions().is_some_and(|it| it.link.is_some())
    }

    pub(super) fn is_host(&self) -> bool {
        self.status.seat.is_some()
            && self
                .session
                .client()
                .is_some_and(|it| it.peer().hosting_player() == self.status.seat)
    }

    pub(super) fn restart(&self, Conditions { sync, link }: Conditions) -> Option<Exit> {
        let mut settings = self.plan.settings();
        // State sync has none of these settings, so they are set aside when the overlay switches to it.
        if sync == SyncMode::State {
            (settings.delay_ticks, settings.late, settings.level_latency_ms) =
                (None, Late::Merge, 0);
        }
        settings.sync = sync;
        let plan = self.plan.again(self.own_header()?, settings);
        Some(Exit::Restart(Plan { way: Way::Skirmish { link }, ..plan }.into()))
    }

    /// A simulated link has turned the session's bots into players, so a skirmish goes by its plan.
    fn own_header(&self) -> Option<tercio::Header> {
        let planned = self
            .plan
            .config
            .as_ref()
            .filter(|_| self.plan.is_skirmish() && self.plan.saved.is_none());
        planned.map(|it| it.header().clone()).or(self.session.header())
    }

    fn rematch(&self, ui: &Ui) -> Option<Next> {
        let settings = self.status.settings.clone().unwrap_or(self.plan.settings());
        let mut plan = self.plan.again(self.own_header()?, settings);
        let Some(client) = self.session.client() else { return Some(Next::Draft(plan.into())) };
        let own = self.status.seat.and_then(|seat| self.start()?.seats().get(seat.index()));
        plan.player.name =
            own.map(|it| it.name().to_owned()).filter(|it| !it.is_empty()).or(ui.settings.name());
        plan.rematch(client.peer()).map(|plan| Next::Open(plan.into()))
    }
}
