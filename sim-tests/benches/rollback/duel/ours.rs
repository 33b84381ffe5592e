//! The duel under Tercio. Player 0 hosts, so sealing and judging are in the cost. Packets and timers
//! are handled when they are due, as the network thread does.

use std::hint::black_box;
use std::time::Instant;

use tercio::arena::Arena;
use tercio::{Runner, Simulation};
use tercio_proto::{
    Action, Client, ConnEvent, ConnId, HostOptions, Machine, MatchConfig, Peer, PeerId,
    PeerOptions, Remote, Settings, SyncMode, Time,
};

use super::link::Link;
use super::{Cost, DELAY, Duel, FRAME_MICROS, FRAMES, WINDOW};

enum Packet {
    Dial,
    Datagram(Vec<u8>),
    Message(Vec<u8>),
}

struct Player {
    index: usize,
    peer: Peer,
    client: Client<Arena>,
    conn: ConnId,
    /// How many of its pads it has played.
    played: usize,
}

pub fn play(duel: &Duel) -> Cost {
    let (mut players, mut link) = (seat_players(duel), Link::new(duel.weather));
    while players.iter().any(|player| player.ticks() == 0) {
        frame(duel, &mut players, &mut link);
    }
    link.begin_play();
    let (began, mut stalled_frames) = (Instant::now(), 0);
    while players.iter().all(|player| player.ticks() < FRAMES) {
        stalled_frames += frame(duel, &mut players, &mut link);
    }
    let (cpu, bytes) = (began.elapsed(), link.bytes);
    while players.iter().any(|player| player.peer.ending().is_none()) {
        frame(duel, &mut players, &mut link);
    }
    let [report, other] = players.map(|player| player.peer.report());
    assert_eq!((report.final_hash, report.desyncs), (other.final_hash, 0));
    Cost { cpu, bytes, stalled_frames, hash: report.final_hash.expect("the match was played") }
}

fn seat_players(duel: &Duel) -> [Player; 2] {
    let mut settings = Settings::default();
    settings.sync = SyncMode::Rollback;
    (settings.delay_ticks, settings.window_ticks) = (Some(DELAY as u32), WINDOW as u32);
    settings.hash_interval = if duel.is_checked { 1 } else { 100 };
    let config = MatchConfig::new(duel.header.clone(), settings);
    [0, 1].map(|index| {
        let options = PeerOptions::new(Arena::GAME, PeerId([index as u8; 32]), 1);
        let peer = match index {
            0 => Peer::host(Time::default(), options, config.clone(), HostOptions::new([0; 16]))
                .expect("the match is sound"),
            _ => Peer::join(Time::default(), options),
        };
        Player { index, peer, client: Client::new(), conn: ConnId(1), played: 0 }
    })
}

/// Runs the network up to the next frame, and that frame. Returns how many players stood still.
fn frame(duel: &Duel, players: &mut [Player; 2], link: &mut Link<Packet>) -> u64 {
    let end = link.now + FRAME_MICROS;
    while let Some((due, index)) = players.iter().map(|it| (it.next_due(link), it.index)).min()
        && due <= end
    {
        link.now = link.now.max(due);
        players[index].wake(link);
    }
    link.now = end;
    players.iter_mut().map(|player| u64::from(player.frame(duel, link) == 0)).sum()
}

impl Player {
    fn ticks(&self) -> usize {
        self.client.runner().map_or(0, Runner::ticks) as usize
    }

    fn next_due(&self, link: &Link<Packet>) -> u64 {
        let timeout = self.peer.poll_timeout().map(Time::as_micros);
        timeout.into_iter().chain(link.next_arrival(self.index)).min().unwrap_or(u64::MAX)
    }

    fn wake(&mut self, link: &mut Link<Packet>) {
        let (now, conn) = (Time::from_micros(link.now), self.conn);
        match link.receive(self.index) {
            Some(Packet::Dial) => {
                self.peer.handle(now, conn, ConnEvent::Accepted(Remote::new(PeerId([1; 32]), "")));
            }
            Some(Packet::Datagram(bytes)) => {
                self.peer.handle(now, conn, ConnEvent::Datagram(&bytes))
            }
            Some(Packet::Message(bytes)) => self.peer.handle(now, conn, ConnEvent::Message(&bytes)),
            None => self.peer.handle_timeout(now),
        }
        self.flush(link);
    }

    fn frame(&mut self, duel: &Duel, link: &mut Link<Packet>) -> u32 {
        let pads = self.played..(self.ticks() + 1).min(FRAMES);
        let peer = &mut (&mut self.peer, Time::from_micros(link.now));
        for (stick, command) in duel.pads[pads.clone()].iter().map(|pads| pads[self.index]) {
            // Moves are refused only before the start and after the end.
            let _ = self.client.set_input(peer, &stick);
            let _ = command.map(|command| self.client.send(peer, &command));
        }
        self.played = pads.end;
        let ticks = self.client.update(peer);
        black_box(self.client.drain_events().count());
        self.flush(link);
        ticks
    }

    fn flush(&mut self, link: &mut Link<Packet>) {
        let other = 1 - self.index;
        while let Some(action) = self.peer.poll_action() {
            match action {
                Action::Datagram(_, bytes) => {
                    let size = bytes.len();
                    link.send(other, Packet::Datagram(bytes), size);
                }
                Action::Message(_, bytes) => {
                    let size = bytes.len();
                    link.send_reliably(other, Packet::Message(bytes), size);
                }
                Action::Dial(conn, _) => {
                    self.conn = conn;
                    link.send_reliably(other, Packet::Dial, 0);
                    self.peer.handle(Time::from_micros(link.now), conn, ConnEvent::Connected);
                }
                _ => {}
            }
        }
    }
}
