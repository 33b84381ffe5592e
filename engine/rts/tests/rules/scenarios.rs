//! Scenario files.

use tercio_core::{Fx, SeatId};
use tercio_nav::{Cell, Rect};
use tercio_rts::{InputError, MapObject, Refusal, Scenario, ScenarioRun, Target, Tile};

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

/// Plays `orders` with two halls side by side, a mason and 300 gold.
fn play_base(orders: &str) -> ScenarioRun {
    play(&format!(
        "map = ''\nseconds = 20\ngold = 300\nlumber = 100
        spawn = [
            {{ group = 'hall', player = 0, unit = 'hall', at = [8, 40] }},
            {{ group = 'annex', player = 0, unit = 'hall', at = [8, 36] }},
            {{ group = 'mason', player = 0, unit = 'worker', at = [8, 25] }},
        ]
        order = [{orders}]"
    ))
}

/// The types of a group's living members.
fn members(run: &ScenarioRun, group: &str) -> Vec<String> {
    let view = run.scene().rts().view_all();
    let group = run.groups().into_iter().find(|it| it.name == group).unwrap();
    let kind = |&at| view.units().find(|unit| unit.position() == at).unwrap().kind();
    group.positions.iter().map(|at| view.rules().unit_name(kind(at)).unwrap().into()).collect()
}

fn gold(run: &ScenarioRun) -> u64 {
    run.scene().rts().view_all().player(RED).unwrap().gold()
}

#[test]
fn allies_leave_each_other_alone_and_whoever_is_not_listed_is_an_enemy() {
    let survivors = |teams: &str| {
        let run = play(&format!(
            "map = ''\nseconds = 30\n{teams}
            spawn = [
                {{ group = 'army', player = 0, unit = 'soldier', count = 6, at = [20, 20] }},
                {{ group = 'one', player = 1, unit = 'worker', at = [23, 20] }},
                {{ group = 'two', player = 2, unit = 'farm', at = [17, 20] }},
            ]
            order = [{{ group = 'one', do = 'hold' }}]"
        ));
        [1, 2].map(|group| run.groups()[group].positions.len())
    };
    assert_eq!(survivors(""), [0, 0]);
    assert_eq!(survivors("teams = [[1, 0]]"), [1, 0]);
    assert_eq!(survivors("teams = [[1], [2, 0, 7]]"), [0, 1]);
}

#[test]
fn each_trained_unit_joins_the_group_of_its_own_order() {
    let run = play_base(
        "{ group = 'b', do = 'move', to = [40, 10], second = 8 },
        { group = 'annex', do = 'train', unit = 'soldier', into = 'a' },
        { group = 'hall', do = 'train', unit = 'knight', into = 'refused' },
        { group = 'hall', do = 'train', unit = 'soldier', into = 'b' },
        { group = 'hall', do = 'train', unit = 'soldier' },
        { group = 'hall', do = 'train', unit = 'worker', into = 'Mason' },",
    );
    assert_eq!([members(&run, "a"), members(&run, "b")], [["soldier"], ["soldier"]]);
    assert_eq!(members(&run, "mason"), ["worker", "worker"]);
    assert_eq!(run.refusals(), [(Fx::ZERO, RED, Refusal::MissingPrerequisite)]);
    let [.., a, refused, b] = &run.groups()[..] else { panic!("there are six groups") };
    assert_eq!(refused.spawned, 0);
    assert!(a.positions[0].y < Fx::from_int(38), "{a:?}");
    assert!(b.positions[0].is_within(Fx::ONE, at(40, 10)), "{b:?}");
}

#[test]
fn a_rally_point_is_a_cell_a_mine_or_a_group_and_can_be_cleared() {
    let train = "{ group = 'hall', do = 'train', unit = 'worker', into = 'new' }";
    let rally = |keys| play_base(&format!("{train}, {{ group = 'hall', do = 'rally', {keys} }}"));
    let is_near =
        |run: ScenarioRun, to| run.groups()[3].positions[0].is_within(Fx::from_int(3), to);
    assert!(is_near(rally("to = [30, 44]"), at(30, 44)));
    assert!(is_near(rally("target = 'mason'"), at(8, 25)));
    assert!(gold(&rally("to = [15, 41]")) > 300);
    let cleared = rally("to = [30, 44] }, { group = 'hall', do = 'rally'");
    assert!(cleared.scene().rts().view_all().units().all(|unit| unit.rally() == Target::None));
}

#[test]
fn cancelling_takes_the_last_job_or_the_last_of_a_type() {
    let cancel = |keys: &str| {
        let run = play_base(&format!(
            "{{ group = 'hall', do = 'train', unit = 'soldier', into = 'a' }},
            {{ group = 'hall', do = 'train', unit = 'soldier', into = 'b' }},
            {{ group = 'hall', do = 'train', unit = 'worker', into = 'c' }},
            {{ group = 'hall', do = 'cancel', {keys} }}"
        ));
        (["a", "b", "c"].map(|it| members(&run, it).concat()), gold(&run), run.refusals().len())
    };
    let result = |names: [&str; 3], gold, refusals| (names.map(String::from), gold, refusals);
    assert_eq!(cancel("second = 0"), result(["soldier", "soldier", ""], 200, 0));
    assert_eq!(cancel("second = 1, unit = 'soldier'"), result(["soldier", "", "worker"], 230, 0));
    assert_eq!(cancel("second = 9"), result(["soldier", "soldier", "worker"], 180, 1));
}

