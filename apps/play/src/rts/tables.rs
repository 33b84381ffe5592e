//! The tables in which a watcher sees each player's production and army.

use std::collections::BTreeMap;

use macroquad::prelude::*;
use tercio::rts::{Job, Owner, UnitView, View};
use tercio::{SeatId, Start};

use super::history::is_soldier;
use super::icons;
use super::standings::known;
use crate::art::Picture;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const WIDTH: f32 = 400.0;
const NAME_WIDTH: f32 = 110.0;
const TILE: f32 = 36.0;
const REFRESH_TICKS: u32 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Table {
    #[default]
    Production,
    Army,
}

/// All of one thing that a player has, or is making.
#[derive(Debug, PartialEq)]
pub struct Tile {
    pub name: String,
    picture: Picture,
    pub count: usize,
    /// That of the one which is furthest.
    progress: Option<f32>,
}

#[derive(Default)]
pub struct Tables {
    is_hidden: bool,
    shown: Table,
    /// What the rows were counted for.
    counted: Option<(u32, Option<SeatId>, Table)>,
    rows: Vec<(SeatId, Vec<Tile>)>,
}

impl Tables {
    /// Draws the buttons and the table, with their top right at `corner`. Returns the height.
    pub fn draw(&mut self, ui: &mut Ui, view: &View<'_>, start: &Start, corner: Vec2) -> f32 {
        for (column, (table, label)) in
            [(Table::Army, "Army"), (Table::Production, "Production")].into_iter().enumerate()
        {
            let is_on = !self.is_hidden && self.shown == table;
            if ui.toggle(
                Rect::new(corner.x - 94.0 * (column + 1) as f32 + 4.0, corner.y, 90.0, 24.0),
                label,
                is_on,
            ) {
                (self.shown, self.is_hidden) = (table, is_on);
            }
        }
        if self.is_hidden {
            return 28.0;
        }
        let key = (view.tick() / REFRESH_TICKS, view.seat(), self.shown);
        if self.counted.replace(key) != Some(key) {
            self.rows = rows(view, self.shown);
        }
        let rect = Rect::new(
            corner.x - WIDTH,
            corner.y + 28.0,
            WIDTH,
            4.0 + (TILE + 4.0) * self.rows.len() as f32,
        );
        ui.panel(rect);
        for (row, (seat, tiles)) in self.rows.iter().enumerate() {
            let at = rect.point() + vec2(8.0, 4.0 + (TILE + 4.0) * row as f32);
            ui.name_tag(
                &seat_name(start, *seat),
                at + vec2(0.0, TILE / 2.0),
                NAME_WIDTH - 8.0,
                seat_colour(*seat),
            );
            let pitch = ((WIDTH - NAME_WIDTH - TILE - 12.0) / tiles.len().saturating_sub(1) as f32)
                .min(TILE + 2.0);
            for (column, tile) in tiles.iter().enumerate() {
                tile.draw(
                    ui,
                    Rect::new(at.x + NAME_WIDTH + pitch * column as f32, at.y, TILE, TILE),
                    seat_colour(*seat),
                );
            }
        }
        rect.bottom() + 4.0 - corner.y
    }
}

impl Tile {
    fn draw(&self, ui: &mut Ui, rect: Rect, tint: Color) {
        ui.batch.rect(rect, BUTTON);
        ui.batch.sprite(self.picture, rect.center(), TILE, tint);
        self.progress.into_iter().for_each(|it| {
            ui.batch.meter(Rect { y: rect.bottom() - 3.0, h: 3.0, ..rect }, it, WHITE)
        });
        let count = self.count.to_string();
        ui.floating(
            &count,
            rect.point() + vec2(TILE - 2.0 - ui.width(&count, Style::Small) / 2.0, 8.0),
            Style::Small,
            WHITE,
        );
        if ui.hovers(rect) {
            ui.notice(
                &self.name,
                rect.center() - vec2(ui.width(&self.name, Style::Body) / 2.0 + TILE, 0.0),
                TEXT,
            );
        }
    }
}

/// The tiles of each player whom the view knows about.
pub fn rows(view: &View<'_>, table: Table) -> Vec<(SeatId, Vec<Tile>)> {
    let (rules, mut rows) =
        (view.rules(), BTreeMap::from_iter(known(view).map(|it| (it.seat(), Vec::<Tile>::new()))));
    let of_unit = |unit: &UnitView<'_>| match (table, unit.construction(), unit.jobs().first()) {
        (Table::Army, ..) => is_soldier(unit.rules()).then_some((Job::Train(unit.kind()), None)),
        (_, Some(progress), _) => Some((Job::Train(unit.kind()), Some(progress))),
        (.., job) => job.map(|job| (*job, unit.job_progress())),
    };
    let mut jobs = BTreeMap::<SeatId, Vec<_>>::new();
    for unit in view.units() {
        let (Owner::Seat(seat), Some((job, progress))) = (unit.owner(), of_unit(&unit)) else {
            continue;
        };
        let (Some(tiles), jobs) = (rows.get_mut(&seat), jobs.entry(seat).or_default()) else {
            continue;
        };
        let place = jobs.iter().position(|it| *it == job).unwrap_or_else(|| {
            jobs.push(job);
            let name = match job {
                Job::Research(it) => rules.research_title(it),
                Job::Train(it) | Job::Upgrade(it) => rules.unit_title(it),
                _ => String::new(),
            };
            tiles.push(Tile { name, picture: icons::job(rules, job), count: 0, progress: None });
            tiles.len() - 1
        });
        let tile = &mut tiles[place];
        tile.count += 1;
        tile.progress = progress.map(|it| it.to_f32().max(tile.progress.unwrap_or(0.0)));
    }
    rows.values_mut().for_each(|tiles| tiles.sort_by(|a, b| a.name.cmp(&b.name)));
    rows.into_iter().collect()
}
