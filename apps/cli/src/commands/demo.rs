//! `tercio demo`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde_json::json;
use tercio::net::{Ending, Event, MatchConfig, Options, Topology, Verdict};
use tercio::{Header, Runner, Session, Turn, replay};

use crate::failure::{Failure, Result, Status};
use crate::game::{CustomGame, Playable, with_game};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::play::{self, PeerResult};
use crate::signals::Interrupt;
use crate::thin_flags::ThinFlags;
use crate::{records, report, text};

/// About how long a demo lasts if it has no limit in game time.
const REAL_SECONDS: f64 = 20.0;
/// What a peer spends on a turn apart from simulating: packets, waking and its bot.
const PEER_COST: Duration = Duration::from_micros(150);

#[derive(clap::Args)]
pub struct Args {
    /// Where the replay goes; if the name is taken, it gets a free one
    #[arg(long, value_name = "FILE", default_value = "demo.tercio")]
    out: PathBuf,

    /// Replace an older replay at --out
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    options: MatchOptions,

    #[command(flatten)]
    thin: ThinFlags,
}

pub fn run<E: CustomGame>(args: Args, out: &Output) -> Result<Status> {
    with_game!(E, args.options.game(), play(&args, out))
}

fn play<G: Playable>(args: &Args, out: &Output) -> Result<Status> {
    let config = paced::<G>(&args.options)?;
    let header = config.header().clone();
    let (began, interrupt) = (Instant::now(), Interrupt::on_termination());
    let sessions = connect::<G>(config.clone(), args)?;
    let file = sessions[0].status().replay_path.unwrap_or_else(|| args.out.clone());
    announce(&config, sessions.len(), out);
    let played = play_all(sessions, &interrupt, out);
    let real_time = began.elapsed();
    for peer in &played {
        if let Some(Ending::Failed(failure)) = &peer.ending {
            return Err(Failure::remote(failure));
        }
        peer.recording.as_ref().map_err(|error| Failure::file(&file, error))?;
    }
    let bar = out.progress(None, "").with_message("verifying the replay");
    let verified = File::open(&file)
        .and_then(replay::verify::<G>)
        .map_err(|error| Failure::file(&file, error))?;
    drop(bar);
    Ok(summarize(&Demo { header, played, verified, real_time, file: &file }, out))
}

/// Chooses a speed at which this machine keeps up with all the peers, by timing a few turns.
fn paced<G: Playable>(options: &MatchOptions) -> Result<MatchConfig> {
    let config = options.config::<G>()?;
    let (header, mut settings) = (config.header().clone(), config.settings().clone());
    if options.speed_permille.is_none() {
        let mut runner = Runner::<G>::new(&header).map_err(Failure::input)?;
        let time_turn = |number| {
            let began = Instant::now();
            runner.run_turn(&Turn::new(number, Vec::new()));
            runner.hash();
            began.elapsed()
        };
        // These units are idle, and units that fight cost several times as much.
        let simulating = 4 * (0..5).map(time_turn).min().unwrap_or_default();
        let peers = u32::from(options.peers());
        let links = if settings.topology == Topology::Mesh { peers.div_ceil(2) } else { 1 };
        let speed = header.game_time(1).div_duration_f64((simulating + PEER_COST * links) * peers);
        // A hiccup of this machine costs a bot more game time at a higher speed, so a short match is not rushed.
        let (least, most) = G::DEMO_SPEEDS;
        let enough = options.seconds.map_or(most, |seconds| (seconds / 10.0).clamp(least, most));
        settings.speed_permille = speed.clamp(1.0, enough) as u32 * 1000;
    }
    let seconds = (REAL_SECONDS * f64::from(settings.speed_permille) / 1000.0).ceil() as u64;
    let header =
        if options.seconds.is_some() { header } else { header.with_limit_seconds(seconds) };
    Ok(MatchConfig::new(header, settings))
}

