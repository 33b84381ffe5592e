//! Finding, explaining and repairing desyncs.

use tercio_core::{EndReason, LeaveReason, SeatId};
use tercio_lab::{Fault, Hosting, NodeId, NodeSpec};
use tercio_proto::{Confirmation, Event, Failure};

use crate::support::*;

/// Checks that all of `nodes` heard of one desync, and that only the wounded one was repaired.
#[track_caller]
fn assert_repaired(lab: &ArmyLab, nodes: &[NodeId], wounded: NodeId, turn: u64) {
    let seat = lab.report(wounded).player;
    for node in nodes {
        let reports = lab.desyncs(*node);
        let told = format!(
            "player {} desynced at turn {turn}\n  units[17].health: 40, expected 41",
            seat.unwrap()
        );
        assert_eq!(reports.iter().map(|report| report.to_string()).collect::<Vec<_>>(), [told]);
        assert_eq!(lab.report(*node).repairs, u64::from(*node == wounded));
        assert_eq!(lab.state(*node).units[17].health, 41);
    }
    let states = lab.desyncs(wounded)[0].states().unwrap();
    let (actual, expected) = lab.game(wounded).unwrap().client().decode_states(states).unwrap();
    assert_eq!((actual.units[17].health, expected.units[17].health), (40, 41));
}

#[test]
fn the_report_names_turn_player_and_field_when_hashes_arrive_twenty_turns_late() {
    for players in [2, 3] {
        let mut lab = Scene::new(Mode::Merge, players, 40).empty();
        let nodes: Vec<_> =
            (0..players).map(|_| lab.add(NodeSpec::player(link("delay=20")))).collect();
        lab.run_for(secs(2));
        lab.inject(Fault::Link(nodes[1], link("delay=1000")));
        lab.wound(nodes[1], 150);
        lab.finish(&nodes);
        assert_repaired(&lab, &nodes, nodes[1], 150);
    }
}

#[test]
fn the_majority_repairs_any_player_even_the_host_and_even_in_the_last_turn() {
    for (mode, (seat, turn)) in
        MODES.into_iter().flat_map(|mode| [(0, 30), (2, 130), (1, 199)].map(|at| (mode, at)))
    {
        let (mut lab, nodes) =
            Scene::new(mode, 3, 20).hosted_by(Hosting::Player).start(["delay=20"; 3]);
        lab.wound(nodes[seat], turn);
        lab.finish(&nodes);
        assert_repaired(&lab, &nodes, nodes[seat], turn);
        assert_none_lost(&lab, nodes[seat]);
    }
}

#[test]
fn between_two_players_a_second_run_decides() {
    for (mode, (seat, turn)) in
        MODES.into_iter().flat_map(|mode| [(0, 30), (1, 170), (0, 199)].map(|at| (mode, at)))
    {
        let (mut lab, nodes) =
            Scene::new(mode, 2, 20).hosted_by(Hosting::Player).start(["delay=20"; 2]);
        lab.wound(nodes[seat], turn);
        lab.finish(&nodes);
        assert_repaired(&lab, &nodes, nodes[seat], turn);
        nodes.into_iter().for_each(|node| assert_none_lost(&lab, node));
    }
}

#[test]
fn a_second_run_plays_no_event_twice() {
    let (mut lab, nodes @ [innocent, wounded]) =
        Scene::new(Mode::Merge, 2, 20).start(["delay=20"; 2]);
    lab.wound(wounded, 50);
    lab.run_for(secs(10));
    let heard = lab.act(innocent, |_, game, _| game.client_mut().drain_events().count()).unwrap();
    assert_eq!(heard as u32, lab.state(innocent).orders.iter().sum::<u32>());
    lab.finish(&nodes);
    assert_repaired(&lab, &nodes, wounded, 50);
}

#[test]
fn a_referee_outweighs_a_majority() {
    let hosts = [
        Scene::new(Mode::Merge, 3, 10).hosted_by(Hosting::RefereedRelay),
        Scene::new(Mode::Merge, 3, 10)
            .hosted_by(Hosting::Player)
            .set(|settings| settings.host_referees = true),
    ];
    for scene in hosts {
        let (mut lab, nodes) = scene.start(["delay=20"; 3]);
        nodes[1..].iter().for_each(|node| lab.wound(*node, 30));
        lab.finish(&nodes);
        assert_eq!(nodes.map(|node| lab.report(node).repairs), [0, 1, 1]);
        assert_eq!(
            (lab.verdict(nodes[0]).confirmation(), lab.state(nodes[2]).units[17].health),
            (Confirmation::Refereed, 41)
        );
    }
}

