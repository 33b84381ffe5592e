//! Lag compensation, prediction and local lag, in the arena.

use tercio::arena::{Arena, Event, Setup, Stick, TICK_RATE, Weapon};
use tercio::lab::{Fault, Hosting, NodeId};
use tercio::math::{Angle, Dice, Fx, Pos};
use tercio::net::Settings;
use tercio::sync::StateSync;
use tercio::{Envelope, Header, SeatId, Start};

use super::support::*;

/// Players 0 and 1 on a floor without pillars, in a match that nobody wins.
fn duel(
    seed: u64,
    hosting: Hosting,
    sync: StateSync<Arena>,
    link: &str,
    change: impl FnOnce(&mut Settings),
) -> Match<Arena> {
    let mut setup = Setup::default();
    (setup.pillars, setup.kills_to_win) = (Vec::new(), 0);
    let header = Header::of::<Arena>(&setup, Start::new(seed, TICK_RATE).with_players(2));
    let config = config(header.with_ticks_per_turn(1).with_limit_seconds(70), change);
    // Between two players both links apply.
    let first = if hosting == Hosting::Player { "delay=0" } else { link };
    Match::new(config, hosting, sync, &[first, link]).started()
}

fn places(game: &mut Match<Arena>, node: NodeId) -> [Pos; 2] {
    let fighters = game.draw(node).fighters();
    [fighters[0].pos, fighters[1].pos]
}

fn aim(game: &mut Match<Arena>, weapon: Weapon) {
    let [target, own] = places(game, game.players[1]);
    game.send(game.players[1], &weapon.aimed((target - own).angle()));
}

/// Player 0 runs up and down, and player 1 dodges and shoots at where it is drawn. Returns the
/// hits and the shots.
fn hunt(mut game: Match<Arena>, seed: u64) -> (usize, usize) {
    let ([runner, shooter], mut dice) = ([game.players[0], game.players[1]], Dice::new(seed, 9));
    let (mut down, mut shots, mut next_shot) = (true, 0, 30);
    for frame in 0..3_600 {
        let y = places(&mut game, runner)[0].y;
        down = if down { y < Fx::from_int(17) } else { y < Fx::from_int(3) };
        game.hold(runner, &Stick { y: if down { 127 } else { -127 }, ..Stick::default() });
        if dice.below(20) == 0 {
            game.hold(shooter, &Stick { y: dice.between(-127, 127) as i8, ..Stick::default() });
        }
        if frame >= next_shot && game.draw(shooter).fighters()[0].is_alive() {
            aim(&mut game, Weapon::Shot);
            (shots, next_shot) = (shots + 1, frame + 30 + dice.below(10));
        }
        game.lab.run_for(FRAME);
    }
    game.finish();
    (game.truth().1.iter().filter(|it| matches!(it, Event::Hit { .. })).count(), shots)
}

#[test]
fn at_a_round_trip_of_150_ms_shots_hit_with_compensation_and_miss_without() {
    for link in ["delay=75", "delay=75,jitter=10,loss=2%"] {
        let share = |rewind_ms, seeds| {
            let hunts = (0..seeds).map(|seed| {
                let change = |settings: &mut Settings| settings.max_rewind_ms = rewind_ms;
                hunt(duel(seed, HOSTS[seed as usize % 2], StateSync::new(), link, change), seed)
            });
            let (hits, shots) = hunts.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            println!("{link}, rewinding up to {rewind_ms} ms: {hits} of {shots} shots hit");
            assert!(shots > 60 * seeds as usize);
            hits as f64 / shots as f64
        };
        assert!(share(1_000, 8) >= 0.99);
        assert!(share(0, 2) < 0.25);
    }
}

/// Shoots at a picture that is so much older than the link explains. Returns the logged rewind.
fn rewind_ms_after(stale_ms: u64, hosting: Hosting) -> Option<u32> {
    let mut game = duel(1, hosting, StateSync::new(), "delay=75", |it| it.max_rewind_ms = 800);
    let shooter = game.players[1];
    game.lab.inject(Fault::Hang(shooter, ms(stale_ms)));
    game.lab.run_for(ms(stale_ms.saturating_sub(1)));
    game.send(shooter, &Weapon::Shot.aimed(Angle::ZERO));
    game.lab.run_for(seconds(2));
    let age = game.lab.turns(game.host()).flat_map(|it| it.commands()).map(Envelope::age).next();
    let is_told =
        game.lab.events(shooter).iter().any(|it| matches!(it.1, tercio::net::Event::Expired(_)));
    assert_eq!(is_told, age.is_none());
    age.map(|age| age * 1_000 / Envelope::AGE_PER_TICK / u32::from(TICK_RATE))
}

