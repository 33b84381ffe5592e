//! Recording during play, on disks that are slow, full or pulled away.

use std::fs;
use std::io::{self, Read, Write};
use std::ops::RangeBounds;
use std::sync::mpsc;
use std::time::Duration;

use tercio_replay::{Recorder, Status, recover};

use crate::game::{Played, tug_match, verdict};

fn feed(recorder: &Recorder, played: &Played, numbers: impl RangeBounds<u64>) {
    for (turn, hash) in played.turns.iter().filter(|(turn, _)| numbers.contains(&turn.number())) {
        recorder.turn(turn.clone());
        recorder.check(turn.number(), *hash);
    }
}

fn started(recorder: io::Result<Recorder>, played: &Played) -> Recorder {
    let recorder = recorder.unwrap().with_write_interval(Duration::from_millis(1));
    recorder.start(played.header.clone(), played.provenance.clone());
    recorder
}

fn finish(recorder: Recorder, played: &Played) {
    recorder.finish(played.footer.clone(), None);
    recorder.close().unwrap();
}

#[test]
fn a_recording_is_readable_during_play_and_packed_afterwards() {
    let (folder, played) = (tempfile::tempdir().unwrap(), tug_match(300));
    let path = folder.path().join("match.tercio");
    let recorder = started(Recorder::create(&path), &played);
    feed(&recorder, &played, ..100);
    while verdict(&fs::read(&path).unwrap()).checked_turns() < 100 {
        assert_eq!(recorder.trouble(), None);
        std::thread::yield_now();
    }
    feed(&recorder, &played, 100..);
    finish(recorder, &played);
    assert_eq!(verdict(&fs::read(&path).unwrap()).checked_turns(), 300);
    assert!(path.metadata().unwrap().len() <= played.file().len() as u64);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn play_goes_on_while_the_disk_takes_nothing() {
    let ((mut disk, sink), played) = (io::pipe().unwrap(), tug_match(40_000));
    let recorder = started(Recorder::streaming(sink), &played);
    feed(&recorder, &played, ..);
    recorder.finish(played.footer.clone(), None);

    let mut file = Vec::new();
    disk.read_to_end(&mut file).unwrap();
    assert!(file.len() > 128 << 10, "the pipe must have been full");
    assert_eq!((verdict(&file).status(), recorder.close().is_ok()), (Status::Ok, true));
}

/// Takes as many bytes as it has been granted, and is then full.
struct SmallDisk(usize, mpsc::Receiver<usize>, mpsc::Sender<Vec<u8>>);

impl Write for SmallDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += self.1.try_iter().sum::<usize>();
        let count = bytes.len().min(self.0);
        self.0 -= count;
        self.2.send(bytes[..count].to_vec()).unwrap();
        if count == 0 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(count) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_reported_and_nothing_is_lost_once_it_has_room() {
    let ((grant, grants), (stored, disk), played) =
        (mpsc::channel(), mpsc::channel(), tug_match(300));
    let recorder = started(Recorder::streaming(SmallDisk(500, grants, stored)), &played);
    feed(&recorder, &played, ..200);
    while recorder.trouble().is_none() {
        std::thread::yield_now();
    }
    grant.send(1 << 20).unwrap();
    feed(&recorder, &played, 200..);
    finish(recorder, &played);
    assert_eq!(verdict(&disk.iter().flatten().collect::<Vec<_>>()).checked_turns(), 300);
}

#[test]
fn a_disk_that_stays_full_fails_the_close() {
    let ((_grant, grants), (stored, _disk), played) =
        (mpsc::channel(), mpsc::channel(), tug_match(300));
    let recorder = started(Recorder::streaming(SmallDisk(500, grants, stored)), &played);
    feed(&recorder, &played, ..);
    assert_eq!(recorder.close().unwrap_err().kind(), io::ErrorKind::StorageFull);
}

#[test]
fn a_journal_torn_anywhere_goes_on_to_a_whole_replay() {
    let (folder, played) = (tempfile::tempdir().unwrap(), tug_match(20));
    let (path, journal) = (folder.path().join("journal.tercio"), played.write(true, None));
    for length in (400..journal.len()).step_by(53) {
        fs::write(&path, [&journal[..length], &[0; 30]].concat()).unwrap();
        let recovered = recover(&path).unwrap();
        let recorder = recovered.resume().unwrap();
        feed(&recorder, &played, recovered.turns.len() as u64..);
        finish(recorder, &played);
        assert_eq!(verdict(&fs::read(&path).unwrap()).status(), Status::Ok, "at {length}");
    }
}

#[test]
fn a_match_that_never_starts_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let [new, old, notes] = ["new", "old", "notes"].map(|name| folder.path().join(name));
    fs::write(&old, tug_match(5).file()).unwrap();
    fs::write(&notes, "my notes").unwrap();
    Recorder::create(&new).unwrap().close().unwrap();
    Recorder::create(&old).unwrap().close().unwrap();
    Recorder::overwrite(&old).unwrap().close().unwrap();
    assert!(
        Recorder::overwrite(&notes).is_err_and(|error| error.to_string().contains("not a replay"))
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(
        (fs::read(old).unwrap(), fs::read(notes).unwrap()),
        (tug_match(5).file(), b"my notes".to_vec())
    );
}

fn record_whole(recorder: io::Result<Recorder>, played: &Played) {
    let recorder = started(recorder, played);
    feed(&recorder, played, ..);
    finish(recorder, played);
}

#[test]
fn an_earlier_replay_is_replaced_only_when_that_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let turns_in = |name| verdict(&fs::read(folder.path().join(name)).unwrap()).checked_turns();
    let path = folder.path().join("a.tercio");
    for turns in [5, 6, 7] {
        record_whole(Recorder::create(&path), &tug_match(turns));
    }
    assert_eq!(["a.tercio", "a-2.tercio", "a-3.tercio"].map(turns_in), [5, 6, 7]);
    record_whole(Recorder::overwrite(&path), &tug_match(8));
    assert_eq!(turns_in("a.tercio"), 8);
}

