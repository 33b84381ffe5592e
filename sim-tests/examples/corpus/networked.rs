//! Golden matches played in the lab, which between them use every topology and sync mode.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use tercio::arena::{self, Arena};
use tercio::lab::{Fault, Hosting, Lab, LinkSpec, NodeId, NodeSpec, Typed};
use tercio::net::transport::Record;
use tercio::net::{Late, MatchConfig, Request, Settings, SyncMode, Topology};
use tercio::replay::{Creator, Footer, Provenance, SavedGame, SigningKey, Writer};
use tercio::rts::{Bot, Command, Map, Rts, StandardBot, TICK_RATE};
use tercio::sync::StateSync;
use tercio::{Header, Occupant, Seat, SeatId, Simulation, Start};

use crate::Recorded;
use crate::skirmishes::header;

const LINK: &str = "delay=45,jitter=10,loss=2%";

type Table<S> = (Lab<Typed<S>>, Vec<NodeId>);

/// Three players who wait for each other, of whom one pauses, chats and then quits.
pub fn mesh() -> Recorded {
    let config = config(small_battle(3, 5)?, |settings| settings.topology = Topology::Mesh);
    let (mut lab, players) = seat(Lab::new(config, Hosting::Player, commander)?, 3)?;
    for request in [Request::Pause, Request::Chat("¡Santiago!".into()), Request::Resume] {
        lab.run_for(Duration::from_secs(3));
        lab.act(players[2], |peer, _, now| peer.request(now, request));
    }
    lab.inject(Fault::Quit(players[2]));
    file_of(lab, players[0], Creator::Player)
}

/// The hosting player dies, and another takes over.
pub fn host_lost() -> Recorded {
    let config = config(small_battle(3, 6)?, |settings| settings.late = Late::Wait);
    let (mut lab, players) = seat(Lab::new(config, Hosting::Player, commander)?, 3)?;
    lab.plan(Duration::from_secs(8), Fault::Crash(players[0], None));
    file_of(lab, players[1], Creator::Player)
}

/// A saved game: its players quit after 15 seconds.
pub fn saved() -> Recorded {
    let config = config(small_battle(2, 11)?, |_| {});
    let (mut lab, players) = seat(Lab::new(config, Hosting::Relay, commander)?, 2)?;
    players.iter().for_each(|&player| lab.plan(Duration::from_secs(15), Fault::Quit(player)));
    let relay = lab.relay().ok_or("there is no relay")?;
    file_of(lab, relay, Creator::Player)
}

/// Goes on from [`saved`], until one player's state goes wrong and the match stops.
pub fn resumed() -> Recorded {
    let (header, turns) = SavedGame::read(&saved()?[..])?.into_parts();
    let config = config(header, |settings| settings.max_repairs = 0);
    let (mut lab, players) = seat(Lab::resume(config, turns, Hosting::Relay, commander)?, 2)?;
    lab.run_for(Duration::from_secs(5));
    lab.act(players[1], |_, game, _| game.client_mut().inject_desync(250, Rts::inject_desync));
    file_of(lab, players[0], Creator::Resume)
}

/// The RTS in turns of one tick. One player resigns and watches, and the next one's resigning ends it.
pub fn rollback() -> Recorded {
    let config = config(small_battle(3, 12)?, |settings| settings.sync = SyncMode::Rollback);
    let player = |node: NodeId| {
        let mut bot = StandardBot::new(1);
        Typed::<Rts>::new(node.index() as u64, move |runner, hand| {
            let (seat, mut commands) = (hand.seat(), Vec::new());
            bot.think(&runner.state().view(seat), &mut commands);
            let is_due = runner.ticks() >= 150 * (1 + u64::from(seat.0));
            commands.extend((is_due && runner.ticks() % 20 == 0).then_some(Command::Resign));
            commands.into_iter().for_each(|command| hand.command(command));
        })
    };
    let (lab, players) = seat(Lab::new(config, Hosting::Relay, player)?, 3)?;
    file_of(lab, players[2], Creator::Player)
}

