//! Losing a hosting player, drops in a mesh, and partitions.

use tercio_core::{Entry, LeaveReason, SeatId};
use tercio_lab::{Direction, Fault, Hosting, NodeSpec};
use tercio_proto::{Confirmation, Event};

use crate::support::*;

fn hosted(mode: Mode, players: u16, seconds: u64) -> Scene {
    Scene::new(mode, players, seconds).hosted_by(Hosting::Player)
}

/// Case N10.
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

/// Case N1.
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
        lab.finish(&[heir]);
        assert!(lab.saw(heir, &Event::Left(SeatId(0), LeaveReason::Quit)));
        assert!(lab.report(heir).stall_ms < 1_000, "{mode:?}: {:?}", lab.report(heir));
    }
}

#[test]
fn a_killed_host_rejoins_through_any_survivor() {
    let (mut lab, nodes @ [host, heir, _]) = hosted(Mode::Merge, 3, 30).start(["delay=20"; 3]);
    lab.inject(Fault::Crash(host, Some(secs(8))));
    lab.finish(&nodes);
    assert!(lab.saw(heir, &Event::Returned(SeatId(0))) && lab.report(host).commands_executed > 50);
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
fn a_lasting_split_confirms_only_the_larger_side_or_in_a_tie_the_host_s() {
    let splits: [(&[usize], &[usize]); 3] =
        [(&[0, 3], &[1, 2]), (&[2, 3, 1], &[0]), (&[0, 1, 2], &[3])];
    for (mode, (winners, losers)) in
        MODES.into_iter().flat_map(|mode| splits.map(|split| (mode, split)))
    {
        let (mut lab, nodes) = hosted(mode, 4, 50).start(["delay=20"; 4]);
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
