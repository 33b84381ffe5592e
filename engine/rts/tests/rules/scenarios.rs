//! Scenario files.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};
use tercio_rts::{InputError, MapObject, Refusal, Scenario, ScenarioRun, Tile};

use crate::field::{RED, at, open, rules};

const MARCH: &str = r#"map = "field.map"
seconds = 10

[[spawn]]
group = "west"
player = 0
unit = "soldier"
count = 4
at = [10, 20]

[[order]]
second = 1
group = "west"
do = "attack-move"
to = [30, 20]
"#;

fn stage(text: &str) -> Result<ScenarioRun, InputError> {
    let map = open().with_tiles(Rect::new(2, 40, 1, 1), Tile::Tree);
    let map = map.with_object(MapObject::new("mine", Cell::new(16, 40)));
    Scenario::parse("my.toml", text.as_bytes())?.stage(map, rules(""))
}

fn play(text: &str) -> ScenarioRun {
    let mut run = stage(text).unwrap_or_else(|error| panic!("{error}"));
    while run.step() {}
    run
}

#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    let error = stage(&MARCH.replacen(old, new, 1)).err().expect("an error").to_string();
    assert!(error.starts_with(&format!("my.toml{expected}")), "{error}");
}

#[test]
fn a_group_appears_obeys_and_is_reported() {
    let [west] = &play(MARCH).groups()[..] else { panic!("there is one group") };
    assert_eq!((&*west.name, west.spawned, west.idle), ("west", 4, 4));
    assert!((90..130).contains(&west.last_moved_tick), "{}", west.last_moved_tick);
    assert!(west.positions.iter().all(|place| place.is_within(Fx::from_int(2), at(30, 20))));
}

#[test]
fn line_endings_a_byte_order_mark_and_letter_case_make_no_difference() {
    let hash = play(MARCH).hash();
    let windows = format!("\u{feff}{}", MARCH.replace('\n', "\r\n"));
    for variant in
        [windows, MARCH.to_uppercase(), MARCH.replacen("west", "West", 1), MARCH.replace('-', "_")]
    {
        assert_eq!(play(&variant).hash(), hash);
    }
}

#[test]
fn what_is_due_after_the_end_does_not_happen() {
    assert_eq!(play(&MARCH.replace("second = 1", "second = 11")).groups()[0].last_moved_tick, 0);
}

#[test]
fn a_mistake_gets_its_line_and_a_suggestion() {
    check(
        "soldier",
        "soldeir",
        ":7: spawn[0].unit: there is no unit `soldeir`; did you mean `soldier`?",
    );
    check("count", "cuont", ":8: spawn[0]: there is no key `cuont`; did you mean `count`?");
    check(
        "attack-move",
        "attackmove",
        ":14: order[0].do: there is no choice `attackmove`; did you mean `attack-move`?",
    );
    check("west", "best", ":13: order[0].group: there is no group `west`; did you mean `best`?");
    check("[10, 20]", "[64, 20]", ":9: spawn[0].at: [64, 20] is off the map, which is 64 by 48");
    check("[10, 20]", "[10]", ":9: spawn[0].at: expected a list of 2 numbers");
    check("to = [30, 20]", "", ":11: order[0]: this order needs `to`");
    check("player = 0", "player = 30", ":6: spawn[0].player: 30 is not from 0 to 29");
    check("seconds = 10", "", ": `seconds` is missing");
    check("seconds = 10", "seconds = -1", ":2: seconds: it cannot be negative");
    check("count = 4", "count = 2000000", ":8: spawn[0].count: that makes 2000000 units");
    check("count = 4", "count = 5000", ":8: spawn[0].count: there is room for only");
}

#[test]
fn a_script_can_work_train_and_cast_and_hears_of_refusals() {
    let run = play(
        "map = ''\nseconds = 20\ngold = 150\nlumber = 30
        spawn = [
            { group = 'hall', player = 0, unit = 'hall', at = [8, 40] },
            { group = 'miner', player = 0, unit = 'worker', at = [12, 40] },
            { group = 'cutter', player = 0, unit = 'worker', at = [4, 40] },
            { group = 'mason', player = 0, unit = 'worker', at = [8, 35] },
            { group = 'hero', player = 0, unit = 'hero', at = [40, 5] },
            { group = 'late', player = 1, unit = 'bird', at = [45, 5], second = 2 },
        ]
        order = [
            { group = 'miner', do = 'mine', to = [16, 40] },
            { group = 'cutter', do = 'chop', to = [2, 40] },
            { group = 'mason', do = 'build', unit = 'farm', to = [8, 30] },
            { group = 'hall', do = 'train', unit = 'soldier' },
            { group = 'hero', do = 'learn', ability = 'bolt' },
            { group = 'hero', do = 'cast', ability = 'bolt', target = 'late', second = 2 },
            { group = 'hall', do = 'follow', target = 'hero', second = 3 },
        ]",
    );
    let view = run.scene().rts().view_all();
    let tally = view.player(RED).unwrap().tally();
    assert!(tally.gold_gathered > 0 && tally.lumber_gathered > 0);
    assert_eq!((tally.built, tally.trained), (1, 1));
    assert!(view.units().any(|unit| unit.rules().flies && unit.health() == 70));
    assert_eq!(run.refusals()[0], (Fx::from_int(3), RED, Refusal::Unable));
}
