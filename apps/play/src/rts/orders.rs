//! The player's selection, and the commands that buttons and clicks on the map stand for.

use std::cmp::Reverse;

use macroquad::prelude::{Color, Vec2};
use tercio::math::Fx;
use tercio::nav::Cell;
use tercio::rts::{
    Aim, Command, Order, Owner, Refusal, Selection, Target, UnitId, UnitType, UnitView, View,
};

use super::card::{Action, Aiming, Page};
use crate::game::to_pos;
use crate::ui::theme::{ACCENT, BAD, GOOD, MANA};

/// The one stored selection that orders name. Control groups stay in the client.
const ORDERED: Selection = Selection(0);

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
    pub groups: [Vec<UnitId>; 10],
    pub aiming: Option<Aiming>,
    pub page: Page,
    /// What the game was last told to store as [`ORDERED`].
    pub stored: Vec<UnitId>,
    pub commands: Vec<Command>,
}

impl Orders {
    /// Selects `ids`, with heroes first, then casters, soldiers and workers.
    pub fn select(&mut self, view: &View<'_>, mut ids: Vec<UnitId>) {
        let rank = |unit: UnitView<'_>| {
            let rules = unit.rules();
            let traits = (rules.hero.is_some(), rules.abilities.len(), rules.gather.is_none());
            (unit.is_building(), Reverse(traits), unit.kind().0)
        };
        ids.retain(|&id| view.unit(id).is_some());
        ids.sort_by_cached_key(|&id| (view.unit(id).map(rank), id));
        ids.dedup();
        (self.selected, self.aiming, self.page) = (ids, None, Page::default());
    }

    /// Adds `ids` to those of one's own that are selected, or takes them out if all are in.
    pub fn toggle(&mut self, view: &View<'_>, mut ids: Vec<UnitId>) {
        ids.sort_unstable();
        let (inside, mut rest): (Vec<_>, Vec<_>) =
            self.own(view).map(|it| it.id()).partition(|id| ids.binary_search(id).is_ok());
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
    }

    pub fn drop_unseen_units(&mut self, view: &View<'_>) {
        for ids in self.groups.iter_mut().chain([&mut self.selected]) {
            ids.retain(|&id| view.unit(id).is_some());
        }
        if self.selected.is_empty() {
            self.aiming = None;
        }
    }

    fn own<'a>(&'a self, view: &'a View<'a>) -> impl Iterator<Item = UnitView<'a>> {
        let units = self.selected.iter().filter_map(|&id| view.unit(id));
        units.filter(|unit| Some(unit.owner()) == view.seat().map(Owner::Seat))
    }

    /// An order about an item goes to the leader alone. Any other goes to the whole selection.
    fn give(&mut self, order: Order, queue: bool) {
        let is_personal = matches!(order, Order::UseItem(..) | Order::Drop(..));
        let units =
            &self.selected[..if is_personal { 1 } else { usize::MAX }.min(self.selected.len())];
        if self.stored != units {
            self.stored = units.to_vec();
            self.commands.push(Command::select(ORDERED, units.iter().copied()));
        }
        self.commands.push(Command::Order { selection: ORDERED, order, queue });
    }

    pub fn perform(&mut self, action: Action, queue: bool) {
        self.aiming = None;
        match action {
            Action::Order(order) => self.give(order, queue),
            Action::Aim(Aiming::Cast(ability, Aim::Caster)) => {
                self.give(Order::Cast(ability, Target::None), queue)
            }
            Action::Aim(Aiming::UseItem(slot, Aim::Caster)) => {
                self.give(Order::UseItem(slot, Target::None), queue)
            }
            Action::Aim(aiming) => self.aiming = Some(aiming),
            Action::Send(command) => self.commands.push(command),
            Action::Turn(page) => self.page = page,
        }
    }

    /// Gives the order that was being aimed. Returns the colour in which to acknowledge it.
    pub fn finish_aiming(
        &mut self,
        view: &View<'_>,
        aiming: Aiming,
        click: Click,
    ) -> Result<Color, Refusal> {
        let (at, unit) = (to_pos(click.at), click.on.map(|(id, _)| id));
        let target = |aim| match aim {
            Aim::Point => Ok(Target::Point(at)),
            _ => unit.map(Target::Unit).ok_or(Refusal::WrongTarget),
        };
        let foe = click.on.filter(|(_, owner)| *owner != Owner::Nobody).map(|(id, _)| id);
        let order = match aiming {
            Aiming::Move => Some(unit.map_or(Order::Move(at), Order::Follow)),
            Aiming::Attack => Some(foe.map_or(Order::AttackMove(at), Order::Attack)),
            Aiming::Patrol => Some(Order::Patrol(at)),
            Aiming::Cast(ability, aim) => Some(Order::Cast(ability, target(aim)?)),
            Aiming::UseItem(slot, aim) => Some(Order::UseItem(slot, target(aim)?)),
            Aiming::Drop(slot) => Some(Order::Drop(slot, at)),
            Aiming::Build(kind) => {
                let cell = site_at(view, kind, click.at);
                view.check_site(kind, cell)?;
                Some(Order::Build(kind, cell))
            }
            Aiming::Rally => None,
        };
        match order {
            Some(order) => self.give(order, click.queue),
            None => self.rally(view, click),
        }
        if !click.queue {
            (self.aiming, self.page) = (None, Page::default());
        }
        Ok(order.map_or(ACCENT, colour_of))
    }

    fn rally(&mut self, view: &View<'_>, click: Click) {
        let point = tree_at(view, click.at).map_or(to_pos(click.at), Cell::centre);
        let target = click.on.map_or(Target::Point(point), |(id, _)| Target::Unit(id));
        let trainers = self.own(view).filter(|it| !it.rules().trains.is_empty());
        let commands: Vec<_> =
            trainers.map(|it| Command::Rally { building: it.id(), target }).collect();
        self.commands.extend(commands);
    }

    /// Does what a right click means. Returns the colour in which to acknowledge it, if anything.
    pub fn right_click(&mut self, view: &View<'_>, click: Click) -> Option<Color> {
        let trains = self.own(view).any(|it| !it.rules().trains.is_empty());
        if trains {
            self.rally(view, click);
        }
        let order = self.smart_order(view, click);
        order.into_iter().for_each(|order| self.give(order, click.queue));
        order.map(colour_of).or(trains.then_some(ACCENT))
    }

    fn smart_order(&self, view: &View<'_>, click: Click) -> Option<Order> {
        let any = |test: fn(&UnitView<'_>) -> bool| self.own(view).any(|unit| test(&unit));
        let (at, gathers) = (to_pos(click.at), any(|it| it.rules().gather.is_some()));
        if let Some((id, _)) = click.on.filter(|&(_, owner)| view.is_hostile(owner))
            && any(|it| it.rules().attack.is_some())
        {
            return Some(Order::Attack(id));
        }
        if !any(|it| !it.is_building()) {
            return None;
        }
        let item = view.items().find(|item| item.position.is_within(Fx::ONE, at));
        if let Some(item) = item.filter(|_| any(|it| it.hero().is_some())) {
            return Some(Order::PickUp(item.id));
        }
        let Some((id, owner)) = click.on else {
            let tree = tree_at(view, click.at).filter(|_| gathers);
            return Some(tree.map_or(Order::Move(at), Order::Chop));
        };
        let remembered = || view.remembered().find(|it| it.id == id).map(|it| it.kind);
        let rules = view.rules().unit(view.unit(id).map(|it| it.kind()).or_else(remembered)?);
        let is_own = Some(owner) == view.seat().map(Owner::Seat);
        let is_unfinished = view.unit(id).is_some_and(|it| it.construction().is_some());
        let is_laden =
            self.own(view).any(|it| rules.accepts.iter().any(|load| it.carried(load.id()) > 0));
        let cases = [
            (gathers && rules.mine.is_some(), Order::Mine(id)),
            (
                is_own && is_unfinished && any(|it| !it.rules().builds.is_empty()),
                Order::Construct(id),
            ),
            (is_own && is_laden, Order::Deliver),
            (!rules.is_building() && !self.selected.contains(&id), Order::Follow(id)),
        ];
        Some(cases.into_iter().find(|(fits, _)| *fits).map_or(Order::Move(at), |(_, order)| order))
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

/// The tree under a point. A crown hangs over the cell above its trunk.
fn tree_at(view: &View<'_>, at: Vec2) -> Option<Cell> {
    [at, at + Vec2::Y].map(|at| Cell::of(to_pos(at))).into_iter().find(|&cell| view.is_tree(cell))
}

/// The cell to build on, so that the building's middle is nearest to `at`.
pub fn site_at(view: &View<'_>, kind: UnitType, at: Vec2) -> Cell {
    let side = view.rules().unit(kind).footprint.into();
    let middle = tercio::nav::Rect::around(Cell::new(0, 0), side).centre();
    Cell::of(to_pos(at) + (Cell::new(0, 0).centre() - middle))
}
