//! Rollback beside all else that a match can go through. The game ticks 20 times a second.

use tercio_core::{Entry, Occupant, Seat, SeatId, Start, Turn};
use tercio_lab::{Fault, Hosting, Lab, NodeId, NodeSpec, Typed};
use tercio_proto::{Request, SyncMode};

use crate::support::*;

fn scene(mode: Mode, players: u16, seconds: u64) -> Scene {
    Scene::new(mode, players, seconds).set(|settings| {
        (settings.sync, settings.delay_ticks) = (SyncMode::Rollback, Some(0));
    })
}

fn ticks_shown(lab: &ArmyLab, node: NodeId) -> u64 {
    lab.game(node).and_then(|game| game.client().runner()).map_or(0, |runner| runner.ticks())
}

#[test]
fn turns_become_one_tick_long_unless_the_match_goes_on_from_longer_ones() {
    let scene = scene(Mode::Merge, 2, 5);
    let (mut lab, nodes) = scene.start(["delay=20"; 2]);
    lab.finish(&nodes);
    assert_eq!((scene.header.ticks_per_turn(), lab.report(nodes[0]).turns), (2, 100));

    let earlier = vec![Turn::new(0, Vec::new())];
    let refusal = Lab::resume(scene.config(), earlier, Hosting::Relay, scene.player()).err();
    assert!(refusal.unwrap().to_string().contains("rollback needs turns of one tick"));
}

#[test]
fn the_last_player_of_a_mesh_gets_its_seat_back_after_a_crash() {
    let scene = scene(Mode::Mesh, 2, 40).set(|settings| settings.delay_ticks = Some(3));
    let start = Start::new(1, 10).with_revision(2).with_players(2);
    let scene = scene.with_header(|header| header.with_start(start));
    let (mut lab, [last, other]) = scene.start(["delay=20"; 2]);
    lab.inject(Fault::Quit(other));
    lab.plan(secs(5), Fault::Crash(last, Some(secs(2))));
    let is_back = |entry: &Entry| *entry == Entry::Back(SeatId(0));
    assert!(lab.run_until(secs(15), |lab| !lab.turns_with(last, is_back).is_empty()));
}

#[test]
fn on_rough_links_within_the_window_nothing_is_moved_or_waited_for() {
    for (mode, hosting) in MODES.into_iter().zip([Hosting::Relay, Hosting::Player, Hosting::Relay])
    {
        let (mut lab, nodes) = scene(mode, 4, 60).hosted_by(hosting).start([
            "delay=5",
            "delay=90,jitter=30",
            "delay=40,loss=10%",
            "delay=60,dup=5%",
        ]);
        lab.finish(&nodes);
        for node in nodes {
            let report = lab.report(node);
            assert_eq!(report.commands_merged, 0, "{mode:?}");
            assert!(report.stall_ms < 50 && report.latency_p99_ms <= Some(51), "{report:?}");
            assert!(report.rollbacks > 0);
            assert_none_lost(&lab, node);
        }
    }
}

#[test]
fn beyond_the_window_a_relay_that_merges_goes_on_and_all_others_wait() {
    for mode in MODES {
        let (mut lab, nodes) = scene(mode, 3, 30).start(["delay=30"; 3]);
        lab.inject(Fault::outage(nodes[2], secs(4)));
        lab.run_for(secs(3));
        assert!(nodes.iter().all(|node| lab.report(*node).predicted_ticks <= 24));
        lab.finish(&nodes);
        let [steady, _, cut] = nodes.map(|node| lab.report(node));
        assert!((3_000..4_500).contains(&cut.stall_ms), "{mode:?}: {cut:?}");
        assert_eq!((steady.commands_merged, cut.commands_merged > 0), (0, mode == Mode::Merge));
        assert_eq!(steady.stall_ms == 0, mode == Mode::Merge, "{mode:?}: {steady:?}");
        assert_none_lost(&lab, nodes[2]);
    }
}

#[test]
fn players_whose_clocks_drift_apart_stay_level_and_share_the_rollbacks() {
    for mode in MODES {
        let mut lab = scene(mode, 2, 120).hosted_by(Hosting::Player).empty();
        let player = |drift| NodeSpec::player(link("delay=62")).with_clock(secs(9), drift);
        let nodes = [-3_000, 3_000].map(|drift| lab.add(player(drift)));
        for _ in 0..100 {
            lab.run_for(ms(1_013));
            let [slow, fast] = nodes.map(|node| ticks_shown(&lab, node));
            assert!(slow.abs_diff(fast) <= 1, "{mode:?}: {slow} and {fast}");
        }
        lab.finish(&nodes);
        let [slow, fast] = nodes.map(|node| lab.report(node).rollback_ticks);
        assert!(slow > 0 && slow.abs_diff(fast) < slow / 2, "{mode:?}: {slow} and {fast}");
    }
}

#[test]
fn a_pause_and_a_change_of_speed_move_no_command() {
    for mode in MODES {
        let (mut lab, nodes) = scene(mode, 2, 20).start(["delay=20", "delay=60"]);
        lab.request(nodes[1], Request::Pause);
        lab.run_for(secs(2));
        let shown = nodes.map(|node| ticks_shown(&lab, node));
        lab.run_for(secs(5));
        assert_eq!(nodes.map(|node| ticks_shown(&lab, node)), shown);
        lab.request(nodes[0], Request::Resume);
        lab.run_for(secs(3));
        assert_eq!(nodes.map(|node| lab.report(node).stall_ms), [0, 0], "{mode:?}");
        lab.request(nodes[0], Request::SetSpeed(2_000));
        lab.finish(&nodes);
        assert_eq!(nodes.map(|node| lab.report(node).commands_merged), [0, 0], "{mode:?}");
    }
}

