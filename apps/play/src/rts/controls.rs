//! The mouse and the keys, over the world.

use macroquad::prelude::*;
use tercio::rts::{Extension, Owner, Rts, UnitId, UnitView, View};

use super::card::{self, Aiming, Button, Press};
use super::field::{Field, home};
use super::heroes;
use super::orders::{Click, Orders};
use super::survey::Survey;
use super::world::Shown;
use crate::game::{Scene, to_vec};
use crate::sound::Cue;
use crate::ui::keys::DIGITS;
use crate::ui::theme::{BAD, sentence};
use crate::ui::{Input, Ui};

/// A shorter drag is a click.
const DRAG_PIXELS: f32 = 5.0;
const DOUBLE_SECONDS: f64 = 0.35;

/// A click or key that does more when it is repeated quickly.
#[derive(Clone, Copy, PartialEq)]
enum Tap {
    Unit(UnitId),
    Group(usize),
}

pub fn is_idle_worker(unit: &UnitView<'_>) -> bool {
    unit.rules().gather.is_some() && unit.is_idle() && unit.carrier().is_none()
}

/// What the keys that are held make of a key of the card, or of a left click on it.
pub fn press_of(input: &Input) -> Press {
    match (input.control, input.alt) {
        (true, _) => Press::Learn,
        (_, true) => Press::Other,
        _ => Press::Plain,
    }
}

/// Shows and sounds an order at once, before its command has run.
fn acknowledge(ui: &mut Ui, field: &mut Field, click: Click, colour: Color) {
    field.effects.acknowledge(click.at, colour);
    ui.sound.play(if colour == BAD { Cue::Charge } else { Cue::Order });
}

pub fn between(a: Vec2, b: Vec2) -> Rect {
    let (corner, size) = (a.min(b), (a - b).abs());
    Rect::new(corner.x, corner.y, size.x, size.y)
}

/// Turns clicks and keys into the selection and its orders.
#[derive(Default)]
pub struct Controls {
    pub orders: Orders,
    pub survey: Survey,
    /// Whether the player has a seat, and is still in the game.
    pub commands_units: bool,
    /// The place on the card that was last used, and when.
    pub last_push: Option<(usize, f64)>,
    commands_expired: u64,
    /// The place on the map at which a selection box began.
    drag: Option<Vec2>,
    last_tap: Option<(Tap, f64)>,
}

impl Controls {
    /// Takes in what has changed in the game since the last frame.
    pub fn begin_frame(&mut self, scene: &Scene<'_, Rts<impl Extension>>, view: &View<'_>) {
        self.commands_units =
            scene.own_seat.and_then(|seat| view.player(seat)).is_some_and(|it| it.is_playing());
        self.orders.drop_lost_units(view);
        // The dropped command may have been the one that stored the selection.
        if self.commands_expired != scene.commands_expired {
            self.commands_expired = scene.commands_expired;
            self.orders.outbox.forget_selection();
        }
    }

    pub fn card(&self, view: &View<'_>) -> Vec<Button> {
        let selected = if self.commands_units { &self.orders.selected[..] } else { &[] };
        card::buttons(view, selected, self.orders.page)
    }

    pub fn take_mouse(&mut self, ui: &mut Ui, view: &View<'_>, field: &mut Field) {
        let Some(pointer) = ui.input.pointer else { return };
        if ui.input.release == Some(MouseButton::Left)
            && let Some(from) = self.drag.take()
        {
            self.finish_drag(ui, view, field, field.camera.to_screen(from), pointer);
        }
        if !ui.is_covered {
            let (at, on) = (field.camera.to_world(pointer), field.world.pick(pointer));
            let click = Click { at, on: on.map(|it| (it.id, it.owner)), queue: ui.input.shift };
            if self.take_order(ui, view, field, click) && ui.input.take_press(MouseButton::Left) {
                self.drag = Some(at);
            }
        }
    }

    /// Handles a press that gives or cancels an order. Returns whether the press is still unused.
    pub fn take_order(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        field: &mut Field,
        click: Click,
    ) -> bool {
        let aiming = self.orders.aiming;
        let pings = ui.input.alt && ui.input.press == Some(MouseButton::Left) && aiming.is_none();
        match (
            ui.input.press.filter(|_| self.commands_units),
            aiming.or(pings.then_some(Aiming::Ping)),
        ) {
            (Some(MouseButton::Left), Some(aiming)) => {
                match self.orders.finish_aiming(view, aiming, click) {
                    Ok(colour) => acknowledge(ui, field, click, colour),
                    Err(refusal) => field.notices.refuse(ui, sentence(view.explain(refusal))),
                }
            }
            (Some(MouseButton::Right), Some(_)) => self.orders.aiming = None,
            (Some(MouseButton::Right), None) => {
                if let Some(colour) = self.orders.right_click(view, click) {
                    acknowledge(ui, field, click, colour);
                }
            }
            _ => return true,
        }
        ui.input.press = None;
        false
    }

    fn is_repeated(&mut self, tap: Tap, now: f64) -> bool {
        let last = self.last_tap.replace((tap, now));
        last.is_some_and(|(last, when)| last == tap && now < when + DOUBLE_SECONDS)
    }

