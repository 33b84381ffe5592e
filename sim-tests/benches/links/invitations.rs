//! How long an invitation takes to lead to the lobby, and what forwarding adds to a round trip.

use std::time::{Duration, Instant};

use tercio::net::{Event, Invitation, Options, Peer, Request, Route};
use tercio::relay::Relay;

use crate::forwarder::{Forwarder, Weather};
use crate::{CLEAN, GAME, config, join};

const JOINS: usize = 9;
const ROUND_TRIPS: usize = 200;
/// Keeps the chat within the limit on requests.
const CHAT_INTERVAL: Duration = Duration::from_millis(110);

pub fn measure(relay: &Relay) {
    println!("{:<58}{:>10}{:>10}", "milliseconds", "median", "worst");
    for (what, delay_ms) in
        [("80 ms from the host", 20), ("80 ms from the relay, as is the host", 40)]
    {
        let times = (0..JOINS).map(|_| {
            let link = Forwarder::to(relay.address(), Weather { delay_ms, ..CLEAN });
            time_to_lobby(&host(
                Options::new("m").via(link.address.to_string(), relay.fingerprint()),
            ))
        });
        report(&format!("to the lobby, {what}"), times);
    }
    let times = (0..JOINS).map(|number| {
        let link = Forwarder::to(relay.address(), CLEAN);
        let mut first = join(link.address, relay.fingerprint(), &format!("lobby {number}"), 3);
        until(&mut first, |event| matches!(event, Event::Lobby(_)));
        time_to_lobby(&first)
    });
    report("to a relay's own lobby, 80 ms away", times);

    let via = Options::new("m").via(relay.address().to_string(), relay.fingerprint());
    for (route, options) in
        [(Route::Direct, Options::new("m")), (Route::Forwarded, via.hiding_address())]
    {
        let host = host(options);
        let mut guest = guest(&host.invitation().unwrap());
        until(&mut guest, |event| *event == Event::Route(route));
        report(
            &format!("a round trip on loopback, {route:?}"),
            (0..ROUND_TRIPS).map(|_| chat(&mut guest)),
        );
    }
}

fn host(options: Options) -> Peer {
    Peer::host(GAME, "127.0.0.1:0", config(3), options).unwrap()
}

fn guest(invitation: &Invitation) -> Peer {
    Peer::join_by(GAME, invitation, Options::new("")).unwrap()
}

fn time_to_lobby(inviter: &Peer) -> Duration {
    let began = Instant::now();
    let mut guest = guest(&inviter.invitation().unwrap());
    until(&mut guest, |event| matches!(event, Event::Lobby(_)));
    began.elapsed()
}

/// In the lobby, the host sends a line of chat back at once.
fn chat(guest: &mut Peer) -> Duration {
    std::thread::sleep(CHAT_INTERVAL);
    let began = Instant::now();
    guest.request(Request::Chat("hola".into()));
    until(guest, |event| matches!(event, Event::Chat { .. }));
    began.elapsed()
}

fn until(peer: &mut Peer, is_awaited: impl Fn(&Event) -> bool) {
    while !std::iter::from_fn(|| peer.poll_event()).any(|event| is_awaited(&event)) {
        assert_eq!(peer.ending(), None);
        peer.wait(Duration::from_secs(1));
    }
}

fn report(what: &str, times: impl Iterator<Item = Duration>) {
    let mut times: Vec<_> = times.map(|time| time.as_secs_f64() * 1e3).collect();
    times.sort_by(f64::total_cmp);
    println!("{what:<58}{:>10.2}{:>10.2}", times[times.len() / 2], times[times.len() - 1]);
}
