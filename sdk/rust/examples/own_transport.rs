//! A match over plain TCP, as a pattern for Steam's sockets, WebRTC or a console's network. A
//! dedicated host asks for a password, and referees.
//!
//! It believes whatever identity a client claims. A real transport proves it.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tercio::net::transport::{
    Client, ConnEvent, ConnId, DialTarget, Host, HostOptions, MAX_MESSAGE_FROM_HOST, Machine, Peer,
    PeerId, PeerOptions, Remote, Time, Transport,
};
use tercio::net::{Confirmation, Ending, MatchConfig, Recording, Settings};
use tercio::replay::{self, Recorder, Status};
use tercio::{Game, Header, SetupError, Simulation, Start, Tick};

// A frame is one of these kinds, four bytes of length, and the bytes.
const HELLO: u8 = 0; // The client's identity, and the address at which it listens.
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
            self.flush();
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

/// One process's connections. Every player listens too, for a mesh or to replace a hosting player.
struct Tcp {
    identity: PeerId,
    listener: TcpListener,
    origin: SocketAddr,
    links: BTreeMap<ConnId, Link>,
    accepted: u64,
    /// How each dial went, until that is reported.
    dialled: Vec<(ConnId, ConnEvent<'static>)>,
}

impl Tcp {
    fn new(identity: PeerId, origin: Option<SocketAddr>) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        listener.set_nonblocking(true)?;
        let origin = origin.unwrap_or(listener.local_addr()?);
        Ok(Self {
            identity,
            listener,
            origin,
            links: BTreeMap::new(),
            accepted: 0,
            dialled: vec![],
        })
    }

    /// A game would connect on another thread, so as not to hold up the frame.
    fn connect(&self, target: &DialTarget) -> Result<Link, Box<dyn Error>> {
        let address = match target {
            DialTarget::Peer(remote) => remote.address().parse()?,
            _ => self.origin,
        };
        let mut link = Link::new(TcpStream::connect_timeout(&address, Duration::from_secs(1))?)?;
        let own_address = self.listener.local_addr()?.to_string();
        link.send(HELLO, &[&self.identity.0, own_address.as_bytes()].concat());
        Ok(link)
    }
}

impl Transport for Tcp {
    fn receive(&mut self, deliver: &mut dyn FnMut(ConnId, ConnEvent<'_>)) {
        self.dialled.drain(..).for_each(|(conn, event)| deliver(conn, event));
        while let Ok(link) = self.listener.accept().and_then(|(stream, _)| Link::new(stream)) {
            self.accepted += 1;
            self.links.insert(ConnId(self.accepted), link);
        }
        self.links.retain(|&conn, link| {
            let is_open = link.receive(|kind, bytes| match (kind, bytes.split_first_chunk()) {
                (HELLO, Some((key, address))) => {
                    let client = Remote::new(PeerId(*key), String::from_utf8_lossy(address));
                    deliver(conn, ConnEvent::Accepted(client));
                }
                (DATAGRAM, _) => deliver(conn, ConnEvent::Datagram(bytes)),
                _ => deliver(conn, ConnEvent::Message(bytes)),
            });
            if !is_open {
                deliver(conn, ConnEvent::Closed);
            }
            is_open && link.flush()
        });
    }

    fn dial(&mut self, conn: ConnId, target: DialTarget) {
        let link = self.connect(&target).ok();
        self.dialled
            .push((conn, link.as_ref().map_or(ConnEvent::Closed, |_| ConnEvent::Connected)));
        self.links.extend(link.map(|link| (conn, link)));
    }

    fn send_datagram(&mut self, conn: ConnId, bytes: Vec<u8>) {
        self.links.entry(conn).and_modify(|link| link.send(DATAGRAM, &bytes));
    }

    fn send_message(&mut self, conn: ConnId, bytes: Vec<u8>) {
        self.links.entry(conn).and_modify(|link| link.send(MESSAGE, &bytes));
    }

    fn close(&mut self, conn: ConnId) {
        self.links.entry(conn).and_modify(|link| link.is_closing = true);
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
    let (config, clock) = (MatchConfig::new(header, Settings::default()), Instant::now());

    // A game draws the match's id and each session number at random. To host and play in one
    // process, use `Peer::host` in place of a `Host`.
    let options = HostOptions::new([1; 16]).with_password("sesame");
    let mut host = Host::new(Time::default(), config, options)?;
    host.set_referee(Client::<Knocks>::new().referee());
    let mut server = Tcp::new(PeerId([0; 32]), None)?;

    let mut players = Vec::new();
    for identity in [PeerId([1; 32]), PeerId([2; 32])] {
        let options = PeerOptions::new(Knocks::GAME, identity, 1).with_password("sesame");
        let peer = Peer::join(Time::default(), options);
        players.push((Tcp::new(identity, Some(server.origin))?, peer, Client::<Knocks>::new()));
    }

    let file = std::env::temp_dir().join(format!("knocks-{}.tercio", std::process::id()));
    let recording = Recording::new(Recorder::create(&file)?, "knocks");
    while !host.is_finished() || players.iter().any(|(_, peer, _)| !peer.is_finished()) {
        let now = Time::from(clock.elapsed());
        for (tcp, peer, client) in &mut players {
            if client.update(&mut (&mut *peer, now)) > 0 {
                let _ = client.send(&mut (&mut *peer, now), &()); // It is turned down at the end.
            }
            peer.drive(now, tcp);
        }
        host.drive(now, &mut server);
        std::iter::from_fn(|| host.poll_record()).for_each(|record| recording.add(record));
        std::thread::sleep(Duration::from_millis(4)); // Draw client.state() here.
    }
    recording.close()?;

    let replayed = replay::verify::<Knocks>(std::fs::File::open(&file)?)?;
    std::fs::remove_file(file)?;
    assert_eq!(replayed.status(), Status::Ok);
    for (_, peer, client) in &players {
        let Some(Ending::Finished(verdict)) = peer.ending() else { panic!("{:?}", peer.ending()) };
        assert_eq!(verdict.confirmation(), Confirmation::Refereed);
        assert_eq!(peer.report().final_hash, replayed.final_hash());
        assert!(client.state().is_some_and(|knocks| !knocks.0.contains(&0)));
    }
    Ok(())
}
