//! `tercio lab --compare`: the same match once for each way of drawing a referee's updates.

use std::time::Duration;

use serde_json::json;
use tercio::lab::{Fidelity, LinkSpec, Observer};
use tercio::math::Fx;
use tercio::net::{MatchConfig, SyncMode};

use super::{Args, bot_player, prepare, run_to_end};
use crate::failure::{Failure, Result, Status};
use crate::game::{Playable, decimal};
use crate::output::Output;
use crate::text;
use crate::thin_flags::ConvergenceName::{self, Blend, Steer};
use crate::thin_flags::TechniqueName::{self, FirstOrder, Interpolation, SecondOrder};

/// The first full state is left out of the figures.
const WARM_UP: Duration = Duration::from_secs(2);

const ROWS: [(&str, TechniqueName, ConvergenceName, Fx); 8] = [
    ("interpolation", Interpolation, Blend, Fx::ZERO),
    ("interpolation, time compensation 1", Interpolation, Blend, Fx::ONE),
    ("first order, blend", FirstOrder, Blend, Fx::ZERO),
    ("first order, steer", FirstOrder, Steer, Fx::ZERO),
    ("first order, time compensation 0.5", FirstOrder, Blend, Fx::HALF),
    ("first order, time compensation 1", FirstOrder, Blend, Fx::ONE),
    ("second order, blend", SecondOrder, Blend, Fx::ZERO),
    ("second order, time compensation 1", SecondOrder, Blend, Fx::ONE),
];

pub fn run<G: Playable>(
    args: &Args,
    config: &MatchConfig,
    links: &[LinkSpec],
    out: &Output,
) -> Result<Status> {
    if config.settings().sync != SyncMode::State {
        return Err(Failure::input("--compare measures thin clients; add --sync state"));
    }
    let (mut rows, seed) = (Vec::new(), config.header().start().seed());
    for (name, technique, convergence, compensation) in ROWS {
        let mut thin = args.thin.clone();
        (thin.technique, thin.convergence, thin.time_compensation) =
            (technique, convergence, compensation);
        let make = move |node| Observer::new(bot_player::<G>(seed, node, &thin), G::movers);
        let (mut lab, players, _) = prepare(args, config.clone(), links, make)?;
        run_to_end(&mut lab, args, config.header().turn_limit(), out);
        let fidelity = lab.fidelity(players[players.len() - 1], WARM_UP, Duration::MAX);
        let fidelity = fidelity.ok_or_else(|| {
            Failure::input(
                "the last player did not play the match out, or it was too short to measure",
            )
        })?;
        out.record(&json!({
            "technique": flag_value(&technique),
            "convergence": flag_value(&convergence),
            "time_compensation": decimal(compensation),
            "movers": fidelity.movers,
            "path_error_p99_cells": fidelity.path_error_p99,
            "error_mean_cells": fidelity.error_mean,
            "error_p99_cells": fidelity.error_p99,
            "largest_jump_cells": fidelity.largest_jump,
            "bytes_down_per_second": fidelity.bytes_per_second,
        }));
        rows.push((name, fidelity));
    }
    out.emit(&json!({ "seed": seed, "rows": rows.len() }), || {
        format!("The last player's picture, in cells, with seed {seed}.\n\n{}", table(&rows))
    });
    Ok(Status::Success)
}

fn flag_value(choice: &impl clap::ValueEnum) -> Option<String> {
    choice.to_possible_value().map(|value| value.get_name().to_owned())
}

fn table(rows: &[(&str, Fidelity)]) -> String {
    let header =
        ["technique", "off path p99", "error mean", "error p99", "largest jump", "down B/s"];
    let row = |(name, it): &(&str, Fidelity)| {
        let lengths = [it.path_error_p99, it.error_mean, it.error_p99, it.largest_jump];
        let figures = lengths.map(|cells| format!("{cells:.2}")).into_iter();
        [(*name).to_owned()]
            .into_iter()
            .chain(figures)
            .chain([format!("{:.0}", it.bytes_per_second)])
            .collect()
    };
    text::table(&header, &rows.iter().map(row).collect::<Vec<_>>())
}
