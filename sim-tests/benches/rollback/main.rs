//! Rollback beside the `ggrs` crate, its cost in a large battle, and its play on recorded links.
//!
//! `cargo bench -p tercio-sim-tests --bench rollback -- [ggrs] [battle] [traces]` runs the named
//! parts, or all. The traces are the CSV files in the folder in `TERCIO_LINKS`, and
//! are left out if it is not there.

mod battle;
mod duel;
mod traces;

const PARTS: [(&str, fn()); 3] =
    [("ggrs", duel::compare), ("battle", battle::measure), ("traces", traces::tabulate)];

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = chosen.iter().find(|name| PARTS.iter().all(|part| part.0 != *name)) {
        eprintln!("there is no part {unknown:?}; choose from ggrs, battle and traces");
        std::process::exit(2);
    }
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            part();
            println!();
        }
    }
}
