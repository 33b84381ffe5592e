//! How long after an outage a player is current again.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tercio::net::{Options, Peer};
use tercio::relay::Relay;

use crate::forwarder::Forwarder;
use crate::{CLEAN, GAME, at_once, config, join, serve};

const FRAME: Duration = Duration::from_millis(16);
/// Each length is tried this many times, longer by a fraction of a second, to end at every phase of the retries.
const PHASES: u32 = 5;

pub fn measure(relay: &Relay) {
    let lengths = [3, 6, 11, 17, 24];
    let cases = lengths.iter().flat_map(|&seconds| (1..=PHASES).map(move |phase| (seconds, phase)));
    let times = at_once(
        cases.flat_map(|case| [(case, false), (case, true)]),
        |((seconds, phase), is_hosted)| {
            let outage = Duration::from_secs(seconds) + Duration::from_secs(1) * phase / PHASES;
            recovery(relay, outage, is_hosted)
        },
    );
    println!("outage, s   current again after, s: median   worst");
    for (seconds, times) in lengths.iter().zip(times.chunks(2 * PHASES as usize)) {
        let mut times: Vec<_> = times.iter().map(Duration::as_secs_f64).collect();
        times.sort_by(f64::total_cmp);
        println!(
            "{seconds:>3} to {:<2} {:>32.2} {:>7.2}",
            seconds + 1,
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}

/// A player is current when it says so, and is within 300 ms of one whose link was never cut.
fn recovery(relay: &Relay, outage: Duration, is_hosted: bool) -> Duration {
    let name = format!("outage {outage:?}");
    let (steady, address, key) = if is_hosted {
        let host = Peer::host(GAME, "127.0.0.1:0", config(2), Options::new(&name)).unwrap();
        let (address, key) = (host.address(), host.fingerprint());
        (host, address, key)
    } else {
        (join(relay.address(), relay.fingerprint(), &name, 2), relay.address(), relay.fingerprint())
    };
    let link = Forwarder::to(address, CLEAN);
    let mut peers = [steady, join(link.address, key, &name, 2)];
    let mut play_until = |is_done: &dyn Fn(&[Peer; 2]) -> bool| {
        let began = Instant::now();
        while !is_done(&peers) {
            std::thread::sleep(FRAME);
            for peer in &mut peers {
                serve(peer, Duration::ZERO);
                if peer.report().commands_sent < began.elapsed().as_secs() * 5 {
                    let _ = peer.submit(vec![0; 12]);
                }
            }
        }
        began.elapsed()
    };
    play_until(&|peers| peers[1].report().turns >= 30);
    link.gauges.is_cut.store(true, Relaxed);
    let cut = Instant::now();
    play_until(&|_| cut.elapsed() >= outage);
    link.gauges.is_cut.store(false, Relaxed);
    play_until(&|[steady, shaky]| {
        shaky.is_current() && shaky.report().turns + 3 >= steady.report().turns
    })
}
