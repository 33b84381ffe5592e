//! Commands and inputs: once each, in order, and within their limits.

use tercio_core::{Entry, Envelope, SeatId, Turn, decode};
use tercio_lab::{Fault, Hosting, Lab, NodeId, NodeSpec};
use tercio_proto::{Event, SubmitError};

use crate::support::*;

/// The counts that a seat has given, in the order in which they ran, each with its turn.
fn counts(lab: &ArmyLab, node: NodeId, seat: u16) -> Vec<(u64, u32)> {
    let sent =
        lab.turns(node).flat_map(|turn| turn.commands().map(move |sent| (turn.number(), sent)));
    let count = |(turn, sent): (u64, &Envelope)| match decode(sent.bytes()) {
        Ok(Order::Count(count)) if sent.seat() == SeatId(seat) => Some((turn, count)),
        _ => None,
    };
    sent.filter_map(count).collect()
}

#[test]
fn under_loss_duplication_and_reordering_each_command_runs_once_and_in_order() {
    for mode in MODES {
        let scene = Scene::new(mode, 3, 40).hosted_by(Hosting::Player).idle();
        let (mut lab, nodes) =
            scene.start(["delay=30,jitter=25,loss=15%,burst=2,dup=20%,reorder=20%"; 3]);
        for count in 0..200 {
            nodes
                .into_iter()
                .for_each(|node| assert!(lab.send(node, &Order::Count(count)).is_ok()));
            lab.run_for(ms(70));
        }
        lab.finish(&nodes);
        for seat in 0..3 {
            assert!(
                counts(&lab, nodes[0], seat).iter().map(|(_, count)| *count).eq(0..200),
                "{mode:?}"
            );
        }
        assert_eq!(lab.state(nodes[1]).orders, [200; 3]);
    }
}

#[test]
fn a_held_input_stays_until_it_changes() {
    let (mut lab, nodes @ [walker, _]) =
        Scene::new(Mode::Mesh, 2, 10).idle().start(["delay=20"; 2]);
    for pace in [3, 3, 0] {
        lab.act(walker, |peer, game, now| {
            game.client().set_input(&mut (peer, now), &pace).unwrap()
        });
        lab.run_for(secs(1));
    }
    lab.finish(&nodes);
    assert_eq!(lab.state(nodes[1]).walked, [120, 0]);
    assert_eq!(lab.turns_with(walker, |entry| matches!(entry, Entry::Input { .. })).len(), 2);
}

#[test]
fn a_huge_command_runs_once_or_is_refused_and_the_connection_stays() {
    for mode in MODES {
        let (mut lab, nodes @ [sender, other]) =
            Scene::new(mode, 2, 20).idle().start(["delay=30,loss=1%,rate=2000"; 2]);
        lab.send(sender, &Order::Bulk(vec![1; 10_000])).unwrap();
        lab.send(sender, &Order::Bulk(vec![2; 200_000])).unwrap();
        assert!(matches!(
            lab.send(sender, &Order::Bulk(vec![3; 300_000])),
            Err(SubmitError::TooLong { .. })
        ));
        lab.send(sender, &Order::Count(7)).unwrap();
        lab.finish(&nodes);
        assert_eq!((lab.state(other).orders[0], lab.report(sender).reconnects), (3, 0), "{mode:?}");
    }
}

#[test]
fn a_full_queue_refuses_commands_until_it_drains() {
    let (mut lab, nodes @ [sender, _]) =
        Scene::new(Mode::Merge, 2, 30).idle().start(["delay=30"; 2]);
    let accepted =
        (0..5_000).take_while(|count| lab.send(sender, &Order::Count(*count)).is_ok()).count();
    assert_eq!((accepted, lab.send(sender, &Order::Win)), (4_096, Err(SubmitError::Busy)));
    lab.run_for(secs(2));
    lab.send(sender, &Order::Count(4_096)).unwrap();
    lab.finish(&nodes);
    assert!(counts(&lab, sender, 0).iter().map(|(_, count)| *count).eq(0..=4_096));
}

