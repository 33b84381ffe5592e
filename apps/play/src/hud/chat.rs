//! Chat, and news of the other players.

use std::collections::VecDeque;

use macroquad::prelude::*;
use tercio::net::{Event, Request, Spectator};
use tercio::{LeaveReason, SeatId};

use crate::ui::theme::*;
use crate::ui::{Input, Style, Ui, forms};

/// The protocol's limit.
const MAX_LINE_BYTES: usize = 512;
/// More spectators than this are counted, not named.
const MAX_NAMED: usize = 4;
const MAX_LINES: usize = 100;
const SHOWN_SECONDS: f64 = 12.0;
const FIELD: &str = "chat";
const ROW: f32 = 20.0;
const SPEED: &str = "Speed: ×";

#[derive(Default)]
pub struct Chat {
    /// The newest first, each with its colour and time.
    lines: VecDeque<(String, Color, f64)>,
    /// What is being typed, and whether it is for the team alone.
    draft: Option<(String, bool)>,
    /// Whether the field has been drawn. Until then, the key that opened it is still about.
    has_field: bool,
}

impl Chat {
    pub fn add(&mut self, text: String, colour: Color, now: f64) {
        self.lines.push_front((text, colour, now));
        self.lines.truncate(MAX_LINES);
    }

    pub fn handle_event(&mut self, event: &Event, name: impl Fn(SeatId) -> String, now: f64) {
        let (text, colour) = match event {
            Event::Chat { from, team_only, text, .. } => {
                let speaker = from.map_or("A spectator".into(), &name);
                let audience = if *team_only { " (team)" } else { "" };
                let colour = from.map_or(TEXT.to_vec(), |seat| seat_colour(seat).to_vec());
                (
                    format!("{speaker}{audience}: {text}"),
                    Color::from_vec(colour.lerp(Vec4::ONE, 0.5)),
                )
            }
            Event::Paused(seat) => (format!("{} paused.", name(*seat)), FAINT),
            Event::Speed(permille) => {
                self.lines.retain(|(text, colour, _)| *colour != FAINT || !text.starts_with(SPEED));
                (format!("{SPEED}{}", f64::from(*permille) / 1000.0), FAINT)
            }
            Event::Away(seat) => (format!("Play goes on without {}.", name(*seat)), ACCENT),
            Event::Retired(seat) => (format!("{} is out, and only watches.", name(*seat)), FAINT),
            Event::Spectators(spectators) => (who_watches(spectators), FAINT),
            Event::KeptBehind(ms) => {
                (format!("You watch {} s behind until the match ends.", ms.div_ceil(1_000)), ACCENT)
            }
            Event::Missed(count) => (format!("{count} messages came too fast to be shown."), FAINT),
            Event::Left(seat, LeaveReason::Desynced) => {
                (format!("{} was dropped for desyncing too often.", name(*seat)), ACCENT)
            }
            Event::Left(seat, LeaveReason::Removed) => {
                (format!("{} was removed by the relay's operator.", name(*seat)), ACCENT)
            }
            Event::Left(seat, _) => (format!("{} left.", name(*seat)), ACCENT),
            Event::Returned(seat) => (format!("{} is back.", name(*seat)), GOOD),
            Event::TookSeat { name, .. } => (format!("{name} takes over from a bot."), GOOD),
            Event::HostChanged { host, .. } => (format!("{} hosts now.", name(*host)), ACCENT),
            Event::MatchNotFound(_) => {
                ("The interrupted match is gone. You can continue it from its replay.".into(), BAD)
            }
            Event::Expired(_) => ("A command came too late, and was dropped.".into(), BAD),
            Event::Desync(_) => ("The players' states differ.".into(), BAD),
            Event::Repaired => ("This player's state was put right.".into(), GOOD),
            Event::Denied(why) => (sentence(why.clone()), BAD),
            _ => return,
        };
        self.add(text, colour, now);
    }

    /// Opens the field on Enter, and takes the keyboard while a line is typed.
    pub fn take_keys(&mut self, input: &mut Input) {
        if self.draft.is_none() && input.take_key(KeyCode::Enter) {
            (self.draft, self.has_field) = (Some((String::new(), input.shift)), false);
        } else if self.draft.is_some() {
            input.down.clear();
            self.draft.take_if(|_| input.key.take() == Some(KeyCode::Escape));
        }
    }