fn connect<G: Playable>(config: MatchConfig, args: &Args) -> Result<Vec<Session<G>>> {
    let options = Options::new("demo").with_replay(&args.out);
    let options = if args.overwrite { options.overwriting() } else { options };
    let builder = || G::session().with_autopilot(true).with_state_sync(args.thin.sync());
    let host = builder().host("127.0.0.1:0", config, options)?;
    let peer = play::client(&host).peer();
    let (address, fingerprint) = (peer.address().to_string(), peer.fingerprint());
    let guests = (1..args.options.peers())
        .map(|_| builder().join(&address, fingerprint, Options::new("demo")));
    Ok([Ok(host)].into_iter().chain(guests).collect::<std::result::Result<_, _>>()?)
}

fn announce(config: &MatchConfig, peers: usize, out: &Output) {
    let (header, settings) = (config.header(), config.settings());
    let (seed, speed) = (header.start().seed(), f64::from(settings.speed_permille) / 1000.0);
    out.emit(&json!({ "event": "started", "seed": seed, "speed": speed }), || {
        let topology = if settings.topology == Topology::Mesh { "in a mesh" } else { "through a relay" };
        let (peers, turn_ms) = (text::count(peers as u64, "peer"), header.game_time(1).as_millis());
        format!("Bots play over QUIC on loopback: {peers} {topology}, {turn_ms} ms turns, {speed}x speed, seed {seed}.")
    });
}

/// Runs each peer on a thread, and returns them in the order of their seats.
fn play_all<G: Playable>(
    sessions: Vec<Session<G>>,
    interrupt: &Interrupt,
    out: &Output,
) -> Vec<PeerResult> {
    let play = |(index, session)| {
        let mut bar = ProgressBar::hidden();
        play::to_the_end(session, interrupt, |session, events| {
            for event in events.iter().filter(|_| index == 0) {
                match event {
                    Event::Started => bar = play::turn_bar(session, out),
                    Event::Desync(desync) => out.note(desync),
                    _ => {}
                }
            }
            bar.set_position(session.runner().map_or(0, Runner::turns));
        })
    };
    let mut played: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            sessions.into_iter().enumerate().map(|peer| scope.spawn(move || play(peer))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    played.sort_by_key(|peer| peer.report.player);
    played
}

struct Demo<'a> {
    header: Header,
    played: Vec<PeerResult>,
    verified: replay::Verification,
    real_time: Duration,
    file: &'a Path,
}

fn summarize(demo: &Demo<'_>, out: &Output) -> Status {
    let Demo { header, played, verified, .. } = demo;
    let reports: Vec<_> = played.iter().map(|peer| peer.report.clone()).collect();
    let all_agree = reports.iter().all(|report| report.final_hash == verified.final_hash());
    let is_verified = verified.status() == replay::Status::Ok && all_agree;
    let outcome = verified
        .outcome()
        .or(played[0].verdict().map(Verdict::outcome))
        .cloned()
        .unwrap_or_default();
    let record = json!({
        "turns": verified.turns(),
        "game_seconds": verified.game_time().as_secs_f64(),
        "seed": header.start().seed(),
        "winner": outcome.winner(),
        "outcome": outcome,
        "factions": crate::game::rts::factions(header),
        "final_hash": verified.final_hash(),
        "replay": demo.file.to_string_lossy(),
        "verified": is_verified,
        "peers": records::reports(&reports),
    });
    out.emit(&record, || {
        let check = match verified.message() {
            Some(why) => format!("is not verified: {why}"),
            None if all_agree => {
                "is verified: simulating it again gives every hash, and all peers end on its last"
                    .into()
            }
            None => "is sound, but not all peers end on its hash".into(),
        };
        format!(
            "\nAfter {} of game time, played in {:.1} s: {}.\n\n{}\n\n{}\n\n{} {check}.",
            text::clock(verified.game_time().as_secs_f64()),
            demo.real_time.as_secs_f64(),
            report::result(&outcome),
            report::seats(header, &outcome),
            report::peers(&reports),
            text::path(demo.file),
        )
    });
    played.iter().map(PeerResult::status).fold(Status::of_check(is_verified), Status::max)
}
