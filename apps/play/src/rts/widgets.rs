//! What a custom game shows: its goal, messages, scoreboards, countdowns, buttons and choices.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::{Command, TICK_RATE, View, Widget};
use tercio_common::escape;

use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const MARGIN: f32 = 8.0;
const ROW: f32 = 19.0;
const BUTTON_SIZE: Vec2 = vec2(210.0, 30.0);
const MAX_COLUMN_WIDTH: f32 = 150.0;
const MESSAGE_WIDTH: f32 = 560.0;
const CHOICE_WIDTH: f32 = 520.0;
/// How long the goal stands at the start of a match.
const GOAL_TICKS: u32 = 15 * TICK_RATE as u32;
/// An answered choice is hidden for this long, while the answer is on its way.
const ANSWER_SECONDS: f64 = 2.0;

#[derive(Default)]
pub struct Widgets {
    /// The choice that was last answered, and when.
    answered: Option<(Widget, f64)>,
    /// The number of the next line of the script's log.
    next_line: u64,
}

impl Widgets {
    /// Buttons stand below the first of `corners`, scoreboards and countdowns below the second, and the rest in
    /// the middle of `area`. Returns what a click asks for.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        (start, goal): (&Start, &str),
        area: Rect,
        corners: [Vec2; 2],
    ) -> Option<Command> {
        let (mut right, mut left, mut pressed) = (corners[1].y, corners[0].y, None);
        // A watcher has a row of buttons at the top.
        let mut middle = vec2(area.center().x, corners[0].y + 12.0);
        if view.tick() < GOAL_TICKS {
            middle.y += message(ui, view.script().map_or("", |it| it.title()), middle, ACCENT);
            middle.y += message(ui, goal, middle, ACCENT);
        }
        self.answered.take_if(|(_, when)| ui.now > *when + ANSWER_SECONDS);
        let mut open_choice = None;
        for widget in view.widgets().map(|it| it.with_names(start)) {
            let corner = vec2(corners[1].x, right);
            match &widget {
                Widget::Scoreboard { title, rows } => {
                    right += scoreboard(ui, title, rows, corner) + MARGIN
                }
                Widget::Countdown { label, ends_at } => {
                    let seconds = ends_at.saturating_sub(view.tick()).div_ceil(TICK_RATE.into());
                    right +=
                        scoreboard(ui, &format!("{label}  {}", clock(seconds.into())), &[], corner)
                            + MARGIN;
                }
                Widget::Button { name, label, hint } => {
                    let rect = Rect::new(corners[0].x, left, BUTTON_SIZE.x, BUTTON_SIZE.y);
                    left += BUTTON_SIZE.y + 4.0;
                    if button(ui, rect, label, hint) {
                        pressed = Some(Command::Press { name: name.clone(), answer: None });
                    }
                }
                Widget::Message { text, .. } => middle.y += message(ui, text, middle, TEXT),
                _ if self.answered.as_ref().is_some_and(|(it, _)| *it == widget) => {}
                _ => open_choice = open_choice.or(Some(widget)),
            }
        }
        if let Some(widget @ Widget::Choice { name, prompt, answers }) = &open_choice
            && let answer @ Some(_) = choice(ui, prompt, answers, area)
        {
            self.answered = Some((widget.clone(), ui.now));
            pressed = Some(Command::Press { name: name.clone(), answer });
        }
        pressed
    }

    /// Prints the script's new lines on the terminal.
    pub fn print_log(&mut self, view: &View<'_>) {
        let first = self.next_line;
        for line in view.script_log().filter(|line| line.number >= first) {
            let time = clock((line.tick / u32::from(TICK_RATE)).into());
            crate::say(format_args!("[{time}] {}", escape::line(line.text)));
            self.next_line = line.number.saturating_add(1);
        }
    }
}

