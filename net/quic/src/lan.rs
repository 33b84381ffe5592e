//! Matches on the local network. A host that chooses to broadcasts its listing, and whoever looks
//! for matches only listens. So nobody can make a host send anything.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use socket2::{Domain, Socket, Type};
use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::Listing;

use crate::error::{Error, Result};
use crate::interfaces::networks_of;

const PORT: u16 = 7449;
const MAGIC: &[u8] = b"tercio match\n";
const INTERVAL: Duration = Duration::from_millis(500);
/// Long enough for two announcements of each host.
const LISTENING_TIME: Duration = Duration::from_millis(1_200);
const MAX_PACKET_BYTES: usize = 2_048;
const MAX_MATCHES: usize = 256;

pub(crate) struct Announcer {
    socket: UdpSocket,
    /// The match's address on each network, and that network's broadcast address.
    networks: Vec<(SocketAddr, Ipv4Addr)>,
    due: Instant,
}

impl Announcer {
    pub fn new(bound: SocketAddr) -> Result<Self> {
        let ip = if bound.ip().is_loopback() { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
        let socket = UdpSocket::bind((ip, 0)).and_then(|socket| {
            socket.set_broadcast(true)?;
            socket.set_nonblocking(true).map(|()| socket)
        });
        let socket = socket
            .map_err(|error| Error::input(format_args!("cannot announce the match: {error}")))?;
        Ok(Self { socket, networks: networks_of(bound), due: Instant::now() })
    }

    /// If it is time, sends each network the listing for the match's address there.
    pub fn announce(&mut self, listing_at: impl Fn(SocketAddr) -> Option<Listing>) {
        if self.due > Instant::now() {
            return;
        }
        self.due = Instant::now() + INTERVAL;
        for &(own, broadcast) in &self.networks {
            if let Some(listing) = listing_at(own) {
                let _ = self
                    .socket
                    .send_to(&[MAGIC, &encode_named(&listing)].concat(), (broadcast, PORT));
            }
        }
    }
}

/// Listens for a moment, and returns the matches that were announced, by name.
///
/// # Errors
/// When another program keeps the port to itself.
pub fn list_local() -> Result<Vec<Listing>> {
    listen().map_err(|error| {
        Error::input(format_args!("cannot listen for matches on UDP port {PORT}: {error}"))
    })
}

fn listen() -> io::Result<Vec<Listing>> {
    let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
    socket.set_reuse_address(true)?;
    socket.bind(&SocketAddr::from((Ipv4Addr::UNSPECIFIED, PORT)).into())?;
    let (socket, deadline) = (UdpSocket::from(socket), Instant::now() + LISTENING_TIME);
    let (mut matches, mut packet) = (Vec::<Listing>::new(), [0; MAX_PACKET_BYTES]);
    while let Some(left) =
        deadline.checked_duration_since(Instant::now()).filter(|it| !it.is_zero())
    {
        socket.set_read_timeout(Some(left))?;
        let length = match socket.recv(&mut packet) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                break;
            }
            received => received.unwrap_or(0),
        };
        let Some(heard) = listing_in(&packet[..length]) else { continue };
        // A host on two networks is heard at two addresses.
        let key = |it: &Listing| {
            it.invite.as_ref().map(|invite| (invite.key(), invite.venue(), it.name.clone()))
        };
        if matches.len() < MAX_MATCHES && !matches.iter().any(|known| key(known) == key(&heard)) {
            matches.push(heard);
        }
    }
    matches.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(matches)
}

fn listing_in(packet: &[u8]) -> Option<Listing> {
    let listing: Listing = decode_named(packet.strip_prefix(MAGIC)?).ok()?;
    (listing.invite.as_ref()?.match_name() == Some(listing.name.trim())).then_some(listing)
}
