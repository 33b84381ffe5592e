//! The UDP socket under QUIC, which also carries a [meeting's](tercio_proto::meeting) packets and
//! those of [fast paths](crate::fast_path).
//!
//! To QUIC, each other member of a meeting is at an *alias*: an address that never changes, and
//! that no real packet has. So a connection goes on undisturbed when its route changes.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, Mutex, OnceLock};
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use tercio_proto::meeting::{Binding, is_meeting_packet};

use crate::fast_path::FastPaths;
use crate::lock;

/// A member's or a relay's side of a meeting.
pub(crate) trait Overlay: Send + Sync {
    /// Takes in a meeting's packet. Returns the QUIC packet in it, if any, and its sender's alias.
    fn receive<'a>(
        &self,
        socket: &Socket,
        source: Binding,
        packet: &'a [u8],
    ) -> Option<(SocketAddr, &'a [u8])>;

    /// Sends a QUIC packet to an alias. A relay knows none.
    fn send(&self, _: &Socket, _alias: SocketAddr, _packet: &[u8]) {}
}

/// The alias with this number, from 0.0.0.0/8.
pub(crate) fn alias(number: u32) -> SocketAddr {
    (Ipv4Addr::from_bits(number % 0xff_ffff + 1), 1).into()
}

pub(crate) fn is_alias(address: SocketAddr) -> bool {
    matches!(address.ip().to_canonical(), IpAddr::V4(ip) if ip.octets()[0] == 0)
}

/// A socket that takes both families shows IPv4 addresses as IPv6.
pub(crate) fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}

pub(crate) struct Socket {
    udp: Arc<dyn AsyncUdpSocket>,
    is_ipv6: bool,
    pub fast_paths: FastPaths,
    overlay: OnceLock<Arc<dyn Overlay>>,
    /// QUIC packets that arrived in or beside a meeting's.
    unwrapped: Mutex<VecDeque<(RecvMeta, Vec<u8>)>>,
}

impl Socket {
    pub fn new(udp: Arc<dyn AsyncUdpSocket>) -> io::Result<Self> {
        let is_ipv6 = udp.local_addr()?.is_ipv6();
        Ok(Self {
            udp,
            is_ipv6,
            fast_paths: FastPaths::default(),
            overlay: OnceLock::new(),
            unwrapped: Mutex::default(),
        })
    }

    /// A socket keeps the first overlay that it is given.
    pub fn set_overlay(&self, overlay: Arc<dyn Overlay>) {
        let _ = self.overlay.set(overlay);
    }

    /// Sends a packet once. It is dropped if there is no room for it, or no way there.
    pub fn send(&self, to: Binding, contents: &[u8]) {
        if self.is_ipv6 || to.remote.is_ipv4() {
            let (destination, src_ip) = (self.in_own_family(to.remote), to.local);
            let _ = self.udp.try_send(&Transmit {
                destination,
                ecn: None,
                contents,
                segment_size: None,
                src_ip,
            });
        }
    }

    fn in_own_family(&self, address: SocketAddr) -> SocketAddr {
        match address {
            SocketAddr::V4(it) if self.is_ipv6 => (it.ip().to_ipv6_mapped(), it.port()).into(),
            other => other,
        }
    }

    /// Takes a buffer apart if it has a packet that is not QUIC's. Returns whether QUIC may have it as it is.
    fn sort(&self, meta: &RecvMeta, buffer: &[u8]) -> bool {
        let packets = buffer[..meta.len].chunks(meta.stride.max(1));
        if is_alias(meta.addr) {
            return false;
        } else if !packets.clone().any(is_meeting_packet) {
            return true;
        }
        let source = Binding { remote: canonical(meta.addr), local: meta.dst_ip };
        for packet in packets.filter(|it| !self.fast_paths.deliver(source, it)) {
            let unwrapped = match is_meeting_packet(packet) {
                true => self.overlay.get().and_then(|it| it.receive(self, source, packet)),
                false => Some((meta.addr, packet)),
            };
            lock(&self.unwrapped).extend(unwrapped.map(|(from, bytes)| {
                let (addr, len) = (self.in_own_family(from), bytes.len());
                let dst_ip = meta.dst_ip.filter(|_| !is_alias(from));
                (RecvMeta { addr, len, stride: len, ecn: None, dst_ip }, bytes.to_vec())
            }));
        }
        false
    }
}

impl AsyncUdpSocket for Socket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        self.udp.clone().create_io_poller()
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        if !is_alias(transmit.destination) {
            return self.udp.try_send(transmit);
        } else if let Some(overlay) = self.overlay.get() {
            let packets = transmit.contents.chunks(transmit.segment_size.unwrap_or(usize::MAX));
            packets.for_each(|packet| overlay.send(self, canonical(transmit.destination), packet));
        }
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        if let Some((meta, bytes)) = lock(&self.unwrapped).pop_front() {
            buffers[0][..bytes.len()].copy_from_slice(&bytes);
            metas[0] = meta;
            return Poll::Ready(Ok(1));
        }
        let count = ready!(self.udp.poll_recv(context, buffers, metas))?;
        for (meta, buffer) in metas.iter_mut().zip(buffers).take(count) {
            if !self.sort(meta, buffer) {
                meta.len = 0;
            }
        }
        Poll::Ready(Ok(count))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.udp.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        // Each connection keeps a buffer for this many packets.
        self.udp.max_transmit_segments().min(2)
    }

    fn max_receive_segments(&self) -> usize {
        self.udp.max_receive_segments()
    }

    fn may_fragment(&self) -> bool {
        self.udp.may_fragment()
    }
}

impl fmt::Debug for Socket {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.udp.fmt(out)
    }
}
