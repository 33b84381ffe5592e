//! The rates that a client asks for, and who goes first when they are short.

use std::collections::BTreeSet;

use tercio::net::Settings;
use tercio::sync::StateSync;

use super::dots::{ONE_DOT, Rules, alone};
use super::support::*;

const CROWD: Rules = Rules { dots: 400, are_stamped: true, fall: false };

fn bound(settings: &mut Settings) {
    (settings.min_update_rate, settings.max_update_rate) = (5, 30);
    (settings.min_send_rate, settings.max_send_rate) = (10, 30);
    (settings.min_byte_rate, settings.max_byte_rate) = (2_000, 12_000);
}

#[test]
fn updates_come_at_the_rate_asked_for_within_the_servers_bounds() {
    for (asked, granted) in [(1, 5), (10, 10), (20, 20), (1_000, 30)] {
        let sync = StateSync::new().with_update_rate(asked);
        let mut game = alone(&Rules { are_stamped: true, ..ONE_DOT }, sync, "delay=30", bound);
        let stamps: BTreeSet<_> = (0..240)
            .map(|_| {
                game.lab.run_for(FRAME);
                game.draw(game.players[0]).drawn[0].1
            })
            .collect();
        assert!(stamps.len().abs_diff(4 * granted) <= 1, "{asked}: {} in 4 s", stamps.len());
    }
}

#[test]
fn inputs_leave_at_the_rate_asked_for_within_the_servers_bounds() {
    for (asked, granted) in [(1, 10), (20, 20), (1_000, 30)] {
        let mut game = alone(&ONE_DOT, StateSync::new().with_send_rate(asked), "delay=30", bound);
        game.lab.keep_received(game.host());
        for frame in 0..240 {
            game.hold(game.players[0], &frame);
            game.lab.run_for(FRAME);
        }
        let datagrams = game.lab.received(game.host()).len();
        assert!(datagrams.abs_diff(4 * granted) <= 2, "{asked}: {datagrams} in 4 s");
    }
}

#[test]
fn bytes_come_at_the_rate_asked_for_within_the_servers_bounds() {
    for (asked, granted) in [(1, 2_000), (5_000, 5_000), (1_000_000, 12_000)] {
        let mut game = alone(&CROWD, StateSync::new().with_byte_rate(asked), "delay=30", bound);
        let before = game.report(game.players[0]).bytes_down;
        game.lab.run_for(seconds(10));
        let rate = (game.report(game.players[0]).bytes_down - before) / 10;
        assert!((granted * 9 / 10..=granted * 101 / 100).contains(&rate), "{asked}: {rate}");
    }
}

#[test]
fn over_budget_the_important_go_first_and_none_starves() {
    for link in ["delay=30", "delay=30,loss=10%"] {
        let mut game = alone(&CROWD, StateSync::new().with_byte_rate(3_000), link, bound);
        let mut stamps = vec![BTreeSet::new(); CROWD.dots as usize];
        for _ in 0..400 {
            game.lab.run_for(ms(50));
            for &(dot, stamp, _) in &game.draw(game.players[0]).drawn {
                stamps[dot as usize].insert(stamp);
            }
        }
        let (important, rest): (Vec<_>, Vec<_>) =
            stamps.iter().map(BTreeSet::len).enumerate().partition(|(dot, _)| dot % 10 == 0);
        let range = |dots: &[(usize, usize)]| {
            let counts = dots.iter().map(|it| it.1);
            (counts.clone().min().unwrap(), counts.max().unwrap())
        };
        let (important, rest) = (range(&important), range(&rest));
        assert!(important.1 < 200, "the budget must be short: {important:?}");
        assert!(important.0 >= 4 * rest.1 && rest.0 >= 5, "{link}: {important:?} and {rest:?}");
    }
}

#[test]
fn a_full_state_comes_first_and_then_only_what_changes() {
    let header = tercio::Header::of::<super::dots::Dots>(
        &Rules { are_stamped: false, ..CROWD },
        tercio::Start::new(1, 60).with_players(1),
    );
    let sync = StateSync::<super::dots::Dots>::new().with_technique(TECHNIQUES[1]);
    let mut game = Match::new(config(header, |_| {}), HOSTS[0], sync, &["delay=30"]).started();
    let late = game.watch("delay=30");
    game.lab.run_for(seconds(2));
    let joining = game.report(late).bytes_down;
    assert_eq!(game.draw(late).drawn.len(), 400);
    game.lab.run_for(seconds(2));
    assert!(joining > 400 * 5 && game.report(late).bytes_down - joining < 1_000, "{joining}");
}
