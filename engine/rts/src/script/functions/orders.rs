//! Telling units and buildings what to do. Prices and cooldowns apply, and the fog does not. Each
//! function gives whether it was obeyed.

use tercio_nav::Cell;

use super::{Function, function, give};
use crate::command::{Order, Target};
use crate::event::Refusal;
use crate::ids::UnitId;
use crate::mechanics::{jobs, shops};
use crate::script::arguments::{Arguments, unknown};
use crate::script::values::Outcome;
use crate::state::{Job, State};
use crate::world::World;

pub(in crate::script) const VERBS: [&str; 12] = [
    "stop",
    "hold",
    "move",
    "attack",
    "patrol",
    "follow",
    "mine",
    "chop",
    "deliver",
    "construct",
    "board",
    "unload",
];
/// What giving one unit an order counts as.
const UNIT_WORK: usize = 4;

pub(super) const ALL: &[Function] = &[
    function("order(units, verb, target?)", 20, |world, it| order(world, it, false)),
    function("queue(units, verb, target?)", 20, |world, it| order(world, it, true)),
    function("build(worker, unit_type, at)", 40, |world, it| {
        let (worker, kind, cell) = (it.unit()?, it.unit_type()?, Cell::of(it.place(world)?));
        it.charge(world.state.units.len() / 16);
        give(world.order(&[worker], Order::Build(kind, cell), false).is_ok())
    }),
    function("cast(unit, ability, target?)", 20, |world, it| {
        let (caster, ability) = (it.unit()?, it.ability()?);
        aim(world, it, caster, |target| Order::Cast(ability, target))
    }),
    function("use_item(hero, item, target?)", 20, |world, it| {
        let (hero, item) = (it.unit()?, it.item()?);
        let inventory = world.view().unit(hero).and_then(|it| it.hero());
        match inventory.and_then(|it| it.items().iter().position(|&it| it == Some(item))) {
            Some(slot) => aim(world, it, hero, |target| Order::UseItem(slot as u8, target)),
            None => give(false),
        }
    }),
    function("learn(hero, ability)", 20, |world, it| {
        let (hero, ability) = (it.slot(world)?, it.ability()?);
        obeyed(hero.map(|hero| world.heroes().learn(hero, ability)))
    }),
    function("buy(hero, shop, item)", 20, |world, it| {
        let (hero, shop, item) = (it.slot(world)?, it.unit()?, it.item()?);
        obeyed(hero.map(|hero| shops::buy(world, hero, shop, item)))
    }),
    function("train(building, unit_type)", 20, |world, it| {
        enqueue(it.slot(world)?, Job::Train(it.unit_type()?), world)
    }),
    function("upgrade(building, unit_type)", 20, |world, it| {
        enqueue(it.slot(world)?, Job::Upgrade(it.unit_type()?), world)
    }),
    function("research(building, research)", 20, |world, it| {
        enqueue(it.slot(world)?, Job::Research(it.research()?), world)
    }),
];

pub(in crate::script) fn check_verb(verb: &str) -> Result<(), String> {
    VERBS.contains(&verb).then_some(()).ok_or_else(|| unknown("order", verb, VERBS))
}

fn order(world: &mut World, it: &Arguments<'_>, queue: bool) -> Outcome {
    let (units, verb, target) = (it.units()?, it.text()?, it.target(world)?);
    let at = match target {
        Target::Point(at) => Some(at),
        Target::Unit(id) => match world.view().unit(id) {
            Some(unit) => Some(unit.position()),
            None => return check_verb(verb).and(give(false)),
        },
        Target::None => None,
    };
    let order = match (verb, target, at) {
        ("stop", ..) => Order::Stop,
        ("hold", ..) => Order::Hold,
        ("deliver", ..) => Order::Deliver,
        ("attack", Target::Unit(id), _) => Order::Attack(id),
        ("follow", Target::Unit(id), _) => Order::Follow(id),
        ("mine", Target::Unit(id), _) => Order::Mine(id),
        ("construct", Target::Unit(id), _) => Order::Construct(id),
        ("board", Target::Unit(id), _) => Order::Board(id),
        ("move", _, Some(at)) => Order::Move(at),
        ("attack", _, Some(at)) => Order::AttackMove(at),
        ("patrol", _, Some(at)) => Order::Patrol(at),
        ("chop", _, Some(at)) => Order::Chop(Cell::of(at)),
        ("unload", _, Some(at)) => Order::Unload(at),
        (_, _, Some(_)) => {
            return check_verb(verb).and(Err(format!("`{verb}` needs a unit as its target")));
        }
        (_, _, None) => return check_verb(verb).and(Err(format!("`{verb}` needs a target"))),
    };
    it.charge(UNIT_WORK * units.len());
    give(world.order(&units, order, queue).is_ok())
}

/// Casts at the target that is given, or else where that does the most good, if it does any.
fn aim(
    world: &mut World,
    it: &Arguments<'_>,
    caster: UnitId,
    at: impl Fn(Target) -> Order,
) -> Outcome {
    let order = match it.target(world)? {
        Target::None => {
            it.charge(100 + world.state.units.len() / 2);
            world.view().unit(caster).and_then(|unit| unit.advise_cast(at(Target::None)))
        }
        target => Some(at(target)),
    };
    obeyed(order.map(|order| world.order(&[caster], order, false)))
}

fn enqueue(building: Option<usize>, job: Job, world: &mut World) -> Outcome {
    let World { setup, state: State { tick, players, units, .. }, .. } = world;
    obeyed(building.map(|slot| jobs::enqueue(&setup.rules, *tick, players, units, slot, job)))
}

fn obeyed(result: Option<Result<(), Refusal>>) -> Outcome {
    give(result == Some(Ok(())))
}
