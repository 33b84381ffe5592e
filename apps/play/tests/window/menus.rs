//! What is done with no arguments, by the mouse and the keys alone.

use std::fs::{self, File};

use tempfile::TempDir;
use tercio::relay::{Config, Relay};
use tercio::replay::{Playback, Status, verify};
use tercio::rts::{Command, Order, Rts, Selection};

use crate::desk::Desk;
use crate::{BOX_THE_BASE, own_commands};

fn resign(loser: &Desk, winner: &Desk) {
    loser.use_menu(&["Resign", "Yes, resign"]);
    loser.see("Defeat");
    winner.see("Victory");
}

fn enter_password(desk: &Desk) {
    desk.click(&["The match's password"]);
    desk.act("type sesame");
    desk.act("key Return");
}

fn get_ready(desks: [&Desk; 2]) {
    // A player who comes in may still change the lobby, which would take the others' readiness back.
    desks.iter().for_each(|desk| _ = desk.see("The match starts when every player is ready"));
    desks.iter().for_each(|desk| desk.click(&["Ready @"]));
    desks.iter().for_each(|desk| _ = desk.expect("started"));
}

#[test]
fn two_friends_meet_play_through_a_crash_have_a_rematch_and_watch_it() {
    let data = TempDir::new().unwrap();
    let mut config = Config::default();
    (config.listen, config.data) = ("127.0.0.1:0".parse().unwrap(), data.path().into());
    let relay = Relay::builder(config).start().unwrap();

    let mut host = Desk::open("");
    host.move_right();
    host.click(&["Your name"]);
    host.act("type Ana");
    host.click(&["Host a match", "None"]);
    host.act("type sesame");
    host.click(&["Anywhere, meeting at a relay", "Paste the relay's invitation"]);
    host.act(&format!("type {}", relay.invitation()));
    host.click(&["Open the lobby", "Copy"]);
    host.see("Copied");

    let guest = host.open_beside(TempDir::new().unwrap());
    guest.click(&["Your name"]);
    guest.act("type Bo");
    guest.click(&["Join a match", "Paste @"]);
    // On X11, miniquad drops the clicks that come while it waits for the clipboard's owner.
    guest.see("tercio");
    guest.click(&["Join this match"]);
    enter_password(&guest);
    get_ready([&host, &guest]);

    let guest = host.open_beside(guest.kill());
    guest.click(&["Rejoin"]);
    guest.expect("started");
    guest.act(BOX_THE_BASE);
    guest.act("key h");
    guest.expect("ran command");
    resign(&guest, &host);

    [&guest, &host].into_iter().for_each(|desk| desk.click(&["Rematch"]));
    // A guest's password is never stored, so the crash has lost it.
    enter_password(&guest);
    get_ready([&host, &guest]);
    resign(&host, &guest);
    guest.click(&["Watch the replay"]);
    guest.expect("showing");

    let replays = fs::read_dir(host.file("home/replays")).unwrap();
    let winner = |file: fs::DirEntry| {
        let open = || File::open(file.path()).unwrap();
        let verdict = verify::<Rts>(open()).unwrap();
        assert_eq!(verdict.status(), Status::Ok, "{:?}", verdict.message());
        let seat =
            verdict.outcome().unwrap().seats().iter().position(|it| it.rank() == Some(1)).unwrap();
        Playback::<Rts>::open(open()).unwrap().header().start().seats()[seat].name().to_owned()
    };
    host.click(&["Main menu"]);
    host.see("Skirmish");
    let mut winners: Vec<_> = replays.map(|it| winner(it.unwrap())).collect();
    winners.sort();
    assert_eq!(winners, ["Ana", "Bo"]);
}

#[test]
fn a_saved_skirmish_goes_on_and_a_player_who_is_out_is_told_so() {
    let mut desk = Desk::open("");
    desk.click(&["Skirmish", "Add a bot"]);
    desk.see("Team 3");
    desk.click(&["Start @"]);
    desk.expect("started");
    desk.act(BOX_THE_BASE);
    desk.act("key F9");
    desk.act("key ctrl+1");
    desk.act("key h");
    desk.use_menu(&["Save", "A name for it"]);
    desk.act("type ../first");
    desk.act("key Return");
    desk.use_menu(&["Main menu", "Yes, leave", "Replays and saved games"]);
    let (_, row) = desk.see("---first");
    let (column, _) = desk.see("Continue");
    desk.act(&format!("mousemove {column} {row} click 1"));
    desk.expect("started");
    desk.act("key 1");
    desk.act("key s");
    desk.use_menu(&["Resign", "Yes, resign"]);
    desk.see("You are out");
    desk.signal("TERM");

    let playback = Playback::<Rts>::open(File::open(desk.expect("Replay:")).unwrap()).unwrap();
    // The order that was given in the pause was saved, and so was the group.
    let given = own_commands(&playback);
    let [_, chosen, hold, recalled, stop, Command::Resign] = &given[..] else {
        panic!("{given:?}")
    };
    let [to_hold, to_stop] = [Order::Hold, Order::Stop].map(|it| Command::order(Selection(0), it));
    assert_eq!([recalled, hold, stop], [chosen, &to_hold, &to_stop]);
    assert_eq!(desk.exit_status(), Some(0));
}

#[test]
fn a_name_in_another_alphabet_and_a_changed_key_last() {
    let desk = Desk::open("");
    desk.click(&["Your name"]);
    desk.use_layout("ru");
    desk.act("key 50+41 40 29 41");
    desk.see("Авна");
    desk.use_layout("us");
    desk.click(&["Settings", "H @"]);
    desk.act("key j");
    desk.see("J @");
    desk.click(&["Done"]);

    let desk = Desk::open_in(desk.kill(), "--seed 7");
    desk.expect("started");
    desk.act(BOX_THE_BASE);
    desk.act("key j");
    desk.expect("ran command");
    desk.use_menu(&["Resign", "Yes, resign"]);
    desk.see("Авна");
}

#[test]
fn control_groups_work_on_a_french_keyboard() {
    let mut desk = Desk::open("--seed 7 --out match.tercio");
    desk.expect("started");
    desk.use_layout("fr");
    desk.act(BOX_THE_BASE);
    // Keycode 15 is the 6 key, which types a minus there. The hall is selected in between.
    desk.act("keydown ctrl key 15 keyup ctrl mousemove 640 250 click 1 key 15 key h");
    desk.expect("ran command 3");
    desk.signal("TERM");
    assert_eq!(desk.exit_status(), Some(0));
    let playback = Playback::<Rts>::open(File::open(desk.file("match.tercio")).unwrap()).unwrap();
    assert_eq!(own_commands(&playback)[2], Command::order(Selection(0), Order::Hold));
}
