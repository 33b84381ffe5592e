//! Prints every public item of the crate `tercio`, from the pages that `cargo doc` wrote.
//!
//! The pages are the one output of stable Rust that follows re-exports into other crates. They also
//! show what no source file does: derived traits, and whether a type is `Send` and `Sync`.

mod page;

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

/// The crates whose types may appear in a signature.
const ALLOWED_CRATES: [&str; 6] = ["tercio", "core", "alloc", "std", "serde", "serde_core"];
/// Private on purpose: a user passes these along, and never names them.
const OPAQUE: [&str; 3] = ["Entity", "Mirror", "Notice"];

fn main() -> ExitCode {
    match list() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn list() -> Result<(), Box<dyn Error>> {
    let folder: PathBuf =
        std::env::args_os().nth(1).ok_or("usage: list-api target/doc/tercio")?.into();
    let read = |name: &str| {
        let path = folder.join(name);
        fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))
    };
    let index = read("all.html")?;
    let mut items: Vec<(&str, &str)> = page::items(&index).collect();
    if items.is_empty() {
        return Err("all.html lists no item; has rustdoc's layout changed?".into());
    }
    items.sort_by_key(|&(path, _)| path.rsplit_once("::").unwrap_or(("", path)));

    let mut strangers: BTreeSet<String> = BTreeSet::new();
    for (path, file) in items {
        let html = read(file)?;
        let item = page::Item::read(&html).ok_or(format!("{file} holds no declaration"))?;
        println!("# tercio::{path}\n{item}");
        let foreign = item.linked_paths().filter(|linked| {
            !ALLOWED_CRATES.iter().any(|name| linked.split("::").next() == Some(name))
        });
        let private = item.unlinked_names().into_iter().filter(|name| !OPAQUE.contains(&&name[..]));
        for name in foreign.map(str::to_owned).chain(private) {
            strangers.insert(format!("tercio::{path} mentions {name}"));
        }
    }
    if strangers.is_empty() {
        return Ok(());
    }
    let strangers: Vec<String> = strangers.into_iter().collect();
    Err(format!("users cannot name these; export or hide them:\n{}", strangers.join("\n")).into())
}
