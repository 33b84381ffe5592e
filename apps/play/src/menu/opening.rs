//! The wait while a match is opened.

use tercio_common::failure::Result;

use super::{FailurePage, backdrop};
use crate::app::{Next, Screen};
use crate::games::{Games, Opened};
use crate::plan::Plan;
use crate::task::Task;
use crate::ui::{Ui, forms};

pub struct Opening {
    plan: Plan,
    task: Task<Result<Opened>>,
}

impl Opening {
    pub fn new(plan: Plan, games: Games) -> Self {
        Self { task: games.functions(plan.game).begin_opening(plan.clone()), plan }
    }
}

impl Screen for Opening {
    fn frame(&mut self, ui: &mut Ui, _: Games) -> Option<Next> {
        let gives_up = waiting(ui, self.plan.waiting_text(), true);
        match self.task.poll() {
            Some(Ok(opened)) => Some(Next::Show(opened())),
            Some(Err(failure)) => {
                Some(Next::show(FailurePage::new(failure, Some(self.plan.clone()))))
            }
            None => gives_up.then_some(Next::Front),
        }
    }
}

/// Says what the window waits for. Returns whether the player gives up, if that is offered.
pub fn waiting(ui: &mut Ui, text: &str, may_give_up: bool) -> bool {
    backdrop::draw(ui);
    forms::page(&ui.gui(), text, [420.0, 0.0], |form| {
        form.spinner();
        forms::foot(form, [("Cancel", may_give_up.then_some(()))]).is_some()
    })
}
