//! The system's UDP socket.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit, UdpSocketState};
use quinn::{AsyncUdpSocket, Runtime, TokioRuntime, UdpPoller};
use socket2::{Domain, SockRef, Socket, Type};
use tokio::io::ReadBuf;

const BUFFER_BYTES: usize = 8 << 20;

/// Binds quinn's socket, or a plain one where the system lacks the options that quinn's needs, as
/// Wine and Proton do.
pub(crate) fn bind(address: SocketAddr) -> io::Result<Arc<dyn AsyncUdpSocket>> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    // These are wishes: the system may cap the buffers, or keep IPv6 apart.
    let _ = socket.set_recv_buffer_size(BUFFER_BYTES);
    let _ = socket.set_send_buffer_size(BUFFER_BYTES);
    if address.is_ipv6() {
        let _ = socket.set_only_v6(false);
    }
    socket.bind(&address.into())?;
    let socket = UdpSocket::from(socket);
    match UdpSocketState::new((&socket).into()) {
        Ok(_) => TokioRuntime.wrap_udp_socket(socket),
        Err(_) => Ok(Arc::new(PlainSocket::new(socket)?)),
    }
}

/// One packet for each system call, and no control messages.
#[derive(Debug)]
struct PlainSocket(tokio::net::UdpSocket);

impl PlainSocket {
    fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        socket.try_into().map(Self)
    }
}

impl AsyncUdpSocket for PlainSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    /// A packet that cannot be sent is lost like any other.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        let _ = SockRef::from(&self.0).send_to(transmit.contents, &transmit.destination.into());
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = ReadBuf::new(&mut buffers[0]);
        // Windows reports a packet that is too long, or one that bounced, as an error. Anybody can
        // cause those, so they must not end the socket.
        let Ok(addr) = ready!(self.0.poll_recv_from(context, &mut buffer)) else {
            return Poll::Ready(Ok(0));
        };
        let len = buffer.filled().len();
        metas[0] = RecvMeta { addr, len, stride: len, ecn: None, dst_ip: None };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

#[derive(Debug)]
struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[tokio::test]
async fn a_plain_socket_carries_a_packet() {
    let [from, to] =
        [(); 2].map(|()| PlainSocket::new(UdpSocket::bind("127.0.0.1:0").unwrap()).unwrap());
    let destination = to.local_addr().unwrap();
    from.try_send(&Transmit {
        destination,
        ecn: None,
        contents: b"turn",
        segment_size: None,
        src_ip: None,
    })
    .unwrap();
    let (mut bytes, mut metas) = ([0; 9], [RecvMeta::default()]);
    let received =
        std::future::poll_fn(|it| to.poll_recv(it, &mut [IoSliceMut::new(&mut bytes)], &mut metas));
    assert_eq!(received.await.unwrap(), 1);
    assert_eq!((&bytes[..metas[0].len], metas[0].addr), (&b"turn"[..], from.local_addr().unwrap()));
}
