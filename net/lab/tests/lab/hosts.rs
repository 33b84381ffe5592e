//! Losing a hosting player, drops in a mesh, and partitions.

use tercio_core::{Entry, LeaveReason, SeatId};
use tercio_lab::{Direction, Fault, Hosting, NodeSpec};
use tercio_proto::{Confirmation, Event, Failure, Machine, Peer, Request, SyncMode};

use crate::support::*;

fn hosted(mode: Mode, players: u16, seconds: u64) -> Scene {
    Scene::new(mode, players, seconds).hosted_by(Hosting::Player)
}

#[test]
fn the_host_dies_halfway_through_a_broadcast_and_no_turn_that_ran_is_lost() {
    for mode in MODES {
        let (mut lab, [host, missed, reached, other]) = hosted(mode, 4, 20).start(["delay=20"; 4]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
        lab.run_for(secs(3));
        [missed, other]
            .into_iter()
            .for_each(|node| lab.inject(Fault::Cut(host, node, Direction::Outward, secs(9))));
        lab.run_for(ms(250));
        lab.inject(Fault::Crash(host, None));
        lab.run_for(secs(1));
        let ran = lab.report(reached).turns;
        assert!(mode == Mode::Mesh || ran > lab.report(missed).turns, "{mode:?}");
        lab.finish(&[missed, reached, other, watcher]);
        let handover = Entry::Handover { host: Some(SeatId(1)), majority: true };
        assert_eq!(lab.turns_with(missed, |entry| *entry == handover), [ran], "{mode:?}");
        assert!(
            lab.report(reached).rollbacks == 0 && lab.report(missed).stall_ms < 4_500,
            "{:?}",
            lab.report(missed)
        );
        [missed, reached, other].into_iter().for_each(|node| assert_none_lost(&lab, node));
    }
}

#[test]
fn a_leaver_s_last_packet_reaches_one_peer_and_all_agree_on_the_drop_turn() {
    for hosting in [Hosting::Player, Hosting::Relay] {
        let scene = Scene::new(Mode::Mesh, 4, 40).hosted_by(hosting);
        let (mut lab, [first, second, lucky, leaver]) = scene.start(["delay=20"; 4]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
        lab.run_for(secs(3));
        for node in [first, second].into_iter().chain(lab.relay()) {
            lab.inject(Fault::Cut(leaver, node, Direction::Outward, secs(60)));
        }
        lab.run_for(ms(120));
        lab.inject(Fault::Crash(leaver, None));
        lab.run_for(secs(1));
        let ran = lab.report(lucky).turns;
        assert!(ran > lab.report(first).turns);
        lab.finish(&[first, second, lucky, watcher]);
        for node in [first, second, lucky, watcher].into_iter().chain(lab.relay()) {
            assert_eq!(lab.turns_with(node, |entry| *entry == Entry::Away(SeatId(3))), [ran]);
            assert_eq!(lab.turns_with(node, |entry| matches!(entry, Entry::Leave(..))).len(), 1);
        }
    }
}

#[test]
fn one_host_after_another_dies() {
    for mode in MODES {
        let (mut lab, nodes) = hosted(mode, 5, 30).start(["delay=20,jitter=5,loss=2%"; 5]);
        lab.plan(secs(5), Fault::Crash(nodes[0], None));
        lab.plan(secs(15), Fault::Crash(nodes[1], None));
        lab.finish(&nodes[2..]);
        assert!(lab.saw_takeover(nodes[4], SeatId(2)));
    }
}

#[test]
fn a_host_who_quits_hands_over_at_once_even_to_a_single_player() {
    for mode in MODES {
        let (mut lab, [host, heir]) = hosted(mode, 2, 10).start(["delay=20"; 2]);
        lab.inject(Fault::Quit(host));
        lab.finish_alone(heir);
        assert!(lab.saw(heir, &Event::Left(SeatId(0), LeaveReason::Quit)));
        assert!(lab.report(heir).stall_ms < 1_000, "{mode:?}: {:?}", lab.report(heir));
    }
}

#[test]
fn a_killed_host_that_is_started_again_in_the_same_way_gets_its_seat_back() {
    for (mode, downtime) in MODES.into_iter().flat_map(|mode| [(mode, 1), (mode, 8)]) {
        let (mut lab, nodes @ [host, heir, _]) = hosted(mode, 3, 30).start(["delay=20"; 3]);
        lab.inject(Fault::Crash(host, Some(secs(downtime))));
        lab.finish(&nodes);
        assert!(lab.saw(heir, &Event::Returned(SeatId(0))), "{mode:?}");
        assert!(lab.report(host).commands_executed > 50);
    }
}

#[test]
fn two_players_take_turns_at_being_killed_and_finish_their_match() {
    for (mode, downtime) in MODES.into_iter().flat_map(|mode| [(mode, 1), (mode, 20)]) {
        let (mut lab, nodes @ [host, guest]) = hosted(mode, 2, 70).start(["delay=20"; 2]);
        lab.plan(secs(15), Fault::Crash(host, Some(secs(downtime))));
        lab.plan(secs(16), Fault::Move(host));
        lab.plan(secs(50), Fault::Crash(guest, Some(secs(downtime))));
        lab.finish(&nodes);
        assert_eq!(lab.turns_with(host, |entry| matches!(entry, Entry::Leave(..))), NEVER);
        assert!(nodes.iter().all(|node| lab.report(*node).commands_executed > 50), "{mode:?}");
    }
}

#[test]
fn a_killed_guest_finds_the_match_when_its_first_host_is_gone() {
    let (mut lab, nodes) = hosted(Mode::Merge, 4, 40).start(["delay=20"; 4]);
    lab.inject(Fault::Crash(nodes[0], None));
    lab.plan(secs(35), Fault::Crash(nodes[3], Some(secs(1))));
    lab.finish(&nodes[1..]);
}

#[test]
fn a_host_that_is_killed_in_its_lobby_gets_its_guests_back() {
    let mut lab = hosted(Mode::Merge, 3, 5).empty();
    let [host, early] = [(); 2].map(|()| lab.add(NodeSpec::player(link("delay=20"))));
    let late = lab.add(NodeSpec::player(link("delay=20")).starting_after(secs(6)));
    lab.plan(secs(2), Fault::Crash(host, Some(secs(2))));
    lab.finish(&[host, early, late]);
    let joins = lab.events(early).iter().filter(|(_, it)| matches!(it, Event::Joined { .. }));
    assert_eq!(joins.count(), 2);
}

#[test]
fn a_former_host_finds_a_new_one_that_has_changed_its_address() {
    for is_witness_gone in [false, true] {
        let (mut lab, [old, new, witness]) = hosted(Mode::Merge, 3, 40).start(["delay=20"; 3]);
        lab.inject(Fault::outage(old, secs(12)));
        lab.plan(secs(8), Fault::Move(new));
        if is_witness_gone {
            lab.plan(secs(7), Fault::Quit(witness));
        }
        lab.finish(&[old, new]);
        assert_none_lost(&lab, old);
    }
}

#[test]
fn a_host_that_dies_as_its_lobby_closes_is_replaced() {
    let mut lab = hosted(Mode::Merge, 3, 5).empty();
    let [host, one, two] = [(); 3].map(|()| lab.add(NodeSpec::player(link("delay=60"))));
    let has_closed = |node| {
        move |lab: &ArmyLab| lab.peer(node).and_then(Peer::lobby).is_some_and(|it| it.is_closed())
    };
    assert!(lab.run_until(secs(5), has_closed(one)) && lab.run_until(secs(5), has_closed(two)));
    lab.inject(Fault::Crash(host, None));
    lab.finish(&[one, two]);
}

#[test]
fn a_minority_that_finds_its_log_ended_gives_a_result() {
    for delay in (0..250).step_by(50) {
        let scene = hosted(Mode::Merge, 3, 4).set(|settings| settings.play_on_alone = true);
        let (mut lab, [host, ..]) = scene.start(["delay=20"; 3]);
        lab.run_for(ms(delay));
        lab.inject(Fault::outage(host, secs(300)));
        lab.finish_alone(host);
    }
}

#[test]
fn a_candidate_who_changes_its_address_during_an_election_is_found() {
    for delay in (0..1_500).step_by(150) {
        let (mut lab, [old, new, voter]) = hosted(Mode::Merge, 3, 6).start(["delay=60"; 3]);
        lab.inject(Fault::Crash(old, None));
        lab.run_for(ms(3_000 + delay));
        lab.inject(Fault::Move(new));
        lab.finish(&[new, voter]);
    }
}

#[test]
fn a_player_who_restarts_during_an_election_is_not_counted_by_two_hosts() {
    let (mut lab, [old, new, voter]) = hosted(Mode::Merge, 3, 60).start(["delay=20"; 3]);
    lab.inject(Fault::Cut(old, new, Direction::Both, secs(20)));
    lab.inject(Fault::Cut(old, voter, Direction::Both, secs(6)));
    assert!(lab.run_until(secs(5), |lab| lab.saw_takeover(voter, SeatId(1))));
    lab.run_for(secs(1));
    lab.inject(Fault::Crash(voter, Some(secs(1))));
    lab.inject(Fault::Cut(new, voter, Direction::Both, secs(14)));
    let settled = lab.turns(old).count();
    lab.run_for(secs(10));
    assert_eq!(lab.peer(voter).unwrap().hosting_player(), Some(SeatId(0)));
    assert_eq!(lab.turns(old).count(), settled);
    lab.finish(&[old, new, voter]);
}

#[test]
fn of_two_players_who_are_cut_apart_only_the_host_plays_on_and_nobody_confirms_it() {
    for mode in MODES {
        let (mut lab, [host, guest]) = hosted(mode, 2, 45).start(["delay=20"; 2]);
        lab.inject(Fault::outage(guest, secs(50)));
        lab.finish_alone(host);
        assert_eq!(*lab.failure(guest), Failure::NoMajority);
        assert!(!lab.saw(guest, &Event::Left(SeatId(0), LeaveReason::TimedOut)));
        assert!((9..15).contains(&lab.turns(guest).count()), "{mode:?}");
    }
}

#[test]
fn a_host_without_a_majority_drops_nobody_and_abandons_the_match() {
    let (mut lab, [host, others @ ..]) = hosted(Mode::Merge, 3, 60).start(["delay=20"; 3]);
    lab.inject(Fault::outage(host, secs(1_000)));
    lab.finish(&others);
    assert_eq!(*lab.failure(host), Failure::NoMajority);
    assert!(!lab.events(host).iter().any(|(_, event)| matches!(event, Event::Left(..))));
}

#[test]
fn a_pause_lets_the_guest_wait_for_a_host_who_has_crashed() {
    let (mut lab, nodes @ [host, _]) = hosted(Mode::Merge, 2, 20).start(["delay=20"; 2]);
    lab.request(host, Request::Pause);
    lab.run_for(secs(1));
    lab.inject(Fault::Crash(host, Some(secs(90))));
    lab.finish(&nodes);
}

#[test]
fn a_host_that_was_cut_off_discards_its_fork_and_sends_its_commands_again() {
    for direction in [Direction::Both, Direction::Inward, Direction::Outward] {
        let (mut lab, nodes @ [host, ..]) = hosted(Mode::Merge, 3, 40).start(["delay=20"; 3]);
        lab.inject(Fault::Partition(vec![host], direction, secs(9)));
        lab.finish(&nodes);
        assert_eq!(lab.peer(host).unwrap().hosting_player(), Some(SeatId(1)), "{direction:?}");
        assert_eq!(lab.report(host).rollbacks, 1, "{direction:?}");
        nodes.into_iter().for_each(|node| assert_none_lost(&lab, node));
    }
}

#[test]
fn a_split_that_may_play_on_confirms_only_the_larger_side_or_in_a_tie_the_host_s() {
    let splits: [(&[usize], &[usize]); 3] =
        [(&[0, 3], &[1, 2]), (&[2, 3, 1], &[0]), (&[0, 1, 2], &[3])];
    for (mode, (winners, losers)) in
        MODES.into_iter().flat_map(|mode| splits.map(|split| (mode, split)))
    {
        let (mut lab, nodes) =
            hosted(mode, 4, 50).set(|it| it.play_on_alone = true).start(["delay=20"; 4]);
        let winners: Vec<_> = winners.iter().map(|seat| nodes[*seat]).collect();
        lab.inject(Fault::Partition(winners.clone(), Direction::Both, secs(1_000)));
        lab.finish(&winners);
        for verdict in losers.iter().map(|seat| lab.verdict(nodes[*seat])) {
            assert_eq!(
                (verdict.confirmation(), verdict.turns()),
                (Confirmation::Unconfirmed, 500),
                "{mode:?}"
            );
            assert_eq!(verdict, lab.verdict(nodes[losers[0]]));
        }
    }
}

#[test]
fn two_players_of_a_mesh_who_cannot_reach_each_other_go_through_the_host() {
    let (mut lab, nodes @ [_, second, third]) = hosted(Mode::Mesh, 3, 40).start(["delay=20"; 3]);
    lab.inject(Fault::Cut(second, third, Direction::Both, secs(1_000)));
    lab.run_for(secs(10));
    let stalled = lab.report(second).stall_ms;
    lab.finish(&nodes);
    assert!(lab.report(second).stall_ms - stalled < 100, "{stalled} then {:?}", lab.report(second));
    assert_eq!(lab.turns_with(second, |entry| matches!(entry, Entry::Away(_))), NEVER);
}

#[test]
fn a_host_that_quits_after_its_guest_is_soon_done_though_its_game_stands_still() {
    for sync in [SyncMode::Lockstep, SyncMode::Rollback] {
        let scene = Scene::new(Mode::Wait, 2, 60).hosted_by(Hosting::Player);
        let (mut lab, nodes) = scene.set(|it| it.sync = sync).start(["delay=5"; 2]);
        nodes.into_iter().for_each(|node| lab.inject(Fault::Hang(node, secs(60))));
        for node in nodes.into_iter().rev() {
            lab.inject(Fault::Quit(node));
            let is_done = lab.run_until(secs(5), |lab| lab.peer(node).unwrap().is_finished());
            assert!(is_done, "{sync:?}, {node:?}");
        }
    }
}

#[test]
fn a_player_who_restarts_finds_a_host_that_moved_before_it_took_over() {
    for mode in MODES {
        let (mut lab, nodes @ [first, moved, restarted, _]) =
            hosted(mode, 4, 60).start(["delay=40", "delay=90", "delay=5", "delay=20"]);
        lab.inject(Fault::outage(first, secs(6)));
        lab.run_for(secs(1));
        lab.inject(Fault::Move(moved));
        assert!(lab.run_until(secs(10), |lab| lab.saw_takeover(restarted, SeatId(1))));
        lab.inject(Fault::Crash(restarted, Some(ms(400))));
        lab.inject(Fault::Cut(moved, restarted, Direction::Inward, secs(13)));
        lab.finish(&nodes);
        assert_eq!(lab.turns_with(moved, |it| matches!(it, Entry::Leave(..))), NEVER, "{mode:?}");
    }
}
