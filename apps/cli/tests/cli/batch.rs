//! `tercio batch`.

use crate::support::tercio;

#[test]
fn matches_come_in_the_order_of_their_seeds_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let play = |threads: u32| {
        tercio(
            folder.path(),
            &format!("batch --matches 3 --seed 5 --seconds 20 --threads {threads} --json"),
        )
        .exits(0)
        .records()
    };
    let (alone, shared) = (play(1), play(3));
    assert_eq!(alone[..3], shared[..3]);
    assert_eq!([0, 1, 2].map(|line| alone[line]["seed"].as_u64()), [5, 6, 7].map(Some));
    assert_eq!(
        (alone[0]["game_seconds"].as_f64(), alone[3]["undecided"].as_u64()),
        (Some(20.0), Some(3))
    );
}

#[test]
fn a_saved_match_verifies_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let command = "batch --matches 1 --seed 5 --seconds 20 --out saved --json";
    let played = tercio(folder.path(), command).exits(0).records();
    let longer = tercio(folder.path(), &command.replace("20", "21")).exits(0).records();
    assert!(longer[0]["replay"].as_str().unwrap().ends_with("5-2.tercio"));
    let verified =
        tercio(folder.path(), "verify saved/5.tercio --strict --json").exits(0).records();
    assert_eq!(verified[0]["final_hash"], played[0]["final_hash"]);
}
