//! One UDP socket that both dials and listens, tuned for small and steady traffic.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use quinn::{ConnectionError, TransportConfig};
use rustls::sign::SingleCertAndKey;
use tercio_proto::{Invitation, KeyPin, Venue};
use tokio::runtime::Runtime;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};

use crate::browser_keys::BrowserKeys;
use crate::channel::Channel;
use crate::error::{Error, ErrorKind, Result};
use crate::identity::Identity;
use crate::keyring::Keyring;
use crate::socket::{Socket, is_alias};
use crate::tls::{self, ServerKeys, Trust};
use crate::tuning::{endpoint_config, transport};

/// QUIC doubles its wait after each lost handshake packet. A fresh attempt this often keeps the
/// time from the end of an outage to contact short.
const ATTEMPT_INTERVAL: Duration = Duration::from_secs(1);
/// An attempt that got an answer has this long to itself before another starts.
const ANSWERED_GRACE: Duration = Duration::from_secs(3);
/// An attempt with no answer stays open this long, for links with seconds of delay.
const UNANSWERED_LIFE: Duration = Duration::from_secs(4);

/// Whom to dial, and how to recognise them.
#[derive(Clone, Debug)]
pub struct Destination {
    name: String,
    addresses: Vec<SocketAddr>,
    trust: Trust,
    /// The key that it first proved, to any clone of this value.
    proved: Arc<OnceLock<KeyPin>>,
}

impl Destination {
    /// Looks up `HOST:PORT`. It blocks while a name server answers.
    ///
    /// # Errors
    /// When the text is no address, or the name is unknown.
    pub fn resolve(address: &str, trust: Trust) -> Result<Self> {
        let address = address.trim();
        let malformed =
            || Error::input(format_args!("{address:?} is not an address; write it as HOST:PORT"));
        let (name, port) = address.rsplit_once(':').ok_or_else(malformed)?;
        let port = port.parse::<u16>().ok().filter(|&port| port != 0 && !name.is_empty());
        let name = name.trim_start_matches('[').trim_end_matches(']');
        let found = (name, port.ok_or_else(malformed)?).to_socket_addrs();
        let found = found
            .map_err(|error| Error::unreachable(format_args!("cannot find {name}: {error}")))?;
        let addresses: Vec<_> = found.map(dialable).take(4).collect();
        if addresses.is_empty() {
            return Err(Error::unreachable(format_args!("{name} has no address")));
        }
        Ok(Self { name: name.to_owned(), addresses, trust, proved: Arc::default() })
    }

    /// A destination whose address is known.
    pub fn at(address: SocketAddr, trust: Trust) -> Self {
        let (name, addresses) = (address.ip().to_string(), vec![dialable(address)]);
        Self { name, addresses, trust, proved: Arc::default() }
    }

    /// An invitation to it, once its key is known. A host's name stays a name.
    pub(crate) fn invitation(&self, venue: Venue) -> Option<Invitation> {
        let address = match self.name.parse::<IpAddr>() {
            Ok(_) => self.addresses[0].to_string(),
            Err(_) => format!("{}:{}", self.name, self.addresses[0].port()),
        };
        Some(Invitation::new(&address, self.trust.pin().or(self.proved.get().copied())?, venue))
    }

    /// The narrowest local address from which every address of the destination can be reached.
    fn local_ip(&self) -> IpAddr {
        let all = |test: fn(&SocketAddr) -> bool| self.addresses.iter().all(test);
        let loopback = all(|address| address.ip().is_loopback());
        match (all(SocketAddr::is_ipv4), all(SocketAddr::is_ipv6)) {
            (true, _) if loopback => Ipv4Addr::LOCALHOST.into(),
            (_, true) if loopback => Ipv6Addr::LOCALHOST.into(),
            _ => Ipv6Addr::UNSPECIFIED.into(),
        }
    }
}

impl std::fmt::Display for Destination {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if is_alias(self.addresses[0]) {
            out.write_str("the player")
        } else {
            self.addresses[0].fmt(out)
        }
    }
}

/// A host that listens on every address prints `0.0.0.0`, which then means this machine.
fn dialable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(ip) if ip.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}

/// A bound socket with an identity. It must be made inside a tokio runtime.
#[derive(Clone)]
pub struct Endpoint {
    pub(crate) quinn: quinn::Endpoint,
    pub(crate) socket: Arc<Socket>,
    pub(crate) is_relay: bool,
    identity: Identity,
    address: SocketAddr,
}

