//! Golden matches that are staged for what play at random seldom meets.

use std::error::Error;
use std::fmt::Write;

use tercio::arena::{self, Arena, Weapon};
use tercio::math::Angle;
use tercio::nav::{Cell, Rect};
use tercio::replay::{Footer, Provenance, Writer};
use tercio::rts::{
    Command, ItemType, Map, MapObject, Order, Rts, Rules, Selection, Setup, Skirmish, TICK_RATE,
    Target, Tile, UnitId, View,
};
use tercio::{EndReason, Header, Offline, SeatId, Start};
use tercio_sim_tests::pageant;

use crate::Recorded;
use crate::fidget::fidget;
use crate::herald::Herald;
use crate::skirmishes::record;
use crate::steward::Steward;

const RULES: &str = r#"
ability.root = { target = "enemy", rank = { range = 9, effects = { do = "modifier", seconds = 3, percent = { speed = -100 } } } }
ability.touch = { target = "enemy", rank.effects = { do = "damage", amount = 1 } }
ability.throw = { target = "point", rank = [{ effects = { do = "damage", amount = 1, radius = 1 } }, { level = 9 }] }
item.dart = { ability = "throw" }
faction.mice = { units = { hole = 1, mouse = 40 } }

[unit]
runner = { speed = 6, sight = 5, health = 5000 }
picket = { sight = 5, attack = { range = 14, automatic = false } }
stalker = { speed = 2, sight = 8, attack = { automatic = false } }
seer = { speed = 1, sight = 8, abilities = ["root", "touch"] }
hero = { speed = 5, sight = 8, hero = {}, abilities = "throw" }
booth = { footprint = 1, health = 1, sight = 0, sells = "dart" }
mouse = { speed = 6, sight = 6 }
giant = { speed = 2, radius = 2, time = 1 }
hole = { footprint = 1, trains = "giant" }
"#;

/// Each one's name, seat, type and cell. They appear in this order, so it is that of their ids.
const CAST: [(&str, u16, &str, i32, i32); 13] = [
    ("picket", 0, "picket", 4, 4),
    ("seer", 0, "seer", 4, 6),
    ("stalker", 0, "stalker", 4, 8),
    ("runner", 1, "runner", 8, 5),
    ("witch", 0, "seer", 50, 4),
    ("rooted", 1, "stalker", 56, 4),
    ("besieger", 0, "stalker", 3, 30),
    ("plug", 1, "runner", 7, 30),
    ("sheltered", 1, "runner", 10, 30),
    ("hero", 0, "hero", 40, 30),
    ("shop", 0, "booth", 38, 30),
    ("ruin", 1, "booth", 45, 30),
    ("wrecker", 1, "stalker", 46, 32),
];

fn id(name: &str) -> UnitId {
    UnitId::from_bits(CAST.iter().position(|it| it.0 == name).expect("it is in the cast") as u32)
}

/// A command with its tick and seat.
type Cue = (u32, u16, Command);

fn script(rules: &Rules) -> Result<Vec<Cue>, Box<dyn Error>> {
    let cast = |ability, target| -> Result<_, Box<dyn Error>> {
        Ok(Order::Cast(rules.require_ability(ability)?, Target::Unit(id(target))))
    };
    let to = |x, y| Order::Move(Cell::new(x, y).centre());
    let orders = [
        // A runner leaves the sight of one who shoots, one who casts, and one whose attack waits.
        (20, "picket", Order::Attack(id("runner")), false),
        (20, "seer", cast("touch", "runner")?, false),
        (20, "stalker", to(4, 16), false),
        (20, "stalker", Order::Attack(id("runner")), true),
        (20, "runner", to(30, 5), false),
        (20, "rooted", Order::Attack(id("witch")), false),
        (20, "witch", cast("root", "rooted")?, false),
        (20, "plug", Order::Hold, false),
        (20, "besieger", Order::Attack(id("sheltered")), false),
        // A hero aims at a building that fell unseen.
        (30, "hero", to(25, 30), false),
        (120, "wrecker", Order::Attack(id("ruin")), false),
        (200, "hero", Order::UseItem(0, Target::Unit(id("ruin"))), false),
    ];
    let (hero, item, ability) = (id("hero"), ItemType(0), rules.require_ability("throw")?);
    let mut script = vec![
        (20, 0, Command::Buy { hero, shop: id("shop"), item }),
        (20, 0, Command::Learn { hero, ability }),
        (20, 0, Command::Learn { hero, ability }),
        (190, 0, Command::Buy { hero, shop: id("ruin"), item }),
    ];
    let errands = [(400, "runner", to(30, 20), true); 66];
    for (tick, name, order, queue) in orders.into_iter().chain(errands) {
        let (seat, selection) = (CAST[id(name).slot()].1, Selection(0));
        script.push((tick, seat, Command::select(selection, [id(name)])));
        script.push((tick, seat, Command::Order { selection, order, queue }));
    }
    Ok(script)
}

