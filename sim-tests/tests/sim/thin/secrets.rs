//! What never reaches a thin client.

use tercio::lab::{Fault, Hosting, NodeId};
use tercio::math::Pos;
use tercio::net::transport::Record;
use tercio::rts::{Command, Map, Order, Rts};
use tercio::sync::StateSync;
use tercio::{Entry, SeatId, StateHash, encode};

use super::rts::{describe, header, order_army, plain};
use super::support::*;

/// What player 0 does far from player 1's eyes, before both armies' first orders.
#[derive(Clone, Copy, PartialEq)]
enum Plot {
    Nothing,
    /// It trains workers, which takes up unit ids, and marches about.
    Bustle,
    /// It sends its army to where player 1 will see it.
    Sortie,
}

struct Observed {
    /// What player 1 and a spectator were sent.
    bytes: [Vec<Vec<u8>>; 2],
    /// Player 1's true view, each second.
    views: Vec<Vec<String>>,
    hash: StateHash,
}

fn train(game: &mut Match<Rts>, seat: u16) {
    let node = game.players[usize::from(seat)];
    let view = game.draw(node).view(SeatId(seat));
    let building = view.own_units().find(|it| it.is_building()).unwrap().id();
    let unit = view.rules().unit_type("worker").unwrap();
    game.send(node, &Command::Train { building, unit });
}

fn send_army(game: &mut Match<Rts>, seat: u16, x: i32, y: i32) {
    let (node, order) = (game.players[usize::from(seat)], Order::Move(Pos::from_ints(x, y)));
    let commands = order_army(&game.draw(node).view(SeatId(seat)), order);
    commands.iter().for_each(|command| game.send(node, command));
}

fn observe(plot: Plot, hosting: Hosting, technique: usize) -> Observed {
    let sync = StateSync::new().with_technique(TECHNIQUES[technique]);
    let config = config(header(plain(), 12, 3), |_| {});
    let mut game = Match::new(config, hosting, sync, &["delay=20", "delay=45"]);
    let watched = [game.players[1], game.watch("delay=30")];
    watched.into_iter().for_each(|node| game.lab.keep_received(node));
    let (mut game, mut views) = (game.started(), Vec::new());
    send_army(&mut game, 1, 170, 64);
    for second in 0..40 {
        match (second, plot) {
            (0 | 1, Plot::Bustle) => train(&mut game, 0),
            (2.., Plot::Bustle) => send_army(&mut game, 0, 60, 20 + 2 * second),
            (2, Plot::Sortie) => send_army(&mut game, 0, 160, 64),
            _ => {}
        }
        match second {
            18 => train(&mut game, 1),
            25 => game.lab.inject(Fault::Crash(watched[0], Some(ms(1_500)))),
            _ => {}
        }
        game.lab.run_for(seconds(1));
        if second % 5 == 4 {
            views.push(describe(&game.truth().0.state().view(SeatId(1))));
        }
    }
    let bytes = watched.map(|node| game.lab.received(node).to_vec());
    Observed { bytes, views, hash: game.truth().0.hash() }
}

#[test]
fn matches_that_look_the_same_to_a_player_are_the_same_bytes() {
    for (hosting, technique) in [(Hosting::Relay, 0), (Hosting::Player, 1)] {
        let [calm, busy, seen] =
            [Plot::Nothing, Plot::Bustle, Plot::Sortie].map(|it| observe(it, hosting, technique));
        assert!(calm.hash != busy.hash && calm.views == busy.views);
        assert!(calm.bytes[0].len() > 300 && calm.bytes == busy.bytes, "{hosting:?}");
        assert!(calm.views != seen.views && calm.bytes[0] != seen.bytes[0]);
        assert!(calm.bytes[1] == seen.bytes[1], "a spectator sees nothing that a player does not");
    }
}

fn was_sent(game: &Match<Rts>, node: NodeId, secret: &[u8]) -> bool {
    game.lab.received(node).iter().any(|it| it.windows(secret.len()).any(|part| part == secret))
}

#[test]
fn the_seed_hashes_and_others_commands_come_only_with_the_result() {
    const SEED: u64 = 0x0012_3456_789a_bcde;
    const PLAN: &[u8] = b"attack at dawn";
    for hosting in HOSTS {
        let header = header(Map::generate(2, SEED), 4, SEED).with_limit_seconds(12);
        let mut game =
            Match::<Rts>::new(config(header, |_| {}), hosting, StateSync::new(), &["delay=20"; 2]);
        let watched = [game.players[1], game.watch("delay=20")];
        watched.into_iter().for_each(|node| game.lab.keep_received(node));
        let mut game = game.started();
        game.send(game.players[0], &Command::Custom(PLAN.to_vec()));
        // A process that starts again is told all that it may know afresh.
        game.lab.inject(Fault::Crash(watched[0], Some(seconds(1))));
        game.lab.run_for(seconds(8));

        let hashes = game.lab.records(game.host()).iter().filter_map(|record| match record {
            Record::Hash { short, .. } => Some(short.to_le_bytes().to_vec()),
            _ => None,
        });
        let secrets: Vec<_> = [encode(&SEED), PLAN.to_vec()].into_iter().chain(hashes).collect();
        let spellings = [SEED.to_be_bytes().to_vec(), SEED.to_string().into_bytes()];
        assert!(secrets.len() > 80);
        for node in watched {
            assert!(game.lab.records(node).is_empty());
            assert!(!secrets.iter().chain(&spellings).any(|it| was_sent(&game, node, it)));
        }
        game.finish();
        for node in watched {
            assert!(secrets.iter().all(|secret| was_sent(&game, node, secret)), "{hosting:?}");
        }
    }
}

#[test]
fn a_relay_keeps_the_seed_until_its_journal_holds_the_last_turn() {
    const SEED: u64 = 0x0012_3456_789a_bcde;
    let config = config(header(plain(), 4, SEED).with_limit_seconds(3), |_| {});
    let mut game = Match::<Rts>::new(config, Hosting::Relay, StateSync::new(), &["delay=20"; 2]);
    let player = game.players[1];
    game.lab.keep_received(player);
    game.lab.set_journal_sync_time(seconds(20));
    game.lab.run_for(seconds(20));
    let turns = game.lab.turns(game.host());
    assert!(matches!(turns.last().unwrap().entries(), [.., Entry::End(_)]));
    assert!(!was_sent(&game, player, &encode(&SEED)));
    game.finish();
    assert!(was_sent(&game, player, &encode(&SEED)));
}
