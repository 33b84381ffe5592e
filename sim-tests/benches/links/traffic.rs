//! UDP payload under a recorded stream of commands, as the forwarder counts it.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tercio::math::Dice;
use tercio::net::Event;
use tercio::relay::Relay;

use crate::forwarder::{Forwarder, Weather};
use crate::{CLEAN, at_once, join, serve};

/// The recording is cut into this many matches, which play side by side.
const SLICES: u64 = 16;

/// When a command is given, in milliseconds, and its size.
type Commands = Vec<(u64, usize)>;

/// `file` has the columns `time_ms,player,bytes`.
pub fn measure(relay: &Relay, file: &str, delay_ms: u32) {
    let mut players = BTreeMap::<u64, Commands>::new();
    for row in std::fs::read_to_string(file).unwrap().lines().skip(1) {
        let cells: Vec<u64> = row.split(',').take(3).map(|cell| cell.parse().unwrap()).collect();
        players.entry(cells[1]).or_default().push((cells[0], cells[2] as usize));
    }
    let slice_ms = players.values().flatten().map(|(ms, _)| ms + 1).max().unwrap().div_ceil(SLICES);
    let seats =
        players.values().flat_map(|commands| (0..SLICES).map(move |slice| (commands, slice)));
    let rates = at_once(seats, |(commands, slice)| {
        let own = commands
            .iter()
            .filter(|(ms, _)| ms / slice_ms == slice)
            .map(|(ms, size)| (ms % slice_ms, *size));
        let link = Forwarder::to(relay.address(), Weather { delay_ms, ..CLEAN });
        play(
            relay,
            &link,
            &format!("{file} {delay_ms} {slice}"),
            players.len() as u16,
            own.collect(),
            slice_ms,
        )
    });
    let busiest = |direction: usize| {
        let means = rates
            .chunks(SLICES as usize)
            .map(|slices| slices.iter().map(|rate| rate[direction]).sum::<u64>() / SLICES);
        means.max().unwrap()
    };
    println!(
        "{file}, delay={delay_ms}: the busiest of {} players needs {} B/s up and {} B/s down",
        players.len(),
        busiest(0),
        busiest(1)
    );
}

/// Gives the commands, of random bytes, and returns the mean bytes a second up and down.
fn play(
    relay: &Relay,
    link: &Forwarder,
    name: &str,
    players: u16,
    commands: Commands,
    length_ms: u64,
) -> [u64; 2] {
    let bytes = || link.gauges.bytes.each_ref().map(|count| count.load(Relaxed));
    let mut peer = join(link.address, relay.fingerprint(), name, players);
    while !std::iter::from_fn(|| peer.poll_event()).any(|event| event == Event::Started) {
        serve(&mut peer, Duration::from_millis(100));
    }
    let (began, before, mut dice) =
        (Instant::now(), bytes(), Dice::new(length_ms, commands.len() as u64));
    let play_until = |peer: &mut _, ms| {
        while let Some(left) = Duration::from_millis(ms).checked_sub(began.elapsed()) {
            serve(peer, left);
        }
    };
    for &(ms, size) in &commands {
        play_until(&mut peer, ms);
        peer.submit((0..size).map(|_| dice.next_u32() as u8).collect()).unwrap();
    }
    play_until(&mut peer, length_ms);
    let after = bytes();
    play_until(&mut peer, length_ms + 1000);
    assert_eq!(peer.report().commands_executed, commands.len() as u64);
    [0, 1].map(|direction| (after[direction] - before[direction]) * 1000 / length_ms)
}
