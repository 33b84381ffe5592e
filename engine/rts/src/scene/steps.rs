//! Checks a scenario's tables against its map and rules, and turns each into a step.

use std::collections::BTreeMap;

use tercio_core::{Fx, Seat, SeatId};
use tercio_nav::Cell;

use super::file::{File, OrderName, OrderTable, Spawn};
use crate::command::{Order, Target};
use crate::document::{Fault, canonical};
use crate::ids::{MAX_SEATS, MAX_UNITS, UnitId};
use crate::map::Map;
use crate::rules::limits::ITEM_SLOTS;
use crate::rules::{AbilityType, Goods, ItemType, ResearchType, Resource, Rules, UnitType};
use crate::state::Job;
use crate::time::ticks;

/// Something that happens to a group at a tick. Groups go by their place in [`Plan::groups`].
pub(super) struct Step {
    pub tick: u32,
    pub group: usize,
    pub action: StepAction,
}

/// `into` is the group that a new unit or building joins.
pub(super) enum StepAction {
    Spawn(Arrival),
    /// If the order names a unit, `target_ref` is resolved to one when the order is given.
    Order {
        order: Order,
        target_ref: Option<TargetRef>,
        queue: bool,
        into: Option<usize>,
    },
    /// Like an order, but each hero has the item in a slot of its own.
    Use {
        item: ItemType,
        aim: Target,
        target_ref: Option<TargetRef>,
        queue: bool,
    },
    Learn(AbilityType),
    Autocast {
        ability: AbilityType,
        on: bool,
    },
    Job {
        job: Job,
        into: Option<usize>,
    },
    Hire {
        kind: UnitType,
        into: Option<usize>,
    },
    Buy {
        item: ItemType,
        shop: TargetRef,
    },
    /// With no target, the rally point is cleared.
    Rally(Option<TargetRef>),
    Cancel(Option<UnitType>),
}

/// Who appears where, and in what state.
pub(super) struct Arrival {
    pub seat: SeatId,
    pub kind: UnitType,
    pub at: Cell,
    pub count: u32,
    pub health: Option<u32>,
    pub experience: u32,
    pub items: Vec<ItemType>,
}

/// How a scenario names the target of an order.
#[derive(Clone, Copy)]
pub(super) enum TargetRef {
    /// Its first living member.
    Group(usize),
    /// Whatever stands there.
    Cell(Cell),
}

pub(super) struct Plan {
    pub seats: Vec<Seat>,
    /// Their names: those of the spawns and then those that orders make, in the order of the file.
    pub groups: Vec<String>,
    /// What each player starts with.
    pub goods: Goods,
    pub research: Vec<ResearchType>,
    /// The spawns, then the orders, in the order of the file.
    pub steps: Vec<Step>,
}

impl Plan {
    pub fn new(file: &File, map: &Map, rules: &Rules) -> Result<Self, Fault> {
        let mut checker =
            Checker { map, rules, groups: Vec::new(), places: BTreeMap::new(), units: 0 };
        let mut steps = Vec::new();
        for (index, spawn) in file.spawn.iter().enumerate() {
            let path = format!("spawn[{index}]");
            let tick = time(format!("{path}.second"), spawn.second)?;
            let action = StepAction::Spawn(checker.spawn(&path, spawn)?);
            steps.push(Step { tick, group: checker.define_group(&spawn.group), action });
        }
        for name in file.order.iter().filter_map(|order| order.into.as_ref()) {
            checker.define_group(name);
        }
        for (index, order) in file.order.iter().enumerate() {
            let path = format!("order[{index}]");
            let tick = time(format!("{path}.second"), order.second)?;
            let group = checker.group(&format!("{path}.group"), &order.group)?;
            steps.push(Step { tick, group, action: checker.order(&path, order)? });
        }
        let mut goods = Goods::new(file.gold, file.lumber);
        for (name, &amount) in &file.stock {
            goods = goods.with(checker.resource("stock", name)?, amount);
        }
        let research = file.research.iter().map(|name| checker.research("research", name));
        let research = research.collect::<Result<_, _>>()?;
        Ok(Self { seats: seats(file)?, groups: checker.groups, goods, research, steps })
    }
}

/// A seat for each player up to the highest that the file names. A team has the number of its
/// lowest player.
fn seats(file: &File) -> Result<Vec<Seat>, Fault> {
    let mut teams = BTreeMap::new();
    for (index, team) in file.teams.iter().enumerate() {
        let (path, lowest) = (format!("teams[{index}]"), team.iter().min());
        for &player in team {
            if teams.insert(seat(&path, player)?.0, lowest).is_some() {
                let fault = Fault::new(path, format!("player {player} is listed twice"));
                return Err(Fault { suggestion: Some(TEAMS_ADVICE.into()), ..fault });
            }
        }
    }
    let last = seat("players", file.players.saturating_sub(1))?.0;
    file.input.iter().try_for_each(|input| seat("input", input.player).map(drop))?;
    let acting = file.spawn.iter().map(|it| it.player).chain(file.input.iter().map(|it| it.player));
    let players = acting.chain(teams.keys().copied()).chain([last]);
    let team_of = |player| teams.get(&player).copied().flatten().copied().unwrap_or(player);
    let numbers = 0..=players.max().unwrap_or(0);
    Ok(numbers.map(|player| Seat::new(format!("Player {player}"), team_of(player))).collect())
}

