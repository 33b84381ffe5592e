//! `tercio join`.

use tercio::net::Options;
use tercio_common::flags::{Destination, Target};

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

    /// The match's name, unless the invitation has it
    #[arg(long = "match", value_name = "NAME")]
    match_name: Option<String>,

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
    let target = args.destination.target()?;
    let source = args.resume.read(args.player.replaced_file())?;
    let interrupt = Interrupt::on_termination();
    let join_as = |game| with_game!(E, game, join(&args, &target, &source, &interrupt, out));
    let wanted =
        source.game(&args.match_options).map_or_else(|| target.game(), |it| Ok(Some(it)))?;
    let mut played = join_as(wanted.unwrap_or_default())?;
    let other_game = played.other_game.as_deref().and_then(GameName::recorded_as);
    if let Some(game) = other_game.filter(|_| wanted.is_none()) {
        played = join_as(game)?;
    }
    play::summarize(played, out)
}

fn join<G: Playable>(
    args: &Args,
    target: &Target,
    source: &MatchSource,
    interrupt: &Interrupt,
    out: &Output,
) -> Result<PeerResult> {
    let name = target.match_name(args.match_name.as_deref())?;
    let name =
        name.ok_or_else(|| Failure::input("name the match with --match, or give its invitation"))?;
    let mut options = args.ticket.iter().fold(args.player.options(name)?, Options::with_ticket);
    if !target.names_match() {
        let (config, creator) = source.prepare::<G>(&args.match_options, options)?;
        config.validate(&Default::default()).map_err(Failure::input)?;
        options = creator.creating(config);
    }
    let options = if args.spectate { options.spectating() } else { options };
    let session = target.join(args.player.session::<G>(), options)?;
    Ok(play::narrated(session, &args.player, interrupt, out))
}
