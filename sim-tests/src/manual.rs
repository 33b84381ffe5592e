//! The Rust code in `docs/` is compiled and run with the doc tests.

macro_rules! pages {
    ($($name:ident: $file:literal),* $(,)?) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../docs/", $file))]
            struct $name;
        )*
        #[cfg(test)]
        const PAGES: &[&str] = &[$($file),*];
    };
}

pages! {
    Bots: "bots.md",
    Client: "client.md",
    Embedding: "embedding.md",
    Extensions: "extensions.md",
    Invitations: "invitations.md",
    Lab: "lab.md",
    Maps: "maps.md",
    Relay: "relay.md",
    Rollback: "rollback.md",
    StateSync: "state-sync.md",
}

#[test]
fn no_rust_in_the_manual_goes_untested() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let (name, text) = (path.file_name().unwrap(), std::fs::read_to_string(&path).unwrap());
        // The tutorial's blocks make one program, which tests/sim/tutorial.rs runs.
        let is_listed = name == "tutorial.md" || PAGES.iter().any(|page| name == *page);
        assert!(is_listed || !text.contains("```rust"), "add {name:?} to `pages!` in {}", file!());
        assert!(!text.contains("```rust,ignore"), "{name:?} has code that is not compiled");
    }
}

#[test]
fn a_first_networked_game_fits_in_60_lines() {
    assert!(include_str!("../../sdk/rust/examples/first_game.rs").lines().count() <= 60);
}
