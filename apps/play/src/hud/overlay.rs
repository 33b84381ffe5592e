//! The figures of the link and the frame, and a skirmish's choice of mode and link.

use std::collections::VecDeque;
use std::time::Duration;

use macroquad::prelude::*;
use tercio::net::{Report, SyncMode};
use tercio::session::Status;

use crate::ui::theme::*;
use crate::ui::{Style, Ui};

pub const WIDTH: f32 = 272.0;
const INNER: f32 = WIDTH - 24.0;
/// The graph has this many columns, each for [`COLUMN_SECONDS`].
const COLUMNS: usize = 62;
const COLUMN_SECONDS: f64 = 0.15;
const MODES: [(SyncMode, &str); 3] = [
    (SyncMode::Lockstep, "Lockstep"),
    (SyncMode::Rollback, "Rollback"),
    (SyncMode::State, "State"),
];
const LINKS: [(&str, &str); 4] = [
    ("None", ""),
    ("Near", "delay=15,jitter=2"),
    ("Far", "delay=45,jitter=8,loss=1%"),
    ("Bad", "delay=80,jitter=30,loss=8%,burst=3"),
];

fn mode_name(sync: SyncMode) -> &'static str {
    MODES.iter().find(|(mode, _)| *mode == sync).map_or("", |(_, name)| name)
}

/// What the overlay can change between one skirmish and the next.
#[derive(Clone)]
pub struct Conditions {
    pub sync: SyncMode,
    pub link: Option<String>,
}

pub enum Choice {
    Restart(Conditions),
    CutLink,
}

/// What a frame cost, in milliseconds.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub simulating: f32,
    /// Building the picture, without the graphics driver's work.
    pub drawing: f32,
    /// From one frame to the next.
    pub whole: f32,
    pub units: usize,
}

struct Column {
    began: f64,
    /// The figures when it began.
    report: Report,
    latency_ms: u64,
}

#[derive(Default)]
pub struct Overlay {
    pub is_open: bool,
    /// The mean over the last second.
    pub cost: Cost,
    sum: Cost,
    frames: f32,
    columns: VecDeque<Column>,
    latest_ms: Option<u64>,
}

impl Overlay {
    /// Adds a frame's cost. Returns whether the mean is new.
    pub fn count_frame(&mut self, cost: Cost) -> bool {
        let sum = &mut self.sum;
        sum.simulating += cost.simulating;
        sum.drawing += cost.drawing;
        sum.whole += cost.whole;
        self.frames += 1.0;
        if sum.whole < 1000.0 {
            return false;
        }
        let [simulating, drawing, whole] =
            [sum.simulating, sum.drawing, sum.whole].map(|ms| ms / self.frames);
        (self.cost, self.sum, self.frames) =
            (Cost { simulating, drawing, whole, ..cost }, Cost::default(), 0.0);
        true
    }

    pub fn observe(&mut self, now: f64, report: &Report, latency: Option<Duration>) {
        if self.columns.back().is_none_or(|last| now >= last.began + COLUMN_SECONDS) {
            self.columns.push_back(Column { began: now, report: report.clone(), latency_ms: 0 });
            self.columns.drain(..self.columns.len().saturating_sub(COLUMNS + 1));
        }
        if let Some((latency, column)) = latency.zip(self.columns.back_mut()) {
            let ms = latency.as_millis() as u64;
            (self.latest_ms, column.latency_ms) = (Some(ms), column.latency_ms.max(ms));
        }
    }

    pub fn draw(
        &self,
        ui: &mut Ui,
        status: &Status,
        skirmish: Option<&Conditions>,
    ) -> Option<Choice> {
        let (rows, has_link) = (self.rows(status), status.settings.is_some());
        let height = 16.0
            + 19.0 * rows.len() as f32
            + 78.0 * f32::from(has_link)
            + skirmish.map_or(0.0, |it| if it.link.is_some() { 136.0 } else { 106.0 });
        let rect = Rect::new(ui.size.x - WIDTH, 38.0, WIDTH - 4.0, height);
        ui.panel(rect);
        let mut at = rect.point() + vec2(10.0, 8.0);
        if has_link {
            self.draw_graph(ui, Rect::new(at.x, at.y + 2.0, INNER, 68.0));
            at.y += 78.0;
        }
        for (name, value, colour) in rows {
            ui.text(name, at + vec2(0.0, 9.0), Style::Small, colour);
            ui.right_aligned(&value, at + vec2(INNER, 9.0), Style::Small, TEXT);
            at.y += 19.0;
        }
        draw_choices(ui, at + vec2(0.0, 8.0), skirmish?)
    }

