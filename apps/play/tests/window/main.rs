//! Plays the real client under Xvfb. `scripts/test-window` installs what it needs, and runs it.

mod desk;
mod menus;

use std::fs::File;
use std::time::{Duration, Instant};

use tercio::arena::{self, Arena, Stick, Weapon};
use tercio::math::{Angle, Offset};
use tercio::net::{Client, Event, MatchConfig, Options, Settings};
use tercio::replay::{Playback, Provenance, Status, Writer, verify};
use tercio::rts::{Command, Order, Resource, Rts, Selection};
use tercio::{Entry, Header, SeatId, SeatResult, Simulation, Start, Turn, decode};

use self::desk::{Desk, PATIENCE};

const ME: SeatId = SeatId(0);
const BOX_THE_BASE: &str =
    "mousemove 300 80 mousedown 1 mousemove 600 300 mousemove 980 520 mouseup 1";

fn own_commands<G: Simulation>(playback: &Playback<G>) -> Vec<G::Command> {
    playback.commands().filter(|(_, seat, _)| *seat == ME).map(|(.., it)| it.unwrap()).collect()
}

#[test]
fn orders_given_with_the_mouse_are_in_a_replay_that_verifies() {
    let mut desk = Desk::open("--seed 7 --out match.tercio");
    desk.expect("started");
    desk.act(BOX_THE_BASE);
    // The view is centred on the hall, at 640, 277, with 24 pixels to a cell.
    desk.act("mousemove 880 397 click 3");
    desk.act("key a keydown shift mousemove 880 157 click 1 keyup shift");
    desk.act(
        "key ctrl+1 key Escape mousemove 640 250 click 1 mousemove 996 587 click 1 key 1 key h",
    );
    desk.use_menu(&["Resign", "Yes, resign"]);
    desk.expect("ended");
    desk.see("Defeat");
    desk.click(&["Quit"]);
    assert_eq!(desk.exit_status(), Some(0));

    let file = || File::open(desk.file("match.tercio")).unwrap();
    let verdict = verify::<Rts>(file()).unwrap();
    assert_eq!(verdict.status(), Status::Ok, "{:?}", verdict.message());
    assert_eq!(verdict.outcome().unwrap().seats()[0].result(), SeatResult::Lost);

    let playback = Playback::<Rts>::open(file()).unwrap();
    let view = playback.state().view(ME);
    let (halls, workers): (Vec<_>, Vec<_>) = view.own_units().partition(|unit| unit.is_building());
    let from_hall = |x, y| halls[0].position() + Offset::from_ints(x, y);
    let expected = [
        Command::select(Selection(0), workers.iter().map(|unit| unit.id())),
        Command::order(Selection(0), Order::Move(from_hall(10, 5))),
        Command::queue(Selection(0), Order::AttackMove(from_hall(10, -5))),
        Command::select(Selection(1), workers.iter().map(|unit| unit.id())),
        Command::Train { building: halls[0].id(), unit: workers[0].kind() },
        Command::order(Selection(0), Order::Hold),
        Command::Resign,
    ];
    assert_eq!(own_commands(&playback), expected);
}

