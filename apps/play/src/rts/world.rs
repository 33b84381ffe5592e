//! Draws what stands and moves on the map.

use macroquad::prelude::*;
use tercio::nav::Cell;
use tercio::rts::{Order, Owner, Resource, Rts, Target, Tile, UnitId, UnitView, View};

use super::camera::Camera;
use super::ground::noise;
use super::looks::{Look, item_sprite, owner_colour};
use super::view_of;
use crate::art::{Batch, Sprite};
use crate::game::{Scene, to_vec};
use crate::ui::Ui;
use crate::ui::theme::{ACCENT, BAD, GOOD, MANA, health_colour};

/// Below this many pixels a cell, units are dots and a forest is a colour.
const DETAIL_ZOOM: f32 = 7.0;
/// Of a large selection, this many units show where they are going.
const MAX_ROUTES: usize = 40;
/// A larger selection shows no full health bars, because they would hide it.
const MAX_BARRED: usize = 16;
const LUNGE_SECONDS: f64 = 0.22;

/// What the client remembers of the unit in a slot.
#[derive(Clone, Copy, Default)]
struct Pose {
    faces_left: bool,
    struck_at: f64,
    is_selected: bool,
}

/// One sprite on the ground, in pixels.
#[derive(Clone, Copy)]
struct Figure {
    sprite: Sprite,
    centre: Vec2,
    size: Vec2,
    lean: f32,
    tint: Color,
}

/// A unit or building in the window, as it was drawn. Clicks are matched against these.
#[derive(Clone, Copy)]
pub struct Shown {
    pub id: UnitId,
    pub owner: Owner,
    pub is_building: bool,
    /// In pixels.
    pub body: Rect,
}

pub struct World {
    /// By type of unit.
    pub looks: Vec<Look>,
    pub shown: Vec<Shown>,
    poses: Vec<Pose>,
    figures: Vec<Figure>,
    /// Each figure's depth in the upper half, and its index in the lower.
    order: Vec<u64>,
    /// Health and mana: where, how full, and in what colour.
    bars: Vec<(Rect, f32, Color)>,
    /// Seconds of game time, which moves the figures' limbs.
    beat: f32,
}

impl World {
    pub fn new(view: &View<'_>) -> Self {
        let looks = view.rules().unit_types().map(|kind| Look::of(view.rules(), kind)).collect();
        let (shown, poses, figures, order, bars, beat) = Default::default();
        Self { looks, shown, poses, figures, order, bars, beat }
    }

    fn pose(&mut self, id: UnitId) -> &mut Pose {
        if self.poses.len() <= id.slot() {
            self.poses.resize(id.slot() + 1, Pose::default());
        }
        &mut self.poses[id.slot()]
    }

    pub fn strike(&mut self, attacker: UnitId, now: f64) {
        self.pose(attacker).struck_at = now;
    }

    /// What a click picks: a unit before a building, then the nearest.
    pub fn pick(&self, pixel: Vec2) -> Option<Shown> {
        let rank = |it: &&Shown| (it.is_building, it.body.center().distance_squared(pixel) as u32);
        self.shown.iter().filter(|it| it.body.contains(pixel)).min_by_key(rank).copied()
    }

    pub fn draw(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_, Rts>,
        camera: &Camera,
        selected: &[UnitId],
    ) {
        let (view, share) = (&view_of(scene), scene.tick_progress);
        self.beat = ((view.tick() % 72_000) as f32 + share) / f32::from(tercio::rts::TICK_RATE);
        self.shown.clear();
        self.poses.iter_mut().for_each(|pose| pose.is_selected = false);
        selected.iter().for_each(|&id| self.pose(id).is_selected = true);
        if camera.zoom >= DETAIL_ZOOM {
            self.add_plants(&mut ui.batch, view, camera);
        }
        let (seen, shows_all_bars) = (camera.seen(4.0), ui.input.holds(KeyCode::LeftAlt));
        for building in view.remembered().filter(|it| seen.contains(to_vec(it.position))) {
            let (look, at) = (self.looks[usize::from(building.kind.0)], to_vec(building.position));
            let figure =
                self.place(building.id, building.owner, look, camera.to_screen(at), camera);
            self.add(figure, at.y);
        }
        for unit in view.units() {
            let at = drawn_at(scene, &unit);
            if seen.contains(at) {
                self.add_unit(ui, view, camera, &unit, at);
                let is_asked = shows_all_bars
                    || selected.len() <= MAX_BARRED && self.pose(unit.id()).is_selected;
                self.add_bars(&unit, camera, is_asked);
            }
        }
        for item in view.items() {
            let (at, sprite) = (to_vec(item.position), item_sprite(view.rules(), item.kind));
            ui.batch.sprite(Sprite::Glow, camera.to_screen(at), 2.0 * camera.zoom, ACCENT);
            ui.batch.sprite(sprite, camera.to_screen(at), camera.zoom, WHITE);
        }
        self.draw_figures(&mut ui.batch);
        draw_projectiles(&mut ui.batch, view, camera, &self.looks, share);
    }

