//! A sandbox that checks on every tick that nobody is in a wall.

use tercio_core::{Fx, Pos, SeatId, Simulation, Start, decode, encode};
use tercio_nav::{Cell, Rect};
use tercio_rts::{
    Command, Map, Order, Rts, Rules, Scene, Selection, Setup, TICK_RATE, Tile, UnitId, UnitType,
    UnitView, World,
};

pub struct Field {
    pub scene: Scene,
    /// The last tick in which anyone moved.
    pub last_moved: u64,
    /// Which of the eight ways of turning and mirroring the story's coordinates it uses.
    symmetry: u8,
    /// The map's size before it was turned.
    size: (i32, i32),
}

/// A map with a wall down it from `x`, `thick` cells thick, and a gap `wide` cells wide from `y`.
pub fn pass(x: i32, thick: i32, y: i32, wide: i32) -> Map {
    Map::open(80, 48)
        .with_tiles(Rect::new(x, 0, thick, 48), Tile::Cliff)
        .with_tiles(Rect::new(x, y, thick, wide), Tile::Ground)
}

/// Mirrors a rectangle on a map of this size along x and y, and swaps the axes, by the three bits
/// of `symmetry`.
fn turned(Rect { x, y, width, height }: Rect, size: (i32, i32), symmetry: u8) -> Rect {
    let x = if symmetry & 1 == 0 { x } else { size.0 - x - width };
    let y = if symmetry & 2 == 0 { y } else { size.1 - y - height };
    if symmetry & 4 == 0 { Rect::new(x, y, width, height) } else { Rect::new(y, x, height, width) }
}

pub fn cells(length: Fx) -> f64 {
    f64::from(length.to_bits()) / 65536.0
}

impl Field {
    pub fn new(map: Map) -> Self {
        Self::with_rules(map, Rules::built_in(), 1)
    }

    pub fn with_rules(map: Map, rules: Rules, seed: u64) -> Self {
        let size = (map.width(), map.height());
        let start = Start::new(seed, TICK_RATE).with_players(2);
        let scene = Scene::new(Setup::new(map, rules).sandbox(), &start).unwrap();
        Self { scene, last_moved: 0, symmetry: 0, size }
    }

    /// The map turned and mirrored in all eight ways, each with another seed, under the built-in
    /// rules with these changes. Coordinates go on meaning places of the map as it was given.
    pub fn each(map: &Map, changes: &str) -> impl Iterator<Item = Self> + use<> {
        let rules =
            Rules::parse("", format!("extends = 'built-in'\n{changes}").as_bytes()).unwrap();
        let (map, size) = (map.clone(), (map.width(), map.height()));
        (0..8).map(move |symmetry| {
            let Rect { width, height, .. } = turned(map.bounds(), size, symmetry);
            let paint = |copy: Map, cell: Cell| {
                copy.with_tiles(
                    turned(Rect::around(cell, 1), size, symmetry),
                    map.tile(cell.x, cell.y),
                )
            };
            let special = map.bounds().cells().filter(|it| map.tile(it.x, it.y) != Tile::Ground);
            let copy = special.fold(Map::open(width, height), paint);
            println!("symmetry {symmetry}");
            Self { symmetry, size, ..Self::with_rules(copy, rules.clone(), symmetry.into()) }
        })
    }

    pub fn cell(&self, x: i32, y: i32) -> Cell {
        let Rect { x, y, .. } = turned(Rect::new(x, y, 1, 1), self.size, self.symmetry);
        Cell::new(x, y)
    }

    pub fn at(&self, x: i32, y: i32) -> Pos {
        self.cell(x, y).centre()
    }

    /// Where a unit stands, in the story's coordinates.
    pub fn place(&self, id: UnitId) -> (f64, f64) {
        let at = self.unit(id).position();
        let (x, y) = if self.symmetry & 4 == 0 { (at.x, at.y) } else { (at.y, at.x) };
        let mirror = |along, side, bit: u8| match self.symmetry & bit {
            0 => cells(along),
            _ => f64::from(side) - cells(along),
        };
        (mirror(x, self.size.0, 1), mirror(y, self.size.1, 2))
    }

    pub fn kind(&self, name: &str) -> UnitType {
        self.scene.setup().rules().unit_type(name).unwrap()
    }

    /// The cell at which a unit or building must be put to stand at this place of the story.
    pub fn site(&self, name: &str, x: i32, y: i32) -> Cell {
        let side = i32::from(self.scene.setup().rules().unit(self.kind(name)).footprint).max(1);
        let cells = turned(Rect::around(Cell::new(x, y), side), self.size, self.symmetry);
        Cell::new(cells.x + side / 2, cells.y + side / 2)
    }

    pub fn spawn(&mut self, seat: u16, name: &str, count: u32, x: i32, y: i32) -> Vec<UnitId> {
        let (kind, at) = (self.kind(name), self.site(name, x, y));
        let ids = self.arrange(|world| world.spawn_group(SeatId(seat), kind, at, count));
        assert_eq!(ids.len(), count as usize);
        ids
    }

