//! `tercio host`.

use serde_json::json;

use crate::failure::{Result, Status};
use crate::game::{CustomGame, Playable, with_game};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::play::{self, PeerFlags};
use crate::resume::{MatchSource, ResumeFlags};
use crate::signals::Interrupt;
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// The UDP address for the other players; [::]:7450 is every address, and port 0 a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7450")]
    listen: String,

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
    let (config, options) = source.prepare::<G>(&args.options, args.player.options()?)?;
    let (seed, interrupt) = (config.header().start().seed(), Interrupt::on_termination());
    let session = args.player.session::<G>().host(&args.listen, config, options)?;
    let peer = play::client(&session).peer();
    let (address, fingerprint) = (peer.address(), peer.fingerprint());
    // An interrupted match has its own seed, which state sync keeps even from its host's player.
    let (seed, what) = if peer.is_restored() {
        (play::known_seed(peer), "where the interrupted match left off".into())
    } else if peer.is_rejoining() {
        (None, "and looking for the interrupted match".into())
    } else {
        (Some(seed), format!("with seed {seed}"))
    };
    let record = json!({ "event": "listening", "address": address, "fingerprint": fingerprint, "http": null, "seed": seed });
    out.emit(&record, || {
        let name = text::shell_word(&args.player.match_name);
        format!(
            "Hosting on {address}, {what}. Others join with:\n  \
             tercio join {address} --fingerprint {fingerprint} --match {name} --bot"
        )
    });
    play::summarize(play::narrated(session, &args.player, &interrupt, out), out)
}
