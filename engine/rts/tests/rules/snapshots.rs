//! Changes each byte of a state that has something in every part.

use std::collections::BTreeSet;

use tercio_core::{Fx, Seat, Simulation, Tick, decode, dump, encode};
use tercio_nav::{Cell, Rect};
use tercio_rts::{
    Command, Map, MapObject, Order, Owner, Rts, Script, Selection, Setup, Target, Tile,
};

use crate::field::{BLUE, Field, RED, at, players, rules};

const MORE_RULES: &str = "
    [resource.oil]
    [status.calm]
    add.armour = 1
    [unit.axeman]
    speed = 5
    gather = { lumber = 1000, lumber_time = 0.1 }
    [unit.seer]
    mana = 9
    [unit.inn]
    footprint = 1
    sells_units = 'dummy'
    transport.capacity = 1
    abilities = 'pray'
    [ability.bury]
    target = 'corpse'
    rank.effects = { do = 'grant', amount = 1 }
    [ability.pray]
    target = 'caster'
    autocast = 'on'
    rank = { channel = 9, effects = { do = 'grant', resource = 'oil', amount = 1 } }
    [[wave]]
    first = 9.95
    from = 'gate'
    to = 'gate'
    units.dummy = 0";

/// It fails when a unit of nobody's dies.
const SCRIPT: &str = r#"
    const GAME = #{ melee: false };
    const OPTIONS = #{ size: [1] };
    fn on_start() {
        state.all = [true, 1, 0.5, "a", point(1, 1), player(0), #{ a: () }];
        button(player(0), "b", "c", "d");
        record(player(0), "e", 1);
        print("f");
    }
    fn on_bot() { every(99, "on_enter", 1); }
    fn on_enter() {}
    fn on_death(unit) { if unit.owner == nobody() { throw "g"; } }"#;

/// An inn that has sold a unit, holds it and channels, and a unit that is changed for a while.
fn add_changed_units(field: &mut Field) {
    let (inn, [dummy, bird]) =
        (field.spawn(RED, "inn", 2, 16), ["dummy", "bird"].map(|it| field.kind(it)));
    let (ability, calm) = (field.ability("pray"), field.rules().require_status("calm").unwrap());
    field.command(RED, Command::Hire { shop: inn, unit: dummy }).unwrap();
    field.order(&[inn], Order::Cast(ability, Target::None)).unwrap();
    field.command(RED, Command::Autocast { selection: Selection(0), ability, on: false }).unwrap();
    let (hired, thrall) =
        (*field.all_of("dummy").last().unwrap(), field.spawn(BLUE, "seer", 4, 18));
    let corpse = field.spawn(RED, "dummy", 6, 18);
    field.arrange(|world| {
        world.load(hired, inn).unwrap();
        world.convert(thrall, RED, Some(Fx::ONE));
        world.morph(thrall, bird, Some(Fx::ONE));
        world.add_status(thrall, calm, None, Some(inn));
        world.kill(corpse);
    });
}

fn rich_state() -> Field {
    let map = Map::open(40, 24).with_tiles(Rect::new(20, 0, 1, 18), Tile::Cliff);
    let trees = [Rect::new(2, 12, 2, 1), Rect::new(0, 0, 1, 1)];
    let map = trees.into_iter().fold(map, |map, it| map.with_tiles(it, Tile::Tree));
    let lane = [Rect::new(5, 22, 9, 1), Rect::new(5, 23, 1, 1), Rect::new(13, 23, 1, 1)];
    let map = lane.into_iter().fold(map, |map, it| map.with_tiles(it, Tile::Water));
    // The last tick cannot send a group from each of these.
    let map =
        (0..340).fold(map, |map, _| map.with_object(MapObject::new("gate", Cell::new(30, 2))));
    let yard = MapObject::new("start", Cell::new(5, 5)).with_property("width", 2);
    let setup = Setup::new(map.with_object(yard.with_property("height", 2)), rules(MORE_RULES));
    let script = Script::parse("", SCRIPT.as_bytes()).unwrap();
    let seats = [Seat::new("", 0).with_option("start", "1"), Seat::new("", 1)];
    let mut field = Field::of(setup.with_script(script), &players(2).with_seats(seats));
    field.scene.command(RED, Command::Think);
    // A tree falls that Blue does not see, and a walker comes to rest before one of Blue's units.
    let [axeman, walker] =
        [("axeman", 1, 0), ("dummy", 6, 23)].map(|(it, x, y)| field.spawn(RED, it, x, y));
    field.order(&[axeman], Order::Chop(Cell::new(0, 0))).unwrap();
    field.target(7, 23);
    field.order(&[walker], Order::Move(at(12, 23))).unwrap();
    field.wait(7);
    field.kill(axeman);
    field.grant(RED, 1000, 1000);
    let (building, mine) =
        (field.spawn(RED, "hall", 5, 5), field.spawn(Owner::Nobody, "mine", 12, 3));
    let [miner, woodcutter] = [(9, 4), (4, 10)].map(|(x, y)| field.spawn(RED, "worker", x, y));
    field.order(&[miner], Order::Mine(mine)).unwrap();
    field.order(&[woodcutter], Order::Chop(Cell::new(3, 12))).unwrap();
    let (scout, farm) = (field.spawn(RED, "hero", 30, 5), field.spawn(BLUE, "farm", 35, 5));
    let hero = field.spawn(RED, "hero", 10, 15);
    let ([ring, potion], haste) =
        (["ring", "potion"].map(|name| field.item(name)), field.ability("haste"));
    let (steel, wolves) =
        (field.rules().require_research("steel").unwrap(), field.ability("wolves"));
    field.arrange(|world| {
        [scout, hero].into_iter().for_each(|it| world.grant_item(it, ring).unwrap());
        world.place_item(potion, at(3, 20));
        world.grant_research(RED, steel);
    });
    field.kill(scout);
    field.kill(farm);
    field.wait(2);
    add_changed_units(&mut field);
    field.command(RED, Command::Learn { hero, ability: haste }).unwrap();
    field.order(&[hero], Order::Cast(haste, Target::None)).unwrap();
    field.arrange(|world| world.apply_ability(hero, wolves, 1, Target::Point(at(15, 10))));
    field.command(RED, Command::Train { building, unit: field.kind("soldier") }).unwrap();
    field.command(RED, Command::Rally { building, target: Target::Point(at(9, 9)) }).unwrap();
    field.order(&[hero], Order::Move(at(30, 5))).unwrap();
    field.queue(&[hero], Order::Patrol(at(30, 20))).unwrap();
    field.spawn(BLUE, "archer", 17, 4);
    let stragglers = [(26, 21), (38, 21)].map(|(x, y)| field.spawn(RED, "worker", x, y));
    field.order(&stragglers, Order::Move(at(27, 22))).unwrap();
    field.step(5);
    // After so many orders, the last must wait.
    field.scene.command(RED, Command::select(Selection(1), stragglers));
    let drop = Command::order(Selection(1), Order::Drop(0, at(5, 5)));
    (0..1562).for_each(|_| field.scene.command(RED, drop.clone()));
    field.step(1);
    field.spawn(RED, "farm", 8, 20);
    // After so many groups, a summon must wait.
    let dummy = field.kind("dummy");
    field.arrange(|world| {
        (0..1000).for_each(|_| _ = world.spawn_group(RED, dummy, at(15, 10), 0));
        world.apply_ability(hero, wolves, 1, Target::Point(at(15, 10)));
    });
    field
}

/// Each state that one changed byte makes, with that byte's place.
fn mutants(bytes: &[u8], changes: &[fn(u8) -> u8]) -> impl Iterator<Item = (usize, Rts)> {
    (0..bytes.len()).flat_map(move |place| {
        changes.iter().filter_map(move |change| {
            let mut changed = bytes.to_vec();
            changed[place] = change(bytes[place]);
            Some((place, decode::<Rts>(&changed).ok().filter(|state| encode(state) != bytes)?))
        })
    })
}

/// The path of a line of a dump, with its indexes left out.
fn field_of(line: &str) -> String {
    line.split(": ").next().unwrap().split(['[', ']']).step_by(2).collect()
}

#[test]
fn changing_any_stored_field_changes_the_hash() {
    let mut field = rich_state();
    let last = field.spawn(Owner::Nobody, "farm", 36, 12);
    field.kill(last);
    let (hash, rts) = (field.scene.rts_mut().state_hash(), field.scene.rts());
    let (bytes, text) = (encode(rts), dump(rts));
    assert_eq!(decode::<Rts>(&bytes).unwrap().state_hash(), hash);

    // Bytes cannot change what holds nothing, so every list and table must hold something
    // somewhere.
    let fields = |empty: bool| -> BTreeSet<String> {
        let is_empty = |line: &str| {
            [": []", ": {}", ": None", ": ()", ": Standard"].iter().any(|it| line.ends_with(it))
        };
        text.lines().filter(|line| is_empty(line) == empty).map(field_of).collect()
    };
    let mut untouched = fields(false);
    let bare: Vec<_> = fields(true)
        .into_iter()
        .filter(|path| !untouched.iter().any(|it| it.starts_with(path)))
        .collect();
    assert_eq!(bare, ["extension"]);

    // An empty variant becomes another only if that one's contents are put in too.
    let filled = (0..bytes.len()).filter(|&place| bytes[place] == 0).filter_map(|place| {
        let changed = [&bytes[..place], &[2, 0], &bytes[place + 1..]].concat();
        Some((place, decode::<Rts>(&changed).ok()?))
    });
    for (place, mut mutant) in mutants(&bytes, &[|byte| byte ^ 1, |byte| byte ^ 2]).chain(filled) {
        assert!(mutant.state_hash() != hash, "byte {place}: {}", tercio_core::diff(&mutant, rts));
        if !untouched.is_empty() {
            let changed = tercio_core::diff(&mutant, rts);
            changed.differences().iter().for_each(|it| _ = untouched.remove(&field_of(it.path())));
        }
    }
    assert!(untouched.is_empty(), "no changed byte reached {untouched:?}");
}

#[test]
fn a_damaged_snapshot_is_refused_or_plays_on() {
    let field = rich_state();
    let (setup, bytes) = (field.scene.setup(), encode(field.scene.rts()));
    let (mut refused, mut played) = (0, 0);
    for (_, mut mutant) in mutants(&bytes, &[|byte| byte ^ 1, |byte| byte | 0x7f]) {
        if mutant.restore(setup).is_err() {
            refused += 1;
            continue;
        }
        (0..24).for_each(|number| mutant.step(&mut Tick::new(number, setup, &mut Vec::new())));
        crate::determinism::inspect(&mutant, RED);
        played += 1;
    }
    assert!(refused > 100 && played > 100, "{refused} were refused and {played} played");
}

#[test]
fn a_snapshot_with_any_number_at_an_extreme_is_refused_or_plays_on() {
    let field = rich_state();
    let (setup, bytes) = (field.scene.setup(), encode(field.scene.rts()));
    // Numbers are varints. These are the ends of 16, 32 and 64 bits, signed and not.
    let extremes = [encode(&u16::MAX), encode(&i32::MAX), encode(&u32::MAX), encode(&u64::MAX)];
    let (mut start, mut played) = (0, 0);
    for number in bytes.split_inclusive(|byte| byte & 0x80 == 0) {
        for extreme in &extremes {
            let changed = [&bytes[..start], extreme, &bytes[start + number.len()..]].concat();
            let Ok(mut mutant) = decode::<Rts>(&changed) else { continue };
            if mutant.restore(setup).is_ok() {
                (0..12)
                    .for_each(|number| mutant.step(&mut Tick::new(number, setup, &mut Vec::new())));
                crate::determinism::inspect(&mutant, RED);
                played += 1;
            }
        }
        start += number.len();
    }
    assert!(played > 100, "only {played} played");
}

#[test]
fn a_snapshot_of_another_map_is_refused() {
    let mut rts: Rts = decode(&encode(rich_state().scene.rts())).unwrap();
    let error = rts.restore(Field::new().scene.setup()).unwrap_err();
    assert!(error.to_string().contains("does not fit its map and rules"), "{error}");
}
