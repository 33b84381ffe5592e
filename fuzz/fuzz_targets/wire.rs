//! The match protocol. A relay and three peers play in memory, and the input garbles, replaces or
//! drops their packets, so that every stage of a match meets bad ones.
#![no_main]

use std::collections::BTreeMap;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use tercio_core::{Game, Header, Outcome, Start, StateHash};
use tercio_proto::{
    Action, Answer, ConnEvent, ConnId, DialTarget, Forecast, Host, HostOptions, Late, Machine,
    MatchConfig, Peer, PeerId, PeerOptions, Remote, Request, Settings, Step, SyncMode, Time,
    Topology,
};

#[derive(Arbitrary, Debug)]
struct Case {
    is_mesh: bool,
    waits: bool,
    rolls_back: bool,
    desync_turn: u8,
    /// How many packets pass untouched, and what happens to the next.
    faults: Vec<(u8, Fault)>,
}

#[derive(Arbitrary, Debug)]
enum Fault {
    Set(u8, u8),
    Insert(u8, Vec<u8>),
    Replace(Vec<u8>),
    Hang,
}

struct World {
    host: Host,
    peers: Vec<Peer>,
    /// For each end of a connection, the other. Machine 0 is the host.
    wires: BTreeMap<(u8, ConnId), (u8, ConnId)>,
    faults: Vec<(u8, Fault)>,
    now: Time,
}

impl World {
    fn machine(&mut self, number: u8) -> &mut dyn Machine {
        if number == 0 { &mut self.host } else { &mut self.peers[usize::from(number) - 1] }
    }

    fn give(&mut self, (number, conn): (u8, ConnId), input: ConnEvent<'_>) {
        let now = self.now;
        self.machine(number).handle(now, conn, input);
    }

    fn perform(&mut self, from: u8, action: Action) -> Option<()> {
        match action {
            Action::Dial(conn, target) => {
                let to =
                    if let DialTarget::Peer(remote) = target { remote.identity().0[0] } else { 0 };
                let far = ((to <= 3).then_some(to)?, ConnId(self.wires.len() as u64));
                self.wires.extend([((from, conn), far), (far, (from, conn))]);
                self.give(far, ConnEvent::Accepted(Remote::new(PeerId([from; 32]), "here")));
                self.give((from, conn), ConnEvent::Connected);
            }
            Action::Datagram(conn, bytes) => {
                self.carry((from, conn), bytes, |bytes| ConnEvent::Datagram(bytes))?
            }
            Action::Message(conn, bytes) => {
                self.carry((from, conn), bytes, |bytes| ConnEvent::Message(bytes))?
            }
            Action::Close(conn) => self.give(*self.wires.get(&(from, conn))?, ConnEvent::Closed),
            _ => {}
        }
        Some(())
    }

    fn carry(
        &mut self,
        near: (u8, ConnId),
        mut bytes: Vec<u8>,
        wrap: fn(&[u8]) -> ConnEvent<'_>,
    ) -> Option<()> {
        let (far, length) = (*self.wires.get(&near)?, bytes.len().max(1));
        match self.faults.pop_if(|(wait, _)| std::mem::replace(wait, wait.saturating_sub(1)) == 0) {
            Some((_, Fault::Set(place, byte))) => {
                *bytes.get_mut(usize::from(place) % length)? = byte
            }
            Some((_, Fault::Insert(place, more))) => {
                let place = usize::from(place) % length;
                bytes.splice(place..place, more);
            }
            Some((_, Fault::Replace(other))) => bytes = other,
            Some((_, Fault::Hang)) => {
                [near, far].into_iter().for_each(|end| self.give(end, ConnEvent::Closed));
                return None;
            }
            None => {}
        }
        self.give(far, wrap(&bytes));
        Some(())
    }
}

fn play(peer: &mut Peer, now: Time, desync_turn: Option<u64>) {
    while let Some(step) = peer.poll_step(now) {
        let answer = match step {
            Step::Start(_) | Step::Load(_) => Answer::Done,
            Step::Hash => {
                Answer::Hash(StateHash::of_value(&(desync_turn == Some(peer.report().turns))))
            }
            Step::Save => Answer::Snapshot(vec![7; 20]),
            Step::Compare(_) => Answer::Differences(Vec::new()),
            Step::Finish => Answer::Outcome(Outcome::default()),
            Step::Turn { turn, .. } => {
                let _ = peer.submit(now, vec![1, 2, 3]);
                if turn.number() == 3 {
                    peer.request(now, Request::Chat("hello".into()));
                }
                continue;
            }
            _ => continue,
        };
        peer.answer(now, answer);
    }
    let _ = peer.set_input(now, vec![(now.as_micros() / 300_000) as u8]);
    peer.forecast(now, &mut Forecast::default());
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let (now, mut settings) = (Time::from_micros(0), Settings::default());
    settings.topology = if case.is_mesh { Topology::Mesh } else { Topology::Relay };
    settings.late = if case.waits { Late::Wait } else { Late::Merge };
    settings.sync = if case.rolls_back { SyncMode::Rollback } else { SyncMode::Lockstep };
    let header =
        Header::new("fuzz", Start::new(1, 10).with_players(3), vec![0; 9]).with_limit_seconds(2);
    let host = Host::new(
        now,
        MatchConfig::new(header, settings),
        HostOptions::new([1; 16]).with_mac_key([2; 32]),
    );
    let peer =
        |number| Peer::join(now, PeerOptions::new(Game::new("fuzz", 1), PeerId([number; 32]), 1));
    let (peers, wires) = ((1..=3).map(peer).collect(), BTreeMap::new());
    let mut world = World { host: host.unwrap(), peers, wires, faults: case.faults, now };
    for now in (0..80).map(|frame| Time::from_micros(frame * 50_000)) {
        world.now = now;
        for number in 0..=3 {
            world.machine(number).handle_timeout(now);
            while let Some(action) = world.machine(number).poll_action() {
                world.perform(number, action);
            }
            while world.machine(number).poll_record().is_some() {}
        }
        for (peer, is_wrong) in world.peers.iter_mut().zip([false, false, true]) {
            play(peer, now, is_wrong.then_some(case.desync_turn.into()));
        }
    }
});
