//! `tercio path`.

mod queries;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;
use tercio::nav::{Cell, Pathfinder, Search};

use crate::failure::{Result, Status};
use crate::output::Output;
use crate::{maps, text};
use queries::Query;

/// The files state their lengths to two decimals.
const TOLERANCE: f64 = 0.01;
/// How many wrong rows are named one by one.
const NAMED: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A Moving AI or Tiled map
    map: PathBuf,
    /// A Moving AI .scen file: a start, a goal and the shortest length on each row
    scen: PathBuf,
    /// Print each row's path, as cells joined by straight or diagonal runs
    #[arg(long)]
    waypoints: bool,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let map = maps::load(&args.map)?;
    let queries = queries::read(&args.scen, &map)?;
    let began = Instant::now();
    let finder = Pathfinder::new(&map.grid());
    let prepare_ms = began.elapsed().as_secs_f64() * 1e3;

    let progress = out.progress(Some(queries.len() as u64), "queries");
    let (mut search, mut spent, mut wrong) = (Search::default(), Duration::ZERO, 0);
    for query in progress.wrap_iter(queries.iter()) {
        let began = Instant::now();
        let path = finder.find(&mut search, query.start, query.goal);
        spent += began.elapsed();
        if args.waypoints {
            print_path(query, path, out);
        }
        if let Some(fault) = fault(query, path) {
            wrong += 1;
            if wrong <= NAMED {
                out.note(format_args!("{}:{}: {fault}", text::path(&args.scen), query.line));
            }
        }
    }
    drop(progress);

    let (count, us_per_query) = (queries.len(), spent.as_secs_f64() * 1e6 / queries.len() as f64);
    let summary = json!({ "queries": count, "us_per_query": us_per_query, "wrong": wrong, "prepare_ms": prepare_ms });
    out.emit(&summary, || {
        let verdict = match wrong {
            0 => "every length agrees with the file".to_owned(),
            _ => format!("the file disagrees on {}", text::count(wrong, "length")),
        };
        let paths = text::count(count as u64, "path");
        format!(
            "{paths} at {us_per_query:.1} µs each, after {prepare_ms:.1} ms to prepare: {verdict}"
        )
    });
    Ok(Status::of_check(wrong == 0))
}

fn length(path: &[Cell]) -> f64 {
    path.windows(2).fold(0.0, |sum, run| sum + (run[0].distance_squared(run[1]) as f64).sqrt())
}

/// How the path disagrees with the file. Files give no path as a length of 0 or less.
fn fault(query: &Query, path: Option<&[Cell]>) -> Option<String> {
    let Query { start, goal, length: stated, .. } = query;
    let found = match path.map(length) {
        Some(found) if (found - stated).abs() > TOLERANCE => {
            format!("the shortest path is {found:.2} long")
        }
        None if *stated > 0.0 => "there is no path".to_owned(),
        _ => return None,
    };
    Some(format!("from {start} to {goal} {found}, but the file says {stated}"))
}

fn print_path(query: &Query, path: Option<&[Cell]>, out: &Output) {
    let waypoints = path.map(|path| path.iter().map(|cell| [cell.x, cell.y]).collect::<Vec<_>>());
    out.emit(
        &json!({ "line": query.line, "length_cells": path.map(length), "waypoints": waypoints }),
        || match path {
            Some(path) => {
                let cells: Vec<_> = path.iter().map(Cell::to_string).collect();
                format!("line {}: {:.2} by {}", query.line, length(path), cells.join(" "))
            }
            None => format!("line {}: no path", query.line),
        },
    );
}
