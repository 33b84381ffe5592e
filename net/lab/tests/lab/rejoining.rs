//! Coming back after an outage, a move or a restart.

use std::time::Duration;

use tercio_core::{Entry, LeaveReason, SeatId, Turn};
use tercio_lab::{Direction, Fault, Hosting, Lab, NodeId, NodeSpec};
use tercio_proto::{Ending, Event, Failure, Record, Request, SyncMode};

use crate::support::*;

fn time_until_current(lab: &mut ArmyLab, node: NodeId) -> Duration {
    let start = lab.now();
    assert!(lab.run_until(secs(60), |lab| lab.peer(node).is_some_and(|peer| peer.is_current())));
    lab.now() - start
}

#[test]
fn a_player_is_current_within_two_seconds_of_an_outage_s_end() {
    for mode in MODES {
        for (seconds, direction) in [
            (3, Direction::Both),
            (12, Direction::Outward),
            (8, Direction::Inward),
            (25, Direction::Both),
        ] {
            let (mut lab, nodes @ [_, _, cut]) = Scene::new(mode, 3, 40).start(["delay=40"; 3]);
            lab.inject(Fault::Partition(vec![cut], direction, secs(seconds)));
            lab.run_for(secs(seconds));
            assert!(time_until_current(&mut lab, cut) < secs(2), "{mode:?} after {seconds} s");
            lab.finish(&nodes);
            assert_none_lost(&lab, cut);
            assert!(lab.saw(cut, &Event::LinkLost) && lab.saw(cut, &Event::Reconnected));
            assert_eq!(lab.turns_with(cut, |entry| matches!(entry, Entry::Leave(..))), NEVER);
        }
    }
}

#[test]
fn a_dropped_player_may_come_back_and_the_game_is_told() {
    for mode in MODES {
        let (mut lab, nodes @ [_, cut]) = Scene::new(mode, 2, 60).start(["delay=40"; 2]);
        lab.inject(Fault::outage(cut, secs(45)));
        lab.finish(&nodes);
        let left =
            lab.turns_with(cut, |entry| *entry == Entry::Leave(SeatId(1), LeaveReason::TimedOut));
        assert!(
            left.len() == 1 && left < lab.turns_with(cut, |entry| *entry == Entry::Join(SeatId(1)))
        );
        assert_none_lost(&lab, cut);
    }
}

#[test]
fn a_player_who_lost_by_being_dropped_comes_back_only_to_watch() {
    let absences: [fn(NodeId) -> Fault; 2] =
        [|node| Fault::outage(node, secs(40)), |node| Fault::Crash(node, Some(secs(40)))];
    for (mode, absence) in MODES.into_iter().flat_map(|mode| absences.map(|it| (mode, it))) {
        let scene =
            Scene::new(mode, 3, 60).with_rules(&Rules { leavers_lose: true, ..Rules::default() });
        let (mut lab, nodes @ [.., dropped]) = scene.start(["delay=20"; 3]);
        lab.inject(absence(dropped));
        lab.finish(&nodes);
        for node in nodes {
            assert!(lab.saw(node, &Event::Left(SeatId(2), LeaveReason::TimedOut)), "{mode:?}");
            assert!(lab.saw(node, &Event::Retired(SeatId(2))), "{mode:?}");
            assert!(!lab.saw(node, &Event::Returned(SeatId(2))), "{mode:?}");
        }
    }
}

#[test]
fn a_player_who_quits_after_its_opponent_has_vanished_leaves_last_unless_that_one_returns() {
    for (mode, returns) in MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let (mut lab, [patient, absent]) = Scene::new(mode, 2, 60).start(["delay=20"; 2]);
        lab.run_for(secs(3));
        lab.inject(Fault::Crash(absent, returns.then_some(secs(20))));
        lab.plan(secs(15), Fault::Quit(patient));
        lab.run_for(secs(45));
        let turn_of = |seat, reason| {
            let entry = Entry::Leave(SeatId(seat), reason);
            lab.turns_with(lab.relay().unwrap(), |it| *it == entry).pop()
        };
        let (quit, dropped) = (turn_of(0, LeaveReason::Quit), turn_of(1, LeaveReason::TimedOut));
        assert!(quit > dropped && dropped.is_none() == returns, "{mode:?}: {quit:?}, {dropped:?}");
    }
}