    /// Draws the bars, which go over the fog.
    pub fn draw_bars(&mut self, batch: &mut Batch) {
        self.bars.drain(..).for_each(|(rect, share, colour)| batch.meter(rect, share, colour));
    }

    fn draw_figures(&mut self, batch: &mut Batch) {
        self.order.sort_unstable();
        for key in self.order.drain(..) {
            let Figure { sprite, centre, size, lean, tint } = self.figures[key as u32 as usize];
            batch.turned(sprite, centre, size, vec2(1.0 - lean * lean / 2.0, lean), tint);
        }
        self.figures.clear();
    }

    /// Queues a figure. Those further down the map are drawn later, and so cover those behind.
    fn add(&mut self, figure: Figure, row: f32) {
        self.order.push(((row * 64.0) as u64) << 32 | self.figures.len() as u64);
        self.figures.push(figure);
    }

    fn add_plants(&mut self, batch: &mut Batch, view: &View<'_>, camera: &Camera) {
        for cell in camera.cells(2.0).intersection(view.map().bounds()).cells() {
            let (tile, chance) = (view.map().tile(cell.x, cell.y), noise(cell));
            let sprite = match (tile, chance % 61) {
                (Tile::Tree, _) if !view.is_tree(cell) => Sprite::Stump,
                (Tile::Tree, 0..20) => Sprite::Pine,
                (Tile::Tree, _) => Sprite::Tree,
                (Tile::Ground, 0..4) if camera.zoom > 2.0 * DETAIL_ZOOM => Sprite::Tuft,
                (Tile::Ground, 4) if camera.zoom > 2.0 * DETAIL_ZOOM => Sprite::Flowers,
                _ => continue,
            };
            let [x, y, growth] = [6, 10, 14].map(|bits| (chance >> bits & 15) as f32 / 15.0 - 0.5);
            let at = to_vec(cell.centre()) + vec2(x, y) * 0.35;
            let side = if tile == Tile::Tree { 1.9 + 0.4 * growth } else { 1.3 };
            let centre = camera.to_screen(at - vec2(0.0, 0.25 * side));
            let size = Vec2::splat(side * camera.zoom);
            match sprite {
                Sprite::Tree | Sprite::Pine => {
                    self.add(Figure { sprite, centre, size, lean: 0.0, tint: WHITE }, at.y);
                }
                _ => batch.stretched(sprite, centre, size, WHITE),
            }
        }
    }

    /// A unit or building at rest with its position at the pixel `foot`, noted for picking.
    fn place(
        &mut self,
        id: UnitId,
        owner: Owner,
        look: Look,
        foot: Vec2,
        camera: &Camera,
    ) -> Figure {
        let is_dot = camera.zoom < DETAIL_ZOOM && !look.is_building;
        let (sprite, side, centre) = match is_dot {
            true => (Sprite::Token, (2.8 * look.radius * camera.zoom).max(4.0), foot),
            false => {
                (look.sprite, look.side * camera.zoom, foot - vec2(0.0, look.lift * camera.zoom))
            }
        };
        let half = (side * if look.is_building { vec2(0.38, 0.44) } else { vec2(0.24, 0.38) })
            .max(Vec2::splat(4.0));
        let body = Rect::new(centre.x - half.x, centre.y - half.y, 2.0 * half.x, 2.0 * half.y);
        self.shown.push(Shown { id, owner, is_building: look.is_building, body });
        Figure { sprite, centre, size: Vec2::splat(side), lean: 0.0, tint: owner_colour(owner) }
    }

