//! Levelling the players' latencies.

use tercio_lab::Hosting;

use crate::support::*;

/// The median latencies of a host, a near guest and a far one.
fn latencies(cap_ms: u32) -> [u64; 3] {
    let scene = Scene::new(Mode::Merge, 3, 120).hosted_by(Hosting::Player);
    let (mut lab, nodes) =
        scene.set(|it| it.level_latency_ms = cap_ms).start(["delay=0", "delay=20", "delay=90"]);
    lab.finish(&nodes);
    nodes.map(|node| {
        assert_eq!((lab.report(node).stall_ms, lab.report(node).commands_expired), (0, 0));
        lab.report(node).latency_p50_ms.unwrap()
    })
}

#[test]
fn a_host_loses_its_edge_and_the_slowest_player_loses_little() {
    let ([host, _, far], levelled) = (latencies(0), latencies(300));
    assert!(far > host + 150, "{host} {far}");
    assert!(
        levelled.iter().all(|it| it.abs_diff(levelled[2]) <= 25 && *it <= far + 25),
        "{levelled:?} {far}"
    );
}

#[test]
fn nobody_is_held_beyond_the_cap() {
    let ([host, _, far], [capped_host, _, capped_far]) = (latencies(0), latencies(100));
    assert!((host + 50..=host + 100).contains(&capped_host), "{host} {capped_host}");
    assert!(capped_far.abs_diff(far) <= 10, "{far} {capped_far}");
}
