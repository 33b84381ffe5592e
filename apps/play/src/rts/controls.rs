//! The mouse and the keys, over the world.

use std::collections::BTreeSet;

use macroquad::prelude::*;
use tercio::rts::{Owner, UnitId, UnitView, View};

use super::Battlefield;
use super::card::Button;
use super::orders::Click;
use super::world::Shown;
use crate::game::to_vec;
use crate::ui::Ui;
use crate::ui::theme::{BAD, title};

/// A shorter drag is a click.
pub const DRAG_PIXELS: f32 = 5.0;
const DOUBLE_SECONDS: f64 = 0.35;
const DIGITS: [KeyCode; 10] = {
    use KeyCode::*;
    [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0]
};

/// Something that means more when it is done twice in a row.
#[derive(Clone, Copy, PartialEq)]
pub enum Tap {
    Unit(UnitId),
    Group(usize),
}

pub fn is_idle_worker(unit: &UnitView<'_>) -> bool {
    unit.rules().gather.is_some() && unit.is_idle()
}

pub fn between(a: Vec2, b: Vec2) -> Rect {
    let (corner, size) = (a.min(b), (a - b).abs());
    Rect::new(corner.x, corner.y, size.x, size.y)
}

impl Battlefield {
    pub(super) fn take_mouse(&mut self, ui: &mut Ui, view: &View<'_>) {
        let Some(pointer) = ui.input.pointer else { return };
        if ui.input.release == Some(MouseButton::Left)
            && let Some(from) = self.drag.take()
        {
            self.finish_drag(ui, view, self.camera.to_screen(from), pointer);
        }
        if !ui.is_covered {
            let (at, on) = (self.camera.to_world(pointer), self.world.pick(pointer));
            let click = Click { at, on: on.map(|it| (it.id, it.owner)), queue: ui.input.shift };
            if self.take_order(ui, view, click) && ui.input.take_press(MouseButton::Left) {
                self.drag = Some(at);
            }
        }
    }

    /// Takes a press that gives an order or calls one off. Returns whether the press is still free.
    pub(super) fn take_order(&mut self, ui: &mut Ui, view: &View<'_>, click: Click) -> bool {
        match (ui.input.press.filter(|_| self.commands_units), self.orders.aiming) {
            (Some(MouseButton::Left), Some(aiming)) => {
                match self.orders.finish_aiming(view, aiming, click) {
                    Ok(colour) => self.effects.acknowledge(click.at, colour),
                    Err(refusal) => self.effects.notify(title(refusal), BAD),
                }
            }
            (Some(MouseButton::Right), Some(_)) => self.orders.aiming = None,
            (Some(MouseButton::Right), None) => {
                if let Some(colour) = self.orders.right_click(view, click) {
                    self.effects.acknowledge(click.at, colour);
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

    fn finish_drag(&mut self, ui: &Ui, view: &View<'_>, from: Vec2, to: Vec2) {
        let is_own = |it: &Shown| view.seat().is_none_or(|seat| it.owner == Owner::Seat(seat));
        let kind = |it: &Shown| view.unit(it.id).map(|unit| (unit.kind(), unit.owner()));
        let mut chosen: Vec<Shown> = Vec::new();
        if from.distance(to) >= DRAG_PIXELS {
            let inside = |it: &&Shown| is_own(it) && it.body.overlaps(&between(from, to));
            chosen.extend(self.world.shown.iter().filter(inside));
            if chosen.iter().any(|it| !it.is_building) {
                chosen.retain(|it| !it.is_building);
            }
        } else if let Some(picked) = self.world.pick(to) {
            let wants_all = self.is_repeated(Tap::Unit(picked.id), ui.now) || ui.input.control;
            let alike = |it: &&Shown| wants_all && is_own(it) && kind(it) == kind(&picked);
            chosen.extend(self.world.shown.iter().filter(alike).chain([&picked]));
        }
        let is_adding = ui.input.shift && chosen.iter().all(is_own);
        let ids = chosen.iter().map(|it| it.id).collect();
        if is_adding { self.orders.toggle(view, ids) } else { self.orders.select(view, ids) }
    }

    pub(super) fn take_keys(&mut self, ui: &mut Ui, view: &View<'_>) {
        let Some(key) = ui.input.key.take() else { return };
        if let Some(group) = DIGITS.iter().position(|digit| *digit == key) {
            return self.use_group(ui, view, group);
        }
        match key {
            KeyCode::Escape if self.orders.aiming.is_some() => self.orders.aiming = None,
            KeyCode::Tab => self.orders.pass_lead(view),
            KeyCode::Period => self.select_idle_worker(view),
            KeyCode::F2 => {
                let army =
                    view.own_units().filter(|it| !it.is_building() && it.rules().gather.is_none());
                self.orders.select(view, army.map(|it| it.id()).collect());
            }
            KeyCode::Space => self.look_at(self.effects.alarm.map(|(at, _)| at)),
            KeyCode::Backspace => self.look_at(home(view)),
            _ => match self.card(view).into_iter().find(|button| button.key == key) {
                Some(button) => self.push(button, ui.input.control, ui.input.shift),
                None => ui.input.key = Some(key),
            },
        }
    }

    /// Does what a button of the card does, or says at once why it cannot.
    pub(super) fn push(&mut self, button: Button, wants_other: bool, queue: bool) {
        match (button.other_action.filter(|_| wants_other), button.refusal, button.action) {
            (Some(action), ..) | (None, None, Some(action)) => self.orders.perform(action, queue),
            (None, Some(refusal), _) => self.effects.notify(title(refusal), BAD),
            (None, None, None) => {}
        }
        self.last_push = (button.place, self.now);
    }

    pub(super) fn use_group(&mut self, ui: &Ui, view: &View<'_>, group: usize) {
        let (orders, input) = (&mut self.orders, &ui.input);
        if input.control || input.shift {
            let members = &mut orders.groups[group];
            members.retain(|_| input.shift);
            // The leader stays first, since the group's button shows it.
            let known: BTreeSet<UnitId> = members.iter().copied().collect();
            members.extend(orders.selected.iter().filter(|id| !known.contains(id)));
        } else if !orders.groups[group].is_empty() {
            orders.select(view, orders.groups[group].clone());
            if self.is_repeated(Tap::Group(group), ui.now) {
                self.look_at_leader(view);
            }
        }
    }

    pub(super) fn select_idle_worker(&mut self, view: &View<'_>) {
        let last = self.orders.selected.first().copied();
        let idle = view.own_units().filter(is_idle_worker).map(|unit| unit.id());
        if let Some(next) = idle.min_by_key(|&id| (Some(id) <= last, id)) {
            self.orders.select(view, vec![next]);
            self.look_at_leader(view);
        }
    }

    pub(super) fn look_at_leader(&mut self, view: &View<'_>) {
        let leader = self.orders.selected.first().and_then(|&id| view.unit(id));
        self.look_at(leader.map(|unit| to_vec(unit.position())));
    }

    pub(super) fn look_at(&mut self, place: Option<Vec2>) {
        self.camera.centre = place.unwrap_or(self.camera.centre);
    }
}

/// Where a seat's largest building stands, or else one of its units.
pub fn home(view: &View<'_>) -> Option<Vec2> {
    let largest = view.own_units().min_by_key(|unit| std::cmp::Reverse(unit.rules().footprint));
    largest.map(|unit| to_vec(unit.position()))
}