pub(super) const TEAMS_ADVICE: &str = "list the players of each team, as in [[0, 1], [2, 3]]";

fn seat(path: &str, player: u16) -> Result<SeatId, Fault> {
    if usize::from(player) >= MAX_SEATS {
        return Err(Fault::new(path, format!("{player} is not from 0 to {}", MAX_SEATS - 1)));
    }
    Ok(SeatId(player))
}

/// The ticks in the seconds that are given at `path`.
pub(super) fn time(path: String, seconds: Fx) -> Result<u32, Fault> {
    if seconds < Fx::ZERO {
        Err(Fault::new(path, "it cannot be negative"))
    } else {
        Ok(ticks(seconds))
    }
}

struct Checker<'a> {
    map: &'a Map,
    rules: &'a Rules,
    groups: Vec<String>,
    /// Each group's place, by the one spelling of its name.
    places: BTreeMap<String, usize>,
    units: u64,
}

/// Methods that find what the rules define under a name that is given at a path.
macro_rules! lookups {
    ($($method:ident, $sort:literal: $id:ty, $find:ident, $all:ident, $name:ident;)*) => {$(
        fn $method(&self, path: &str, name: &str) -> Result<$id, Fault> {
            let known = self.rules.$all().filter_map(|it| self.rules.$name(it));
            self.rules.$find(name).ok_or_else(|| Fault::unknown(path, $sort, name, known))
        }
    )*};
}

