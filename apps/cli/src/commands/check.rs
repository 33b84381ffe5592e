//! `tercio check`: validates maps, rules, scenarios and custom games.

use std::path::{Path, PathBuf};

use serde_json::json;
use tercio::arena::Arena;
use tercio::rts::{Command, MAX_DOCUMENT_BYTES, Scenario, Scene, TICK_RATE};
use tercio::{Header, Runner, SeatId, Simulation, Start};
use tercio_common::game::arena::read_rules;

use crate::failure::{Failure, Result, Status};
use crate::game::{Launchable, arena};
use crate::output::Output;
use crate::{custom, files, maps, rules, scenarios, text};

const TRIAL_SECONDS: u16 = 60;

#[derive(clap::Args)]
pub struct Args {
    /// Maps (.map, .tmx, .tmj), scenarios or either game's rules (.toml), and custom games' folders. One bad file does not stop the rest
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

/// What a valid file holds.
struct Finding {
    game: &'static str,
    kind: &'static str,
    about: String,
    /// Likely mistakes, which do not make it invalid.
    warnings: Vec<String>,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let (mut status, mut invalid) = (Status::Success, 0);
    for path in &args.files {
        let (file, shown) = (path.to_string_lossy(), text::path(path));
        match check(path) {
            Ok(Finding { game, kind, about, warnings }) => {
                let record = json!({ "file": file, "status": "ok", "game": game, "kind": kind, "warnings": warnings });
                out.emit(&record, || format!("{shown}: ok, {about}"));
                warnings.iter().for_each(|it| out.note(format_args!("{shown}: warning: {it}")));
            }
            Err(failure) => {
                out.record(
                    &json!({ "file": file, "status": "invalid", "message": failure.message() }),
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

fn check(path: &Path) -> Result<Finding> {
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("rhai")) && path.is_file() {
        return check_custom(&path.with_file_name("."));
    } else if path.is_dir() || !path.exists() && custom::built_in(&path.to_string_lossy()).is_some()
    {
        return check_custom(path);
    } else if !is_toml(path) {
        let map = maps::read(path)?;
        let starts = text::count(map.starts().len() as u64, "start");
        let about = format!("a map of {} by {} cells with {starts}", map.width(), map.height());
        return Ok(Finding { game: "rts", kind: "map", about, warnings: map.warnings() });
    }
    let bytes = files::read(path, MAX_DOCUMENT_BYTES as u64)?;
    if Scenario::is_meant(&bytes) {
        let run = scenarios::stage(path, &bytes)?;
        let about = format!("a scenario with {}", text::count(run.groups().len() as u64, "group"));
        return Ok(Finding {
            game: "rts",
            kind: "scenario",
            about,
            warnings: run.warnings().to_vec(),
        });
    }
    if arena::are_rules(path) {
        return check_arena(path);
    }
    let rules = rules::parse(path, &bytes)?;
    let about = format!("rules with {}", text::count(rules.unit_types().len() as u64, "unit type"));
    let no_faction = rules.faction(None).is_none().then(|| {
        "there is no `[faction.NAME]` table, so these rules suit only scenarios and custom games".to_owned()
    });
    let warnings = rules.warnings().iter().map(ToString::to_string).chain(no_faction).collect();
    Ok(Finding { game: "rts", kind: "rules", about, warnings })
}

/// Bots also play the game for a while, since most of a script's mistakes show early.
fn check_custom(path: &Path) -> Result<Finding> {
    let mut game = custom::read(path)?;
    let start = Start::new(0, TICK_RATE).with_players(2);
    let scene = |start: &Start| {
        Scene::new(game.setup(start).map_err(Failure::input)?, start)
            .map_err(|it| Failure::file(path, it))
    };
    let mut scene: Scene =
        scene(&start).or_else(|failure| scene(&start.clone().with_players(1)).or(Err(failure)))?;
    for second in 0..TRIAL_SECONDS {
        (0..2).for_each(|seat| scene.command(SeatId(seat), Command::Think));
        (0..TICK_RATE).for_each(|_| _ = scene.step());
        let outcome = scene.rts().outcome();
        if let Some(fault) = outcome.fault() {
            let hints: String = game.warnings.iter().map(|it| format!("; {it}")).collect();
            return Err(Failure::file(
                path,
                format_args!("a trial match failed at {fault}{hints}"),
            ));
        } else if outcome.end().is_some() {
            game.warnings.extend((second == 0).then(|| "a trial match ended at once".into()));
            break;
        }
    }
    let about = format!(
        "a custom game with a script of {}",
        text::count(game.script.text().lines().count() as u64, "line")
    );
    Ok(Finding { game: "rts", kind: "custom", about, warnings: game.warnings })
}

fn check_arena(path: &Path) -> Result<Finding> {
    let setup = read_rules(path)?;
    let start = Start::new(0, Arena::TICK_RATE).with_players(2);
    Runner::<Arena>::new(&Header::of::<Arena>(&setup, start))
        .map_err(|error| Failure::file(path, error))?;
    let about = format!("arena rules with {}", text::count(setup.pillars.len() as u64, "pillar"));
    Ok(Finding { game: "arena", kind: "rules", about, warnings: Vec::new() })
}

/// Goes by the extension. A file with an unknown one is TOML if it has an `=` and is not XML or JSON.
fn is_toml(path: &Path) -> bool {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("toml") => true,
        Some("map" | "tmx" | "tmj") => false,
        _ => {
            path.is_file()
                && files::read_text(path, MAX_DOCUMENT_BYTES as u64).is_ok_and(|text| {
                    text.contains('=') && !text.trim_start().starts_with(['<', '{'])
                })
        }
    }
}
