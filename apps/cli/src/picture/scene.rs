//! One moment of a match, seen from above.

use tercio::math::{Fx, Pos};
use tercio::nav::{Cell, Rect};
use tercio::rts::{Extension, Map, Movement, Owner, Rts, Setup, Tile, UnitRules, UnitView, View};
use tercio::{Runner, SeatId};

use super::canvas::{Canvas, Colour, Point, mix};
use super::{Drawable, Framing, INK, Image, PAPER, STRIP, seat_colour, terrain};
use crate::failure::{Failure, Result};
use crate::player_stats::PlayerStats;
use crate::text;

const BLACK: Colour = [12, 14, 18];
const WHITE: Colour = [255, 255, 255];
const GOLD: Colour = [255, 206, 70];

impl<E: Extension> Drawable for Rts<E> {
    fn painter(
        setup: &Setup,
        framing: Framing,
    ) -> Result<impl FnMut(&Runner<Self>) -> Image + use<E>> {
        let map = setup.map();
        let area = framing.area.map_or_else(|| land(map), |area| area.intersection(map.bounds()));
        if area.is_empty() {
            return Err(Failure::input(format_args!(
                "--area holds no cell of the {} x {} map",
                map.width(),
                map.height()
            )));
        }
        let mut painter = Painter::new(area, framing.size, framing.seat);
        Ok(move |runner: &Runner<Self>| painter.paint(runner))
    }
}

/// The walkable part of a map, with a margin.
fn land(map: &Map) -> Rect {
    let open = || map.bounds().cells().filter(|cell| map.tile(cell.x, cell.y).is_walkable());
    let span = |part: fn(Cell) -> i32| Some((open().map(part).min()?, open().map(part).max()? + 1));
    let Some(((left, right), (top, bottom))) = span(|cell| cell.x).zip(span(|cell| cell.y)) else {
        return map.bounds();
    };
    Rect::new(left, top, right - left, bottom - top).grown(6).intersection(map.bounds())
}

/// Paints moments of one match, in rising order, and repaints only the land that has changed.
struct Painter {
    area: Rect,
    /// Pixels to a cell.
    scale: f32,
    seat: Option<SeatId>,
    backdrop: Canvas,
    /// The trees that the backdrop shows, once it is painted.
    trees: Option<Vec<Cell>>,
}

fn owner_colour(owner: Owner) -> Colour {
    match owner {
        Owner::Seat(seat) => seat_colour(seat),
        Owner::Creeps => [96, 74, 60],
        _ => [150, 146, 138],
    }
}

impl Painter {
    /// `size` is the longer side of `area` in pixels. With a `seat`, its fog is shown.
    fn new(area: Rect, size: u32, seat: Option<SeatId>) -> Painter {
        let scale = size as f32 / area.width.max(area.height) as f32;
        let [width, height] =
            [area.width, area.height].map(|cells| (cells as f32 * scale).round() as u32);
        Painter { area, scale, seat, backdrop: Canvas::new(width, height + STRIP), trees: None }
    }

    fn paint(&mut self, runner: &Runner<Rts<impl Extension>>) -> Image {
        let view =
            self.seat.map_or_else(|| runner.state().view_all(), |seat| runner.state().view(seat));
        self.refresh_backdrop(&view);
        let mut canvas = Canvas(self.backdrop.0.clone());
        view.remembered().for_each(|it| {
            self.building(&mut canvas, it.footprint, it.owner, view.rules().unit(it.kind), None)
        });
        if self.seat.is_some() {
            self.fog(&mut canvas, &view);
        }
        view.items().for_each(|item| {
            canvas.disc(self.pixel(item.position), (self.scale * 0.3).max(1.0), GOLD, 1.0)
        });
        let mut units: Vec<_> = view
            .units()
            .filter(|unit| self.area.grown(8).contains(Cell::of(unit.position())))
            .collect();
        units.sort_by_key(|unit| (!unit.is_building(), unit.rules().flies, unit.position().y));
        for unit in &units {
            match unit.footprint() {
                Some(cells) => self.building(
                    &mut canvas,
                    cells,
                    unit.owner(),
                    unit.rules(),
                    unit.construction(),
                ),
                None => self.unit(&mut canvas, unit),
            }
        }
        units.iter().for_each(|unit| self.health(&mut canvas, unit));
        for shot in view.projectiles() {
            let tail = shot.position.towards(shot.previous_position, Fx::ONE);
            canvas.line(
                &[self.pixel(tail), self.pixel(shot.position)],
                (self.scale * 0.12).max(0.8),
                [255, 246, 200],
            );
        }
        self.strip(&mut canvas, runner);
        canvas.0
    }

