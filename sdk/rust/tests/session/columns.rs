//! The RTS in bulk: its units in columns, its cells, and copies of a whole match.

use std::collections::{BTreeMap, BTreeSet};

use tercio::rts::{Map, Rts, Rules, Setup, StandardBot, TICK_RATE, Tile, UnitColumns, UnitId};
use tercio::{Header, SeatId, Session, Start};

use crate::game::TICK;

fn bots_match() -> Session<Rts> {
    let setup = Setup::new(Map::generate(2, 7), Rules::built_in()).with_army(10);
    let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_players(2));
    let bots = Session::builder().with_cloneable_bots(|_, start| StandardBot::new(start.seed()));
    bots.with_autopilot(true).local(&header).unwrap()
}

/// An engine's own objects, which it creates and frees only as the columns tell it to.
#[derive(Default)]
struct Scene {
    kinds: BTreeMap<u32, u16>,
    freed: usize,
}

impl Scene {
    fn follow(&mut self, units: &UnitColumns) {
        units.vanished.iter().for_each(|id| _ = self.kinds.remove(id).unwrap());
        self.freed += units.vanished.len();
        for &row in &units.appeared {
            assert_eq!(self.kinds.insert(units.ids[row], units.kinds[row]), None);
        }
        let rows = units.ids.iter().copied().zip(units.kinds.iter().copied());
        assert_eq!(self.kinds, rows.collect());
    }
}

#[test]
fn what_appears_and_vanishes_keeps_a_scene_in_step_through_a_match_and_a_change_of_viewer() {
    let (mut session, mut units, mut scene) =
        (bots_match(), UnitColumns::default(), Scene::default());
    while scene.freed < 20 {
        assert!(session.step().is_some(), "too few units died or left sight");
        session.read_units(&mut units);
        scene.follow(&units);
    }
    let rts = session.state().unwrap();
    for view in [rts.view(SeatId(1)), rts.view_all(), bots_match().view().unwrap()] {
        units.read(&view, 1.0);
        scene.follow(&units);
        assert_eq!(units.ids.len(), view.unit_count());
    }
}

#[test]
fn a_walking_unit_is_drawn_between_its_last_two_places() {
    let (mut session, mut units) = (bots_match(), UnitColumns::default());
    (0..20).for_each(|_| _ = session.update(TICK));
    session.update(TICK / 2);
    session.read_units(&mut units);

    let view = session.view().unwrap();
    let unit = view.own_units().find(|it| it.position().x != it.previous_position().x).unwrap();
    let row = units.ids.iter().position(|&id| UnitId::from_bits(id) == unit.id()).unwrap();
    let middle = (unit.position().x.to_f32() + unit.previous_position().x.to_f32()) / 2.0;
    assert!((units.positions[row][0] - middle).abs() < 1e-4);
    assert!((units.facings[row].sin() - unit.facing().sin().to_f32()).abs() < 1e-2);
    assert_eq!(
        units.flags[row] & (UnitColumns::WALKING | UnitColumns::HOSTILE),
        UnitColumns::WALKING
    );
    assert_eq!((units.owners[row], units.health[row]), (0, unit.health()));
}

#[test]
fn facings_in_radians_are_the_units_angles() {
    let (mut session, mut units) = (bots_match(), UnitColumns::default());
    let mut octants = BTreeSet::new();
    for _ in 0..300 {
        session.step();
        session.read_units(&mut units);
        for (unit, radians) in session.view().unwrap().units().zip(&units.facings) {
            let exact = f32::from(unit.facing().to_bits()) * std::f32::consts::TAU / 65_536.0;
            assert!((radians - exact).abs() < 0.001, "{radians} for {exact}");
            octants.insert(unit.facing().to_bits() >> 13);
        }
    }
    assert_eq!(octants.len(), 8);
}

#[test]
fn terrain_and_fog_in_bulk_are_what_each_cell_says_with_trees_felled_out_of_sight() {
    let (mut session, mut terrain, mut fog) = (bots_match(), Vec::new(), Vec::new());
    (0..1_500).for_each(|_| _ = session.step());
    let rts = session.state().unwrap();
    let trees = [rts.view_all(), rts.view(SeatId(0)), rts.view(SeatId(9))].map(|view| {
        view.read_terrain(&mut terrain);
        view.read_fog(&mut fog);
        let cells = || view.map().bounds().cells();
        assert!(terrain.iter().copied().eq(cells().map(|cell| {
            let tile = view.map().tile(cell.x, cell.y);
            if tile == Tile::Tree && !view.is_tree(cell) { 0 } else { tile as u8 }
        })));
        let known = |cell| u8::from(view.is_explored(cell)) + u8::from(view.is_visible(cell));
        assert!(fog.iter().copied().eq(cells().map(known)));
        terrain.iter().filter(|&&tile| tile == Tile::Tree as u8).count()
    });
    assert!(trees[0] < trees[1] && trees[1] < trees[2], "{trees:?}");
}

#[test]
fn a_fork_and_a_restored_match_go_on_as_the_original_does_bots_and_all() {
    let mut session = bots_match();
    let log: Vec<_> = (0..300).map_while(|_| session.step()).collect();
    let bots = Session::builder().with_bots(|_, start| StandardBot::new(start.seed()));
    let restored = bots.with_autopilot(true).restore(&session.header().unwrap(), &log).unwrap();
    let hashes = [session.fork().unwrap(), restored, session].map(|mut it| {
        (0..300).for_each(|_| _ = it.step());
        it.hash()
    });
    assert_eq!(hashes, [hashes[2]; 3]);
}
