//! The scores of a match that has ended, by team, and its graphs.

use std::collections::BTreeSet;

use egui::{Align2, FontId, Sense, Stroke, pos2, vec2};
use tercio::{EndReason, Occupant, Outcome, SeatId, SeatOutcome, SeatResult, Start};

use super::match_history::{SAMPLE_SECONDS, Sample};
use crate::ui::forms::{self, colour};
use crate::ui::theme::*;

/// What the dialog shows.
pub struct Results<'a> {
    pub outcome: &'a Outcome,
    pub start: &'a Start,
    pub own: Option<SeatId>,
    pub samples: &'a [Sample],
}

impl Results<'_> {
    pub fn heading(&self) -> &'static str {
        match self.own_result() {
            _ if self.outcome.fault().is_some() => "The script failed",
            Some(SeatResult::Won) => "Victory",
            Some(SeatResult::Lost) => "Defeat",
            Some(SeatResult::Drew) => "Draw",
            _ => "The match is over",
        }
    }

    pub fn own_result(&self) -> Option<SeatResult> {
        Some(self.outcome.seats().get(self.own?.index())?.result())
    }

    fn seats(&self) -> impl Iterator<Item = (SeatId, &SeatOutcome)> {
        let seats = (0..).map(SeatId).zip(self.outcome.seats()).zip(self.start.seats());
        seats.filter(|(_, it)| it.occupant() != Occupant::Empty).map(|(it, _)| it)
    }

    /// `graph` is the name of the figure that is drawn.
    pub fn draw(&self, form: &mut egui::Ui, graph: &mut Option<String>) {
        match self.outcome.fault() {
            Some(fault) => forms::error(form, fault),
            None => forms::note(form, summary(self.outcome, self.start)),
        }
        egui::ScrollArea::horizontal().show(form, |form| self.draw_scores(form));
        let figures = self.samples.last().into_iter().flatten().flatten();
        let names: BTreeSet<_> =
            figures.map(|(name, _)| name).filter(|name| self.highest(name) > 0).collect();
        let Some(shown) = graph.as_ref().or(names.first().copied()).cloned() else { return };
        form.horizontal_wrapped(|row| {
            let clicked = names
                .into_iter()
                .filter(|name| row.selectable_label(**name == shown, title(name)).clicked());
            clicked.for_each(|name| *graph = Some(name.clone()));
        });
        self.draw_graph(form, &shown);
    }

    fn draw_scores(&self, form: &mut egui::Ui) {
        let figures = self.seats().flat_map(|(_, seat)| seat.statistics());
        let columns: BTreeSet<_> =
            figures.filter(|(_, value)| **value != 0).map(|(name, _)| name).collect();
        let teams: BTreeSet<_> = self.seats().map(|(_, seat)| (seat.rank(), seat.team())).collect();
        let figure =
            |seat: &SeatOutcome, name: &str| seat.statistics().get(name).copied().unwrap_or(0);
        let mut shown = BTreeSet::new();
        egui::Grid::new("scores").min_row_height(20.0).spacing([22.0, 4.0]).show(form, |grid| {
            grid.label("");
            columns.iter().for_each(|name| drop(grid.weak(title(name))));
            grid.end_row();
            for (_, team) in teams.into_iter().filter(|(_, team)| shown.insert(*team)) {
                let members: Vec<_> = self.seats().filter(|(_, it)| it.team() == team).collect();
                let has_won = members.iter().any(|(_, it)| it.result() == SeatResult::Won);
                let tint = colour(if has_won { ACCENT } else { FAINT });
                grid.colored_label(
                    tint,
                    format!("Team {}{}", u32::from(team) + 1, if has_won { " wins" } else { "" }),
                );
                for name in columns.iter().filter(|_| members.len() > 1) {
                    grid.colored_label(
                        tint,
                        members
                            .iter()
                            .map(|(_, it)| i128::from(figure(it, name)))
                            .sum::<i128>()
                            .to_string(),
                    );
                }
                grid.end_row();
                for (id, seat) in members {
                    forms::name_tag(grid, &seat_name(self.start, id), seat_colour(id), 170.0);
                    columns
                        .iter()
                        .for_each(|name| drop(grid.label(figure(seat, name).to_string())));
                    grid.end_row();
                }
            }
        });
    }

    fn highest(&self, name: &str) -> i64 {
        self.samples.iter().flatten().filter_map(|seat| seat.get(name)).copied().max().unwrap_or(0)
    }

    fn draw_graph(&self, form: &mut egui::Ui, name: &str) {
        let (area, painter) =
            form.allocate_painter(vec2(form.available_width(), 220.0), Sense::hover());
        let plot = egui::Rect::from_min_max(
            area.rect.min + vec2(56.0, 14.0),
            area.rect.max - vec2(24.0, 24.0),
        );
        let (top, last) = (self.highest(name).max(1) as u64, self.samples.len().max(2) - 1);
        let top = top.next_multiple_of(4 * 10_u64.pow(top.ilog10().saturating_sub(1)));
        let label = |at, align, text: String| {
            painter.text(at, align, text, FontId::proportional(12.0), colour(FAINT))
        };
        painter.rect_filled(area.rect, 2, colour(WELL));
        for quarter in 0..=4 {
            let at = plot.lerp_inside(vec2(quarter as f32 / 4.0, 1.0 - quarter as f32 / 4.0));
            painter.hline(plot.x_range(), at.y, Stroke::new(1.0, colour(BUTTON)));
            label(
                pos2(plot.left() - 8.0, at.y),
                Align2::RIGHT_CENTER,
                (top / 4 * quarter).to_string(),
            );
            label(
                pos2(at.x, plot.bottom() + 5.0),
                Align2::CENTER_TOP,
                clock(last as u64 * SAMPLE_SECONDS * quarter / 4),
            );
        }
        for (seat, _) in self.seats() {
            let point = |(index, sample): (usize, &Sample)| {
                let value = *sample.get(seat.index())?.get(name)?;
                Some(plot.lerp_inside(vec2(
                    index as f32 / last as f32,
                    1.0 - value.max(0) as f32 / top as f32,
                )))
            };
            painter.line(
                self.samples.iter().enumerate().filter_map(point).collect(),
                Stroke::new(2.0, colour(seat_colour(seat))),
            );
        }
    }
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
