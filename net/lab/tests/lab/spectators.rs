//! Who may watch, how far behind, and what they learn.

use tercio_core::SeatId;
use tercio_lab::{Fault, Hosting, NodeId, NodeSpec};
use tercio_proto::{Event, Request, Settings};

use crate::support::*;

fn by_default(players: u16, seconds: u64) -> Scene {
    Scene { settings: Settings::default(), ..Scene::new(Mode::Merge, players, seconds) }
}

fn turns_behind(lab: &ArmyLab, watcher: NodeId, player: NodeId) -> u64 {
    lab.report(player).turns.saturating_sub(lab.peer(watcher).unwrap().turns_received())
}

fn delays_known_to(lab: &ArmyLab, player: NodeId) -> Vec<u32> {
    let mut delays: Vec<_> =
        lab.peer(player).unwrap().spectators().iter().map(|it| it.delay_ms()).collect();
    delays.sort_unstable();
    delays
}

#[test]
fn those_from_the_lobby_watch_live_and_later_ones_stay_minutes_behind_whoever_hosts() {
    for hosting in [Hosting::Relay, Hosting::Player] {
        let mut lab = by_default(3, 220).hosted_by(hosting).idle().empty();
        let player = |after| NodeSpec::player(link("delay=20")).starting_after(secs(after));
        let [host, second, third] = [0, 0, 2].map(|after| lab.add(player(after)));
        let [early, late] = [1, 10].map(|after| {
            lab.add(NodeSpec::spectator(link("delay=20")).starting_after(secs(after)))
        });
        let relay_crash = Fault::RelayCrash { downtime: secs(1), lost_turns: 0 };
        lab.plan(secs(20), lab.relay().map_or(Fault::Crash(host, None), |_| relay_crash));
        lab.run_for(secs(200));
        assert!(turns_behind(&lab, early, second) < 3, "{hosting:?}");
        assert!((1_798..=1_801).contains(&turns_behind(&lab, late, second)), "{hosting:?}");
        assert_eq!(delays_known_to(&lab, third), [0, 180_000]);
        assert!(lab.saw(late, &Event::KeptBehind(180_000)));
        lab.finish(&[second, third, early, late]);
    }
}

#[test]
fn the_creator_s_broadcast_delay_holds_for_every_spectator() {
    let scene = by_default(2, 60).set(|settings| settings.broadcast_delay_ms = 20_000);
    let (mut lab, [first, second]) = scene.start(["delay=20"; 2]);
    let watchers = [0, 30]
        .map(|after| lab.add(NodeSpec::spectator(link("delay=0")).starting_after(secs(after))));
    lab.request(first, Request::Chat("now".into()));
    let said = Event::chat(SeatId(0), "now");
    assert!(!lab.run_until(secs(19), |lab| lab.saw(watchers[0], &said)));
    lab.run_for(secs(20));
    for watcher in watchers {
        assert!((198..=201).contains(&turns_behind(&lab, watcher, first)));
    }
    lab.finish(&[first, second, watchers[0], watchers[1]]);
    assert!(lab.saw(watchers[0], &said) && lab.report(watchers[0]).stall_ms == 0);
}

#[test]
fn players_are_told_when_a_spectator_comes_and_goes() {
    let (mut lab, [player, _]) = by_default(2, 20).start(["delay=20"; 2]);
    let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
    lab.run_for(secs(1));
    lab.inject(Fault::Quit(watcher));
    lab.run_for(secs(1));
    let counts = lab.events(player).iter().filter_map(|(_, event)| match event {
        Event::Spectators(spectators) => Some(spectators.len()),
        _ => None,
    });
    assert_eq!(counts.collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn a_spectator_of_a_hosted_match_is_not_told_where_the_players_are() {
    let scene = Scene::new(Mode::Mesh, 3, 5).hosted_by(Hosting::Player);
    let (mut lab, [_, second, third]) = scene.start(["delay=20"; 3]);
    let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
    [second, watcher].into_iter().for_each(|node| lab.keep_received(node));
    // In the lab, an address is a process's number and how often it has moved.
    (0..777).for_each(|_| lab.inject(Fault::Move(third)));
    lab.finish(&[second, third, watcher]);
    let knows = |node| lab.received(node).iter().any(|it| it.windows(5).any(|it| it == b"2:777"));
    assert_eq!([second, watcher].map(knows), [true, false]);
}

#[test]
fn a_spectator_who_restarts_while_the_host_quits_is_called_by_the_new_host() {
    let scene = Scene::new(Mode::Merge, 3, 30).hosted_by(Hosting::Player);
    let (mut lab, [host, second, third]) = scene.start(["delay=20"; 3]);
    let watcher = lab.add(NodeSpec::spectator(link("delay=20")));
    lab.run_for(secs(3));
    lab.inject(Fault::Crash(watcher, Some(secs(2))));
    lab.inject(Fault::Quit(host));
    lab.finish(&[second, third, watcher]);
    assert_eq!(lab.peer(watcher).unwrap().hosting_player(), Some(SeatId(1)));
}
