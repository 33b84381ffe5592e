//! Outages, restarts and late arrivals under state sync.

use tercio::lab::{Fault, Hosting};
use tercio::math::Pos;
use tercio::net::{Ending, Event, Request};
use tercio::rts::{Command, Order, Rts, Selection};
use tercio::sync::StateSync;
use tercio::{Entry, SeatId};

use super::rts::{assert_same, header, order_army, plain};
use super::support::*;

/// Player 1's army is on its way when `trouble` comes. Afterwards it obeys a new order, and all
/// draw what the referee has.
fn survives(hosting: Hosting, trouble: impl FnOnce(&mut Match<Rts>)) -> Match<Rts> {
    let config = config(header(plain(), 20, 1).with_limit_seconds(45), |_| {});
    let mut game = Match::new(config, hosting, StateSync::<Rts>::new(), &["delay=30"; 2]).started();
    let march = |game: &mut Match<Rts>, to| {
        let commands = order_army(&game.draw(game.players[1]).view(SeatId(1)), Order::Move(to));
        commands.iter().for_each(|command| game.send(game.players[1], command));
    };
    march(&mut game, Pos::from_ints(200, 64));
    game.lab.run_for(seconds(2));
    trouble(&mut game);
    game.lab.run_for(seconds(10));
    let goal = Pos::from_ints(260, 90);
    march(&mut game, goal);
    game.finish();
    let truth = game.truth().0;
    let arrived = |it: &tercio::rts::UnitView<'_>| cells(it.position().distance(goal)) < 8.0;
    assert_eq!(truth.state().view(SeatId(1)).own_units().filter(arrived).count(), 20);
    for (seat, node) in (0..).map(SeatId).zip(game.players.clone()) {
        assert_same(&game.draw(node).view(seat), &truth.state().view(seat));
    }
    game
}

#[test]
fn a_player_comes_back_from_an_outage_or_a_restart() {
    for hosting in HOSTS {
        let game = survives(hosting, |it| it.lab.inject(Fault::outage(it.players[1], seconds(5))));
        assert!(game.lab.events(game.players[1]).iter().any(|it| it.1 == Event::Reconnected));
        survives(hosting, |it| it.lab.inject(Fault::Crash(it.players[1], Some(seconds(3)))));
    }
}

#[test]
fn a_relay_runs_its_journal_again_and_is_sent_the_commands_that_it_lost() {
    let game = survives(Hosting::Relay, |game| {
        game.send(game.players[1], &Command::order(Selection(0), Order::Hold));
        game.lab.run_for(ms(500));
        assert_eq!(game.report(game.players[1]).commands_executed, 3);
        game.lab.inject(Fault::RelayCrash { downtime: seconds(2), lost_turns: 10 });
    });
    let entries = game.lab.turns(game.host()).flat_map(|turn| turn.entries());
    assert_eq!(entries.filter(|it| matches!(it, Entry::Command(_))).count(), 5);
    assert_eq!(game.report(game.players[1]).commands_executed, 5);
}

#[test]
fn a_spectator_who_joins_in_a_pause_gets_a_picture_and_in_the_end_the_replay() {
    for hosting in HOSTS {
        survives(hosting, |game| {
            let ask = |game: &mut Match<Rts>, request| {
                game.lab.act(game.players[0], |peer, _, now| peer.request(now, request));
                game.lab.run_for(seconds(2));
            };
            let spectator = game.lab.add(
                tercio::lab::NodeSpec::spectator("delay=30".parse().unwrap())
                    .starting_after(ms(500)),
            );
            ask(game, Request::Pause);
            let view = game.draw(spectator).view_all();
            assert_eq!((view.players().count(), view.unit_count()), (2, 0));
            ask(game, Request::Resume);
        });
    }
}

#[test]
fn a_match_ends_with_the_player_who_hosts_it() {
    for fault in [Fault::Quit as fn(_) -> _, |host| Fault::Crash(host, None)] {
        let config = config(header(plain(), 0, 1), |_| {});
        let mut game =
            Match::new(config, Hosting::Player, StateSync::<Rts>::new(), &["delay=30"; 2])
                .started();
        let fault = fault(game.players[0]);
        let has_quit = matches!(fault, Fault::Quit(_));
        game.lab.inject(fault);
        game.lab.run_to_end(seconds(150)).unwrap();
        let ending = game.lab.peer(game.players[1]).unwrap().ending().unwrap();
        assert_eq!(matches!(ending, Ending::Finished(_)), has_quit, "{ending:?}");
    }
}
