//! Ways in which shipped engines have fallen out of step.

use std::hint::black_box;

use tercio_core::{DeterminismCheck, Dice, Fx, SeatId, Simulation, decode, diff, dump, encode};
use tercio_nav::{Cell, Rect};
use tercio_rts::{Map, Order, Rts, Rules, Selection, Setup, Tile};

use crate::chaos::random_command;
use crate::field::{BLUE, Field, RED, at, open, players};

/// Reads all that a client can about every unit.
pub fn inspect(rts: &Rts, seat: SeatId) {
    for view in [rts.view(seat), rts.view_all()] {
        for unit in view.units().chain(view.selection(Selection(0))) {
            black_box((
                unit.previous_position(),
                unit.facing(),
                unit.hero(),
                unit.foe(),
                unit.is_idle(),
            ));
            black_box((unit.orders().last(), unit.abilities().last(), unit.buffs().last()));
            black_box((unit.construction(), unit.job_progress(), unit.rally(), unit.gold_left()));
        }
        black_box((view.pick(at(20, 20), Fx::ONE).is_some(), view.pick_box(at(0, 0), at(40, 40))));
        black_box((view.remembered().last(), view.projectiles().last(), view.items().last()));
    }
    black_box(rts.outcome());
}

/// Two armies on their way round two walls to meet.
fn battle() -> Field {
    let walls = [Rect::new(20, 0, 2, 36), Rect::new(42, 12, 2, 36)];
    let mut field = Field::on(
        walls.into_iter().fold(open(), |map, wall| map.with_tiles(wall, Tile::Cliff)),
        "",
    );
    for (seat, from, to) in [(RED, at(12, 24), at(55, 24)), (BLUE, at(51, 24), at(8, 24))] {
        for name in ["soldier", "archer"] {
            let kind = field.kind(name);
            let ids = field.arrange(|world| world.spawn_group(seat, kind, from, 10));
            field.order(&ids, Order::AttackMove(to)).unwrap();
        }
    }
    field
}

/// Plays the battle on two peers. Before each tick, `meddle` has one of them to itself.
fn check(mut meddle: impl FnMut(&mut Field)) {
    let (mut plain, mut other) = (battle(), battle());
    for _ in 0..400 {
        meddle(&mut other);
        let [a, b] = [&mut plain, &mut other].map(|peer| {
            peer.step(1);
            peer.scene.rts_mut().state_hash()
        });
        assert!(a == b, "{}", diff(other.scene.rts(), plain.scene.rts()));
    }
    assert!(plain.all().units().count() < 35, "units died");
}

#[test]
fn selecting_and_inspecting_units_while_they_die_changes_no_hash() {
    check(|peer| inspect(peer.scene.rts(), RED));
}

#[test]
fn a_thousand_path_previews_change_no_hash() {
    let mut dice = Dice::new(1, 0);
    check(|peer| {
        for _ in 0..3 {
            let [from, to] = [0; 2].map(|_| at(dice.between(0, 63), dice.between(0, 47)));
            black_box(peer.view(RED).path_preview(peer.kind("soldier"), from, to));
        }
    });
}

#[test]
fn restoring_at_every_tick_with_paths_in_flight_equals_the_unbroken_run() {
    let mut with_routes = 0;
    check(|peer| {
        let mut restored: Rts = decode(&encode(peer.scene.rts())).unwrap();
        restored.restore(peer.scene.setup()).unwrap();
        with_routes +=
            u32::from(peer.scene.ticks() % 20 == 0 && dump(&restored).contains("\nroutes["));
        *peer.scene.rts_mut() = restored;
    });
    assert!(with_routes > 3);
}

#[test]
fn of_equally_near_free_cells_a_spawn_takes_the_one_nearest_the_middle_then_the_upper() {
    let mut field = Field::on(Map::open(41, 41), "");
    let kind = field.kind("dummy");
    let ids = field.arrange(|world| world.spawn_group(RED, kind, Cell::new(10, 20), 5));
    let places: Vec<_> = ids.iter().map(|&id| field.unit(id).position()).collect();
    assert_eq!(places, [at(10, 20), at(11, 20), at(10, 19), at(10, 21), at(9, 20)]);
}

#[test]
fn the_determinism_check_passes_on_the_built_in_game() {
    let setup = Setup::new(Map::generate(2, 3), Rules::built_in()).with_army(10);
    let mut check = DeterminismCheck::<Rts>::new(setup, &players(2)).unwrap();
    let mut dice = Dice::new(3, 0);
    for seat in [RED, BLUE].repeat(75) {
        let command = random_command(&mut dice, check.state().view(seat));
        check.command(seat, command).run(1).unwrap();
    }
    assert!(check.state().view_all().units().any(|unit| unit.is_walking()));
}

#[test]
fn an_injected_desync_shows_as_one_units_health() {
    let mut sound = battle().scene.rts().clone();
    let mut corrupt = sound.clone();
    corrupt.inject_desync();
    assert_ne!(corrupt.state_hash(), sound.state_hash());
    assert_eq!(diff(&corrupt, &sound).to_string(), "units[0].health: 99, expected 100");
}