#[test]
fn whoever_joins_or_returns_is_told_how_the_match_stands() {
    for seconds_before in [1, 20] {
        let scene = Scene::new(Mode::Merge, 5, 60).hosted_by(Hosting::Player);
        let (mut lab, [host, quitter, loser, absent, restarted]) = scene.start(["delay=20"; 5]);
        lab.inject(Fault::Quit(quitter));
        lab.send(loser, &Order::Surrender).unwrap();
        lab.run_for(secs(seconds_before));
        lab.inject(Fault::Crash(absent, None));
        lab.run_for(secs(11));
        lab.request(host, Request::SetSpeed(2_000));
        lab.request(host, Request::Pause);
        lab.inject(Fault::Crash(restarted, Some(secs(1))));
        let (watcher, since) = (lab.add(NodeSpec::spectator(link("delay=20"))), lab.now());
        lab.run_for(secs(5));
        for node in [restarted, watcher] {
            let is_told = |news| lab.events(node).iter().any(|(at, it)| *at > since && *it == news);
            assert!(is_told(Event::Left(SeatId(1), LeaveReason::Quit)));
            assert!(is_told(Event::Retired(SeatId(2))) && is_told(Event::Away(SeatId(3))));
            assert!(is_told(Event::Speed(2_000)) && is_told(Event::Paused(SeatId(0))));
            assert_eq!(lab.peer(node).unwrap().hosting_player(), Some(SeatId(0)));
            assert!(!lab.saw_takeover(node, SeatId(0)), "the host never changed");
        }
    }
}

#[test]
fn the_others_find_a_player_at_its_new_address() {
    let (mut lab, [host, moved, last]) =
        Scene::new(Mode::Mesh, 3, 20).hosted_by(Hosting::Player).start(["delay=20"; 3]);
    lab.inject(Fault::Move(moved));
    lab.plan(secs(5), Fault::Crash(host, None));
    lab.finish(&[moved, last]);
    assert!(lab.saw_takeover(last, SeatId(1)));
}

#[test]
fn a_restarted_player_reclaims_its_seat_and_records_the_whole_match() {
    for (mode, snapshots) in MODES.into_iter().flat_map(|mode| [(mode, true), (mode, false)]) {
        let scene = Scene::new(mode, 2, 40).set(|settings| settings.snapshots = snapshots);
        let (mut lab, nodes @ [_, restarted]) =
            scene.hosted_by(Hosting::Player).start(["delay=20"; 2]);
        lab.plan(secs(20), Fault::Crash(restarted, Some(secs(2))));
        lab.finish(&nodes);
        let report = lab.report(restarted);
        assert!(
            report.player == Some(SeatId(1)) && report.commands_executed > 70,
            "{mode:?}: {report:?}"
        );
        let hashes =
            lab.records(restarted).iter().filter(|record| matches!(record, Record::Hash { .. }));
        assert_eq!(hashes.count(), 400, "{mode:?}");
    }
}

#[test]
fn a_player_who_cannot_read_the_others_snapshots_runs_the_log_instead() {
    for (mode, hosting) in
        MODES.into_iter().flat_map(|it| [(it, Hosting::Relay), (it, Hosting::Player)])
    {
        let rules = Rules { refuses_snapshots: true, ..Rules::default() };
        let scene = Scene::new(mode, 3, 60).with_rules(&rules).hosted_by(hosting);
        let (mut lab, nodes @ [_, wounded, restarted]) = scene.start(["delay=20"; 3]);
        lab.plan(secs(30), Fault::Crash(restarted, Some(secs(2))));
        lab.run_for(secs(5));
        lab.act(wounded, |_, game, _| {
            game.client_mut().inject_desync(150, |army| army.units[0].health = 0)
        });
        lab.finish(&nodes);
        assert_eq!(lab.report(wounded).repairs, 1, "{mode:?} {hosting:?}");
        assert!(lab.report(restarted).commands_executed > 70, "{mode:?} {hosting:?}");
    }
}

