//! Which cells can be walked to from which, kept current as cells open and close.
//!
//! No corner may be cut, so two cells are connected if they are so through edges alone. Each tile
//! is split into its connected pieces, and each piece has a label. Opening cells unites labels.
//! Closing cells searches outward from both sides of the gap at once, and stops when the searches
//! meet or the smaller side is exhausted. Label values depend on history, and so never leave this
//! module except to be compared.

use crate::{Cell, Rect, tile};

const NONE: u32 = u32::MAX;
/// The labels that the two sides of a search have while it lasts.
const MARKS: [u32; 2] = [NONE - 1, NONE - 2];

/// Cells that are connected within one tile.
#[derive(Clone, Copy)]
struct Piece {
    cells: u64,
    label: u32,
    /// The tile's next piece, or the next spare one.
    next: u32,
}

const EMPTY: Piece = Piece { cells: 0, label: NONE, next: NONE };

#[derive(Clone, Copy)]
struct Label {
    parent: u32,
    rank: u32,
}

/// A piece, with the tile that holds it.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    tile: Cell,
    piece: u32,
}

/// Stands for one connected region until the next change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Region(u32);

#[derive(Default)]
pub(crate) struct Regions {
    tiles: Rect,
    /// The first piece of each tile, row by row, and then the further pieces of any.
    pieces: Vec<Piece>,
    spare: u32,
    labels: Vec<Label>,
    /// Working memory, whose contents mean nothing between calls.
    sides: [Vec<Place>; 2],
    borders: Vec<Place>,
}

impl Regions {
    /// The regions of a map of `tiles` whose cells are all closed.
    pub(crate) fn new(tiles: Rect) -> Regions {
        let pieces = vec![EMPTY; (tiles.width * tiles.height) as usize];
        Regions { tiles, pieces, spare: NONE, ..Regions::default() }
    }

    pub(crate) fn copy_from(&mut self, source: &Regions) {
        (self.tiles, self.spare) = (source.tiles, source.spare);
        self.pieces.clone_from(&source.pieces);
        self.labels.clone_from(&source.labels);
    }

    pub(crate) fn tiles(&self) -> Rect {
        self.tiles
    }

    /// The region of an open cell.
    #[inline]
    pub(crate) fn of(&self, cell: Cell) -> Option<Region> {
        self.place_of(cell).map(|place| Region(self.root_of(place)))
    }

    /// The cells of a tile on the map that belong to `region`, or to any if it is `None`.
    #[inline]
    pub(crate) fn cells_in(&self, tile: Cell, region: Option<Region>) -> u64 {
        self.places(tile, !0)
            .filter(|&place| region.is_none_or(|region| region.0 == self.root_of(place)))
            .fold(0, |cells, place| cells | self.pieces[place.piece as usize].cells)
    }

    /// Replaces a tile's open cells by more or by fewer. After fewer, call
    /// [`Regions::split_around`].
    pub(crate) fn set_tile(&mut self, tile: Cell, mut open: u64) {
        let before = self.cells_in(tile, None);
        if open == before {
            return;
        }
        let gains = open & !before != 0;
        let mut fresh = EMPTY;
        while open != 0 {
            let cells = tile::first_piece(open);
            open &= !cells;
            let label = self.label_for(tile, cells, gains);
            let next = if fresh.cells == 0 { NONE } else { self.store(fresh) };
            fresh = Piece { cells, label, next };
        }
        let first = self.first_piece(tile) as usize;
        let mut stale = std::mem::replace(&mut self.pieces[first], fresh).next;
        while stale != NONE {
            let spare = Piece { next: std::mem::replace(&mut self.spare, stale), ..EMPTY };
            stale = std::mem::replace(&mut self.pieces[stale as usize], spare).next;
        }
    }

    /// Gives new labels to whatever the closing of `closed` has cut off.
    pub(crate) fn split_around(&mut self, closed: Rect) {
        // Every part of a region that was cut touches the cut. Borders of one label that come
        // earlier in the list are known to be connected, so one of them is enough to test against.
        self.borders.clear();
        for cell in closed.grown(1).border() {
            let Some(border) = self.place_of(cell) else { continue };
            if self.borders.iter().rev().take(4).any(|&known| known == border) {
                continue;
            }
            let root = self.root_of(border);
            if let Some(&other) = self.borders.iter().rfind(|&&other| self.root_of(other) == root) {
                self.split_if_apart([other, border], root);
            }
            self.borders.push(border);
        }
    }

    /// Drops labels that are out of use, once they outnumber the pieces.
    pub(crate) fn tidy(&mut self) {
        if self.labels.len() > 2 * self.pieces.len() {
            self.renumber();
        }
    }

    /// Gives each region one label.
    pub(crate) fn renumber(&mut self) {
        let mut numbers = vec![NONE; self.labels.len()];
        let mut count = 0;
        for at in 0..self.pieces.len() {
            if self.pieces[at].cells != 0 {
                let number = &mut numbers[self.root(self.pieces[at].label) as usize];
                if *number == NONE {
                    *number = count;
                    count += 1;
                }
                self.pieces[at].label = *number;
            }
        }
        self.labels.clear();
        self.labels.extend((0..count).map(|parent| Label { parent, rank: 0 }));
    }

