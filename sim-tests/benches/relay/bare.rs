//! The least that a quinn server can do for the same players: one datagram to each a turn, and one
//! read from each. Sizes and timing are those of `tercio load`.

use std::sync::Arc;
use std::time::Duration;

use quinn::rustls::RootCertStore;
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use quinn::{
    AckFrequencyConfig, ClientConfig, Connection, Endpoint, ServerConfig, TransportConfig,
};
use tokio::time::{Instant, interval_at, sleep};

use crate::PLAYERS;

const TURN: Duration = Duration::from_millis(100);
const DOWN: &[u8] = &[0; 130];
const UP: &[u8] = &[0; 35];
/// A client's datagram is timed to arrive just before the next turn is sealed.
const ANSWER_DELAY: Duration = Duration::from_millis(94);
/// The time between the turns of two matches.
const STAGGER: Duration = Duration::from_micros(3_820);

fn block_on(work: impl Future<Output = ()>) {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work);
}

/// Serves until standard input closes.
pub fn serve() {
    let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let (certificate, key) =
        (made.cert.der().clone(), PrivatePkcs8KeyDer::from(made.signing_key.serialize_der()));
    let digits = tercio_quic::hex(&certificate);
    let mut config = ServerConfig::with_single_cert(vec![certificate], key.into()).unwrap();
    // The relay asks for prompt acknowledgements too.
    let (mut transport, mut acks) = (TransportConfig::default(), AckFrequencyConfig::default());
    acks.ack_eliciting_threshold(0_u8.into());
    transport.ack_frequency_config(Some(acks));
    config.transport_config(Arc::new(transport));
    std::thread::spawn(move || {
        block_on(async {
            let endpoint = Endpoint::server(config, "127.0.0.1:0".parse().unwrap()).unwrap();
            println!("{} {digits}", endpoint.local_addr().unwrap());
            let began = Instant::now();
            for number in 0.. {
                let mut players = Vec::new();
                for _ in 0..PLAYERS {
                    let player = endpoint.accept().await.unwrap().await.unwrap();
                    players.push(player.clone());
                    tokio::spawn(async move { while player.read_datagram().await.is_ok() {} });
                }
                tokio::spawn(send_turns(players, began + STAGGER * number));
            }
        });
    });
    std::io::stdin().lines().for_each(drop);
}

async fn send_turns(players: Vec<Connection>, first: Instant) {
    let mut turns = interval_at(first, TURN);
    turns.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
    loop {
        turns.tick().await;
        players.iter().for_each(|player| drop(player.send_datagram(DOWN.into())));
    }
}

/// Connects the players, and then calls `each_second`.
pub fn load(
    address: &str,
    certificate: &str,
    players: u32,
    seconds: u32,
    mut each_second: impl FnMut(),
) {
    let byte = |index| u8::from_str_radix(&certificate[index..index + 2], 16).unwrap();
    let mut roots = RootCertStore::empty();
    roots
        .add(CertificateDer::from((0..certificate.len()).step_by(2).map(byte).collect::<Vec<_>>()))
        .unwrap();
    let config = ClientConfig::with_root_certificates(Arc::new(roots)).unwrap();
    block_on(async {
        let bind = |_| Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
        let endpoints: Vec<_> = (0..players.div_ceil(64)).map(bind).collect();
        for number in 0..players as usize {
            let connecting = endpoints[number / 64].connect_with(
                config.clone(),
                address.parse().unwrap(),
                "localhost",
            );
            let connection = connecting.unwrap().await.unwrap();
            tokio::spawn(async move {
                while connection.read_datagram().await.is_ok() {
                    let connection = connection.clone();
                    tokio::spawn(async move {
                        sleep(ANSWER_DELAY).await;
                        drop(connection.send_datagram(UP.into()));
                    });
                }
            });
        }
        for _ in 0..=seconds {
            sleep(Duration::from_secs(1)).await;
            each_second();
        }
    });
}