#[test]
fn rejoining_at_minute_120_takes_no_longer_than_at_minute_2() {
    let rejoin_at = |minute: u64| {
        let scene = Scene::new(Mode::Merge, 2, minute * 60 + 40);
        let earlier = (0..minute * 600)
            .map(|number| Turn::new(number, vec![Entry::Chat(SeatId(0), "..".repeat(9))]));
        let mut lab =
            Lab::resume(scene.config(), earlier.collect(), Hosting::Relay, scene.player()).unwrap();
        let nodes @ [_, restarted] = [(); 2].map(|()| lab.add(NodeSpec::player(link("delay=40"))));
        assert!(lab.run_until(secs(60), |lab| lab.saw(restarted, &Event::Started)));
        lab.run_for(secs(5));
        lab.inject(Fault::TickCost(restarted, ms(1)));
        lab.inject(Fault::Crash(restarted, Some(secs(1))));
        lab.run_for(ms(1_001));
        let time = time_until_current(&mut lab, restarted);
        lab.finish(&nodes);
        time
    };
    let (early, late) = (rejoin_at(2), rejoin_at(120));
    assert!(early < secs(2) && late <= early + ms(100), "{early:?} {late:?}");
}

#[test]
fn a_snapshot_from_a_desynced_donor_is_not_passed_on() {
    let (mut lab, nodes) =
        Scene::new(Mode::Merge, 3, 40).start(["delay=60", "delay=60", "delay=5"]);
    lab.run_for(secs(20));
    let watcher = lab.add(NodeSpec::spectator(link("delay=1")));
    let turn = lab.report(nodes[2]).turns;
    lab.act(nodes[2], |_, game, _| {
        game.client_mut().inject_desync(turn, |army| army.units[0].health = 0)
    });
    lab.finish(&[nodes[0], nodes[1], nodes[2], watcher]);
    assert_eq!((lab.report(watcher).repairs, lab.report(nodes[2]).repairs), (0, 1));
}

#[test]
fn a_large_snapshot_reaches_a_late_spectator_without_stalling_the_players() {
    let scene = Scene::new(Mode::Wait, 2, 22)
        .with_rules(&Rules { map: vec![u32::MAX; 60_000], ..Rules::default() });
    let (mut lab, [first, second]) =
        scene.set(|settings| settings.hash_interval = 10).start(["delay=20,rate=8000"; 2]);
    let watcher = lab.add(NodeSpec::spectator(link("delay=20,rate=8000")).starting_after(secs(12)));
    lab.plan(secs(14), Fault::TickCost(watcher, ms(40)));
    lab.run_for(secs(12));
    assert!(time_until_current(&mut lab, watcher) < secs(6));
    lab.finish(&[first, second, watcher]);
    assert!(lab.report(first).stall_ms < 50, "{:?}", lab.report(first));
}

#[test]
fn a_relay_that_crashes_takes_back_the_turns_that_its_journal_missed() {
    for mode in MODES {
        let (mut lab, nodes) = Scene::new(mode, 3, 30).start(["delay=10", "delay=40", "delay=90"]);
        for at in [8, 11, 20] {
            lab.plan(secs(at), Fault::RelayCrash { downtime: secs(2), lost_turns: 25 });
        }
        lab.finish(&nodes);
        assert_eq!(lab.turns(lab.relay().unwrap()).count(), 300);
        nodes.into_iter().for_each(|node| assert_none_lost(&lab, node));
        assert_eq!(lab.turns_with(nodes[0], |entry| matches!(entry, Entry::Away(_))), NEVER);
    }
}

