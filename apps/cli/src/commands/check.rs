//! `tercio check`: validates maps, rules and scenarios.

use std::path::{Path, PathBuf};

use serde_json::json;
use tercio::rts::{MAX_DOCUMENT_BYTES, Rules, Scenario};

use crate::failure::{Failure, Result, Status};
use crate::output::Output;
use crate::{files, maps, scenarios, text};

#[derive(clap::Args)]
pub struct Args {
    /// Maps (.map, .tmx, .tmj), and rules or scenarios (.toml). One bad file does not stop the rest
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let (mut status, mut invalid) = (Status::of_check(true), 0);
    for path in &args.files {
        let file = path.to_string_lossy();
        match check(path) {
            Ok((kind, about)) => out
                .emit(&json!({ "file": file, "status": "ok", "kind": kind }), || {
                    format!("{}: ok, {about}", text::path(path))
                }),
            Err(failure) => {
                out.record(
                    &json!({ "file": file, "status": "invalid", "error": failure.message() }),
                );
                out.note(failure.message());
                (status, invalid) = (failure.status(), invalid + 1);
            }
        }
    }
    let total = args.files.len() as u64;
    out.emit(&json!({ "files": total, "ok": total - invalid, "invalid": invalid }), || {
        format!("{} checked, {invalid} invalid", text::count(total, "file"))
    });
    Ok(status)
}

/// The kind of file, and a few words about what it holds.
fn check(path: &Path) -> Result<(&'static str, String)> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        let map = maps::load(path)?;
        return Ok((
            "map",
            format!(
                "a map of {} by {} cells with {}",
                map.width(),
                map.height(),
                text::count(map.starts().len() as u64, "start")
            ),
        ));
    }
    let bytes = files::read(path, MAX_DOCUMENT_BYTES as u64)?;
    if Scenario::is_meant(&bytes) {
        let groups = scenarios::stage(path, &bytes)?.groups().len();
        return Ok((
            "scenario",
            format!("a scenario with {}", text::count(groups as u64, "group")),
        ));
    }
    let rules = Rules::parse(&path.to_string_lossy(), &bytes).map_err(Failure::input)?;
    Ok((
        "rules",
        format!("rules with {}", text::count(rules.unit_types().len() as u64, "unit type")),
    ))
}
