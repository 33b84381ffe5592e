//! A game of a user's own, with commands, held inputs and dice: on a relay, in the lab, and as the
//! replay that a relay of release 0.1 recorded of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tercio::check::DeterminismCheck;
use tercio::lab::{Fault, Hosting, Lab, NodeSpec, Typed};
use tercio::math::{Angle, Dice, Fx, Offset, Pos};
use tercio::net::{Client, Ending, Event, MatchConfig, Options, Settings, SyncMode, Topology};
use tercio::relay::{Config, Relay};
use tercio::replay::{self, Playback, SavedGame, Status, Verifier};
use tercio::{Game, Header, Offline, SeatId, SetupError, Simulation, Start, Tick};

const RECORDED: &[u8] = include_bytes!("../../../fixtures/v0.1/replays/ferry.tercio");

#[derive(Clone, Serialize, Deserialize)]
struct Ferries {
    boats: Vec<(Pos, Angle)>,
    cargo: u32,
    wind: Dice,
}

impl Simulation for Ferries {
    const GAME: Game = Game::new("ferries", 1);
    type Setup = Fx;
    type Command = u8;
    type Input = i8;
    type Event = ();

    fn new(_: &Fx, start: &Start) -> Result<Self, SetupError> {
        let boats = vec![(Pos::ZERO, Angle::ZERO); start.seats().len()];
        Ok(Self { boats, cargo: 0, wind: Dice::new(start.seed(), 0) })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.cargo += tick.commands().iter().map(|load| u32::from(*load.command())).sum::<u32>();
        for (seat, (at, heading)) in (0..).zip(&mut self.boats) {
            let turn = i32::from(tick.input(SeatId(seat))) + self.wind.between(-1, 1);
            *heading = *heading + Angle::from_degrees(turn);
            *at += Offset::polar(*heading, *tick.setup());
        }
    }
}

fn header(seconds: u64) -> Header {
    Header::of::<Ferries>(&Fx::HALF, Start::new(5, 20).with_players(2)).with_limit_seconds(seconds)
}

#[test]
fn two_clients_play_through_a_relay_that_signs_their_match() {
    let data = tempfile::tempdir().unwrap();
    let mut config = Config::default();
    (config.listen, config.data) = ("127.0.0.1:0".into(), data.path().into());
    let relay = Relay::builder(config).with_referee::<Ferries>().start().unwrap();
    let options =
        || Options::new("crossing").creating(MatchConfig::new(header(3), Settings::default()));
    let join = |()| {
        Client::<Ferries>::join(&relay.address().to_string(), relay.fingerprint(), options())
            .unwrap()
    };

    let mut clients = [(); 2].map(join);
    while clients.iter().any(|client| client.peer().ending().is_none()) {
        for client in &mut clients {
            client.update();
            while let Some(event) = client.peer_mut().poll_event() {
                if let Event::Started = event {
                    client.send(&21).unwrap();
                    client.set_input(&3).unwrap();
                }
            }
            client.peer().wait(Duration::from_millis(5));
        }
    }
    for client in &mut clients {
        assert!(matches!(client.peer().ending(), Some(Ending::Finished(_))));
        client.peer_mut().close().unwrap();
    }
    let key = relay.signing_key();
    relay.drain();
    relay.wait();

    let file =
        std::fs::read_dir(data.path().join("replays")).unwrap().next().unwrap().unwrap().path();
    let file = std::fs::read(file).unwrap();
    let verification = Verifier::new().with_signer(key).verify::<Ferries>(&file[..]).unwrap();
    assert_eq!(
        (verification.status(), verification.final_hash()),
        (Status::Ok, clients[0].peer().report().final_hash)
    );
}

#[test]
fn it_survives_loss_and_an_outage_in_each_mode() {
    for (sync, topology) in
        [(SyncMode::Lockstep, Topology::Mesh), (SyncMode::Rollback, Topology::Relay)]
    {
        let mut settings = Settings::default();
        (settings.sync, settings.topology) = (sync, topology);
        let config = MatchConfig::new(header(20).with_ticks_per_turn(1), settings);
        let helm =
            |_| Typed::<Ferries>::new(1, |runner, hand| hand.input((runner.ticks() / 9 % 5) as i8));
        let mut lab = Lab::new(config, Hosting::Player, helm).unwrap();
        let players = [(); 2]
            .map(|()| lab.add(NodeSpec::player("delay=40,jitter=10,loss=5%".parse().unwrap())));
        lab.plan(Duration::from_secs(8), Fault::outage(players[1], Duration::from_secs(1)));
        lab.run_to_end(Duration::from_secs(120)).unwrap();
        let [a, b] = players.map(|node| lab.peer(node).unwrap().report());
        assert_eq!((a.turns, a.desyncs, a.final_hash), (400, 0, b.final_hash));
    }
}

#[test]
fn it_passes_the_determinism_check() {
    let mut check =
        DeterminismCheck::<Ferries>::new(Fx::ONE, &Start::new(1, 20).with_players(2)).unwrap();
    check.command(SeatId(0), 4).input(SeatId(1), -2).run(100).unwrap();
    assert_eq!(check.state().cargo, 4);
}

#[test]
fn its_recorded_match_verifies_seeks_and_resumes() {
    let verification = replay::verify::<Ferries>(RECORDED).unwrap();
    assert_eq!((verification.status(), verification.checked_turns()), (Status::Ok, 30));
    assert_eq!(
        verification.signed_by().unwrap().to_string(),
        "7e38d0d454987dffd001c551f5863905f5fad4be9d787f9dbaddb5dc837d5dbf"
    );

    let mut playback = Playback::<Ferries>::open(RECORDED).unwrap();
    playback.seek(20);
    assert!(playback.is_faithful() && playback.state().cargo == 42);

    let saved = SavedGame::read_until(RECORDED, 20).unwrap();
    let mut offline = Offline::<Ferries>::new(saved.header()).unwrap().resuming(saved.turns());
    assert_eq!(offline.hash(), playback.hash());
}
