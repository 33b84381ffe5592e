//! The seats, before a match begins.

use macroquad::prelude::*;
use tercio::net::{Lobby, LobbySeat, Request};
use tercio::session::Status;
use tercio::{Occupant, SeatId};

use super::chat::Chat;
use super::lobby_option::LobbyOffer;
use super::overlay::mode_name;
use crate::art::Sprite;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const WIDTH: f32 = 900.0;
const SEATS_WIDTH: f32 = 540.0;
const OPTION_PITCH: f32 = 36.0;
const OPTIONS_IN_A_ROW: usize = 4;

pub enum Choice {
    Ask(Request),
    Leave,
}

/// What the lobby says of the match.
#[derive(Default)]
pub struct Notice {
    pub heading: String,
    /// The word with which others join.
    pub invitation: Option<String>,
}

pub fn draw(
    ui: &mut Ui,
    status: &Status,
    notice: &Notice,
    offer: &LobbyOffer,
    chat: &Chat,
) -> Option<Choice> {
    draw_parade(ui);
    let seats = status.lobby.as_ref().map_or(0, |lobby| lobby.seats().len()) as f32;
    let options_height = OPTION_PITCH * offer.of_match.len().div_ceil(OPTIONS_IN_A_ROW) as f32;
    let height = ((230.0 + 42.0 * seats).max(400.0) + options_height).min(ui.size.y - 16.0);
    let top = ((ui.size.y - height) / 2.0).round();
    let rect = Rect::new(((ui.size.x - WIDTH) / 2.0).round(), top, WIDTH, height);
    ui.sheet(rect);
    let (left, foot) = (rect.x + 24.0, rect.bottom() - 58.0);
    let name = ui.shortened(
        if offer.title.is_empty() { "Tercio" } else { &offer.title },
        Style::Title,
        440.0,
    );
    let taken = ui.text(&name, vec2(left, rect.y + 40.0), Style::Title, ACCENT);
    let heading = ui.shortened(&notice.heading, Style::Body, WIDTH - taken - 80.0);
    ui.right_aligned(&heading, vec2(rect.right() - 24.0, rect.y + 34.0), Style::Body, TEXT);
    if let Some(settings) = &status.settings {
        let mode = format!("Sync: {}", mode_name(settings.sync));
        ui.right_aligned(&mode, vec2(rect.right() - 24.0, rect.y + 55.0), Style::Small, FAINT);
    }
    let mut choice =
        ui.button(Rect::new(left, foot, 110.0, 36.0), "Leave").then_some(Choice::Leave);
    let Some(lobby) = &status.lobby else {
        ui.centred("Connecting…", rect.center(), Style::Strong, TEXT);
        return choice;
    };
    let margins = if notice.invitation.is_some() { 206.0 } else { 150.0 };
    let list = Rect::new(left, rect.y + 78.0, SEATS_WIDTH, height - margins - options_height);
    let talk = Rect { x: list.right() + 16.0, w: WIDTH - SEATS_WIDTH - 64.0, ..list };
    ui.batch.rect(talk, WELL);
    chat.draw(ui, talk, true);
    let pitch = (list.h / seats).min(42.0);
    for (seat, id) in lobby.seats().iter().zip((0..).map(SeatId)) {
        let row = Rect { y: list.y + pitch * f32::from(id.0), h: pitch - 4.0, ..list };
        let request = Row { lobby, seat, id, own: status.seat, offer }.draw(ui, row);
        choice = choice.or(request.map(Choice::Ask));
    }
    let options =
        draw_match_options(ui, lobby, status.seat, offer, vec2(left, list.bottom() + 8.0));
    choice = choice.or(options.map(Choice::Ask));
    if let Some(invitation) = &notice.invitation {
        draw_invitation(ui, invitation, Rect::new(left, foot - 58.0, WIDTH - 48.0, 44.0));
    }
    choice.or(draw_start(ui, lobby, status.seat, vec2(rect.right() - 24.0, foot)).map(Choice::Ask))
}

