//! Records the golden matches that `replays/corpus/` lacks. It never replaces one that is there.
//!
//! `cargo run -p tercio-sim-tests --example corpus`

mod networked;
mod skirmishes;

use std::error::Error;
use std::fs;
use std::path::Path;

type Recorded = Result<Vec<u8>, Box<dyn Error>>;
type Entry = (&'static str, fn() -> Recorded);

const MATCHES: &[Entry] = &[
    ("duel", skirmishes::duel),
    ("teams", skirmishes::teams),
    ("battle", skirmishes::battle),
    ("orders", skirmishes::orders),
    ("teams-cut", || skirmishes::teams().map(|file| file[..file.len() * 2 / 3].to_vec())),
    ("mesh", networked::mesh),
    ("host-lost", networked::host_lost),
    ("resumed", networked::resumed),
    ("journal-cut", networked::journal),
    ("state", networked::state),
    ("arena-rollback", networked::arena_rollback),
    ("arena-state", networked::arena_state),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../replays/corpus");
    fs::create_dir_all(&folder)?;
    for (name, play) in MATCHES {
        let path = folder.join(name).with_extension("tercio");
        if !path.exists() {
            fs::write(&path, play()?)?;
            println!("recorded {name}: {} bytes", path.metadata()?.len());
        }
    }
    Ok(())
}