    fn finish_drag(&mut self, ui: &mut Ui, view: &View<'_>, field: &Field, from: Vec2, to: Vec2) {
        let is_own = |it: &Shown| {
            let obeys = || view.unit(it.id).is_some_and(|unit| !unit.rules().autonomous);
            view.seat().is_none() || view.can_command(it.owner) && obeys()
        };
        let kind = |it: &Shown| view.unit(it.id).map(|unit| (unit.kind(), unit.owner()));
        let mut chosen: Vec<Shown> = Vec::new();
        if from.distance(to) >= DRAG_PIXELS {
            let inside = |it: &&Shown| is_own(it) && it.body.overlaps(&between(from, to));
            chosen.extend(field.world.shown.iter().filter(inside));
            // A box takes units before buildings, and one's own before an ally's.
            let rank = |it: &Shown| {
                (it.is_building, view.seat().is_some_and(|seat| it.owner != Owner::Seat(seat)))
            };
            let best = chosen.iter().map(rank).min();
            chosen.retain(|it| Some(rank(it)) == best);
        } else if let Some(picked) = field.world.pick(to) {
            let wants_all = self.is_repeated(Tap::Unit(picked.id), ui.now) || ui.input.control;
            let alike = |it: &&Shown| wants_all && is_own(it) && kind(it) == kind(&picked);
            chosen.extend(field.world.shown.iter().filter(alike).chain([&picked]));
        }
        if !chosen.is_empty() {
            ui.sound.play(Cue::Select);
        }
        let is_adding = ui.input.shift && chosen.iter().all(is_own);
        let ids = chosen.iter().map(|it| it.id).collect();
        if is_adding { self.orders.toggle(view, ids) } else { self.orders.select(view, ids) }
    }

    pub fn take_keys(&mut self, ui: &mut Ui, view: &View<'_>, field: &mut Field) {
        let Some(key) = ui.input.key.take() else { return };
        if let Some(group) = DIGITS.iter().position(|digit| *digit == key) {
            return self.use_group(ui, view, field, group);
        }
        if let Some((_, hero)) =
            heroes::KEYS.into_iter().zip(&self.survey.heroes).find(|(it, _)| *it == key)
        {
            return self.select_hero(ui, view, field, *hero);
        }
        match key {
            KeyCode::Escape if self.orders.aiming.is_some() => self.orders.aiming = None,
            KeyCode::Tab => self.orders.cycle_subgroup(view),
            KeyCode::F8 => self.select_idle_worker(view, field),
            KeyCode::F4 => {
                let army =
                    view.own_units().filter(|it| !it.is_building() && it.rules().gather.is_none());
                self.orders.select(view, army.map(|it| it.id()).collect());
            }
            KeyCode::Space => field.look_at(field.notices.last_mark),
            KeyCode::Backspace => field.look_at(home(view)),
            _ => match self.card(view).into_iter().find(|button| button.key == Some(key)) {
                Some(button) => self.push(ui, view, field, button, press_of(&ui.input)),
                None => ui.input.key = Some(key),
            },
        }
    }

    /// Does what a button of the card does, or says at once why it cannot.
    pub fn push(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        field: &mut Field,
        button: Button,
        press: Press,
    ) {
        self.last_push = Some((button.place, ui.now));
        match button.press(press) {
            Ok(Some(action)) => {
                self.orders.perform(view, action, ui.input.shift);
                ui.sound.play(Cue::Select);
            }
            Ok(None) => {}
            Err(obstacle) => field.notices.refuse(ui, obstacle),
        }
    }

    pub fn use_group(&mut self, ui: &Ui, view: &View<'_>, field: &mut Field, group: usize) {
        let (orders, input) = (&mut self.orders, &ui.input);
        if input.control || input.shift {
            let store = orders.groups.set(group, &orders.selected, input.shift);
            if self.commands_units {
                orders.outbox.send(store);
            }
        } else if !orders.groups.members(group).is_empty() {
            orders.select(view, orders.groups.members(group).to_vec());
            if self.is_repeated(Tap::Group(group), ui.now) {
                self.look_at_leader(view, field);
            }
        }
    }

    pub fn select_hero(&mut self, ui: &mut Ui, view: &View<'_>, field: &mut Field, hero: UnitId) {
        self.orders.select(view, vec![hero]);
        ui.sound.play(Cue::Select);
        if self.is_repeated(Tap::Unit(hero), ui.now) {
            self.look_at_leader(view, field);
        }
    }

    pub fn select_idle_worker(&mut self, view: &View<'_>, field: &mut Field) {
        let last = self.orders.selected.first().copied();
        let idle = view.own_units().filter(is_idle_worker).map(|unit| unit.id());
        if let Some(next) = idle.min_by_key(|&id| (Some(id) <= last, id)) {
            self.orders.select(view, vec![next]);
            self.look_at_leader(view, field);
        }
    }

    pub fn look_at_leader(&self, view: &View<'_>, field: &mut Field) {
        let leader = self.orders.selected.first().and_then(|&id| view.unit(id));
        field.look_at(leader.map(|unit| to_vec(unit.position())));
    }

    /// The pixels of the selection box that is being dragged to `pointer`.
    pub fn dragged_box(&self, field: &Field, pointer: Vec2) -> Option<Rect> {
        let from = field.camera.to_screen(self.drag?);
        (from.distance(pointer) >= DRAG_PIXELS).then(|| between(from, pointer))
    }
}
