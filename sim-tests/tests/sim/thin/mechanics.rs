//! The mechanics of the rules, as thin clients command and see them.

use std::collections::BTreeSet;

use tercio::lab::Hosting;
use tercio::rts::{Event, Rts};
use tercio::sync::StateSync;
use tercio::{Header, SeatId};
use tercio_sim_tests::pageant;

use super::rts::assert_same;
use super::support::*;

fn kinds(events: &[Event]) -> BTreeSet<String> {
    let name = |event: &Event| match event {
        Event::Refused { reason, .. } => reason.to_string(),
        _ => format!("{event:?}").split(' ').next().unwrap().to_owned(),
    };
    events.iter().map(name).collect()
}

#[test]
fn each_mechanic_is_commanded_from_a_puppet_and_shows_on_it() {
    let (setup, start) = pageant::stage();
    let config = config(Header::of::<Rts>(&setup, start), |_| {});
    let mut game =
        Match::<Rts>::new(config, Hosting::Relay, StateSync::new(), &["delay=10"; 3]).started();
    let seats: Vec<_> = (0..).map(SeatId).zip(game.players.clone()).collect();
    for second in 0..pageant::SECONDS {
        for &(seat, node) in &seats {
            let commands = pageant::cue(&game.draw(node).view(seat), second);
            commands.expect("an actor is missing").iter().for_each(|it| game.send(node, it));
        }
        game.lab.run_for(seconds(1));
        // Nothing changes in these seconds, so the puppets have caught up.
        if [6, 11, 18, 25, 32].contains(&second) {
            let truth = game.truth().0;
            for &(seat, node) in &seats {
                assert_same(&game.draw(node).view(seat), &truth.state().view(seat));
            }
        }
    }
    let [first, enemy] = [0, 1].map(|it| kinds(&game.take_events(game.players[it])));
    assert_eq!(&first | &enemy, kinds(&game.truth().1));
    let public = "Jumped Teleported Morphed ChangedOwner TimeChanged".split(' ');
    let private = "Pinged Gave SharedControl".split(' ');
    assert!(public.into_iter().all(|it| first.contains(it) && enemy.contains(it)), "{enemy:?}");
    assert!(private.into_iter().all(|it| first.contains(it) && !enemy.contains(it)), "{first:?}");
}
