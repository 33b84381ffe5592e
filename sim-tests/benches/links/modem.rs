//! Two bots with 50,000 soldiers each. One peer runs both, over a link of 28.8 kbit/s.

use std::time::Duration;

use tercio::net::{Client, Event, MatchConfig, Options, Settings};
use tercio::relay::Relay;
use tercio::rts::{Bot, Map, Rts, Rules, Setup, StandardBot, TICK_RATE};
use tercio::{Header, Occupant, Seat, SeatId, Start};

use crate::CLEAN;
use crate::forwarder::{Forwarder, Weather};

const SECONDS: u64 = 40;

pub fn measure(relay: &Relay) {
    let link = Forwarder::to(relay.address(), Weather { bits_per_second: Some(28_800), ..CLEAN });
    let options = Options::new("modem").creating(config());
    let mut client =
        Client::<Rts>::join(&link.address.to_string(), relay.fingerprint(), options).unwrap();
    let (mut bots, mut commands) =
        ([StandardBot::new(1), StandardBot::new(2)], [Vec::new(), Vec::new()]);
    let mut before = None;
    while client.peer().ending().is_none() {
        client.peer().wait(Duration::from_millis(50));
        client.update_with(|runner| {
            for seat in [0, 1] {
                bots[seat].think(&runner.state().view(SeatId(seat as u16)), &mut commands[seat]);
            }
        });
        client.drain_events().for_each(drop);
        commands[0].drain(..).for_each(|command| drop(client.send(&command)));
        commands[1].drain(..).for_each(|command| drop(client.send_for(SeatId(1), &command)));
        if client.peer_mut().poll_event() == Some(Event::Started) {
            before = Some(client.peer().report());
        }
    }
    let (before, after) = (before.unwrap(), client.peer().report());
    assert_eq!(after.turns, SECONDS * 10);
    println!(
        "50,000 a side at 28.8 kbit/s: {} B/s up, {} B/s down, {} commands, median latency {} ms, stalled {} ms",
        (after.bytes_up - before.bytes_up) / SECONDS,
        (after.bytes_down - before.bytes_down) / SECONDS,
        after.commands_executed,
        after.latency_p50_ms.unwrap_or(0),
        after.stall_ms,
    );
}

fn config() -> MatchConfig {
    let setup = Setup::new(Map::open(1024, 1024).prepared(2, 1).unwrap(), Rules::built_in());
    let seats = [Seat::new("West", 0), Seat::new("East", 1).with_occupant(Occupant::Bot)];
    let header =
        Header::of::<Rts>(&setup.with_army(50_000), Start::new(1, TICK_RATE).with_seats(seats));
    MatchConfig::new(header.with_limit_seconds(SECONDS), Settings::default())
}
