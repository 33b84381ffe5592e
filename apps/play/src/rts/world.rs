//! Draws what stands and moves on the map.

use macroquad::prelude::*;
use tercio::math::Fx;
use tercio::nav::Cell;
use tercio::rts::{Extension, Flag, Owner, Rts, Tile, UnitId, UnitView, View};

use super::camera::Camera;
use super::casts::Casts;
use super::ground::noise;
use super::looks::{Look, owner_colour};
use super::overheads::{Overheads, Subject};
use super::{icons, scenery, view_of};
use crate::art::{Batch, Picture, Sprite};
use crate::game::{Scene, to_vec};
use crate::ui::Ui;
use crate::ui::palette::Stance;
use crate::ui::theme::{ACCENT, SPELL, seat_colour};

/// Below this many pixels a cell, units are dots and a forest is a colour.
const DETAIL_ZOOM: f32 = 7.0;
/// From this many on, a figure stands on a disc in its owner's colour, and its blows are drawn.
const MELEE_ZOOM: f32 = 14.0;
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
    picture: Picture,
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
    pub overheads: Overheads,
    casts: Casts,
    /// Seconds of game time, which moves the figures' limbs.
    beat: f32,
}

impl World {
    pub fn new(view: &View<'_>) -> Self {
        let looks = view.rules().unit_types().map(|kind| Look::of(view.rules(), kind)).collect();
        let (shown, poses, figures, order, overheads, casts, beat) = Default::default();
        Self { looks, shown, poses, figures, order, overheads, casts, beat }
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
        scene: &Scene<'_, Rts<impl Extension>>,
        camera: &Camera,
        selected: &[UnitId],
    ) {
        let (view, share) = (&view_of(scene), scene.tick_progress);
        self.beat = ((view.tick() % 72_000) as f32 + share) / f32::from(tercio::rts::TICK_RATE);
        self.shown.clear();
        self.casts.begin_frame();
        self.poses.iter_mut().for_each(|pose| pose.is_selected = false);
        selected.iter().for_each(|&id| self.pose(id).is_selected = true);
        if camera.zoom >= DETAIL_ZOOM {
            self.add_scenery(&mut ui.batch, view, camera);
            scenery::draw_corpses(&mut ui.batch, view, camera);
        }
        let (seen, shows_all_bars) = (camera.seen(4.0), ui.input.alt);
        for building in view.remembered().filter(|it| seen.contains(to_vec(it.position))) {
            let (look, at) = (self.looks[usize::from(building.kind.0)], to_vec(building.position));
            let figure =
                self.place(building.id, building.owner, look, camera.to_screen(at), camera);
            self.add(figure, at.y);
        }
        for unit in view.units() {
            let (at, cast) = (drawn_at(scene, &unit), self.casts.watch(view, &unit));
            if !seen.contains(at) {
                continue;
            }
            self.add_unit(ui, view, camera, &unit, at);
            let is_asked =
                shows_all_bars || selected.len() <= MAX_BARRED && self.pose(unit.id()).is_selected;
            if let Some(&Shown { body, is_building, .. }) = self.shown.last()
                && (is_building || camera.zoom >= DETAIL_ZOOM)
            {
                let side = stance_colour(view, unit.owner());
                self.overheads.add(view, camera.zoom, Subject { unit, body, is_asked, side, cast });
            }
        }
        scenery::draw_items(&mut ui.batch, view, camera);
        // Dots hide nothing that matters, so their order is not worth its time.
        if camera.zoom >= DETAIL_ZOOM {
            self.order.sort_unstable();
        }
        self.draw_figures(&mut ui.batch);
        if camera.zoom >= DETAIL_ZOOM {
            scenery::draw_projectiles(&mut ui.batch, view, camera, share);
        }
    }

    fn draw_figures(&mut self, batch: &mut Batch) {
        for key in self.order.drain(..) {
            let Figure { picture, centre, size, lean, tint } = self.figures[key as u32 as usize];
            batch.turned(picture, centre, size, vec2(1.0 - lean * lean / 2.0, lean), tint);
        }
        self.figures.clear();
    }

    /// Queues a figure. Those further down the map are drawn later, and so cover those behind.
    fn add(&mut self, figure: Figure, row: f32) {
        self.order.push(((row * 64.0) as u64) << 32 | self.figures.len() as u64);
        self.figures.push(figure);
    }

