//! What a right click means for each of the selected units.

use macroquad::prelude::Vec2;
use tercio::math::Fx;
use tercio::nav::Cell;
use tercio::rts::{EffectKind, Order, Target, UnitId, UnitType, UnitView, View};

use super::orders::Click;
use crate::game::to_pos;

/// The order that the whole group gets, if the click means the same for all.
pub fn order_for_all(view: &View<'_>, group: &[UnitView<'_>], click: Click) -> Option<Order> {
    let (at, any) = (to_pos(click.at), |test: fn(&UnitView<'_>) -> bool| group.iter().any(test));
    if let Some((id, _)) = click.on.filter(|&(_, owner)| view.is_hostile(owner))
        && any(|it| it.rules().attack.is_some() || !it.is_building())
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
    let tree = tree_at(view, click.at).filter(|_| any(|it| it.rules().gather.is_some()));
    click.on.is_none().then(|| tree.map_or(Order::Move(at), Order::Chop))
}

/// The unit or building under a click.
pub struct Clicked<'a> {
    id: UnitId,
    kind: UnitType,
    /// It is `None` for a building that is only remembered.
    unit: Option<UnitView<'a>>,
    /// What a unit does that has no business with it.
    approach: Order,
}

impl<'a> Clicked<'a> {
    pub fn find(view: &View<'a>, selected: &[UnitId], click: Click) -> Option<Self> {
        let (id, _) = click.on?;
        let remembered = || view.remembered().find(|it| it.id == id).map(|it| it.kind);
        let (unit, kind) = (view.unit(id), view.unit(id).map(|it| it.kind()).or_else(remembered)?);
        let is_followed = !view.rules().unit(kind).is_building() && !selected.contains(&id);
        let approach = if is_followed { Order::Follow(id) } else { Order::Move(to_pos(click.at)) };
        Some(Self { id, kind, unit, approach })
    }

    /// The first of these that fits: mining, building on, delivering, repairing, boarding.
    pub fn order_for(&self, view: &View<'_>, unit: &UnitView<'_>) -> Order {
        let (id, rules) = (self.id, view.rules().unit(self.kind));
        if rules.mine.as_ref().is_some_and(|mine| unit.rules().load_of(mine.yields()).is_some()) {
            return Order::Mine(id);
        }
        let Some(target) = self.unit.filter(|it| it.id() != unit.id()) else {
            return self.approach;
        };
        let is_own = target.owner() == unit.owner();
        if target.construction().is_some() {
            let builds = !view.is_hostile(target.owner())
                && unit.rules().builds.iter().any(|it| it.id() == self.kind);
            return if builds { Order::Construct(id) } else { self.approach };
        }
        if is_own && rules.accepts.iter().any(|load| unit.carried(load.id()) > 0) {
            return Order::Deliver;
        }
        let board = || unit.check_boarding(id).is_ok().then_some(Order::Board(id));
        repair(view, unit, &target).or_else(board).unwrap_or(self.approach)
    }
}

/// Repair is any ability that heals again and again on one order.
fn repair(view: &View<'_>, unit: &UnitView<'_>, target: &UnitView<'_>) -> Option<Order> {
    if target.health() >= target.stats().health || view.is_hostile(target.owner()) {
        return None;
    }
    let repairs = unit.rules().abilities.iter().map(|it| it.id()).filter(|&id| {
        let ability = view.rules().ability(id);
        let mut effects = ability.ranks.iter().flat_map(|rank| &rank.effects);
        ability.repeats
            && ability.target.is_at_unit()
            && effects.any(|it| it.kind == EffectKind::Heal)
    });
    repairs
        .map(|id| Order::Cast(id, Target::Unit(target.id())))
        .find(|&it| unit.check_aim(it).is_ok())
}

/// The tree under a point. A crown hangs over the cell above its trunk.
pub fn tree_at(view: &View<'_>, at: Vec2) -> Option<Cell> {
    [at, at + Vec2::Y].map(|at| Cell::of(to_pos(at))).into_iter().find(|&cell| view.is_tree(cell))
}