#[test]
fn two_recorders_that_wait_for_their_matches_do_not_share_an_empty_file() {
    let folder = tempfile::tempdir().unwrap();
    let [path, beside] = ["a", "a-2"].map(|name| folder.path().join(name));
    fs::write(&path, "").unwrap();
    let [first, second] = [(); 2].map(|()| Recorder::create(&path).unwrap());
    assert_eq!((first.path(), second.path()), (Some(&*path), Some(&*beside)));
}

#[cfg(unix)]
#[test]
fn a_device_is_written_as_it_is() {
    let recorder = Recorder::create("/dev/null").unwrap();
    assert_eq!(recorder.path(), Some("/dev/null".as_ref()));
    record_whole(Ok(recorder), &tug_match(5));
}

#[test]
fn a_match_that_ends_on_a_full_disk_is_stored_once_there_is_room() {
    let ((grant, grants), (stored, disk), played) =
        (mpsc::channel(), mpsc::channel(), tug_match(300));
    let recorder = started(Recorder::streaming(SmallDisk(500, grants, stored)), &played);
    feed(&recorder, &played, ..);
    recorder.finish(played.footer.clone(), None);
    // A write that takes nothing is a failed try.
    let (mut file, mut failures) = (Vec::new(), 0);
    while failures < 20 {
        let bytes = disk.recv().unwrap();
        failures += usize::from(bytes.is_empty());
        file.extend(bytes);
    }
    grant.send(1 << 20).unwrap();
    file.extend(disk.iter().flatten());
    assert_eq!((verdict(&file).status(), recorder.close().is_ok()), (Status::Ok, true));
}

#[test]
fn a_recorder_says_how_many_turns_the_disk_holds() {
    let (folder, played) = (tempfile::tempdir().unwrap(), tug_match(30));
    let recorder = started(Recorder::create(folder.path().join("a.tercio")), &played);
    feed(&recorder, &played, ..20);
    recorder.sync_soon();
    while recorder.synced_turns() < 20 {
        assert_eq!(recorder.trouble(), None);
        std::thread::yield_now();
    }
    assert_eq!(recover(recorder.path().unwrap()).unwrap().turns.len(), 20);
}

#[test]
fn a_reserve_becomes_the_finished_replay() {
    let (folder, played) = (tempfile::tempdir().unwrap(), tug_match(300));
    let [path, reserve] = ["a.tercio", "a.reserve"].map(|name| folder.path().join(name));
    tercio_replay::reserve(&reserve, 0).unwrap();
    record_whole(Recorder::create(&path).map(|it| it.with_reserve(reserve.clone())), &played);
    assert_eq!((verdict(&fs::read(path).unwrap()).status(), reserve.exists()), (Status::Ok, false));
}