#[test]
fn a_desync_is_named_and_repaired_and_no_event_plays_twice() {
    for mode in MODES {
        let (mut lab, nodes) = scene(mode, 2, 20).start(["delay=40"; 2]);
        lab.act(nodes[1], |_, game, _| {
            game.client_mut().inject_desync(250, |army| army.units[17].health -= 1);
        });
        lab.run_for(secs(18));
        let (heard, orders) = lab
            .act(nodes[1], |_, game, _| {
                let client = game.client_mut();
                (client.drain_events().count(), client.state().unwrap().orders.iter().sum::<u32>())
            })
            .unwrap();
        assert_eq!(heard, orders as usize, "{mode:?}");
        lab.finish(&nodes);
        let report = lab.desyncs(nodes[0])[0].to_string();
        assert_eq!(report, "player 1 desynced at turn 250\n  units[17].health: 40, expected 41");
        assert_eq!(nodes.map(|node| lab.report(node).repairs), [0, 1]);
    }
}

#[test]
fn a_spectator_sees_no_guess_and_a_restarted_player_predicts_again() {
    for mode in MODES {
        let (mut lab, nodes) = scene(mode, 2, 40).start(["delay=40"; 2]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=40")).starting_after(secs(12)));
        lab.plan(secs(15), Fault::Crash(nodes[1], Some(secs(2))));
        lab.finish(&[nodes[0], nodes[1], watcher]);
        let restarted = lab.report(nodes[1]);
        assert!(restarted.rollbacks > 0 && restarted.latency_p50_ms < Some(50), "{restarted:?}");
        assert_eq!(lab.report(watcher).rollbacks, 0);
    }
}

#[test]
fn play_goes_on_after_the_hosting_player_dies_and_after_another_quits() {
    for mode in MODES {
        let (mut lab, nodes) = scene(mode, 4, 40).hosted_by(Hosting::Player).start(["delay=30"; 4]);
        lab.inject(Fault::Crash(nodes[0], None));
        lab.run_for(secs(15));
        let stalled = lab.report(nodes[2]).stall_ms;
        lab.inject(Fault::Quit(nodes[3]));
        lab.finish(&nodes[1..3]);
        assert!(lab.saw_takeover(nodes[2], SeatId(1)));
        assert!(stalled < 5_000 && lab.report(nodes[2]).stall_ms == stalled, "{mode:?}");
        assert_none_lost(&lab, nodes[2]);
    }
}

#[test]
fn a_bot_s_seat_holds_an_input_with_or_without_rollback() {
    for sync in [SyncMode::Lockstep, SyncMode::Rollback] {
        let seats = [Seat::new("a", 0), Seat::new("bot", 1).with_occupant(Occupant::Bot)];
        let start = Start::new(1, 20).with_revision(2).with_seats(seats);
        let scene = Scene::new(Mode::Merge, 2, 5).with_header(|header| header.with_start(start));
        let config = scene.set(|settings| settings.sync = sync).config();
        let hold = |_| Typed::<Army>::new(0, |_, hand| hand.input(hand.seat().0 as u8 * 3));
        let mut lab = Lab::new(config, Hosting::Relay, hold).unwrap();
        let node = lab.add(NodeSpec::player(link("delay=20")));
        lab.finish_alone(node);
        let walked = &lab.state(node).walked;
        assert!(walked[0] == 0 && walked[1] > 250, "{walked:?}");
        let is_input = |entry: &Entry| matches!(entry, Entry::Input { .. });
        assert_eq!(lab.turns_with(node, is_input).len(), 1);
    }
}

#[test]
fn an_input_that_changes_many_times_in_a_tick_is_sent_once() {
    let (mut lab, nodes) = scene(Mode::Merge, 2, 5).idle().start(["delay=20"; 2]);
    lab.act(nodes[0], |peer, game, now| {
        (1..=200).for_each(|pace| game.client().set_input(&mut (&mut *peer, now), &pace).unwrap());
    });
    lab.finish(&nodes);
    let turns = lab.turns_with(nodes[1], |entry| matches!(entry, Entry::Input { .. }));
    assert_eq!((turns.len(), lab.state(nodes[1]).walked[0]), (1, 200 * (100 - turns[0])));
}

#[test]
fn a_burst_of_commands_keeps_its_tick_and_a_flood_is_held_to_the_rate() {
    for mode in MODES {
        let (mut lab, nodes) = scene(mode, 2, 10).idle().start(["delay=20"; 2]);
        let mut turns_after = |commands: u32| {
            (0..commands).for_each(|count| drop(lab.send(nodes[0], &Order::Count(count))));
            lab.run_for(secs(4));
            lab.turns_with(nodes[1], |entry| matches!(entry, Entry::Command(_)))
        };
        assert_eq!(turns_after(100).len(), 1, "{mode:?}");
        // Three seconds' worth, in a match of 20 ticks a second.
        let flood = turns_after(960);
        assert!((48..=60).contains(&(flood[flood.len() - 1] - flood[1])), "{mode:?}: {flood:?}");
        lab.finish(&nodes);
        assert_eq!(lab.state(nodes[1]).orders, [1_060, 0]);
    }
}

#[test]
fn a_spectator_does_not_wait_for_turns_that_a_rough_link_has_sealed_late() {
    for mode in MODES {
        let mut lab = scene(mode, 2, 60).empty();
        let players = ["delay=20", "delay=100,jitter=30,loss=5%"];
        let [one, two] = players.map(|text| lab.add(NodeSpec::player(link(text))));
        let watcher = lab.add(NodeSpec::spectator(link("delay=40")));
        lab.finish(&[one, two, watcher]);
        let stall_ms = lab.report(watcher).stall_ms;
        assert!(stall_ms < 200, "{mode:?}: {stall_ms}");
    }
}