#[test]
fn a_relay_that_is_cut_off_from_everyone_drops_nobody() {
    for mode in MODES {
        let (mut lab, nodes) = Scene::new(mode, 3, 100).start(["delay=10", "delay=40", "delay=90"]);
        lab.inject(Fault::outage(lab.relay().unwrap(), secs(70)));
        lab.finish(&nodes);
        assert_eq!(lab.turns_with(nodes[0], |entry| matches!(entry, Entry::Leave(..))), NEVER);
        nodes.into_iter().for_each(|node| assert_none_lost(&lab, node));
    }
}

#[test]
fn nobody_migrates_away_from_a_dedicated_relay() {
    let (mut lab, nodes) = Scene::new(Mode::Merge, 3, 30).start(["delay=10"; 3]);
    lab.inject(Fault::Crash(lab.relay().unwrap(), None));
    lab.run_to_end(secs(125)).unwrap();
    for node in nodes {
        assert_eq!(lab.peer(node).unwrap().ending(), Some(&Ending::Failed(Failure::LostContact)));
        assert!(lab.report(node).turns < 15);
    }
}

#[test]
fn a_match_is_resumed_from_the_middle_of_its_log() {
    let scene = Scene::new(Mode::Mesh, 2, 20);
    let (mut original, nodes) = scene.start(["delay=10"; 2]);
    original.finish(&nodes);
    let earlier: Vec<_> = original.turns(nodes[0]).take(150).cloned().collect();
    let mut lab =
        Lab::resume(scene.config(), earlier.clone(), Hosting::Player, scene.player()).unwrap();
    let nodes = [(); 2].map(|()| lab.add(NodeSpec::player(link("delay=10"))));
    lab.finish(&nodes);
    assert!(lab.turns(nodes[1]).take(150).eq(&earlier) && lab.now() < secs(7));
    assert!(lab.report(nodes[1]).commands_executed > 20, "{:?}", lab.report(nodes[1]));
}

#[test]
fn a_player_who_returns_as_another_dies_waits_for_no_new_agreement() {
    let scene = Scene::new(Mode::Merge, 4, 60).hosted_by(Hosting::Player);
    let (mut lab, [.., dead, restarted]) = scene.start(["delay=5"; 4]);
    lab.run_for(secs(20));
    lab.inject(Fault::Crash(dead, None));
    lab.inject(Fault::Crash(restarted, Some(Duration::from_millis(100))));
    lab.run_for(secs(1));
    assert!(lab.run_until(secs(3), |lab| lab.peer(restarted).unwrap().is_current()));
}

#[test]
fn a_restarted_host_is_told_who_took_over_and_nothing_of_its_own_absence() {
    let scene = Scene::new(Mode::Merge, 3, 30).hosted_by(Hosting::Player);
    let (mut lab, nodes @ [host, heir, _]) = scene.start(["delay=20"; 3]);
    lab.inject(Fault::Crash(host, Some(secs(12))));
    lab.finish(&nodes);
    assert!(lab.saw_takeover(host, SeatId(1)));
    let seat = SeatId(0);
    for news in [Event::Lagging(vec![seat]), Event::Away(seat), Event::Returned(seat)] {
        assert!(lab.saw(heir, &news) && !lab.saw(host, &news), "{news:?}");
    }
}

#[test]
fn a_thin_client_gets_the_whole_log_whenever_the_relay_crashes_at_the_end() {
    for after in (0..1_500).step_by(50) {
        let scene = Scene::new(Mode::Merge, 2, 2).set(|it| it.sync = SyncMode::State);
        let mut lab = Lab::new(scene.config(), Hosting::Relay, scene.player()).unwrap();
        let nodes = ["delay=40"; 2].map(|text| lab.add(NodeSpec::player(link(text))));
        assert!(lab.run_until(secs(10), |lab| lab.relay_host().is_some_and(|it| it.turns() == 20)));
        lab.run_for(ms(after));
        lab.inject(Fault::RelayCrash { downtime: ms(400), lost_turns: 1 });
        lab.finish(&nodes);
    }
}
