//! Greetings and welcomes that are not what this release sends.

use serde_json::{Value, json};
use tercio_core::{Entry, Game, Header, LeaveReason, SeatId, Start, encode, encode_named};

use crate::wire::Message;
use crate::*;

const NOW: Time = Time::from_micros(0);
const WELCOME: u8 = 2;

fn typed<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn config() -> MatchConfig {
    let header = Header::new("tally", Start::new(7, 10).with_players(2), Vec::new());
    MatchConfig::new(header, Settings::default())
}

fn first_reply(greeting: &Message) -> Message {
    let mut host = Host::new(NOW, config(), HostOptions::new([1; 16])).unwrap();
    host.handle(NOW, ConnId(1), ConnEvent::Accepted(Remote::new(PeerId([1; 32]), "there")));
    host.handle(NOW, ConnId(1), ConnEvent::Message(&encode(greeting)));
    let Some(Action::Message(_, reply)) = host.poll_action() else { panic!("no reply") };
    tercio_core::decode(&reply).unwrap()
}

/// A peer that has dialled, and then been given these events.
fn peer_after<const N: usize>(events: [ConnEvent<'_>; N]) -> Peer {
    let mut peer = Peer::join(NOW, PeerOptions::new(Game::new("tally", 1), PeerId([1; 32]), 1));
    let Some(Action::Dial(conn, _)) = peer.poll_action() else { panic!("no dial") };
    events.into_iter().for_each(|event| peer.handle(NOW, conn, event));
    peer
}

fn welcome(config: &Value) -> Vec<u8> {
    let welcome = json!({ "id": vec![1; 16], "config": config, "seat": 1, "is_new": true, "host": null, "motto": "hi" });
    encode(&(WELCOME, encode_named(&welcome)))
}

fn failure(peer: &Peer) -> String {
    let Some(Ending::Failed(failure)) = peer.ending() else { panic!("it goes on") };
    failure.to_string()
}

#[test]
fn a_hello_that_is_not_understood_is_refused_with_the_cause() {
    let body = encode_named(&json!({ "game": "tally" }));
    let reply = first_reply(&Message::Greeting { oldest: 1, newest: 9, body });
    let Message::Refused(refusal) = reply else { panic!("{reply:?}") };
    assert!(refusal.is_final && refusal.reason.contains("missing field"), "{refusal:?}");
}

#[test]
fn a_seat_that_the_match_lacks_never_reaches_the_game() {
    let (welcome, seat) = (welcome(&json!(config())), SeatId(2));
    let chat = Message::Chat { from: Some(seat), team_only: false, text: "hi".into() };
    for message in [encode(&chat), encode(&Message::Lagging(vec![seat]))] {
        let peer = peer_after([
            ConnEvent::Connected,
            ConnEvent::Message(&welcome),
            ConnEvent::Message(&message),
        ]);
        assert!(failure(&peer).contains("a seat that the match lacks"));
    }

    let entries = [
        Entry::Handover { host: Some(seat), majority: true },
        Entry::Pause(seat),
        Entry::Away(seat),
        Entry::Leave(seat, LeaveReason::Quit),
        Entry::Back(seat),
        Entry::Chat(seat, "hi".into()),
    ];
    assert!(entries.iter().all(|entry| Event::of_entry(entry, 2).is_none()));
    assert!(entries.iter().all(|entry| Event::of_entry(entry, 3).is_some()));
}

#[test]
fn a_refusal_at_the_door_is_safe_to_print() {
    assert_eq!(
        failure(&peer_after([ConnEvent::Refused("go\u{1b}\u{7} away")])),
        "refused: go away"
    );
}

#[test]
fn a_referee_does_not_count_as_a_spectator() {
    let options = HostOptions::new([1; 16]).with_referee(PeerId([1; 32]));
    let mut host = Host::new(NOW, config(), options).unwrap();
    let hello = json!({
        "game": "tally", "oldest_revision": 1, "revision": 1, "spectating": true, "ready": true,
        "session": 5,
    });
    let greeting = encode(&Message::greeting(&typed(&hello)));
    for number in [1, 2] {
        let (conn, remote) = (ConnId(number.into()), Remote::new(PeerId([number; 32]), "there"));
        host.handle(NOW, conn, ConnEvent::Accepted(remote));
        host.handle(NOW, conn, ConnEvent::Message(&greeting));
    }
    assert_eq!(host.spectators(), 1);
}

#[test]
fn a_relay_knows_the_tags_that_release_0_1_gave() {
    let chain = tercio_core::Chain::resume(300, [3; 32]);
    assert_eq!(super::tag_of(&[9; 32], [7; 16], &chain), 0x2e69_ab4a_3f01_9bc5_u64.to_be_bytes());
}
