//! The command line against its frozen samples and the manual.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use clap::error::ErrorKind;

use super::Args;

fn paths_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Parses each line of these files that calls this program, and returns how many there are.
fn parse_lines(files: impl Iterator<Item = PathBuf>) -> usize {
    let text: String = files.map(|path| fs::read_to_string(path).unwrap()).collect();
    let calls = text.lines().filter(|line| line.split(' ').next() == Some("tercio-play"));
    let parse = |line: &&str| match Args::try_parse_from(shlex::split(line).unwrap()) {
        Err(error) if error.kind() != ErrorKind::DisplayVersion => panic!("{line}\n{error}"),
        _ => {}
    };
    calls.inspect(parse).count()
}

#[test]
fn every_releases_command_lines_are_taken() {
    let files = paths_in("frozen").map(|release| release.join("commands/play.txt"));
    assert!(parse_lines(files.filter(|path| path.is_file())) > 0);
}

#[test]
fn the_manuals_command_lines_are_taken() {
    let pages = paths_in("docs").chain(paths_in("."));
    assert!(parse_lines(pages.filter(|path| path.extension().is_some_and(|it| it == "md"))) > 0);
}