/// What a relay leaves when it is killed: a chunk for each write, and no end.
pub fn journal() -> Recorded {
    let config = config(small_battle(2, 7)?, |_| {});
    let (mut lab, _) = seat(Lab::new(config, Hosting::Relay, commander)?, 2)?;
    lab.run_for(Duration::from_secs(20));
    write(lab.records(lab.relay().ok_or("there is no relay")?), Creator::Matchmaker, Some(10))
}

/// The RTS with thin clients, as its referee recorded it.
pub fn state() -> Recorded {
    let config = config(small_battle(2, 8)?, |settings| settings.sync = SyncMode::State);
    refereed(Lab::new(config, Hosting::RefereedRelay, commander)?, 2)
}

/// Held inputs, in turns of one tick.
pub fn arena_rollback() -> Recorded {
    let config = config(brawl(9), |settings| settings.sync = SyncMode::Rollback);
    let (lab, players) = seat(Lab::new(config, Hosting::Relay, fighter)?, 3)?;
    file_of(lab, players[0], Creator::Player)
}

/// Shots that are judged against what their shooters saw.
pub fn arena_state() -> Recorded {
    let config = config(brawl(10), |settings| settings.sync = SyncMode::State);
    refereed(Lab::new(config, Hosting::RefereedRelay, fighter)?, 3)
}

/// Two teams and a bot. Players never load, fall silent, return, restart and are voted out.
pub fn arena_outages() -> Recorded {
    let mut setup = arena::Setup::default();
    (setup.kills_to_win, setup.max_rewind_ticks) = (0, 10);
    let players = (0..5).map(|seat| Seat::new(format!("Player {seat}"), seat % 2));
    let seats = players.chain([Seat::new("Bot", 1).with_occupant(Occupant::Bot)]);
    let header = Header::of::<Arena>(&setup, Start::new(13, arena::TICK_RATE).with_seats(seats));
    let config = config(header.with_limit_seconds(50), |settings| {
        (settings.load_timeout_ms, settings.max_age_ms) = (2_000, Some(1_000));
        (settings.away_timeout_ms, settings.drop_timeout_ms) = (2_000, 6_000);
    });
    let (mut lab, players) = seat(Lab::new(config, Hosting::Relay, fighter)?, 5)?;
    let seconds = Duration::from_secs;
    lab.plan(Duration::from_millis(1), Fault::Hang(players[4], seconds(1_000)));
    lab.plan(seconds(4), Fault::Crash(players[4], None));
    lab.plan(seconds(6), Fault::outage(players[1], seconds(4)));
    lab.plan(seconds(12), Fault::outage(players[2], seconds(9)));
    lab.plan(seconds(26), Fault::Crash(players[1], Some(seconds(1))));
    lab.plan(seconds(35), Fault::Crash(players[3], None));
    lab.run_for(seconds(38));
    for &player in &players[..3] {
        lab.act(player, |peer, _, now| peer.request(now, Request::VoteDrop(SeatId(3))));
        lab.act(player, |peer, _, now| peer.request(now, Request::SetSpeed(1_500)));
    }
    file_of(lab, players[0], Creator::Player)
}

/// One of three players desyncs, and is dropped for it.
pub fn expelled() -> Recorded {
    let config = config(small_battle(3, 14)?, |settings| settings.max_repairs = 0);
    let (mut lab, players) = seat(Lab::new(config, Hosting::Relay, commander)?, 3)?;
    lab.run_for(Duration::from_secs(1));
    lab.act(players[2], |_, game, _| {
        game.client_mut().inject_desync(50, |rts| rts.inject_desync())
    });
    file_of(lab, players[0], Creator::Player)
}

/// The relay's operator removes a player.
pub fn removed() -> Recorded {
    let config = config(small_battle(3, 16)?, |_| {});
    let (mut lab, players) = seat(Lab::new(config, Hosting::Relay, commander)?, 3)?;
    lab.run_for(Duration::from_secs(3));
    lab.inject(Fault::Remove(tercio::SeatId(2)));
    file_of(lab, players[0], Creator::Player)
}

