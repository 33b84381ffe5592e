//! The RTS on screen.

mod camera;
mod card;
mod controls;
mod details;
mod effects;
mod ground;
mod looks;
mod minimap;
mod orders;
mod panel;
#[cfg(test)]
mod tests;
mod world;

use macroquad::prelude::*;
use tercio::nav::Cell;
use tercio::rollback::Correction;
use tercio::rts::{Bot, Command, Event, Rts, StandardBot, UnitView, View};
use tercio::{Runner, SeatId, Start};

use self::camera::Camera;
use self::card::{Aiming, Button};
use self::controls::{DRAG_PIXELS, Tap, between, home};
use self::effects::Effects;
use self::ground::Ground;
use self::orders::{Orders, site_at};
use self::world::World;
use crate::art::Sprite;
use crate::game::{Move, Playable, Scene, Shift, Stage, to_pos, to_vec};
use crate::ui::Ui;
use crate::ui::theme::{ACCENT, BAD, GOOD, seat_colour};

const PANEL_HEIGHT: f32 = 166.0;

impl Playable for Rts {
    type Bot = StandardBot;
    type Stage = Battlefield;

    const CONTROLS: &[(&str, &str)] = &[
        ("Click, drag", "Select. Shift adds; Ctrl or a double click takes all of a type"),
        ("Right click", "Move, attack, gather, build on, or set a rally point"),
        ("A, M, P, S, H", "Attack-move, move, patrol, stop, hold"),
        ("Shift", "Queue the order"),
        ("B", "Build. The card shows the keys to train, cast and use items"),
        ("1 to 0", "Recall a group; twice, go there. Ctrl sets it, Shift adds"),
        ("Tab, F2, full stop", "Next type in the selection; the army; an idle worker"),
        ("Arrows, edges, wheel", "Scroll and zoom. The middle button drags the map"),
        ("Space, Backspace", "Go to the last alarm; go home"),
        ("Alt", "Show every health bar"),
    ];

    fn bot(_: SeatId, start: &Start) -> StandardBot {
        StandardBot::new(start.seed())
    }

    fn think(bot: &mut StandardBot, seat: SeatId, runner: &Runner<Self>) -> Vec<Move<Self>> {
        let mut commands = Vec::new();
        bot.think(&runner.state().view(seat), &mut commands);
        commands.into_iter().map(Move::Command).collect()
    }

    fn shifts(correction: &Correction<'_, Self>) -> Vec<Shift> {
        let after = correction.after().view_all();
        let shift = |unit: UnitView<'_>| {
            Some((unit.id().to_bits(), unit.position(), after.unit(unit.id())?.position()))
        };
        correction
            .before()
            .view_all()
            .units()
            .filter_map(shift)
            .filter(|(_, from, to)| from != to)
            .collect()
    }
}

pub struct Battlefield {
    camera: Camera,
    ground: Ground,
    small_ground: Ground,
    world: World,
    effects: Effects,
    orders: Orders,
    /// Whether the player has a seat, and is still in the game.
    commands_units: bool,
    /// Whose view the last frame showed.
    eyes: Option<SeatId>,
    /// Whether the camera goes home as soon as there is one. A thin client has no units at first.
    seeks_home: bool,
    expired: u64,
    /// The place on the map at which a selection box began.
    drag: Option<Vec2>,
    /// Whether the left button is held on the minimap.
    is_panning: bool,
    last_tap: Option<(Tap, f64)>,
    /// The place on the card that was last used, and when.
    last_push: (usize, f64),
    now: f64,
}

fn view_of<'a>(scene: &Scene<'a, Rts>) -> View<'a> {
    let rts = scene.runner.state();
    scene.eyes.map_or(rts.view_all(), |seat| rts.view(seat))
}

impl Stage<Rts> for Battlefield {
    const PANEL_HEIGHT: f32 = PANEL_HEIGHT;
    const HAS_FOG: bool = true;

    fn new(scene: &Scene<'_, Rts>) -> Result<Self, macroquad::Error> {
        let view = view_of(scene);
        let size = vec2(view.map().width() as f32, view.map().height() as f32);
        let first_start = view.map().starts().first().map(|cell| to_vec(cell.centre()));
        Ok(Self {
            camera: Camera::new(size, first_start.unwrap_or(size / 2.0)),
            ground: Ground::new()?,
            small_ground: Ground::new()?,
            world: World::new(&view),
            effects: Effects::default(),
            orders: Orders::default(),
            commands_units: false,
            eyes: scene.eyes,
            seeks_home: true,
            expired: 0,
            drag: None,
            is_panning: false,
            last_tap: None,
            last_push: (0, f64::MIN),
            now: 0.0,
        })
    }

