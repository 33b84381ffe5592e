//! A scripted match in which each mechanic of the rules has its turn. Seats 0 and 2 are allies.
//!
//! The script finds each actor by its type, so it also plays on a thin client's view.

use std::fmt::Write;

use tercio::nav::{Cell, Rect};
use tercio::rts::{
    Command, Map, MapObject, Order, Resource, Rules, Selection, Setup, TICK_RATE, Target, Tile,
    UnitId, View,
};
use tercio::{Seat, SeatId, Start};

/// The script has ended by then.
pub const SECONDS: u32 = 40;

const RULES: &str = r#"
game = { day = 20, night = 100, at_night.percent.sight = -10 }
resource.oil = {}
status.gagged = { flags = "silenced", triggers = { on = "every", effects = { do = "damage", amount = 1 } } }

[unit]
inn = { footprint = 2, sight = 40, upgrades = "hotel", sells_units = ["guest", "lord"], transport.capacity = 1 }
hotel = { extends = "inn", cost.oil = 5, time = 1, upgrades = [] }
guest = { speed = 5, time = 100 }
lord = { cost.oil = 999 }
mason = { speed = 5, builds = "pier" }
pier = { footprint = 2, coastal = true }
ferry = { speed = 5, movement = "ship", turn_rate = 180, transport.capacity = 2, abilities = ["hook", "land"] }
sailor = { speed = 5 }
spy = { speed = 5, flags = "invisible" }
mage = { mana = 50, speed = 5, abilities = ["earn", "sap", "gag", "cleanse", "blink", "hex", "charm", "zap", "raise", "howl", "tend"] }
witch = { mana = 50, health = 500, sight = 30, abilities = ["earn", "cleanse"] }
toad = { health = 5 }
newt = { health = 10 }
ghost = {}
friend = { speed = 5 }

[ability]
earn = { target = "caster", rank.effects = { do = "grant", resource = "oil", amount = 20 } }
sap = { target = "any", rank = { range = 20, cast_time = 0.5, effects = { do = "mana", amount = -9 } } }
gag = { target = "enemy", rank = { range = 20, effects = { do = "status", status = "gagged" } } }
cleanse = { target = "any", rank = { range = 20, effects = { do = "dispel", status = "gagged" } } }
blink = { target = "point", rank = { range = 20, effects = { do = "teleport" } } }
hex = { target = "enemy", rank = { range = 20, effects = { do = "morph", unit = "newt" } } }
charm = { target = "enemy", rank = { range = 20, effects = { do = "convert", seconds = 1 } } }
zap = { target = "enemy", rank = { range = 20, channel = 2, effects = { do = "damage", amount = 10, jumps = 1, jump_range = 9 } } }
raise = { target = "corpse", rank = { range = 20, effects = { do = "summon", unit = "ghost", amount = 1, seconds = 90 } } }
howl = { target = "caster", rank = { during = "night", effects = { do = "modifier", seconds = 90, add.armour = 1 } } }
tend = { target = "ally", autocast = "off", rank = { range = 20, effects = { do = "heal", amount = 5 } } }
hook = { target = "ally", rank = { range = 20, effects = { do = "load" } } }
land = { target = "caster", rank.effects = { do = "unload" } }
"#;

/// Each actor's type, seat and cell.
const CAST: [(&str, u16, i32, i32); 10] = [
    ("inn", 0, 10, 10),
    ("mage", 0, 14, 10),
    ("mason", 0, 7, 14),
    ("sailor", 0, 10, 26),
    ("spy", 0, 20, 4),
    ("ferry", 0, 14, 32),
    ("witch", 1, 26, 10),
    ("toad", 1, 26, 14),
    ("sailor", 1, 40, 4),
    ("friend", 2, 4, 4),
];

