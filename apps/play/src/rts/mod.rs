//! The RTS on screen.

mod allies;
mod camera;
mod camps;
mod card;
mod casts;
mod controls;
mod daylight;
mod describe;
mod details;
mod dispatch;
mod effects;
mod field;
mod ground;
mod groups;
mod heroes;
mod hints;
mod history;
mod icons;
mod looks;
mod minimap;
mod notices;
mod offer;
mod orders;
mod outbox;
mod overheads;
mod panel;
mod phrases;
mod pointer;
mod portrait;
mod resource_bar;
mod right_click;
mod routes;
mod scenery;
mod sounds;
mod standings;
mod survey;
mod tables;
#[cfg(test)]
mod tests;
mod tooltip;
mod widgets;
mod world;

use macroquad::prelude::*;
use tercio::Runner;
use tercio::rollback::Correction;
use tercio::rts::{Command, Event, Extension, Rts, Setup, UnitView, View};
use tercio::session::Move;
use tercio_common::game::CustomGame;

use self::allies::Allies;
use self::controls::Controls;
use self::field::Field;
use self::minimap::Minimap;
use self::resource_bar::ResourceBar;
use self::tables::Tables;
use self::widgets::Widgets;
use crate::game::{self, Displacement, Frontend, Playable, Scene};
use crate::hud::match_history::{Highlight, Sample};
use crate::lobby::Offer;
use crate::ui::Ui;

const PANEL_HEIGHT: f32 = 166.0;

impl<E: CustomGame> Playable for Rts<E> {
    type Frontend = RtsFrontend;

    const CONTROLS: &[(&str, &str)] = &[
        ("Click, drag", "Select. Shift adds; Ctrl or a double click takes all of a type"),
        ("Right click", "Move, attack, gather, build on, repair, board, or rally"),
        ("A, M, P, S, H", "Attack-move, move, patrol, stop, hold"),
        ("Shift", "Queue the order"),
        ("B", "Build. The card shows the keys to train, cast and use items"),
        ("Right click on a spell", "Switch its autocast. So does Alt with its key"),
        ("Ctrl and a spell's key", "A hero learns its next rank"),
        ("1 to 0", "Recall a group; twice, go there. Ctrl sets it, Shift adds"),
        ("F1, F2, F3", "Select a hero; twice, go there"),
        ("Tab, F4, F8", "Next type in the selection; the army; an idle worker"),
        ("Arrows, edges, wheel", "Scroll and zoom. The middle button drags the map"),
        ("Space, Backspace", "Go to the last alarm or ping; go home"),
        ("Alt", "Show every health bar. With a click, ping your allies"),
        ("F6", "Give to allies, and share control"),
    ];

    const HAS_FOG: bool = true;
    const IS_ACTION_GAME: bool = false;

    fn resignation() -> Option<Command> {
        Some(Command::Resign)
    }

    fn offer(setup: &Setup) -> Offer {
        offer::of(setup)
    }

    fn measures(runner: &Runner<Self>) -> Sample {
        let mut sample = game::statistics(runner);
        history::add_figures(&mut sample, &runner.state().view_all());
        sample
    }

    fn highlight(event: &Event, runner: &Runner<Self>) -> Option<Highlight> {
        history::highlight(event, &runner.state().view_all())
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
    resource_bar: ResourceBar,
    allies: Allies,
    widgets: Widgets,
    tables: Tables,
}

fn view_of<'a>(scene: &Scene<'a, Rts<impl Extension>>) -> View<'a> {
    let rts = scene.runner.state();
    scene.viewer.map_or(rts.view_all(), |seat| rts.view(seat))
}

impl<E: Extension> Frontend<Rts<E>> for RtsFrontend {
    const PANEL_HEIGHT: f32 = PANEL_HEIGHT;

    fn new(ui: &mut Ui, scene: &Scene<'_, Rts<E>>) -> Result<Self, macroquad::Error> {
        ui.batch.set_own_pictures(scene.runner.setup().rules().pictures());
        Ok(Self {
            field: Field::new(scene)?,
            controls: Controls::default(),
            minimap: Minimap::new(&view_of(scene))?,
            resource_bar: ResourceBar::default(),
            allies: Allies::default(),
            widgets: Widgets::default(),
            tables: Tables::default(),
        })
    }

    fn draw(&mut self, ui: &mut Ui, scene: &Scene<'_, Rts<E>>, events: &[Event]) {
        let (Self { field, controls, minimap, resource_bar, allies, widgets, tables }, view) =
            (self, &view_of(scene));
        controls.begin_frame(scene, view);
        for site in controls.survey.update(view).into_iter().filter_map(|id| view.unit(id)) {
            if controls.commands_units {
                field.notices.tell_of_abandoned(ui, view, &site);
            }
        }
        field.draw(ui, scene, events, &controls.orders.selected);
        pointer::draw(ui, view, controls, field);
        let (setup, area) = (scene.runner.setup(), scene.viewport);
        let (mut left, mut right) =
            (vec2(8.0, area.y + 8.0), vec2(area.right() - 8.0, area.y + 8.0));
        if controls.commands_units {
            left.x +=
                heroes::draw(ui, view, &controls.survey.heroes.clone(), left, controls, field);
            let hint = (ui.settings.hints && setup.script().is_none() && !setup.is_sandbox())
                .then(|| hints::next(view, &controls.survey, &ui.key_name(KeyCode::F4)));
            hint.flatten().into_iter().for_each(|hint| hints::draw(ui, &hint, right));
        } else {
            left.y += 28.0;
            right.y += tables.draw(ui, view, scene.start, right);
        }

        let pressed =
            widgets.draw(ui, view, (scene.start, offer::goal(setup)), area, [left, right]);
        panel::draw(ui, view, (scene.start, scene.command_rates), controls, field, minimap);
        pressed
            .filter(|_| controls.commands_units)
            .into_iter()
            .for_each(|it| controls.orders.outbox.send(it));
        widgets.print_log(&scene.runner.state().view_all());
        if controls.commands_units {
            let resources = resource_bar.resources(view);
            allies.draw(ui, view, scene.start, &resources, &mut controls.orders);
        }
        resource_bar.draw(ui, view);
    }

    fn control(&mut self, ui: &mut Ui, scene: &Scene<'_, Rts<E>>) -> Vec<Move<Rts<E>>> {
        let view = &view_of(scene);
        self.allies.is_open ^= ui.input.take_key(KeyCode::F6);
        self.controls.take_mouse(ui, view, &mut self.field);
        self.controls.take_keys(ui, view, &mut self.field);
        self.field.camera.steer(ui);
        self.controls.orders.outbox.drain().map(Move::Command).collect()
    }

    fn units_drawn(&self) -> usize {
        self.field.world.shown.len()
    }
}
