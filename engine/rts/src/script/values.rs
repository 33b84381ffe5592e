//! The engine's things as a script's values.

use tercio_core::SeatId;
use tercio_script::{List, Map, Value};

use crate::command::{Command, Order, Target};
use crate::ids::{CREEP_TEAM, Owner, PASSIVE_TEAM, UnitId};
use crate::rules::Rules;
use crate::world::World;

/// What a function gives the script, or why it fails.
pub(super) type Outcome = Result<Value, String>;

/// The most units that a command lists for `allow_command`.
const MAX_LISTED: usize = 256;

pub(super) fn unit(id: UnitId) -> Value {
    Value::Unit(id.to_bits())
}

/// A unit, or `()` if it is gone.
pub(super) fn living(world: &World, id: Option<UnitId>) -> Value {
    id.filter(|&id| world.state.units.find(id).is_some()).map(unit).into()
}

/// The neutral owners have the numbers of their teams, which no seat has.
pub(super) fn player(owner: impl Into<Owner>) -> Value {
    Value::Player(match owner.into() {
        Owner::Seat(seat) => seat.0 as u8,
        Owner::Creeps => CREEP_TEAM,
        Owner::Nobody => PASSIVE_TEAM,
    })
}

pub(super) fn to_owner(value: &Value) -> Result<Owner, String> {
    match *value {
        Value::Player(CREEP_TEAM) => Ok(Owner::Creeps),
        Value::Player(PASSIVE_TEAM) => Ok(Owner::Nobody),
        Value::Player(seat) => Ok(Owner::Seat(SeatId(seat.into()))),
        _ => Err(value.mismatch("a player")),
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Outcome {
    List::new(items).map(Value::List)
}

pub(super) fn map<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Outcome {
    Map::new(fields).map(Value::Map)
}

pub(super) fn whole(number: u64) -> Value {
    Value::Int(number.try_into().unwrap_or(i64::MAX))
}

/// The verbs below that the function `order` does not take.
pub(super) const OTHER_VERBS: [&str; 5] = ["build", "cast", "use_item", "pick_up", "drop"];

/// An order's verb, the name of the type that it concerns, and its target.
pub(super) fn parts_of(rules: &Rules, order: Order) -> (&'static str, Option<&str>, Target) {
    use Target::{Point, Unit};
    match order {
        Order::Stop => ("stop", None, Target::None),
        Order::Hold => ("hold", None, Target::None),
        Order::Move(to) => ("move", None, Point(to)),
        Order::AttackMove(to) => ("attack", None, Point(to)),
        Order::Patrol(to) => ("patrol", None, Point(to)),
        Order::Attack(id) => ("attack", None, Unit(id)),
        Order::Follow(id) => ("follow", None, Unit(id)),
        Order::Mine(id) => ("mine", None, Unit(id)),
        Order::Chop(cell) => ("chop", None, Point(cell.centre())),
        Order::Deliver => ("deliver", None, Target::None),
        Order::Construct(id) => ("construct", None, Unit(id)),
        Order::Board(id) => ("board", None, Unit(id)),
        Order::Unload(to) => ("unload", None, Point(to)),
        Order::Build(kind, cell) => ("build", rules.unit_name(kind), Point(cell.centre())),
        Order::Cast(ability, target) => ("cast", rules.ability_name(ability), target),
        Order::UseItem(_, target) => ("use_item", None, target),
        Order::PickUp(_) => ("pick_up", None, Target::None),
        Order::Drop(_, at) => ("drop", None, Point(at)),
    }
}

pub(super) const COMMAND_FIELDS: [&str; 5] = ["verb", "name", "units", "at", "target"];

/// A command as `allow_command` gets it, unless it is one that no script may veto.
#[rustfmt::skip] // One command a line reads as a table.
pub(super) fn command(world: &World, seat: SeatId, command: &Command) -> Option<Value> {
    let (rules, view, none) = (world.rules(), world.view_of(seat), Target::None);
    let selected = |it| view.selection(it).take(MAX_LISTED).map(|it| it.id()).collect();
    let (ids, (verb, name, target)): (Vec<UnitId>, _) = match *command {
        Command::Order { selection, order, .. } => (selected(selection), parts_of(rules, order.rounded())),
        Command::Autocast { selection, ability, .. } => (selected(selection), ("autocast", rules.ability_name(ability), none)),
        Command::Train { building, unit } => (vec![building], ("train", rules.unit_name(unit), none)),
        Command::Upgrade { building, unit } => (vec![building], ("upgrade", rules.unit_name(unit), none)),
        Command::Research { building, research } => (vec![building], ("research", rules.research_name(research), none)),
        Command::Cancel { building, .. } | Command::CancelConstruction { building } => (vec![building], ("cancel", None, none)),
        Command::Rally { building, target } => (vec![building], ("rally", None, target.rounded())),
        Command::Learn { hero, ability } => (vec![hero], ("learn", rules.ability_name(ability), none)),
        Command::Buy { hero, shop, item } => (vec![hero], ("buy", rules.item_name(item), Target::Unit(shop))),
        Command::Hire { shop, unit } => (vec![], ("hire", rules.unit_name(unit), Target::Unit(shop))),
        Command::Give { resource, .. } => (vec![], ("give", rules.resource_name(resource), none)),
        Command::ShareControl { .. } => (vec![], ("share_control", None, none)),
        _ => return None,
    };
    // A command may name anything. The script is shown only what is there, so that no player can
    // make it fail.
    let is_own = |&id: &UnitId| view.unit(id).is_some_and(|it| view.can_command(it.owner()));
    let units = list(ids.into_iter().filter(is_own).map(unit)).ok()?;
    let (at, target) = match target {
        Target::Point(at) => (Some(world.setup.clamp_to_map(at)), None),
        Target::Unit(id) => world.view().unit(id).map(|it| (it.position(), unit(id))).unzip(),
        Target::None => (None, None),
    };
    map(COMMAND_FIELDS.into_iter().zip([verb.into(), name.into(), units, at.into(), target.into()])).ok()
}
