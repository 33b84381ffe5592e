//! A cancelled match stops in the middle of its work.

use serde::{Deserialize, Serialize};
use tercio_core::{Cancellation, Game, SetupError, Simulation, Start, Tick};
use tercio_nav::Cell;
use tercio_rts::{Death, Extension, Hit, MapObject, Rts, Setup, World};

use crate::field::{BLUE, RED, at, open, players, rules};

/// Counts the hits and deaths that it hears of, and cancels its match at one of them.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Quitter {
    calls: u32,
    quits_at: u32,
    #[serde(skip)]
    cancellation: Cancellation,
}

impl Quitter {
    fn count(&mut self) {
        self.calls += 1;
        if self.calls == self.quits_at {
            self.cancellation.cancel();
        }
    }
}

impl Extension for Quitter {
    const GAME: Game = Game::new("quitter", 1);
    type Command = ();

    fn new(world: &mut World, start: &Start) -> Result<Self, SetupError> {
        let gunner = world.rules().require_unit("gunner")?;
        world.spawn_group(RED, gunner, at(22, 24), 100);
        world.spawn_group(BLUE, gunner, at(38, 24), 100);
        Ok(Self {
            calls: 0,
            quits_at: start.seed() as u32,
            cancellation: start.cancellation().clone(),
        })
    }

    fn on_hit(&mut self, _: &mut World, _: &mut Hit) {
        self.count();
    }

    fn on_death(&mut self, _: &mut World, _: &mut Death) {
        self.count();
    }
}

fn of_first_release(setup: &Setup) -> Setup {
    let mut stored = serde_json::to_value(setup).unwrap();
    stored["switches"] = serde_json::json!([]);
    serde_json::from_value(stored).unwrap()
}

#[test]
fn a_tick_that_is_cancelled_ends_with_the_shot_or_the_death_that_it_is_at() {
    let gunner =
        "[unit.gunner]\nhealth = 40\nsight = 40\nattack = { range = 40, damage = 2, splash = 100 }";
    let setup = Setup::new(open(), rules(gunner)).sandbox();
    for setup in [of_first_release(&setup), setup] {
        let play = |quits_at: u32| {
            let start =
                players(2).with_seed(quits_at.into()).with_cancellation(Cancellation::new());
            let (mut rts, mut events) = (Rts::<Quitter>::new(&setup, &start).unwrap(), Vec::new());
            let last = (0..100).find(|&number| {
                let tick = Tick::new(number, &setup, &mut events);
                rts.step(&mut tick.with_cancellation(start.cancellation()));
                start.cancellation().is_cancelled()
            });
            assert!(
                last.is_none_or(|it| it == u64::from(rts.view_all().tick())),
                "it ran to its end"
            );
            rts.extension().calls
        };
        let all = play(0);
        assert!(all > 2000, "{all}");
        for quits_at in (1..all).step_by(199) {
            assert!(play(quits_at) < quits_at + 100, "{quits_at}");
        }
    }
}

#[test]
fn a_cancelled_start_places_nothing() {
    let map = open().with_object(MapObject::new(MapObject::CAMP, Cell::new(9, 9)));
    let setup = Setup::new(map, rules("[camp.den]\nunits = { soldier = 50 }")).sandbox();
    let start = players(2).with_cancellation(Cancellation::new());
    let count = || <Rts>::new(&setup, &start).unwrap().view_all().unit_count();
    assert!(count() > 0);
    start.cancellation().cancel();
    assert_eq!(count(), 0);
}
