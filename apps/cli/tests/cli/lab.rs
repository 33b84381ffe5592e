//! `tercio lab`.

use std::fs;

use crate::support::tercio;

#[test]
fn bots_play_over_their_links_and_an_injected_desync_is_named_and_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let args = "lab --json --seed 1 --seconds 10 --link delay=10 --link delay=90 --inject-desync 20 --plot lag.svg";
    let ran = tercio(folder.path(), args).exits(0);
    let (desync, summary) = (&ran.records()[0], ran.summary());
    assert_eq!((&desync["turn"], &desync["player"]), (&20.into(), &1.into()));
    assert!(desync["fields"][0].as_str().unwrap().contains("health"), "{desync}");
    let [near, far] = [0, 1].map(|seat| &summary["peers"][seat]);
    assert_eq!(
        (&summary["turns"], &far["repairs"], &near["final_hash"]),
        (&100.into(), &1.into(), &far["final_hash"])
    );
    assert!(
        near["latency_p50_ms"].as_u64().unwrap() + 60 < far["latency_p50_ms"].as_u64().unwrap()
    );
    assert!(
        fs::read_to_string(folder.path().join("lag.svg")).unwrap().contains("Player 1: median")
    );
}

#[test]
fn recorded_commands_cross_a_recorded_link_through_a_host_s_crash() {
    let folder = tempfile::tempdir().unwrap();
    let rows: String =
        (0..90).map(|row| format!("{},{},20,move\r\n", row * 100, row % 3 * 2)).collect();
    fs::write(folder.path().join("sent.csv"), format!("Time_ms,Player,Bytes,Kind\r\n{rows}"))
        .unwrap();
    fs::write(
        folder.path().join("a,b.csv"),
        "time_ms,delay_ms,lost\n0,20,0\n900,80,1\n1000,30,0\n",
    )
    .unwrap();
    let args = "lab --json --commands sent.csv --link trace=a,b.csv --host player --fault crash,player=0,at=5";
    let summary = tercio(folder.path(), args).exits(0).summary();
    assert_eq!(
        (&summary["confirmation"], &summary["peers"][2]["commands_executed"]),
        (&"agreed".into(), &30.into())
    );
    assert!(summary["peers"][2]["stall_ms"].as_u64() > Some(3_000));
}

#[test]
fn a_swarm_counts_its_runs() {
    let folder = tempfile::tempdir().unwrap();
    let summary = tercio(folder.path(), "lab --json --swarm 20 --seed 1000").exits(0).summary();
    assert_eq!((&summary["runs"], &summary["failures"]), (&20.into(), &0.into()));
    assert!(summary["first_failing_seed"].is_null());
}

#[test]
fn what_cannot_be_played_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in [
        ("--link loss=5", "as a percentage"),
        ("--link trace=absent.csv", "absent.csv"),
        ("--fault outage,player=1,at=3", "needs for="),
        ("--fault quit,player=2,at=3", "player 2, who is not in the match"),
        ("--bot-seats 65535", "at most 30 seats"),
        ("--swarm 1 --players 3", "cannot be used with"),
        ("--swarm 1 --send-rate 3", "cannot be used with"),
        ("--plot lag.png", "must end in .svg"),
    ] {
        tercio(folder.path(), &format!("lab {args}")).exits(2).complains(cause);
    }
    let summary =
        tercio(folder.path(), "lab --json --link delay=1 --link loss=100%").exits(3).summary();
    assert!(summary["problems"][0].as_str().unwrap().contains("did not answer"));
}
