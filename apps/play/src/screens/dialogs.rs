//! The menu, the list of controls, and the result.

use std::collections::BTreeSet;

use macroquad::prelude::*;
use tercio::net::{Ending, Failure};
use tercio::session::Status;
use tercio::{EndReason, Occupant, Outcome, SeatId, SeatResult, Start};

use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const COMMON_CONTROLS: &[(&str, &str)] = &[
    ("Enter", "Chat. With Shift, to the team"),
    ("F9, +, −", "Pause, faster, slower"),
    ("F3", "Latency, stalls and rollbacks"),
    ("Esc, F11", "Menu, full screen"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Menu,
    Controls,
    Result,
}

/// What a dialog's button stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Close,
    Controls,
    Resign,
    Again,
    Watch,
    Quit,
}

fn offered<const N: usize>(choices: [(bool, Choice, &str); N]) -> Vec<(Choice, &str)> {
    let offered = choices.into_iter().filter(|(is_offered, ..)| *is_offered);
    offered.map(|(_, choice, label)| (choice, label)).collect()
}

/// The result of a match, or why this player could not go on with it.
pub fn ending(
    ui: &mut Ui,
    status: &Status,
    start: Option<&Start>,
    is_skirmish: bool,
) -> Option<Choice> {
    let choices = offered([
        (true, Choice::Close, "See the field"),
        (status.replay_path.is_some(), Choice::Watch, "Watch the replay"),
        (is_skirmish, Choice::Again, "Play again"),
        (true, Choice::Quit, "Quit"),
    ]);
    let heading = if status.lobby.is_some() { "Disconnected" } else { "Cannot join" };
    match (&status.ending, start) {
        (Some(Ending::Finished(verdict)), Some(start)) => {
            result(ui, (verdict.outcome(), start), status.seat, &choices)
        }
        (Some(Ending::Failed(Failure::NoMajority)), _) => {
            failure(ui, "Abandoned", "too few players are within reach; the replay is a saved game")
        }
        (Some(Ending::Failed(cause)), _) => failure(ui, heading, &cause.to_string()),
        _ => failure(ui, heading, "the match is over"),
    }
}

pub fn menu(ui: &mut Ui, can_resign: bool, is_skirmish: bool) -> Option<Choice> {
    let choices = &offered([
        (true, Choice::Close, "Back"),
        (true, Choice::Controls, "Controls"),
        (can_resign, Choice::Resign, "Resign"),
        (is_skirmish, Choice::Again, "Start again"),
        (true, Choice::Quit, "Quit"),
    ]);
    let rect = ui.dialog(vec2(280.0, 96.0 + 46.0 * choices.len() as f32));
    ui.centred("Tercio", vec2(rect.center().x, rect.y + 42.0), Style::Title, ACCENT);
    buttons(ui, choices, Rect::new(rect.x + 24.0, rect.y + 80.0, 232.0, 36.0), vec2(0.0, 46.0))
}

fn buttons(ui: &mut Ui, choices: &[(Choice, &str)], first: Rect, step: Vec2) -> Option<Choice> {
    let mut chosen = None;
    for (index, &(choice, label)) in choices.iter().enumerate() {
        chosen = chosen.or(ui.button(first.offset(step * index as f32), label).then_some(choice));
    }
    chosen
}

/// A row of buttons at the foot of a dialog.
fn foot(ui: &mut Ui, rect: Rect, choices: &[(Choice, &str)]) -> Option<Choice> {
    let left = rect.center().x - 77.0 * choices.len() as f32 + 5.0;
    buttons(ui, choices, Rect::new(left, rect.bottom() - 56.0, 144.0, 36.0), vec2(154.0, 0.0))
}

pub fn controls(ui: &mut Ui, of_game: &[(&str, &str)]) -> Option<Choice> {
    let rows = of_game.len() + COMMON_CONTROLS.len();
    let rect = ui.dialog(vec2(700.0, 150.0 + 25.0 * rows as f32));
    ui.centred("Controls", vec2(rect.center().x, rect.y + 42.0), Style::Title, ACCENT);
    for (row, (keys, action)) in of_game.iter().chain(COMMON_CONTROLS).enumerate() {
        let at = rect.point() + vec2(190.0, 92.0 + 25.0 * row as f32);
        ui.right_aligned(keys, at, Style::Body, ACCENT);
        ui.text(action, at + vec2(20.0, 0.0), Style::Body, TEXT);
    }
    foot(ui, rect, &[(Choice::Close, "Back")])
}