    /// Draws the field. Returns the line once it is sent.
    fn draw_field(&mut self, form: &mut egui::Ui, hint: &str) -> Option<Request> {
        let (text, _) = self.draft.as_mut()?;
        let field = form
            .add(forms::field(text, hint).id(egui::Id::new(FIELD)).desired_width(f32::INFINITY));
        text.truncate(text.floor_char_boundary(MAX_LINE_BYTES));
        let (text, is_team) = self.draft.take_if(|_| forms::is_entered(&field))?;
        let text = Some(text.replace(char::is_control, " ")).filter(|it| !it.trim().is_empty())?;
        Some(if is_team { Request::TeamChat(text) } else { Request::Chat(text) })
    }

    /// Draws all lines with a field below them, as the lobby has it.
    pub fn draw_in_form(&mut self, form: &mut egui::Ui, height: f32) -> Option<Request> {
        let lines = egui::ScrollArea::vertical()
            .id_salt(FIELD)
            .max_height(height - 48.0)
            .auto_shrink(false)
            .stick_to_bottom(true);
        egui::Frame::new().fill(forms::colour(WELL)).inner_margin(6).show(form, |form| {
            form.spacing_mut().item_spacing.y = 2.0;
            lines.show(form, |form| {
                self.lines.iter().rev().for_each(|(text, colour, _)| {
                    drop(form.colored_label(forms::colour(*colour), text))
                })
            });
        });
        self.draft.get_or_insert_default();
        let request = self.draw_field(form, "Type here to chat");
        if request.is_some() {
            form.memory_mut(|it| it.request_focus(egui::Id::new(FIELD)));
        }
        request
    }

    /// Shuts the lobby's field, which would keep the keyboard from the match.
    pub fn close_field(&mut self) {
        self.draft = None;
    }

    /// Draws the latest lines over the field of play, upward from the bottom of `rect`.
    pub fn draw(&mut self, ui: &mut Ui, rect: Rect) -> Option<Request> {
        let field = Rect { y: rect.bottom() - 28.0, h: 28.0, ..rect };
        self.draw_lines(ui, Rect { h: rect.h - field.h, ..rect });
        let hint = if self.draft.as_ref()?.1 { "To your team" } else { "To everyone" };
        ui.panel(field);
        let (gui, id) = (ui.gui(), egui::Id::new(FIELD));
        if std::mem::replace(&mut self.has_field, true) {
            gui.memory_mut(|it| it.request_focus(id));
        }
        let area = egui::Area::new(id.with("area")).fixed_pos([field.x, field.y]).fade_in(false);
        area.show(&gui, |form| {
            form.set_width(field.w);
            self.draw_field(form, hint)
        })
        .inner
    }

    fn draw_lines(&self, ui: &mut Ui, rect: Rect) {
        let mut y = rect.bottom() - ROW - 4.0;
        for (text, colour, said) in &self.lines {
            if self.draft.is_none() && ui.now > said + SHOWN_SECONDS {
                return;
            }
            for line in ui.wrapped(text, Style::Body, rect.w - 16.0).into_iter().rev() {
                if y < rect.y {
                    return;
                }
                let strip = Rect::new(rect.x, y, ui.width(line, Style::Body) + 16.0, ROW);
                ui.batch.rect(strip, WELL.with_alpha(0.75));
                ui.text(line, vec2(rect.x + 8.0, y + ROW / 2.0), Style::Body, *colour);
                y -= ROW;
            }
        }
    }
}

pub fn who_watches(spectators: &[Spectator]) -> String {
    let named = spectators.iter().take(MAX_NAMED).map(|it| {
        let how = if it.delay_ms() == 0 { "live" } else { "delayed" };
        format!("{} ({how})", it.name().unwrap_or("somebody"))
    });
    let names = named.collect::<Vec<_>>().join(", ");
    match spectators.len() {
        0 => "Nobody watches.".into(),
        1..=MAX_NAMED => format!("Watching: {names}."),
        all => {
            let live = spectators.iter().filter(|it| it.delay_ms() == 0).count();
            format!("{all} watch, {live} of them live.")
        }
    }
}
