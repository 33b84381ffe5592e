//! `tercio matches`.

use serde_json::json;
use tercio::net::{Listing, list_matches};
use tercio_common::flags::Destination;

use crate::failure::{Result, Status};
use crate::output::Output;
use crate::{records, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    relay: Destination,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let matches = list_matches(&args.relay.address, args.relay.trust()?)?;
    matches.iter().for_each(|listing| out.record(&records::listing(listing)));
    out.emit(&json!({ "matches": matches.len() }), || match &matches[..] {
        [] => "The relay has no matches.".into(),
        all => {
            let header = ["match", "game", "phase", "players", "spectators", "turns", "entry"];
            text::table(&header, &all.iter().map(row).collect::<Vec<_>>())
        }
    });
    Ok(Status::Success)
}

fn row(listing: &Listing) -> Vec<String> {
    vec![
        listing.name.clone(),
        listing.game.clone(),
        listing.phase.clone(),
        format!("{} of {}", listing.players, listing.seats),
        listing.spectators.to_string(),
        listing.turns.to_string(),
        if listing.locked { "locked" } else { "open" }.into(),
    ]
}
