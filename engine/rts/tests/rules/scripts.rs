//! Custom games: what a script hears, what it can do, and how it fails.

use tercio_core::{EndReason, Pos, SeatId, Simulation, Start, diff};
use tercio_rts::{
    Command, Event, Map, Order, Refusal, Rules, Scene, Script, Selection, Setup, TICK_RATE, Widget,
};

const ANA: SeatId = SeatId(0);
const BO: SeatId = SeatId(1);

/// A box from (20, 4) to (24, 8), and a circle around (10, 20).
const MAP: &str = r#"<map orientation="orthogonal" width="32" height="32" tilewidth="1" tileheight="1">
    <objectgroup name="Places">
        <object type="ground" x="0" y="0" width="32" height="32"/>
        <object type="Goal" x="20" y="4" width="4" height="4"><properties><property name="prize" value="7"/></properties></object>
        <object name="Pond side" x="4" y="14" width="12" height="12"><ellipse/></object>
    </objectgroup></map>"#;

fn parts() -> (Map, Rules) {
    let rules = "unit.ox = { speed = 8, attack = { damage = 10 } }\nunit.mule = { speed = 8, autonomous = true }";
    (Map::parse("", MAP.as_bytes()).unwrap(), Rules::parse("", rules.as_bytes()).unwrap())
}

fn setup(script: &str) -> Setup {
    let (map, rules) = parts();
    Setup::new(map, rules).with_script(Script::parse("my.rhai", script.as_bytes()).unwrap())
}

/// A match of two whose first tick has run.
fn start(script: &str) -> Scene {
    let mut scene = Scene::new(setup(script), &Start::new(1, TICK_RATE).with_players(2)).unwrap();
    scene.step();
    scene
}

fn play(mut scene: Scene, seconds: u16) -> Scene {
    (0..seconds * TICK_RATE).for_each(|_| _ = scene.step());
    scene
}

fn log(scene: &Scene) -> Vec<&str> {
    assert_eq!(scene.rts().outcome().fault(), None);
    scene.rts().view_all().script_log().map(|line| line.text).collect()
}

fn send(scene: &mut Scene, seat: SeatId, command: Command) -> Result<(), Refusal> {
    scene.command(seat, command);
    let refusal =
        |it: &Event| if let Event::Refused { reason, .. } = *it { Some(reason) } else { None };
    scene.step().iter().find_map(refusal).map_or(Ok(()), Err)
}

fn press(name: &str, answer: Option<u16>) -> Command {
    Command::Press { name: name.into(), answer }
}

#[test]
fn timers_run_in_order_until_they_are_cancelled() {
    let script = r#"
        fn on_start() { state.beat = every(1, "note", "beat"); after(1, "note", "once"); after(2.5, "stop"); }
        fn note(text) { print(`${text} ${tick()}`); }
        fn stop() { cancel(state.beat); }"#;
    assert_eq!(log(&play(start(script), 5)), ["beat 20", "once 20", "beat 40"]);
}

