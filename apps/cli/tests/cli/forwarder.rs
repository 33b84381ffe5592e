//! A bad link on loopback: a UDP forwarder that loses and delays packets, and can be cut.

use std::collections::{BTreeMap, HashMap};
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use tercio::math::Dice;

/// How soon the threads notice that the forwarder is gone.
const PATROL: Duration = Duration::from_millis(50);

/// What happens to a packet, each way.
#[derive(Clone, Copy, Default)]
pub struct Weather {
    pub loss_percent: u32,
    pub delay_ms: u32,
    pub jitter_ms: u32,
    /// The capacity, with IP and UDP headers counted. Packets that would queue for a second are lost.
    pub bits_per_second: Option<u32>,
}

#[derive(Default)]
pub struct Gauges {
    /// While this is set, every packet is lost.
    pub is_cut: AtomicBool,
    /// Raise it to give each client a new port, as a NAT may.
    pub renumberings: AtomicU64,
    /// UDP payload offered toward the server, and toward the clients.
    pub bytes: [AtomicU64; 2],
    pub lost: AtomicU64,
    /// How many packets of a fast path were offered in each direction, and whether those are lost.
    pub fast: [(AtomicU64, AtomicBool); 2],
    is_closed: AtomicBool,
}

pub struct Forwarder {
    pub address: SocketAddr,
    pub gauges: Arc<Gauges>,
}

struct Packet {
    direction: usize,
    socket: Arc<UdpSocket>,
    to: SocketAddr,
    bytes: Vec<u8>,
}

impl Forwarder {
    pub fn to(server: SocketAddr, weather: Weather) -> Self {
        let (front, gauges, (offer, offered)) = (bind(), Arc::<Gauges>::default(), mpsc::channel());
        let forwarder = Self { address: front.local_addr().unwrap(), gauges: gauges.clone() };
        let theirs = gauges.clone();
        thread::spawn(move || carry(&offered, weather, &theirs));
        let mut backs = HashMap::new();
        listen(front.clone(), gauges.clone(), move |client, bytes| {
            let open = || {
                let (back, front, offer) = (bind(), front.clone(), offer.clone());
                listen(back.clone(), gauges.clone(), move |_, bytes| {
                    let _ = offer.send(Packet {
                        direction: 1,
                        socket: front.clone(),
                        to: client,
                        bytes,
                    });
                });
                back
            };
            let back =
                backs.entry((client, gauges.renumberings.load(Relaxed))).or_insert_with(open);
            let _ = offer.send(Packet { direction: 0, socket: back.clone(), to: server, bytes });
        });
        forwarder
    }
}

impl Drop for Forwarder {
    fn drop(&mut self) {
        self.gauges.is_closed.store(true, Relaxed);
    }
}

fn bind() -> Arc<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(PATROL)).unwrap();
    Arc::new(socket)
}

fn listen(
    socket: Arc<UdpSocket>,
    gauges: Arc<Gauges>,
    mut take: impl FnMut(SocketAddr, Vec<u8>) + Send + 'static,
) {
    thread::spawn(move || {
        let mut buffer = [0; 2048];
        while !gauges.is_closed.load(Relaxed) {
            if let Ok((length, from)) = socket.recv_from(&mut buffer) {
                take(from, buffer[..length].to_vec());
            }
        }
    });
}

fn carry(offered: &mpsc::Receiver<Packet>, weather: Weather, gauges: &Gauges) {
    let (mut dice, mut in_flight) = (Dice::new(1, 0), BTreeMap::<(Instant, u64), Packet>::new());
    let mut free_at = [Instant::now(); 2];
    for serial in (0..).take_while(|_| !gauges.is_closed.load(Relaxed)) {
        while let Some(due) =
            in_flight.first_entry().filter(|entry| entry.key().0 <= Instant::now())
        {
            let packet = due.remove();
            let _ = packet.socket.send_to(&packet.bytes, packet.to);
        }
        let wait = in_flight
            .keys()
            .next()
            .map_or(PATROL, |(due, _)| due.saturating_duration_since(Instant::now()));
        let Ok(packet) = offered.recv_timeout(wait) else { continue };
        gauges.bytes[packet.direction].fetch_add(packet.bytes.len() as u64, Relaxed);
        let (now, free_at) = (Instant::now(), &mut free_at[packet.direction]);
        let is_congested = *free_at > now + Duration::from_secs(1);
        let fast =
            Some(&gauges.fast[packet.direction]).filter(|_| packet.bytes.starts_with(&[0x3f]));
        let is_filtered = fast.is_some_and(|(count, is_lost)| {
            count.fetch_add(1, Relaxed);
            is_lost.load(Relaxed)
        });
        if gauges.is_cut.load(Relaxed)
            || is_congested
            || is_filtered
            || dice.below(100) < weather.loss_percent
        {
            gauges.lost.fetch_add(1, Relaxed);
            continue;
        }
        let bits = 8 * (packet.bytes.len() as u32 + 28);
        *free_at = now.max(*free_at)
            + weather
                .bits_per_second
                .map_or(Duration::ZERO, |rate| Duration::from_secs(1) * bits / rate);
        let delay =
            Duration::from_millis((weather.delay_ms + dice.below(weather.jitter_ms + 1)).into());
        in_flight.insert((*free_at + delay, serial), packet);
    }
}