#[test]
fn a_burst_after_a_stall_is_paced_and_drops_nobody() {
    let (mut lab, nodes @ [stalled, ..]) =
        Scene::new(Mode::Merge, 4, 30).idle().start(["delay=30"; 4]);
    lab.inject(Fault::Link(lab.relay().unwrap(), link("rate=256")));
    lab.inject(Fault::outage(stalled, secs(5)));
    (0..400).for_each(|count| assert!(lab.send(stalled, &Order::Count(count)).is_ok()));
    lab.finish(&nodes);
    let ran = counts(&lab, nodes[1], 0);
    assert!(ran.iter().map(|(_, count)| *count).eq(0..400));
    assert!(ran.chunk_by(|one, next| one.0 == next.0).all(|turn| turn.len() <= 32));
    assert_eq!(
        lab.turns_with(nodes[1], |entry| matches!(entry, Entry::Leave(..) | Entry::Away(_))),
        NEVER
    );
}

#[test]
fn a_stale_command_is_dropped_and_its_sender_told() {
    let scene =
        Scene::new(Mode::Merge, 2, 15).idle().set(|settings| settings.max_age_ms = Some(2_000));
    let (mut lab, nodes @ [sender, other]) = scene.start(["delay=30"; 2]);
    lab.inject(Fault::outage(sender, secs(4)));
    let stale = lab.send(sender, &Order::Count(1)).unwrap();
    lab.run_for(secs(7));
    lab.send(sender, &Order::Count(2)).unwrap();
    lab.finish(&nodes);
    assert!(lab.saw(sender, &Event::Expired(stale)));
    let report = lab.report(sender);
    assert_eq!(
        (report.commands_expired, report.commands_executed, lab.state(other).orders[0]),
        (1, 1, 1)
    );
}

#[test]
fn counters_and_clocks_that_start_just_under_a_power_of_two_change_nothing() {
    let play = |mode, border: u64| {
        // Only the turn counter must be reached by playing, which rules out its two highest starts.
        let turns = if border > 1 << 16 { 1 } else { border - 20 };
        let used = |seat| Entry::Expired { sender: SeatId(seat), sequence: border - 9 };
        let turn =
            |number| Turn::new(number, if number == 0 { vec![used(0), used(1)] } else { vec![] });
        let earlier = (0..turns).map(|number| turn(number).with_epoch(border - 3)).collect();
        let scene = Scene::new(mode, 2, 1)
            .idle()
            .with_header(|header| header.with_tick_limit(Some(2 * (turns + 150))));
        let mut lab =
            Lab::resume(scene.config(), earlier, Hosting::Player, scene.player()).unwrap();
        let clocks =
            [ms(border).saturating_sub(secs(4)), (ms(border) / 1_000).saturating_sub(ms(20))];
        let nodes =
            clocks.map(|start| lab.add(NodeSpec::player(link("delay=20")).with_clock(start, 0)));
        assert!(
            lab.run_until(secs(30), |lab| nodes.iter().all(|node| lab.saw(*node, &Event::Started)))
        );
        for count in 0..100 {
            lab.send(nodes[1], &Order::Count(count)).unwrap();
            lab.run_for(ms(97));
        }
        lab.finish(&nodes);
        let report = lab.report(nodes[1]);
        (
            report.commands_executed,
            report.stall_ms,
            report.reconnects,
            report.latency_p99_ms.unwrap().div_ceil(30),
        )
    };
    for mode in [Mode::Merge, Mode::Mesh] {
        let plain = play(mode, 100);
        assert_eq!((plain.0, plain.1), (100, 0));
        for power in [15, 16, 31, 32] {
            assert_eq!(play(mode, 1 << power), plain, "{mode:?} at 2^{power}");
        }
    }
}
