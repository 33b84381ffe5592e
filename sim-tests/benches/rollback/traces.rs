//! Delay-based play, the hybrid and pure rollback on recorded links, in virtual time.
//!
//! Two bots play the arena through a relay. The first is on the trace, and the second on a steady
//! link of 10 ms.

use std::path::PathBuf;
use std::time::Duration;

use tercio::arena::{Arena, Bot, Setup, TICK_RATE};
use tercio::lab::{Hosting, Lab, LinkSpec, NodeSpec, Trace, Typed};
use tercio::net::{Late, MatchConfig, Report, Settings, SyncMode};
use tercio::{Header, Start};

const MINUTES: u64 = 5;
/// A name, what a client shows, and its fixed delay.
const MODES: [(&str, SyncMode, Option<u32>); 3] = [
    ("delay-based", SyncMode::Lockstep, None),
    ("hybrid", SyncMode::Rollback, Some(2)),
    ("pure", SyncMode::Rollback, Some(0)),
];

pub fn tabulate() {
    let Some(folder) = std::env::var_os("TERCIO_LINKS").map(PathBuf::from) else {
        return println!("The traces were not run: TERCIO_LINKS is not set.");
    };
    let Ok(files) = std::fs::read_dir(&folder) else {
        return println!("The traces were not run: {} is missing.", folder.display());
    };
    let mut files: Vec<_> = files.flatten().map(|file| file.path()).collect();
    files.retain(|path| path.extension().is_some_and(|it| it == "csv"));
    files.sort();
    println!(
        "| Trace | Mode | Latency p50 / p99, ms | Stalled, ms a minute | The opponent's | \
         Rollbacks a minute | Mean ticks | Inputs moved a minute |\n|---|---|---|---|---|---|---|---|"
    );
    for path in files {
        let text = std::fs::read(&path).expect("the trace is readable");
        let text = tercio::decode_text(&text).expect("the trace is text");
        let link = LinkSpec::default().with_trace(Trace::parse(&text).expect("the trace is sound"));
        for (mode, sync, delay) in MODES {
            let [own, other] = play(link.clone(), sync, delay);
            println!(
                "| {} | {mode} | {} / {} | {} | {} | {} | {:.1} | {} |",
                path.file_stem().unwrap_or_default().display(),
                own.latency_p50_ms.unwrap_or(0),
                own.latency_p99_ms.unwrap_or(0),
                own.stall_ms / MINUTES,
                other.stall_ms / MINUTES,
                own.rollbacks / MINUTES,
                own.rollback_ticks as f64 / own.rollbacks.max(1) as f64,
                (own.inputs_merged + own.commands_merged) / MINUTES,
            );
        }
    }
}

fn play(link: LinkSpec, sync: SyncMode, delay: Option<u32>) -> [Report; 2] {
    let (mut setup, mut settings) = (Setup::default(), Settings::default());
    setup.kills_to_win = 0;
    (settings.sync, settings.delay_ticks) = (sync, delay);
    settings.late = if sync == SyncMode::Lockstep { Late::Wait } else { Late::Merge };
    let header = Header::of::<Arena>(&setup, Start::new(1, TICK_RATE).with_players(2))
        .with_ticks_per_turn(1)
        .with_limit_seconds(MINUTES * 60);
    let player = |node: tercio::lab::NodeId| {
        let mut bot = None;
        Typed::<Arena>::new(node.index() as u64, move |runner, hand| {
            let bot = bot.get_or_insert_with(|| Bot::new(hand.seat(), 1));
            let (stick, command) =
                bot.play(runner.ticks(), runner.state().fighters(), runner.setup());
            hand.input(stick);
            command.into_iter().for_each(|command| hand.command(command));
        })
    };
    let mut lab =
        Lab::new(MatchConfig::new(header, settings), Hosting::Relay, player).expect("it is sound");
    let steady = LinkSpec::default().with_delay(Duration::from_millis(10));
    let nodes = [link, steady].map(|link| lab.add(NodeSpec::player(link)));
    lab.run_to_end(Duration::from_secs(MINUTES * 600)).expect("the match ends in agreement");
    nodes.map(|node| lab.peer(node).expect("it has started").report())
}
