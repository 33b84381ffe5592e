//! The lobby of an online match, which its host keeps.

use egui::RichText;
use tercio::net::{Lobby, LobbySeat, Request};
use tercio::session::Status;
use tercio::{Header, Occupant};
use tercio_common::flags::ContentFlags;

use super::seats::{Row, Table};
use super::{Catalogue, Edit, Offer, SIZE};
use crate::games::GameFunctions;
use crate::hud::chat::{Chat, who_watches};
use crate::menu::backdrop;
use crate::sound::Cue;
use crate::ui::Ui;
use crate::ui::forms::{self, colour};
use crate::ui::theme::{ACCENT, GOOD};

const CHAT_HEIGHT: f32 = 190.0;

pub enum Action {
    Ask(Vec<Request>),
    Leave,
}

pub struct OnlineLobby {
    pub offer: Offer,
    /// The word or the link with which others join.
    pub invitation: Option<String>,
    functions: GameFunctions,
    /// The setup that the offer follows from.
    setup: Vec<u8>,
    maps: Option<Catalogue>,
    /// A setup that waits until the choices which it does not have are taken back.
    chosen: Option<(Header, Offer)>,
    /// When the countdown began, and the number that was last called.
    countdown: Option<(f64, u32)>,
}

impl OnlineLobby {
    pub fn new(functions: GameFunctions) -> Self {
        let (offer, invitation, setup, maps, chosen, countdown) = Default::default();
        Self { offer, invitation, functions, setup, maps, chosen, countdown }
    }

    pub fn note_match(&mut self, header: &Header) {
        if self.setup != header.setup() {
            (self.offer, self.setup) = ((self.functions.offer)(header), header.setup().to_vec());
        }
    }

    /// `content` is what another map is to be played with.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        (status, lobby): (&Status, &Lobby),
        chat: &mut Chat,
        content: &ContentFlags,
    ) -> Option<Action> {
        backdrop::draw(ui);
        let seconds_left = self.count_down(ui, status, lobby);
        let table = self.table(ui, status, lobby);
        let (seats, mut said) = (table.seats(), None);
        let heading = if self.offer.title.is_empty() { "Lobby" } else { &self.offer.title };
        let (edit, action) = forms::page(&ui.gui(), heading, SIZE, |form| {
            self.invitation.iter().for_each(|word| invitation(form, word));
            let edit = super::draw(form, &table, CHAT_HEIGHT + 26.0, |form| {
                match seconds_left {
                    Some(seconds) => {
                        _ = form.label(
                            RichText::new(format!("The match starts in {seconds}…"))
                                .color(colour(ACCENT)),
                        )
                    }
                    None => forms::note(form, advice(status, lobby)),
                }
                said = chat.draw_in_form(form, CHAT_HEIGHT - 8.0);
            });
            (edit, foot(form, status, lobby))
        });
        if let Some((_, header, offer)) = Catalogue::choose(&mut self.maps, ui) {
            return Some(Action::Ask(self.chosen.insert((header, offer)).1.resets(&seats)));
        } else if let Some((header, _)) =
            self.chosen.take_if(|(_, offer)| offer.resets(&seats).is_empty())
        {
            return Some(Action::Ask(vec![Request::SetSetup(header.setup().to_vec())]));
        }
        let request = match edit {
            Some(Edit::Ask(request)) => Some(request),
            Some(Edit::ChooseMap) => {
                self.maps = Some(Catalogue::of_maps(self.functions, seats, content));
                None
            }
            None => said,
        };
        if let Some(Request::SetName(_, name)) = &request {
            ui.settings.name.clone_from(name);
        }
        action.or(request.map(|it| Action::Ask(vec![it])))
    }

    fn table(&self, ui: &Ui, status: &Status, lobby: &Lobby) -> Table<'_> {
        let row = |(index, place): (usize, &LobbySeat)| Row {
            seat: place.seat().clone(),
            is_taken: place.identity().is_some(),
            is_ready: place.identity().map(|_| place.is_ready()),
            round_trip_ms: status.round_trips.get(index).copied().flatten(),
        };
        let is_open = status.seat.is_some() && !lobby.is_closed() && !lobby.is_resumed();
        let table = Table {
            rows: lobby.seats().iter().enumerate().map(row).collect(),
            offer: &self.offer,
            palette: ui.settings.colours,
            own: status.seat,
            may_edit_own: is_open && lobby.owner().is_some(),
            may_edit_all: is_open && lobby.owner() == status.seat,
            is_online: true,
        };
        ui.settings.colours.apply(&table.seats(), status.seat);
        table
    }

    /// The seconds that are left, if the lobby counts down. It calls each of them.
    fn count_down(&mut self, ui: &mut Ui, status: &Status, lobby: &Lobby) -> Option<u32> {
        self.countdown = lobby.counts_down().then(|| self.countdown.unwrap_or((ui.now, 0)));
        let ((began, called), settings) = self.countdown.as_mut().zip(status.settings.as_ref())?;
        let left =
            (f64::from(settings.countdown_ms) / 1e3 - (ui.now - *began)).ceil().max(1.0) as u32;
        if std::mem::replace(called, left) != left {
            ui.sound.play(Cue::Countdown);
        }
        Some(left)
    }
}

/// The invitation, with a button that copies it.
pub fn invitation(form: &mut egui::Ui, word: &str) {
    let id = egui::Id::new(("copied", word));
    form.horizontal(|row| {
        row.label("Invitation");
        if row.button("Copy").clicked() {
            row.ctx().copy_text(word.to_owned());
            let now = row.input(|it| it.time);
            row.data_mut(|data| data.insert_temp(id, now));
        }
        match row
            .data(|data| data.get_temp::<f64>(id))
            .filter(|at| row.input(|it| it.time) < at + 3.0)
        {
            Some(_) => {
                row.colored_label(colour(GOOD), "Copied. Paste it into a chat with your friends.")
            }
            None => {
                row.add(egui::Label::new(RichText::new(word).weak()).truncate().selectable(true))
            }
        };
    });
}

fn advice(status: &Status, lobby: &Lobby) -> String {
    let next = match status.seat {
        _ if lobby.is_closed() => "Loading…",
        None => "You will watch once the match starts.",
        _ if lobby.seats().iter().any(LobbySeat::is_open) => {
            "Send the invitation to your friends. The match starts when every seat is taken and ready."
        }
        _ => "The match starts when every player is ready.",
    };
    if status.spectators.is_empty() {
        next.into()
    } else {
        format!("{} {next}", who_watches(&status.spectators))
    }
}

fn foot(form: &mut egui::Ui, status: &Status, lobby: &Lobby) -> Option<Action> {
    let own =
        status.seat.and_then(|seat| lobby.seats().get(seat.index())).filter(|_| !lobby.is_closed());
    let is_ready = own.is_some_and(LobbySeat::is_ready);
    let has_room =
        lobby.seats().iter().any(|it| it.is_open() && it.seat().occupant() == Occupant::Player);
    let waits = has_room || status.settings.as_ref().is_some_and(|it| !it.auto_start);
    let may_start = own.filter(|_| lobby.owner() == status.seat && waits);
    let ask = |request| Action::Ask(vec![request]);
    forms::foot(
        form,
        [
            ("Leave", Some(Action::Leave)),
            ("Start with those who are here", may_start.map(|_| ask(Request::Start))),
            (
                if is_ready { "Wait, not yet" } else { "Ready" },
                own.map(|_| ask(Request::SetReady(!is_ready))),
            ),
        ],
    )
}