    fn add_scenery(&mut self, batch: &mut Batch, view: &View<'_>, camera: &Camera) {
        for cell in camera.cells(2.0).intersection(view.map().bounds()).cells() {
            let (tile, chance) = (view.map().tile(cell.x, cell.y), noise(cell));
            let sprite = match (tile, chance % 61) {
                (Tile::Tree, _) if !view.is_tree(cell) => Sprite::Stump,
                (Tile::Tree, 0..20) => Sprite::Pine,
                (Tile::Tree, _) => Sprite::Tree,
                (Tile::Cliff, 0..14) => Sprite::Crag,
                (Tile::Cliff, 14..44) => Sprite::Boulder,
                (Tile::Cliff, _) => Sprite::Boulders,
                (Tile::Shallows, 0..5) if camera.zoom > 2.0 * DETAIL_ZOOM => Sprite::Reeds,
                (Tile::Ground, 0..4) if camera.zoom > 2.0 * DETAIL_ZOOM => Sprite::Tuft,
                (Tile::Ground, 4) if camera.zoom > 2.0 * DETAIL_ZOOM => Sprite::Flowers,
                _ => continue,
            };
            let [x, y, growth] = [6, 10, 14].map(|bits| (chance >> bits & 15) as f32 / 15.0 - 0.5);
            let (side, scatter, lift) = match tile {
                Tile::Tree => (1.9 + 0.4 * growth, 0.35, 0.25),
                Tile::Cliff => (1.8 + 0.6 * growth, 0.35, 0.16),
                _ => (1.3, 0.35, 0.25),
            };
            let at = to_vec(cell.centre()) + vec2(x, y) * scatter;
            let centre = camera.to_screen(at - vec2(0.0, lift * side));
            let size = Vec2::splat(side * camera.zoom);
            if matches!(sprite, Sprite::Stump | Sprite::Tuft | Sprite::Flowers | Sprite::Reeds) {
                batch.stretched(sprite, centre, size, WHITE);
            } else {
                self.add(
                    Figure { picture: sprite.into(), centre, size, lean: 0.0, tint: WHITE },
                    at.y,
                );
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
        let (picture, side, centre) = match is_dot {
            true => (Sprite::Token.into(), (2.8 * look.radius * camera.zoom).max(4.0), foot),
            false => {
                (look.picture, look.side * camera.zoom, foot - vec2(0.0, look.lift * camera.zoom))
            }
        };
        let half = (side * if look.is_building { vec2(0.38, 0.44) } else { vec2(0.24, 0.38) })
            .max(Vec2::splat(4.0));
        let body = Rect::new(centre.x - half.x, centre.y - half.y, 2.0 * half.x, 2.0 * half.y);
        self.shown.push(Shown { id, owner, is_building: look.is_building, body });
        Figure { picture, centre, size: Vec2::splat(side), lean: 0.0, tint: owner_colour(owner) }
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
            self.add(Figure { picture: Sprite::Scaffold.into(), ..figure }, at.y);
            figure.tint.a = 0.15 + 0.6 * progress.to_f32();
        }
        if unit.stats().is_invisible() {
            figure.tint.a *= 0.45;
        }
        let row = at.y + if look.flies { 8.0 } else { 0.0 };
        if look.is_building || camera.zoom < DETAIL_ZOOM {
            return self.add(figure, row);
        }
        self.draw_ground_marks(&mut ui.batch, view, unit, foot, camera.zoom);
        self.animate(&mut figure, unit, look, ui.now);
        self.add(figure, row);
        if camera.zoom >= MELEE_ZOOM {
            self.add_blow(unit, figure, row, ui.now);
        }
        let load = unit
            .rules()
            .gather
            .as_ref()
            .and_then(|_| view.rules().resources().find(|&it| unit.carried(it) > 0));
        let sway = 0.15 * (9.0 * self.beat).sin();
        let badges = [
            (load.map(|it| icons::resource(view.rules(), it)), vec2(-0.2, 0.08), 0.34),
            (unit.is_stunned().then(|| Sprite::Spark.into()), vec2(sway, -0.38), 0.34),
            (unit.stats().has(Flag::Invulnerable).then(|| Sprite::Hoop.into()), Vec2::ZERO, 1.1),
        ];
        for (picture, offset, scale) in badges {
            let Some(picture) = picture else { continue };
            let (centre, size) =
                (figure.centre + offset * figure.size, Vec2::splat(figure.size.y * scale));
            self.add(Figure { picture, centre, size, lean: 0.0, tint: ACCENT }, row);
        }
    }

    /// The sweep of a weapon that has just struck at arm's length, towards its target.
    fn add_blow(&mut self, unit: &UnitView<'_>, striker: Figure, row: f32, now: f64) {
        let age = ((now - self.pose(unit.id()).struck_at) / LUNGE_SECONDS) as f32;
        if age < 1.0
            && unit.rules().attack.as_ref().is_some_and(|it| it.projectile_speed == Fx::ZERO)
        {
            let heading = vec2(unit.facing().cos().to_f32(), unit.facing().sin().to_f32());
            let (centre, size) =
                (striker.centre + 0.22 * heading * striker.size.y, 0.7 * striker.size);
            let (lean, tint) = (
                striker.size.x.signum() * (0.7 * heading.y + 0.6 * age - 0.3),
                WHITE.with_alpha(1.0 - age * age),
            );
            self.add(Figure { picture: Sprite::Slash.into(), centre, size, lean, tint }, row + 1.0);
        }
    }

    /// The owner's disc, ripples round a swimmer, the heading of a unit that turns slowly, and a caster's glow.
    fn draw_ground_marks(
        &self,
        batch: &mut Batch,
        view: &View<'_>,
        unit: &UnitView<'_>,
        foot: Vec2,
        zoom: f32,
    ) {
        let (look, Cell { x, y }) =
            (self.looks[usize::from(unit.kind().0)], Cell::of(unit.position()));
        let ring = vec2(1.0, 0.66) * look.radius * zoom;
        if zoom >= MELEE_ZOOM && unit.owner() != Owner::Nobody {
            batch.stretched(
                Sprite::Disc,
                foot,
                2.5 * ring + 2.0,
                owner_colour(unit.owner()).with_alpha(0.55),
            );
        }
        if look.swims && matches!(view.map().tile(x, y), Tile::Water | Tile::Shallows) {
            let spread = (0.7 * self.beat + 0.37 * unit.id().slot() as f32).fract();
            batch.stretched(
                Sprite::Hoop,
                foot,
                ring * (2.6 + 1.8 * spread),
                WHITE.with_alpha(0.8 - 0.8 * spread),
            );
        }
        if look.turns {
            let heading = vec2(unit.facing().cos().to_f32(), unit.facing().sin().to_f32());
            let tip = foot + heading * (1.2 * ring + 0.45 * zoom);
            batch.turned(
                Sprite::Pointer,
                tip,
                Vec2::splat(0.5 * zoom),
                heading,
                WHITE.with_alpha(0.7),
            );
        }
        if unit.casting().is_some() {
            batch.stretched(Sprite::Glow, foot, ring * (6.0 + (8.0 * self.beat).sin()), SPELL);
        }
    }

    fn animate(&mut self, figure: &mut Figure, unit: &UnitView<'_>, look: Look, now: f64) {
        let phase = self.beat * 13.0 + (unit.id().slot() % 64) as f32;
        let (pose, rightward) = (self.pose(unit.id()), unit.facing().cos().to_f32());
        if rightward.abs() > 0.3 {
            pose.faces_left = rightward < 0.0;
        }
        let lunge = (1.0 - (now - pose.struck_at) / LUNGE_SECONDS).max(0.0) as f32;
        let (lean, hop) = match () {
            () if lunge > 0.0 => (0.4 * lunge, 0.0),
            () if unit.is_winding_up() => (-0.15, 0.0),
            () if look.flies => (0.0, (0.2 * phase).sin()),
            () if unit.is_walking() && !look.turns => (0.07 * phase.sin(), phase.cos().abs()),
            () if unit.is_working() => (0.12 + 0.25 * (0.7 * phase).sin(), 0.0),
            () => (0.0, 0.0),
        };
        let way = if pose.faces_left { -1.0 } else { 1.0 };
        figure.centre += vec2(0.3 * way * lean, -0.04 * hop) * figure.size.y;
        figure.size.x *= way;
        figure.lean = way * lean;
        // Seen from the side, what heads up or down the map is shorter, and tilts that way.
        if look.turns {
            figure.size.x *= 0.6 + 0.4 * rightward.abs();
            figure.lean += way * 0.3 * unit.facing().sin().to_f32();
        }
    }
}

pub fn drawn_at(scene: &Scene<'_, Rts<impl Extension>>, unit: &UnitView<'_>) -> Vec2 {
    scene.place(unit.id().to_bits(), unit.previous_position(), unit.position())
}

/// The colour that says whose side an owner is on. One who sees everything has no side.
pub fn stance_colour(view: &View<'_>, owner: Owner) -> Color {
    match (view.seat(), owner) {
        (None, Owner::Seat(seat)) => seat_colour(seat),
        (Some(own), _) if owner == Owner::Seat(own) => Stance::Own.colour(),
        (Some(_), _) if view.is_hostile(owner) => Stance::Enemy.colour(),
        (_, Owner::Seat(_)) => Stance::Ally.colour(),
        _ => Stance::Neutral.colour(),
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