#[test]
fn a_unit_enters_and_leaves_a_region_that_was_drawn_in_tiled() {
    let script = r#"
        fn on_start() { order(create_unit(player(0), "ox", point(17, 6)), "move", point(29, 6)); }
        fn on_enter(unit, region) { print([region.kind, region.prize, unit.at.x.floor() / 2, units_in(region) == [unit]]); }
        fn on_leave(unit, region) { print(unit.at.x.floor() / 2); }"#;
    assert_eq!(log(&play(start(script), 3)), [r#"["goal", 7, 10, true]"#, "12"]);
}

#[test]
fn a_region_stands_at_its_true_middle() {
    assert_eq!(log(&start(r#"fn on_start() { print(object("goal").at); }"#)), ["(22.0, 6.0)"]);
}

#[test]
fn an_ellipse_has_no_corners() {
    let script = r#"fn on_start() { print([point(4.5, 20), point(5, 15), point(10, 25.5)].map(|it| is_in(it, "pond side"))); }"#;
    assert_eq!(log(&start(script)), ["[true, false, true]"]);
}

#[test]
fn a_script_changes_a_hit_and_hears_of_the_death_while_the_dead_can_be_read() {
    let script = r#"
        fn on_start() { create_unit(player(0), "ox", point(5, 5)); create_unit(player(1), "mule", point(6, 5)); }
        fn modify_damage(unit, attacker, damage) { damage * 10 }
        fn on_hit(unit, attacker, damage) { print(damage); }
        fn on_death(unit, killer, player) { print([unit.kind, unit.alive, killer.kind, player.seat]); state.dead = unit; after(1, "look"); }
        fn look() { print([state.dead.kind, state.dead.alive, kill(state.dead)]); }"#;
    assert_eq!(
        log(&play(start(script), 3)),
        ["100", r#"["mule", false, "ox", 0]"#, "[(), false, ()]"]
    );
}

#[test]
fn a_veto_gives_its_reason_to_that_player_alone() {
    let mut scene = start(
        r#"fn on_start() { create_unit(player(0), "ox", point(5, 5)); }
        fn allow_command(player, command) { if is_in(command.at, "goal") { `no ${command.verb} for ${command.units.len()}` } }"#,
    );
    let oxen: Vec<_> = scene.rts().view(ANA).own_units().map(|it| it.id()).collect();
    send(&mut scene, ANA, Command::select(Selection(0), oxen)).unwrap();
    let walk = |x| Command::order(Selection(0), Order::Move(Pos::from_ints(x, 5)));
    assert_eq!([9, 22].map(|x| send(&mut scene, ANA, walk(x))), [Ok(()), Err(Refusal::Vetoed)]);
    let widgets = |seat| scene.rts().view(seat).widgets().collect::<Vec<_>>();
    assert!(matches!(widgets(ANA)[..], [Widget::Message { text, .. }] if text == "no move for 1"));
    assert!(widgets(BO).is_empty());
}

#[test]
fn an_autonomous_unit_obeys_the_script_and_not_its_player() {
    let mut scene = start(
        r#"fn on_start() { print(order(create_unit(player(0), "mule", point(5, 5)), "hold")); }"#,
    );
    let mules: Vec<_> = scene.rts().view(ANA).own_units().map(|it| it.id()).collect();
    send(&mut scene, ANA, Command::select(Selection(0), mules)).unwrap();
    assert!(send(&mut scene, ANA, Command::order(Selection(0), Order::Stop)).is_err());
    assert_eq!(log(&scene), ["true"]);
}

#[test]
fn a_player_presses_only_what_it_is_shown_and_answers_a_choice_once() {
    let mut scene = start(
        r#"fn on_start() { button(player(0), "gift", "Gift"); ask("hero", "Who?", ["ox", "mule"]); }
        fn on_button(player, name) { print([player, name]); }
        fn on_choice(player, name, answer, index) { print([player, answer, index]); }
        fn on_chat(player, text) { print(text.split()); }"#,
    );
    let results = [
        (BO, press("gift", None)),
        (ANA, press("gift", None)),
        (BO, press("hero", Some(2))),
        (BO, press("hero", Some(1))),
        (BO, press("hero", Some(0))),
        (ANA, press("hero", Some(0))),
        (ANA, Command::from_chat(" -gold 5").unwrap()),
    ]
    .map(|(seat, command)| send(&mut scene, seat, command).is_ok());
    assert_eq!(results, [false, true, false, true, false, true, true]);
    let heard = [
        r#"[{player 0}, "gift"]"#,
        r#"[{player 1}, "mule", 1]"#,
        r#"[{player 0}, "ox", 0]"#,
        r#"["-gold", "5"]"#,
    ];
    assert_eq!(log(&scene), heard);
}

#[test]
fn no_flood_of_commands_makes_a_script_fail() {
    for body in ["for it in 0..5000 {}", r#"after(60, "work");"#, r#"after(0.5, "work");"#] {
        let mut scene =
            start(&format!("fn on_chat() {{ {body} }} fn work() {{ for it in 0..200 {{}} }}"));
        for _ in 0..200 {
            (0..50).for_each(|_| scene.command(BO, Command::Say { text: "-x".into() }));
            scene.step();
        }
        assert_eq!(scene.rts().outcome().end(), None);
        assert_eq!(send(&mut scene, ANA, Command::Say { text: "-x".into() }), Ok(()));
    }
}

#[test]
fn the_script_decides_the_result_with_its_own_teams_options_and_statistics() {
    let script = r#"const GAME = #{ teams: 2 }; const OPTIONS = #{ side: [0, 1] };
        fn on_start() { record(player(3), "flags", 9); win(option("side")); }"#;
    let start = |side: &str| {
        let mut seats = Start::new(1, TICK_RATE).with_players(4).seats().to_vec();
        seats[0] = seats[0].clone().with_option("side", side);
        Scene::new(setup(script), &Start::new(1, TICK_RATE).with_seats(seats))
    };
    let outcome = play(start("1").unwrap(), 1).rts().outcome();
    let last = &outcome.seats()[3];
    assert_eq!((outcome.winner(), last.team(), last.statistics()["flags"]), (Some(1), 1, 9));
    assert!(start("7").err().unwrap().to_string().contains("choose from 0, 1"));
}

#[test]
fn a_fault_ends_the_match_with_its_line_and_its_cause() {
    for (body, cause) in [
        ("loop {}", "too much work"),
        ("loop { units_near(point(0, 0), 30000); }", "too much work"),
        (r#"loop { create_units(creeps(), "ox", point(9, 9), 10000); }"#, "too much work"),
        (r#"loop { every(1, "on_tick"); }"#, "4096 timers"),
        (r#"for it in 0..99 { button(`${it}`, "x"); }"#, "more than 24 things"),
        (r#"create_unit(creeps(), "o" + "xe", point(1, 1));"#, "did you mean `ox`?"),
        ("player(0).glod", "no field `glod`"),
        ("let it = player(0); it.gold -= 1;", "found -1"),
        ("win(2)", "no team 2"),
        (r#"button(player(0), "Buy")"#, "an argument is missing"),
    ] {
        let scene = play(start(&format!("fn on_tick() {{\n{body}\n}}")), 1);
        let outcome = scene.rts().outcome();
        let fault = outcome.fault().unwrap_or_default();
        assert!(fault.starts_with("script.rhai:2: ") && fault.contains(cause), "{body}: {fault}");
        assert_eq!((outcome.end(), outcome.winner()), (Some(EndReason::Fault), None));
    }
}

#[test]
fn hooks_that_set_each_other_off_without_end_fail_too() {
    let script = r#"fn on_start() { on_hit(create_unit(creeps(), "ox", point(9, 9))); }
        fn on_hit(unit) { damage(unit, 0); }"#;
    let outcome = play(start(script), 30).rts().outcome();
    assert!(outcome.fault().is_some_and(|it| it.contains("too much work")), "{outcome:?}");
}

#[test]
fn a_desync_report_names_the_variable() {
    let [a, b] = [3, 4].map(|lives| start(&format!("fn on_start() {{ state.lives = {lives}; }}")));
    let report = diff(a.rts(), b.rts()).to_string();
    assert!(report.contains(r#"script_state["lives"]"#), "{report}");
}

#[test]
fn mistakes_are_found_before_play() {
    let (map, rules) = parts();
    let check = |text: &str| {
        Script::parse("my.rhai", format!("\u{feff}\r\n{text}").as_bytes())?.check(&map, &rules)
    };
    for (text, advice) in [
        ("fn on_strat() {}", "did you mean `on_start`?"),
        ("fn on_tick(now) {}", "write it as `fn on_tick()`"),
        ("fn on_tick() { sya(1); }", "did you mean `say`?"),
        ("fn on_tick() { win(); }", "call it as `win(team)`"),
        (r#"fn on_tick() { units(creeps(), "mile"); }"#, "did you mean `mule`?"),
        (r#"fn on_tick() { units_in("gaol"); }"#, "did you mean `goal`?"),
        (r#"fn on_tick() { after(1, "wvae"); } fn wave() {}"#, "did you mean `wave`?"),
        (r#"fn on_tick() { order([], "atack"); }"#, "did you mean `attack`?"),
        ("const GAME = #{ team: 2 };", "the keys are"),
        ("fn on_tick() { let x = ; }", "unexpected"),
    ] {
        let error = check(text).unwrap_err().to_string();
        assert!(error.starts_with("my.rhai:2: ") && error.contains(advice), "{text}: {error}");
    }
    assert_eq!(check("fn spare() {}").unwrap()[0].cause(), "nothing calls `spare`");
    assert!(check("fn on_death(it) { it.is_idle() }").unwrap_err().cause().contains("is a field"));
    assert!(check("fn on_tick() { after(1, on_tick) }").unwrap_err().cause().contains("a timer"));
}

#[test]
fn a_field_or_a_string_that_can_match_nothing_gets_a_warning() {
    let (map, rules) = parts();
    let warnings = |code: &str| {
        let text = format!(r#"const OPTIONS = #{{ pay: ["rich"] }}; fn on_death(it) {{ {code} }}"#);
        let found = Script::parse("", text.as_bytes()).unwrap().check(&map, &rules).unwrap();
        found.iter().map(|it| it.cause().to_owned()).collect::<Vec<_>>()
    };
    for (code, advice) in [
        ("it.owner.glod += 1;", "did you mean `gold`?"),
        ("state.score = 0; state.scroe > 1", "did you mean `score`?"),
        ("state.health", "nothing has or sets the field `health`"),
        (r#"it.kind != "Mule""#, "did you mean `mule`?"),
        (r#"it.order == "bord""#, "did you mean `board`?"),
        (r#"option("pay") == "rihc""#, "did you mean `rich`?"),
    ] {
        assert!(matches!(&warnings(code)[..], [it] if it.contains(advice)), "{:?}", warnings(code));
    }
    for code in [
        r#"it.kind == "mule" || it.kind == "goal" || it.at.x > units().len"#,
        r#"state.log = #{ wave: 1, kind: "big" }; state["best"] = 1; state.log.wave + state.best"#,
        r#"it.kind == "tower_" + 1"#,
        r#"let own = #{ kind: "big" }; own.kind == "big""#,
    ] {
        assert_eq!(warnings(code), [""; 0]);
    }
}
