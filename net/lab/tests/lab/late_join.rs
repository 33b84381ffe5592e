//! New players who take bots' seats in a running match.

use tercio_core::{Entry, Occupant, SeatId};
use tercio_lab::{Fault, Hosting, Lab, NodeId, NodeSpec};
use tercio_proto::{Event, Request, SyncMode};

use crate::support::*;

/// A match whose last `bots` seats are bots'.
fn with_bots(mode: Mode, players: u16, bots: u16) -> Scene {
    Scene::new(mode, players + bots, 30).set(|it| it.late_join = true).with_header(|header| {
        let seats = (0..).zip(header.start().seats()).map(|(number, seat)| {
            seat.clone().with_occupant(if number < players {
                Occupant::Player
            } else {
                Occupant::Bot
            })
        });
        let start = header.start().clone().with_seats(seats);
        header.with_start(start)
    })
}

fn newcomer(lab: &mut ArmyLab) -> NodeId {
    lab.add(NodeSpec::player(link("delay=30")))
}

fn takeovers(lab: &ArmyLab, node: NodeId) -> Vec<SeatId> {
    let seat =
        |event: &Event| if let Event::TookSeat { seat, .. } = event { Some(*seat) } else { None };
    lab.events(node).iter().filter_map(|(_, event)| seat(event)).collect()
}

/// The senders of a seat's commands, without repeats.
fn senders(lab: &ArmyLab, node: NodeId, seat: u16) -> Vec<u16> {
    let commands =
        lab.turns(node).flat_map(|turn| turn.commands()).filter(|it| it.seat().0 == seat);
    let mut senders: Vec<_> = commands.map(|it| it.sender().0).collect();
    senders.dedup();
    senders
}

#[test]
fn a_bot_plays_until_a_newcomer_has_caught_up_in_every_mode() {
    let lockstep = MODES.map(|mode| (mode, SyncMode::Lockstep));
    let others = [
        (Mode::Merge, SyncMode::Rollback),
        (Mode::Mesh, SyncMode::Rollback),
        (Mode::Merge, SyncMode::State),
    ];
    for (mode, sync) in lockstep.into_iter().chain(others) {
        let relay = if sync == SyncMode::State { Hosting::RefereedRelay } else { Hosting::Relay };
        for hosting in [relay, Hosting::Player] {
            let scene = with_bots(mode, 2, 1).hosted_by(hosting).set(|it| it.sync = sync);
            let (mut lab, [first, second]) = scene.start(["delay=20"; 2]);
            lab.run_for(secs(8));
            let late = newcomer(&mut lab);
            lab.finish(&[first, second, late]);
            let story = format!("{mode:?} {sync:?} {hosting:?}");
            assert_eq!(
                [first, late].map(|node| takeovers(&lab, node)),
                [[SeatId(2)]; 2],
                "{story}"
            );
            assert_eq!(
                senders(&lab, first, 2),
                if sync == SyncMode::State { &[2][..] } else { &[0, 2] },
                "{story}"
            );
            assert!(lab.report(late).commands_executed > 50, "{story}");
            assert!(lab.peer(first).unwrap().lobby().unwrap().seats()[2].identity().is_some());
        }
    }
}

#[test]
fn a_newcomer_is_refused_unless_the_match_allows_it_and_has_a_seat() {
    for (allows, reason) in [(false, "no seat in it belongs"), (true, "no bot's seat left")] {
        let (mut lab, [first, _]) =
            with_bots(Mode::Merge, 2, 1).set(|it| it.late_join = allows).start(["delay=20"; 2]);
        let [_, last] = [(); 2].map(|()| newcomer(&mut lab));
        lab.finish(&[first]);
        assert!(lab.failure(last).to_string().contains(reason), "{}", lab.failure(last));
    }
}

#[test]
fn a_seat_that_is_open_at_the_start_is_kept_for_a_newcomer() {
    let mut lab = Scene::new(Mode::Merge, 2, 20)
        .hosted_by(Hosting::Player)
        .set(|it| it.late_join = true)
        .empty();
    let host = newcomer(&mut lab);
    lab.run_for(secs(1));
    lab.request(host, Request::Start);
    lab.run_for(secs(5));
    let late = newcomer(&mut lab);
    lab.finish(&[host, late]);
    assert_eq!(senders(&lab, late, 1), [0, 1]);
}

#[test]
fn a_newcomer_who_vanishes_before_it_has_joined_leaves_the_seat_to_the_next() {
    let (mut lab, [first, second]) = with_bots(Mode::Wait, 2, 1)
        .with_header(|it| it.with_limit_seconds(60))
        .start(["delay=20"; 2]);
    let vanisher = newcomer(&mut lab);
    assert!(
        lab.run_until(secs(5), |lab| lab.peer(vanisher).is_some_and(|it| it.turns_received() > 0))
    );
    lab.inject(Fault::Crash(vanisher, None));
    lab.run_for(secs(32));
    let late = newcomer(&mut lab);
    lab.finish(&[first, second, late]);
    assert_eq!(lab.turns_with(first, |it| matches!(it, Entry::Claim { .. })).len(), 2);
    assert_eq!(lab.turns_with(first, |it| matches!(it, Entry::Leave(..) | Entry::Away(_))), NEVER);
}

#[test]
fn a_newcomer_keeps_its_seat_whenever_the_host_or_the_newcomer_itself_dies() {
    for (mode, hosting) in
        MODES.into_iter().flat_map(|mode| [(mode, Hosting::Player), (mode, Hosting::Relay)])
    {
        for after_ms in (500..1_500).step_by(90) {
            let (mut lab, [first, second, third]) =
                with_bots(mode, 3, 1).hosted_by(hosting).start(["delay=20"; 3]);
            let late = newcomer(&mut lab);
            lab.run_for(ms(after_ms));
            let relay_crash = Fault::RelayCrash { downtime: secs(1), lost_turns: 5 };
            lab.inject(if hosting == Hosting::Player {
                Fault::Crash(first, None)
            } else {
                relay_crash
            });
            lab.plan(secs(18), Fault::Crash(late, Some(secs(1))));
            lab.finish(&[second, third, late]);
            assert!(lab.report(late).commands_executed > 10, "{mode:?} {hosting:?} {after_ms}");
        }
    }
}

#[test]
fn a_newcomer_counts_towards_a_majority() {
    let (mut lab, [host, guest]) =
        with_bots(Mode::Merge, 2, 1).hosted_by(Hosting::Player).start(["delay=20"; 2]);
    let late = newcomer(&mut lab);
    lab.plan(secs(10), Fault::Crash(host, None));
    lab.finish(&[guest, late]);
    assert!(lab.saw_takeover(late, SeatId(1)));
}

#[test]
fn a_saved_game_waits_for_the_player_who_had_taken_a_seat_over() {
    let scene = with_bots(Mode::Merge, 1, 1);
    let (mut lab, [first]) = scene.start(["delay=20"]);
    let late = newcomer(&mut lab);
    lab.finish(&[first, late]);
    let turns = lab.turns(first).take(100).cloned().collect();
    let mut lab = Lab::resume(scene.config(), turns, scene.hosting, scene.player()).unwrap();
    let nodes = [(); 2].map(|()| newcomer(&mut lab));
    lab.finish(&nodes);
    assert!(lab.report(nodes[1]).commands_executed > 50);
    assert_eq!(lab.turns_with(nodes[0], |it| matches!(it, Entry::Leave(..))), NEVER);
}
