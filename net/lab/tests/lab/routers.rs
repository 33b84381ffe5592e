//! Players behind home routers, who find each other through a meeting place.

use tercio_core::SeatId;
use tercio_lab::{Direction, Fault, Hosting, NodeId, NodeSpec};
use tercio_proto::Event;
use tercio_proto::meeting::Route::{self, Direct, Forwarded};

use crate::support::*;

const OPEN: &str = "delay=20";
const ORDINARY: &str = "delay=20,router=ordinary";
const SYMMETRIC: &str = "delay=20,router=symmetric";

fn hosted(mode: Mode, players: u16) -> Scene {
    Scene::new(mode, players, 30).hosted_by(Hosting::Player)
}

fn routes(lab: &ArmyLab, node: NodeId) -> Vec<Route> {
    let route = |event: &Event| if let Event::Route(route) = event { Some(*route) } else { None };
    lab.events(node).iter().filter_map(|(_, event)| route(event)).collect()
}

fn crash_of_the_meeting_place(seconds: u64) -> Fault {
    Fault::RelayCrash { downtime: secs(seconds), lost_turns: 0 }
}

#[test]
fn a_guest_goes_directly_unless_a_symmetric_router_faces_another_router() {
    let pairs = [
        ([ORDINARY, ORDINARY], Direct),
        ([OPEN, SYMMETRIC], Direct),
        ([SYMMETRIC, OPEN], Direct),
        ([ORDINARY, SYMMETRIC], Forwarded),
        ([SYMMETRIC, SYMMETRIC], Forwarded),
    ];
    for (links, route) in pairs {
        let (mut lab, nodes @ [host, guest]) = hosted(Mode::Merge, 2).start(links);
        lab.finish(&nodes);
        assert_eq!(
            (routes(&lab, guest).last(), routes(&lab, host)),
            (Some(&route), vec![]),
            "{links:?}"
        );
        assert_eq!((lab.report(guest).stall_ms, lab.report(guest).reconnects), (0, 0), "{links:?}");
    }
}

#[test]
fn play_moves_to_a_direct_path_as_soon_as_there_is_one_with_no_stall() {
    for mode in MODES {
        let mut lab = hosted(mode, 2).empty();
        let nodes @ [host, guest] = [ORDINARY; 2].map(|it| lab.add(NodeSpec::player(link(it))));
        lab.inject(Fault::Cut(host, guest, Direction::Both, secs(8)));
        lab.run_for(secs(7));
        let before = lab.report(guest);
        lab.finish(&nodes);
        assert!(before.turns > 30, "{mode:?}");
        assert_eq!(routes(&lab, guest), [Forwarded, Direct], "{mode:?}");
        assert_eq!(
            (lab.report(guest).stall_ms, lab.report(guest).reconnects),
            (before.stall_ms, 0)
        );
    }
}

#[test]
fn a_match_outlives_its_host_behind_any_routers() {
    for (mode, router) in MODES.into_iter().flat_map(|mode| [(mode, ORDINARY), (mode, SYMMETRIC)]) {
        let (mut lab, [host, second, third]) = hosted(mode, 3).start([router; 3]);
        let watcher = lab.add(NodeSpec::spectator(link(ORDINARY)));
        lab.run_for(secs(3));
        lab.inject(Fault::Crash(host, None));
        lab.finish(&[second, third, watcher]);
        assert!(
            lab.saw_takeover(third, SeatId(1)) && !lab.is_exposed(watcher),
            "{mode:?} {router}"
        );
    }
}

#[test]
fn a_direct_match_outlives_the_meeting_place_and_then_its_host() {
    for mode in MODES {
        let (mut lab, [host, second, third]) =
            hosted(mode, 3).with_header(|it| it.with_limit_seconds(70)).start([ORDINARY; 3]);
        lab.inject(crash_of_the_meeting_place(9_999));
        lab.run_for(secs(45));
        assert_eq!(lab.report(third).reconnects, 0);
        lab.inject(Fault::Crash(host, None));
        lab.finish(&[second, third]);
    }
}

#[test]
fn a_forwarded_match_goes_on_once_the_meeting_place_is_back() {
    let (mut lab, nodes) = hosted(Mode::Merge, 3).start([SYMMETRIC; 3]);
    lab.inject(crash_of_the_meeting_place(5));
    lab.finish(&nodes);
    nodes.into_iter().for_each(|node| assert_none_lost(&lab, node));
}

#[test]
fn a_router_that_forgets_its_mappings_costs_no_host_and_no_command() {
    for (mode, router) in MODES.into_iter().flat_map(|mode| [(mode, ORDINARY), (mode, SYMMETRIC)]) {
        let (mut lab, nodes) = hosted(mode, 3).start([router; 3]);
        for node in nodes {
            lab.run_for(secs(6));
            lab.inject(Fault::ForgetMappings(node));
        }
        lab.finish(&nodes);
        for node in nodes {
            assert_none_lost(&lab, node);
            assert!(!lab.saw_takeover(node, SeatId(1)), "{mode:?} {router}");
        }
        assert_eq!(
            routes(&lab, nodes[2]).last(),
            Some(if router == ORDINARY { &Direct } else { &Forwarded })
        );
    }
}

#[test]
fn a_player_who_hides_is_never_dealt_with_directly_even_as_the_host() {
    for hosting in [Hosting::Player, Hosting::Relay] {
        let mut lab = Scene::new(Mode::Mesh, 3, 20).hosted_by(hosting).empty();
        let player = || NodeSpec::player(link(OPEN));
        let [first, hidden, third] =
            [player(), player().hiding_address(), player()].map(|it| lab.add(it));
        lab.plan(secs(6), Fault::Crash(first, None));
        lab.finish(&[hidden, third]);
        assert_eq!([hidden, third].map(|node| lab.is_exposed(node)), [false, true]);
    }
}

#[test]
fn a_player_who_crashes_finds_the_new_host_through_the_meeting_place() {
    let (mut lab, nodes @ [host, _, guest, ..]) =
        hosted(Mode::Merge, 5).start([ORDINARY, SYMMETRIC, ORDINARY, OPEN, ORDINARY]);
    lab.inject(Fault::Crash(host, Some(secs(12))));
    lab.plan(secs(10), Fault::Crash(guest, Some(secs(1))));
    lab.finish(&nodes);
}
