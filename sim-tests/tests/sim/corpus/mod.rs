//! The golden matches in `replays/corpus/` still give their recorded hashes, and between them they
//! reach all that a match can hold.

mod checklist;
mod herald;
mod reach;
mod steward;

use std::fs;
use std::path::Path;

use tercio::arena::Arena;
use tercio::replay::{self, Playback, Reader, SavedGame, Status};
use tercio::rts::{Resource, Rts, Skirmish, Trigger};
use tercio::{SeatId, Simulation};

use self::checklist::Checklist;
use self::herald::Herald;
use self::steward::Steward;

struct Golden {
    name: String,
    bytes: Vec<u8>,
}

impl Golden {
    fn named(name: &str) -> Self {
        corpus().into_iter().find(|golden| golden.name == name).unwrap()
    }

    fn is_of<S: Simulation>(&self) -> bool {
        Reader::new(&self.bytes[..]).unwrap().header().game() == S::GAME.name()
    }

    fn open<S: Simulation>(&self) -> Playback<S> {
        Playback::open_lazily(&self.bytes[..]).unwrap()
    }
}

/// Every file, by name.
fn corpus() -> Vec<Golden> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../replays/corpus");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "tercio" || it == "custom"));
    paths.sort();
    let read = |path: &Path| Golden {
        name: path.file_stem().unwrap().to_string_lossy().into_owned(),
        bytes: fs::read(path).unwrap(),
    };
    paths.iter().map(|path| read(path)).collect()
}

#[test]
fn every_golden_match_verifies() {
    let (corpus, mut faults) = (corpus(), Vec::new());
    assert!(corpus.len() >= 24, "the corpus only ever grows");
    for golden in corpus {
        let verdict = match &golden.bytes[..] {
            file if golden.is_of::<Arena>() => replay::verify::<Arena>(file),
            file if golden.is_of::<Rts<Steward>>() => replay::verify::<Rts<Steward>>(file),
            file if golden.is_of::<Rts<Herald>>() => replay::verify::<Rts<Herald>>(file),
            file => replay::verify::<Rts>(file),
        };
        let (verdict, name) = (verdict.unwrap(), golden.name);
        let expected = if name.ends_with("-cut") { Status::Cut } else { Status::Ok };
        if verdict.status() != expected || verdict.checked_turns() < 100 {
            let (status, turns) = (verdict.status(), verdict.checked_turns());
            faults.push(format!("{name}: {status} after {turns} checks: {:?}", verdict.message()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A later build may be unable to read these snapshots. It must then simulate, and get there alike.
#[test]
fn seeking_in_a_file_with_old_snapshots_gives_the_recorded_hashes() {
    let mut playback = Golden::named("snapshots").open::<Rts>();
    for position in [399, 150, 301, 20] {
        playback.seek(position);
        let check = playback.turns()[position as usize - 1].check().unwrap();
        assert!(playback.position() == position && check.passes(playback.hash()), "{position}");
    }
}

#[test]
fn the_scripts_hear_every_hook_and_meet_each_limit() {
    let outcome = |name: &str| {
        let verdict = replay::verify::<Rts>(&Golden::named(name).bytes[..]).unwrap();
        verdict.outcome().unwrap().clone()
    };
    let whole = outcome("script-v2");
    // The script notes every hook but `on_start`.
    assert_eq!((whole.winner(), whole.seats()[2].statistics()["hooks"]), (Some(0), 27));
    let limits = [
        ("work", "much work"),
        ("depth", "16 deep"),
        ("text", "4096"),
        ("size", "100000"),
        ("nesting", "12 deep"),
    ];
    for (name, cause) in limits {
        let outcome = outcome(&format!("script-{name}-v2"));
        assert!(outcome.fault().is_some_and(|it| it.contains(cause)), "{name}: {outcome:?}");
    }
}

#[test]
fn every_trigger_acts_and_an_extension_hears_it() {
    let mut playback = Golden::named("herald-v2").open::<Rts<Herald>>();
    while playback.step() {}
    let outcome = playback.runner().outcome();
    let heard = outcome.seats()[0].statistics();
    assert!(["on_press", "on_chat", "on_hit"].iter().all(|hook| heard.contains_key(*hook)));

    let (mut list, mut count) = (Checklist::default(), 0);
    list.want::<Trigger>();
    for (name, times) in heard.iter().filter(|(name, _)| name.starts_with(char::is_uppercase)) {
        list.tick_named::<Trigger>(name);
        count += *times as u64;
    }
    list.assert_done();
    // Each pays one gold as it acts.
    let view = playback.state().view_all();
    assert_eq!(view.player(SeatId(0)).unwrap().amount(Resource::Gold), count);
}

#[test]
fn the_saved_game_plays_on() {
    let (header, turns) = SavedGame::read(&Golden::named("saved").bytes[..]).unwrap().into_parts();
    let skirmish: Skirmish = Skirmish::new(&header).unwrap();
    let mut skirmish = skirmish.resuming(&turns).with_standard_bots();
    let mut resumed = Golden::named("resumed").open::<Rts>();
    resumed.seek(turns.len() as u64);
    assert_eq!(skirmish.hash(), resumed.hash());
    skirmish.play();
    assert!(turns.len() >= 100 && skirmish.turns() > turns.len() as u64 + 100);
}
