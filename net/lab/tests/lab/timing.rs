//! Latency, stalls and input delay.

use std::time::Duration;

use tercio_core::Start;
use tercio_lab::{CommandTrace, Fault, Hosting, Lab, LinkSpec, NodeId, NodeSpec, Trace, Traffic};
use tercio_proto::{MatchConfig, Settings, SyncMode};

use crate::support::*;

#[test]
fn on_a_clean_link_latency_is_near_the_round_trip_plus_half_a_turn() {
    for (turn_ms, most) in [(100, 155), (200, 205)] {
        let scene =
            Scene::new(Mode::Merge, 2, 120).with_header(|header| header.with_turn_ms(turn_ms));
        let (mut lab, nodes) = scene.start(["delay=40"; 2]);
        lab.finish(&nodes);
        for report in nodes.map(|node| lab.report(node)) {
            let least = 80 + u64::from(turn_ms) / 2;
            assert!((least..=most).contains(&report.latency_p50_ms.unwrap()), "{report:?}");
            assert_eq!((report.stall_ms, report.commands_merged), (0, 0));
        }
    }
}

#[test]
fn loss_and_jitter_cost_little_latency_and_almost_no_stalls() {
    for seed in 0..20 {
        let (mut lab, nodes) =
            Scene::new(Mode::Merge, 2, 60).with_seed(seed).start(["delay=40,jitter=10,loss=5%"; 2]);
        lab.finish(&nodes);
        for report in nodes.map(|node| lab.report(node)) {
            assert!(
                report.latency_p99_ms.unwrap() <= 280 && report.stall_ms <= 300,
                "seed {seed}: {report:?}"
            );
        }
    }
}

#[test]
fn one_dreadful_link_stalls_nobody_else_and_loses_no_command() {
    let rows = "0,20,0\n3000,4500,0\n5000,2500,0\n9000,30,0\n11000,0,1\n13000,600,0\n14000,15,0\n30000,15,0";
    let trace = Trace::parse(&format!("time_ms,delay_ms,lost\n{rows}")).unwrap();
    for hosting in [Hosting::Relay, Hosting::Player] {
        let mut lab = Scene::new(Mode::Merge, 3, 60).hosted_by(hosting).empty();
        let links =
            [link("delay=10"), link("delay=40"), LinkSpec::default().with_trace(trace.clone())];
        let nodes = links.map(|link| lab.add(NodeSpec::player(link)));
        lab.finish(&nodes);
        assert_eq!([0, 1].map(|seat| lab.report(nodes[seat]).stall_ms), [0, 0]);
        assert!(lab.report(nodes[2]).commands_merged > 0);
        nodes.into_iter().for_each(|node| assert_none_lost(&lab, node));
    }
}

#[test]
fn the_buffer_widens_for_a_jittery_link_and_narrows_again() {
    let (mut lab, [steady, changing]) = Scene::new(Mode::Merge, 2, 200).start(["delay=60"; 2]);
    let lag_after = |lab: &mut ArmyLab, spec: &str| {
        lab.inject(Fault::Link(changing, link(spec)));
        lab.run_for(secs(30));
        let (stalled, turn) = (lab.report(changing).stall_ms, lab.report(steady).turns + 1);
        lab.run_until(secs(1), |lab| lab.report(steady).turns == turn);
        let first = lab.now();
        lab.run_until(secs(1), |lab| lab.report(changing).turns >= turn);
        let lag = lab.now() - first;
        lab.run_for(secs(20));
        assert!(lab.report(changing).stall_ms - stalled < 60, "it still stalls on {spec}");
        lag
    };
    assert!(lag_after(&mut lab, "delay=60,jitter=55") > ms(35));
    assert!(lag_after(&mut lab, "delay=60") < ms(10));
}

#[test]
fn drifting_clocks_neither_stall_play_nor_add_latency() {
    let mut lab = Scene::new(Mode::Merge, 2, 600).empty();
    let nodes =
        [200, -200].map(|ppm| lab.add(NodeSpec::player(link("delay=40")).with_clock(secs(9), ppm)));
    lab.run_for(secs(20));
    lab.finish(&nodes);
    for report in nodes.map(|node| lab.report(node)) {
        // A clock that gains 120 ms in ten minutes has to give them back.
        assert!(report.latency_p99_ms.unwrap() < 200 && report.stall_ms <= 130, "{report:?}");
    }
}

