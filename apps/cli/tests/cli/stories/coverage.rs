//! All that the command offers is in a story and in the manual.

use std::fs;
use std::sync::LazyLock;

use clap::{Arg, Command, CommandFactory};
use serde_json::Value;

use super::{Story, read, stories};
use crate::support::in_repository;

/// Objects whose keys are the game's or the user's.
const OPEN_OBJECTS: [&str; 2] = ["values", "statistics"];

static PAGE: LazyLock<String> =
    LazyLock::new(|| fs::read_to_string(in_repository("docs/cli.md")).unwrap());

pub fn check_documented(value: &Value) {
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

/// The command and each subcommand: the words that call it, and the arguments that it declares.
fn commands() -> Vec<(Vec<String>, Vec<Arg>)> {
    fn walk(command: &Command, parents: &[String], found: &mut Vec<(Vec<String>, Vec<Arg>)>) {
        let words = [parents, &[command.get_name().to_owned()]].concat();
        let is_inherited = |arg: &Arg| arg.is_global_set() && !parents.is_empty();
        let own = command.get_arguments().filter(|it| !is_inherited(it) && it.get_id() != "help");
        found.push((words.clone(), own.cloned().collect()));
        let subcommands = command.get_subcommands().filter(|it| it.get_name() != "help");
        subcommands.for_each(|it| walk(it, &words, found));
    }
    let (mut command, mut found) = (tercio_cli::Cli::command(), Vec::new());
    command.build();
    walk(&command, &[], &mut found);
    found
}

fn flag(arg: &Arg) -> Option<String> {
    arg.get_long().map(|name| format!("--{name}"))
}

fn variable(arg: &Arg) -> Option<String> {
    arg.get_env().map(|name| name.display().to_string())
}

/// Each subcommand must be called with each of its flags. A flag's values and variable may be
/// used with any subcommand.
fn unused(calls: &[Vec<String>]) -> Vec<String> {
    let pairs = || calls.iter().flat_map(|call| call.windows(2));
    let mut unused = Vec::new();
    for (words, args) in commands() {
        let own = || calls.iter().filter(|call| call.starts_with(&words));
        unused.extend(own().next().is_none().then(|| words.join(" ")));
        for arg in &args {
            let absent = flag(arg).filter(|flag| !own().any(|call| call.contains(flag)));
            unused.extend(absent.map(|flag| format!("{} {flag}", words.join(" "))));
            unused.extend(variable(arg).filter(|it| !calls.iter().any(|call| call.contains(it))));
            let lead = flag(arg).unwrap_or_else(|| words[words.len() - 1].clone());
            for value in arg.get_possible_values() {
                let pair = [lead.as_str(), value.get_name()];
                unused.extend((!pairs().any(|it| it == pair)).then(|| pair.join(" ")));
            }
        }
    }
    unused
}

#[test]
fn every_subcommand_flag_value_and_variable_is_in_a_story() {
    let steps = stories().flat_map(|path| read::<Story>(&path).step);
    let calls = steps
        .map(|step| [shlex::split(&step.run).unwrap(), step.env.into_keys().collect()].concat());
    assert_eq!(unused(&calls.collect::<Vec<_>>()), [""; 0], "no story has these");
}

#[test]
fn what_no_story_has_is_named() {
    let unused = unused(&[shlex::split("tercio demo --sync state").unwrap()]);
    let is_named = |item: &str| unused.iter().any(|it| it == item);
    assert!(["tercio rules", "tercio host --sync", "--sync rollback"].into_iter().all(is_named));
    assert!(!["tercio demo", "tercio demo --sync", "--sync state"].into_iter().any(is_named));
}

#[test]
fn every_flag_and_variable_is_in_the_manual() {
    let words: Vec<_> =
        PAGE.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it)).collect();
    let args = commands().into_iter().flat_map(|(_, args)| args);
    let names = args.flat_map(|arg| [flag(&arg), variable(&arg)]).flatten();
    let missing: Vec<_> = names.filter(|name| !words.contains(&name.as_str())).collect();
    assert!(missing.is_empty(), "docs/cli.md does not mention {missing:?}");
}