    fn pixel(&self, pos: Pos) -> Point {
        let along = |cells: Fx, first: i32| (cells.to_f32() - first as f32) * self.scale;
        (along(pos.x, self.area.x), along(pos.y, self.area.y) + STRIP as f32)
    }

    /// The pixels that show some cells, each with the point of the map at its centre.
    fn pixels(&self, cells: Rect) -> impl Iterator<Item = (u32, u32, Point)> + use<> {
        let (area, scale, cells) = (self.area, self.scale, cells.intersection(self.area));
        let range = move |from: i32, to: i32| {
            (from as f32 * scale) as u32..(to as f32 * scale).ceil() as u32
        };
        range(cells.y - area.y, cells.bottom() - area.y).flat_map(move |y| {
            let point = move |x: u32| {
                (area.x as f32 + (x as f32 + 0.5) / scale, area.y as f32 + (y as f32 + 0.5) / scale)
            };
            range(cells.x - area.x, cells.right() - area.x).map(move |x| (x, y + STRIP, point(x)))
        })
    }

    fn refresh_backdrop(&mut self, view: &View<'_>) {
        let is_tree = |cell: &Cell| view.map().tile(cell.x, cell.y) == Tile::Tree;
        let stale: Vec<_> = match &mut self.trees {
            Some(trees) => trees
                .extract_if(.., |tree| !view.is_tree(*tree))
                .map(|tree| Rect::around(tree, 3))
                .collect(),
            None => {
                self.trees = Some(self.area.grown(1).cells().filter(is_tree).collect());
                vec![self.area]
            }
        };
        for cells in stale {
            for (x, y, point) in self.pixels(cells) {
                self.backdrop.touch(x, y, |_| terrain::colour(view, point, self.scale));
            }
        }
    }

    fn fog(&self, canvas: &mut Canvas, view: &View<'_>) {
        let depth = |cell| {
            if view.is_visible(cell) {
                0.0
            } else if view.is_explored(cell) {
                0.45
            } else {
                0.82
            }
        };
        let cells = self.area.grown(1);
        let depths: Vec<f32> = cells.cells().map(depth).collect();
        let at = |cell: Cell| {
            depths.get(((cell.y - cells.y) * cells.width + cell.x - cells.x) as usize).copied()
        };
        for (x, y, point) in self.pixels(self.area) {
            canvas.touch(x, y, |under| {
                mix(under, PAPER, terrain::blend(point, |cell| at(cell).unwrap_or(1.0)))
            });
        }
    }

