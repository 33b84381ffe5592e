//! `tercio path`.

use std::fs;

use serde_json::json;

use crate::support::{Ran, tercio};

fn solve(scen: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let map = "type octile\nheight 3\nwidth 5\nmap\n.T.@.\n...@.\n...@.\n";
    fs::write(folder.path().join("a.map"), map).unwrap();
    fs::write(folder.path().join("a.scen"), scen).unwrap();
    tercio(folder.path(), "path a.map a.scen --waypoints --json")
}

#[test]
fn both_dialects_give_the_same_paths() {
    let spaces = "version 1.0\n0 a.map 5 3 0 0 2 0 4.00\n0 a.map 5 3 0 0 4 0 0\n";
    let tabs = "\u{feff}version 1\r\n0\tmy maps/a.map\t5\t3\t0\t0\t2\t0\t4\r\n0\ta\t5\t3\t0\t0\t4\t0\t0\r\n\r\n";
    for scen in [spaces, tabs] {
        let records = solve(scen).exits(0).records();
        assert_eq!(records[0]["waypoints"], json!([[0, 0], [0, 1], [2, 1], [2, 0]]));
        assert_eq!((&records[1]["waypoints"], &records[2]["queries"]), (&json!(null), &json!(2)));
    }
}

#[test]
fn a_length_that_is_off_fails_the_check() {
    let ran =
        solve("version 1\n0 a 5 3 0 0 2 0 2.83\n0 a 5 3 0 0 4 0 9\n0 a 5 3 1 1 1 1 0").exits(1);
    let ran = ran.complains("a.scen:2: from (0, 0) to (2, 0) the shortest path is 4.00 long");
    assert_eq!(
        ran.complains("a.scen:3: from (0, 0) to (4, 0) there is no path").summary()["wrong"],
        2
    );
}

#[test]
fn a_bad_row_is_named() {
    solve("version 1\n0 a 9 9 0 0 2 0 4")
        .exits(2)
        .complains("a.scen:2: the row is for a 9 x 9 map");
    solve("version 1\n\n0 a 5 3 0 0 7 0 4").exits(2).complains("a.scen:3: (7, 0) lies outside");
    solve("version 1\n0 a 5 3 0 0 2 0 4,0").exits(2).complains("`4,0` is not a length");
    solve("version 2\n").exits(2).complains("expected `version 1`");
    solve("").exits(2).complains("holds no queries");
}
