//! Orders to the RTS, with names in place of numbers.

use serde::Deserialize;
use serde_json::Value;
use tercio::math::{Fx, Pos};
use tercio::nav::Cell;
use tercio::net::SubmitError;
use tercio::rts::{Command, ItemId, Order, Rts, Rules, Selection, Target, UnitId};
use tercio::session::Move;
use tercio::{SeatId, Session, Simulation};

use crate::{Error, Result};

/// A place in cells.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "[f64; 2]")]
pub struct Point(pub Pos);

impl TryFrom<[f64; 2]> for Point {
    type Error = String;

    fn try_from(place: [f64; 2]) -> std::result::Result<Self, String> {
        if !place.iter().all(|it| it.abs() < 32_767.0) {
            return Err(format!("{place:?} is not a place on any map"));
        }
        let [x, y] = place.map(|it| Fx::from_bits((it * 65_536.0).round() as i32));
        Ok(Self(Pos::new(x, y)))
    }
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Verb {
    Stop {},
    Hold {},
    Deliver {},
    Move { to: Point },
    AttackMove { to: Point },
    Patrol { to: Point },
    Chop { to: Point },
    Unload { to: Point },
    Attack { target: UnitId },
    Follow { target: UnitId },
    Mine { target: UnitId },
    Construct { target: UnitId },
    Board { target: UnitId },
    PickUp { target: ItemId },
    Build { unit: String, to: Point },
    Cast { ability: String, target: Option<UnitId>, to: Option<Point> },
    Use { slot: u8, target: Option<UnitId>, to: Option<Point> },
    Drop { slot: u8, to: Point },
    Autocast { ability: String, on: bool },
    Train { unit: String },
    Upgrade { unit: String },
    Hire { unit: String },
    Research { research: String },
    Cancel { index: Option<u8> },
    Rally { target: Option<UnitId>, to: Option<Point> },
    Learn { ability: String },
    Buy { item: String, target: UnitId },
    Ping { to: Point },
    Give { ally: SeatId, resource: String, amount: u32 },
    ShareControl { ally: SeatId, on: bool },
    Press { name: String, answer: Option<u16> },
    Say { text: String },
    Resign {},
}

/// Gives an order for a seat, or with `None` for this player's. `details` has the verb's own keys.
/// Returns the commands that it came to.
pub fn give(
    session: &mut Session<Rts>,
    seat: Option<SeatId>,
    verb: &str,
    units: &[u32],
    mut details: Value,
) -> Result<Vec<Command>> {
    let rules = session.view().ok_or_else(Error::not_started)?.rules();
    let keys = details.as_object_mut().ok_or_else(|| Error::input("details are a dictionary"))?;
    let queue = keys.remove("queue").map(crate::read).transpose()?.unwrap_or(false);
    keys.insert("do".into(), verb.into());
    let units: Vec<_> = units.iter().copied().map(UnitId::from_bits).collect();
    let commands = commands(rules, crate::read(details)?, &units, queue)?;
    for command in &commands {
        submit(session, seat, &Move::Command(command.clone()))?;
    }
    Ok(commands)
}

/// As [`Session::submit`], except that a player's move is dropped once the match is ending. Online, the
/// end can come between any two calls, so a script could not avoid that error.
pub fn submit<S: Simulation>(
    session: &mut Session<S>,
    seat: Option<SeatId>,
    next: &Move<S>,
) -> Result<()> {
    let has_played =
        |it: &Session<S>| it.seat().is_some() && it.runner().is_some_and(|it| it.ticks() > 0);
    match session.submit(seat, next) {
        Err(SubmitError::NotPlaying) if has_played(session) => Ok(()),
        result => Ok(result?),
    }
}

fn commands(rules: &Rules, verb: Verb, units: &[UnitId], queue: bool) -> Result<Vec<Command>> {
    let selection = Selection(0);
    let to_all = |command| match units {
        [] => Vec::new(),
        _ => vec![Command::select(selection, units.iter().copied()), command],
    };
    let order = |order| to_all(Command::Order { selection, order, queue });
    let each = |command: &dyn Fn(UnitId) -> Command| units.iter().copied().map(command).collect();
    let aim = |target: Option<UnitId>, to: Option<Point>| {
        target.map(Target::Unit).or(to.map(|it| Target::Point(it.0))).unwrap_or_default()
    };
    Ok(match verb {
        Verb::Stop {} => order(Order::Stop),
        Verb::Hold {} => order(Order::Hold),
        Verb::Deliver {} => order(Order::Deliver),
        Verb::Move { to } => order(Order::Move(to.0)),
        Verb::AttackMove { to } => order(Order::AttackMove(to.0)),
        Verb::Patrol { to } => order(Order::Patrol(to.0)),
        Verb::Chop { to } => order(Order::Chop(Cell::of(to.0))),
        Verb::Unload { to } => order(Order::Unload(to.0)),
        Verb::Attack { target } => order(Order::Attack(target)),
        Verb::Follow { target } => order(Order::Follow(target)),
        Verb::Mine { target } => order(Order::Mine(target)),
        Verb::Construct { target } => order(Order::Construct(target)),
        Verb::Board { target } => order(Order::Board(target)),
        Verb::PickUp { target } => order(Order::PickUp(target)),
        Verb::Build { unit, to } => order(Order::Build(rules.require_unit(&unit)?, Cell::of(to.0))),
        Verb::Cast { ability, target, to } => {
            order(Order::Cast(rules.require_ability(&ability)?, aim(target, to)))
        }
        Verb::Use { slot, target, to } => order(Order::UseItem(slot, aim(target, to))),
        Verb::Drop { slot, to } => order(Order::Drop(slot, to.0)),
        Verb::Autocast { ability, on } => {
            to_all(Command::Autocast { selection, ability: rules.require_ability(&ability)?, on })
        }
        Verb::Train { unit } => {
            let unit = rules.require_unit(&unit)?;
            each(&|building| Command::Train { building, unit })
        }
        Verb::Upgrade { unit } => {
            let unit = rules.require_unit(&unit)?;
            each(&|building| Command::Upgrade { building, unit })
        }
        Verb::Hire { unit } => {
            let unit = rules.require_unit(&unit)?;
            each(&|shop| Command::Hire { shop, unit })
        }
        Verb::Research { research } => {
            let research = rules.require_research(&research)?;
            each(&|building| Command::Research { building, research })
        }
        Verb::Cancel { index: Some(index) } => {
            each(&|building| Command::Cancel { building, index })
        }
        Verb::Cancel { index: None } => each(&|building| Command::CancelConstruction { building }),
        Verb::Rally { target, to } => {
            each(&|building| Command::Rally { building, target: aim(target, to) })
        }
        Verb::Learn { ability } => {
            let ability = rules.require_ability(&ability)?;
            each(&|hero| Command::Learn { hero, ability })
        }
        Verb::Buy { item, target: shop } => {
            let item = rules.require_item(&item)?;
            each(&|hero| Command::Buy { hero, shop, item })
        }
        Verb::Ping { to } => vec![Command::Ping { at: to.0 }],
        Verb::Give { ally: to, resource, amount } => {
            let unknown = Error::input(format_args!("the rules have no resource {resource:?}"));
            vec![Command::Give { to, resource: rules.resource(&resource).ok_or(unknown)?, amount }]
        }
        Verb::ShareControl { ally, on } => vec![Command::ShareControl { with: ally, on }],
        Verb::Press { name, answer } => vec![Command::Press { name, answer }],
        Verb::Say { text } => vec![Command::Say { text }],
        Verb::Resign {} => vec![Command::Resign],
    })
}
