//! `tercio join`.

use tercio::net::{Client, Options};

use crate::destination::Destination;
use crate::failure::{Result, Status};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::play::{self, PlayerFlags};
use crate::signals::{Interrupt, SIGINT};

#[derive(clap::Args)]
#[command(
    after_help = "The match options apply only if this command creates the match on a relay."
)]
pub struct Args {
    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    player: PlayerFlags,

    /// Watch, and take no seat
    #[arg(long, conflicts_with_all = ["bot", "team", "options", "not_ready", "ticket"])]
    spectate: bool,

    /// A matchmaker's ticket for one seat
    #[arg(long, value_name = "TEXT", env = "TERCIO_TICKET", hide_env_values = true)]
    ticket: Option<String>,

    #[command(flatten)]
    match_options: MatchOptions,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let config = args.match_options.config()?;
    config.validate(&Default::default()).map_err(crate::failure::Failure::input)?;
    let options =
        args.ticket.iter().fold(args.player.options()?, Options::with_ticket).creating(config);
    let options = if args.spectate { options.spectating() } else { options };
    let interrupt = Interrupt::on(&[SIGINT]);
    let client = Client::join(&args.destination.address, args.destination.trust()?, options)?;
    play::narrated(client, &args.player, &interrupt, out)
}
