//! What makes rules short to write and safe to change: inheritance, names, and warnings.

use std::io;

use serde_json::json;
use tercio_core::Fx;
use tercio_rts::{Custom, InputError, Order, Rules, Target};

use crate::chaos::random_match;
use crate::field::{Field, RED};

/// Reads the first of these files.
fn parse(files: &[(&str, &str)]) -> Result<Rules, InputError> {
    Rules::parse_with(files[0].0, files[0].1.as_bytes(), |path| {
        let file = files.iter().find(|(name, _)| *name == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(file.1.into())
    })
}

fn built_in_and(text: &str) -> Result<Rules, InputError> {
    parse(&[("my.toml", &format!("extends = 'built-in'\n{text}"))])
}

#[test]
fn a_file_extends_files_beside_it_and_the_later_one_wins() {
    let rules = parse(&[
        ("game.toml", "extends = ['races/orc.toml', 'patch.toml']\n[unit.grunt]\ngold = 7"),
        ("races/orc.toml", "extends = 'base.toml'\n[unit.grunt]\nhealth = 700\nspeed = 3"),
        ("races/base.toml", "[unit.peon]\n[unit.grunt]\nsight = 9"),
        ("patch.toml", "[unit.grunt]\nspeed = 4\ngold = 1"),
    ]);
    let rules = rules.unwrap();
    let grunt = rules.unit(rules.require_unit("grunt").unwrap());
    assert_eq!(
        (grunt.health, grunt.gold, grunt.speed.round(), grunt.sight.round()),
        (700, 7, 4, 9)
    );
}

#[test]
fn a_mistake_in_a_base_names_that_file_and_a_circle_is_refused() {
    let error = |base| {
        parse(&[("a.toml", "extends = 'b.toml'"), ("b.toml", base)]).unwrap_err().to_string()
    };
    assert!(error("[unit.a]\nhelth = 1").starts_with("b.toml:2: unit.a: there is no key `helth`"));
    assert!(error("extends = 'a.toml'").contains("in a circle"));
    assert!(error("extends = 'c.toml'").starts_with("b.toml:1: extends: `c.toml` cannot be read"));
    assert!(error("[unit]\na.extends = 'b'\nb.extends = 'a'").contains("circle"));
}

#[test]
fn a_unit_takes_all_but_its_labels_from_the_one_that_it_extends() {
    let rules = built_in_and(
        "[unit.long_bowman]\nextends = 'archer'\nattack.range = 12\n\
         [unit.page]\nextends = 'archer'\nname = 'Squire'\nattack = false",
    )
    .unwrap();
    let [archer, bowman, page] =
        ["archer", "long_bowman", "page"].map(|it| rules.require_unit(it).unwrap());
    let weapon = |kind| rules.unit(kind).attack.as_ref().map(|it| (it.damage, it.range));
    assert_eq!(weapon(bowman), weapon(archer).map(|(damage, _)| (damage, Fx::from_int(12))));
    assert_eq!((weapon(page), rules.unit(page).description.as_str()), (None, ""));
    assert_eq!([bowman, page].map(|it| rules.unit_title(it)), ["Long bowman", "Squire"]);
}

#[test]
fn an_added_faction_does_not_become_the_default() {
    let orcs = "[faction.aardvark]\nunits.a = 1";
    assert_eq!(
        built_in_and(&format!("[unit.a]\n{orcs}")).unwrap().faction_name(None),
        Some("tercio")
    );
    let heir = format!("extends = 'base.toml'\n{orcs}");
    let rules = parse(&[("my.toml", &heir), ("base.toml", "[unit.a]\n[faction.men]\nunits.a = 1")]);
    assert_eq!(rules.unwrap().faction_name(None), Some("men"));
}

#[test]
fn custom_keys_hold_lists_and_tables() {
    let rules =
        built_in_and("[custom]\nloot = [{ item = 'ring', odds = [1, 3] }, { item = 'boots' }]");
    let rules = rules.unwrap();
    let loot: Vec<Custom> = rules.custom().list("loot").unwrap();
    assert_eq!(
        (loot[0].list("odds"), loot[1].get("item")),
        (Ok(vec![1, 3]), Ok("boots".to_owned()))
    );
}

#[test]
fn printed_rules_read_as_the_same_rules() {
    let odd = built_in_and(
        "[custom]\nid = '007'\nlist = [1, { a = 'nan' }]\n[unit.42]\nname = 'inf'\nhero = {}",
    );
    let extreme = (0..16).map(|seed| random_match(seed).0.rules().clone());
    for rules in extreme.chain([Rules::built_in(), odd.unwrap()]) {
        let text = rules.to_toml();
        let [mut first, second] =
            [rules, parse(&[("copy.toml", &text)]).unwrap()].map(|it| json!(it));
        first["extends"].take();
        assert!(first == second && !text.contains("evasion = 0\n"), "{text}");
    }
}

#[test]
fn the_schema_in_the_manual_is_current() {
    let stored = include_str!("../../../../docs/rules.schema.json").replace('\r', "");
    let advice = "run `tercio rules --schema > docs/rules.schema.json`";
    assert!(stored.trim_end() == Rules::json_schema(), "{advice}");
}

#[test]
fn the_rules_in_the_manual_give_no_warning() {
    let pages = [
        include_str!("../../../../docs/rules.md"),
        include_str!("../../../../docs/abilities.md"),
        include_str!("../../../../docs/factions.md"),
    ];
    let blocks =
        pages.iter().flat_map(|page| page.split("```")).filter_map(|it| it.strip_prefix("toml"));
    let files: Vec<_> = blocks.filter(|it| it.contains("extends")).collect();
    assert_eq!(files.len(), 5);
    for file in files {
        assert_eq!(parse(&[("manual.toml", file)]).unwrap().warnings(), []);
    }
}

#[test]
fn the_built_in_rules_give_no_warning() {
    assert_eq!(built_in_and("").unwrap().warnings(), []);
}

#[test]
fn what_would_do_nothing_or_the_opposite_is_refused_or_warned_of_at_its_line() {
    let spell = |target: &str, effect: &str| {
        format!("[ability.a]\ntarget = '{target}'\nrank.effects = {{ {effect} }}")
    };
    for (text, expected) in [
        (spell("enemy", "do = 'heal', amount = 5"), "it heals the enemy"),
        (spell("caster", "do = 'stun', seconds = 1"), "it harms the caster"),
        (spell("enemy", "do = 'damage', amount = 5, affects = 'allies'"), "needs a `radius`"),
        (spell("enemy", "do = 'damage', amount = 5, falloff = 0.5"), "it does nothing here"),
        (spell("enemy", "do = 'modifier', add.armour = 1"), "needs `seconds`"),
        (spell("enemy", "do = 'modifier', seconds = 1, percent.speed = -0.5"), "write 15 for 15%"),
        (spell("point", "do = 'damage', amount = 5"), "needs a `radius`"),
        (spell("passive", "do = 'damage', amount = 5"), "put this in `triggers`"),
        (
            spell("passive", "do = 'status', status = 's'")
                + "\n[status.s]\nflags = 'invisible'\nends_on = 'attack'",
            "never ends",
        ),
        ("[ability.a]\ntarget = 'any'\nrank.effects = [{ do = 'heal', amount = 5 }, { do = 'damage', amount = 5 }]".into(), "an `affects`"),
        ("[ability.a]\ntarget = 'enemy'\nrank = [{ range = 5, effects = { do = 'dispel' } }, { effects = { do = 'dispel' } }]".into(), "takes nothing from the one before"),
        ("[ability.a]\ntarget = 'passive'\nrank.triggers = { on = 'kill', effects = { do = 'damage', amount = 5 } }".into(), "the victim is dead"),
        ("game.night = 0\n[unit.owl]\nat_night.add.sight = 5".into(), "there is no night"),
        ("\n\n[unit.archr.attack]\ndamage = 50".into(), "did you mean `archer`"),
        ("\n\n[faction.corsiar]\ngold = 900".into(), "did you mean `corsair`"),
        ("[unit.archer]\nspeed = 3\nrequires = 'shanty'".into(), "`tercio` can never get `shanty`"),
        ("[unit.falcon]\ntime = 3\nrequires = 'falcon'".into(), "can never get `falcon`"),
        ("resource.oil = {}\n[unit.archer]\ncost.oil = 1".into(), "no way to get a resource"),
        ("resource.oil = {}\n\nunit.worker.gather.loads.oil.amount = 1".into(), "`accepts` one of these loads"),
        ("[unit.archer]\ntime = 3\nspeed = 0".into(), "cannot move"),
        ("[unit.archer]\nsupply = 0\ngold = 0\nlumber = 0".into(), "no price"),
        ("\n[faction.tercio.bot]\nbuild_order = 'shanty'".into(), "can never get `shanty`"),
        ("[unit.archer]\nspeed = 3\nhp = 5".into(), "did you mean `health`"),
        ("[faction.mine]\ngold = 3\nextends = 'built-in'".into(), "above its first table"),
        (spell("ally", "do = 'heal', amount = 5, tags = 'mechine'"), "did you mean `machine`"),
        ("[unit.pikeman]\nspeed = 3\nabilities = 'mend'".into(), "costs more `mana`"),
        ("[unit.archer]\nspeed = 3\nattack.friendly_fire = true".into(), "no `splash`"),
        ("\n\n[unit.dock]\nfootprint = 2\ntrains = 'raiding_sloop'".into(), "set `coastal = true`"),
        ("[unit.farm]\ntime = 3\nupgrades = 'hall'".into(), "same `footprint`"),
        ("[research.steel]\ntime = 3\nunits = []".into(), "reach nobody"),
        ("[item.boots]\ngold = 3\ncharges = 2".into(), "no ability that can be used"),
    ] {
        let notes = built_in_and(&text).map_or_else(|it| vec![it], |it| it.warnings().to_vec());
        let [note] = &notes[..] else { panic!("{text}: {notes:?}") };
        assert!(note.to_string().contains(expected) && note.line() == Some(4), "{text}: {note}");
    }
}

#[test]
fn regeneration_below_zero_drains_health_but_does_not_kill() {
    let mut field = Field::with(
        "[unit.snake]\nabilities = 'bite'\n[ability.bite]\ntarget = 'enemy'\n\
         rank = { range = 9, effects = { do = 'modifier', seconds = 30, add.regeneration = -100 } }",
    );
    let (snake, victim) = (field.spawn(RED, "snake", 10, 10), field.target(14, 10));
    field.step(5);
    field.order(&[snake], Order::Cast(field.ability("bite"), Target::Unit(victim))).unwrap();
    field.wait(4);
    assert!((300..=500).contains(&field.wounds(victim)));
    field.wait(10);
    assert_eq!(field.unit(victim).health(), 1);
}

#[test]
fn a_fault_in_the_built_in_rules_is_not_blamed_on_the_line_of_another_unit() {
    let error = built_in_and("armour_types = ['soft']\n[unit.wisp]\nhealth = 5").unwrap_err();
    assert_eq!(error.line(), None, "{error}");
}