    fn add_unit(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        camera: &Camera,
        unit: &UnitView<'_>,
        at: Vec2,
    ) {
        let (look, foot) = (self.looks[usize::from(unit.kind().0)], camera.to_screen(at));
        let mut figure = self.place(unit.id(), unit.owner(), look, foot, camera);
        if self.pose(unit.id()).is_selected {
            mark(&mut ui.batch, look, foot, camera.zoom, stance_colour(view, unit.owner()));
        }
        if let Some(progress) = unit.construction() {
            self.add(Figure { sprite: Sprite::Scaffold, ..figure }, at.y);
            figure.tint.a = 0.15 + 0.6 * progress.to_f32();
        }
        let row = at.y + if look.flies { 8.0 } else { 0.0 };
        if look.is_building || camera.zoom < DETAIL_ZOOM {
            return self.add(figure, row);
        }
        self.animate(&mut figure, unit, ui.now);
        self.add(figure, row);
        let badges = [
            (unit.carried(Resource::Gold) > 0, Sprite::Coin, vec2(-0.2, 0.08)),
            (unit.carried(Resource::Lumber) > 0, Sprite::Logs, vec2(-0.2, 0.08)),
            (unit.is_stunned(), Sprite::Spark, vec2(0.15 * (9.0 * self.beat).sin(), -0.38)),
        ];
        for (_, sprite, offset) in badges.into_iter().filter(|(has, ..)| *has) {
            let (centre, size) = (figure.centre + offset * figure.size, figure.size.abs() * 0.34);
            self.add(Figure { sprite, centre, size, lean: 0.0, tint: ACCENT }, row);
        }
    }

    fn animate(&mut self, figure: &mut Figure, unit: &UnitView<'_>, now: f64) {
        let phase = self.beat * 13.0 + (unit.id().slot() % 64) as f32;
        let (pose, rightward) = (self.pose(unit.id()), unit.facing().cos().to_f32());
        if rightward.abs() > 0.3 {
            pose.faces_left = rightward < 0.0;
        }
        let lunge = (1.0 - (now - pose.struck_at) / LUNGE_SECONDS).max(0.0) as f32;
        let (lean, hop) = match () {
            () if lunge > 0.0 => (0.4 * lunge, 0.0),
            () if unit.is_winding_up() => (-0.15, 0.0),
            () if unit.is_walking() => (0.07 * phase.sin(), phase.cos().abs()),
            () if unit.is_working() => (0.12 + 0.25 * (0.7 * phase).sin(), 0.0),
            () => (0.0, 0.0),
        };
        let way = if pose.faces_left { -1.0 } else { 1.0 };
        figure.centre += vec2(0.3 * way * lean, -0.04 * hop) * figure.size.y;
        figure.size.x *= way;
        figure.lean = way * lean;
    }

    fn add_bars(&mut self, unit: &UnitView<'_>, camera: &Camera, is_asked: bool) {
        let (stats, Some(Shown { body, .. })) = (unit.stats(), self.shown.last().copied()) else {
            return;
        };
        if camera.zoom < DETAIL_ZOOM && !unit.is_building() || unit.rules().invulnerable {
            return;
        }
        let health = unit.health() as f32 / stats.health.max(1) as f32;
        let mana = (is_asked && stats.mana > 0).then(|| unit.mana() as f32 / stats.mana as f32);
        let work = unit.construction().or(unit.job_progress()).map(|share| share.to_f32());
        let bars = [
            ((is_asked || health < 1.0).then_some(health), health_colour(health)),
            (mana, MANA),
            (work, WHITE),
        ];
        let height = (camera.zoom / 8.0).clamp(2.0, 4.0).round();
        let mut rect =
            Rect::new(body.x.round(), (body.y - 2.0 * height).round(), body.w.round(), height);
        for (share, colour) in bars {
            if let Some(share) = share {
                self.bars.push((rect, share, colour));
                rect.y += height + 1.0;
            }
        }
    }
}

fn drawn_at(scene: &Scene<'_, Rts>, unit: &UnitView<'_>) -> Vec2 {
    scene.place(unit.id().to_bits(), unit.previous_position(), unit.position())
}

/// Green for one's own, red for an enemy's, and yellow for the rest.
pub fn stance_colour(view: &View<'_>, owner: Owner) -> Color {
    match view.seat() {
        Some(seat) if owner == Owner::Seat(seat) => GOOD,
        Some(_) if view.is_hostile(owner) => BAD,
        _ => ACCENT,
    }
}