/// Four seconds after a fault of the relay or a player has passed, measures for three more: the
/// longest that a command takes to show, and the milliseconds stalled.
fn after_fault(scene: &Scene, is_relay: bool, fault: impl Fn(NodeId) -> Fault) -> (Duration, u64) {
    let (mut lab, [player, _]) = scene.start(["delay=40"; 2]);
    lab.run_for(secs(5));
    let fault = fault(if is_relay { lab.relay().unwrap() } else { player });
    lab.inject(fault.clone());
    if let Fault::Freeze(_, time) | Fault::Suspend(_, time) = fault {
        lab.run_for(time);
    }
    lab.run_for(secs(4));
    let take = |lab: &mut ArmyLab| lab.act(player, |peer, _, _| peer.take_latency()).unwrap();
    let stalled = lab.report(player).stall_ms;
    take(&mut lab);
    let latencies = (0..60).filter_map(|_| {
        lab.run_for(ms(50));
        take(&mut lab)
    });
    (latencies.max().unwrap_or(Duration::MAX), lab.report(player).stall_ms - stalled)
}

#[test]
fn a_clock_that_stands_still_or_jumps_soon_costs_no_more_than_a_sound_one() {
    for (mode, is_relay) in MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        for sync in [SyncMode::Lockstep, SyncMode::Rollback] {
            let scene = Scene::new(mode, 2, 60).set(|settings| settings.sync = sync);
            let calm = after_fault(&scene, is_relay, |node| Fault::Freeze(node, ms(0)));
            for time in [ms(300), ms(1_500), secs(6)] {
                let frozen = after_fault(&scene, is_relay, |node| Fault::Freeze(node, time));
                let suspended = after_fault(&scene, is_relay, |node| Fault::Suspend(node, time));
                let jumped = after_fault(&scene, is_relay, |node| Fault::ClockJump(node, time));
                for ((latency, stall_ms), (usual, _)) in [(suspended, frozen), (jumped, calm)] {
                    assert!(
                        latency <= usual.min(ms(250)) + ms(25) && stall_ms <= 25,
                        "{sync:?}, {mode:?}, relay {is_relay}, {time:?}: \
                         {suspended:?} and {jumped:?} against {frozen:?} and {calm:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_agreed_delay_rises_quickly_and_falls_slowly() {
    for mode in [Mode::Wait, Mode::Mesh] {
        let (mut lab, nodes @ [near, far]) = Scene::new(mode, 2, 90).start(["delay=15"; 2]);
        let delay = |lab: &ArmyLab| lab.peer(near).unwrap().delay_ticks();
        lab.run_for(secs(10));
        assert_eq!((delay(&lab), lab.report(near).stall_ms), (1, 0), "{mode:?}");
        lab.inject(Fault::Link(far, link("delay=200")));
        assert!(lab.run_until(secs(3), |lab| delay(lab) >= 5), "{mode:?}");
        lab.run_for(secs(5));
        let stalled = lab.report(near).stall_ms;
        lab.run_for(secs(15));
        assert_eq!(lab.report(near).stall_ms, stalled, "{mode:?}");
        lab.inject(Fault::Link(far, link("delay=15")));
        assert!(!lab.run_until(secs(5), |lab| delay(lab) < 4), "{mode:?}");
        assert!(lab.run_until(secs(30), |lab| delay(lab) == 1), "{mode:?}");
        lab.finish(&nodes);
    }
}

#[test]
fn a_fixed_delay_holds_whatever_the_link() {
    for mode in MODES {
        let scene = Scene::new(mode, 2, 30).set(|settings| settings.delay_ticks = Some(8));
        let (mut lab, nodes) = scene.start(["delay=2", "delay=40"]);
        lab.finish(&nodes);
        for report in nodes.map(|node| lab.report(node)) {
            assert!((400..=510).contains(&report.latency_p50_ms.unwrap()), "{mode:?}: {report:?}");
            assert_eq!(report.stall_ms, 0);
        }
    }
}

#[test]
fn a_late_player_stalls_the_others_only_where_they_wait() {
    for mode in MODES {
        let (mut lab, nodes @ [steady, shaky]) = Scene::new(mode, 2, 20).start(["delay=20"; 2]);
        lab.inject(Fault::outage(shaky, secs(3)));
        lab.finish(&nodes);
        let expected = if mode == Mode::Merge { 0..1 } else { 2_700..3_900 };
        assert!(
            expected.contains(&lab.report(steady).stall_ms),
            "{mode:?}: {:?}",
            lab.report(steady)
        );
        assert_none_lost(&lab, shaky);
    }
}

#[test]
fn a_mesh_is_quicker_than_a_distant_host() {
    let latency = |mode| {
        let mut lab = Scene::new(mode, 2, 30).empty();
        lab.inject(Fault::Link(lab.relay().unwrap(), link("delay=60")));
        let nodes = [(); 2].map(|()| lab.add(NodeSpec::player(link("delay=10"))));
        lab.finish(&nodes);
        assert_eq!(lab.report(nodes[0]).stall_ms, 0, "{mode:?}");
        lab.report(nodes[0]).latency_p50_ms.unwrap()
    };
    let (direct, relayed) = (latency(Mode::Mesh), latency(Mode::Wait));
    assert!(direct + 80 < relayed, "{direct} {relayed}");
}

#[test]
fn a_game_that_polls_ten_times_a_second_keeps_up() {
    for mode in MODES {
        let (mut lab, nodes @ [quick, slow]) = Scene::new(mode, 2, 80).start(["delay=30"; 2]);
        lab.inject(Fault::FrameInterval(slow, ms(100)));
        lab.run_for(secs(60));
        assert!(
            lab.report(quick).turns - lab.report(slow).turns <= 2 && lab.report(slow).turns > 600,
            "{mode:?}"
        );
        lab.inject(Fault::FrameInterval(slow, ms(0)));
        lab.finish(&nodes);
        assert!(lab.peak_backlog(slow) < 200, "{mode:?}: {}", lab.peak_backlog(slow));
        assert!(lab.report(quick).stall_ms < 200, "{mode:?}: {:?}", lab.report(quick));
    }
}

#[test]
fn catching_up_is_spread_over_frames() {
    let (mut lab, [_, hung]) = Scene::new(Mode::Merge, 2, 60).start(["delay=30"; 2]);
    lab.inject(Fault::Hang(hung, secs(60)));
    lab.run_for(secs(20));
    let frame =
        || lab.act(hung, |peer, game, now| game.client_mut().update(&mut (peer, now))).unwrap();
    let ticks: Vec<_> = std::iter::repeat_with(frame).take_while(|ticks| *ticks > 0).collect();
    assert!(
        ticks.iter().all(|ticks| *ticks <= 32) && ticks.iter().sum::<u32>() >= 395,
        "{ticks:?}"
    );
}

#[test]
fn a_player_who_commands_like_a_professional_costs_few_bytes() {
    let row = |count: u64| format!("{},{},16\n", count * 53, count % 2);
    let text = format!("time_ms,player,bytes\n{}", (0..1_100).map(row).collect::<String>());
    let trace = CommandTrace::parse(&text).unwrap();
    let header = Traffic::header(Start::new(1, 20).with_players(2)).with_limit_seconds(60);
    let config = MatchConfig::new(header, Settings::default());
    let mut lab = Lab::new(config, Hosting::Relay, move |_| Traffic::new(trace.clone())).unwrap();
    let nodes = [(); 2].map(|()| lab.add(NodeSpec::player(link("delay=40"))));
    assert!(
        lab.run_until(secs(5), |lab| lab.peer(nodes[1]).is_some_and(|it| it.turns_received() > 0))
    );
    let lobby_bytes = nodes.map(|node| lab.peer(node).unwrap().report().bytes_down);
    lab.run_to_end(secs(90)).unwrap();
    for (node, lobby_bytes) in nodes.into_iter().zip(lobby_bytes) {
        let report = lab.peer(node).unwrap().report();
        assert_eq!(report.commands_executed, 550);
        let [up, down] = [report.bytes_up, report.bytes_down - lobby_bytes].map(|it| it / 60);
        assert!(lobby_bytes < 2_000 && up < 600 && down < 823, "{lobby_bytes} {report:?}");
    }
}

#[test]
fn an_overloaded_relay_and_its_players_send_nothing_extra() {
    let bytes = |is_overloaded: bool| {
        let (mut lab, nodes) = Scene::new(Mode::Merge, 2, 30).start(["delay=40,loss=5%"; 2]);
        let (relay, hiccup) = (lab.relay().unwrap(), ms(15));
        for number in (0..1_500).filter(|_| is_overloaded) {
            lab.plan(lab.now() + hiccup * number * 7 / 5, Fault::Freeze(relay, hiccup));
        }
        lab.finish(&nodes);
        nodes.into_iter().for_each(|node| assert_none_lost(&lab, node));
        [lab.report(nodes[0]).bytes_up, lab.report(nodes[0]).bytes_down]
    };
    for (overloaded, sound) in bytes(true).into_iter().zip(bytes(false)) {
        assert!(overloaded * 3 < sound * 2, "{overloaded} bytes against {sound}");
    }
}
