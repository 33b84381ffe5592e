//! The listing of a command line's surface, which `api/` keeps. `tercio-play` shares this file.

use std::fs;
use std::path::Path;

use clap::{Arg, ArgAction, Command};

/// Fails with the lines that differ unless `api/NAME` lists `command`. `TERCIO_BLESS=1` rewrites it.
pub fn check_listing(mut command: Command, name: &str) {
    command.build();
    let mut lines = Vec::new();
    list(&command, "", &mut lines);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../api").join(name);
    if std::env::var_os("TERCIO_BLESS").is_some_and(|value| value == "1") {
        return fs::write(path, lines.join("\n") + "\n").unwrap();
    }
    let kept: Vec<_> = fs::read_to_string(path).unwrap().lines().map(str::to_owned).collect();
    let lacking = |these: &[String], those: &[String], sign| -> String {
        these.iter().filter(|it| !those.contains(it)).map(|it| format!("{sign} {it}\n")).collect()
    };
    assert!(
        kept == lines,
        "api/{name} is out of date; TERCIO_BLESS=1 rewrites it. A line may be added, never taken away.\n{}{}",
        lacking(&kept, &lines, '-'),
        lacking(&lines, &kept, '+'),
    );
}

/// A line for the command and one for each of its arguments, then the same for its subcommands.
fn list(command: &Command, parents: &str, lines: &mut Vec<String>) {
    let name = format!("{parents}{}", command.get_name());
    lines.push(name.clone());
    let is_listed = |arg: &&Arg| {
        let is_inherited = arg.is_global_set() && !parents.is_empty();
        !is_inherited && arg.get_id() != "help"
    };
    let (places, mut flags): (Vec<_>, Vec<_>) =
        command.get_arguments().filter(is_listed).partition(|arg| arg.is_positional());
    flags.sort_by_key(|arg| arg.get_long());
    lines.extend(places.iter().chain(&flags).map(|arg| format!("{name} {}", describe(arg))));
    let mut subcommands: Vec<_> =
        command.get_subcommands().filter(|it| it.get_name() != "help").collect();
    subcommands.sort_by_key(|it| it.get_name());
    subcommands.into_iter().for_each(|it| list(it, &format!("{name} "), lines));
}

fn describe(arg: &Arg) -> String {
    let takes_value = arg.get_action().takes_values();
    let values: Vec<_> = arg.get_possible_values().iter().map(|it| it.get_name().into()).collect();
    let default = arg.get_default_values().first().filter(|it| takes_value && !it.is_empty());
    let facts = [
        Some(arg.to_string()),
        arg.get_short().map(|letter| format!("short=-{letter}")),
        arg.is_required_set().then(|| "required".into()),
        matches!(arg.get_action(), ArgAction::Append).then(|| "repeats".into()),
        (takes_value && !values.is_empty())
            .then(|| format!("values={}", <[String]>::join(&values, "|"))),
        default.map(|value| format!("default={}", value.display())),
        arg.get_env().map(|name| format!("env={}", name.display())),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
