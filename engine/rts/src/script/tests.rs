//! Tests that go through all that a script can reach.

use tercio_core::{Dice, SeatId, Simulation, Start, decode, encode};
use tercio_nav::Cell;

use super::hooks::Hook;
use super::{Script, fields, functions};
use crate::{Command, Map, MapObject, Rts, Rules, Scene, Setup, TICK_RATE};

#[test]
fn the_manual_has_every_function_hook_and_field() {
    let page = include_str!("../../../../docs/scripts.md");
    let hooks = Hook::ALL.iter().map(|it| format!("{}({})", it.name(), it.parameters().join(", ")));
    let fields =
        fields::OF_UNITS.iter().map(|it| it.0).chain(fields::OF_PLAYERS.iter().map(|it| it.0));
    let all = functions::all().map(|it| it.signature).chain(fields).map(String::from).chain(hooks);
    let missing: Vec<_> = all.filter(|it| !page.contains(&format!("`{it}`"))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_corpus_has_a_script_with_every_function_and_hook() {
    let text = include_str!("../../../../sim-tests/examples/corpus/everything.rhai");
    let script = Script::parse("", text.as_bytes()).unwrap();
    let is_called = |name| script.0.program.calls().iter().any(|it| it.name == name);
    let functions = functions::all().map(|it| it.name()).filter(|&it| !is_called(it));
    let hooks = Hook::ALL.iter().filter(|&&it| script.hook(it).is_none()).map(|it| it.name());
    assert_eq!(functions.chain(hooks).collect::<Vec<_>>(), [""; 0]);
}

/// An argument that suits a parameter, though often an extreme one. Now and then it suits none.
fn argument(dice: &mut Dice, parameter: &str) -> &'static str {
    let options: &[&str] = match parameter.trim_end_matches('?') {
        _ if dice.below(400) == 0 => &["()", "-1", "[[]]", "#{}", "\"\"", "9223372036854775807"],
        "player" | "other" => &["player(0)", "player(1)"],
        "unit" | "hero" | "worker" | "building" | "caster" | "carrier" | "shop" | "giver" => {
            &["pick(units())", "pick(units())", "state.last", "pick(units(player(0), \"captain\"))"]
        }
        "units" | "array" => &["units()", "units(player(1))", "[]"],
        "at" | "from" | "to" => {
            &["point(roll(0, 40), roll(0, 40))", "point(-30000, 30000)", "object(\"zone\")"]
        }
        "target" => &["pick(units()) ?? point(1, 1)", "point(roll(0, 40), roll(0, 40))"],
        "unit_type" => &[
            "\"pikeman\"",
            "\"captain\"",
            "\"shanty\"",
            "\"war_balloon\"",
            "\"worker\"",
            "\"mine\"",
            "\"powder_monkey\"",
        ],
        "ability" => {
            &["\"hammer\"", "\"reserves\"", "\"press_gang\"", "\"gull_hex\"", "\"homeward\""]
        }
        "status" => &["\"lurking\""],
        "item" => &["\"potion\"", "\"homing_stone\""],
        "research" => &["\"keen_edges\""],
        "resource" => &["\"gold\"", "\"plunder\""],
        "kind" | "region" | "name" | "tag" => &["\"zone\""],
        "verb" => &["\"move\"", "\"attack\"", "\"patrol\"", "\"unload\"", "\"chop\"", "\"stop\""],
        "function" => &["\"later\""],
        "option" => &["\"size\""],
        "rows" | "answers" => &["[[1, player(0)]]"],
        "seconds" | "radius" | "length" | "share" => &["0", "0.3", "9", "32767"],
        "amount" | "number" | "high" => &["0", "150", "1000000000"],
        "count" => &["0", "1", "5"],
        _ => &["0", "1"][usize::from(parameter == "rank?")..],
    };
    options[dice.below(options.len() as u32) as usize]
}

/// Every hook makes a few calls at random, none of which ends the match.
fn random_script(dice: &mut Dice) -> String {
    let ends = ["win", "lose", "draw", "defeat"];
    let all: Vec<_> = functions::all().filter(|it| !ends.contains(&it.name())).collect();
    let mut text =
        "const GAME = #{ melee: false }; const OPTIONS = #{ size: [1] }; fn later() {}".to_owned();
    for hook in Hook::ALL {
        text += &format!("\nfn {}() {{ if tick() > 0 && chance(0.7) {{ return; }}", hook.name());
        if *hook == Hook::Start {
            text += r#"for it in players() { create_units(it, "archer", point(20, 20), 6); create_unit(it, "captain", point(18, 18)); }"#;
        }
        for _ in 0..if *hook == Hook::Tick { 12 } else { 3 } {
            let function = all[dice.below(all.len() as u32) as usize];
            let arguments: Vec<_> = function.parameters().map(|it| argument(dice, it)).collect();
            text += &format!("\n{}({});", function.name(), arguments.join(", "));
        }
        text += "state.last = pick(units()); }";
    }
    text
}

#[test]
fn any_calls_from_any_hook_leave_a_state_that_plays_on_alike_when_restored() {
    let zone = MapObject::new("zone", Cell::new(20, 20))
        .with_property("width", 6)
        .with_property("height", 6);
    let mut ticks = 0;
    for seed in 0..60 {
        let text = random_script(&mut Dice::new(seed, 0));
        let script = Script::parse("", text.as_bytes()).unwrap();
        let setup = Setup::new(Map::open(40, 40).with_object(zone.clone()), Rules::built_in())
            .with_script(script);
        let mut scene: Scene =
            Scene::new(setup.clone(), &Start::new(seed, TICK_RATE).with_players(2)).unwrap();
        let mut copy = scene.clone();
        while scene.ticks() < 80 && !scene.rts().is_over() {
            if scene.ticks() % 9 == 8 {
                *copy.rts_mut() = decode::<Rts>(&encode(scene.rts())).unwrap();
                copy.rts_mut().restore(&setup).unwrap_or_else(|it| panic!("{it} in {text}"));
            }
            let hashes = [&mut scene, &mut copy].map(|scene| {
                scene.command(SeatId(0), Command::Think);
                scene.command(SeatId(1), Command::Say { text: "-go".into() });
                scene.command(SeatId(1), Command::Press { name: "zone".into(), answer: None });
                scene.step();
                scene.rts_mut().state_hash()
            });
            assert_eq!(hashes[0], hashes[1], "seed {seed}, tick {}", scene.ticks());
        }
        ticks += scene.ticks();
    }
    assert!(ticks > 60 * 40, "most scripts failed too soon to test much: {ticks} ticks");
}