    fn building(
        &self,
        canvas: &mut Canvas,
        cells: Rect,
        owner: Owner,
        rules: &UnitRules,
        progress: Option<Fx>,
    ) {
        let ((x, y), half) =
            (self.pixel(cells.centre()), (cells.width as f32 * self.scale * 0.46).max(2.0));
        let colour = if rules.mine.is_some() { [112, 102, 88] } else { owner_colour(owner) };
        // An open gate is faint, since units walk through it.
        let solidity = if rules.passable { 0.35 } else { 1.0 };
        let (rim, opacity) =
            ((half * 0.1).max(0.7), progress.map_or(solidity, |done| 0.3 + 0.5 * done.to_f32()));
        canvas.block(
            (x - half * 0.8, y - half * 0.75),
            (half * 2.0, half * 2.0),
            BLACK,
            0.3 * opacity,
        );
        canvas.block(
            (x - half, y - half),
            (half * 2.0, half * 2.0),
            mix(colour, BLACK, 0.7),
            opacity,
        );
        // A hipped roof, lit from the upper left.
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(dx, dy)| (x + dx * (half - rim), y + dy * (half - rim)));
        canvas.polygon(&corners, colour, opacity);
        for (side, (tint, share)) in
            [(WHITE, 0.25), (BLACK, 0.18), (BLACK, 0.34)].into_iter().enumerate()
        {
            canvas.polygon(&[corners[side], corners[side + 1], (x, y)], tint, share * opacity);
        }
        if rules.mine.is_some() {
            canvas.disc((x, y), half * 0.6, GOLD, 1.0);
        } else if rules.attack.is_some() {
            canvas.disc((x, y), half * 0.4, WHITE, opacity);
        }
    }

    fn radius(&self, unit: &UnitView<'_>) -> f32 {
        (unit.stats().radius.to_f32() * self.scale).max(1.8)
    }

    fn unit(&self, canvas: &mut Canvas, unit: &UnitView<'_>) {
        let ((x, y), radius, rules) =
            (self.pixel(unit.position()), self.radius(unit), unit.rules());
        let colour =
            mix(owner_colour(unit.owner()), WHITE, if rules.gather.is_some() { 0.35 } else { 0.0 });
        let (cos, sin) =
            (unit.facing().cos().to_f32() * radius, unit.facing().sin().to_f32() * radius);
        let point =
            |ahead: f32, aside: f32| (x + cos * ahead - sin * aside, y + sin * ahead + cos * aside);
        let lift = if rules.flies { 1.2 } else { 0.25 } * radius;
        canvas.disc((x + lift, y + lift), radius * 0.9, BLACK, 0.28);
        if rules.flies {
            return canvas.polygon(
                &[point(1.3, 0.0), point(-0.9, 1.5), point(-0.3, 0.0), point(-0.9, -1.5)],
                colour,
                1.0,
            );
        }
        if rules.movement == Movement::Ship {
            let hull = [(1.4, 0.0), (0.5, 0.7), (-1.1, 0.6), (-1.1, -0.6), (0.5, -0.7)];
            canvas.polygon(&hull.map(|(ahead, aside)| point(ahead, aside)), colour, 1.0);
            return canvas.line(&[point(0.0, 0.9), point(0.0, -0.9)], radius * 0.3, WHITE);
        }
        let is_hero = rules.hero.is_some();
        let outer = radius * if is_hero { 1.4 } else { 1.0 };
        canvas.disc((x, y), outer, if is_hero { GOLD } else { mix(colour, BLACK, 0.65) }, 1.0);
        canvas.disc((x, y), radius * 0.8, colour, 1.0);
        match rules.attack.as_ref().filter(|attack| attack.automatic && radius >= 3.0) {
            Some(attack) if attack.projectile_speed > Fx::ZERO => {
                canvas.disc(point(0.25, 0.0), radius * 0.3, WHITE, 0.9)
            }
            Some(_) => canvas.line(&[point(0.0, 0.35), point(1.6, 0.35)], radius * 0.2, INK),
            None => {}
        }
    }

    fn health(&self, canvas: &mut Canvas, unit: &UnitView<'_>) {
        let share = unit.health() as f32 / unit.stats().health as f32;
        let ((x, y), half) = (self.pixel(unit.position()), self.radius(unit));
        if share < 0.98 && unit.construction().is_none() {
            let (corner, height) =
                ((x - half, y - half - self.scale * 0.3 - 1.0), (self.scale * 0.16).max(1.0));
            canvas.block(corner, (half * 2.0, height), BLACK, 0.8);
            canvas.block(
                corner,
                (half * 2.0 * share, height),
                mix([255, 170, 40], [120, 240, 110], share * 1.6 - 0.3),
                1.0,
            );
        }
    }

    /// The time, and each player's soldiers as far as the viewer may know them.
    fn strip(&self, canvas: &mut Canvas, runner: &Runner<Rts<impl Extension>>) {
        canvas.block((0.0, 0.0), (canvas.width(), STRIP as f32), PAPER, 1.0);
        let seconds = runner.ticks() as f64 / f64::from(runner.start().tick_rate());
        let end = canvas.write((10.0, 6.0), &format!("{:>5}", text::clock(seconds)), INK);
        let players = PlayerStats::of_all(runner).into_iter().map(|(seat, standing)| {
            let figure = self
                .seat
                .is_none_or(|viewer| viewer == seat)
                .then(|| format!(" {}", standing.soldiers));
            (seat, runner.start().seats()[seat.index()].name(), figure.unwrap_or_default())
        });
        canvas.legend((end + 18.0, 6.0), &players.collect::<Vec<_>>());
    }
}
