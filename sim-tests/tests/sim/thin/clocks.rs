//! A clock that stands still or jumps, at either end.

use tercio::lab::Fault;
use tercio::sync::StateSync;

use super::dots::{Dots, ONE_DOT, TICK_MS, alone};
use super::support::*;

/// Over two seconds, the most milliseconds by which the picture is behind the referee, and that a
/// command takes to be confirmed.
fn delays(game: &mut Match<Dots>) -> [f64; 2] {
    let (player, mut worst) = (game.players[0], [0.0_f64; 2]);
    let end = game.lab.now() + seconds(2);
    while game.lab.now() < end {
        let (given, executed) = (game.lab.now(), game.report(player).commands_executed);
        game.send(player, &());
        while game.report(player).commands_executed == executed && game.lab.now() < end + seconds(5)
        {
            game.lab.run_for(FRAME);
            let sealed = game.lab.turns(game.host()).count() as f64;
            worst[0] = worst[0].max((sealed - game.draw(player).moment()).abs() * TICK_MS);
        }
        worst[1] = worst[1].max((game.lab.now() - given).as_secs_f64() * 1e3);
    }
    worst
}

#[test]
fn the_picture_and_commands_are_as_prompt_as_before_soon_after() {
    for fault in [Fault::Suspend, Fault::ClockJump] {
        for (time, is_relay) in
            [ms(300), ms(1_500), seconds(6)].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let mut game = alone(&ONE_DOT, StateSync::new(), "delay=40", |_| {});
            let usual = delays(&mut game);
            let fault: Fault = fault(if is_relay { game.host() } else { game.players[0] }, time);
            let still = if matches!(fault, Fault::Suspend(..)) { time } else { ms(0) };
            game.lab.inject(fault.clone());
            game.lab.run_for(still + seconds(4));
            let now = delays(&mut game);
            let is_as_before = (0..2).all(|it| now[it] <= usual[it] + 35.0);
            assert!(is_as_before, "{fault:?}: {now:.0?}, not {usual:.0?}");
        }
    }
}
