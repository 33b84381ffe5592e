//! Prints Tercio's speed beside its peers', all measured in this one run.
//!
//! `cargo bench -p tercio-sim-tests --bench speed -- [ROW...]` runs the named rows, or all of them.
//! Rows that need the Moving AI maps read them from the folder in `TERCIO_MAPS`, and
//! are left out if it is not there.

mod battles;
mod cliffs;
mod crowd_peer;
mod memory;
mod paths;
mod recording;
mod timing;
mod verifying;
mod workloads;

use std::path::PathBuf;

use tercio::rts::{Map, TICK_RATE};
use timing::Timing;

/// What the rows share.
struct Report {
    maps: PathBuf,
    /// Nanoseconds per unit and tick in the standard battle at 10,000 units.
    standard: f64,
    breakdowns: Vec<(String, Vec<(String, f64)>)>,
}

type Row = (&'static str, fn(&mut Report));

const ROWS: &[Row] = &[
    ("peer", Report::peer),
    ("scale", |report| report.scale(100_000, 3)),
    ("million", Report::million),
    ("threads", Report::threads),
    ("crossing", Report::crossing),
    ("crush", |report| report.against_standard("Crush", &Timing::best_of(3, workloads::crush))),
    ("idle", Report::idle),
    ("wide", Report::wide),
    ("mixed", Report::mixed),
    ("fog", Report::fog),
    ("cliffs", |_| cliffs::report()),
    ("paths", Report::paths),
    ("placing", Report::placing),
    ("cloning", Report::cloning),
    ("verifying", Report::verifying),
    ("seeking", Report::seeking),
    ("recording", Report::recording),
    ("memory", Report::memory),
];

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names: Vec<&str> = ROWS.iter().map(|row| row.0).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no row {unknown:?}; choose from {}", names.join(", "));
        std::process::exit(2);
    }
    let standard = Timing::best_of(5, || workloads::battle(10_000, 1));
    let mut report = Report {
        maps: std::env::var_os("TERCIO_MAPS").unwrap_or("maps".into()).into(),
        standard: standard.cost(),
        breakdowns: vec![("Standard".to_owned(), standard.breakdown())],
    };
    println!("| Work | Tercio | Beside | Ratio |\n|---|---|---|---|");
    for (name, row) in ROWS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            row(&mut report);
        }
    }
    report.print_breakdowns();
}

fn compare(work: &str, ours: String, beside: String, ratio: f64) {
    println!("| {work} | {ours} | {beside} | {ratio:.2} |");
}

fn state(work: &str, ours: &str) {
    println!("| {work} | {ours} | | |");
}

fn left_out(work: &str) {
    state(work, "not run: the maps are missing");
}

impl Report {
    fn map(&self, name: &str) -> Option<Map> {
        Map::parse(name, &std::fs::read(self.maps.join(name).with_extension("map")).ok()?).ok()
    }

    fn peer(&mut self) {
        let peer = (0..3).map(|_| crowd_peer::measure()).fold(f64::MAX, f64::min);
        let ours = format!("{:.1} ns", self.standard);
        compare(
            "Standard battle, 10,000 units",
            ours,
            format!("dodgy_2d {peer:.0} ns"),
            peer / self.standard,
        );
    }

    fn against_standard(&mut self, work: &str, timing: &Timing) {
        let (ours, beside) =
            (format!("{:.1} ns", timing.cost()), format!("standard {:.1} ns", self.standard));
        compare(work, ours, beside, timing.cost() / self.standard);
        self.breakdowns.push((work.to_owned(), timing.breakdown()));
    }

    fn scale(&mut self, units: u32, runs: usize) {
        self.against_standard(
            &format!("{units} units"),
            &Timing::best_of(runs, || workloads::battle(units, 1)),
        );
    }

    fn million(&mut self) {
        self.scale(1_000_000, 1);
        let timing = workloads::battle(1_000_000, 2);
        let (seconds, ticks) = (timing.total().as_secs_f64(), timing.ticks.len() as f64);
        let played = ticks / f64::from(TICK_RATE);
        compare(
            "A million units on two threads",
            format!("{seconds:.1} s"),
            format!("real time {played:.0} s"),
            played / seconds,
        );
        let (worst_ms, mean_ms) = (timing.worst().as_secs_f64() * 1e3, seconds * 1e3 / ticks);
        compare(
            "Its worst tick",
            format!("{worst_ms:.0} ms"),
            format!("mean {mean_ms:.0} ms"),
            worst_ms / mean_ms,
        );
    }

    fn idle(&mut self) {
        for (work, walkers) in
            [("Idle", 0), ("Idle, one walking", 1), ("Idle, a tenth walking", 1_000)]
        {
            self.against_standard(work, &Timing::best_of(3, || workloads::idle(walkers)));
        }
        self.against_standard(
            "Idle, every tenth walking",
            &Timing::best_of(3, workloads::scattered),
        );
    }

    fn wide(&mut self) {
        let [none, one] =
            [0, 1].map(|count| Timing::best_of(5, || battles::with_giants(count)).cost());
        compare(
            "One unit of radius 2",
            format!("{one:.1} ns"),
            format!("none {none:.1} ns"),
            one / none,
        );
    }

    fn mixed(&mut self) {
        let runs = (0..3).filter_map(|_| battles::mixed());
        match runs.min_by_key(Timing::total) {
            Some(timing) => self.against_standard("Mixed armies", &timing),
            None => state("Mixed armies", "not run: the rules lack a faction"),
        }
    }

    fn fog(&mut self) {
        let Some(map) = self.map("losttemple") else { return left_out("16 teams") };
        self.against_standard("16 teams", &Timing::best_of(3, || workloads::crossing(&map, 16)));
    }

