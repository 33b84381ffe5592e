//! `tercio ping`.

use std::time::Duration;

use serde_json::json;
use tercio::net::{best_relay, measure_round_trips};
use tercio_common::flags::Proof;

use crate::failure::{Result, Status};
use crate::output::Output;
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// Up to 64 relays: each its invitation; or HOST:PORT, with --fingerprint, --ca or --system-ca
    #[arg(value_name = "INVITE|ADDR", required = true, num_args = 1..=64)]
    relays: Vec<String>,

    #[command(flatten)]
    proof: Proof,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let relays = args.relays.iter().map(|it| args.proof.target(it)).collect::<Result<Vec<_>>>()?;
    let times =
        measure_round_trips(relays.iter().map(|it| (it.address.as_str(), it.trust.clone())));
    for (relay, time) in relays.iter().zip(&times) {
        let ms =
            time.as_ref().map(|it| it.as_micros() as f64 / 1000.0).map_err(ToString::to_string);
        let record = json!({ "address": relay.address, "round_trip_ms": ms.as_ref().ok(), "message": ms.as_ref().err() });
        out.emit(&record, || {
            let result = ms.map_or_else(|why| why, |ms| format!("{ms:.1} ms"));
            text::line(&format!("{}: {result}", relay.address))
        });
    }
    let row: Vec<Option<Duration>> = times.into_iter().map(std::result::Result::ok).collect();
    let nearest = best_relay(&[row]).map(|index| &relays[index].address);
    out.emit(&json!({ "nearest": nearest }), || {
        nearest
            .map_or("No relay answered.".into(), |it| format!("The nearest is {}.", text::line(it)))
    });
    Ok(if nearest.is_some() { Status::Success } else { Status::Remote })
}