/// The ring under a unit, or the frame round a building.
pub fn mark(batch: &mut Batch, look: Look, foot: Vec2, zoom: f32, colour: Color) {
    let radius = look.radius * zoom;
    if look.is_building {
        let half = radius + 2.0;
        batch.frame(Rect::new(foot.x - half, foot.y - half, 2.0 * half, 2.0 * half), 2.0, colour);
    } else {
        let squash = if zoom < DETAIL_ZOOM { 1.0 } else { 0.66 };
        batch.stretched(Sprite::Ring, foot, vec2(1.0, squash) * (2.4 * radius + 6.0), colour);
    }
}

fn draw_projectiles(
    batch: &mut Batch,
    view: &View<'_>,
    camera: &Camera,
    looks: &[Look],
    share: f32,
) {
    for shot in view.projectiles().filter(|_| camera.zoom >= DETAIL_ZOOM) {
        let (from, to) = (to_vec(shot.previous_position), to_vec(shot.position));
        let flown = shot.progress.to_f32();
        let at =
            camera.to_screen(from.lerp(to, share) - vec2(0.0, 0.6 + 2.0 * flown * (1.0 - flown)));
        if !camera.viewport.contains(at) {
            continue;
        }
        match (looks[usize::from(shot.kind.0)].sprite, (to - from).try_normalize()) {
            (Sprite::Cannon, _) | (_, None) => {
                batch.sprite(Sprite::Token, at, 0.45 * camera.zoom, DARKGRAY)
            }
            (_, Some(way)) => batch.turned(Sprite::Arrow, at, Vec2::splat(camera.zoom), way, WHITE),
        }
    }
}

/// Draws where one's selected units are going, and where selected buildings send theirs.
pub fn draw_waypoints(
    batch: &mut Batch,
    scene: &Scene<'_, Rts>,
    camera: &Camera,
    selected: &[UnitId],
) {
    let view = view_of(scene);
    let place = |target| match target {
        Target::Point(at) => Some(at),
        Target::Unit(id) => view.unit(id).map(|unit| unit.position()),
        _ => None,
    };
    let units = selected.iter().filter_map(|&id| view.unit(id));
    for unit in units.step_by(selected.len() / MAX_ROUTES + 1) {
        let mut from = camera.to_screen(drawn_at(scene, &unit));
        if let Some(rally) = place(unit.rally()).map(|at| camera.to_screen(to_vec(at))) {
            batch.line(from, rally, 2.0, ACCENT.with_alpha(0.5));
            batch.sprite(
                Sprite::Banner,
                rally + vec2(7.0, -12.0),
                32.0,
                owner_colour(unit.owner()),
            );
        }
        for order in unit.orders() {
            let (target, colour) = match order {
                Order::Move(to) => (Target::Point(to), GOOD),
                Order::AttackMove(to) => (Target::Point(to), BAD),
                Order::Patrol(to) => (Target::Point(to), MANA),
                Order::Attack(id) => (Target::Unit(id), BAD),
                Order::Follow(id) | Order::Construct(id) => (Target::Unit(id), GOOD),
                Order::Cast(_, target) | Order::UseItem(_, target) => (target, MANA),
                Order::Build(kind, cell) => {
                    draw_site(
                        batch,
                        camera,
                        Look::of(view.rules(), kind),
                        cell,
                        WHITE.with_alpha(0.4),
                    );
                    (Target::Point(cell.centre()), ACCENT)
                }
                _ => continue,
            };
            let Some(to) = place(target).map(|at| camera.to_screen(to_vec(at))) else { continue };
            batch.line(from, to, 1.8, colour.with_alpha(0.4));
            batch.sprite(Sprite::Disc, to, 6.0, colour.with_alpha(0.8));
            from = to;
        }
    }
}

/// The ghost of a building that is centred on `cell`. Returns the pixels of its footprint.
pub fn draw_site(batch: &mut Batch, camera: &Camera, look: Look, cell: Cell, tint: Color) -> Rect {
    let rect = camera.rect_of(tercio::nav::Rect::around(cell, (2.0 * look.radius) as i32));
    let centre = rect.center() - vec2(0.0, look.lift * camera.zoom);
    batch.sprite(look.sprite, centre, look.side * camera.zoom, tint);
    rect
}
