//! A faulty referee or client makes nobody panic.

use std::hint::black_box;

use tercio::arena::{self, Arena};
use tercio::lab::Fault;
use tercio::math::{Dice, Pos};
use tercio::net::MatchConfig;
use tercio::rts::{Map, Order, Rts};
use tercio::sync::{Replicated, StateSync};
use tercio::{Header, SeatId, Start, encode};
use tercio_replica::SyncHarness;

use super::rts::{header, order_army, read_all};
use super::support::*;

fn garble(dice: &mut Dice, bytes: &mut Vec<u8>) {
    let at = dice.below(bytes.len() as u32) as usize;
    match dice.below(8) {
        0 => bytes.truncate(at),
        1 => drop(bytes.splice(at..=at, encode(&(u64::MAX >> dice.below(64))))),
        2 => drop(bytes.splice(at..at, vec![0; dice.below(6) as usize])),
        _ => bytes[at] ^= 1 << dice.below(8),
    }
}

/// Garbles some of what each half is sent. Returns in how many frames there was a puppet to look at.
fn rehearse<S: Replicated>(
    config: &MatchConfig,
    seeds: u64,
    look: impl Fn(&S) -> Vec<S::Command>,
) -> usize {
    let mut frames = 0;
    for seed in 0..seeds {
        let sync = StateSync::new().with_technique(TECHNIQUES[seed as usize % 3]);
        let mut harness = SyncHarness::new(config.clone(), &sync.with_update_rate(60)).unwrap();
        let (dice, mut commands) = (&mut Dice::new(seed, 0), Vec::new());
        for _ in 0..25 {
            commands.iter_mut().take(dice.below(2) as usize).for_each(|it| garble(dice, it));
            harness.turn(&commands, |is_down, bytes| {
                if dice.below(if is_down { 2 } else { 8 }) == 0 {
                    garble(dice, bytes);
                }
            });
            commands = harness.puppet().into_iter().flat_map(&look).map(|it| encode(&it)).collect();
            frames += usize::from(harness.puppet().is_some());
        }
    }
    frames
}

fn arena_header(seed: u64) -> Header {
    let start = Start::new(seed, arena::TICK_RATE).with_players(2);
    Header::of::<Arena>(&arena::Setup::default(), start).with_ticks_per_turn(1)
}

#[test]
fn garbled_updates_leave_an_rts_puppet_that_can_be_read() {
    let frames = rehearse(&config(header(Map::generate(2, 1), 6, 1), |_| {}), 300, |rts: &Rts| {
        read_all(&rts.view(SeatId(0)));
        order_army(&rts.view(SeatId(0)), Order::Move(Pos::from_ints(70, 70))).into()
    });
    assert!(frames > 1_000, "{frames}");
}

#[test]
fn garbled_updates_leave_an_arena_puppet_that_can_be_read() {
    let frames = rehearse(&config(arena_header(1), |_| {}), 2_000, |arena: &Arena| {
        black_box(tercio::Simulation::outcome(arena));
        vec![arena::Weapon::Rocket.aimed(arena.fighters()[1].aim)]
    });
    assert!(frames > 5_000, "{frames}");
}

#[test]
fn a_match_with_a_garbling_process_comes_to_an_end() {
    for seed in 0..60 {
        let config = config(arena_header(seed).with_limit_seconds(4), |it| {
            (it.give_up_ms, it.drop_timeout_ms, it.away_timeout_ms) = (5_000, 5_000, 2_000);
        });
        let (sync, hosting) = (StateSync::<Arena>::new(), HOSTS[seed as usize % 2]);
        let mut game = Match::new(config, hosting, sync, &["delay=20"; 2]).started();
        let faulty = if seed % 4 < 2 { game.host() } else { game.players[1] };
        game.lab.inject(Fault::Garble(faulty, 0.2));
        game.lab.run_for(seconds(4));
        game.lab.inject(Fault::Garble(faulty, 0.0));
        game.lab.run_for(seconds(2));
        game.players.clone().into_iter().for_each(|node| game.lab.inject(Fault::Quit(node)));
        assert!(game.lab.run_until(seconds(200), |lab| lab.is_over()), "seed {seed}");
    }
}
