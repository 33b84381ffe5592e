//! Whole matches that earlier releases played, with today's code in the place of either side.
//!
//! A recording's first line holds the match and what must come of it. Each other line is a packet:
//! microseconds, the player, `up` or `down`, `message` or `datagram`, and the bytes.

use serde_json::{Value, json};
use tercio_core::{EndReason, Entry, Game, Outcome, StateHash, Turn};

use super::samples::{self, assert_covers, bytes, typed};
use crate::*;

const FRAME_MICROS: u64 = 10_000;
/// A replay goes on for at most this long.
const END_MICROS: u64 = 20_000_000;

fn recordings() -> Vec<Vec<Value>> {
    let names = ["wire/lockstep.jsonl", "wire/rollback.jsonl"];
    names.into_iter().flat_map(samples::paths).map(|path| samples::read(&path)).collect()
}

/// Calls `frame` at each frame's time, with the players' packets of one direction that are due.
fn replay(
    packets: &[Value],
    direction: &str,
    mut frame: impl FnMut(Time, Vec<(u64, ConnEvent<'_>)>),
) {
    let mut packets = packets.iter().filter(|packet| packet[2] == direction).peekable();
    for now in (0..END_MICROS).step_by(FRAME_MICROS as usize) {
        let due = std::iter::from_fn(|| packets.next_if(|it| typed::<u64>(&it[0]) <= now));
        let due: Vec<_> = due.map(|packet| (packet, bytes(&packet[4]))).collect();
        let events = due.iter().map(|(packet, bytes)| match packet[3] == "message" {
            true => (typed(&packet[1]), ConnEvent::Message(bytes)),
            false => (typed(&packet[1]), ConnEvent::Datagram(bytes)),
        });
        frame(Time::from_micros(now), events.collect());
    }
}

/// Runs a game whose state is its turns, and whose hash is that of their commands.
fn play(peer: &mut Peer, now: Time, turns: &mut Vec<Turn>) {
    while let Some(step) = peer.poll_step(now) {
        let answer = match step {
            Step::Start(_) => Answer::Done,
            Step::Turn { turn, .. } => {
                turns.push(turn);
                continue;
            }
            Step::Hash => {
                let commands = turns.iter().flat_map(Turn::commands).map(|it| it.bytes());
                Answer::Hash(StateHash::of_bytes(&commands.collect::<Vec<_>>().concat()))
            }
            Step::Finish => Answer::Outcome(Outcome::default().ended(EndReason::TimeLimit)),
            _ => continue,
        };
        peer.answer(now, answer);
    }
}

/// What each of two players gave and said, and the result.
fn story(turns: &[Turn], verdict: &Verdict) -> Value {
    let mut seats = [Vec::new(), Vec::new()];
    let mut chat = Vec::new();
    for entry in turns.iter().flat_map(Turn::entries) {
        match entry {
            Entry::Command(it) => seats[it.seat().index()].push(json!({ "command": it.bytes() })),
            Entry::Input { envelope: it, .. } => {
                seats[it.seat().index()].push(json!({ "input": it.bytes() }));
            }
            Entry::Chat(seat, text) => chat.push(json!([seat, text])),
            _ => {}
        }
    }
    json!({ "seats": seats, "chat": chat, "verdict": verdict })
}

#[test]
fn a_host_admits_the_players_of_a_frozen_match_and_seals_their_commands() {
    for recording in recordings() {
        let config = typed(&recording[0]["config"]);
        let mut host = Host::new(Time::default(), config, HostOptions::new([7; 16])).unwrap();
        for player in [0, 1] {
            let remote = Remote::new(PeerId([player; 32]), "there");
            host.handle(Time::default(), ConnId(player.into()), ConnEvent::Accepted(remote));
        }
        replay(&recording[1..], "up", |now, events| {
            events.into_iter().for_each(|(player, event)| host.handle(now, ConnId(player), event));
            host.handle_timeout(now);
        });
        let records = std::iter::from_fn(|| host.poll_record());
        let turns: Vec<_> = records
            .filter_map(|it| if let Record::Turn(turn) = it { Some(turn) } else { None })
            .collect();
        assert_covers(&story(&turns, host.verdict().unwrap()), &recording[0]["story"]);
    }
}

#[test]
fn a_peer_follows_the_host_of_a_frozen_match_to_its_end() {
    for recording in recordings() {
        let options = PeerOptions::new(Game::new("tally", 1), PeerId([0; 32]), 1);
        let (mut peer, mut turns) = (Peer::join(Time::default(), options), Vec::new());
        let Some(Action::Dial(conn, _)) = peer.poll_action() else { panic!("no dial") };
        peer.handle(Time::default(), conn, ConnEvent::Connected);
        replay(&recording[1..], "down", |now, events| {
            let own = events.into_iter().filter(|(player, _)| *player == 0);
            own.for_each(|(_, event)| peer.handle(now, conn, event));
            peer.handle_timeout(now);
            play(&mut peer, now, &mut turns);
        });
        let Some(Ending::Finished(verdict)) = peer.ending() else { panic!("{:?}", peer.ending()) };
        assert_covers(&story(&turns, verdict), &recording[0]["story"]);
        assert_eq!(peer.report().final_hash, verdict.final_hash());
    }
}
