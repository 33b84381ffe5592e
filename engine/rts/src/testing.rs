//! A small world for the unit tests of the parts and phases.

use tercio_core::{Pos, SeatId, SetupError, Simulation, Start, decode, encode};
use tercio_nav::{Cell, Rect};

use crate::{Map, Rts, Rules, Setup, Standard, TICK_RATE, Tile, UnitType, World};

/// The only tree on the map.
pub const TREE: Cell = Cell::new(20, 20);

const RULES: &str = r#"
[game]
tree_lumber = 20

[unit.soldier]
health = 100
speed = 2
sight = 5
supply = 2
attack = { range = 1, cooldown = 1, damage = 10 }

[unit.worker]
health = 50
regeneration = 0.25
speed = 2

[unit.drummer]
abilities = "drum"

[unit.hall]
health = 500
footprint = 3
provides_supply = 10
trains = ["soldier"]

[research.vigour]
units = ["soldier"]
add = { health = 100 }

[ability.drum]
target = "passive"
rank.effects = { do = "aura", radius = 100, add = { armour = 1 } }

[ability.farsight]
target = "caster"
rank = [{ effects = [{ do = "modifier", seconds = 1, add = { sight = 4 } }] }]
"#;

fn setup() -> Setup {
    let map = Map::open(32, 32).with_tiles(Rect::around(TREE, 1), Tile::Tree);
    Setup::new(map, Rules::parse("test rules", RULES.as_bytes()).unwrap()).sandbox()
}

/// An empty field of 32 by 32 cells, with two seats on different teams.
pub fn world() -> World {
    World::new(&setup(), &Start::new(1, TICK_RATE).with_players(2)).unwrap()
}

/// The world as it is after being encoded, decoded and restored.
pub fn restored(world: &World) -> Result<World, SetupError> {
    let mut rts: Rts = decode(&encode(&Rts { world: world.clone(), extension: Standard })).unwrap();
    rts.restore(&setup())?;
    Ok(rts.world)
}

/// The centre of a cell.
pub fn at(x: i32, y: i32) -> Pos {
    Cell::new(x, y).centre()
}

pub fn kind(world: &World, name: &str) -> UnitType {
    world.rules().require_unit(name).unwrap()
}

/// Returns the new unit's slot.
pub fn spawn(world: &mut World, seat: u16, name: &str, at: Pos) -> usize {
    world.spawn(SeatId(seat), kind(world, name), at).unwrap().slot()
}
