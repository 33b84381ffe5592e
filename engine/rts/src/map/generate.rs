//! The seeded generator. Every stroke is painted once for each player, turned about the middle.
//!
//! Turns by a half or a quarter map cells onto cells, so maps for 2 and 4 players are exactly
//! symmetric. Others are so to within a cell.

use tercio_core::{Angle, Dice, Fx, Offset, Pos};
use tercio_nav::{Cell, Grid, Ground, Rect};

use super::object::mine_misfit;
use super::{Map, MapObject, Tile};

/// Cells from a start to the edge of the map.
const RIM: i32 = 30;
/// The radius of the plateau on which a base stands, with its ledge.
const PLATEAU: i32 = 18;
/// The low ground that is kept open round a plateau, so that armies can pass it.
const SKIRT: i32 = 6;
/// How many places are tried for the hill in a player's slice.
const HILL_TRIES: usize = 60;

/// The places in one player's slice of the map, measured from the middle.
struct Sites {
    start: Offset,
    mine: Offset,
    grove: Offset,
    /// More mines, in the bays on either side of the start.
    expansions: [Offset; 2],
    /// The tip of the wooded spur that parts two neighbours, and so keeps their route out of the
    /// bays.
    spur: Offset,
    /// Creeps that belong to neither neighbour.
    camp: Offset,
}

struct Canvas {
    map: Map,
    players: i32,
    /// Cells from the middle to a start.
    radius: i32,
    /// Closed where sites and main roads are, which the obstacles leave alone.
    wild: Grid,
    /// Row by row. The map gets them when the painting is done.
    levels: Vec<u8>,
    dice: Dice,
}

pub(super) fn generate(players: i32, seed: u64) -> Map {
    let radius = 15 * players + 32;
    let side = 2 * (radius + RIM);
    // The name leaves the seed out, because under state sync a map is public and its seed is not.
    let map = Map::open(side, side).with_name(&format!("generated-{players}"));
    let levels = vec![0; map.tiles.len()];
    let mut canvas =
        Canvas { wild: map.grid(), levels, map, players, radius, dice: Dice::new(seed, 0) };
    let sites = canvas.choose_sites();
    canvas.paint_rim(&sites);
    canvas.clear_sites(&sites);
    canvas.raise_bases(&sites);
    canvas.raise_hills(&sites);
    canvas.paint_obstacles();
    canvas.place_objects(&sites);
    canvas.map.set_levels(std::mem::take(&mut canvas.levels));
    canvas.fill_pockets();
    canvas.map
}

fn polar(angle: Angle, length: i32) -> Offset {
    Offset::polar(angle, Fx::from_int(length))
}

impl Canvas {
    fn choose_sites(&mut self) -> Sites {
        let outward = Angle::from_degrees(self.dice.between(200, 250));
        let hand = [1, -1][self.dice.below(2) as usize];
        let (players, radius) = (self.players, self.radius);
        let round = |percent: i32| outward + Angle::turns(hand * percent, 100 * players);
        let start = polar(outward, radius);
        let from_start = |degrees: i32, cells| {
            start + polar(outward + Angle::from_degrees(hand * degrees), cells)
        };
        let route = (Angle::turns(1, 2 * players).cos() * radius).round().min(radius - 24);
        Sites {
            start,
            mine: from_start(self.dice.between(45, 75), 8),
            grove: from_start(-self.dice.between(45, 65), 13),
            expansions: [1, -1].map(|side| {
                polar(round(side * self.dice.between(27, 32)), radius + self.dice.between(2, 6))
            }),
            spur: polar(round(50), radius - self.dice.between(6, 12)),
            camp: polar(round(50), if players == 2 { 28 } else { route - 20 }),
        }
    }

    /// Winding woods, ridges and lakes, which end where they meet a site or a road.
    fn paint_obstacles(&mut self) {
        const STROKES: [(Tile, i32); 4] =
            [(Tile::Water, 7), (Tile::Tree, 5), (Tile::Cliff, 3), (Tile::Tree, 6)];
        let reach = self.radius + RIM / 2;
        for stroke in 0..reach * reach / self.players / 45 {
            let (tile, thickest) = STROKES[stroke as usize % STROKES.len()];
            let distance = Fx::ratio(self.dice.between(10, 1000), 1000).sqrt() * reach;
            let mut at = Offset::polar(self.any_angle(), distance);
            let mut heading = self.any_angle();
            let mut discs = Vec::new();
            for _ in 0..self.dice.between(3, 9) {
                let size = Fx::ratio(self.dice.between(20, thickest * 10), 10);
                if !self.cells_of(at, size).all(|cell| self.wild.is_open(cell.x, cell.y)) {
                    break;
                }
                discs.push((at, size));
                heading = heading + Angle::from_degrees(self.dice.between(-45, 45));
                at += Offset::polar(heading, size);
            }
            for &(at, size) in discs.iter().filter(|_| discs.len() > 2) {
                if tile == Tile::Water {
                    let shore = |old| if old == Tile::Ground { Tile::Shallows } else { old };
                    self.disc(at, size + Fx::from_int(2), shore);
                }
                self.disc(at, size, |old| if old.is_walkable() { tile } else { old });
                self.reserve(at, size + Fx::from_int(4));
            }
        }
    }

