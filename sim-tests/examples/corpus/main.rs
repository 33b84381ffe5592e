//! Records the golden matches that `replays/corpus/` lacks. It never replaces one that is there.
//!
//! `cargo run -p tercio-sim-tests --example corpus`

mod corners;
mod fidget;
#[path = "../../tests/sim/corpus/herald.rs"]
mod herald;
mod marches;
mod networked;
mod scripted;
mod skirmishes;
#[path = "../../tests/sim/corpus/steward.rs"]
mod steward;

use std::error::Error;
use std::fs;
use std::path::Path;

type Recorded = Result<Vec<u8>, Box<dyn Error>>;
type Recipe = (&'static str, fn() -> Recorded);

/// A name ends in `-cut` if the file has no end. A custom game's file has another extension, so
/// that `tercio verify` passes over it.
const MATCHES: &[Recipe] = &[
    ("duel.tercio", skirmishes::duel),
    ("teams.tercio", skirmishes::teams),
    ("teams-cut.tercio", || skirmishes::teams().map(|file| file[..file.len() * 2 / 3].to_vec())),
    ("battle.tercio", skirmishes::battle),
    ("every-rule.tercio", skirmishes::every_rule),
    ("draw.tercio", skirmishes::draw),
    ("alone.tercio", skirmishes::alone),
    ("snapshots.tercio", skirmishes::snapshots),
    ("steward.custom", skirmishes::steward),
    ("scenes.tercio", corners::scenes),
    ("pillars.tercio", corners::pillars),
    ("gap.tercio", marches::gap),
    ("horde.tercio", marches::horde),
    ("mesh.tercio", networked::mesh),
    ("host-lost.tercio", networked::host_lost),
    ("saved.tercio", networked::saved),
    ("resumed.tercio", networked::resumed),
    ("journal-cut.tercio", networked::journal),
    ("rollback.tercio", networked::rollback),
    ("state.tercio", networked::state),
    ("arena-rollback.tercio", networked::arena_rollback),
    ("arena-state.tercio", networked::arena_state),
    ("arena-draw.tercio", corners::arena_draw),
    ("arena-outages.tercio", networked::arena_outages),
    ("expelled.tercio", networked::expelled),
    ("battle-v2.tercio", skirmishes::battle),
    ("every-rule-v2.tercio", skirmishes::every_rule),
    ("flood-v2.tercio", corners::flood),
    ("unhurt-v2.tercio", corners::unhurt),
    ("gap-v2.tercio", marches::gap),
    ("pageant-v2.tercio", corners::pageant),
    ("late-join-v2.tercio", networked::late_join),
    ("removed-v2.tercio", networked::removed),
    ("veto-v2.custom", corners::veto),
    ("herald-v2.custom", corners::herald),
    ("tower-defence-v2.tercio", || scripted::game("tower_defence", 180)),
    ("lane-battle-v2.tercio", || scripted::game("lane_battle", 120)),
    ("frenzy-v2.tercio", || scripted::game("frenzy", 90)),
    ("script-v2.tercio", scripted::everything),
    ("script-work-v2.tercio", || {
        scripted::limit("units_near(point(1, 1), 9.5); it[0] = `${state.count}`;")
    }),
    ("script-depth-v2.tercio", || scripted::limit("run();")),
    ("script-text-v2.tercio", || scripted::limit("it[0] += \"ab\";")),
    ("script-size-v2.tercio", || scripted::limit("it += it;")),
    ("script-nesting-v2.tercio", || scripted::limit("it = [it];")),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../replays/corpus");
    fs::create_dir_all(&folder)?;
    for (name, play) in MATCHES {
        let path = folder.join(name);
        if !path.exists() {
            fs::write(&path, play()?)?;
            println!("recorded {name}: {} bytes", path.metadata()?.len());
        }
    }
    Ok(())
}
