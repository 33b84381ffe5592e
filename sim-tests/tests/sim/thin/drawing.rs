//! Where and when a thin client draws what moves.

use tercio::lab::Fault;
use tercio::math::Fx;
use tercio::sync::{StateSync, Technique};

use super::dots::{Dots, ONE_DOT, Rules, TICK_MS, alone};
use super::support::*;

/// By how many milliseconds the picture is behind the referee, on average.
fn lag_ms(sync: StateSync<Dots>, link: &str) -> f64 {
    let mut game = alone(&ONE_DOT, sync, link, |_| {});
    game.lab.run_for(seconds(3));
    let lags = (0..100).map(|_| {
        game.lab.run_for(ms(7));
        // On average, half a tick has passed since the last one.
        game.lab.turns(game.host()).count() as f64 + 0.5 - game.draw(game.players[0]).moment()
    });
    lags.sum::<f64>() / 100.0 * TICK_MS
}

#[test]
fn interpolation_stays_behind_by_its_ratio_of_the_update_interval() {
    for (rate, ratio, behind_ms) in [(20, 1, 50.0), (20, 2, 100.0), (10, 3, 300.0)] {
        let technique = Technique::Interpolation(Fx::from_int(ratio));
        let lag =
            lag_ms(StateSync::new().with_update_rate(rate).with_technique(technique), "delay=40");
        assert!((lag - 40.0 - behind_ms).abs() < 5.0, "{rate} a second, ratio {ratio}: {lag}");
    }
}

#[test]
fn time_compensation_takes_its_share_of_an_updates_age_off_the_delay() {
    for (factor, left_ms) in [(Fx::ZERO, 100.0), (Fx::HALF, 50.0), (Fx::ONE, 0.0)] {
        let sync = StateSync::new().with_technique(TECHNIQUES[1]).with_time_compensation(factor);
        let lag = lag_ms(sync, "delay=100");
        assert!((lag - left_ms).abs() < 5.0, "factor {factor}: {lag}");
    }
}

#[test]
fn steady_motion_is_drawn_steadily_on_a_rough_link() {
    for technique in TECHNIQUES {
        let sync = StateSync::new().with_technique(technique);
        let mut game = alone(&ONE_DOT, sync, "delay=50,jitter=20,loss=10%", |_| {});
        let mut last = game.draw(game.players[0]).moment();
        for _ in 0..600 {
            game.lab.run_for(FRAME);
            let moment = game.draw(game.players[0]).moment();
            let step = moment - std::mem::replace(&mut last, moment);
            assert!((0.85..1.15).contains(&step), "{technique:?}: {step} ticks in a frame");
        }
    }
}

#[test]
fn when_updates_run_out_things_go_on_for_250_ms_and_no_further() {
    for technique in TECHNIQUES {
        let rules = Rules { are_stamped: true, ..ONE_DOT };
        let mut game =
            alone(&rules, StateSync::new().with_technique(technique), "delay=40", |_| {});
        let player = game.players[0];
        game.lab.inject(Fault::outage(player, ms(900)));
        game.lab.run_for(ms(850));
        let puppet = game.draw(player);
        let beyond_ms = (puppet.moment() - puppet.drawn[0].1 as f64) * TICK_MS;
        assert!((240.0..=250.5).contains(&beyond_ms), "{technique:?}: {beyond_ms}");

        game.lab.run_for(seconds(3));
        let behind = game.lab.turns(game.host()).count() as f64 - game.draw(player).moment();
        assert!(behind * TICK_MS < 200.0, "{technique:?} stays {behind} ticks behind");
    }
}

#[test]
fn the_second_order_follows_a_fall_with_fewer_bytes_than_the_first() {
    let [fixed, first, second] = TECHNIQUES.map(|technique| {
        let rules = Rules { dots: 200, are_stamped: false, fall: true };
        let mut game =
            alone(&rules, StateSync::new().with_technique(technique), "delay=40", |_| {});
        let before = game.report(game.players[0]).bytes_down;
        for _ in 0..300 {
            game.lab.run_for(FRAME);
            let puppet = game.draw(game.players[0]);
            let error = cells(puppet.drawn[0].2.y) - puppet.moment().powi(2) / 2_048.0;
            assert!(error.abs() < 0.3, "{technique:?} is off by {error}");
        }
        game.report(game.players[0]).bytes_down - before
    });
    assert!(second < first && first < fixed, "{fixed}, {first}, {second}");
}