#[test]
fn a_game_that_is_not_deterministic_stops_with_its_replay_and_the_field() {
    for mode in MODES {
        let scene = Scene::new(mode, 2, 600)
            .with_rules(&Rules { flaky_from: Some(61), ..Rules::default() });
        let (mut lab, nodes) = scene.start(["delay=20"; 2]);
        lab.run_to_end(secs(10)).unwrap();
        for node in nodes {
            let verdict = lab.verdict(node);
            assert_eq!(
                (verdict.confirmation(), verdict.outcome().end()),
                (Confirmation::Disputed, Some(EndReason::Desync))
            );
            assert_eq!(lab.turns(node).count() as u64, verdict.turns());
            let reports = lab.desyncs(node);
            assert!(
                !reports.is_empty() && reports.iter().all(|report| report.turn() == 30),
                "{reports:?}"
            );
            assert!(
                reports.iter().all(|report| report.fields()[0].path() == "units[3].health"),
                "{reports:?}"
            );
        }
    }
}

#[test]
fn a_player_whose_desync_keeps_recurring_is_dropped_and_the_others_play_on() {
    let hostings = [Hosting::Relay, Hosting::RefereedRelay, Hosting::Player];
    for (mode, hosting) in MODES.into_iter().flat_map(|mode| hostings.map(|it| (mode, it))) {
        let scene = Scene::new(mode, 4, 40).hosted_by(hosting);
        let (mut lab, [sick, others @ ..]) = scene.start(["delay=20"; 4]);
        (1..=8).for_each(|count| lab.wound(sick, count * 40));
        lab.finish(&others);
        assert_eq!(lab.verdict(others[0]).outcome().end(), Some(EndReason::TimeLimit));
        assert_eq!(*lab.failure(sick), Failure::Desynced, "{mode:?} {hosting:?}");
        assert!(lab.saw(others[0], &Event::Left(SeatId(0), LeaveReason::Desynced)));
        let told: Vec<_> =
            lab.desyncs(others[0]).iter().map(|it| (it.turn(), it.player())).collect();
        assert_eq!(told, [40, 80, 120, 160].map(|turn| (turn, Some(SeatId(0)))));
        lab.assert_verifies(others[0], 400..=400);
    }
}

#[test]
fn a_player_who_was_dropped_for_its_desyncs_stays_out() {
    let (mut lab, [first, second, sick]) = Scene::new(Mode::Merge, 3, 40).start(["delay=20"; 3]);
    (1..=4).for_each(|count| lab.wound(sick, count * 20));
    assert!(lab.run_until(secs(20), |lab| lab.desyncs(first).len() == 4));
    lab.inject(Fault::Crash(sick, Some(secs(2))));
    lab.finish(&[first, second]);
    assert!(lab.failure(sick).to_string().contains("desynced too often"));
}

#[test]
fn a_player_who_desyncs_while_the_other_is_away_is_the_one_who_is_repaired() {
    let absences: [fn(NodeId) -> Fault; 3] = [
        |node| Fault::outage(node, secs(12)),
        |node| Fault::outage(node, secs(50)),
        |node| Fault::Crash(node, Some(secs(12))),
    ];
    for (mode, absence) in MODES.into_iter().flat_map(|mode| absences.map(|it| (mode, it))) {
        let (mut lab, nodes @ [wounded, absent]) = Scene::new(mode, 2, 90).start(["delay=20"; 2]);
        lab.run_for(secs(15));
        lab.inject(absence(absent));
        let turn = lab.report(wounded).turns + 10;
        lab.wound(wounded, turn);
        lab.finish(&nodes);
        assert_repaired(&lab, &nodes, wounded, turn);
        lab.assert_verifies(lab.relay().unwrap(), 900..=900);
    }
}

#[test]
fn a_player_who_rejoins_from_a_snapshot_that_lacks_a_field_is_repaired_from_turn_0() {
    let rules = Rules { reads_unsaved_at: Some(700), ..Rules::default() };
    let hostings = [Hosting::Relay, Hosting::RefereedRelay, Hosting::Player];
    for (mode, hosting) in MODES.into_iter().flat_map(|mode| hostings.map(|it| (mode, it))) {
        for players in [2, 3] {
            let scene = Scene::new(mode, players, 50).hosted_by(hosting).with_rules(&rules);
            let mut lab = scene.empty();
            let nodes: Vec<_> =
                (0..players).map(|_| lab.add(NodeSpec::player(link("delay=20")))).collect();
            lab.run_for(secs(25));
            lab.inject(Fault::Crash(nodes[1], Some(secs(2))));
            lab.finish(&nodes);
            assert_repaired(&lab, &nodes, nodes[1], 350);
            lab.assert_verifies(nodes[0], 500..=500);
        }
    }
}