#[test]
fn a_custom_games_choice_button_and_chat_reach_its_script_in_every_mode() {
    let script = r#"const GAME = #{ melee: false };
        fn on_start() { ask(player(0), "side", "Which?", ["left", "right"]); }
        fn on_choice(player, name, answer) { state.heard = [answer]; button("go", "Go"); }
        fn on_button(player, name) { state.heard.push(name); }
        fn on_chat(player, text) { state.heard.push(text); throw state.heard; }"#;
    for sync in ["lockstep", "rollback", "state"] {
        let folder = tempfile::tempdir().unwrap();
        let map = "type octile\nheight 2\nwidth 2\nmap\n..\n..\n";
        for (name, text) in
            [("script.rhai", script), ("rules.toml", "unit.ox = {}"), ("a.map", map)]
        {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let mut desk =
            Desk::open_in(folder, &format!("--custom . --sync {sync} --out match.tercio"));
        desk.expect("started");
        // A widget is drawn a little after its cause, so each is clicked until that is seen to count.
        desk.repeat_until("mousemove 640 483 click 1", "ran command 1");
        desk.repeat_until("mousemove 100 55 click 1", "ran command");
        desk.act("key Return key minus key x key Return");
        desk.expect("ended");
        desk.signal("TERM");
        desk.exit_status();
        let verdict = verify::<Rts>(File::open(desk.file("match.tercio")).unwrap()).unwrap();
        let fault = verdict.outcome().unwrap().fault().unwrap();
        assert!(
            fault.starts_with(r#"script.rhai:5: ["right", "go""#) && fault.ends_with(r#""-x"]"#),
            "{fault}"
        );
    }
}

#[test]
fn a_thin_client_orders_its_units_and_a_second_match_keeps_the_first_replay() {
    let mut desk = Desk::open("--sync state --link delay=20 --seed 7 --out match.tercio");
    desk.expect("started");
    desk.act(BOX_THE_BASE);
    desk.act("key h key F10");
    desk.click(&["Resign", "Yes, resign"]);
    desk.expect("ended");
    desk.click(&["Rematch", "Start @"]);
    desk.expect("started");
    desk.use_menu(&["Quit", "Yes, quit"]);
    assert_eq!(desk.exit_status(), Some(0));

    let file = || File::open(desk.file("match.tercio")).unwrap();
    assert_eq!(verify::<Rts>(file()).unwrap().status(), Status::Ok);
    let playback = Playback::<Rts>::open(file()).unwrap();
    let view = playback.state().view(ME);
    let workers = view.own_units().filter(|unit| !unit.is_building()).map(|unit| unit.id());
    let expected = [
        Command::select(Selection(0), workers),
        Command::order(Selection(0), Order::Hold),
        Command::Resign,
    ];
    assert_eq!(own_commands(&playback), expected);
    assert!(desk.file("match-2.tercio").is_file());
}

#[test]
fn a_corsair_switches_autocast_pings_gives_and_shares_control() {
    let mut desk =
        Desk::open("--seed 7 --players 3 --teams 2 --faction corsair --out match.tercio");
    desk.expect("started");
    desk.act(BOX_THE_BASE);
    desk.act("mousemove 996 637 click 3 mousemove 880 397 keydown Alt_L click 1 keyup Alt_L");
    desk.act("mousemove 222 16 click 1 mousemove 518 98 click 1 mousemove 664 98 click 1");
    desk.expect("ran command 5");
    desk.signal("TERM");
    assert_eq!(desk.exit_status(), Some(0));

    let playback = Playback::<Rts>::open(File::open(desk.file("match.tercio")).unwrap()).unwrap();
    let (view, ally) = (playback.state().view(ME), SeatId(2));
    let (dens, deckhands): (Vec<_>, Vec<_>) = view.own_units().partition(|unit| unit.is_building());
    assert_eq!(view.rules().unit_name(deckhands[0].kind()), Some("deckhand"));
    let ability = view.rules().ability_type("make_repairs").unwrap();
    let expected = [
        Command::select(Selection(0), deckhands.iter().map(|unit| unit.id())),
        Command::Autocast { selection: Selection(0), ability, on: true },
        Command::Ping { at: dens[0].position() + Offset::from_ints(10, 5) },
        Command::Give { to: ally, resource: Resource::Gold, amount: 100 },
        Command::ShareControl { with: ally, on: true },
    ];
    assert_eq!(own_commands(&playback), expected);
}

#[test]
fn the_lobby_sets_factions_and_a_bots_skill() {
    let mut desk = Desk::open("host --listen 127.0.0.1:0 --seed 7 --out match.tercio");
    desk.expect("joined");
    // A click acts on the lobby as it is shown, so each waits for the one before.
    let choices = [(["Open", "Bot"], "Bot"), (["Normal", "Hard"], "skill=hard")];
    desk.click(&["Tercio", "Corsair"]);
    while !desk.expect("seats:").contains("faction=corsair") {}
    for (texts, shown) in choices {
        desk.click(&texts);
        while !desk.expect("seats:").contains(shown) {}
    }
    desk.click(&["Ready"]);
    desk.expect("started");
    desk.signal("TERM");
    assert_eq!(desk.exit_status(), Some(0));

    let playback = Playback::<Rts>::open(File::open(desk.file("match.tercio")).unwrap()).unwrap();
    let factions: Vec<_> = playback.state().view_all().players().map(|it| it.faction()).collect();
    assert_eq!(factions, [Some("tercio"), Some("corsair")]);
    assert_eq!(playback.header().start().seats()[1].option("skill"), Some("hard"));
}

/// Runs a guest until it hears what `pick` wants.
fn hear<R>(
    guest: &mut Client<Rts>,
    mut pick: impl FnMut(&Client<Rts>, Option<Event>) -> Option<R>,
) -> R {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        guest.update();
        let event = guest.peer_mut().poll_event();
        let is_idle = event.is_none();
        match pick(guest, event) {
            Some(heard) => return heard,
            None if is_idle => guest.peer().wait(Duration::from_millis(100)),
            None => {}
        }
    }
    panic!("the guest never heard it");
}

#[test]
fn a_host_chats_in_the_lobby_gets_ready_and_gives_an_order_that_its_guest_sees() {
    let desk = Desk::open("host --listen 127.0.0.1:0 --seed 7");
    let invitation = desk.expect("tercio-play").parse().unwrap();
    desk.expect("joined");
    let mut guest = Client::<Rts>::join_by(&invitation, Options::new("")).unwrap();
    hear(&mut guest, |guest, _| guest.peer().seat());

    desk.click(&["Type here to chat"]);
    desk.act("key g l x BackSpace Return");
    let said = hear(&mut guest, |_, event| match event? {
        Event::Chat { from, text, .. } => Some((from, text)),
        _ => None,
    });
    assert_eq!(said, (Some(ME), "gl".to_owned()));
    assert!(guest.state().is_none(), "the match began before its host was ready");

    desk.click(&["Ready @"]);
    hear(&mut guest, |_, event| (event? == Event::Started).then_some(()));
    desk.expect("started");
    desk.act(BOX_THE_BASE);
    desk.act("key h");
    hear(&mut guest, |guest, _| {
        guest
            .state()?
            .view(ME)
            .own_units()
            .any(|unit| unit.order() == Some(Order::Hold))
            .then_some(())
    });
}

#[test]
fn a_skirmish_is_recorded_by_default_and_sigterm_closes_it() {
    let mut desk = Desk::open("--seed 7");
    desk.expect("started");
    desk.act(BOX_THE_BASE);
    desk.act("key h");
    desk.expect("ran command");
    desk.signal("TERM");
    let replay = desk.expect("Replay:");
    assert_eq!(desk.exit_status(), Some(0));
    assert!(replay.starts_with(desk.file("home/replays").to_str().unwrap()), "{replay}");
    assert!(verify::<Rts>(File::open(replay).unwrap()).unwrap().turns() > 0);
}

#[test]
fn a_killed_window_comes_back_as_the_same_host() {
    let arguments = "host --listen 127.0.0.1:0";
    let desk = Desk::open(arguments);
    let invitation = desk.expect("tercio-play");
    assert_eq!(Desk::open_in(desk.kill(), arguments).expect("tercio-play"), invitation);
}

#[test]
fn an_invitation_alone_leads_to_a_match_of_another_game() {
    let header = Header::of::<Arena>(&arena::Setup::default(), Start::new(7, 60).with_players(2));
    let config = MatchConfig::new(header, Settings::default());
    let host = Client::<Arena>::host("127.0.0.1:0", config, Options::new("friday")).unwrap();
    Desk::open(&host.peer().invitation().unwrap().to_string()).expect("joined");
    assert!(host.peer().lobby().unwrap().seats()[1].identity().is_some());
}

#[test]
fn a_guest_that_is_turned_away_is_told_why() {
    let header = Header::of::<Arena>(&arena::Setup::default(), Start::new(7, 60).with_players(2));
    let config = MatchConfig::new(header, Settings::default());
    let options = Options::new("tercio").with_password("secret");
    let host = Client::<Arena>::host("127.0.0.1:0", config, options).unwrap();
    let (address, fingerprint) = (host.peer().address(), host.peer().fingerprint());

    let mut desk = Desk::open(&format!("join {address} --game arena --fingerprint {fingerprint}"));
    desk.see("This match needs a password");
    desk.click(&["Quit"]);
    assert_eq!(desk.exit_status(), Some(3));
    assert!(desk.errors().contains("password"), "{}", desk.errors());
}

#[test]
fn the_timeline_is_dragged_forwards_and_back() {
    let folder = tempfile::tempdir().unwrap();
    let header = Header::of::<Arena>(&arena::Setup::default(), Start::new(7, 60).with_players(2));
    let file = File::create(folder.path().join("long.tercio")).unwrap();
    let mut writer = Writer::new(file, &header, &Provenance::default()).unwrap();
    (0..9400).for_each(|number| writer.turn(&Turn::new(number, Vec::new())).unwrap());
    writer.flush().unwrap();

    // The track runs from 200 to 1140, so a pixel is ten turns.
    let desk = Desk::open_in(folder, "replay long.tercio");
    desk.expect("showing");
    desk.act("mousemove 1000 643 mousedown 1");
    assert_eq!(desk.expect("sought turn"), "8000");
    desk.act("mousemove 300 643 mouseup 1");
    assert_eq!(desk.expect("sought turn"), "1000");
}

#[test]
fn the_arena_takes_a_held_key_and_an_aimed_shot_in_each_mode_on_a_lossy_link() {
    ["lockstep", "rollback", "state"].into_iter().for_each(shoot_and_run);
}

fn shoot_and_run(sync: &str) {
    let mut desk = Desk::open(&format!(
        "--game arena --sync {sync} --link delay=40,loss=5% --seed 7 --out arena.tercio"
    ));
    desk.expect("started");
    desk.act("mousemove 900 348 click 1 keydown w key space");
    // The strike follows the key, so once it has run, the key's turn is sealed too.
    desk.expect("ran command 2");
    desk.act("keyup w");
    desk.use_menu(&["Quit", "Yes, quit"]);
    assert_eq!(desk.exit_status(), Some(0));

    let playback = Playback::<Arena>::open(File::open(desk.file("arena.tercio")).unwrap()).unwrap();
    let [shot, strike] = own_commands(&playback)[..] else { panic!("not two commands: {sync}") };
    assert_eq!((shot, strike.weapon), (Weapon::Shot.aimed(Angle::ZERO), Weapon::Strike), "{sync}");
    let entries = playback.turns().iter().flat_map(|turn| turn.turn().entries());
    let sticks = entries.filter_map(|entry| match entry {
        Entry::Input { envelope, .. } if envelope.seat() == ME => {
            decode::<Stick>(envelope.bytes()).ok()
        }
        _ => None,
    });
    assert_eq!(sticks.take(1).collect::<Vec<_>>(), [Stick { x: 0, y: -127, block: false }]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_so() {
    let home = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tercio-play"));
    let output = command.env_remove("DISPLAY").env("TERCIO_HOME", home.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: cannot open a window"));
    assert_eq!(output.status.code(), Some(2));
}