/// Four short scenes in a sandbox, whose actors are brought on by waves.
pub fn scenes() -> Recorded {
    let passage = Map::open(64, 40).with_tiles(Rect::new(5, 28, 9, 5), Tile::Cliff);
    let (mut map, mut text) =
        (passage.with_tiles(Rect::new(5, 30, 7, 1), Tile::Ground), RULES.to_owned());
    for (name, seat, kind, x, y) in CAST {
        map = map.with_object(MapObject::new(name, Cell::new(x, y)));
        writeln!(text, "[[wave]]\nfirst = 0\nfrom = '{name}'\nto = '{name}'")?;
        writeln!(text, "seat = {seat}\nunits = {{ {kind} = 1 }}")?;
    }
    let rules = Rules::parse("corners.toml", text.as_bytes())?;
    let (script, setup) = (script(&rules)?, Setup::new(map, rules).sandbox());
    let start = Start::new(14, TICK_RATE).with_players(2);
    let header = Header::of::<Rts>(&setup, start).with_limit_seconds(40);
    let mut skirmish: Skirmish = Skirmish::new(&header)?;
    for seat in 0..2 {
        let script = script.clone();
        skirmish =
            skirmish.with_bot(SeatId(seat), move |view: &View<'_>, commands: &mut Vec<Command>| {
                let due = script.iter().filter(|it| (it.0, it.1) == (view.tick(), seat));
                commands.extend(due.map(|it| it.2.clone()));
            });
    }
    record(&header, skirmish)
}

/// A hero who is not hurt buys a healing draught, and tries to drink it.
pub fn unhurt() -> Recorded {
    const RULES: &str = "
        wave = [
            { first = 0, from = 'camp', to = 'camp', seat = 0, units.hero = 1 },
            { first = 0, from = 'stall', to = 'stall', seat = 0, units.booth = 1 },
        ]
        unit.hero = { speed = 3, hero = {} }
        unit.booth = { footprint = 1, sells = 'draught' }
        item.draught.ability = 'drink'
        ability.drink = { target = 'caster', rank.effects = { do = 'heal', amount = 1 } }";
    let map = Map::open(16, 16).with_object(MapObject::new("camp", Cell::new(8, 8)));
    let map = map.with_object(MapObject::new("stall", Cell::new(6, 8)));
    let setup = Setup::new(map, Rules::parse("", RULES.as_bytes())?).sandbox();
    let header = Header::of::<Rts>(&setup, Start::new(18, TICK_RATE).with_players(1));
    let header = header.with_limit_seconds(12);
    let [hero, shop] = [0, 1].map(UnitId::from_bits);
    let player = move |view: &View<'_>, commands: &mut Vec<Command>| match view.tick() {
        20 => commands.push(Command::Buy { hero, shop, item: ItemType(0) }),
        40 => commands.extend([
            Command::select(Selection(0), [hero]),
            Command::order(Selection(0), Order::UseItem(0, Target::None)),
        ]),
        _ => {}
    };
    let skirmish: Skirmish = Skirmish::new(&header)?;
    record(&header, skirmish.with_bot(SeatId(0), player))
}

