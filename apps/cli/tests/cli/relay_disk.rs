//! A relay whose disk fills, is pulled away, or loses power.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::process::{Process, Server, agree, eventually, verifies};
use crate::support::paths_in;

/// Two players of a short match that runs slowly until [`finish`] is called.
fn started(relay: &Server) -> ([Process; 2], String) {
    let mut peers = [(); 2].map(|()| relay.join("--match m --bot --seconds 30 --console"));
    peers[0].until("started");
    let id = relay.api("GET /matches", "").1["matches"][0]["id"].as_str().unwrap().to_owned();
    (peers, id)
}

fn finish(mut peers: [Process; 2]) -> Value {
    peers.iter_mut().for_each(|peer| peer.type_line("/speed 60"));
    agree(peers).remove(0)
}

fn await_readiness(relay: &Server, status: u16) {
    eventually(|| (relay.http("GET /readyz", "", "").0 == status).then_some(()));
}

/// Waits until the API has the match's replay, and checks it and the result.
fn check_published(folder: &Path, relay: &Server, id: &str, summary: &Value) {
    let result = eventually(|| {
        Some(relay.api(&format!("GET /matches/{id}"), "").1).filter(|it| it["replay"].is_string())
    });
    assert_eq!(
        (&result["confirmation"], &result["final_hash"]),
        (&"agreed".into(), &summary["final_hash"])
    );
    let key = relay.listening["signing_key"].as_str().unwrap();
    verifies(folder, &format!("data/replays/{id}.tercio --signed-by {key}"), summary);
}

fn restart(folder: &Path, relay: Server, meanwhile: impl FnOnce()) -> Server {
    let again = format!("relay --listen {} --data data --http 127.0.0.1:0", relay.address);
    drop(relay);
    meanwhile();
    Server::start(folder, &again)
}

#[test]
fn a_replay_that_cannot_be_published_outlasts_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let (relay, replays) = (Server::relay(folder.path(), ""), folder.path().join("data/replays"));
    let (peers, id) = started(&relay);
    fs::remove_dir(&replays).unwrap();
    await_readiness(&relay, 503);
    relay.join("--match other").finish().exits(3).complains("cannot store a match");
    let summary = finish(peers);
    assert_eq!(relay.api(&format!("GET /matches/{id}/replay"), "").0, 409);

    // A folder in the replay's place is in the way, but does not keep the relay from starting.
    let obstacle = replays.join(format!("{id}.tercio"));
    let relay = restart(folder.path(), relay, || fs::create_dir_all(&obstacle).unwrap());
    await_readiness(&relay, 503);
    fs::remove_dir(&obstacle).unwrap();
    check_published(folder.path(), &relay, &id, &summary);
}

#[test]
fn a_drain_waits_for_a_replay_that_cannot_be_published_yet() {
    let folder = tempfile::tempdir().unwrap();
    let (relay, replays) = (Server::relay(folder.path(), ""), folder.path().join("data/replays"));
    let (peers, id) = started(&relay);
    fs::remove_dir(&replays).unwrap();
    relay.process.signal("TERM");
    let summary = finish(peers);
    let result = eventually(|| {
        Some(relay.api(&format!("GET /matches/{id}"), "").1).filter(|it| it["phase"] == "finished")
    });
    assert_eq!((&result["confirmation"], &result["replay"]), (&"agreed".into(), &Value::Null));
    fs::create_dir(&replays).unwrap();
    relay.process.finish().exits(0);
    verifies(folder.path(), "data/replays", &summary);
}

#[test]
fn a_match_whose_journal_is_all_zeros_after_a_power_cut_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let (peers, id) = started(&relay);
    eventually(|| (relay.metric("tercio_turns_total") >= 5.0).then_some(()));
    let journal = folder.path().join(format!("data/matches/{id}.tercio"));
    let relay = restart(folder.path(), relay, || fs::write(&journal, [0; 4096]).unwrap());
    assert_eq!(relay.metric("tercio_restored_matches_total"), 1.0);
    eventually(|| (relay.metric(r#"tercio_matches{phase="playing"}"#) == 1.0).then_some(()));
    check_published(folder.path(), &relay, &id, &finish(peers));
}

/// Runs the test of this name again, in a process where `data` is a file system of 4 MiB.
fn on_small_disk(name: &str, test: impl FnOnce(&Path)) {
    if let Some(folder) = std::env::var_os("SMALL_DISK_FOLDER") {
        return test(&PathBuf::from(folder));
    }
    let folder = tempfile::tempdir().unwrap();
    let script = r#"mkdir data && mount -t tmpfs -o size=4m none data && exec "$0" "$@""#;
    let output = std::process::Command::new("unshare")
        .args(["-rm", "sh", "-c", script])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", name])
        .current_dir(folder.path())
        .env("SMALL_DISK_FOLDER", folder.path())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
}

#[test]
#[ignore = "needs a mount namespace; .ci/run runs it where there is one"]
fn a_match_that_ends_on_a_full_disk_keeps_its_replay_and_its_result() {
    let name = "relay_disk::a_match_that_ends_on_a_full_disk_keeps_its_replay_and_its_result";
    on_small_disk(name, |folder| {
        let relay = Server::relay(folder, "");
        let flags = "--match m --bot --army 20 --seconds 120 --speed 60";
        let mut first = relay.join(flags);
        first.until("joined");
        let id = relay.api("GET /matches", "").1["matches"][0]["id"].as_str().unwrap().to_owned();
        let filler = folder.join("data/filler");
        while fs::write(&filler, vec![1; 4 << 20]).is_ok() {}
        await_readiness(&relay, 503);
        assert_eq!(relay.api("POST /matches", r#"{"seats": [{}]}"#).1["reason"], "disk");

        let summary = agree([first, relay.join(flags)]).remove(0);
        let relay = restart(folder, relay, || {});
        check_published(folder, &relay, &id, &summary);
        fs::remove_file(filler).unwrap();
        await_readiness(&relay, 200);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn replays_are_published_to_another_file_system() {
    use std::os::unix::fs::{MetadataExt, symlink};

    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (folder, other) = (folder.path(), tempfile::tempdir_in("/dev/shm").unwrap());
    assert_ne!(folder.metadata().unwrap().dev(), other.path().metadata().unwrap().dev());
    fs::create_dir(folder.join("data")).unwrap();
    symlink(other.path(), folder.join("data/replays")).unwrap();
    let relay = Server::relay(folder, "");
    let (peers, id) = started(&relay);
    check_published(folder, &relay, &id, &finish(peers));
    eventually(|| paths_in(&folder.join("data/matches")).is_empty().then_some(()));
    assert_eq!(paths_in(other.path()).len(), 1);
}
