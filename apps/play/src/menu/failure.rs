//! Why a match could not be entered or was lost, and what can be done about that.

use tercio_common::failure::{Failure, Status};

use super::{backdrop, waiting};
use crate::app::{Next, Screen};
use crate::games::Games;
use crate::plan::Plan;
use crate::platform::IS_BROWSER;
use crate::ui::theme::sentence;
use crate::ui::{Ui, forms};

/// How soon a guest asks again whether its host has opened the rematch.
const RETRY_SECONDS: f64 = 1.0;
/// What a guest is told until it has.
const HOST_IS_ABSENT: [&str; 3] = ["is over", "answer", "no match"];

pub struct FailurePage {
    failure: Option<Failure>,
    /// What can be tried again.
    plan: Option<Plan>,
    password: String,
    shown_at: Option<f64>,
}

#[derive(Clone, Copy)]
enum Way {
    Front,
    Quit,
    Retry,
}

impl FailurePage {
    pub fn new(failure: Failure, plan: Option<Plan>) -> Self {
        Self { failure: Some(failure), plan, password: String::new(), shown_at: None }
    }

    fn retry(&mut self) -> Option<Next> {
        let mut plan = self.plan.take()?;
        if !self.password.is_empty() {
            plan.credentials.password = Some(std::mem::take(&mut self.password));
        }
        Some(Next::Open(plan.into()))
    }
}

impl Screen for FailurePage {
    fn frame(&mut self, ui: &mut Ui, _: Games) -> Option<Next> {
        let (failure, shown_at) = (self.failure.as_ref()?, *self.shown_at.get_or_insert(ui.now));
        let is_remote = failure.status() == Status::Remote;
        let cause = failure.message().trim_start_matches("refused: ");
        let needs_password = is_remote && self.plan.is_some() && cause.contains("password");
        // Somebody else may have taken the old seat, so any other is tried before the guest gives up.
        let is_absent = HOST_IS_ABSENT.iter().any(|it| cause.contains(it));
        let may_pass = |plan: &Plan| is_absent || plan.seat.is_some();
        if let Some(plan) = self
            .plan
            .as_mut()
            .filter(|it| it.awaits_host() && is_remote && !needs_password && may_pass(it))
        {
            let gives_up = waiting(ui, plan.waiting_text(), true);
            let is_due = ui.now > shown_at + RETRY_SECONDS;
            return if is_due && !gives_up {
                plan.seat.take_if(|_| !is_absent);
                self.retry()
            } else {
                gives_up.then_some(Next::Front)
            };
        }
        backdrop::draw(ui);
        let heading = if needs_password { "Password" } else { "That did not work" };
        let way = forms::page(&ui.gui(), heading, [560.0, 0.0], |form| {
            egui::ScrollArea::vertical()
                .max_height(300.0)
                .show(form, |form| form.label(sentence(cause.into())));
            let field = needs_password.then(|| {
                form.add(forms::field(&mut self.password, "The match's password").password(true))
            });
            let is_entered = field.as_ref().is_some_and(forms::is_entered);
            field
                .into_iter()
                .filter(|_| self.password.is_empty())
                .for_each(|it| it.request_focus());
            let retry = self.plan.as_ref().map(|_| Way::Retry);
            let way = forms::foot(
                form,
                [
                    ("Main menu", Some(Way::Front)),
                    ("Quit", (!IS_BROWSER).then_some(Way::Quit)),
                    ("Try again", retry),
                ],
            );
            way.or(retry.filter(|_| is_entered))
        });
        match way.or(ui.goes_back().then_some(Way::Front))? {
            Way::Front => Some(Next::Front),
            Way::Quit => Some(Next::Quit),
            Way::Retry => self.retry(),
        }
    }

    fn failure(&mut self) -> Option<Failure> {
        self.failure.take()
    }
}
