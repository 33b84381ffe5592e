//! State sync with more to say than its byte rate allows, in the lab and through real QUIC.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tercio::lab::{Hosting, Lab, LinkSpec, NodeSpec, Typed};
use tercio::net::{Client, MatchConfig, Options, Settings, SyncMode};
use tercio::relay::Relay;
use tercio::sync::{Replicated, Shown, Sight, StateSync, Viewer};
use tercio::{Game, Header, SetupError, Simulation, Start, Tick};

use crate::forwarder::{Forwarder, Weather};
use crate::{CLEAN, at_once};

const LINKS: [(&str, Weather); 4] = [
    ("delay=40", CLEAN),
    ("delay=80,loss=8%", Weather { delay_ms: 80, loss_percent: 8, ..CLEAN }),
    ("delay=40,rate=256", Weather { bits_per_second: Some(256_000), ..CLEAN }),
    (
        "delay=40,loss=2%,rate=96",
        Weather { loss_percent: 2, bits_per_second: Some(96_000), ..CLEAN },
    ),
];
const TICK_RATE: u16 = 60;
const FRAME: Duration = Duration::from_micros(16_667);
const WARM_UP: Duration = Duration::from_secs(8);
const MEASURED: Duration = Duration::from_secs(20);
const COUNTERS: u64 = 400;

/// By link, the ticks that its referee has run. The relay is in this process.
static TICKS: [AtomicU64; LINKS.len()] = [const { AtomicU64::new(0) }; LINKS.len()];

/// Counters that each bear the tick and eight bytes that change with it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Counters {
    ticks: u64,
    /// On a puppet, the tick that each counter bears.
    drawn: Vec<u64>,
}

impl Simulation for Counters {
    const GAME: Game = Game::new("counters", 1);
    /// The link's place in [`LINKS`].
    type Setup = u8;
    type Command = ();
    type Input = ();
    type Event = ();

    fn new(_: &u8, _: &Start) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.ticks += 1;
        TICKS[usize::from(*tick.setup())].store(self.ticks, Relaxed);
    }
}

impl Replicated for Counters {
    type Entity = (u64, [u8; 8]);
    type Notice = ();

    fn show(&self, _: &u8, _: Viewer, shown: &mut Vec<Shown<Self::Entity>>) {
        let noise = self.ticks.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes();
        shown.extend((0..COUNTERS).map(|key| Shown::new(key, (self.ticks, noise))));
    }

    fn puppet(link: &u8, start: &Start) -> Result<Self, SetupError> {
        Self::new(link, start)
    }

    fn mirror(&mut self, _: &u8, sight: &Sight<'_, Self::Entity>) {
        self.drawn = sight.entities.iter().map(|it| it.entity.0).collect();
    }
}

pub fn measure(relay: &Relay) {
    let in_lab = at_once(0..LINKS.len(), through_lab);
    let over_quic = at_once(0..LINKS.len(), |link| through_quic(relay, link));
    println!("{:<26}{:>30}{:>30}", "", "lab", "QUIC");
    println!("{:<26}{}", "link", "   bytes/s  mean ms  newest ms".repeat(2));
    for (((name, _), lab), quic) in LINKS.iter().zip(in_lab).zip(over_quic) {
        println!("{name:<26}{lab}{quic}");
    }
}

fn config(link: usize) -> MatchConfig {
    let header = Header::of::<Counters>(&(link as u8), Start::new(1, TICK_RATE).with_players(1));
    let mut settings = Settings::default();
    settings.sync = SyncMode::State;
    MatchConfig::new(header.with_ticks_per_turn(1), settings)
}

fn through_lab(link: usize) -> String {
    let player = |_| Typed::<Counters>::new(1, |_, _| {}).with_state_sync(StateSync::new());
    let mut lab = Lab::new(config(link), Hosting::Relay, player).unwrap();
    let node = lab.add(NodeSpec::player(LINKS[link].0.parse::<LinkSpec>().unwrap()));
    watch(link, || {
        lab.run_for(FRAME);
        let bytes = lab.peer(node).unwrap().report().bytes_down;
        (lab.now(), bytes, lab.game(node).unwrap().client().state().cloned())
    })
}

fn through_quic(relay: &Relay, link: usize) -> String {
    let (name, weather) = LINKS[link];
    let forwarder = Forwarder::to(relay.address(), weather);
    let (address, options) = (forwarder.address.to_string(), Options::new(format!("state {link}")));
    let mut client =
        Client::<Counters>::join(&address, relay.fingerprint(), options.creating(config(link)))
            .unwrap();
    client.enable_state_sync(StateSync::new());
    let began = Instant::now();
    watch(link, || {
        std::thread::sleep(FRAME);
        client.update();
        assert_eq!(client.peer().ending(), None, "{name}");
        (began.elapsed(), client.peer().report().bytes_down, client.state().cloned())
    })
}

/// Draws frames, each of which gives the time, the bytes so far and the picture. Returns the bytes
/// a second, and how old a counter is on screen: on average, and the newest.
fn watch(link: usize, mut frame: impl FnMut() -> (Duration, u64, Option<Counters>)) -> String {
    let frames = std::iter::repeat_with(|| (frame(), TICKS[link].load(Relaxed)))
        .skip_while(|((time, ..), _)| *time < WARM_UP)
        .take_while(|((time, ..), _)| *time < WARM_UP + MEASURED);
    let (mut bytes, mut mean, mut newest) = (Vec::new(), 0, 0);
    for ((_, received, picture), ticks) in frames {
        let drawn = picture.unwrap_or_default().drawn;
        bytes.push(received);
        mean += ticks - drawn.iter().sum::<u64>() / COUNTERS;
        newest += ticks - drawn.iter().max().unwrap_or(&0);
    }
    let ms = |ticks: u64| ticks * 1_000 / u64::from(TICK_RATE) / bytes.len() as u64;
    let rate = (bytes[bytes.len() - 1] - bytes[0]) / MEASURED.as_secs();
    format!("{rate:>10}{:>9}{:>11}", ms(mean), ms(newest))
}