    /// A ragged forest all round, with rock behind it.
    fn paint_rim(&mut self, sites: &Sites) {
        let first = sites.start.angle();
        let (forest, rock) = (self.radius + RIM - 12, self.radius + RIM - 2);
        for cell in self.map.bounds().cells() {
            let is_beyond = |radius| !self.middle().is_within(Fx::from_int(radius), cell.centre());
            if is_beyond(forest) {
                self.map.set(cell, if is_beyond(rock) { Tile::Cliff } else { Tile::Tree });
            }
        }
        for step in (0..forest - sites.spur.length().floor()).step_by(3) {
            let at = sites.spur + sites.spur.with_length(Fx::from_int(step));
            let size = Fx::from_int(self.dice.between(3, 5) + step / 8);
            self.disc(at, size, |_| Tile::Tree);
        }
        let count = forest / self.players;
        for (radius, tile, largest) in [(forest, Tile::Tree, 6), (rock, Tile::Cliff, 4)] {
            for step in 0..count {
                let at = polar(first + Angle::turns(step, count * self.players), radius + 1);
                let size = Fx::from_int(self.dice.between(2, largest));
                self.disc(at, size, |_| tile);
            }
        }
    }

    /// Opens the sites, and keeps the obstacles off them and off the roads between them.
    fn clear_sites(&mut self, sites: &Sites) {
        let gate = sites.start.with_length(Fx::from_int(self.radius - 12));
        let pass = sites.spur.with_length(Fx::from_int(self.radius - 24));
        let [left, right] = sites.expansions;
        let other_pass = pass
            .rotated(sites.start.angle() - pass.angle())
            .rotated(sites.start.angle() - pass.angle());
        let roads = [
            (gate, Offset::ZERO),
            (gate, pass),
            (gate, other_pass),
            (gate, left),
            (gate, right),
            (pass, sites.camp),
        ];
        roads.into_iter().for_each(|(from, to)| self.road(from, to));
        for (at, radius) in
            [(sites.start, 16), (gate, 12), (left, 10), (right, 10), (sites.camp, 6)]
        {
            self.disc(at, Fx::from_int(radius), |_| Tile::Ground);
            self.reserve(at, Fx::from_int(radius + 1));
        }
        let behind = sites.grove + sites.start.with_length(Fx::from_int(5));
        for at in [sites.grove, behind] {
            self.disc(at, Fx::from_int(6), |_| Tile::Tree);
        }
    }

    /// A plateau that reaches back into the rim, with a ramp toward each neighbour.
    fn raise_bases(&mut self, sites: &Sites) {
        let outward = sites.start.angle();
        self.raise(sites.start, PLATEAU);
        self.raise(sites.start + polar(outward, 9), PLATEAU + 2);
        for degrees in [140, -140] {
            self.ramp(sites.start, PLATEAU, outward + Angle::from_degrees(degrees));
        }
    }

    /// On most maps a hill in the middle, and a small one in each slice if the wilds have room.
    fn raise_hills(&mut self, sites: &Sites) {
        if self.dice.below(3) > 0 {
            // The camps of three players stand nearest to the middle.
            let radius = if self.players == 3 { 11 } else { 2 * self.players + 9 };
            self.raise(Offset::ZERO, radius);
            self.ramp(Offset::ZERO, radius, sites.start.angle());
        }
        for _ in 0..HILL_TRIES {
            let (angle, radius) = (self.any_angle(), self.dice.between(7, 10));
            let at = polar(angle, self.dice.between(20, self.radius));
            let reach = Fx::from_int(radius + SKIRT);
            let is_apart = (at - at.rotated(Angle::turns(1, self.players))).length() > reach * 2;
            let is_wild = |cell: Cell| self.wild.is_open(cell.x, cell.y);
            let is_bare = |cell: Cell| self.map.tile(cell.x, cell.y) == Tile::Ground;
            if is_apart
                && self.cells_of(at, Fx::from_int(radius)).all(is_wild)
                && self.cells_of(at, reach).all(is_bare)
            {
                let facing = self.any_angle();
                self.raise(at, radius);
                self.ramp(at, radius, facing);
                self.ramp(at, radius, facing + Angle::turns(1, 2));
                break;
            }
        }
    }

    fn raise(&mut self, at: Offset, radius: i32) {
        for cell in self.cells_of(at, Fx::from_int(radius)) {
            if let Some(index) = self.map.index(cell) {
                self.levels[index] = 1;
            }
        }
        self.reserve(at, Fx::from_int(radius + SKIRT));
    }

