//! A sandbox that checks on every tick that nobody is in a wall.

use tercio_core::{Fx, Pos, SeatId, Start};
use tercio_nav::{Cell, Rect};
use tercio_rts::{
    Command, Map, Order, Rules, Scene, Selection, Setup, TICK_RATE, Tile, UnitId, UnitView,
};

pub struct Field {
    pub scene: Scene,
    /// The last tick in which anyone moved.
    pub last_moved: u64,
}

/// A map with a wall down it from `x`, `thick` cells thick, and a gap `wide` cells wide from `y`.
pub fn pass(x: i32, thick: i32, y: i32, wide: i32) -> Map {
    Map::open(80, 48)
        .with_tiles(Rect::new(x, 0, thick, 48), Tile::Cliff)
        .with_tiles(Rect::new(x, y, thick, wide), Tile::Ground)
}

pub fn cells(length: Fx) -> f64 {
    f64::from(length.to_bits()) / 65536.0
}

impl Field {
    pub fn new(map: Map) -> Self {
        Self::with_rules(map, Rules::built_in(), 1)
    }

    pub fn with_rules(map: Map, rules: Rules, seed: u64) -> Self {
        let scene = Scene::new(
            Setup::new(map, rules).sandbox(),
            &Start::new(seed, TICK_RATE).with_players(2),
        )
        .unwrap();
        Self { scene, last_moved: 0 }
    }

    pub fn spawn(&mut self, seat: u16, name: &str, count: u32, x: i32, y: i32) -> Vec<UnitId> {
        let kind = self.scene.setup().rules().unit_type(name).unwrap();
        let ids = self
            .scene
            .rts_mut()
            .arrange(|world| world.spawn_group(SeatId(seat), kind, Cell::new(x, y), count));
        assert_eq!(ids.len(), count as usize);
        ids
    }

    pub fn unit(&self, id: UnitId) -> UnitView<'_> {
        self.scene.rts().view_all().unit(id).expect("the unit is alive")
    }

    fn give(&mut self, units: &[UnitId], order: Order, queue: bool) {
        let tercio_rts::Owner::Seat(seat) = self.unit(units[0]).owner() else {
            panic!("not a player's unit")
        };
        self.scene.command(seat, Command::select(Selection(0), units.iter().copied()));
        self.scene.command(seat, Command::Order { selection: Selection(0), order, queue });
    }

    pub fn order(&mut self, units: &[UnitId], order: Order) {
        self.give(units, order, false);
    }

    pub fn send(&mut self, units: &[UnitId], x: i32, y: i32) {
        self.give(units, Order::Move(Cell::new(x, y).centre()), false);
    }

    pub fn then_send(&mut self, units: &[UnitId], x: i32, y: i32) {
        self.give(units, Order::Move(Cell::new(x, y).centre()), true);
    }

    pub fn step(&mut self) {
        self.scene.step();
        let view = self.scene.rts().view_all();
        let buildings: Vec<Rect> = view.units().filter_map(|unit| unit.footprint()).collect();
        for unit in view.units().filter(|unit| !unit.is_building()) {
            let cell = Cell::of(unit.position());
            let free = view.map().tile(cell.x, cell.y).is_walkable()
                && !buildings.iter().any(|it| it.contains(cell));
            assert!(free || unit.rules().flies, "a unit is inside a wall at {cell}");
            if unit.position() != unit.previous_position() {
                self.last_moved = self.scene.ticks();
            }
        }
    }

    pub fn run(&mut self, seconds: u32) {
        (0..seconds * 20).for_each(|_| self.step());
    }

    /// Runs until these units are idle and nobody has moved for 3 seconds. Returns when the last
    /// moved.
    #[track_caller]
    pub fn settle(&mut self, units: &[UnitId], most_seconds: u64) -> f64 {
        let deadline = self.scene.ticks() + (most_seconds + 3) * 20;
        self.last_moved = self.scene.ticks();
        while self.scene.ticks() < self.last_moved + 60
            || !units.iter().all(|&id| self.unit(id).is_idle())
        {
            let busy = || {
                units
                    .iter()
                    .map(|&id| self.unit(id))
                    .filter(|unit| !unit.is_idle())
                    .map(|unit| unit.position())
                    .collect::<Vec<_>>()
            };
            assert!(
                self.scene.ticks() < deadline,
                "not at rest after {most_seconds} s; busy: {:?}",
                busy()
            );
            self.step();
        }
        self.last_moved as f64 / 20.0
    }

    pub fn positions(&self, units: &[UnitId]) -> Vec<Pos> {
        units.iter().map(|&id| self.unit(id).position()).collect()
    }

    /// The distance of the furthest of these units from a cell.
    pub fn furthest(&self, units: &[UnitId], x: i32, y: i32) -> f64 {
        cells(
            self.positions(units)
                .iter()
                .map(|at| at.distance(Cell::new(x, y).centre()))
                .max()
                .unwrap(),
        )
    }

    /// The least distance between two of these units, as a share of the distance at which they
    /// touch.
    pub fn tightest(&self, units: &[UnitId]) -> f64 {
        let view = self.scene.rts().view_all();
        let discs: Vec<_> = units
            .iter()
            .filter_map(|&id| view.unit(id))
            .map(|unit| (unit.position(), unit.stats().radius))
            .collect();
        let pairs = discs
            .iter()
            .enumerate()
            .flat_map(|(index, a)| discs[..index].iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| cells(a.0.distance(b.0)) / cells(a.1 + b.1)).fold(f64::MAX, f64::min)
    }
}

#[track_caller]
pub fn assert_at_most(value: f64, limit: f64, what: impl std::fmt::Debug) {
    assert!(value <= limit, "{what:?}: {value:.2} is more than {limit}");
}
