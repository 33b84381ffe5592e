//! The player's selection, and the commands that buttons and clicks on the map stand for.

use std::cmp::Reverse;

use macroquad::prelude::{Color, Vec2};
use tercio::nav::Cell;
use tercio::rts::{Aim, Command, Order, Owner, Refusal, Target, UnitId, UnitType, UnitView, View};

use super::card::{Action, Aiming, Page};
use super::dispatch;
use super::groups::Groups;
use super::outbox::Outbox;
use super::right_click::{self, Clicked, tree_at};
use crate::game::to_pos;
use crate::ui::theme::{ACCENT, BAD, GOOD, MANA};

/// A click on the map.
#[derive(Clone, Copy)]
pub struct Click {
    /// In cells.
    pub at: Vec2,
    /// The unit or building under it, which may be only remembered.
    pub on: Option<(UnitId, Owner)>,
    pub queue: bool,
}

#[derive(Default)]
pub struct Orders {
    /// Its first unit leads it, and decides what the card shows.
    pub selected: Vec<UnitId>,
    pub groups: Groups,
    pub aiming: Option<Aiming>,
    pub page: Page,
    pub outbox: Outbox,
}

impl Orders {
    /// Selects those of `ids` that are on the field, with heroes first, then casters, soldiers and
    /// workers.
    pub fn select(&mut self, view: &View<'_>, mut ids: Vec<UnitId>) {
        let rank = |unit: UnitView<'_>| {
            let rules = unit.rules();
            let abilities = rules.abilities.iter().map(|it| view.rules().ability(it.id()));
            let spells = abilities.filter(|it| it.target != Aim::Passive).count();
            let traits = (rules.hero.is_some(), rules.gather.is_none(), spells);
            (unit.is_building(), Reverse(traits), unit.kind().0)
        };
        ids.retain(|&id| view.unit(id).is_some_and(|it| it.carrier().is_none()));
        ids.sort_by_cached_key(|&id| (view.unit(id).map(rank), id));
        ids.dedup();
        (self.selected, self.aiming, self.page) = (ids, None, Page::default());
    }

    /// Adds `ids` to the selected units that one commands, or takes them out if all are in.
    pub fn toggle(&mut self, view: &View<'_>, mut ids: Vec<UnitId>) {
        ids.sort_unstable();
        let commanded = self.commanded(view).into_iter().map(|it| it.id());
        let (inside, mut rest): (Vec<_>, Vec<_>) =
            commanded.partition(|id| ids.binary_search(id).is_ok());
        if inside.len() < ids.len() {
            rest.extend(ids);
        }
        self.select(view, rest);
    }

    /// Lets the next type of unit lead.
    pub fn cycle_subgroup(&mut self, view: &View<'_>) {
        let kind = |id: &UnitId| view.unit(*id).map(|unit| unit.kind());
        let leading = self.selected.first().and_then(kind);
        let alike = self.selected.iter().take_while(|id| kind(id) == leading).count();
        self.selected.rotate_left(alike);
        self.page.number = 0;
    }

    /// Forgets the units that are gone, or that no longer obey. A passenger keeps its groups, and
    /// anybody's unit may be selected alone.
    pub fn drop_lost_units(&mut self, view: &View<'_>) {
        let obeys = |unit: &UnitView<'_>| view.seat().is_none() || view.can_command(unit.owner());
        self.groups.update(view, obeys);
        let is_alone = self.selected.len() == 1;
        self.selected.retain(|&id| {
            view.unit(id).is_some_and(|it| it.carrier().is_none() && (is_alone || obeys(&it)))
        });
        if self.selected.is_empty() {
            self.aiming.take_if(|aiming| *aiming != Aiming::Ping);
        }
    }

    fn commanded<'a>(&self, view: &View<'a>) -> Vec<UnitView<'a>> {
        let units = self.selected.iter().filter_map(|&id| view.unit(id));
        units.filter(|unit| view.can_command(unit.owner()) && !unit.rules().autonomous).collect()
    }

    /// An order about an item goes to the leader alone. Any other goes to the whole selection.
    fn give(&mut self, view: &View<'_>, order: Order, queue: bool) {
        let is_personal = matches!(order, Order::UseItem(..) | Order::Drop(..));
        let count = if is_personal { 1 } else { usize::MAX };
        let ids = &self.selected[..count.min(self.selected.len())];
        dispatch::order(&mut self.outbox, view, ids, order, queue);
    }

    pub fn perform(&mut self, view: &View<'_>, action: Action, queue: bool) {
        self.aiming = None;
        match action {
            Action::Order(order) => self.give(view, order, queue),
            Action::Aim(Aiming::Cast(ability, Aim::Caster)) => {
                self.give(view, Order::Cast(ability, Target::None), queue)
            }
            Action::Aim(Aiming::UseItem(slot, Aim::Caster)) => {
                self.give(view, Order::UseItem(slot, Target::None), queue)
            }
            Action::Aim(aiming) => self.aiming = Some(aiming),
            Action::UnloadHere => {
                dispatch::unload_here(&mut self.outbox, view, &self.selected, queue)
            }
            Action::Autocast(ability, on) => self.outbox.autocast(&self.selected, ability, on),
            Action::Send(command) => self.outbox.send(command),
            Action::Turn(page) => self.page = page,
        }
    }

    /// Gives the order that was being aimed, unless the target does not suit it. Returns the colour
    /// in which to acknowledge it.
    pub fn finish_aiming(
        &mut self,
        view: &View<'_>,
        aiming: Aiming,
        click: Click,
    ) -> Result<Color, Refusal> {
        let (at, unit) = (to_pos(click.at), click.on.map(|(id, _)| id));
        let target = |aim: Aim| match aim.is_at_unit() {
            true => unit.map(Target::Unit).ok_or(Refusal::WrongTarget),
            false => Ok(Target::Point(at)),
        };
        // Of what is nobody's, a gate can be attacked, and a mine is only a place to go to.
        let is_mortal = |id| view.unit(id).is_some_and(|it| !it.rules().invulnerable);
        let foe = click
            .on
            .filter(|&(id, owner)| owner != Owner::Nobody || is_mortal(id))
            .map(|(id, _)| id);
        let order = match aiming {
            Aiming::Move => unit.map_or(Order::Move(at), Order::Follow),
            Aiming::Attack => foe.map_or(Order::AttackMove(at), Order::Attack),
            Aiming::Patrol => Order::Patrol(at),
            Aiming::Board => Order::Board(unit.ok_or(Refusal::WrongTarget)?),
            Aiming::Unload => Order::Unload(at),
            Aiming::Cast(ability, aim) => Order::Cast(ability, target(aim)?),
            Aiming::UseItem(slot, aim) => Order::UseItem(slot, target(aim)?),
            Aiming::Drop(slot) => Order::Drop(slot, at),
            Aiming::Build(kind) => Order::Build(kind, site_at(view, kind, click.at)),
            Aiming::Rally => {
                self.rally(view, click);
                self.aiming = None;
                return Ok(ACCENT);
            }
            Aiming::Ping => {
                self.outbox.send(Command::Ping { at });
                self.aiming.take_if(|aiming| *aiming == Aiming::Ping);
                return Ok(ACCENT);
            }
        };
        self.check_target(view, order)?;
        self.give(view, order, click.queue);
        if !click.queue {
            self.aiming = None;
            // A page of abilities stays open, so that the same key casts again.
            if self.page.is_building {
                self.page = Page::default();
            }
        }
        Ok(colour_of(order))
    }

    /// Refuses a target that suits none of the selection, with the most telling reason.
    fn check_target(&self, view: &View<'_>, order: Order) -> Result<(), Refusal> {
        let check = |unit: &UnitView<'_>| match order {
            Order::Board(carrier) => unit.check_boarding(carrier),
            Order::Cast(..) | Order::UseItem(..) => unit.check_aim(order),
            Order::Build(kind, cell) => view.check_site(kind, cell).map(drop),
            _ => Ok(()),
        };
        let mut reason = Refusal::Unable;
        for unit in self.commanded(view) {
            match check(&unit) {
                Ok(()) => return Ok(()),
                Err(refusal) if reason == Refusal::Unable => reason = refusal,
                Err(_) => {}
            }
        }
        Err(reason)
    }

    /// Returns whether a selected building has a rally point.
    fn rally(&mut self, view: &View<'_>, click: Click) -> bool {
        let point = tree_at(view, click.at).map_or(to_pos(click.at), Cell::centre);
        let target = click.on.map_or(Target::Point(point), |(id, _)| Target::Unit(id));
        let mut trainers = self.commanded(view);
        trainers.retain(|it| !it.rules().trains.is_empty());
        trainers
            .iter()
            .for_each(|it| self.outbox.send(Command::Rally { building: it.id(), target }));
        !trainers.is_empty()
    }

    /// Does what a right click means. Returns the colour in which to acknowledge it, if anything.
    pub fn right_click(&mut self, view: &View<'_>, click: Click) -> Option<Color> {
        let (has_rallied, group) = (self.rally(view, click), self.commanded(view));
        if let Some(order) = right_click::order_for_all(view, &group, click) {
            self.give(view, order, click.queue);
            return Some(colour_of(order));
        }
        let mut parties: Vec<(Order, Vec<UnitId>)> = Vec::new();
        if let Some(clicked) = Clicked::find(view, &self.selected, click) {
            for unit in group.iter().filter(|it| !it.is_building()) {
                let order = clicked.order_for(view, unit);
                match parties.iter_mut().find(|(it, _)| *it == order) {
                    Some((_, units)) => units.push(unit.id()),
                    None => parties.push((order, vec![unit.id()])),
                }
            }
        }
        for (order, units) in &parties {
            dispatch::order(&mut self.outbox, view, units, *order, click.queue);
        }
        parties.first().map(|&(order, _)| colour_of(order)).or(has_rallied.then_some(ACCENT))
    }
}

fn colour_of(order: Order) -> Color {
    match order {
        Order::Attack(_) | Order::AttackMove(_) => BAD,
        Order::Move(_) | Order::Follow(_) => GOOD,
        Order::Patrol(_) | Order::Cast(..) | Order::UseItem(..) => MANA,
        _ => ACCENT,
    }
}

/// The cell to build on, so that the building's middle is nearest to `at`.
pub fn site_at(view: &View<'_>, kind: UnitType, at: Vec2) -> Cell {
    let side = view.rules().unit(kind).footprint.into();
    let middle = tercio::nav::Rect::around(Cell::new(0, 0), side).centre();
    Cell::of(to_pos(at) + (Cell::new(0, 0).centre() - middle))
}
