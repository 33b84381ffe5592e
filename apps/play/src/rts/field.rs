//! The battlefield as the camera sees it: terrain, units, fog and effects.

use macroquad::prelude::*;
use tercio::SeatId;
use tercio::nav::Cell;
use tercio::rts::{Event, Extension, Rts, UnitId, UnitRules, View};

use super::camera::Camera;
use super::effects::Effects;
use super::ground::Ground;
use super::notices::Notices;
use super::world::World;
use super::{daylight, routes, scenery, sounds, view_of};
use crate::game::{Scene, to_pos, to_vec};
use crate::ui::Ui;

pub struct Field {
    pub camera: Camera,
    pub world: World,
    pub effects: Effects,
    pub notices: Notices,
    ground: Ground,
    /// Whose view the last frame showed.
    viewer: Option<SeatId>,
    /// Whether the camera goes home as soon as there is one. A thin client has no units at first.
    seeks_home: bool,
}

impl Field {
    pub fn new(scene: &Scene<'_, Rts<impl Extension>>) -> Result<Self, macroquad::Error> {
        let view = view_of(scene);
        let size = vec2(view.map().width() as f32, view.map().height() as f32);
        let first_start = view.map().starts().first().map(|cell| to_vec(cell.centre()));
        Ok(Self {
            camera: Camera::new(size, first_start.unwrap_or(size / 2.0)),
            world: World::new(&view),
            effects: Effects::default(),
            notices: Notices::default(),
            ground: Ground::new()?,
            viewer: scene.viewer,
            seeks_home: true,
        })
    }

    pub fn draw(
        &mut self,
        ui: &mut Ui,
        scene: &Scene<'_, Rts<impl Extension>>,
        events: &[Event],
        selected: &[UnitId],
    ) {
        let view = &view_of(scene);
        self.place_camera(ui, scene, view);
        let camera = &self.camera;
        self.effects.begin_frame(ui.now);
        self.notices.begin_frame(ui.now);
        for event in events.iter().filter(|event| view.notices(event)) {
            self.effects.show(event, view, camera, &mut self.world);
            self.notices.tell(ui, event, view, camera, scene.start, scene.own_seat);
            match sounds::of(event, view, scene.own_seat) {
                Some((cue, Some(at))) => ui.sound.play_from(cue, camera.across(to_vec(at))),
                Some((cue, None)) => ui.sound.play(cue),
                None => {}
            }
        }
        let cells = camera.cells(0.0).intersection(view.map().bounds());
        self.ground.draw_terrain(ui, view, cells, camera.rect_of(cells));
        self.effects.draw_fallen(ui, camera);
        self.world.draw(ui, scene, camera, selected);
        self.ground.draw_fog(ui, camera.rect_of(cells));
        daylight::draw(&mut ui.batch, view.rules().game(), view.tick(), camera.viewport);
        routes::draw(&mut ui.batch, scene, camera, selected);
        self.world.overheads.draw(&mut ui.batch);
        scenery::name_items(ui, view, camera);
        self.effects.draw(ui, camera);
        self.notices.draw(ui, camera);
    }

    pub fn look_at(&mut self, place: Option<Vec2>) {
        self.camera.centre = place.unwrap_or(self.camera.centre);
    }

    fn place_camera(&mut self, ui: &Ui, scene: &Scene<'_, Rts<impl Extension>>, view: &View<'_>) {
        // The camera stays on a place that the new viewer sees, so that views can be compared.
        if std::mem::replace(&mut self.viewer, scene.viewer) != scene.viewer {
            self.seeks_home = !view.is_visible(Cell::of(to_pos(self.camera.centre)));
        }
        if self.seeks_home
            && let Some(home) = home(view)
        {
            (self.camera.centre, self.seeks_home) = (home, false);
        }
        self.camera.viewport = Rect::new(0.0, 0.0, ui.size.x, scene.viewport.bottom().max(1.0));
        self.camera.keep_on_map();
    }
}

/// Where a seat's largest building stands, or else one of its units.
pub fn home(view: &View<'_>) -> Option<Vec2> {
    let rank = |unit: &UnitRules| (unit.autonomous, std::cmp::Reverse(unit.footprint));
    let largest = view.own_units().min_by_key(|unit| rank(unit.rules()));
    largest.map(|unit| to_vec(unit.position()))
}
