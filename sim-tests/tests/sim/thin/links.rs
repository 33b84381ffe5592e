//! The referee sends what a link takes, and no more.

use tercio::lab::Fault;
use tercio::sync::StateSync;

use super::dots::{Dots, Rules, TICK_MS, alone};
use super::support::*;

/// It has more to say than the default of 64,000 bytes a second.
const CROWD: Rules = Rules { dots: 1_300, are_stamped: true, fall: false };

/// The bytes a second that arrive on a link, and the greatest age in milliseconds of the newest dot
/// on screen, after some seconds to settle.
fn change_link(game: &mut Match<Dots>, link: &str, settling: u64, time: u64) -> (u64, u64) {
    let player = game.players[0];
    game.lab.inject(Fault::Link(player, link.parse().unwrap()));
    game.lab.run_for(seconds(settling));
    let (before, mut oldest) = (game.report(player).bytes_down, 0);
    for _ in 0..time * 10 {
        game.lab.run_for(ms(100));
        let newest = game.draw(player).drawn.iter().map(|dot| dot.1).max().unwrap();
        oldest = oldest.max(game.lab.turns(game.host()).count() as u64 - newest);
    }
    ((game.report(player).bytes_down - before) / time, (oldest as f64 * TICK_MS) as u64)
}

fn crowd() -> Match<Dots> {
    alone(&CROWD, StateSync::new(), "delay=40", |_| {})
}

#[test]
fn a_narrow_link_is_used_but_not_flooded_and_a_wide_one_is_filled_again() {
    let mut game = crowd();
    for (link, least) in [("delay=40,rate=256", 24_000), ("delay=40,loss=2%,rate=96", 7_500)] {
        let (bytes, age_ms) = change_link(&mut game, link, 5, 15);
        assert!(bytes >= least && age_ms < 500, "{link}: {bytes} bytes, {age_ms} ms");
    }
    assert!(change_link(&mut game, "delay=40", 6, 2).0 > 60_000);
}

#[test]
fn loss_and_jitter_are_not_taken_for_a_narrow_link() {
    for link in ["delay=80,loss=8%", "delay=80,jitter=20"] {
        let mut game = alone(&CROWD, StateSync::new(), link, |_| {});
        let (bytes, _) = change_link(&mut game, link, 0, 8);
        assert!(bytes >= 55_000, "{link}: {bytes}");
    }
}

#[test]
fn a_longer_route_is_soon_filled_too() {
    let (bytes, _) = change_link(&mut crowd(), "delay=120,loss=5%", 10, 4);
    assert!(bytes >= 55_000, "{bytes}");
}

#[test]
fn an_outage_or_a_jump_of_a_clock_leaves_the_rate_as_it_was() {
    let mut game = crowd();
    let (player, relay) = (game.players[0], game.host());
    for fault in [
        Fault::outage(player, ms(1_000)),
        Fault::ClockJump(player, seconds(6)),
        Fault::Suspend(relay, ms(1_000)),
    ] {
        game.lab.inject(fault.clone());
        assert!(change_link(&mut game, "delay=40", 3, 2).0 > 58_000, "{fault:?}");
    }
}