#[test]
fn a_lone_witness_s_hashes_are_not_recorded_however_long_it_is_alone() {
    let scene = Scene::new(Mode::Merge, 2, 1_000).idle();
    let (mut lab, nodes @ [wounded, absent]) = scene.start(["delay=20"; 2]);
    lab.plan(secs(15), Fault::Crash(absent, Some(secs(900))));
    lab.wound(wounded, 200);
    lab.run_for(secs(600));
    lab.finish(&nodes);
    assert_eq!(nodes.map(|node| lab.report(node).repairs), [1, 0]);
    lab.assert_verifies(lab.relay().unwrap(), 8_000..=9_200);
    lab.assert_verifies(wounded, 8_000..=9_200);
}

#[test]
fn a_hosting_player_who_referees_is_not_believed_against_its_own_second_run() {
    let scene = Scene::new(Mode::Merge, 3, 10).hosted_by(Hosting::Player);
    let (mut lab, nodes) = scene.set(|it| it.host_referees = true).start(["delay=20"; 3]);
    lab.wound(nodes[0], 30);
    lab.finish(&nodes);
    assert_repaired(&lab, &nodes, nodes[0], 30);
}

#[test]
fn a_relay_that_knows_the_game_shows_who_is_right_when_second_runs_do_not() {
    let scene = Scene::new(Mode::Merge, 2, 20).hosted_by(Hosting::RelayWithRefereeOnCall);
    let (mut lab, nodes @ [wounded, _]) = scene.start(["delay=20"; 2]);
    lab.wound(wounded, 50);
    assert!(lab.run_until(secs(10), |lab| lab.report(wounded).turns > 50));
    lab.wound(wounded, 50);
    lab.finish(&nodes);
    assert_eq!(lab.verdict(wounded).confirmation(), Confirmation::Refereed);
    assert_eq!(nodes.map(|node| lab.report(node).repairs), [1, 0]);
    lab.assert_verifies(lab.relay().unwrap(), 200..=200);
}

#[test]
fn a_referee_on_call_goes_when_the_players_agree_again_and_comes_back_when_it_is_needed() {
    let scene = Scene::new(Mode::Merge, 2, 60).hosted_by(Hosting::RelayWithRefereeOnCall);
    let (mut lab, [wounded, other]) = scene.start(["delay=20"; 2]);
    lab.wound(wounded, 50);
    assert!(lab.run_until(secs(10), |lab| lab.report(wounded).turns > 50));
    lab.wound(wounded, 50);
    assert!(lab.run_until(secs(10), |lab| lab.relay_host().unwrap().has_referee()));
    assert!(lab.run_until(secs(40), |lab| !lab.relay_host().unwrap().has_referee()));
    lab.inject(Fault::Quit(other));
    lab.finish(&[wounded]);
    lab.assert_verifies(lab.relay().unwrap(), 600..=600);
}

#[test]
fn without_snapshots_a_peer_is_repaired_from_turn_0() {
    let scene = Scene::new(Mode::Merge, 3, 30)
        .set(|settings| (settings.snapshots, settings.hash_interval) = (false, 10));
    let (mut lab, nodes) = scene.start(["delay=20"; 3]);
    lab.wound(nodes[0], 153);
    lab.finish(&nodes);
    assert_eq!((lab.desyncs(nodes[1])[0].turn(), lab.report(nodes[0]).repairs), (159, 1));
}

#[test]
fn a_spectator_s_desync_is_repaired_and_troubles_no_player() {
    let (mut lab, [first, second]) = Scene::new(Mode::Merge, 2, 10).start(["delay=20"; 2]);
    let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
    lab.run_for(secs(1));
    lab.wound(watcher, 40);
    lab.finish(&[first, second, watcher]);
    assert_eq!([first, watcher].map(|node| lab.report(node).desyncs), [0, 1]);
    assert_eq!(lab.desyncs(watcher)[0].fields()[0].path(), "units[17].health");
}

#[test]
fn a_player_who_is_being_repaired_settles_a_dispute_between_the_other_two() {
    for mode in MODES {
        let (mut lab, nodes @ [sound, early, late]) =
            Scene::new(mode, 3, 20).start(["delay=20", "delay=300", "delay=20"]);
        lab.wound(early, 50);
        lab.wound(late, 53);
        assert!(lab.run_until(secs(30), |lab| lab.report(late).turns > 53));
        // Its second run goes wrong as well.
        lab.wound(late, 53);
        lab.finish(&nodes);
        let told: Vec<_> = lab.desyncs(sound).iter().map(|it| (it.turn(), it.player())).collect();
        assert_eq!(told, [(50, Some(SeatId(1))), (53, Some(SeatId(2)))], "{mode:?}");
        lab.assert_verifies(lab.relay().unwrap(), 200..=200);
    }
}
