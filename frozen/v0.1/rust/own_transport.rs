// A match over plain TCP, as a pattern for Steam's sockets, WebRTC or a console's network.
//
// It believes whatever identity a caller claims. A real transport proves it.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tercio::net::transport::{
    Action, Client, ConnEvent, ConnId, DialTarget, HostOptions, MAX_MESSAGE_FROM_HOST, Machine,
    Peer, PeerId, PeerOptions, Remote, Time,
};
use tercio::net::{Confirmation, Ending, MatchConfig, Recording, Settings};
use tercio::replay::{self, Recorder, Status};
use tercio::{Game, Header, SetupError, Simulation, Start, Tick};

// A frame is one of these kinds, four bytes of length, and the bytes.
const HELLO: u8 = 0; // The caller's identity, and the address at which it listens.
const DATAGRAM: u8 = 1;
const MESSAGE: u8 = 2;

/// One connection.
struct Link {
    stream: TcpStream,
    inbox: Vec<u8>,
    outbox: Vec<u8>,
    is_closing: bool,
}

impl Link {
    fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, inbox: Vec::new(), outbox: Vec::new(), is_closing: false })
    }

    fn send(&mut self, kind: u8, bytes: &[u8]) {
        // A datagram is dropped rather than queued: the next one repeats what matters.
        if kind != DATAGRAM || self.outbox.len() < 4096 {
            self.outbox.extend([&[kind][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat());
        }
    }

    /// Passes on each frame that has arrived. Returns whether the connection goes on.
    fn receive(&mut self, mut deliver: impl FnMut(u8, &[u8])) -> bool {
        let mut chunk = [0; 16 << 10];
        match self.stream.read(&mut chunk) {
            Ok(count @ 1..) => self.inbox.extend(&chunk[..count]),
            other => return other.is_err_and(|error| error.kind() == ErrorKind::WouldBlock),
        }
        while let [kind, a, b, c, d, ref rest @ ..] = self.inbox[..] {
            let length = u32::from_le_bytes([a, b, c, d]) as usize;
            let Some(bytes) = rest.get(..length) else { return length <= MAX_MESSAGE_FROM_HOST };
            deliver(kind, bytes);
            self.inbox.drain(..5 + length);
        }
        true
    }

    /// Writes what the socket takes. Returns whether the connection is still needed.
    fn flush(&mut self) -> bool {
        let written = self.stream.write(&self.outbox).unwrap_or(0);
        self.outbox.drain(..written);
        !(self.is_closing && self.outbox.is_empty())
    }
}

/// One process's connections. Every player listens, since any may come to host.
struct Tcp {
    identity: PeerId,
    listener: TcpListener,
    origin: SocketAddr,
    links: BTreeMap<ConnId, Link>,
    accepted: u64,
}

impl Tcp {
    /// Tells the peer what has happened, and does what it asks.
    fn pump(&mut self, peer: &mut Peer, now: Time) {
        while let Ok(link) = self.listener.accept().and_then(|(stream, _)| Link::new(stream)) {
            self.accepted += 1;
            self.links.insert(ConnId(self.accepted), link);
        }
        self.links.retain(|&conn, link| {
            let is_open = link.receive(|kind, bytes| match (kind, bytes.split_first_chunk()) {
                (HELLO, Some((key, address))) => {
                    let caller = Remote::new(PeerId(*key), String::from_utf8_lossy(address));
                    peer.handle(now, conn, ConnEvent::Accepted(caller));
                }
                (DATAGRAM, _) => peer.handle(now, conn, ConnEvent::Datagram(bytes)),
                _ => peer.handle(now, conn, ConnEvent::Message(bytes)),
            });
            if !is_open {
                peer.handle(now, conn, ConnEvent::Closed);
            }
            is_open
        });
        peer.handle_timeout(now);

        while let Some(action) = peer.poll_action() {
            match action {
                Action::Datagram(conn, bytes) => self.with(conn, |it| it.send(DATAGRAM, &bytes)),
                Action::Message(conn, bytes) => self.with(conn, |it| it.send(MESSAGE, &bytes)),
                Action::Close(conn) => self.with(conn, |it| it.is_closing = true),
                Action::Dial(conn, target) => match self.dial(conn, &target) {
                    Ok(()) => peer.handle(now, conn, ConnEvent::Connected),
                    Err(_) => peer.handle(now, conn, ConnEvent::Closed),
                },
                _ => {}
            }
        }
        self.links.retain(|_, link| link.flush());
    }

    fn with(&mut self, conn: ConnId, act: impl FnOnce(&mut Link)) {
        self.links.get_mut(&conn).map(act);
    }

    /// A game would connect on another thread, and report the result in a later frame.
    fn dial(&mut self, conn: ConnId, target: &DialTarget) -> Result<(), Box<dyn Error>> {
        let address = match target {
            DialTarget::Peer(remote) => remote.address().parse()?,
            _ => self.origin,
        };
        let mut link = Link::new(TcpStream::connect_timeout(&address, Duration::from_secs(1))?)?;
        let own_address = self.listener.local_addr()?.to_string();
        link.send(HELLO, &[&self.identity.0, own_address.as_bytes()].concat());
        self.links.insert(conn, link);
        Ok(())
    }
}

/// The game: who has knocked how often.
#[derive(Clone, Serialize, Deserialize)]
struct Knocks([u32; 2]);

impl Simulation for Knocks {
    const GAME: Game = Game::new("knocks", 1);
    type Setup = ();
    type Command = ();
    type Input = ();
    type Event = ();

    fn new(_: &(), _: &Start) -> Result<Self, SetupError> {
        Ok(Knocks([0; 2]))
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        tick.commands().iter().for_each(|knock| self.0[knock.seat().index() % 2] += 1);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let header = Header::of::<Knocks>(&(), Start::new(7, 20).with_players(2)).with_limit_seconds(2);
    let listeners = [TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?];
    let (origin, clock) = (listeners[0].local_addr()?, Instant::now());

    let mut players = Vec::new();
    for (number, listener) in (0..).zip(listeners) {
        listener.set_nonblocking(true)?;
        // A game draws the session number and the match's id at random.
        let (identity, session, match_id) = (PeerId([number; 32]), 1, [1; 16]);
        let (options, now) = (PeerOptions::new(Knocks::GAME, identity, session), Time::default());
        let config = MatchConfig::new(header.clone(), Settings::default());
        let peer = match number {
            0 => Peer::host(now, options, config, HostOptions::new(match_id))?,
            _ => Peer::join(now, options),
        };
        let tcp = Tcp { identity, listener, origin, links: BTreeMap::new(), accepted: 0 };
        players.push((tcp, peer, Client::<Knocks>::new()));
    }

    let file = std::env::temp_dir().join(format!("knocks-{}.tercio", std::process::id()));
    let recording = Recording::new(Recorder::create(&file)?, "knocks");
    while players.iter().any(|(_, peer, _)| !peer.is_finished()) {
        for (tcp, peer, client) in &mut players {
            let now = Time::from(clock.elapsed());
            if client.update(&mut (&mut *peer, now)) > 0 {
                let _ = client.send(&mut (&mut *peer, now), &()); // It is turned down at the end.
            }
            tcp.pump(peer, now);
        }
        std::iter::from_fn(|| players[1].1.poll_record()).for_each(|record| recording.add(record));
        std::thread::sleep(Duration::from_millis(4)); // Draw client.state() here.
    }
    recording.close()?;

    let replayed = replay::verify::<Knocks>(std::fs::File::open(&file)?)?;
    std::fs::remove_file(file)?;
    assert_eq!(replayed.status(), Status::Ok);
    for (_, peer, client) in &players {
        let Some(Ending::Finished(verdict)) = peer.ending() else { panic!("{:?}", peer.ending()) };
        assert_eq!(verdict.confirmation(), Confirmation::Agreed);
        assert_eq!(peer.report().final_hash, replayed.final_hash());
        assert!(client.state().is_some_and(|knocks| !knocks.0.contains(&0)));
    }
    Ok(())
}