impl Endpoint {
    /// Binds `address`. `[::]` takes IPv4 as well. At most `max_waiting` clients wait to be heard.
    ///
    /// # Errors
    /// When the address is in use or is not this machine's.
    pub fn bind(address: SocketAddr, identity: Identity, max_waiting: usize) -> Result<Self> {
        let keys = ServerKeys {
            own: Arc::new(SingleCertAndKey::from(identity.key.clone())),
            for_browsers: None,
        };
        Self::bind_with(address, (identity, keys), max_waiting, transport(1))
    }

    /// As [`bind`](Self::bind), for a dedicated relay. It offers its clients a fast path for small
    /// datagrams, and asks them to acknowledge QUIC's packets at once.
    /// Otherwise an acknowledgement that is a millisecond overdue costs four more packets, and a
    /// busy machine gets busier.
    ///
    /// # Errors
    /// As [`bind`](Self::bind).
    pub fn bind_relay(
        address: SocketAddr,
        keys: Arc<Keyring>,
        for_browsers: Option<Arc<BrowserKeys>>,
        max_waiting: usize,
    ) -> Result<Self> {
        let (mut transport, mut acks) = (transport(1), quinn::AckFrequencyConfig::default());
        acks.ack_eliciting_threshold(0_u8.into());
        transport.ack_frequency_config(Some(acks));
        // HTTP/3 opens three streams before it speaks.
        transport.max_concurrent_uni_streams(for_browsers.as_ref().map_or(0_u8, |_| 3).into());
        Self::bind_with(
            address,
            (keys.identity(), ServerKeys { own: keys, for_browsers }),
            max_waiting,
            transport,
        )
        .map(|it| Self { is_relay: true, ..it })
    }

    fn bind_with(
        address: SocketAddr,
        (identity, keys): (Identity, ServerKeys),
        max_waiting: usize,
        transport: TransportConfig,
    ) -> Result<Self> {
        let mut server = quinn::ServerConfig::with_crypto(Arc::new(tls::server(keys)));
        let mut tokens = quinn::ValidationTokenConfig::default();
        tokens.sent(0);
        server
            .transport_config(Arc::new(transport))
            .validation_token_config(tokens)
            .max_incoming(max_waiting)
            .incoming_buffer_size(16 << 10);
        let bound = crate::udp::bind(address).and_then(|udp| {
            let (address, socket) = (udp.local_addr()?, Arc::new(Socket::new(udp)?));
            let (config, runtime) = (endpoint_config(), Arc::new(quinn::TokioRuntime));
            let quinn = quinn::Endpoint::new_with_abstract_socket(
                config,
                Some(server),
                socket.clone(),
                runtime,
            )?;
            Ok(Self { quinn, socket, is_relay: false, identity, address })
        });
        bound.map_err(|error| Error::input(format_args!("cannot listen on {address}: {error}")))
    }

    /// Binds a free port from which `destination` can be dialled.
    ///
    /// # Errors
    /// When the system gives no socket.
    pub fn toward(destination: &Destination, identity: Identity) -> Result<Self> {
        Self::bind((destination.local_ip(), 0).into(), identity.clone(), 64)
            .or_else(|_| Self::bind((Ipv4Addr::UNSPECIFIED, 0).into(), identity, 64))
    }

    /// The address that was bound, with its real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How many connections it has, with those that are being made or closed.
    pub fn connections(&self) -> usize {
        self.quinn.open_connections()
    }

    /// Who this endpoint is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The same socket, dialling as someone else.
    #[must_use]
    pub fn with_identity(&self, identity: Identity) -> Self {
        Self { identity, ..self.clone() }
    }

    /// Dials until the destination answers or `patience` runs out.
    ///
    /// # Errors
    /// When it stays silent, refuses, or is not who it should be.
    pub async fn dial(&self, destination: &Destination, patience: Duration) -> Result<Channel> {
        let (seconds, mut is_busy) = (patience.as_secs(), false);
        let raced = timeout(patience, self.race(destination, &mut is_busy)).await;
        let connection = raced.map_err(|_| match is_busy {
            true => Error::unreachable(format_args!(
                "{destination} is overloaded, and took no client in {seconds} s; try again later"
            )),
            false => Error::unreachable(format_args!(
                "no answer from {destination} in {seconds} s; check the address, that its host or \
                 relay still runs, and that UDP gets through"
            )),
        })??;
        Channel::open(connection, &self.socket)
            .await
            .inspect(|it| _ = destination.proved.set(it.key().into()))
    }

