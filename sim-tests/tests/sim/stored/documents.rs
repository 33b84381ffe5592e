//! The rules, maps and scenarios of each release still mean what their `facts.json` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tercio::arena::{self, Arena};
use tercio::math::Fx;
use tercio::nav::Cell;
use tercio::rts::{Event, Map, Rules, Scenario, ScenarioRun};
use tercio::{Simulation, Start};

use super::{fixtures, read_json};

/// Each sample in every release's folder of one sort, with its facts.
fn samples<F: DeserializeOwned>(sort: &str) -> Vec<(PathBuf, F)> {
    let mut found = Vec::new();
    for folder in fixtures(sort) {
        let facts: BTreeMap<String, F> =
            serde_json::from_slice(&fs::read(folder.join("facts.json")).unwrap()).unwrap();
        found.extend(facts.into_iter().map(|(file, facts)| (folder.join(file), facts)));
    }
    assert!(!found.is_empty(), "there are no stored {sort}");
    found
}

fn load_rules(path: &Path) -> Rules {
    Rules::parse(&path.to_string_lossy(), &fs::read(path).unwrap()).unwrap()
}

fn load_map(path: &Path) -> Map {
    let beside = |file: &str| fs::read(path.with_file_name(file));
    Map::parse_with(&path.to_string_lossy(), &fs::read(path).unwrap(), beside).unwrap()
}

/// A table may have gained keys. All else must be equal.
fn assert_holds(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            for (key, expected) in expected {
                let path = format!("{path}.{key}");
                assert_holds(actual.get(key).expect(&path), expected, &path);
            }
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            actual.iter().zip(expected).for_each(|(it, expected)| assert_holds(it, expected, path));
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[test]
fn stored_rules_keep_their_values() {
    for (path, facts) in samples::<Value>("rules") {
        let resolved = serde_json::to_value(load_rules(&path)).unwrap();
        assert_holds(&resolved, &facts, &path.to_string_lossy());
    }
}

#[test]
fn stored_arena_settings_keep_their_values() {
    for list in fixtures("rules/arena-facts.json") {
        for (file, facts) in read_json(&list)[0].as_object().unwrap() {
            let text = fs::read_to_string(list.with_file_name(file)).unwrap();
            let setup: arena::Setup = toml::from_str(&text).unwrap();
            Arena::new(&setup, &Start::new(1, arena::TICK_RATE).with_players(2)).unwrap();
            let resolved = serde_json::to_value(setup).unwrap();
            for (path, value) in facts.as_object().unwrap() {
                assert_eq!(resolved.pointer(path).unwrap_or_default(), value, "{file}: {path}");
            }
        }
    }
}

#[test]
fn stored_maps_keep_their_tiles_and_objects() {
    for (path, facts) in samples::<Value>("maps") {
        let map = load_map(&path);
        let row = |y| (0..map.width()).map(|x| map.tile(x, y).letter()).collect::<String>();
        let objects = map.objects().iter().map(|it| {
            serde_json::json!({ "kind": it.kind, "at": [it.at.x, it.at.y], "properties": it.properties })
        });
        let read = serde_json::json!({
            "name": map.name(),
            "rows": (0..map.height()).map(row).collect::<Vec<_>>(),
            "objects": objects.collect::<Vec<_>>(),
        });
        assert_holds(&read, &facts, &path.to_string_lossy());
    }
}

#[test]
fn stored_maps_are_flat_and_print_as_files_that_read_back_equal() {
    for (path, _) in samples::<Value>("maps") {
        let map = load_map(&path);
        assert!(map.is_flat(), "{path:?}");
        assert_eq!(Map::parse("copy.tmx", map.to_tiled().as_bytes()), Ok(map), "{path:?}");
    }
}

/// How a scenario ends. A later release may move units otherwise, so places are rough.
#[derive(Deserialize)]
struct Ending {
    ticks: u32,
    groups: Vec<Group>,
    /// How many units have each order; the rest have none.
    orders: BTreeMap<String, usize>,
    /// How many there are of some types.
    types: BTreeMap<String, usize>,
    casts: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Group {
    name: String,
    spawned: usize,
    alive: usize,
    /// A cell, and how far from it each member may be.
    near: [i32; 3],
}

fn stage(path: &Path) -> ScenarioRun {
    let scenario = Scenario::parse(&path.to_string_lossy(), &fs::read(path).unwrap()).unwrap();
    let rules = scenario.rules_file().map(|file| load_rules(&path.with_file_name(file)));
    let map = load_map(&path.with_file_name(scenario.map_file()));
    scenario.stage(map, rules.unwrap_or_default()).unwrap()
}

fn assert_groups(run: &ScenarioRun, expected: &[Group]) {
    assert_eq!(run.groups().len(), expected.len());
    for (group, Group { name, spawned, alive, near: [x, y, cells] }) in
        run.groups().iter().zip(expected)
    {
        assert_eq!((&group.name, group.spawned, group.positions.len()), (name, *spawned, *alive));
        let is_near =
            |place: &_| Cell::new(*x, *y).centre().is_within(Fx::from_int(*cells), *place);
        assert!(group.positions.iter().all(is_near), "{group:?}");
    }
}

#[test]
fn stored_scenarios_play_out() {
    for (path, ending) in samples::<Ending>("scenarios") {
        let (mut run, mut casts) = (stage(&path), BTreeSet::new());
        let rules = run.scene().setup().rules().clone();
        while run.step() {
            for event in run.scene().events() {
                if let Event::Cast { ability, .. } = *event {
                    casts.extend(rules.ability_name(ability).map(str::to_owned));
                }
            }
        }
        assert_eq!((run.length(), run.refusals(), casts), (ending.ticks, &[][..], ending.casts));
        assert_groups(&run, &ending.groups);

        let (view, mut orders) = (run.scene().rts().view_all(), BTreeMap::new());
        for order in view.units().filter_map(|unit| unit.order()) {
            let order = format!("{order:?}").to_lowercase();
            *orders.entry(order.split('(').next().unwrap().to_owned()).or_insert(0) += 1;
        }
        assert_eq!(orders, ending.orders, "{}", path.display());
        for (name, count) in ending.types {
            let found = view.units().filter(|unit| rules.unit_name(unit.kind()) == Some(&name));
            assert_eq!(found.count(), count, "{name}");
        }
    }
}

#[test]
fn a_stored_custom_game_and_the_printed_rules_load_without_a_warning() {
    for folder in fixtures("games") {
        let game = tercio::rts::GameFolder::read(&folder.join("frenzy")).unwrap();
        assert_eq!((game.warnings.len(), game.script.is_melee(&game.rules)), (0, false));
        let rules = load_rules(&folder.join("built-in.toml"));
        assert_eq!((rules.warnings().len(), rules.factions().len()), (0, 2));
    }
}
