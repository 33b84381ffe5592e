//! Passwords, and the matches that a matchmaker makes.

use tercio_core::SeatId;
use tercio_lab::{Fault, Hosting, NodeId, NodeSpec};
use tercio_proto::{Event, Request, Settings};

use crate::support::*;

fn player() -> NodeSpec {
    NodeSpec::player(link("delay=20"))
}

fn spectator() -> NodeSpec {
    NodeSpec::spectator(link("delay=20"))
}

/// A matchmaker's match for two that is under way, and its tickets.
fn matchmade(mode: Mode) -> (ArmyLab, [NodeId; 2], [String; 2]) {
    let scene = Scene::new(mode, 2, 30);
    let late_delay = Settings::default().late_spectator_delay_ms;
    let mut lab = scene.set(|settings| settings.late_spectator_delay_ms = late_delay).empty();
    let tickets = [0, 1].map(|seat| lab.issue_ticket(Some(SeatId(seat))));
    let nodes =
        tickets.clone().map(|ticket| lab.add(player().with_ticket(ticket).changing_machine()));
    lab.run_for(secs(3));
    (lab, nodes, tickets)
}

#[test]
fn it_admits_only_tickets_and_each_only_for_what_it_is() {
    let (mut lab, [first, second], [seat_ticket, _]) = matchmade(Mode::Merge);
    let ticket = lab.issue_ticket(None);
    let caster = lab.add(spectator().with_ticket(&ticket));
    let refused = [
        (lab.add(spectator()), "needs a ticket"),
        (lab.add(spectator().with_ticket(seat_ticket)), "that ticket is for a seat"),
        (lab.add(player().with_ticket(ticket)), "needs its ticket"),
    ];
    lab.run_for(secs(2));
    assert!(lab.peer(caster).unwrap().is_current() && lab.report(caster).turns > 30);
    lab.finish(&[first, second, caster]);
    for (node, cause) in refused {
        assert!(lab.failure(node).to_string().contains(cause), "{:?}", lab.failure(node));
    }
}

#[test]
fn a_player_gets_its_replay_only_once_it_has_left_or_the_match_is_over() {
    let (mut lab, [quitter, stayer], _) = matchmade(Mode::Merge);
    assert!(lab.records(quitter).is_empty() && lab.peer(quitter).unwrap().turn(0).is_none());
    lab.inject(Fault::Quit(quitter));
    lab.run_for(secs(5));
    assert!(lab.turns(quitter).count() > 20 && lab.records(stayer).is_empty());
    lab.finish_alone(stayer);
    assert_eq!(lab.turns(stayer).count(), 300);
}

#[test]
fn no_player_has_an_owner_s_powers() {
    let (mut lab, nodes, _) = matchmade(Mode::Merge);
    nodes.into_iter().for_each(|node| lab.request(node, Request::SetSpeed(10)));
    assert_eq!(nodes.map(|node| lab.denials(node)), [["a matchmaker has fixed the speed"]; 2]);
    assert_eq!(lab.peer(nodes[0]).unwrap().lobby().unwrap().owner(), None);
}

#[test]
fn a_ticket_reclaims_its_seat_from_another_machine() {
    for mode in MODES {
        let (mut lab, nodes @ [first, second], _) = matchmade(mode);
        lab.inject(Fault::Crash(second, Some(secs(2))));
        lab.finish(&nodes);
        assert!(lab.saw(first, &Event::Returned(SeatId(1))), "{mode:?}");
        assert!(lab.report(second).commands_executed > 50);
    }
}

#[test]
fn a_ticket_takes_its_seat_from_a_process_that_still_runs() {
    let (mut lab, [first, old], [_, ticket]) = matchmade(Mode::Merge);
    let new = lab.add(player().with_ticket(ticket));
    lab.finish(&[first, new]);
    assert!(lab.failure(old).to_string().contains("has taken this seat"));
    assert!(lab.records(old).is_empty(), "its replay would show what fog hides");
}

#[test]
fn a_password_guards_a_hosted_match_whoever_comes_to_host_it() {
    let mut lab = Scene::new(Mode::Merge, 3, 20).hosted_by(Hosting::Player).empty();
    lab.set_password("sesame");
    let [host, second, third] = [(); 3].map(|()| lab.add(player().with_password("sesame")));
    lab.plan(secs(2), Fault::Crash(host, None));
    let [friend, stranger] = ["sesame", "barley"]
        .map(|password| lab.add(spectator().with_password(password).starting_after(secs(10))));
    lab.finish(&[second, third, friend]);
    assert_eq!(lab.failure(stranger).to_string(), "refused: the password is wrong");
}
