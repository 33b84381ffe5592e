//! Real QUIC through a UDP forwarder, in real time: invitations, outages, traffic, and state sync.
//!
//! `cargo bench -p tercio-sim-tests --bench links -- [invitations] [outages] [modem] [state] [COMMANDS.csv...]`

#[path = "../../../apps/cli/tests/cli/forwarder.rs"]
mod forwarder;
mod invitations;
mod modem;
mod outages;
mod state;
mod traffic;

use std::net::SocketAddr;
use std::time::Duration;

use tercio::net::{Answer, Fingerprint, MatchConfig, Options, Peer, Settings, Step};
use tercio::relay::{Config, Relay};
use tercio::sync::StateSync;
use tercio::{Game, Header, Outcome, Start, StateHash};

use crate::forwarder::Weather;

const GAME: Game = Game::new("bytes", 1);
const CLEAN: Weather =
    Weather { loss_percent: 0, delay_ms: 40, jitter_ms: 0, bits_per_second: None };

fn main() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let wants = |part: &str| args.is_empty() || args.iter().any(|arg| arg == part);
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::default();
    (config.listen, config.data) = ("127.0.0.1:0".into(), folder.path().into());
    let counters = StateSync::<state::Counters>::new();
    let relay = Relay::builder(config).with_state_sync(counters).start().unwrap();
    if wants("invitations") {
        invitations::measure(&relay);
    }
    if wants("outages") {
        outages::measure(&relay);
    }
    if wants("modem") {
        modem::measure(&relay);
    }
    if wants("state") {
        state::measure(&relay);
    }
    for file in args.iter().filter(|arg| arg.ends_with(".csv")) {
        at_once([40, 2], |delay_ms| traffic::measure(&relay, file, delay_ms));
    }
}

fn config(players: u16) -> MatchConfig {
    MatchConfig::new(
        Header::new(GAME.name(), Start::new(1, 20).with_players(players), Vec::new()),
        Settings::default(),
    )
}

fn join(address: SocketAddr, key: Fingerprint, name: &str, players: u16) -> Peer {
    Peer::join(GAME, &address.to_string(), key, Options::new(name).creating(config(players)))
        .unwrap()
}

/// Plays a game with no state, after waiting up to `limit` for something to do.
fn serve(peer: &mut Peer, limit: Duration) {
    peer.wait(limit);
    assert_eq!(peer.ending(), None);
    while let Some(step) = peer.poll_step() {
        let answer = match step {
            Step::Start(_) | Step::Load(_) => Answer::Done,
            Step::Hash => Answer::Hash(StateHash::default()),
            Step::Save => Answer::Snapshot(Vec::new()),
            Step::Finish => Answer::Outcome(Outcome::default()),
            _ => continue,
        };
        peer.answer(answer);
    }
}

/// Runs `work` on a thread for each item.
fn at_once<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