impl Checker<'_> {
    fn cell(&self, path: String, [x, y]: [i32; 2]) -> Result<Cell, Fault> {
        let cause = || {
            format!(
                "[{x}, {y}] is off the map, which is {} by {} cells",
                self.map.width(),
                self.map.height()
            )
        };
        Some(Cell::new(x, y))
            .filter(|&cell| self.map.bounds().contains(cell))
            .ok_or_else(|| Fault::new(path, cause()))
    }

    lookups! {
        kind, "unit": UnitType, unit_type, unit_types, unit_name;
        ability, "ability": AbilityType, ability_type, ability_types, ability_name;
        research, "research": ResearchType, research_type, research_types, research_name;
        item, "item": ItemType, item_type, item_types, item_name;
        resource, "resource": Resource, resource, resources, resource_name;
    }

    fn group(&self, path: &str, name: &str) -> Result<usize, Fault> {
        let unknown =
            || Fault::unknown(path, "group", name, self.groups.iter().map(String::as_str));
        self.places.get(&canonical(name)).copied().ok_or_else(unknown)
    }

    fn define_group(&mut self, name: &str) -> usize {
        *self.places.entry(canonical(name)).or_insert_with(|| {
            self.groups.push(name.into());
            self.groups.len() - 1
        })
    }

    fn spawn(&mut self, path: &str, spawn: &Spawn) -> Result<Arrival, Fault> {
        let seat = seat(&format!("{path}.player"), spawn.player)?;
        let count = spawn.count.unwrap_or(1);
        self.units += u64::from(count);
        if self.units > MAX_UNITS as u64 {
            let cause = format!("that makes {} units, and the most is {MAX_UNITS}", self.units);
            return Err(Fault::new(format!("{path}.count"), cause));
        }
        let key = |key: &str| format!("{path}.{key}");
        let (kind, at) = (self.kind(&key("unit"), &spawn.unit)?, self.cell(key("at"), spawn.at)?);
        let (levels, level) = (&self.rules.game().levels, spawn.level.map_or(1, usize::from));
        let is_hero = self.rules.unit(kind).hero.is_some();
        let checks = [
            (spawn.health == Some(0), "health", "it must be at least 1".to_owned()),
            (
                !(1..=levels.len() + 1).contains(&level),
                "level",
                format!("it is not from 1 to {}", levels.len() + 1),
            ),
            (level > 1 && !is_hero, "level", "only a hero has levels".to_owned()),
            (
                spawn.items.len() > usize::from(is_hero) * ITEM_SLOTS,
                "items",
                format!("only a hero carries items, and at most {ITEM_SLOTS}"),
            ),
        ];
        if let Some((_, name, cause)) = checks.into_iter().find(|&(is_wrong, ..)| is_wrong) {
            return Err(Fault::new(key(name), cause));
        }
        let items = spawn.items.iter().map(|name| self.item(&key("items"), name));
        let (items, experience) =
            (items.collect::<Result<_, _>>()?, level.checked_sub(2).map_or(0, |it| levels[it]));
        Ok(Arrival { seat, kind, at, count, health: spawn.health, experience, items })
    }

    fn order(&self, path: &str, given: &OrderTable) -> Result<StepAction, Fault> {
        let missing = |key: &str| Fault::new(path, format!("this order needs `{key}`"));
        let cell = given.to.map(|to| self.cell(format!("{path}.to"), to)).transpose()?;
        let target = given.target.as_ref().map(|name| self.group(&format!("{path}.target"), name));
        let mut target_ref = target.transpose()?.map(TargetRef::Group);
        let to = || cell.ok_or_else(|| missing("to"));
        let someone = target_ref.map(|_| UnitId::NONE).ok_or_else(|| missing("target"));
        let named = |key: &str, name: &Option<String>| {
            name.clone().map(|name| (format!("{path}.{key}"), name)).ok_or_else(|| missing(key))
        };
        let kind = || named("unit", &given.unit).and_then(|(at, it)| self.kind(&at, &it));
        let ability =
            || named("ability", &given.ability).and_then(|(at, it)| self.ability(&at, &it));
        let research =
            || named("research", &given.research).and_then(|(at, it)| self.research(&at, &it));
        let item = || named("item", &given.item).and_then(|(at, it)| self.item(&at, &it));
        let (aim, queue) =
            (cell.map_or(Target::None, |it| Target::Point(it.centre())), given.queue);
        let into = given.into.as_ref().map(|name| self.group(path, name)).transpose()?;
        if into.is_some()
            && !matches!(given.name, OrderName::Train | OrderName::Hire | OrderName::Build)
        {
            let cause = "only `train`, `hire` and `build` make something that can join a group";
            return Err(Fault::new(format!("{path}.into"), cause));
        }
        let order = match given.name {
            OrderName::Move => Order::Move(to()?.centre()),
            OrderName::AttackMove => Order::AttackMove(to()?.centre()),
            OrderName::Patrol => Order::Patrol(to()?.centre()),
            OrderName::Hold => Order::Hold,
            OrderName::Stop => Order::Stop,
            OrderName::Attack if target_ref.is_none() && cell.is_some() => {
                Order::AttackMove(to()?.centre())
            }
            OrderName::Attack => Order::Attack(someone?),
            OrderName::Follow => Order::Follow(someone?),
            OrderName::Mine => {
                target_ref = Some(target_ref.map_or_else(|| to().map(TargetRef::Cell), Ok)?);
                Order::Mine(UnitId::NONE)
            }
            OrderName::Chop => Order::Chop(to()?),
            OrderName::Build => Order::Build(kind()?, to()?),
            OrderName::Cast => Order::Cast(ability()?, aim),
            OrderName::Board => Order::Board(someone?),
            OrderName::Unload => Order::Unload(to()?.centre()),
            OrderName::Use => return Ok(StepAction::Use { item: item()?, aim, target_ref, queue }),
            OrderName::Learn => return Ok(StepAction::Learn(ability()?)),
            OrderName::Autocast => {
                return Ok(StepAction::Autocast { ability: ability()?, on: given.on });
            }
            OrderName::Train => return Ok(StepAction::Job { job: Job::Train(kind()?), into }),
            OrderName::Research => {
                return Ok(StepAction::Job { job: Job::Research(research()?), into });
            }
            OrderName::Upgrade => return Ok(StepAction::Job { job: Job::Upgrade(kind()?), into }),
            OrderName::Hire => return Ok(StepAction::Hire { kind: kind()?, into }),
            OrderName::Buy => {
                let shop =
                    target_ref.or(cell.map(TargetRef::Cell)).ok_or_else(|| missing("target"))?;
                return Ok(StepAction::Buy { item: item()?, shop });
            }
            OrderName::Rally if cell.is_some() && target_ref.is_some() => {
                return Err(Fault::new(path, "a rally point takes `to` or `target`, not both"));
            }
            OrderName::Rally => {
                return Ok(StepAction::Rally(target_ref.or(cell.map(TargetRef::Cell))));
            }
            OrderName::Cancel if cell.is_some() || target_ref.is_some() => {
                let fault = Fault::new(path, "`cancel` acts on the buildings in its own `group`");
                let advice = "name a new building's group with `into` in its `build` order";
                return Err(Fault { suggestion: Some(advice.into()), ..fault });
            }
            OrderName::Cancel => {
                return Ok(StepAction::Cancel(given.unit.is_some().then(kind).transpose()?));
            }
        };
        Ok(StepAction::Order { order, target_ref, queue, into })
    }
}
