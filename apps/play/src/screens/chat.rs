//! Chat, and news of the other players.

use std::collections::VecDeque;

use macroquad::prelude::*;
use tercio::net::{Event, Request, Spectator};
use tercio::{LeaveReason, SeatId};

use crate::ui::theme::*;
use crate::ui::{Style, Ui};

/// The protocol's limit.
const MAX_LINE_BYTES: usize = 512;
/// More spectators than this are counted, not named.
const MAX_NAMED: usize = 4;
const MAX_LINES: usize = 12;
const SHOWN_SECONDS: f64 = 12.0;
const ROW: f32 = 20.0;
const SPEED: &str = "Speed: ×";

#[derive(Default)]
pub struct Chat {
    /// The newest first, each with its colour and time.
    lines: VecDeque<(String, Color, f64)>,
    /// What is being typed, and whether it is for the team alone.
    draft: Option<(String, bool)>,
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
            Event::Left(seat, _) => (format!("{} left.", name(*seat)), ACCENT),
            Event::Returned(seat) => (format!("{} is back.", name(*seat)), GOOD),
            Event::TookSeat { name, .. } => (format!("{name} takes over from a bot."), GOOD),
            Event::HostChanged { host, .. } => (format!("{} hosts now.", name(*host)), ACCENT),
            Event::MatchNotFound(_) => ("The interrupted match could not be found.".into(), BAD),
            Event::Expired(_) => ("A command came too late, and was dropped.".into(), BAD),
            Event::Desync(_) => ("The players' states differ.".into(), BAD),
            Event::Repaired => ("This player's state was put right.".into(), GOOD),
            Event::Denied(why) => (title(why), BAD),
            _ => return,
        };
        self.add(text, colour, now);
    }

    /// Takes the keyboard while a line is typed. Returns the line once it is sent.
    pub fn take_keys(&mut self, ui: &mut Ui) -> Option<Request> {
        let input = &mut ui.input;
        let Some((draft, _)) = &mut self.draft else {
            self.draft = input.take_key(KeyCode::Enter).then(|| (String::new(), input.shift));
            return None;
        };
        input.has_keyboard = false;
        draft.push_str(&input.typed);
        draft.truncate(draft.floor_char_boundary(MAX_LINE_BYTES));
        match input.key.take()? {
            KeyCode::Backspace => _ = draft.pop(),
            KeyCode::Escape => self.draft = None,
            KeyCode::Enter => {
                let (text, is_team) =
                    self.draft.take().filter(|(text, _)| !text.trim().is_empty())?;
                return Some(if is_team { Request::TeamChat(text) } else { Request::Chat(text) });
            }
            _ => {}
        }
        None
    }

    /// Draws upward from the bottom of `rect`. Old lines are hidden, unless `stays` is set.
    pub fn draw(&self, ui: &mut Ui, rect: Rect, stays: bool) {
        let field = Rect { y: rect.bottom() - 28.0, h: 28.0, ..rect };
        let at = vec2(field.x + 8.0, field.center().y);
        if let Some((draft, is_team)) = &self.draft {
            ui.batch.rect(field, WELL);
            ui.batch.frame(field, 1.0, ACCENT);
            let prompt =
                ui.text(if *is_team { "Team: " } else { "All: " }, at, Style::Body, ACCENT);
            let end =
                ui.wrapped(draft, Style::Body, field.w - prompt - 24.0).pop().unwrap_or_default();
            ui.text(&format!("{end}|"), at + vec2(prompt, 0.0), Style::Body, TEXT);
        } else if stays {
            ui.text("Press Enter to chat.", at, Style::Body, FAINT);
        }
        let mut y = field.y - ROW - 4.0;
        for (text, colour, said) in &self.lines {
            if !stays && self.draft.is_none() && ui.now > said + SHOWN_SECONDS {
                return;
            }
            for line in ui.wrapped(text, Style::Body, rect.w - 16.0).into_iter().rev() {
                if y < rect.y {
                    return;
                }
                let strip = Rect::new(rect.x, y, ui.width(line, Style::Body) + 16.0, ROW);
                ui.batch.rect(strip, WELL.with_alpha(0.75));
                ui.text(line, vec2(at.x, y + ROW / 2.0), Style::Body, *colour);
                y -= ROW;
            }
        }
    }
}

fn who_watches(spectators: &[Spectator]) -> String {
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
