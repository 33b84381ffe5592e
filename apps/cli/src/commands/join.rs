//! `tercio join`.

use tercio::net::Options;
use tercio_common::flags::Destination;

use crate::failure::{Failure, Result, Status};
use crate::game::{CustomGame, GameName, Playable, with_game};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::play::{self, PeerFlags, PeerResult};
use crate::resume::{MatchSource, ResumeFlags};
use crate::signals::Interrupt;

#[derive(clap::Args)]
#[command(
    after_help = "--resume and the match options apply only if this command creates the match on a relay."
)]
pub struct Args {
    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    player: PeerFlags,

    /// Watch, and take no seat
    #[arg(long, conflicts_with_all = ["bot", "team", "options", "not_ready", "take_seat", "resume"])]
    spectate: bool,

    /// A matchmaker's ticket for one seat, or with --spectate for watching
    #[arg(long, value_name = "TEXT", env = "TERCIO_TICKET", hide_env_values = true)]
    ticket: Option<String>,

    #[command(flatten)]
    resume: ResumeFlags,

    #[command(flatten)]
    match_options: MatchOptions,
}

pub fn run<E: CustomGame>(args: Args, out: &Output) -> Result<Status> {
    let source = args.resume.read(args.player.replaced_file())?;
    let interrupt = Interrupt::on_termination();
    let join_as = |game| with_game!(E, game, join(&args, &source, &interrupt, out));
    let wanted = source.game(&args.match_options);
    let mut played = join_as(wanted.unwrap_or_default())?;
    let other_game = played.other_game.as_deref().and_then(GameName::recorded_as);
    if let Some(game) = other_game.filter(|_| wanted.is_none()) {
        played = join_as(game)?;
    }
    play::summarize(played, out)
}

fn join<G: Playable>(
    args: &Args,
    source: &MatchSource,
    interrupt: &Interrupt,
    out: &Output,
) -> Result<PeerResult> {
    let (config, options) = source.prepare::<G>(&args.match_options, args.player.options()?)?;
    config.validate(&Default::default()).map_err(Failure::input)?;
    let options = args.ticket.iter().fold(options, Options::with_ticket).creating(config);
    let options = if args.spectate { options.spectating() } else { options };
    let session = args.player.session::<G>().join(
        &args.destination.address,
        args.destination.trust()?,
        options,
    )?;
    Ok(play::narrated(session, &args.player, interrupt, out))
}
