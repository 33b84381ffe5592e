//! Processes that send nonsense.

use tercio_lab::{Fault, Hosting, NodeSpec};
use tercio_proto::{Request, SyncMode};

use crate::support::*;

/// A match with a late spectator, a restart, a pause and a desync, so that every message is sent.
fn eventful(seed: u64, hosting: Hosting, garbler: usize) -> ArmyLab {
    let scene = Scene::new(MODES[seed as usize % 3], 3, 16).with_seed(seed).hosted_by(hosting);
    let sync = [SyncMode::Lockstep, SyncMode::Rollback][seed as usize / 108];
    let mut lab = scene.set(|settings| settings.sync = sync).empty();
    let players = [(); 3].map(|()| lab.add(NodeSpec::player(link("delay=10"))));
    lab.add(NodeSpec::spectator(link("delay=10")).starting_after(secs(12)));
    let garbler = lab.relay().into_iter().chain(lab.peers()).nth(garbler).unwrap();
    lab.plan(secs(seed % 14), Fault::Garble(garbler, [0.02, 0.2][seed as usize % 2]));
    lab.plan(secs(11), Fault::Crash(players[seed as usize / 3 % 3], Some(secs(1))));
    lab.plan(secs(7), Fault::RelayCrash { downtime: ms(100), lost_turns: 0 });
    lab.run_for(secs(3));
    lab.act(players[1], |peer, game, now| {
        game.client_mut().inject_desync(90, |army| army.units[0].health = 0);
        [Request::Pause, Request::Chat("oops".into()), Request::Resume]
            .map(|request| peer.request(now, request))
    });
    lab.run_until(secs(25), ArmyLab::is_over);
    lab
}

#[test]
fn nonsense_from_a_host_or_a_player_panics_nobody_and_fills_no_queue() {
    for seed in 0..162 {
        let hosting = [Hosting::Relay, Hosting::Player][seed as usize / 9 % 2];
        let lab = eventful(seed, hosting, seed as usize / 18 % 3);
        assert!(
            lab.relay().into_iter().chain(lab.peers()).all(|node| lab.peak_backlog(node) < 10_000),
            "seed {seed}"
        );
    }
}

#[test]
fn a_spectator_s_nonsense_does_not_touch_the_match() {
    for seed in 0..12 {
        let (mut lab, nodes) =
            Scene::new(MODES[seed as usize % 3], 2, 10).with_seed(seed).start(["delay=10"; 2]);
        let watcher = lab.add(NodeSpec::spectator(link("delay=10")));
        lab.plan(secs(2), Fault::Garble(watcher, 0.5));
        lab.plan(secs(9), Fault::Crash(watcher, None));
        lab.finish(&nodes);
        assert_eq!(nodes.map(|node| lab.report(node).stall_ms), [0, 0]);
    }
}
