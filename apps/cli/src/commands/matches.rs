//! `tercio matches`.

use serde_json::json;
use tercio::net::{Listing, list_local_matches, list_matches};
use tercio_common::flags::Proof;

use crate::failure::{Result, Status};
use crate::output::Output;
use crate::{records, text};

#[derive(clap::Args)]
pub struct Args {
    /// An invitation; or the relay or host as HOST:PORT, with --fingerprint, --ca or --system-ca
    #[arg(value_name = "INVITE|ADDR", required_unless_present = "lan")]
    relay: Option<String>,

    #[command(flatten)]
    proof: Proof,

    /// List the matches that are announced on the local network instead
    #[arg(long, conflicts_with_all = ["relay", "Proof"])]
    lan: bool,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let matches = match args.relay.map(|it| args.proof.target(&it)).transpose()? {
        Some(relay) => list_matches(&relay.address, relay.trust)?,
        None => list_local_matches()?,
    };
    matches.iter().for_each(|listing| out.record(&records::listing(listing)));
    out.emit(&json!({ "matches": matches.len() }), || match &matches[..] {
        [] if args.lan => {
            "No match is announced on the local network. A host needs --announce.".into()
        }
        [] => "The relay has no matches.".into(),
        all => {
            let header =
                ["match", "game", "phase", "players", "spectators", "turns", "entry", "invitation"];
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
        listing.invite.as_ref().map(ToString::to_string).unwrap_or_default(),
    ]
}