/// Crowds among pillars, with no room for a wide route or for a giant, under rules with no mine.
pub fn pillars() -> Recorded {
    let pillars = Rect::new(0, 0, 10, 8).cells().map(|at| Rect::new(at.x * 3, at.y * 3, 1, 1));
    let map = pillars.fold(Map::open(29, 23), |map, cells| map.with_tiles(cells, Tile::Cliff));
    let objects = [("start", 7, 10), ("start", 22, 13), ("mine", 14, 4)];
    let objects = objects.map(|(kind, x, y)| MapObject::new(kind, Cell::new(x, y)));
    let map = objects.into_iter().fold(map, Map::with_object);
    let setup = Setup::new(map, Rules::parse("corners.toml", RULES.as_bytes())?);
    let start = Start::new(15, TICK_RATE).with_players(2);
    let header = Header::of::<Rts>(&setup, start).with_limit_seconds(150);
    let skirmish: Skirmish = Skirmish::new(&header)?;
    record(&header, skirmish.with_bot(SeatId(0), fidget(1)).with_bot(SeatId(1), fidget(2)))
}

/// Two fighters shoot at each other, with the first seed for which both fall at once.
pub fn arena_draw() -> Recorded {
    let mut setup = arena::Setup::default();
    setup.kills_to_win = 1;
    for seed in 0..100 {
        let start = Start::new(seed, arena::TICK_RATE).with_players(2);
        let header =
            Header::of::<Arena>(&setup, start).with_ticks_per_turn(2).with_limit_seconds(10);
        let mut game = Offline::<Arena>::new(&header)?;
        let mut writer = Writer::new(Vec::new(), &header, &Provenance::default())?;
        while let Some(turn) = game.step() {
            writer.turn(&turn)?;
            writer.check(turn.number(), game.hash())?;
            game.command(SeatId(0), &Weapon::Shot.aimed(Angle::ZERO));
            game.command(SeatId(1), &Weapon::Shot.aimed(Angle::HALF));
        }
        let outcome = game.runner().outcome();
        if outcome.end() == Some(EndReason::Draw) {
            let footer = Footer::new().with_final_hash(game.hash()).with_outcome(outcome);
            return Ok(writer.finish(&footer, None)?);
        }
    }
    Err("no seed gives a draw".into())
}

/// Each mechanic of the rules in turn.
pub fn pageant() -> Recorded {
    let (setup, start) = pageant::stage();
    let header = Header::of::<Rts>(&setup, start).with_limit_seconds(pageant::SECONDS.into());
    let actor = |view: &View<'_>, commands: &mut Vec<Command>| {
        let (tick, rate) = (view.tick(), u32::from(TICK_RATE));
        if tick % rate == 0 {
            commands.extend(pageant::cue(view, tick / rate).expect("an actor is missing"));
        }
    };
    let skirmish: Skirmish = Skirmish::new(&header)?;
    record(&header, (0..3).fold(skirmish, |it, seat| it.with_bot(SeatId(seat), actor)))
}

/// A custom game refuses a command for a reason of its own.
pub fn veto() -> Recorded {
    let map = Map::open(16, 16).with_object(MapObject::new("Old Well", Cell::new(8, 8)));
    let setup = Setup::new(map, Rules::parse("", b"custom.toll = 1\nunit.stall = {}")?).sandbox();
    let header = Header::of::<Rts<Steward>>(&setup, Start::new(16, TICK_RATE).with_players(1));
    let header = header.with_limit_seconds(15);
    let pest = |_: &View<'_>, commands: &mut Vec<Command>| {
        commands.push(Command::Ping { at: Cell::new(1, 1).centre() })
    };
    record(&header, Skirmish::<Steward>::new(&header)?.with_bot(SeatId(0), pest))
}