    fn threads(&mut self) {
        let [one, two] =
            [1, 2].map(|threads| Timing::best_of(3, || workloads::battle(100_000, threads)));
        assert_eq!(one.hash, two.hash, "threads changed the result");
        let [one_ms, two_ms] = [&one, &two].map(|timing| timing.total().as_secs_f64() * 1e3);
        compare(
            "Two threads, same hash",
            format!("{two_ms:.0} ms"),
            format!("one thread {one_ms:.0} ms"),
            one_ms / two_ms,
        );
        self.breakdowns.push(("Two threads".to_owned(), two.breakdown()));
        // Two battles that share nothing show what this machine's second core is worth.
        let apart = |_| {
            let battle = || workloads::battle(100_000, 1).total();
            std::thread::scope(|scope| {
                [scope.spawn(battle), scope.spawn(battle)]
                    .map(|it| it.join().expect("a battle ran"))
            })
        };
        let each_ms =
            (0..2).map(apart).map(|[a, b]| (a + b).as_secs_f64() * 500.0).fold(f64::MAX, f64::min);
        compare(
            "The machine's limit: two separate battles",
            format!("{each_ms:.0} ms each"),
            format!("one alone {one_ms:.0} ms"),
            2.0 * one_ms / each_ms,
        );
    }

    fn crossing(&mut self) {
        for name in ["TheFrozenSea", "losttemple"] {
            let Some(map) = self.map(name) else { return left_out("Crossing") };
            let timing = Timing::best_of(3, || workloads::crossing(&map, 1));
            self.against_standard(name, &timing);
            let worst_ms = timing.worst().as_secs_f64() * 1e3;
            let (ratio, work) = (timing.worst_over_median(), format!("{name}, worst tick"));
            compare(
                &work,
                format!("{worst_ms:.2} ms"),
                format!("median {:.2} ms", worst_ms / ratio),
                ratio,
            );
        }
    }

    fn paths(&mut self) {
        for (game, names) in [("Warcraft III", paths::WARCRAFT), ("StarCraft", paths::STARCRAFT)] {
            let Some(times) = paths::measure(&self.maps, names, 4) else {
                return left_out("Paths");
            };
            let ours = format!(
                "{:.1} µs; {:.0} ms to prepare; {:.1} µs unprepared",
                times.exact_us, times.prepare_ms, times.route_us
            );
            let peer = format!("grid_pathfinding {:.0} µs", times.peer_us);
            compare(&format!("Exact paths, {game}"), ours, peer, times.peer_us / times.exact_us);
        }
    }

    fn placing(&mut self) {
        let [small, large] = [256, 4096]
            .map(|side| (0..3).map(|_| workloads::placing(side)).fold(f64::MAX, f64::min));
        compare(
            "Placing a building, 4,096 a side",
            format!("{large:.1} µs"),
            format!("256 a side {small:.1} µs"),
            large / small,
        );
    }

    fn cloning(&mut self) {
        let [near, other, copy] = memory::cloning(10_000);
        for (work, clone) in
            [("Cloning 10,000 units, two turns apart", near), ("Cloning another match", other)]
        {
            compare(
                work,
                format!("{clone:.1} µs"),
                format!("plain copy {copy:.1} µs"),
                clone / copy,
            );
        }
    }

    fn verifying(&mut self) {
        let Some(map) = self.map("losttemple") else { return left_out("Verifying") };
        let speed = verifying::measure(&map);
        compare(
            "Verifying 20 minutes of two bots",
            format!("{:.0} ms", 1.2e6 / speed),
            "real time".to_owned(),
            speed,
        );
    }

    fn seeking(&mut self) {
        let Some(map) = self.map("losttemple") else { return left_out("Seeking") };
        let (seek, verify) = verifying::seeking(&map);
        compare(
            "Seeking in 30 minutes",
            format!("{seek:.1} ms"),
            format!("verifying {verify:.0} ms"),
            verify / seek,
        );
    }

    fn recording(&mut self) {
        let [short, long] = [6, 60].map(recording::Costs::of);
        let kb_a_minute = (long.file_bytes - short.file_bytes) as f64 / 54e3;
        state("A minute of replay, two busy players", &format!("{kb_a_minute:.1} kB"));
        compare(
            "Verifying 60 minutes",
            format!("{:.0} ms", long.verifying_ms),
            format!("6 minutes {:.0} ms", short.verifying_ms),
            long.verifying_ms / short.verifying_ms,
        );
        let [short, long] = [short, long].map(|costs| costs.verifying_heap_bytes as f64 / 1e3);
        compare(
            "Heap while verifying 60 minutes",
            format!("{long:.0} kB"),
            format!("6 minutes {short:.0} kB"),
            long / short,
        );
    }

    fn memory(&mut self) {
        let (bytes, allocations) = memory::footprint(100_000);
        state("Memory a unit, 100,000 units", &format!("{bytes:.0} bytes"));
        state("Allocations in 200 steady ticks", &allocations.to_string());
    }

    fn print_breakdowns(&self) {
        let phases: Vec<&str> =
            self.breakdowns[0].1.iter().map(|(name, _)| name.as_str()).collect();
        println!(
            "\n| ns per unit and tick | {} |\n|---|{}",
            phases.join(" | "),
            "---|".repeat(phases.len())
        );
        for (work, costs) in &self.breakdowns {
            let costs: Vec<String> = costs.iter().map(|(_, cost)| format!("{cost:.1}")).collect();
            println!("| {work} | {} |", costs.join(" | "));
        }
    }
}