/// The setup and the seats.
///
/// # Panics
/// If the rules here have a mistake.
pub fn stage() -> (Setup, Start) {
    let mut map = Map::open(48, 40).with_tiles(Rect::new(0, 30, 48, 10), Tile::Water);
    let mut text = RULES.to_owned();
    for (kind, seat, x, y) in CAST {
        let mark = format!("{kind}{seat}");
        _ = writeln!(text, "[[wave]]\nfirst = 0\nfrom = '{mark}'\nto = '{mark}'");
        _ = writeln!(text, "seat = {seat}\nunits = {{ {kind} = 1 }}");
        map = map.with_object(MapObject::new(mark, Cell::new(x, y)));
    }
    let rules = Rules::parse("pageant.toml", text.as_bytes()).unwrap_or_else(|it| panic!("{it}"));
    let seats = [0, 1, 0].map(|team| Seat::new("", team));
    (Setup::new(map, rules).sandbox(), Start::new(15, TICK_RATE).with_seats(seats))
}

/// What the view's seat does in this second. It is `None` if an actor is missing.
#[rustfmt::skip] // One cue a line reads as a script.
pub fn cue(view: &View<'_>, second: u32) -> Option<Vec<Command>> {
    let (rules, selection, oil) = (view.rules(), Selection(0), Resource::Named(0));
    let kind = |name: &str| rules.unit_type(name);
    let id = |name: &str| -> Option<UnitId> {
        let own_first = view.own_units().chain(view.units());
        own_first.filter(|it| Some(it.kind()) == kind(name)).map(|it| it.id()).next()
    };
    let tell = |name, order| Some(vec![Command::select(selection, [id(name)?]), Command::order(selection, order)]);
    let cast = |name, ability, target| tell(name, Order::Cast(rules.ability_type(ability)?, target));
    let (on, at) = (|name| id(name).map(Target::Unit), |x, y| Cell::new(x, y).centre());
    let one = |command| Some(vec![command]);
    let hire = |name| one(Command::Hire { shop: id("hotel")?, unit: kind(name)? });
    match (second, view.seat()?.0) {
        (1, 0) => cast("mage", "earn", Target::None),
        (1, 1) => Some(vec![Command::select(selection, view.own_units().map(|it| it.id())), Command::order(selection, Order::Hold)]),
        (2, 0) => one(Command::Upgrade { building: id("inn")?, unit: kind("hotel")? }),
        (3, 0) => cast("mage", "howl", Target::None),
        (4 | 5, 0) => hire("guest"),
        (6, 0) => hire("lord"),
        (7, 0) => tell("guest", Order::Board(id("hotel")?)),
        (8, 0) => tell("mason", Order::Build(kind("pier")?, Cell::new(7, 18))),
        (9, 0) => tell("mason", Order::Board(id("hotel")?)),
        (10, 0) => cast("mage", "sap", on("witch")?),
        (12, 0) => cast("mage", "gag", on("witch")?),
        (13, 1) => cast("witch", "earn", Target::None),
        (14, 0) => cast("mage", "cleanse", on("witch")?),
        (15, 0) => cast("mage", "raise", Target::Point(at(26, 14))),
        (16, 0) => cast("mage", "hex", on("toad")?),
        (17, 0) => cast("mage", "charm", on("newt")?),
        (19, 0) => cast("mage", "zap", on("witch")?),
        (22, 0) => cast("mage", "raise", Target::Point(at(26, 14))),
        (23, 0) => cast("mage", "blink", Target::Point(at(18, 16))),
        (24, 0) => cast("mage", "howl", Target::None),
        (25, 0) => one(Command::Autocast { selection, ability: rules.ability_type("tend")?, on: true }),
        (26, 0) => cast("ferry", "hook", on("sailor")?),
        (27, 0) => cast("ferry", "land", Target::None),
        (28, 0) => tell("hotel", Order::Unload(at(10, 14))),
        (29, 0) => tell("sailor", Order::Board(id("ferry")?)),
        (30, 0) => one(Command::Ping { at: at(5, 5) }),
        (31, 0) => one(Command::Give { to: SeatId(1), resource: oil, amount: 1 }),
        (32, 0) => one(Command::Give { to: SeatId(2), resource: oil, amount: 1 }),
        (32, 2) => one(Command::ShareControl { with: SeatId(0), on: true }),
        (33, 0) => tell("friend", Order::Move(at(4, 8))),
        (34, 0) => tell("spy", Order::Move(at(24, 8))),
        (35, 0) => cast("mage", "gag", on("witch")?),
        (36, 0) => tell("ferry", Order::Unload(at(20, 29))),
        (37, 0) => tell("mason", Order::Board(id("hotel")?)),
        _ => Some(Vec::new()),
    }
}
