//! The page on which a match is joined: by its invitation, or from a list.

use macroquad::miniquad::window::clipboard_get;
use tercio::net::Listing;
use tercio_common::failure::Result;

use super::backdrop;
use crate::app::{Next, Screen};
use crate::games::Games;
use crate::plan::Plan;
use crate::platform::{self, IS_BROWSER};
use crate::task::Task;
use crate::ui::{Ui, forms};

const REFRESH_SECONDS: f64 = 3.0;

/// A list of matches that keeps itself fresh.
#[derive(Default)]
struct MatchList {
    found: Option<Result<Vec<Listing>>>,
    asking: Option<Task<Result<Vec<Listing>>>>,
    due: f64,
}

impl MatchList {
    fn refresh(&mut self, now: f64, ask: impl FnOnce() -> Task<Result<Vec<Listing>>>) {
        if now >= self.due
            && let Some(found) = self.asking.get_or_insert_with(ask).poll()
        {
            *self = Self { found: Some(found), asking: None, due: now + REFRESH_SECONDS };
        }
    }

    /// Returns the invitation of a match that was chosen, and whether it is to be watched.
    fn draw(&self, form: &mut egui::Ui, id: &str) -> Option<(String, bool)> {
        match &self.found {
            None => forms::note(form, "Looking…"),
            Some(Err(failure)) => forms::error(form, failure.message()),
            Some(Ok(listings)) if listings.is_empty() => {
                forms::note(form, "There are none just now.")
            }
            Some(Ok(_)) => {}
        }
        let listings = self.found.iter().flatten().flatten();
        let mut chosen = None;
        egui::Grid::new(id).striped(true).min_col_width(90.0).max_col_width(220.0).show(
            form,
            |grid| {
                for listing in listings {
                    grid.add(egui::Label::new(&listing.name).truncate());
                    grid.label(format!("{} of {} players", listing.players, listing.seats));
                    grid.label(if listing.phase == "lobby" { "In the lobby" } else { "Under way" });
                    grid.weak(if listing.locked { "Password" } else { "" });
                    for (label, watches) in [("Join", false), ("Watch", true)] {
                        let invitation =
                            listing.invite.as_ref().filter(|_| grid.button(label).clicked());
                        chosen = chosen.take().or(invitation.map(|it| (it.to_string(), watches)));
                    }
                    grid.end_row();
                }
            },
        );
        chosen
    }
}

#[derive(Default)]
pub struct JoinPage {
    invitation: String,
    hides_address: bool,
    error: Option<String>,
    local: MatchList,
    /// The relay that is listed, and its matches.
    relay: (String, MatchList),
    is_shown: bool,
}

impl JoinPage {
    pub fn new(ui: &Ui) -> Self {
        Self { relay: (ui.settings.relay.clone(), MatchList::default()), ..Self::default() }
    }

    fn draw_invitation(&mut self, form: &mut egui::Ui) -> Option<(String, bool)> {
        let field = form.add(
            forms::field(&mut self.invitation, "Paste an invitation").desired_width(f32::INFINITY),
        );
        if !std::mem::replace(&mut self.is_shown, form.is_visible()) {
            field.request_focus();
        }
        let watches = form.horizontal(|row| {
            if !IS_BROWSER && forms::button(row, "Paste").clicked() {
                self.invitation =
                    clipboard_get().unwrap_or_default().trim().chars().take(2_000).collect();
            }
            let joins = row.add(forms::usual_button("Join this match")).clicked()
                || forms::is_entered(&field);
            let watches = forms::button(row, "Watch it").clicked();
            if !IS_BROWSER {
                row.checkbox(&mut self.hides_address, "Hide my address");
            }
            (joins || watches).then_some(watches)
        });
        self.error.iter().for_each(|it| forms::error(form, it));
        watches.inner.map(|watches| (self.invitation.clone(), watches))
    }

    fn draw_lists(&mut self, form: &mut egui::Ui, relay: &mut String) -> Option<(String, bool)> {
        if IS_BROWSER {
            forms::section(form, "On this relay");
            return self.relay.1.draw(form, "relay");
        }
        forms::section(form, "On the local network");
        let chosen = self.local.draw(form, "local");
        forms::section(form, "On a relay");
        form.add(forms::field(relay, "Paste the relay's invitation").desired_width(f32::INFINITY));
        chosen.or(if relay.trim().is_empty() { None } else { self.relay.1.draw(form, "relay") })
    }

    /// A relay's own invitation leads to no match, so its matches are listed instead.
    fn plan(&mut self, ui: &mut Ui, place: String, watches: bool) -> Result<Option<Plan>> {
        let Some(mut plan) = Plan::invited(place.clone(), watches, &ui.settings)? else {
            self.invitation.clear();
            if !IS_BROWSER {
                ui.settings.relay = place;
            }
            return Ok(None);
        };
        plan.credentials.hide_address = self.hides_address;
        Ok(Some(plan))
    }
}

impl Screen for JoinPage {
    fn frame(&mut self, ui: &mut Ui, _: Games) -> Option<Next> {
        backdrop::draw(ui);
        self.local.refresh(ui.now, platform::list_local_matches);
        let relay = ui.settings.relay.clone();
        if relay != self.relay.0 {
            self.relay = (relay.clone(), MatchList::default());
        }
        self.relay.1.refresh(ui.now, || platform::list_matches(relay));
        let (chosen, back) = forms::page(&ui.gui(), "Join a match", [720.0, 520.0], |form| {
            let invited = self.draw_invitation(form);
            form.separator();
            let listed =
                forms::body(form, 0.0, |form| self.draw_lists(form, &mut ui.settings.relay));
            (invited.or(listed), forms::foot(form, [("Back", Some(Next::Front))]))
        });
        let Some((place, watches)) = chosen else {
            return back.or(ui.goes_back().then_some(Next::Front));
        };
        let plan = self.plan(ui, place, watches);
        self.error = plan.as_ref().err().map(|it| it.message().to_owned());
        plan.ok()?.map(|plan| Next::Open(plan.into()))
    }
}