#[test]
fn a_new_building_joins_a_group_and_can_be_cancelled_until_it_is_finished() {
    let cancel = |second| {
        let run = play_base(&format!(
            "{{ group = 'mason', do = 'build', unit = 'farm', to = [10, 25], into = 'site' }},
            {{ group = 'site', do = 'cancel', second = {second} }}"
        ));
        (members(&run, "site").len(), gold(&run), run.refusals().len(), run.warnings().to_vec())
    };
    assert_eq!(cancel(3), (0, 275, 0, vec![]));
    assert_eq!(cancel(15), (1, 200, 1, vec![]));
    assert_eq!(
        cancel(0),
        (1, 200, 0, vec!["nobody has joined \"site\" by its order at 0 s".into()])
    );
}

#[test]
fn mistakes_in_teams_and_the_orders_of_buildings_are_explained() {
    let teams = |list: &str| format!("seconds = 10\nteams = {list}");
    check("seconds = 10", &teams("[0, 0, 1]"), ":3: teams[1]: player 0 is listed twice; list the");
    check("seconds = 10", &teams("[[0, 30]]"), ":3: teams[0]: 30 is not from 0 to 29");
    check("to =", "into = 'x'\nto =", ":15: order[0].into: only `train`, `hire` and `build`");
    check(
        "attack-move\"",
        "rally\"\ntarget = 'west'",
        ":11: order[0]: a rally point takes `to` or",
    );
    check("attack-move", "cancel", ":11: order[0]: `cancel` acts on the buildings in its own");
    let flat = stage(&MARCH.replace("seconds = 10", &teams("[0, 1]"))).unwrap();
    assert!(flat.warnings()[0].starts_with("`teams` makes no allies"));
    assert!(flat.scene().rts().view(RED).is_hostile(SeatId(1).into()));
}

#[test]
fn a_scenario_tries_research_upgrades_shops_items_transports_and_autocast() {
    let text = r#"
        map = "field.map"
        seconds = 200
        gold = 5000
        lumber = 5000
        stock.plunder = 500
        research = "longbows"
        spawn = [
            { group = "hall", player = 0, unit = "hall", at = [10, 10] },
            { group = "mill", player = 0, unit = "mill", at = [20, 10] },
            { group = "other", player = 0, unit = "barracks", at = [30, 10] },
            { group = "shop", player = 0, unit = "stall", at = [10, 30] },
            { group = "tower", player = 0, unit = "tower", at = [40, 30] },
            { group = "archer", player = 0, unit = "archer", at = [36, 30] },
            { group = "healer", player = 0, unit = "chaplain", at = [14, 32] },
            { group = "hero", player = 0, unit = "captain", at = [14, 30], level = 3, health = 1, items = "tonic" },
        ]
        order = [
            { group = "healer", do = "autocast", ability = "mend", on = false },
            { group = "mill", do = "research", research = "steel" },
            { group = "hall", do = "upgrade", unit = "presidio" },
            { group = "other", do = "train", unit = "pikeman", into = "recruit" },
            { group = "shop", do = "hire", unit = "guest", into = "guest" },
            { group = "archer", do = "board", target = "tower" },
            { second = 1, group = "hero", do = "buy", item = "tonic", target = "shop" },
            { second = 2, group = "hero", do = "use", item = "tonic" },
        ]"#;
    let more = "extends = 'built-in'\nwave = []\n\
        unit.stall = { footprint = 2, sells = 'tonic', sells_units = 'guest' }\n\
        unit.guest = { speed = 1, cost.plunder = 100 }\nunit.captain.regeneration = 0\n\
        unit.captain.hero.per_level.regeneration = 0\nunit.mill.researches = 'steel'\n\
        item.tonic = { ability = 'sip', consumed = true }\n\
        ability.sip = { target = 'caster', rank.effects = { do = 'heal', amount = 70 } }";
    let rules = tercio_rts::Rules::parse("more.toml", more.as_bytes()).unwrap();
    let mut run =
        Scenario::parse("my.toml", text.as_bytes()).unwrap().stage(open(), rules).unwrap();
    while run.step() {}
    assert_eq!((run.refusals(), run.warnings()), (&[][..], &[][..]));
    let (view, groups) = (run.scene().rts().view_all(), run.groups());
    let first = |name: &str| view.unit(groups.iter().find(|it| it.name == name)?.members[0]);
    let kind = |name| view.rules().unit_name(first(name)?.kind());
    assert_eq!(["hall", "recruit", "guest"].map(kind), ["presidio", "pikeman", "guest"].map(Some));
    let (hero, player) = (first("hero").unwrap(), view.players().next().unwrap());
    let (level, items) =
        hero.hero().map(|it| (it.level, it.items().iter().flatten().count())).unwrap();
    assert_eq!((hero.health(), level, items), (71, 3, 1));
    assert_eq!(first("archer").unwrap().carrier(), Some(first("tower").unwrap().id()));
    assert_eq!(
        (player.researched().len(), player.amount(tercio_rts::Resource::Named(0))),
        (2, 400)
    );
}
