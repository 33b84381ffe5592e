//! The RTS on screen.

mod allies;
mod camera;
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
mod icons;
mod looks;
mod minimap;
mod notices;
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
mod standings;
#[cfg(test)]
mod tests;
mod tooltip;
mod widgets;
mod world;

use macroquad::prelude::*;
use tercio::rollback::Correction;
use tercio::rts::{
    Command, Event, Extension, Rts, Script, ScriptOption, Setup, Skill, UnitView, View,
};
use tercio::session::Move;
use tercio_common::game::CustomGame;

use self::allies::Allies;
use self::controls::Controls;
use self::field::Field;
use self::minimap::Minimap;
use self::resource_bar::ResourceBar;
use self::widgets::Widgets;
use crate::game::{Displacement, Frontend, Playable, Scene};
use crate::screens::lobby_option::{LobbyOffer, LobbyOption};
use crate::ui::Ui;
use crate::ui::theme::title;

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
        ("Tab, F2, full stop", "Next type in the selection; the army; an idle worker"),
        ("Arrows, edges, wheel", "Scroll and zoom. The middle button drags the map"),
        ("Space, Backspace", "Go to the last alarm or ping; go home"),
        ("Alt", "Show every health bar. With a click, ping your allies"),
        ("F4", "Give to allies, and share control"),
    ];

    const HAS_FOG: bool = true;
    const IS_ACTION_GAME: bool = false;

    fn resignation() -> Option<Command> {
        Some(Command::Resign)
    }

    fn lobby_offer(setup: &Setup) -> LobbyOffer {
        let rules = setup.rules();
        let names = || rules.factions().map(|(name, _)| name);
        let titled =
            |name: &str| (name.to_owned(), rules.faction_title(Some(name)).unwrap_or_default());
        let faction = LobbyOption {
            key: "faction".into(),
            values: names().map(titled).collect(),
            default: names().position(|it| Some(it) == rules.faction_name(None)).unwrap_or(0),
            is_for_bots: false,
        };
        let values = Skill::ALL.iter().map(|it| (it.to_string(), title(it))).collect();
        let default = Skill::ALL.iter().position(|&it| it == Skill::default()).unwrap_or(0);
        let skill = LobbyOption { key: "skill".into(), values, default, is_for_bots: true };
        let script = setup.script();
        let of_match = |option: &ScriptOption| LobbyOption {
            key: option.name().into(),
            values: option.values().map(|it| (it.clone(), title(it))).collect(),
            default: 0,
            is_for_bots: false,
        };
        let has_bases = script.is_none_or(|it| it.is_melee(rules));
        LobbyOffer {
            of_seats: if has_bases { vec![faction, skill] } else { Vec::new() },
            of_match: script.iter().flat_map(|it| it.options()).map(of_match).collect(),
            teams: script.and_then(Script::teams),
            title: script.map(Script::title).unwrap_or_default().into(),
        }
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
}

fn view_of<'a>(scene: &Scene<'a, Rts<impl Extension>>) -> View<'a> {
    let rts = scene.runner.state();
    scene.viewer.map_or(rts.view_all(), |seat| rts.view(seat))
}

impl<E: Extension> Frontend<Rts<E>> for RtsFrontend {
    const PANEL_HEIGHT: f32 = PANEL_HEIGHT;

    fn new(scene: &Scene<'_, Rts<E>>) -> Result<Self, macroquad::Error> {
        Ok(Self {
            field: Field::new(scene)?,
            controls: Controls::default(),
            minimap: Minimap::new()?,
            resource_bar: ResourceBar::default(),
            allies: Allies::default(),
            widgets: Widgets::default(),
        })
    }

    fn draw(&mut self, ui: &mut Ui, scene: &Scene<'_, Rts<E>>, events: &[Event]) {
        let (Self { field, controls, minimap, resource_bar, allies, widgets }, view) =
            (self, &view_of(scene));
        controls.begin_frame(scene, view);
        field.draw(ui, scene, events, &controls.orders.selected);
        pointer::draw(ui, view, controls, field);
        panel::draw(ui, view, scene.start, controls, field, minimap);
        let pressed = widgets.draw(ui, view, scene.start, scene.viewport);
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
        self.allies.is_open ^= ui.input.take_key(KeyCode::F4);
        self.controls.take_mouse(ui, view, &mut self.field);
        self.controls.take_keys(ui, view, &mut self.field);
        self.field.camera.steer(ui);
        self.controls.orders.outbox.drain().map(Move::Command).collect()
    }

    fn units_drawn(&self) -> usize {
        self.field.world.shown.len()
    }
}
