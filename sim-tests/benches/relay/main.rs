//! A relay's CPU and memory beside a bare quinn server that passes the same messages. Linux only.
//!
//! `cargo bench -p tercio-sim-tests --bench relay -- [compare | soak] [MATCHES] [SECONDS]`

mod bare;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tercio::net::Fingerprint;
use tercio::relay::{Config, Load, LoadProgress, LoadReport, Relay};

const PLAYERS: u16 = 8;
const TURNS_PER_SECOND: f64 = 10.0;
const SOAK_MATCH_SECONDS: u32 = 30;

fn main() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let number =
        |index: usize, default| args.get(index).map_or(default, |arg| arg.parse().unwrap());
    match args.first().map_or("compare", String::as_str) {
        "compare" => compare(number(1, 125), number(2, 10)),
        "soak" => soak(number(1, 125), number(2, 600)),
        "serve-relay" => serve_relay(),
        "serve-bare" => bare::serve(),
        other => panic!("{other} is neither compare nor soak"),
    }
}

fn compare(matches: u32, seconds: u32) {
    let players = matches * u32::from(PLAYERS);
    let relay = Server::start("serve-relay");
    let (ours, report) = relay.load(matches, seconds);
    let threads = relay.busiest_threads();
    drop(relay);
    let server = Server::start("serve-bare");
    let mut theirs = Meter::on(&server);
    bare::load(&server.address, &server.key, players, seconds, || theirs.sample());

    println!("{players} players      CPU per player and turn   memory per player");
    for (name, meter) in [("relay", &ours), ("bare quinn", &theirs)] {
        println!(
            "{name:<17} {:>20.1} us {:>16.1} kB",
            meter.micros(players),
            meter.added_kb() / f64::from(players)
        );
    }
    println!("ratio {:.2}", ours.micros(players) / theirs.micros(players));
    println!("{} dropped; p99 lateness {} ms", report.dropped, report.turn_late_p99_ms);
    println!("the relay's busiest threads, in percent of its CPU: {threads:.0?}");
}

/// Rounds of matches come and go, and the relay's memory at the height of each is printed.
fn soak(matches: u32, seconds: u32) {
    let (relay, began) = (Server::start("serve-relay"), Instant::now());
    while began.elapsed() < Duration::from_secs(seconds.into()) {
        let (meter, report) = relay.load(matches, SOAK_MATCH_SECONDS);
        println!(
            "{:>4} s: {:.1} MB, {} dropped",
            began.elapsed().as_secs(),
            meter.peak_kb / 1000.0,
            report.dropped
        );
    }
}

/// Serves until standard input closes.
fn serve_relay() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::default();
    (config.listen, config.data) = ("127.0.0.1:0".into(), folder.path().into());
    config.limits.connections_per_address = config.limits.connections;
    (config.limits.load_percent, config.limits.memory_bytes) = (100, u64::MAX);
    let relay = Relay::builder(config).start().unwrap();
    println!("{} {}", relay.address(), relay.fingerprint());
    std::io::stdin().lines().for_each(drop);
}

/// A server in a process of its own, so that its costs can be read from the system.
struct Server {
    child: Child,
    address: String,
    key: String,
}

impl Server {
    fn start(role: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut child =
            command.arg(role).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (address, key) = line.split_once(' ').unwrap();
        Self { child, address: address.into(), key: key.into() }
    }

    fn load(&self, matches: u32, seconds: u32) -> (Meter, LoadReport) {
        let (mut meter, key) = (Meter::on(self), self.key.parse::<Fingerprint>().unwrap());
        // The last seconds are left out, because the first matches are ending by then.
        let report = Load::new(matches, PLAYERS, seconds + 2).run(&self.address, key, |progress| {
            if progress == LoadProgress::Second && meter.cpu.len() <= seconds as usize {
                meter.sample();
            }
        });
        (meter, report.unwrap())
    }

    fn busiest_threads(&self) -> Vec<f64> {
        let folder = PathBuf::from(format!("/proc/{}", self.child.id()));
        let threads = std::fs::read_dir(folder.join("task")).unwrap();
        let mut seconds: Vec<_> = threads.filter_map(|it| cpu_seconds(&it.ok()?.path())).collect();
        seconds.sort_by(|a, b| b.total_cmp(a));
        seconds.iter().take(4).map(|it| 100.0 * it / cpu_seconds(&folder).unwrap()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

/// Samples of one process.
struct Meter {
    folder: String,
    idle_kb: f64,
    peak_kb: f64,
    /// CPU seconds of all its threads.
    cpu: Vec<(Instant, f64)>,
}

impl Meter {
    fn on(server: &Server) -> Self {
        let folder = format!("/proc/{}", server.child.id());
        Self { idle_kb: resident_kb(&folder), folder, peak_kb: 0.0, cpu: Vec::new() }
    }

    fn sample(&mut self) {
        self.cpu.push((Instant::now(), cpu_seconds(self.folder.as_ref()).unwrap()));
        self.peak_kb = self.peak_kb.max(resident_kb(&self.folder));
    }

    fn micros(&self, players: u32) -> f64 {
        let ((began, first), (ended, last)) = (self.cpu[0], self.cpu[self.cpu.len() - 1]);
        (last - first) * 1e6
            / ((ended - began).as_secs_f64() * TURNS_PER_SECOND * f64::from(players))
    }

    fn added_kb(&self) -> f64 {
        self.peak_kb - self.idle_kb
    }
}

fn cpu_seconds(folder: &Path) -> Option<f64> {
    let stat = std::fs::read_to_string(folder.join("stat")).ok()?;
    let user_and_system = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
    user_and_system.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}

fn resident_kb(folder: &str) -> f64 {
    let status = std::fs::read_to_string(format!("{folder}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1.024
}