/// Who has each seat and with which options, as one line of the log.
pub fn summary(lobby: &Lobby) -> String {
    let describe = |seat: &LobbySeat| {
        let options = seat.seat().options().map(|(key, value)| format!(" {key}={value}"));
        format!("{:?}{}", seat.seat().occupant(), options.collect::<String>().escape_debug())
    };
    lobby.seats().iter().map(describe).collect::<Vec<_>>().join(", ")
}

/// Two armies that face each other behind the dialog.
pub fn draw_parade(ui: &mut Ui) {
    ui.batch.rect(Rect::new(0.0, ui.size.y - 110.0, ui.size.x, 110.0), Color::from_hex(0x4a7038));
    for column in 0..=ui.size.x as u16 / 70 {
        let (sprite, side) =
            if column % 3 == 0 { (Sprite::Pine, 190.0) } else { (Sprite::Tree, 150.0) };
        let at = vec2(70.0 * f32::from(column), ui.size.y - 90.0 - 0.3 * side);
        ui.batch.sprite(sprite, at, side, WHITE);
    }
    use Sprite::*;
    let tercio = [Captain, Pikeman, Pikeman, Pikeman, Archer, Archer, Knight, Cannon];
    let corsairs =
        [Commodore, Cutthroat, Cutthroat, Buccaneer, Harpooner, SeaWitch, ReefCrab, Carronade];
    for (seat, way, ranks) in [(SeatId(0), 1.0, tercio), (SeatId(1), -1.0, corsairs)] {
        for (rank, sprite) in ranks.into_iter().enumerate() {
            let at = vec2(ui.size.x / 2.0 - way * (70.0 + 72.0 * rank as f32), ui.size.y - 64.0);
            ui.batch.stretched(sprite, at, vec2(way, 1.0) * 120.0, seat_colour(seat));
        }
    }
}

/// A custom game's options, which the match's owner sets.
fn draw_match_options(
    ui: &mut Ui,
    lobby: &Lobby,
    own: Option<SeatId>,
    offer: &LobbyOffer,
    corner: Vec2,
) -> Option<Request> {
    let may_edit =
        own.is_some() && lobby.owner() == own && !lobby.is_closed() && !lobby.is_resumed();
    let (keeper, mut request) = (lobby.seats().first()?.seat(), None);
    for (index, option) in offer.of_match.iter().enumerate() {
        let (column, row) = ((index % OPTIONS_IN_A_ROW) as f32, (index / OPTIONS_IN_A_ROW) as f32);
        let rect = Rect::new(corner.x + 215.0 * column, corner.y + OPTION_PITCH * row, 207.0, 28.0);
        let (value, next) = option.title_and_next(keeper);
        let label = format!("{}: {value}", title(&option.key));
        if !may_edit {
            ui.centred(
                &ui.shortened(&label, Style::Body, rect.w),
                rect.center(),
                Style::Body,
                FAINT,
            );
        } else if ui.button(rect, &label) {
            request = Some(Request::SetOption(SeatId(0), option.key.clone(), next.into()));
        }
    }
    request
}

fn draw_invitation(ui: &mut Ui, invitation: &str, rect: Rect) {
    ui.batch.rect(rect, WELL);
    let (advice, word) = (
        "Send this invitation to the other players:",
        ui.shortened(invitation, Style::Small, rect.w - 110.0),
    );
    ui.text(advice, rect.point() + vec2(10.0, 14.0), Style::Small, FAINT);
    ui.text(&word, rect.point() + vec2(10.0, 30.0), Style::Small, TEXT);
    if ui.button(Rect::new(rect.right() - 88.0, rect.y + 8.0, 80.0, 28.0), "Copy") {
        miniquad::window::clipboard_set(invitation);
    }
}