fn failure(ui: &mut Ui, heading: &str, cause: &str) -> Option<Choice> {
    trouble(ui, heading, &title(cause), &[(Choice::Quit, "Quit")])
}

fn trouble(ui: &mut Ui, heading: &str, cause: &str, choices: &[(Choice, &str)]) -> Option<Choice> {
    let lines: Vec<_> = ui.wrapped(cause, Style::Body, 560.0).into_iter().take(12).collect();
    let rect = ui.dialog(vec2(620.0, 160.0 + 22.0 * lines.len() as f32));
    ui.centred(heading, vec2(rect.center().x, rect.y + 42.0), Style::Title, BAD);
    for (row, line) in lines.into_iter().enumerate() {
        ui.centred(
            line,
            vec2(rect.center().x, rect.y + 92.0 + 22.0 * row as f32),
            Style::Body,
            TEXT,
        );
    }
    foot(ui, rect, choices)
}

/// Who won, in a line.
pub fn summary(outcome: &Outcome, start: &Start) -> String {
    let seats = (0..).map(SeatId).zip(outcome.seats());
    let winners = seats.filter(|(_, seat)| seat.result() == SeatResult::Won);
    let names: Vec<_> = winners.map(|(id, _)| seat_name(start, id)).collect();
    match outcome.end() {
        _ if names.len() == 1 => format!("Winner: {}", names[0]),
        _ if !names.is_empty() => format!("Winners: {}", names.join(", ")),
        Some(EndReason::Victory) => "Nobody has won".into(),
        Some(reason) => format!("Ended: {reason}"),
        None => "The match was not played to its end".into(),
    }
}

fn result(
    ui: &mut Ui,
    (outcome, start): (&Outcome, &Start),
    own: Option<SeatId>,
    choices: &[(Choice, &str)],
) -> Option<Choice> {
    if let Some(fault) = outcome.fault() {
        return trouble(ui, "The script failed", fault, choices);
    }
    let seats = (0..).map(SeatId).zip(outcome.seats()).zip(start.seats());
    let seats: Vec<_> =
        seats.filter(|(_, it)| it.occupant() != Occupant::Empty).map(|(it, _)| it).collect();
    let columns: BTreeSet<_> =
        seats.iter().flat_map(|(_, seat)| seat.statistics().keys()).collect();
    let pitch = ((ui.size.y - 230.0) / seats.len() as f32).min(28.0);
    let widths: Vec<_> =
        columns.iter().map(|name| ui.width(&title(name), Style::Small).max(40.0) + 26.0).collect();
    let width = (240.0 + widths.iter().sum::<f32>()).max(660.0);
    let rect = ui.dialog(vec2(width, 210.0 + pitch * seats.len() as f32));
    let (heading, colour) =
        match own.and_then(|seat| outcome.seats().get(seat.index())).map(|it| it.result()) {
            Some(SeatResult::Won) => ("Victory", ACCENT),
            Some(SeatResult::Lost) => ("Defeat", BAD),
            Some(SeatResult::Drew) => ("Draw", TEXT),
            _ => ("The match is over", TEXT),
        };
    ui.centred(heading, vec2(rect.center().x, rect.y + 42.0), Style::Title, colour);
    let summary = ui.shortened(&summary(outcome, start), Style::Body, width - 48.0);
    ui.centred(&summary, vec2(rect.center().x, rect.y + 78.0), Style::Body, FAINT);
    let row_y = |row: usize| rect.y + 142.0 + pitch * row as f32;
    for (row, (id, _)) in seats.iter().enumerate() {
        ui.name_tag(
            &seat_name(start, *id),
            vec2(rect.x + 28.0, row_y(row)),
            190.0,
            seat_colour(*id),
        );
    }
    let mut x = rect.right() - 28.0 - widths.iter().sum::<f32>();
    for (&name, width) in columns.iter().zip(widths) {
        x += width;
        ui.right_aligned(&title(name), vec2(x, rect.y + 116.0), Style::Small, FAINT);
        for (row, (_, seat)) in seats.iter().enumerate() {
            let value = seat.statistics().get(name).map(i64::to_string).unwrap_or_default();
            ui.right_aligned(&value, vec2(x, row_y(row)), Style::Body, TEXT);
        }
    }
    foot(ui, rect, choices)
}