/// A newcomer takes a bot's seat.
pub fn late_join() -> Recorded {
    let header = small_battle(2, 15)?;
    let seats = [Seat::new("Ana", 0), Seat::new("Bot", 1).with_occupant(Occupant::Bot)];
    let start = header.start().clone().with_seats(seats);
    let config = config(header.with_start(start), |settings| settings.late_join = true);
    let (mut lab, players) = seat(Lab::new(config, Hosting::Relay, commander)?, 1)?;
    lab.run_for(Duration::from_secs(5));
    file_of(seat(lab, 1)?.0, players[0], Creator::Player)
}

fn small_battle(players: u16, seed: u64) -> Result<Header, Box<dyn Error>> {
    let map = Map::open(64, 64).prepared(players, seed)?;
    Ok(header(map, 8, Start::new(seed, TICK_RATE).with_players(players), 30))
}

fn brawl(seed: u64) -> Header {
    let start = Start::new(seed, arena::TICK_RATE).with_players(3);
    let mut setup = arena::Setup::default();
    setup.kills_to_win = 2;
    Header::of::<Arena>(&setup, start).with_ticks_per_turn(1).with_limit_seconds(40)
}

fn config(header: Header, change: impl FnOnce(&mut Settings)) -> MatchConfig {
    let mut settings = Settings::default();
    change(&mut settings);
    MatchConfig::new(header, settings)
}

fn commander(node: NodeId) -> Typed<Rts> {
    let seed = node.index() as u64;
    let (mut bot, mut commands) = (StandardBot::new(seed), Vec::new());
    let player = Typed::<Rts>::new(seed, move |runner, hand| {
        bot.think(&runner.state().view(hand.seat()), &mut commands);
        commands.drain(..).for_each(|command| hand.command(command));
    });
    player.with_state_sync(StateSync::new())
}

fn fighter(node: NodeId) -> Typed<Arena> {
    let (seed, mut bots) = (node.index() as u64, BTreeMap::new());
    let player = Typed::<Arena>::new(seed, move |runner, hand| {
        let bot = bots.entry(hand.seat()).or_insert_with(|| arena::Bot::new(hand.seat(), seed));
        let (stick, command) = bot.play(runner.ticks(), runner.state().fighters(), runner.setup());
        hand.input(stick);
        command.into_iter().for_each(|command| hand.command(command));
    });
    player.with_state_sync(StateSync::new())
}

fn seat<S: Simulation>(mut lab: Lab<Typed<S>>, count: u16) -> Result<Table<S>, Box<dyn Error>> {
    let link: LinkSpec = LINK.parse()?;
    let players = (0..count).map(|_| lab.add(NodeSpec::player(link.clone()))).collect();
    Ok((lab, players))
}

fn refereed<S: Simulation>(lab: Lab<Typed<S>>, players: u16) -> Recorded {
    let relay = lab.relay().ok_or("there is no relay")?;
    file_of(seat(lab, players)?.0, relay, Creator::Matchmaker)
}

fn file_of<S: Simulation>(mut lab: Lab<Typed<S>>, node: NodeId, creator: Creator) -> Recorded {
    lab.run_to_end(Duration::from_secs(300))?;
    write(lab.records(node), creator, None)
}

/// The match is named after its settings. A matchmaker's is signed, with the key whose seed is all ones.
fn write(records: &[Record], creator: Creator, turns_per_write: Option<u64>) -> Recorded {
    let [Record::Started(charter), rest @ ..] = records else {
        return Err("it never began".into());
    };
    let mut file = Vec::new();
    let Settings { topology, late, sync, .. } = charter.settings();
    let provenance =
        Provenance::new(creator).with_match("golden", format!("{topology:?} {late:?} {sync:?}"));
    let mut writer = Writer::new(&mut file, charter.header(), &provenance)?;
    for record in rest {
        match record {
            Record::Turn(turn)
                if turns_per_write.is_some_and(|n| turn.number().is_multiple_of(n)) =>
            {
                writer.flush()?;
            }
            Record::Ended(verdict) => {
                let key = (creator == Creator::Matchmaker).then(|| SigningKey::from_seed(&[1; 32]));
                writer.finish(&Footer::from(verdict), key.as_ref())?;
                break;
            }
            _ => {}
        }
        writer.add(record)?;
    }
    Ok(file)
}