    /// Closes every connection, and gives the last packets a moment to leave.
    pub async fn close(&self) {
        self.quinn.close(0_u8.into(), b"");
        let _ = timeout(Duration::from_millis(200), self.quinn.wait_idle()).await;
    }

    /// Sets `is_busy` if the destination turns an attempt away for now.
    async fn race(
        &self,
        destination: &Destination,
        is_busy: &mut bool,
    ) -> Result<quinn::Connection> {
        let mut config =
            quinn::ClientConfig::new(Arc::new(tls::client(&self.identity, &destination.trust)));
        config.transport_config(Arc::new(transport(0)));
        let (mut unanswered, mut answered) = (JoinSet::new(), JoinSet::new());
        let mut next_attempt = Instant::now();
        loop {
            tokio::select! {
                () = sleep_until(next_attempt) => {
                    next_attempt = Instant::now() + ATTEMPT_INTERVAL;
                    for mut attempt in self.attempts(destination, &config)? {
                        unanswered.spawn(timeout(UNANSWERED_LIFE, async move {
                            attempt.handshake_data().await.map(|_| attempt)
                        }));
                    }
                }
                Some(Ok(Ok(heard))) = unanswered.join_next(), if !unanswered.is_empty() => match heard {
                    Ok(attempt) => {
                        next_attempt = Instant::now() + ANSWERED_GRACE;
                        answered.spawn(attempt);
                    }
                    Err(error) => *is_busy |= retry_after(destination, &error)?,
                },
                Some(Ok(done)) = answered.join_next() => match done {
                    Ok(connection) => return Ok(connection),
                    Err(error) => *is_busy |= retry_after(destination, &error)?,
                },
            }
        }
    }

    fn attempts(
        &self,
        destination: &Destination,
        config: &quinn::ClientConfig,
    ) -> Result<Vec<quinn::Connecting>> {
        let name = destination.trust.server_name(&destination.name);
        let attempt = |&address| self.quinn.connect_with(config.clone(), address, &name);
        let (started, failed): (Vec<_>, Vec<_>) =
            destination.addresses.iter().map(attempt).partition(std::result::Result::is_ok);
        match failed.first() {
            Some(Err(error)) if started.is_empty() => {
                Err(Error::unreachable(format_args!("cannot dial {destination}: {error}")))
            }
            _ => Ok(started.into_iter().flatten().collect()),
        }
    }
}

/// Passes if another attempt might do better. Returns whether the destination said that it is busy.
fn retry_after(destination: &Destination, error: &ConnectionError) -> Result<bool> {
    let is_tls = |code: quinn::TransportErrorCode| u64::from(code) >> 8 == 1;
    match error {
        ConnectionError::TransportError(error) if is_tls(error.code) => {
            let complaint = destination.trust.complaint(&error.reason);
            Err(Error::new(
                ErrorKind::Untrusted,
                format_args!("{destination} answered, but {complaint}"),
            ))
        }
        ConnectionError::ConnectionClosed(close) if is_tls(close.error_code) => {
            Err(Error::refused(format_args!(
                "{destination} is not a Tercio host that this version can talk to ({close})"
            )))
        }
        ConnectionError::ConnectionClosed(close) => {
            Ok(close.error_code == quinn::TransportErrorCode::CONNECTION_REFUSED)
        }
        _ => Ok(false),
    }
}

/// Reads `HOST:PORT` as an address to listen on. A port alone means loopback.
///
/// # Errors
/// When the text is no address.
pub fn listen_address(text: &str) -> Result<SocketAddr> {
    let text = text.trim();
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| {
        Error::input(format_args!("cannot listen on {text:?}; write it as ADDRESS:PORT"))
    })
}

/// A runtime for one thread.
///
/// # Errors
/// When the system gives none.
pub fn runtime() -> Result<Runtime> {
    #[cfg(windows)]
    sharpen_timers();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Error::input(format_args!("cannot start networking: {error}")))
}

/// By default Windows wakes a thread only every 15.6 ms, which would make commands miss their turns.
#[cfg(windows)]
#[allow(unsafe_code, reason = "it binds a function of Windows")]
fn sharpen_timers() {
    #[link(name = "winmm")]
    unsafe extern "system" {
        safe fn timeBeginPeriod(milliseconds: u32) -> u32;
    }
    timeBeginPeriod(1);
}
