//! What a custom game shows a player, and the player's answers.

use std::ffi::c_char;

use TercioWidgetKind::*;
use tercio::rts::{Command, Widget};

use super::TercioRts;
use super::commands::give;
use crate::boundary::handle::lock;
use crate::boundary::{OutArray, StringPool, TercioSeatId, narrow, records, text};
use crate::status::{TercioStatus, bad_argument, guard, present};

/// What a widget is.
#[repr(u32)]
pub enum TercioWidgetKind {
    /// `text` is a line to show.
    TERCIO_WIDGET_MESSAGE = 1,
    /// `text` is a title. `detail` has a line for each row, with tabs between its cells. The first row
    /// has the columns' titles.
    TERCIO_WIDGET_SCOREBOARD = 2,
    /// `text` is the label of a timer that runs out at `end_tick`.
    TERCIO_WIDGET_COUNTDOWN = 3,
    /// `text` is a label, and `detail` a hint.
    TERCIO_WIDGET_BUTTON = 4,
    /// `text` is a question, and `detail` has a line for each answer.
    TERCIO_WIDGET_CHOICE = 5,
}

/// One part of a custom game's interface. Its texts are untrusted, and have the players' names in them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioWidget {
    /// Its sizeof.
    pub size: u32,
    /// A `TercioWidgetKind`.
    pub kind: u32,
    /// What `tercio_rts_press` takes for a button or a choice. It is empty for a message.
    pub name: *const c_char,
    /// Its main text.
    pub text: *const c_char,
    /// Its other texts. It may be empty.
    pub detail: *const c_char,
    /// The tick at which a message or a countdown goes, or 0.
    pub end_tick: u32,
}

records!(TercioWidget);

fn joined(texts: &[String], separator: &str) -> String {
    texts.iter().map(|it| it.replace(['\t', '\n'], " ")).collect::<Vec<_>>().join(separator)
}

fn record(name: &str, widget: Widget, texts: &mut StringPool) -> Option<TercioWidget> {
    let (kind, text, detail, end_tick) = match widget {
        Widget::Message { text, until } => (TERCIO_WIDGET_MESSAGE, text, String::new(), until),
        Widget::Scoreboard { title, rows } => {
            let rows: Vec<_> = rows.iter().map(|row| joined(row, "\t")).collect();
            (TERCIO_WIDGET_SCOREBOARD, title, rows.join("\n"), 0)
        }
        Widget::Countdown { label, ends_at } => {
            (TERCIO_WIDGET_COUNTDOWN, label, String::new(), ends_at)
        }
        Widget::Button { label, hint, .. } => (TERCIO_WIDGET_BUTTON, label, hint, 0),
        Widget::Choice { prompt, answers, .. } => {
            (TERCIO_WIDGET_CHOICE, prompt, joined(&answers, "\n"), 0)
        }
        _ => return None,
    };
    let [name, text, detail] = [name, &text, &detail].map(|it| texts.lend(it));
    Some(TercioWidget { size: 0, kind: kind as u32, name, text, detail, end_tick })
}

/// Lists what a custom game shows the viewer. The texts are valid until the next call of this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_widgets(
    rts: *const TercioRts,
    out: *mut TercioWidget,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let (out, mut rts, mut texts) =
            (OutArray::new(out, capacity, count)?, lock(rts)?, StringPool::default());
        let result = rts.read(|session, view, _| {
            let start = present(session.runner())?.start();
            out.put(view.widgets().filter_map(|it| {
                record(it.name().unwrap_or_default(), it.with_names(start), &mut texts)
            }))
        });
        rts.widget_texts = texts;
        result
    })
}

/// Presses a button, with an `answer` of -1, or answers a choice with the index of one of its answers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_press(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    name: *const c_char,
    answer: i32,
) -> TercioStatus {
    give(rts, seat, || {
        let answer = (answer != -1).then(|| narrow(answer, "answer")).transpose()?;
        Ok(Command::Press { name: text(name, "name")?.to_owned(), answer })
    })
}

/// Passes a line of chat that starts with `-` to a custom game. It does not show it to the players.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_say(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    line: *const c_char,
) -> TercioStatus {
    give(rts, seat, || {
        Command::from_chat(text(line, "line")?)
            .ok_or_else(|| bad_argument("`line` must start with `-`"))
    })
}
