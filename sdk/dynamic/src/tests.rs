use std::fs::File;

use tercio::SeatId;
use tercio::replay::{Status, verify};
use tercio::rts::Disk;

use super::*;

fn local(options: Value) -> Result<Session<Rts>> {
    let plan = read::<Plan>(options)?.with_usual_seats(false);
    Ok(rts_session().local(&plan.rts_header(&plan.content(&Disk)?)?)?)
}

fn own(session: &Session<Rts>, name: &str) -> Vec<u32> {
    let view = session.view().unwrap();
    let named = view.own_units().filter(|it| view.rules().unit_name(it.kind()) == Some(name));
    named.map(|it| it.id().to_bits()).collect()
}

#[test]
fn a_slip_in_the_options_is_named() {
    for (options, cause) in [
        (json!({ "sede": 1 }), "unknown field `sede`"),
        (json!({ "seats": [{ "team": -1 }] }), "seats[0].team"),
        (json!({ "seats": [{}, { "bot": "brutal" }] }), "easy, normal or hard"),
        (json!({ "seats": [{ "faction": "orc" }] }), "orc"),
        (json!({ "seats": vec![json!({}); 31] }), "1 to 30 seats"),
        (json!({ "map": "absent.tmx" }), "absent.tmx"),
        (json!({ "ticks_per_turn": 0 }), "at least 1"),
        (json!({ "custom": "frenzy", "rules": "a.toml" }), "its own"),
        (json!({ "custom": "tower-defence", "options": { "difficulty": "odd" } }), "hard"),
        (json!({ "options": { "difficulty": "hard" } }), "no option"),
    ] {
        let error = local(options).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_slip_in_an_order_is_named_and_gives_no_command() {
    let mut session = local(json!({ "seed": 7 })).unwrap();
    for (verb, details, cause) in [
        ("mvoe", json!({}), "unknown variant `mvoe`"),
        ("move", json!({}), "missing field `to`"),
        ("move", json!({ "to": [1e9, 0] }), "not a place"),
        ("stop", json!({ "to": [1, 1] }), "unknown field `to`"),
        ("train", json!({ "unit": "wroker" }), "wroker"),
    ] {
        let error = orders::give(&mut session, None, verb, &[0], details).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(session.status().report.commands_sent, 0);
}

#[test]
fn orders_by_name_show_in_the_unit_the_events_and_the_saved_replays_columns() {
    let mut session = local(json!({ "seed": 7, "seconds": 30, "seats": [{}, {}] })).unwrap();
    let (hall, workers) = (own(&session, "hall"), own(&session, "worker"));
    orders::give(&mut session, None, "train", &hall, json!({ "unit": "Worker" })).unwrap();
    orders::give(&mut session, None, "attack_move", &workers, json!({ "to": [90, 80.5] })).unwrap();
    session.step();
    let unit = |id: u32| facts::look(&session, Some(SeatId(0)), "unit", id.into()).unwrap();
    assert_eq!(unit(hall[0])["jobs"], json!(["worker"]));
    assert_eq!(unit(workers[0])["orders"][0]["do"], "attack_move");

    let mut events = Vec::new();
    while session.step().is_some() {
        events.extend(session.events().map(|it| facts::event(&session.view().unwrap(), it)));
    }
    let trained = events.iter().find(|it| it["event"] == "trained").unwrap();
    assert!(trained["kind"] == "worker" && trained["at"][0].is_f64(), "{trained}");
    assert_eq!(lobby::tell(&mut session, "outcome")["end"], "time_limit");

    let folder = tempfile::tempdir().unwrap();
    let path = save_replay(&session, &folder.path().join("a.tercio")).unwrap();
    assert_ne!(save_replay(&session, &path).unwrap(), path);
    let verdict = verify::<Rts>(File::open(&path).unwrap()).unwrap();
    assert_eq!((verdict.status(), verdict.final_hash()), (Status::Ok, session.hash()));
    let replay = Session::<Rts>::replay(File::open(&path).unwrap()).unwrap();
    let columns = command_columns(replay.playback().unwrap());
    assert_eq!(columns["do"], json!(["train", "select", "attack_move"]));
    assert_eq!(columns["name"], json!(["worker", null, null]));
    assert_eq!(columns["y"], json!([null, null, 80.5]));
    assert_eq!(columns["selected"], json!([null, workers.len(), workers.len()]));
}

#[test]
fn a_thin_client_saves_a_replay_only_once_it_has_the_whole_log() {
    let folder = tempfile::tempdir().unwrap();
    let (plan, online) = Online::split_from(json!({
        "sync": "state", "seconds": 1, "listen": "127.0.0.1:0", "home": folder.path(),
        "seats": [{}, { "bot": "easy" }],
    }))
    .unwrap();
    let header = plan.rts_header(&plan.content(&Disk).unwrap()).unwrap();
    let mut session = online.host(rts_session(), header).unwrap();
    let mut play_until = |is_due: fn(&Session<Rts>) -> bool| {
        while !is_due(&session) {
            let frame = std::time::Duration::from_millis(5);
            std::thread::sleep(frame);
            session.update(frame);
        }
        save_replay(&session, &folder.path().join("a.tercio"))
    };
    let early = play_until(|it| it.header().is_some()).unwrap_err().to_string();
    assert!(early.contains("no log until the end"), "{early}");
    let path = play_until(|it| it.status().ending.is_some()).unwrap();
    let verdict = verify::<Rts>(File::open(path).unwrap()).unwrap();
    assert_eq!((verdict.status(), verdict.final_hash()), (Status::Ok, session.hash()));
}