    fn draw(&mut self, ui: &mut Ui, scene: &Scene<'_, Rts>, events: &[Event]) {
        let (view, start) = (&view_of(scene), scene.runner.start());
        self.follow(ui, scene, view);
        for event in events.iter().filter(|event| view.notices(event)) {
            self.effects.show(event, view, &self.camera, &mut self.world);
            self.effects.tell(event, view, &self.camera, start, scene.hands);
        }
        let (camera, selected) = (&self.camera, &self.orders.selected);
        let cells = camera.cells(0.0).intersection(view.map().bounds());
        self.ground.draw_terrain(ui, view, cells, camera.rect_of(cells));
        self.effects.draw_fallen(ui, camera);
        self.world.draw(ui, scene, camera, selected);
        self.ground.draw_fog(ui, camera.rect_of(cells));
        world::draw_plans(&mut ui.batch, scene, camera, selected);
        self.world.draw_bars(&mut ui.batch);
        self.effects.draw(ui, camera);
        self.draw_pointer(ui, view);
        self.panels(ui, view, start);
    }

    fn control(&mut self, ui: &mut Ui, scene: &Scene<'_, Rts>) -> Vec<Move<Rts>> {
        let view = &view_of(scene);
        self.take_mouse(ui, view);
        self.take_keys(ui, view);
        self.camera.steer(ui);
        self.orders.commands.drain(..).map(Move::Command).collect()
    }

    fn units_drawn(&self) -> usize {
        self.world.shown.len()
    }

    fn resignation() -> Option<Command> {
        Some(Command::Resign)
    }
}

impl Battlefield {
    /// Takes in what has changed since the last frame, in the game and the window.
    fn follow(&mut self, ui: &Ui, scene: &Scene<'_, Rts>, view: &View<'_>) {
        self.now = ui.now;
        self.effects.begin_frame(ui.now);
        self.commands_units =
            scene.hands.and_then(|seat| view.player(seat)).is_some_and(|it| it.is_playing());
        self.orders.forget_the_lost(view);
        // The dropped command may have been the one that stored the selection.
        if std::mem::replace(&mut self.expired, scene.expired) != scene.expired {
            self.orders.stored.clear();
        }
        // The camera stays on a place that the new eyes see, so that views can be compared.
        if std::mem::replace(&mut self.eyes, scene.eyes) != scene.eyes {
            self.seeks_home = !view.is_visible(Cell::of(to_pos(self.camera.centre)));
        }
        if self.seeks_home
            && let Some(home) = home(view)
        {
            (self.camera.centre, self.seeks_home) = (home, false);
        }
        self.camera.viewport = Rect::new(0.0, 0.0, ui.size.x, scene.room.bottom().max(1.0));
        self.camera.keep_on_map();
    }

    fn card(&self, view: &View<'_>) -> Vec<Button> {
        let selected = if self.commands_units { &self.orders.selected[..] } else { &[] };
        card::buttons(view, selected, self.orders.page)
    }

    /// The selection box, the ghost of a building, or the sights of an order.
    fn draw_pointer(&self, ui: &mut Ui, view: &View<'_>) {
        let Some(pointer) = ui.input.pointer else { return };
        let from = self.drag.map(|from| self.camera.to_screen(from));
        if let Some(from) = from.filter(|from| from.distance(pointer) >= DRAG_PIXELS) {
            ui.batch.rect(between(from, pointer), GOOD.with_alpha(0.12));
            return ui.batch.frame(between(from, pointer), 1.0, GOOD);
        }
        match self.orders.aiming {
            Some(Aiming::Build(kind)) => {
                let cell = site_at(view, kind, self.camera.to_world(pointer));
                let tint = view.seat().map_or(WHITE, seat_colour).with_alpha(0.7);
                let look = self.world.looks[usize::from(kind.0)];
                let rect = world::draw_site(&mut ui.batch, &self.camera, look, cell, tint);
                let colour = if view.check_site(kind, cell).is_ok() { GOOD } else { BAD };
                ui.batch.rect(rect, colour.with_alpha(0.3));
                return ui.batch.frame(rect, 2.0, colour);
            }
            Some(aiming) => {
                let colour = if aiming == Aiming::Attack { BAD } else { ACCENT };
                ui.batch.sprite(Sprite::Ring, pointer, 26.0, colour);
                for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                    ui.batch.line(pointer + 7.0 * way, pointer + 18.0 * way, 2.5, colour);
                }
            }
            None => {}
        }
        let hovered = self.world.pick(pointer).filter(|_| self.camera.viewport.contains(pointer));
        if let Some(unit) = hovered.and_then(|it| view.unit(it.id)) {
            let look = self.world.looks[usize::from(unit.kind().0)];
            let foot = self.camera.to_screen(to_vec(unit.position()));
            let colour = world::stance_colour(view, unit.owner()).with_alpha(0.5);
            world::mark(&mut ui.batch, look, foot, self.camera.zoom, colour);
        }
    }
}