    /// A ramp across the edge of a raised disc, half of it above and half below. It is about as
    /// wide as the disc's radius, up to 12 cells.
    fn ramp(&mut self, centre: Offset, radius: i32, facing: Angle) {
        let half = (radius / 2 - 2).clamp(1, 4);
        for step in -half..=half {
            let along = polar(facing + Angle::QUARTER, step);
            let at = centre + (polar(facing, radius) + along).with_length(Fx::from_int(radius));
            self.disc(at, Fx::ratio(5, 2), |_| Tile::Ramp);
        }
    }

    fn place_objects(&mut self, sites: &Sites) {
        let beside = |at: Offset, cells: i32| at + at.with_length(Fx::from_int(cells));
        let objects = [
            (MapObject::MINE, beside(sites.expansions[0], 5)),
            (MapObject::CAMP, beside(sites.expansions[0], 1)),
            (MapObject::MINE, beside(sites.expansions[1], 5)),
            (MapObject::CAMP, beside(sites.expansions[1], 1)),
            (MapObject::CAMP, sites.camp),
        ];
        let half = self.map.width / 2;
        // A hall is centred on a corner of cells and a mine on a cell, and each rounds alike on
        // both sides.
        let corner = |part: Fx| half + part.round();
        let cell =
            |part: Fx| half + if part < Fx::ZERO { -1 - (-part).floor() } else { part.floor() };
        for turn in self.turns() {
            let (start, mine) =
                (sites.start.rotated(turn), self.middle() + sites.mine.rotated(turn));
            let start = Cell::new(corner(start.x), corner(start.y));
            let near = Rect::around(Cell::of(mine), 9).cells();
            let mine = near.min_by_key(|&at| (mine_misfit(start, at), mine.distance(at.centre())));
            self.map.objects.push(MapObject::new(MapObject::START, start));
            self.map.objects.extend(mine.map(|at| MapObject::new(MapObject::MINE, at)));
            for (kind, at) in objects {
                // Odd bits keep the place off the axes, where no cell has a mirror image.
                let at = Offset::from_bits(at.x.to_bits() | 1, at.y.to_bits() | 1).rotated(turn);
                self.map.objects.push(MapObject::new(kind, Cell::new(cell(at.x), cell(at.y))));
            }
        }
    }

    /// Overgrows land that nobody can walk to.
    fn fill_pockets(&mut self) {
        let ground = Ground::new(&self.map.grid(), 1);
        for cell in self.map.bounds().cells() {
            if ground.fits(1, cell.centre()) && !ground.connected(1, self.middle(), cell.centre()) {
                let is_wet = self.map.tile(cell.x, cell.y) == Tile::Shallows;
                self.map.set(cell, if is_wet { Tile::Water } else { Tile::Tree });
            }
        }
        self.map.draw_ledges(self.map.bounds());
    }

    fn road(&mut self, from: Offset, to: Offset) {
        let steps = (to - from).length().ceil().max(1);
        let sway =
            (to - from).rotated(Angle::QUARTER).with_length(Fx::from_int(self.dice.between(-4, 4)));
        for step in 0..=steps {
            let at = from
                + (to - from) * Fx::ratio(step, steps)
                + sway * Angle::turns(step, steps).sin();
            self.disc(at, Fx::from_int(3), |_| Tile::Ground);
            self.reserve(at, Fx::from_int(4));
        }
    }

    /// Repaints a disc in every player's slice. Painting a cell twice must do no more than once.
    fn disc(&mut self, at: Offset, radius: Fx, paint: impl Fn(Tile) -> Tile) {
        for cell in self.cells_of(at, radius) {
            self.map.set(cell, paint(self.map.tile(cell.x, cell.y)));
        }
    }

    fn reserve(&mut self, at: Offset, radius: Fx) {
        self.cells_of(at, radius).for_each(|cell| self.wild.set(cell.x, cell.y, false));
    }

    /// The cells of a disc in every player's slice.
    fn cells_of(&self, at: Offset, radius: Fx) -> impl Iterator<Item = Cell> + use<> {
        let middle = self.middle();
        self.turns().map(move |turn| middle + at.rotated(turn)).flat_map(move |centre| {
            let square = Rect::around(Cell::of(centre), 2 * radius.ceil() + 3);
            square.cells().filter(move |cell| centre.is_within(radius, cell.centre()))
        })
    }

    fn turns(&self) -> impl Iterator<Item = Angle> + use<> {
        let players = self.players;
        (0..players).map(move |player| Angle::turns(player, players))
    }

    fn middle(&self) -> Pos {
        self.map.bounds().centre()
    }

    fn any_angle(&mut self) -> Angle {
        Angle::from_bits(self.dice.next_u32() as u16)
    }
}