/// Returns its height.
fn message(ui: &mut Ui, text: &str, at: Vec2, colour: Color) -> f32 {
    let lines = ui.wrapped(text, Style::Body, MESSAGE_WIDTH);
    for (row, line) in lines.iter().enumerate() {
        ui.notice(line.trim_end(), at + vec2(0.0, 28.0 * row as f32), colour);
    }
    28.0 * lines.len() as f32
}

/// Draws a table whose top right is `corner`, and returns its height.
fn scoreboard(ui: &mut Ui, title: &str, rows: &[Vec<String>], corner: Vec2) -> f32 {
    let column_width = |column| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells
            .map(|cell: &String| ui.width(cell, Style::Small))
            .fold(0.0, f32::max)
            .min(MAX_COLUMN_WIDTH)
            + 16.0
    };
    let widths: Vec<_> =
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(column_width).collect();
    let title = ui.shortened(title, Style::Body, 2.0 * MAX_COLUMN_WIDTH);
    let width =
        (widths.iter().sum::<f32>() + 4.0).max(ui.width(&title, Style::Body) + 20.0).max(170.0);
    let rect = Rect::new(corner.x - width, corner.y, width, 30.0 + ROW * rows.len() as f32);
    ui.panel(rect);
    ui.text(&title, rect.point() + vec2(10.0, 15.0), Style::Body, ACCENT);
    for (number, row) in rows.iter().enumerate() {
        let (y, colour) =
            (rect.y + 35.0 + ROW * number as f32, if number == 0 { FAINT } else { TEXT });
        let mut x = rect.right() - widths.iter().sum::<f32>() - 10.0;
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let cell = ui.shortened(cell, Style::Small, MAX_COLUMN_WIDTH + 8.0);
            x += width;
            match column {
                0 => _ = ui.text(&cell, vec2(rect.x + 10.0, y), Style::Small, colour),
                _ => ui.right_aligned(&cell, vec2(x, y), Style::Small, colour),
            }
        }
    }
    rect.h
}

fn button(ui: &mut Ui, rect: Rect, label: &str, hint: &str) -> bool {
    let lines = ui.wrapped(hint, Style::Small, 260.0);
    if ui.hovers(rect) && !lines.is_empty() {
        let tip = Rect::new(rect.right() + 4.0, rect.y, 280.0, 12.0 + 17.0 * lines.len() as f32);
        ui.panel(tip);
        for (row, line) in lines.into_iter().enumerate() {
            ui.text(line, tip.point() + vec2(10.0, 15.0 + 17.0 * row as f32), Style::Small, TEXT);
        }
    }
    ui.button(rect, label)
}

/// Many answers stand in several columns. Returns the index of the one that is clicked.
fn choice(ui: &mut Ui, prompt: &str, answers: &[String], area: Rect) -> Option<u16> {
    let lines = ui.wrapped(prompt, Style::Strong, CHOICE_WIDTH - 32.0);
    let (top, columns) = (24.0 + 22.0 * lines.len() as f32, answers.len().div_ceil(8).max(1));
    let height = top + 36.0 * answers.len().div_ceil(columns) as f32 + 10.0;
    let rect = Rect::new(
        area.center().x - CHOICE_WIDTH / 2.0,
        area.bottom() - height - 40.0,
        CHOICE_WIDTH,
        height,
    );
    ui.sheet(rect);
    for (row, line) in lines.into_iter().enumerate() {
        ui.centred(
            line,
            vec2(rect.center().x, rect.y + 24.0 + 22.0 * row as f32),
            Style::Strong,
            ACCENT,
        );
    }
    let (pitch, mut chosen) = ((CHOICE_WIDTH - 26.0) / columns as f32, None);
    for (index, answer) in answers.iter().enumerate() {
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        let place =
            Rect::new(rect.x + 16.0 + pitch * column, rect.y + top + 36.0 * row, pitch - 6.0, 30.0);
        chosen = chosen.or(ui.button(place, answer).then_some(index as u16));
    }
    chosen
}
