//! A peer's handshakes, and replies and messages that no host of this release sends.

use serde_json::json;
use tercio_core::{Entry, Game, Header, LeaveReason, SeatId, Start, encode, encode_named};

use super::address_book::AddressBook;
use super::follower::fixture::{at, remote};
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

fn welcome(settings: Settings) -> Vec<u8> {
    let header = Header::new("tally", Start::new(7, 10).with_players(2), Vec::new());
    let (id, config, seat) = ([1; 16], Some(MatchConfig::new(header, settings)), Some(SeatId(1)));
    let config = config.map(|it| handshake::PackedConfig::new(it, &Default::default()));
    let welcome = handshake::Welcome {
        id,
        config,
        seat,
        is_new: true,
        host: None,
        has_password: false,
        page: None,
    };
    encode_named(&handshake::Reply::Welcome(Box::new(welcome)))
}

fn first_message(peer: &mut Peer) -> Option<(ConnId, Vec<u8>)> {
    std::iter::from_fn(|| peer.poll_action()).find_map(|action| match action {
        Action::Message(conn, bytes) => Some((conn, bytes)),
        _ => None,
    })
}

#[test]
fn a_late_welcome_is_no_lost_link() {
    let mut peer = peer_after([ConnEvent::Connected]);
    let (conn, _) = first_message(&mut peer).unwrap();
    (0..52).for_each(|step| peer.handle_timeout(at(step * 250)));
    let welcome = welcome(Settings { drop_timeout_ms: 12_000, ..Settings::default() });
    peer.handle(at(13_000), conn, ConnEvent::Message(&welcome));
    let events: Vec<_> = std::iter::from_fn(|| peer.poll_event()).collect();
    assert_eq!(events, [Event::Joined { seat: Some(SeatId(1)) }]);
}

#[test]
fn a_player_who_is_not_back_in_its_match_names_no_host_to_a_stranger() {
    let (_, hello) = first_message(&mut peer_after([ConnEvent::Connected])).unwrap();
    let mut peer = peer_after([]);
    (peer.addresses, peer.uplink.seat) = (AddressBook::new(vec![Some(remote(2))]), Some(SeatId(0)));
    peer.handle(NOW, ConnId(5), ConnEvent::Accepted(remote(9)));
    peer.handle(NOW, ConnId(5), ConnEvent::Message(&hello));
    let reply = encode_named(&handshake::Reply::Redirect { host: None });
    assert_eq!(first_message(&mut peer), Some((ConnId(5), reply)));
}

#[test]
fn a_host_of_release_0_1_is_told_apart() {
    let welcome = encode_named(&json!({ "welcome": { "id": "006b2e8e" } }));
    let peer = peer_after([ConnEvent::Connected, ConnEvent::Message(&welcome)]);
    assert!(failure(&peer).contains("update the host"));
}

#[test]
fn a_seat_that_the_match_lacks_never_reaches_the_game() {
    let (welcome, seat) = (welcome(Settings::default()), SeatId(2));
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
