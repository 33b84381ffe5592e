//! Rules files as people write them, and setups as replays store them.

use tercio_core::{Fx, Header, Runner, Simulation, decode, decode_named, encode, encode_named};
use tercio_rts::{MAX_DOCUMENT_BYTES, Map, Rts, Rules, Setup};

use crate::field::{players, rules};

fn parse(text: &str) -> Rules {
    Rules::parse("my.toml", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let error = Rules::parse("my.toml", text.as_bytes()).unwrap_err().to_string();
    assert!(error.starts_with(&format!("my.toml{expected}")), "{error}");
}

#[test]
fn a_misspelt_key_or_name_gets_its_line_and_a_suggestion() {
    check("[unit.a]\n\nhelth = 5", ":3: unit.a: there is no key `helth`; did you mean `health`?");
    check("[units.a]", ":1: there is no key `units`; did you mean `unit`?");
    check(
        "[unit.a.attack]\ntargets = ['grund']",
        ":2: unit.a.attack.targets[0]: there is no choice `grund`; did you mean `ground`?",
    );
    check(
        "extends = 'built-in'\n[unit.hall]\ntrains = ['pikemen']",
        ":3: unit.hall.trains: there is no unit `pikemen`; did you mean `pikeman`?",
    );
    check(
        "[unit.a]\n[research.r]\nadd = { armor = 1 }",
        ":3: research.r.add.armor: there is no choice `armor`; did you mean `armour`?",
    );
    check(
        "[unit.a]\narmour_type = 'heavy'",
        ":2: unit.a.armour_type: there is no armour type `heavy`; none is defined",
    );
    check("extends = 'mine.toml'", ":1: extends: `mine.toml` cannot be read");
}

#[test]
fn a_value_of_the_wrong_sort_is_named() {
    check(
        "[unit.a]\nhealth = 'lots'",
        ":2: unit.a.health: expected a whole number, found the text \"lots\"",
    );
    check("[unit.a]\nhealth = 1.5", ":2: unit.a.health: expected a whole number, found 1.5");
    check("[unit.a]\ngold = -1", ":2: unit.a.gold: expected a number from 0 to");
    check(
        "[unit.a]\nflies = 'yes'",
        ":2: unit.a.flies: expected true or false, found the text \"yes\"",
    );
    check("[unit.a]\nspeed = nan", ":2: unit.a.speed: ");
    check("[unit.a]\nattack = 5", ":2: unit.a.attack: expected a table, found 5");
    check("[unit.a]\n[[wave]]\nfirst = 1", ":2: wave[0]: `from` is missing");
    check("[unit.a]\nspeed = = 2", ":2: this is not valid TOML");
    check("[unit.a]\nspeed = 1\nSpeed = 2", ":3: `speed` is given twice");
    check("", ": unit: the rules define no unit");
}

#[test]
fn marks_that_only_look_right_are_pointed_out() {
    for (line, advice) in [("speed\u{a0}= 1", "no-break"), ("requires = “a”", "curly quotes")] {
        let error = Rules::parse("", format!("[unit.a]\n{line}").as_bytes()).unwrap_err();
        assert!(error.line() == Some(2) && error.suggestion().unwrap().contains(advice), "{error}");
    }
}

#[test]
fn rules_that_make_no_sense_are_refused() {
    check("[unit.a]\nsight = 64", ":2: unit.a.sight: 64 is not from 0 to 63");
    check(
        "[unit.a.attack]\ndamage = [9, 2]",
        ":2: unit.a.attack.damage: the lower number comes first",
    );
    check(
        "[unit.a.attack]\ncrit_chance = 15",
        ":2: unit.a.attack.crit_chance: 15 is not from 0 to 1",
    );
    check("[unit.a.attack]\nwind_up = 1", ":2: unit.a.attack.wind_up: it must be shorter");
    check("[unit.a]\nfootprint = 2\nspeed = 1", ":3: unit.a.speed: a building cannot have this");
    check("[unit.a]\nbuilds = 'a'", ":2: unit.a.builds: `a` is not a building");
    check(
        "[unit.a]\n[ability.b]\ntarget = 'ally'\nrank.effects.do = 'heal'",
        ":4: ability.b.rank[0].effects[0].amount: ",
    );
    check(
        "[unit.a]\n[research.r]\nrequires_research = 's'\n[research.s]\nrequires_research = 'r'",
        ":3: research.r.requires_research: `r` can never be researched",
    );
}

#[test]
fn what_is_beyond_the_limits_is_refused() {
    check(&" ".repeat(MAX_DOCUMENT_BYTES + 1), ": the file is larger than 16 MiB");
    let units: String = (0..1025).map(|number| format!("[unit.u{number}]\n")).collect();
    check(&units, ":1: unit: there are more than 1024");
    check(&format!("[unit.{}]", "n".repeat(65)), ":1: unit.nnn");
    check(&format!("a = {}", "[".repeat(100_000)), ":1: this is not valid TOML");
    check(&format!("{}a = 1", "a.".repeat(100_000)), ":");
    check("[unit.a]\nhealth = 99999999999999999999999999999999999999999999", ":2: ");
    check("[unit.a]\ntime = 40000", ":2: unit.a.time: ");
}

#[test]
fn line_endings_a_byte_order_mark_and_letter_case_make_no_difference() {
    let text = Rules::BUILT_IN_TEXT;
    let is_label = |line: &str| line.starts_with("name =") || line.starts_with("description =");
    let shout = |line: &str| line.to_uppercase().replace("TRUE", "true").replace("FALSE", "false");
    let shouted = text
        .split_inclusive('\n')
        .map(|it| if is_label(it) { it.into() } else { shout(it) })
        .collect();
    for variant in
        [format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")), shouted, text.replace('_', "-")]
    {
        assert!(parse(&variant) == Rules::built_in());
    }
    let wide: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(Rules::parse("", &wide).unwrap() == Rules::built_in());
    check("\u{feff}[Unit.A]\r\n\r\nHelth = 5", ":3: unit.a: there is no key `helth`");
}

#[test]
fn decimals_are_read_exactly_however_they_are_spelt() {
    for speed in ["3.75", "+3.750", "375e-2", "3.7_5", "'3.75'"] {
        let rules = parse(&format!("[unit.a]\nhealth = 1_000.0\ngold = '5'\nspeed = {speed}"));
        let unit = rules.unit(rules.unit_type("A").unwrap());
        assert_eq!((unit.speed, unit.health, unit.gold), (Fx::ratio(15, 4), 1000, 5), "{speed}");
    }
}

#[test]
fn extending_the_built_in_rules_changes_only_what_is_given() {
    let (own, built_in) = (
        parse("extends = 'built-in'\nwave = []\nunit.archer.attack.range = 30"),
        Rules::built_in(),
    );
    let archer = own.unit_type("archer").unwrap();
    let mut expected = built_in.unit(archer).clone();
    expected.attack.as_mut().unwrap().range = Fx::from_int(30);
    assert_eq!((own.unit(archer), own.waves()), (&expected, &[][..]));
}

#[test]
fn custom_keys_are_kept_for_a_games_own_code() {
    let rules = parse("[custom]\nLives = 20\nhard = true\n[unit.a.custom]\nshare = 0.25");
    let (top, unit) = (rules.custom(), &rules.unit(rules.require_unit("a").unwrap()).custom);
    assert_eq!((top.get("lives"), top.get("hard")), (Ok(20_u32), Ok(true)));
    assert_eq!((unit.get("share"), unit.get_or("toll", 1_u8)), (Ok(Fx::ratio(1, 4)), Ok(1)));
    assert_eq!(
        top.get::<bool>("lives").unwrap_err().to_string(),
        "the custom key `lives` cannot be \"20\""
    );
    assert!(rules.require_item("orb").unwrap_err().to_string().contains("[item.orb]"));
}

#[test]
fn a_setup_survives_both_encodings() {
    for rules in [Rules::built_in(), rules("[custom]\nlives = 3")] {
        let setup = Setup::new(Map::generate(2, 1), rules).with_army(4);
        let hash = |setup: &Setup| <Rts>::new(setup, &players(2)).unwrap().state_hash();
        let copies: [Setup; 2] =
            [decode_named(&encode_named(&setup)).unwrap(), decode(&encode(&setup)).unwrap()];
        for copy in copies {
            assert!(copy.rules() == setup.rules() && copy.map() == setup.map());
            assert_eq!(hash(&copy), hash(&setup));
        }
    }
}

#[test]
fn a_setup_with_an_unknown_switch_is_unsupported() {
    let mut stored =
        serde_json::to_value(Setup::new(Map::open(9, 9), rules("")).sandbox()).unwrap();
    stored["switches"].as_array_mut().unwrap().push("moats".into());
    let newer: Setup = serde_json::from_value(stored).unwrap();
    let error = <Rts>::new(&newer, &players(1)).err().unwrap();
    assert!(error.is_unsupported() && error.to_string().contains("moats"), "{error}");
}

#[test]
fn a_setup_with_an_effect_of_a_newer_release_is_unsupported() {
    let header = Header::of::<Rts>(&Setup::new(Map::open(9, 9), rules("")).sandbox(), players(1));
    let mut stored = header.setup().to_vec();
    let effect = stored.windows(4).position(|word| word == b"stun").unwrap();
    stored[effect..effect + 4].copy_from_slice(b"warp");
    let error = Runner::<Rts>::new(&header.with_setup(stored)).err().unwrap();
    assert!(error.is_unsupported() && error.to_string().contains("warp"), "{error}");
}

/// The JSON pointer of every table in a value.
fn tables(value: &serde_json::Value, path: String, found: &mut Vec<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        tables(inner, format!("{path}/{key}"), found);
    }
    for (index, inner) in value.as_array().into_iter().flatten().enumerate() {
        tables(inner, format!("{path}/{index}"), found);
    }
    found.extend(value.is_object().then_some(path));
}

#[test]
fn a_setup_with_a_key_of_a_newer_release_does_not_decode_wherever_the_key_is() {
    let mine = tercio_rts::MapObject::new("mine", tercio_nav::Cell::new(4, 4));
    let setup = Setup::new(Map::open(9, 9).with_object(mine), Rules::built_in());
    let (stored, mut paths) = (serde_json::to_value(setup).unwrap(), Vec::new());
    tables(&stored, String::new(), &mut paths);
    assert!(paths.len() > 100);
    // A cell has two numbers for good.
    for path in paths.iter().filter(|path| !path.ends_with("/at")) {
        let mut newer = stored.clone();
        newer.pointer_mut(path).unwrap()["moat"] = true.into();
        assert!(serde_json::from_value::<Setup>(newer).is_err(), "{path}");
    }
}

#[test]
fn rules_from_a_peer_are_checked_as_a_file_is() {
    let mut stored = serde_json::to_value(rules("")).unwrap();
    stored["unit"]["soldier"]["health"] = 0.into();
    let error = serde_json::from_value::<Rules>(stored).err().unwrap().to_string();
    assert!(error.contains("unit.soldier.health: 0 is not from 1"), "{error}");
}
