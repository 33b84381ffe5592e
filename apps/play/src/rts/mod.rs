//! The RTS on screen.

mod camera;
mod card;
mod controls;
mod details;
mod effects;
mod field;
mod ground;
mod looks;
mod minimap;
mod orders;
mod panel;
#[cfg(test)]
mod tests;
mod world;

use macroquad::prelude::*;
use tercio::rollback::Correction;
use tercio::rts::{Command, Event, Rts, UnitView, View};
use tercio::session::Move;

use self::controls::Controls;
use self::field::Field;
use self::minimap::Minimap;
use crate::game::{Displacement, Frontend, Playable, Scene};
use crate::ui::Ui;

const PANEL_HEIGHT: f32 = 166.0;

impl Playable for Rts {
    type Frontend = RtsFrontend;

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

    const HAS_FOG: bool = true;
    const IS_ACTION_GAME: bool = false;

    fn resignation() -> Option<Command> {
        Some(Command::Resign)
    }

    fn displacements(correction: &Correction<'_, Self>) -> Vec<Displacement> {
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

pub struct RtsFrontend {
    field: Field,
    controls: Controls,
    minimap: Minimap,
}

fn view_of<'a>(scene: &Scene<'a, Rts>) -> View<'a> {
    let rts = scene.runner.state();
    scene.viewer.map_or(rts.view_all(), |seat| rts.view(seat))
}

impl Frontend<Rts> for RtsFrontend {
    const PANEL_HEIGHT: f32 = PANEL_HEIGHT;

    fn new(scene: &Scene<'_, Rts>) -> Result<Self, macroquad::Error> {
        Ok(Self {
            field: Field::new(scene)?,
            controls: Controls::default(),
            minimap: Minimap::new()?,
        })
    }

    fn draw(&mut self, ui: &mut Ui, scene: &Scene<'_, Rts>, events: &[Event]) {
        let (Self { field, controls, minimap }, view) = (self, &view_of(scene));
        controls.begin_frame(scene, view);
        field.draw(ui, scene, events, &controls.orders.selected);
        controls.draw_pointer(ui, view, field);
        panel::draw(ui, view, scene.runner.start(), controls, field, minimap);
    }

    fn control(&mut self, ui: &mut Ui, scene: &Scene<'_, Rts>) -> Vec<Move<Rts>> {
        let view = &view_of(scene);
        self.controls.take_mouse(ui, view, &mut self.field);
        self.controls.take_keys(ui, view, &mut self.field);
        self.field.camera.steer(ui);
        self.controls.orders.commands.drain(..).map(Move::Command).collect()
    }

    fn units_drawn(&self) -> usize {
        self.field.world.shown.len()
    }
}
