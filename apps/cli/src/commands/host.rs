//! `tercio host`.

use serde_json::json;
use tercio_common::flags::HostingFlags;

use crate::failure::{Result, Status};
use crate::game::{CustomGame, Playable, with_game};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::play::{self, PeerFlags};
use crate::resume::{MatchSource, ResumeFlags};
use crate::signals::Interrupt;

#[derive(clap::Args)]
pub struct Args {
    /// The match's name
    #[arg(long = "match", value_name = "NAME", default_value = "tercio")]
    match_name: String,

    #[command(flatten)]
    hosting: HostingFlags,

    #[command(flatten)]
    resume: ResumeFlags,

    #[command(flatten)]
    player: PeerFlags,

    #[command(flatten)]
    options: MatchOptions,
}

pub fn run<E: CustomGame>(args: Args, out: &Output) -> Result<Status> {
    let source = args.resume.read(args.player.replaced_file())?;
    with_game!(E, source.game(&args.options).unwrap_or_default(), host(&args, &source, out))
}

fn host<G: Playable>(args: &Args, source: &MatchSource, out: &Output) -> Result<Status> {
    let (config, options) =
        source.prepare::<G>(&args.options, args.player.options(&args.match_name)?)?;
    let (seed, interrupt) = (config.header().start().seed(), Interrupt::on_termination());
    let session = args.hosting.host(args.player.session::<G>(), config, options)?;
    let peer = play::client(&session).peer();
    let invite = peer.invitation().expect("a host has its invitation at once");
    // An interrupted match has its own seed, which state sync keeps even from its host's player.
    let (seed, what) = if peer.is_restored() {
        (play::known_seed(peer), "where the interrupted match left off".into())
    } else if peer.is_rejoining() {
        (None, "and looking for the interrupted match".into())
    } else {
        (Some(seed), format!("with seed {seed}"))
    };
    let record = json!({
        "event": "listening",
        "address": peer.address(),
        "fingerprint": peer.fingerprint(),
        "invite": invite,
        "http": null,
        "seed": seed,
    });
    out.emit(&record, || {
        let advice = args.hosting.advice().map(|it| format!("\n{it}")).unwrap_or_default();
        format!(
            "Hosting {}, {what}. Others join with either of:\n  tercio-play {invite}\n  tercio join {invite} --bot{advice}",
            args.hosting.place(peer)
        )
    });
    play::summarize(play::narrated(session, &args.player, &interrupt, out), out)
}
