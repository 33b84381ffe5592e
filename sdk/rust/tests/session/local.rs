//! Local matches and replays.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use tercio::net::{Ending, Event, Request, SubmitError};
use tercio::replay::{Provenance, Recorder, SavedGame, Status, Writer, verify};
use tercio::session::Move;
use tercio::{SeatId, Session, StateHash, Turn};

use crate::game::{Scores, TICK, builder, header, net_events, scores};

fn recorded_to(path: &Path) -> Session<Scores> {
    let recorder = Recorder::create(path).unwrap();
    builder().with_recorder(recorder, Provenance::default()).local(&header()).unwrap()
}

#[test]
fn frames_run_single_ticks_and_a_command_waits_for_the_next_turn() {
    let mut session = builder().local(&header()).unwrap();
    assert_eq!((session.update(TICK / 2), session.tick_progress()), (0, 0.5));
    assert_eq!(session.update(TICK / 2), 1);
    assert!(session.events().eq(&[(SeatId(2), 1)]));

    session.send(&5).unwrap();
    session.update(TICK);
    assert_eq!((scores(&session), session.events().count()), (&[0, 0, 1][..], 0));
    assert_eq!(session.status().report.commands_pending, 1);

    session.update(TICK);
    assert_eq!(scores(&session), [5, 0, 2]);
    assert_eq!(session.marked_events()[0].tick(), 2);
    assert_eq!(session.status().report.commands_executed, 1);
}

#[test]
fn a_pause_stops_time_the_speed_scales_it_and_a_long_frame_is_cut_short() {
    let mut session = builder().local(&header()).unwrap();
    assert_eq!(session.update(Duration::MAX), 5);
    session.request(Request::Pause);
    assert_eq!((session.update(TICK), session.status().is_paused), (0, true));
    session.request(Request::Resume);
    session.request(Request::SetSpeed(3_000));
    assert_eq!(session.update(TICK), 3);
    let me = SeatId(0);
    let expected =
        [Event::Started, Event::Paused(me), Event::Resumed(Some(me)), Event::Speed(3_000)];
    assert_eq!(net_events(&mut session), expected);

    for request in [Request::SetSpeed(0), Request::Start, Request::Chat("a\nb".into())] {
        session.request(request);
        assert!(matches!(net_events(&mut session)[..], [Event::Denied(_)]));
    }
}

#[test]
fn every_seat_takes_moves_until_the_match_ends() {
    let mut session = Session::<Scores>::builder().local(&header()).unwrap();
    session.submit(Some(SeatId(1)), &Move::Input(1)).unwrap();
    assert_eq!(session.submit(Some(SeatId(3)), &Move::Command(1)), Err(SubmitError::NotOwnBot));

    assert_eq!(std::iter::from_fn(|| session.step()).count(), 20);
    assert_eq!(scores(&session), [0, 40, 0]);
    assert_eq!(session.send(&1), Err(SubmitError::NotPlaying));
    let Some(Event::Ended(Ending::Finished(verdict))) = net_events(&mut session).pop() else {
        panic!("the last event is not the end");
    };
    assert_eq!((verdict.turns(), verdict.final_hash()), (20, session.hash()));
}

#[test]
fn the_autopilot_plays_every_players_seat() {
    let mut session = builder().with_autopilot(true).local(&header()).unwrap();
    session.step();
    assert_eq!(scores(&session), [1, 1, 1]);
}

#[test]
fn a_recorded_match_verifies_and_replays_with_its_events_and_chat() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.tercio");
    let mut played = recorded_to(&path);
    played.send(&5).unwrap();
    played.request(Request::Chat("gg".into()));
    while played.step().is_some() {}
    played.wait_for_replay().unwrap();
    assert_eq!(verify::<Scores>(File::open(&path).unwrap()).unwrap().status(), Status::Ok);

    let mut replay = Session::<Scores>::replay(File::open(&path).unwrap()).unwrap();
    assert_eq!(replay.send(&1), Err(SubmitError::NotPlaying));
    assert_eq!(replay.update(2 * TICK), 2);
    assert!(replay.events().eq(&[(SeatId(0), 5), (SeatId(2), 1)]));
    assert_eq!(net_events(&mut replay), [Event::Started, Event::chat(SeatId(0), "gg")]);
    while !replay.is_over() {
        replay.update(TICK);
    }
    assert_eq!((replay.hash(), replay.status().diverged_at), (played.hash(), None));

    replay.playback_mut().unwrap().seek(3);
    assert_eq!(replay.step().map(|turn| turn.number()), Some(3));
    assert_eq!((scores(&replay), replay.events().count()), (&[5, 0, 4][..], 1));
}

#[test]
fn a_match_that_is_left_early_can_be_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = recorded_to(&folder.path().join("saved.tercio"));
    session.send(&5).unwrap();
    session.update(5 * TICK);
    let closed = session.close().wait();
    assert_eq!((closed.status.ending, closed.recording.is_ok()), (Some(Ending::Quit), true));

    let file = File::open(closed.status.replay_path.unwrap()).unwrap();
    let (header, turns) = SavedGame::read(file).unwrap().into_parts();
    let mut resumed = builder().resume(&header, &turns).unwrap();
    assert_eq!(resumed.step().map(|turn| turn.number()), Some(2));
    assert_eq!(scores(&resumed), [5, 0, 3]);
}

#[test]
fn a_session_that_never_runs_leaves_no_replay() {
    let folder = tempfile::tempdir().unwrap();
    drop(recorded_to(&folder.path().join("match.tercio")));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_replay_names_the_first_turn_that_fails_its_hash() {
    let mut writer = Writer::new(Vec::new(), &header(), &Provenance::default()).unwrap();
    for number in 0..3 {
        writer.turn(&Turn::new(number, Vec::new())).unwrap();
        (number > 0).then(|| writer.check(number, StateHash::of_bytes(b"wrong")).unwrap());
    }
    let file = writer.finish(&Default::default(), None).unwrap();
    let mut replay = Session::<Scores>::replay(&file[..]).unwrap();
    while !replay.is_over() {
        replay.update(TICK);
    }
    assert_eq!(replay.status().diverged_at, Some(1));
}

/// A disk that takes nothing until its sender is dropped.
struct StuckDisk(Receiver<()>);

impl Write for StuckDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.0.recv();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn closing_does_not_wait_for_the_disk() {
    let (release, stuck) = channel();
    let recorder = Recorder::streaming(StuckDisk(stuck)).unwrap();
    let session = builder().with_recorder(recorder, Provenance::default()).local(&header());
    let closing = session.unwrap().close();
    assert!(!closing.is_done());
    drop(release);
    closing.wait().recording.unwrap();
}