fn draw_start(ui: &mut Ui, lobby: &Lobby, own: Option<SeatId>, corner: Vec2) -> Option<Request> {
    let seat = own.and_then(|seat| lobby.seats().get(seat.index()));
    let Some(seat) = seat.filter(|_| !lobby.is_closed()) else {
        let text =
            if lobby.is_closed() { "Loading…" } else { "You will watch once the match starts." };
        ui.right_aligned(text, corner + vec2(0.0, 18.0), Style::Body, TEXT);
        return None;
    };
    let button = |column: f32| Rect::new(corner.x - 150.0 - 162.0 * column, corner.y, 150.0, 36.0);
    let is_ready = seat.is_ready();
    if is_ready {
        let at = corner + vec2(-330.0, 18.0);
        ui.right_aligned("It starts when every seat is taken and ready.", at, Style::Body, FAINT);
    }
    let toggles = ui.toggle(button(0.0), if is_ready { "Ready ✓" } else { "Ready" }, is_ready);
    let starts = lobby.owner() == own && ui.button(button(1.0), "Start now");
    toggles.then_some(Request::SetReady(!is_ready)).or(starts.then_some(Request::Start))
}

#[derive(Clone, Copy)]
struct Row<'a> {
    lobby: &'a Lobby,
    seat: &'a LobbySeat,
    id: SeatId,
    own: Option<SeatId>,
    offer: &'a LobbyOffer,
}

impl Row<'_> {
    fn draw(&self, ui: &mut Ui, row: Rect) -> Option<Request> {
        let (Self { lobby, seat, id, own, offer }, middle) = (*self, row.center().y);
        let (is_own, occupant) = (own == Some(id), seat.seat().occupant());
        ui.batch.rect(row, WELL);
        if is_own {
            ui.batch.frame(row, 1.0, EDGE);
        }
        let (name, state, colour) = match occupant {
            Occupant::Empty => ("Closed", "", FAINT),
            Occupant::Bot => ("Bot", "", GOOD),
            _ if seat.is_open() => ("Open", "", FAINT),
            _ if seat.is_ready() => (seat.seat().name(), "Ready", GOOD),
            _ => (seat.seat().name(), "Not ready", ACCENT),
        };
        ui.name_tag(name, vec2(row.x + 12.0, middle), 144.0, seat_colour(id));
        ui.text(state, vec2(row.x + 166.0, middle), Style::Body, colour);

        let is_settled = lobby.is_closed() || lobby.is_resumed();
        let is_owner = own.is_some() && lobby.owner() == own && !is_settled;
        let height = row.h.min(26.0);
        let button = |x: f32| Rect::new(row.x + x, middle - height / 2.0, 88.0, height);
        let may_edit = is_owner || is_own && !is_settled;
        let mut choose = |x, label: &str| {
            if !may_edit {
                ui.centred(
                    &ui.shortened(label, Style::Small, 88.0),
                    button(x).center(),
                    Style::Small,
                    FAINT,
                );
            }
            may_edit && ui.button(button(x), label)
        };
        let teams = offer.teams.unwrap_or(lobby.seats().len() as u16);
        let team = offer.teams.map_or(seat.seat().team(), |teams| seat.seat().team() % teams);
        if choose(348.0, &format!("Team {team}")) {
            return Some(Request::SetTeam(id, team.wrapping_add(1) % teams));
        }
        // A bot is always ready, so its second option lies where a player's readiness is shown.
        for (option, x) in
            offer.of_seats.iter().zip([252.0, 156.0]).filter(|(it, _)| it.applies_to(seat.seat()))
        {
            let (title, next) = option.title_and_next(seat.seat());
            if choose(x, title) {
                return Some(Request::SetOption(id, option.key.clone(), next.into()));
            }
        }
        let (label, request) = match occupant {
            Occupant::Empty => ("Open", Request::SetOccupant(id, Occupant::Player)),
            _ if seat.identity().is_some() => ("Kick", Request::Kick(id)),
            Occupant::Player => ("Add bot", Request::SetOccupant(id, Occupant::Bot)),
            _ => ("Close", Request::SetOccupant(id, Occupant::Empty)),
        };
        (is_owner && !is_own && ui.button(button(444.0), label)).then_some(request)
    }
}
