//! UDP payload under a recorded stream of commands, as the forwarder counts it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tercio::lab::CommandTrace;
use tercio::math::Dice;
use tercio::net::Event;
use tercio::relay::Relay;
use tercio::{SeatId, decode_text};

use crate::forwarder::{Forwarder, Weather};
use crate::{CLEAN, at_once, join, serve};

/// The recording is cut into this many matches, which play side by side.
const SLICES: u64 = 16;

/// When a command is given, in milliseconds, and its size.
type Commands = Vec<(u64, usize)>;

/// `file` has the columns `time_ms,player,bytes`.
pub fn measure(relay: &Relay, file: &str, delay_ms: u32) {
    let trace = CommandTrace::parse(&decode_text(&std::fs::read(file).unwrap()).unwrap()).unwrap();
    let in_ms = |(time, size): &(Duration, usize)| (time.as_millis() as u64, *size);
    let of_seat = |seat| trace.commands(SeatId(seat)).iter().map(in_ms).collect();
    let players: Vec<Commands> = (0..trace.players()).map(of_seat).collect();
    let slice_ms = players.iter().flatten().map(|(ms, _)| ms + 1).max().unwrap().div_ceil(SLICES);
    let seats = players.iter().flat_map(|commands| (0..SLICES).map(move |slice| (commands, slice)));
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