#[test]
fn a_rewind_is_logged_cut_to_the_measured_delay_and_refused_beyond_the_cap() {
    for hosting in HOSTS {
        let [honest, stretched, beyond] = [0, 400, 600].map(|it| rewind_ms_after(it, hosting));
        assert!((250..330).contains(&honest.unwrap()), "{honest:?}");
        assert!((honest.unwrap()..430).contains(&stretched.unwrap()), "{stretched:?}");
        assert_eq!(beyond, None);
    }
}

/// Both players push their sticks about for so many frames.
fn wander(game: &mut Match<Arena>, seed: u64, frames: u32) {
    let mut dice = Dice::new(seed, 8);
    for _ in 0..frames {
        for node in game.players.clone() {
            game.draw(node);
            if dice.below(6) == 0 {
                let [x, y] = [(); 2].map(|()| dice.between(-127, 127) as i8);
                game.hold(node, &Stick { x, y, block: dice.below(5) == 0 });
            }
        }
        game.lab.run_for(FRAME);
    }
}

#[test]
fn on_a_clean_link_an_unobstructed_player_is_never_corrected() {
    let rates = [(20, 60), (60, 60), (10, 20), (30, 7), (5, 30)];
    for (seed, delay) in (0..).zip([0, 3, 10, 25, 40, 58, 75, 110, 150, 250]) {
        let (updates, sends) = rates[seed as usize % rates.len()];
        let sync = StateSync::new().with_update_rate(updates).with_send_rate(sends);
        for hosting in HOSTS {
            let mut game = duel(seed, hosting, sync.clone(), &format!("delay={delay}"), |_| {});
            wander(&mut game, seed, 600);
            for report in game.players.iter().map(|node| game.report(*node)) {
                assert_eq!(report.rollbacks, 0, "{hosting:?}, {delay} ms, {sends} sends");
                assert!(report.latency_p99_ms <= Some(34), "{report:?}");
            }
        }
    }
}

#[test]
fn at_a_tenth_lost_every_picture_ends_on_the_referees() {
    for seed in 0..12 {
        let sync = StateSync::new().with_technique(TECHNIQUES[seed as usize % 3]);
        let link = "delay=50,jitter=15,loss=10%,burst=2";
        let mut game = duel(seed, HOSTS[seed as usize % 2], sync, link, |it| {
            it.spectators_see_all = true;
        });
        let spectator = game.watch(link);
        wander(&mut game, seed, 300);
        game.players.clone().into_iter().for_each(|node| game.hold(node, &Stick::default()));
        game.lab.run_for(seconds(3));
        let truth: Vec<_> = game.truth().0.state().fighters().iter().map(|it| it.pos).collect();
        for (viewer, node) in [game.players[0], game.players[1], spectator].into_iter().enumerate()
        {
            for (seat, drawn) in places(&mut game, node).into_iter().enumerate() {
                let allowed = if seat == viewer { Fx::ZERO } else { Fx::ratio(1, 128) };
                assert!(drawn.distance(truth[seat]) <= allowed, "seed {seed}: {viewer} of {seat}");
            }
        }
    }
}

#[test]
fn a_push_that_could_not_be_predicted_is_smoothed_over_the_set_time() {
    let largest_step = |smoothing_ms| {
        let sync = StateSync::new().with_smoothing_ms(smoothing_ms);
        let mut game = duel(1, Hosting::Relay, sync, "delay=75", |_| {});
        aim(&mut game, Weapon::Rocket);
        let victim = game.players[0];
        let path: Vec<_> = (0..240)
            .map(|_| {
                game.lab.run_for(FRAME);
                places(&mut game, victim)[0]
            })
            .collect();
        assert!(game.report(victim).rollbacks > 0);
        assert_eq!(path[239], game.truth().0.state().fighters()[0].pos);
        path.windows(2).map(|two| cells(two[0].distance(two[1]))).fold(0.0, f64::max)
    };
    let [abrupt, brisk, slow] = [0, 100, 400].map(largest_step);
    assert!(abrupt > 1.0 && brisk < abrupt / 3.0 && slow < brisk / 2.0, "{abrupt} {brisk} {slow}");
}

#[test]
fn the_flash_shows_at_once_and_once_and_the_rocket_when_it_is_confirmed() {
    let mut game = duel(1, Hosting::Relay, StateSync::new(), "delay=75", |_| {});
    let (shooter, mut flashes, mut rocket) = (game.players[1], Vec::new(), None);
    aim(&mut game, Weapon::Rocket);
    for frame in 1..60 {
        game.lab.run_for(FRAME);
        rocket = rocket.or((!game.draw(shooter).rockets().is_empty()).then_some(frame * FRAME));
        let events = game.take_events(shooter).into_iter();
        flashes.extend(events.filter(|it| *it == Event::Launched(SeatId(1))).map(|_| frame));
    }
    assert!(matches!(flashes[..], [1 | 2]), "{flashes:?}");
    assert!((ms(150)..ms(400)).contains(&rocket.unwrap()), "{rocket:?}");
    assert_eq!(game.take_events(game.players[0]), [Event::Launched(SeatId(1))]);
}