    /// Unites the labels of the old pieces under `cells` and, if the tile `gains`, of those beside.
    fn label_for(&mut self, tile: Cell, cells: u64, gains: bool) -> u32 {
        let [mut touched, other] = std::mem::take(&mut self.sides);
        touched.clear();
        touched.extend(self.places(tile, cells));
        if gains {
            self.for_each_neighbour(tile, cells, |place| touched.push(place));
        }
        let mut label = None;
        for &place in &touched {
            let root = self.root_of(place);
            label = Some(label.map_or(root, |label| self.unite(label, root)));
        }
        self.sides = [touched, other];
        label.unwrap_or_else(|| self.new_label())
    }

    fn split_if_apart(&mut self, starts: [Place; 2], label: u32) {
        if starts[0] == starts[1] {
            return;
        }
        let mut sides = std::mem::take(&mut self.sides);
        for side in 0..2 {
            sides[side].clear();
            sides[side].push(starts[side]);
            self.pieces[starts[side].piece as usize].label = MARKS[side];
        }
        let mut labels = [label; 2];
        for turn in 0.. {
            let side = turn % 2;
            let Some(&place) = sides[side].get(turn / 2) else {
                labels[side] = self.new_label();
                break;
            };
            if self.spread(place, side, &mut sides[side]) {
                break;
            }
        }
        for (places, label) in sides.iter().zip(labels) {
            places.iter().for_each(|place| self.pieces[place.piece as usize].label = label);
        }
        self.sides = sides;
    }

    /// Adds the unmarked neighbours of `from` to a side, and tells whether it met the other side.
    fn spread(&mut self, from: Place, side: usize, found: &mut Vec<Place>) -> bool {
        let (known, mut met) = (found.len(), false);
        self.for_each_neighbour(from.tile, self.pieces[from.piece as usize].cells, |place| {
            match self.pieces[place.piece as usize].label {
                label if label == MARKS[side] => {}
                label if label == MARKS[1 - side] => met = true,
                _ => found.push(place),
            }
        });
        found[known..].iter().for_each(|new| self.pieces[new.piece as usize].label = MARKS[side]);
        met
    }

    #[inline]
    fn for_each_neighbour(&self, tile: Cell, cells: u64, mut visit: impl FnMut(Place)) {
        for (dx, dy, beside) in tile::contacts(cells) {
            let tile = Cell::new(tile.x + dx, tile.y + dy);
            if beside != 0 && self.tiles.contains(tile) {
                self.places(tile, beside).for_each(&mut visit);
            }
        }
    }

    #[inline]
    fn first_piece(&self, tile: Cell) -> u32 {
        (tile.y * self.tiles.width + tile.x) as u32
    }

    /// The pieces of a tile that hold any of `cells`.
    #[inline]
    fn places(&self, tile: Cell, cells: u64) -> impl Iterator<Item = Place> {
        let mut next = self.first_piece(tile);
        std::iter::from_fn(move || {
            loop {
                let piece = next;
                let found = self.pieces.get(piece as usize)?;
                next = found.next;
                if found.cells & cells != 0 {
                    return Some(Place { tile, piece });
                }
            }
        })
    }

    #[inline]
    fn place_of(&self, cell: Cell) -> Option<Place> {
        let tile = Some(tile::of(cell)).filter(|&tile| self.tiles.contains(tile))?;
        self.places(tile, tile::bit(cell)).next()
    }

    fn store(&mut self, piece: Piece) -> u32 {
        if self.spare == NONE {
            self.pieces.push(piece);
            return self.pieces.len() as u32 - 1;
        }
        let next = std::mem::replace(&mut self.pieces[self.spare as usize], piece).next;
        std::mem::replace(&mut self.spare, next)
    }

    fn new_label(&mut self) -> u32 {
        let parent = self.labels.len() as u32;
        self.labels.push(Label { parent, rank: 0 });
        parent
    }

    #[inline]
    fn root_of(&self, place: Place) -> u32 {
        self.root(self.pieces[place.piece as usize].label)
    }

    #[inline]
    fn root(&self, mut label: u32) -> u32 {
        while self.labels[label as usize].parent != label {
            label = self.labels[label as usize].parent;
        }
        label
    }

    /// Joins two roots by rank, which keeps every chain short without writing during a query.
    fn unite(&mut self, a: u32, b: u32) -> u32 {
        let (rank_a, rank_b) = (self.labels[a as usize].rank, self.labels[b as usize].rank);
        let (root, child) = if rank_a >= rank_b { (a, b) } else { (b, a) };
        self.labels[child as usize].parent = root;
        self.labels[root as usize].rank += u32::from(a != b && rank_a == rank_b);
        root
    }
}
