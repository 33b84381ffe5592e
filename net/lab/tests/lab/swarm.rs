//! A short swarm.

use tercio_lab::swarm_match;

use crate::support::*;

#[test]
fn a_short_swarm_finds_nothing() {
    // In the last, a spectator's link breaks after the verdict.
    for seed in (0..300).chain([400_782, 1_001_120, 1_014_183, 2_005_835, 2_017_742]) {
        let run = swarm_match(seed);
        assert_eq!(run.violation(), None, "seed {seed}:\n{}", run.story());
    }
}

#[test]
fn a_run_follows_from_its_seed() {
    let run = |seed| {
        let (mut lab, nodes) =
            Scene::new(Mode::Mesh, 3, 10).with_seed(seed).start(["delay=30,jitter=20,loss=10%"; 3]);
        lab.finish(&nodes);
        (lab.now(), nodes.map(|node| lab.report(node)))
    };
    assert_eq!(run(5), run(5));
    assert_ne!(run(5), run(6));
}