/// A knight has a trigger of each kind, which pays one gold, and a custom game hears them all.
pub fn herald() -> Recorded {
    let pays = |on| format!("{{ on = '{on}', effects = {{ do = 'grant', amount = 1 }} }}");
    let all = "cast autocast channel attack hit struck hurt kill death every move".split(' ');
    let (triggers, end) = (all.map(pays).collect::<Vec<_>>().join(", "), pays("end"));
    let rules = format!(
        "unit.knight = {{ speed = 3, sight = 9, health = 60, attack.damage = 4, abilities = ['fame', 'glare'] }}
        unit.rat = {{ speed = 3, health = 20, attack.damage = 1 }}
        unit.ogre = {{ speed = 3, health = 500, attack.damage = 15 }}
        status.merry.triggers = {end}
        ability.fame = {{ target = 'passive', rank.triggers = [{triggers}] }}
        [ability.glare]
        target = 'enemy'
        autocast = 'on'
        rank = {{ range = 6, cooldown = 30, channel = 2, effects = {{ do = 'damage', amount = 3 }} }}"
    );
    let map = Map::open(16, 16).with_object(MapObject::new("gate", Cell::new(4, 8)));
    let map = map.with_object(MapObject::new("den", Cell::new(8, 8)));
    let setup = Setup::new(map, Rules::parse("", rules.as_bytes())?).sandbox();
    let header = Header::of::<Rts<Herald>>(&setup, Start::new(19, TICK_RATE).with_players(1));
    let header = header.with_limit_seconds(30);
    let player = |view: &View<'_>, commands: &mut Vec<Command>| match view.tick() {
        10 => commands.push(Command::Press { name: "toast".into(), answer: None }),
        20 => commands.push(Command::Say { text: "-rat".into() }),
        300 => commands.push(Command::Say { text: "-ogre".into() }),
        _ => {}
    };
    record(&header, Skirmish::<Herald>::new(&header)?.with_bot(SeatId(0), player))
}

/// Orders, waves, splashes and triggers that run into their limits on work, and mass deaths with triggers.
pub fn flood() -> Recorded {
    const RULES: &str = "
        wave = [
            { first = 0, from = 'west', to = 'east', seat = 0, units.gun = 1 },
            { first = 0, from = 'east', to = 'west', seat = 1, units.gun = 1 },
        ]
        [unit.gun]
        health = 2000
        sight = 20
        abilities = 'burst'
        attack = { range = 20, damage = 2, splash = 30 }
        [ability.burst]
        target = 'passive'
        [ability.burst.rank.triggers]
        on = 'death'
        effects = [
            { do = 'summon', unit = 'ash', amount = 1, seconds = 1 },
            { do = 'damage', amount = 1, radius = 30 },
            { do = 'stun', seconds = 0.1, radius = 30 },
        ]
        [unit.ash]
        abilities = 'smoulder'
        [ability.smoulder]
        target = 'passive'
        rank.triggers = { on = 'every', every = 0.05, effects = { do = 'mana', amount = 1, radius = 100 } }";
    let mut map = Map::open(64, 32);
    for cell in Rect::new(10, 4, 16, 24).cells() {
        map = map.with_object(MapObject::new("west", cell));
        map = map.with_object(MapObject::new("east", Cell::new(63 - cell.x, cell.y)));
    }
    let setup = Setup::new(map, Rules::parse("", RULES.as_bytes())?).sandbox();
    let header = Header::of::<Rts>(&setup, Start::new(17, TICK_RATE).with_players(2));
    let header = header.with_limit_seconds(15);
    let pest = |view: &View<'_>, commands: &mut Vec<Command>| {
        if view.tick() == 20 {
            commands.push(Command::select(Selection(0), view.own_units().map(|it| it.id())));
            commands.extend((0..300).map(|_| Command::order(Selection(0), Order::Hold)));
        }
    };
    let skirmish: Skirmish = Skirmish::new(&header)?;
    record(&header, skirmish.with_bot(SeatId(0), pest))
}
