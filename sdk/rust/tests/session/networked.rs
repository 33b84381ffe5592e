//! Matches that go through the protocol: over QUIC on loopback, and over simulated links.

use std::fs::File;
use std::time::Duration;

use tercio::net::{Ending, Event, Options, SyncMode};
use tercio::replay::{Provenance, Recorder, Status, verify};
use tercio::session::Builder;
use tercio::{SeatId, Session};

use crate::game::{MODES, Scores, TICK, builder, config, net_events, scores};

/// Far more frames than any of these matches has. It turns a hang into a failure.
const MAX_FRAMES: usize = 20_000;

fn simulated(builder: Builder<Scores>, sync: SyncMode, link: Option<&str>) -> Session<Scores> {
    builder.simulated(config(sync), link.map(|link| link.parse().unwrap())).unwrap()
}

/// Plays to the end, and adds 100 at the start. Returns how often the game told of that command.
fn play(session: &mut Session<Scores>) -> usize {
    let mut told = 0;
    for _ in 0..MAX_FRAMES {
        session.update(TICK / 3);
        told += session.events().filter(|event| **event == (SeatId(0), 100)).count();
        for event in net_events(session) {
            match event {
                Event::Started => session.send(&100).unwrap(),
                Event::Ended(Ending::Finished(_)) => return told,
                Event::Ended(other) => panic!("{other:?}"),
                _ => {}
            }
        }
    }
    panic!("the match never ended");
}

#[test]
fn bots_play_over_simulated_links_in_every_sync_mode_and_the_replay_verifies() {
    let folder = tempfile::tempdir().unwrap();
    for (sync, link) in MODES.into_iter().flat_map(|it| [(it, None), (it, Some("delay=30"))]) {
        let recorder = Recorder::create(folder.path().join("match.tercio")).unwrap();
        let recorded = builder().with_recorder(recorder, Provenance::default());
        let mut session = simulated(recorded, sync, link);
        let told = play(&mut session);
        let &[own, other_player, bot] = scores(&session) else { panic!("not three seats") };
        assert!(own == 100 && other_player > 0 && bot > 0, "{sync:?}: {:?}", scores(&session));
        // This game sends a thin client no events.
        assert_eq!(told, usize::from(sync != SyncMode::State), "{sync:?}");

        let hash = session.hash();
        let replay = session.close().wait().status.replay_path.unwrap();
        let verified = verify::<Scores>(File::open(replay).unwrap()).unwrap();
        assert_eq!((verified.status(), verified.final_hash()), (Status::Ok, hash), "{sync:?}");
    }
}

#[test]
fn every_rollback_shows_as_a_correction() {
    let mut session = simulated(builder(), SyncMode::Rollback, Some("delay=80"));
    let mut corrections = 0;
    for _ in 0..100 {
        session.update(TICK);
        corrections += u64::from(session.correction().is_some());
    }
    assert!(corrections > 0);
    assert_eq!(corrections, session.status().report.rollbacks);
}

#[test]
fn a_cut_link_stalls_the_player() {
    let mut session = simulated(builder(), SyncMode::Lockstep, Some("delay=10"));
    while session.status().report.turns < 2 {
        session.update(TICK);
    }
    session.cut_link(Duration::from_secs(1));
    (0..100).for_each(|_| _ = session.update(TICK));
    assert!(session.status().report.stall_ms > 500);
}

fn host_and_guest(sync: SyncMode, host_options: Options) -> [Session<Scores>; 2] {
    let host = builder().host("127.0.0.1:0", config(sync), host_options).unwrap();
    let peer = host.client().unwrap().peer();
    let (address, key) = (peer.address().to_string(), peer.fingerprint());
    let guest = builder().with_autopilot(true).join(&address, key, Options::new("duel")).unwrap();
    [host, guest]
}

fn run_until(sessions: &mut [Session<Scores>], is_done: impl Fn(&Session<Scores>) -> bool) {
    for _ in 0..MAX_FRAMES {
        if sessions.iter().all(&is_done) {
            return;
        }
        sessions.iter_mut().for_each(|session| _ = session.update(Duration::ZERO));
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("it never happened");
}

#[test]
fn a_host_and_a_guest_end_on_one_hash_with_their_bots_playing_in_every_sync_mode() {
    for sync in MODES {
        let mut sessions = host_and_guest(sync, Options::new("duel"));
        run_until(&mut sessions, Session::is_over);
        let [host, guest] = &mut sessions;
        assert!(matches!(scores(guest), [0, (1..), (1..)]), "{sync:?}: {:?}", scores(guest));
        assert_eq!(host.hash().unwrap(), guest.hash().unwrap(), "{sync:?}");
    }
}

#[test]
fn closing_an_online_match_leaves_it_and_reports_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::new("duel").with_replay(folder.path().join("match.tercio"));
    let mut sessions = host_and_guest(SyncMode::Lockstep, options);
    run_until(&mut sessions, |session| session.status().report.turns > 0);
    let [host, _] = sessions.map(Session::close).map(|closing| closing.wait());
    assert!(host.status.ending.is_some() && host.recording.is_ok());
    let replay = File::open(host.status.replay_path.unwrap()).unwrap();
    assert!(verify::<Scores>(replay).unwrap().turns() > 0);
}