    /// Units that hold their position.
    pub fn post(&mut self, seat: u16, name: &str, count: u32, x: i32, y: i32) -> Vec<UnitId> {
        let ids = self.spawn(seat, name, count, x, y);
        self.order(&ids, Order::Hold);
        ids
    }

    pub fn arrange<R>(&mut self, change: impl FnOnce(&mut World) -> R) -> R {
        self.scene.rts_mut().arrange(change)
    }

    /// Replaces the state with one that has been encoded, decoded and restored.
    pub fn reload(&mut self) {
        let mut copy: Rts = decode(&encode(self.scene.rts())).unwrap();
        copy.restore(self.scene.setup()).unwrap();
        *self.scene.rts_mut() = copy;
    }

    pub fn kill(&mut self, units: &[UnitId]) {
        self.arrange(|world| units.iter().for_each(|&id| world.kill(id)));
    }

    pub fn is_alive(&self, id: UnitId) -> bool {
        self.scene.rts().view_all().unit(id).is_some()
    }

    /// Whether a unit is dead or has lost health.
    pub fn is_hurt(&self, id: UnitId) -> bool {
        !self.is_alive(id) || self.unit(id).health() < self.unit(id).stats().health
    }

    pub fn unit(&self, id: UnitId) -> UnitView<'_> {
        self.scene.rts().view_all().unit(id).expect("the unit is alive")
    }

    pub fn give(&mut self, units: &[UnitId], order: Order, queue: bool) {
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
        self.give(units, Order::Move(self.at(x, y)), false);
    }

    pub fn attack_move(&mut self, units: &[UnitId], x: i32, y: i32) {
        self.give(units, Order::AttackMove(self.at(x, y)), false);
    }

    pub fn then_send(&mut self, units: &[UnitId], x: i32, y: i32) {
        self.give(units, Order::Move(self.at(x, y)), true);
    }

    pub fn step(&mut self) {
        self.scene.step();
        let view = self.scene.rts().view_all();
        let buildings: Vec<Rect> = view.units().filter_map(|unit| unit.footprint()).collect();
        for unit in view.units().filter(|unit| !unit.is_building()) {
            let cell = Cell::of(unit.position());
            let tile = view.map().tile(cell.x, cell.y);
            let free = (tile.is_walkable() || tile == Tile::Tree && !view.is_tree(cell))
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

    /// Runs until `is_done`, and returns the seconds that it took.
    #[track_caller]
    pub fn until(&mut self, most_seconds: u64, mut is_done: impl FnMut(&Self) -> bool) -> f64 {
        let start = self.scene.ticks();
        while !is_done(self) {
            let is_late = self.scene.ticks() >= start + most_seconds * 20;
            assert!(!is_late, "it did not happen in {most_seconds} s\n{}", self.picture());
            self.step();
        }
        (self.scene.ticks() - start) as f64 / 20.0
    }

    /// Runs until all these units have come to rest within `near` cells of a place.
    #[track_caller]
    pub fn arrive(
        &mut self,
        units: &[UnitId],
        (x, y): (i32, i32),
        near: f64,
        most_seconds: u64,
    ) -> f64 {
        self.until(most_seconds, |it| {
            units.iter().all(|&id| it.unit(id).is_idle()) && it.furthest(units, x, y) <= near
        })
    }

    /// The map as text. A unit is the first letter of its type, in upper case unless it is idle.
    pub fn picture(&self) -> String {
        let view = self.scene.rts().view_all();
        let tile = |x, y| match view.map().tile(x, y) {
            Tile::Tree if !view.is_tree(Cell::new(x, y)) => ',',
            tile => tile.letter(),
        };
        let row = |y| (0..view.map().width()).map(|x| tile(x, y)).collect();
        let mut rows: Vec<Vec<char>> = (0..view.map().height()).map(row).collect();
        for unit in view.units() {
            let letter = view.rules().unit_name(unit.kind()).unwrap().chars().next().unwrap();
            let letter = if unit.is_idle() { letter } else { letter.to_ascii_uppercase() };
            for cell in
                unit.footprint().unwrap_or(Rect::around(Cell::of(unit.position()), 1)).cells()
            {
                rows[cell.y as usize][cell.x as usize] =
                    if unit.is_building() { '#' } else { letter };
            }
        }
        rows.into_iter().flat_map(|row| row.into_iter().chain(['\n'])).collect()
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
            let is_late = self.scene.ticks() >= deadline;
            assert!(!is_late, "not at rest after {most_seconds} s\n{}", self.picture());
            self.step();
        }
        self.last_moved as f64 / 20.0
    }

    pub fn positions(&self, units: &[UnitId]) -> Vec<Pos> {
        units.iter().map(|&id| self.unit(id).position()).collect()
    }

    /// The distance of the furthest of these units from a cell.
    pub fn furthest(&self, units: &[UnitId], x: i32, y: i32) -> f64 {
        cells(self.positions(units).iter().map(|at| at.distance(self.at(x, y))).max().unwrap())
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
