//! A meeting's packets, permissions and notices, at the relay and at two players who have met.
#![no_main]

use std::net::{Ipv4Addr, SocketAddr};

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use tercio_core::decode_named;
use tercio_proto::meeting::{
    Binding, MeetingId, MeetingLimits, MeetingPlace, MemberId, Notice, Participants, Received,
    Relayed, Routes,
};
use tercio_proto::{PeerId, Time};

const LIMITS: MeetingLimits = MeetingLimits {
    meetings: 2,
    members: 3,
    member_bytes_per_second: 10_000,
    total_bytes_per_second: 20_000,
};
const PLAYERS: [PeerId; 2] = [PeerId([1; 32]), PeerId([2; 32])];
/// The players are the nodes 0 and 1.
const RELAY: u8 = 2;

#[derive(Arbitrary, Debug)]
enum Step<'a> {
    /// The players send what is due, with these bits flipped.
    Wait {
        millis: u16,
        flips: &'a [u8],
    },
    Send {
        from: bool,
        payload: &'a [u8],
        flips: &'a [u8],
    },
    Forge {
        from: u8,
        to: u8,
        packet: &'a [u8],
    },
    Enter(u8, &'a [u8]),
    Permit(bool, &'a [u8]),
    Tell(bool, &'a [u8]),
    Leave(bool),
}

struct Meeting {
    now: Time,
    place: MeetingPlace,
    players: [(MemberId, Routes); 2],
}

fn address(node: u8) -> SocketAddr {
    (Ipv4Addr::new(192, 0, 2, node), 7450).into()
}

impl Meeting {
    fn new() -> Self {
        let (now, mut place) = (Time::default(), MeetingPlace::new(LIMITS, [9; 32]));
        let players = PLAYERS.map(|player| {
            let mut routes = Routes::new(MeetingId::of_match([1; 16]), player.0, Some(Vec::new()));
            let id = place.enter(player, &routes.request(), true).unwrap();
            routes.enter(now, id, address(RELAY));
            routes.set_participants(Participants { players: PLAYERS.into(), ..Default::default() });
            (id, routes)
        });
        Self { now, place, players }
    }

    fn run(&mut self, step: Step<'_>) {
        match step {
            Step::Wait { millis, flips } => self.wait(millis, flips),
            Step::Send { from, payload, flips } => {
                let to = PLAYERS[usize::from(!from)];
                if let Some((to, packet)) =
                    self.players[usize::from(from)].1.wrap(self.now, to, payload)
                {
                    self.carry(address(from.into()), to, packet, flips);
                }
            }
            Step::Forge { from, to, packet } => {
                self.carry(address(from % 4), address(to % 3), packet.into(), &[]);
            }
            Step::Enter(who, bytes) => {
                _ = decode_named(bytes).map(|it| self.place.enter(PeerId([who; 32]), &it, true));
            }
            Step::Permit(who, bytes) => {
                _ = decode_named(bytes)
                    .map(|it| self.place.permit(self.players[usize::from(who)].0, it));
            }
            Step::Tell(who, bytes) => {
                if let Ok(Notice::Contact(identity, contact)) = decode_named(bytes) {
                    self.players[usize::from(who)].1.set_contact(self.now, identity, contact);
                }
            }
            Step::Leave(who) => self.place.leave(self.players[usize::from(who)].0),
        }
    }

    fn wait(&mut self, millis: u16, flips: &[u8]) {
        self.now += i64::from(millis) * 1000;
        for node in 0..2 {
            let (id, routes) = &mut self.players[usize::from(node)];
            routes.poll_permissions().into_iter().for_each(|it| self.place.permit(*id, it));
            while let Some(Notice::Contact(identity, contact)) = self.place.poll_notice(*id) {
                routes.set_contact(self.now, identity, contact);
            }
            while let Some((to, packet)) = self.players[usize::from(node)].1.poll_packet(self.now) {
                self.carry(address(node), to, packet, flips);
            }
        }
    }

    /// Delivers a packet and whatever answers it. No answer may be larger than its question.
    fn carry(&mut self, from: SocketAddr, to: SocketAddr, mut packet: Vec<u8>, flips: &[u8]) {
        packet.iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);
        let next = match (0..=RELAY).find(|&node| address(node) == to) {
            None => None,
            Some(RELAY) => {
                match self.place.handle_packet(
                    self.now,
                    Binding { remote: from, local: None },
                    &packet,
                ) {
                    Ok(Relayed::Forward(to)) => Some((to.remote, packet.clone())),
                    Ok(Relayed::Answer(answer)) => Some((from, answer)),
                    Err(_) => None,
                }
            }
            Some(node) => {
                match self.players[usize::from(node)].1.handle_packet(self.now, from, &packet) {
                    Received::Probe(answer) => answer.map(|answer| (from, answer)),
                    _ => None,
                }
            }
        };
        if let Some((onward, answer)) = next.filter(|(onward, _)| *onward != to) {
            assert!(answer.len() <= packet.len());
            self.carry(to, onward, answer, &[]);
        }
    }
}

libfuzzer_sys::fuzz_target!(|steps: Vec<Step<'_>>| {
    let mut meeting = Meeting::new();
    (0..4).for_each(|_| meeting.wait(100, &[]));
    steps.into_iter().for_each(|step| meeting.run(step));
});