    fn rows(&self, status: &Status) -> Vec<(&'static str, String, Color)> {
        let (report, Cost { simulating, drawing, whole, units }) = (&status.report, self.cost);
        let ms = |ms: Option<u64>| ms.map_or("–".into(), |ms| ms.to_string());
        let rate = |bytes: fn(&Report) -> u64| {
            let (first, last) = self.columns.front().zip(self.columns.back())?;
            let sent = bytes(&last.report).saturating_sub(bytes(&first.report)) as f64;
            Some(sent / 1000.0 / (last.began - first.began).max(1.0))
        };
        let [up, down] =
            [rate(|it| it.bytes_up), rate(|it| it.bytes_down)].map(Option::unwrap_or_default);
        let mut rows = Vec::new();
        if let Some(settings) = &status.settings {
            let mode = match settings.sync {
                SyncMode::State => "State, from a referee".into(),
                sync if status.delay_ticks == 0 => mode_name(sync).into(),
                sync => format!("{}, delay of {} ticks", mode_name(sync), status.delay_ticks),
            };
            let (median, worst) = (ms(report.latency_p50_ms), ms(report.latency_p99_ms));
            rows.extend([
                ("Sync", mode, FAINT),
                ("Latency", format!("{} ms (p50 {median}, p99 {worst})", ms(self.latest_ms)), GOOD),
                ("Stalls", format!("{} ms", report.stall_ms), BAD),
                (
                    "Rollbacks",
                    format!("{}, of {} ticks in all", report.rollbacks, report.rollback_ticks),
                    MANA,
                ),
                ("Traffic", format!("{up:.1} up, {down:.1} down kB/s"), FAINT),
            ]);
        }
        rows.push(("Frame", format!("{whole:.1} ms, {units} units"), FAINT));
        rows.push(("Work", format!("game {simulating:.1} ms, picture {drawing:.1} ms"), FAINT));
        rows
    }

    /// The last nine seconds: latencies as bars, stalls as bands, and rollbacks as ticks at the top.
    fn draw_graph(&self, ui: &mut Ui, rect: Rect) {
        ui.batch.rect(rect, WELL);
        let top_ms = self
            .columns
            .iter()
            .map(|it| it.latency_ms)
            .max()
            .unwrap_or(0)
            .max(1)
            .next_multiple_of(200);
        let pairs = self.columns.iter().zip(self.columns.iter().skip(1));
        for (age, (column, next)) in pairs.rev().enumerate() {
            let slot = Rect { x: rect.right() - 4.0 * (age + 1) as f32, w: 3.0, ..rect };
            let stalled = next.report.stall_ms.saturating_sub(column.report.stall_ms) as f32;
            // A stall is counted when it ends, so its band reaches back from there.
            let width =
                (4.0 * stalled / (1e3 * COLUMN_SECONDS as f32)).ceil().min(slot.right() - rect.x);
            ui.batch.rect(Rect { x: slot.right() - width, w: width, ..slot }, BAD.with_alpha(0.6));
            let height = (rect.h - 12.0) * column.latency_ms as f32 / top_ms as f32;
            ui.batch.rect(Rect { y: rect.bottom() - height, h: height, ..slot }, GOOD);
            let rollbacks = next.report.rollbacks.saturating_sub(column.report.rollbacks);
            ui.batch.rect(Rect { h: 4.0 * rollbacks.min(3) as f32, ..slot }, MANA);
        }
        ui.text(&format!("{top_ms} ms"), rect.point() + vec2(4.0, 18.0), Style::Small, FAINT);
    }
}

fn draw_choices(ui: &mut Ui, at: Vec2, now: &Conditions) -> Option<Choice> {
    let place = |index: usize, count: usize, y: f32| {
        let pitch = (INNER + 4.0) / count as f32;
        Rect::new(at.x + pitch * index as f32, at.y + y, pitch - 4.0, 24.0)
    };
    let mut choice = None;
    ui.text("Start again in another mode, or link:", at + vec2(0.0, 8.0), Style::Small, FAINT);
    for (index, (sync, name)) in MODES.into_iter().enumerate() {
        if ui.toggle(place(index, MODES.len(), 20.0), name, now.sync == sync) {
            choice = Some(Choice::Restart(Conditions { sync, ..now.clone() }));
        }
    }
    let text = now.link.as_deref().unwrap_or_default();
    for (index, (name, preset)) in LINKS.into_iter().enumerate() {
        if ui.toggle(place(index, LINKS.len(), 48.0), name, text == preset) {
            let link = Some(preset.to_owned()).filter(|it| !it.is_empty());
            choice = Some(Choice::Restart(Conditions { link, ..now.clone() }));
        }
    }
    if now.link.is_none() {
        ui.text("The match runs in this window.", at + vec2(0.0, 86.0), Style::Small, FAINT);
        return choice;
    }
    ui.text(&ui.shortened(text, Style::Small, INNER), at + vec2(0.0, 86.0), Style::Small, FAINT);
    choice.or(ui.button(place(0, 1, 99.0), "Cut the link for a second").then_some(Choice::CutLink))
}
