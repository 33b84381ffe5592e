//! Replies and messages that are not what a host of this release sends.

use serde_json::json;
use tercio_core::{Entry, Game, Header, LeaveReason, SeatId, Start, encode, encode_named};

use crate::wire::Message;
use crate::*;

const NOW: Time = Time::from_micros(0);

/// A peer that has dialled, and then been given these events.
fn peer_after<const N: usize>(events: [ConnEvent<'_>; N]) -> Peer {
    let mut peer = Peer::join(NOW, PeerOptions::new(Game::new("tally", 1), PeerId([1; 32]), 1));
    let Some(Action::Dial(conn, _)) = peer.poll_action() else { panic!("no dial") };
    events.into_iter().for_each(|event| peer.handle(NOW, conn, event));
    peer
}

fn failure(peer: &Peer) -> String {
    let Some(Ending::Failed(failure)) = peer.ending() else { panic!("it goes on") };
    failure.to_string()
}

#[test]
fn a_host_of_release_0_1_is_told_apart() {
    let welcome = encode_named(&json!({ "welcome": { "id": "006b2e8e" } }));
    let peer = peer_after([ConnEvent::Connected, ConnEvent::Message(&welcome)]);
    assert!(failure(&peer).contains("update the host"));
}

#[test]
fn a_seat_that_the_match_lacks_never_reaches_the_game() {
    let header = Header::new("tally", Start::new(7, 10).with_players(2), Vec::new());
    let config = Some(MatchConfig::new(header, Settings::default()));
    let (id, seat) = ([1; 16], Some(SeatId(1)));
    let welcome =
        handshake::Welcome { id, config, seat, is_new: true, host: None, has_password: false };
    let (welcome, seat) = (encode_named(&handshake::Reply::Welcome(Box::new(welcome))), SeatId(2));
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
fn a_transport_s_refusal_is_safe_to_print() {
    assert_eq!(
        failure(&peer_after([ConnEvent::Refused("go\u{1b}\u{7} away")])),
        "refused: go away"
    );
}
