//! Nothing that the commands offer is left unfrozen or undocumented.

use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

use super::{Story, read, releases, stories};
use crate::support::in_repository;

/// Objects whose keys are the game's or the user's.
const OPEN_OBJECTS: [&str; 2] = ["values", "statistics"];

fn text_of(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

pub fn check_documented(value: &Value) {
    static PAGE: LazyLock<String> = LazyLock::new(|| text_of("docs/cli.md"));
    value.as_array().into_iter().flatten().for_each(check_documented);
    for (key, inner) in value.as_object().into_iter().flatten() {
        assert!(PAGE.contains(&format!("`{key}`")), "docs/cli.md does not mention `{key}`");
        match inner.as_object() {
            Some(groups) if key == "groups" => groups.values().for_each(check_documented),
            _ if OPEN_OBJECTS.contains(&&**key) => {}
            _ => check_documented(inner),
        }
    }
}

/// A line of a listing.
struct Item<'a> {
    /// The program and its subcommands.
    command: Vec<&'a str>,
    flag: Option<&'a str>,
    values: Vec<&'a str>,
    variable: Option<&'a str>,
}

fn items(listing: &str) -> impl Iterator<Item = Item<'_>> {
    listing.lines().map(|line| {
        let words = || line.split(' ');
        let fact = |name| words().find_map(|word| word.strip_prefix(name));
        Item {
            command: words().take_while(|word| word.starts_with(char::is_lowercase)).collect(),
            flag: words().find(|word| word.starts_with("--")),
            values: fact("values=").map(|all| all.split('|').collect()).unwrap_or_default(),
            variable: fact("env="),
        }
    })
}

/// Each subcommand must be called with each of its flags. A flag's values and variable may be
/// used with any subcommand.
fn unused(listing: &str, calls: &[Vec<String>]) -> Vec<String> {
    let has = |call: &[String], word: &str| call.iter().any(|it| it == word);
    let mut unused = Vec::new();
    for Item { command, flag, values, variable } in items(listing) {
        let mut own = calls.iter().filter(|call| call.iter().take(command.len()).eq(&command));
        if !own.any(|call| flag.is_none_or(|flag| has(call, flag))) {
            unused.push(format!("{} {}", command.join(" "), flag.unwrap_or_default()));
        }
        let lead = flag.unwrap_or(command[command.len() - 1]);
        let pairs = || calls.iter().flat_map(|call| call.windows(2));
        let is_given = |value: &&str| pairs().any(|pair| *pair == [lead, value]);
        unused
            .extend(values.into_iter().filter(|it| !is_given(it)).map(|it| format!("{lead} {it}")));
        unused.extend(
            variable.filter(|it| !calls.iter().any(|call| has(call, it))).map(String::from),
        );
    }
    unused
}

#[test]
fn every_subcommand_flag_value_and_variable_is_in_a_frozen_line() {
    let steps = stories().flat_map(|path| read::<Story>(&path).step);
    let calls = steps
        .map(|step| [shlex::split(&step.run).unwrap(), step.env.into_keys().collect()].concat());
    let mut calls: Vec<_> = calls.collect();
    for path in releases().map(|it| it.join("play.txt")).filter(|it| it.is_file()) {
        calls.extend(fs::read_to_string(path).unwrap().lines().filter_map(shlex::split));
    }
    for listing in ["api/tercio-command.txt", "api/tercio-play.txt"] {
        assert_eq!(unused(&text_of(listing), &calls), [""; 0], "no line in frozen/ has these");
    }
    assert_eq!(unused("tercio demo --sync <S> values=psychic", &calls), ["--sync psychic"]);
    assert_eq!(unused("tercio rules --sync <S>", &calls), ["tercio rules --sync"]);
}

#[test]
fn every_flag_and_variable_is_in_the_manual() {
    for (listing, page) in
        [("api/tercio-command.txt", "docs/cli.md"), ("api/tercio-play.txt", "docs/play.md")]
    {
        let (listing, text) = (text_of(listing), text_of(page));
        let words: Vec<_> =
            text.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it)).collect();
        let named = items(&listing).flat_map(|item| item.flag.into_iter().chain(item.variable));
        let missing: Vec<_> = named.filter(|name| !words.contains(name)).collect();
        assert!(missing.is_empty(), "{page} does not mention {missing:?}");
    }
}
