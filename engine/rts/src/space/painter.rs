//! Draws one team's sight, and keeps what it can use again.

use tercio_nav::Cell;

use super::canvas::{Canvas, Stencil};
use super::fog::Fog;
use super::sight::{self, Opacity};

/// How many cast sights are kept. Buildings stand still and workers tread the same cells, so a
/// team's economy needs few new ones.
const KEPT: usize = 1 << 9;

/// Something that sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SightSource {
    pub cell: Cell,
    pub radius: u8,
    /// One that flies sees over everything.
    pub flies: bool,
}

#[derive(Clone, Default)]
struct Cast {
    /// The source, and how many blockers were near it. Blockers only ever go, so an equal number
    /// means the same ones.
    of: Option<(SightSource, u32)>,
    stencil: Stencil,
}

#[derive(Default)]
pub(crate) struct Painter {
    /// By radius, the sight that nothing blocks.
    discs: Vec<Stencil>,
    casts: Vec<Cast>,
    /// For each page of the fog, whether anything in it may be visible. It is empty if unknown.
    lit: Vec<bool>,
}

impl Painter {
    /// Forgets the fog and the trees, for when the whole state is replaced.
    pub fn reset(&mut self) {
        self.casts.iter_mut().for_each(|cast| cast.of = None);
        self.lit.clear();
    }

    /// Sets the cells that a source sees.
    #[inline]
    pub fn draw(&mut self, canvas: &mut Canvas, opacity: &Opacity, source: SightSource) {
        let SightSource { cell, radius, flies } = source;
        let corner = Cell::new(cell.x - i32::from(radius), cell.y - i32::from(radius));
        match if flies { 0 } else { opacity.blockers_near(cell, radius) } {
            0 => canvas.stamp(self.disc(radius), corner),
            blockers => {
                let stencil = self.cast(opacity, source, blockers);
                canvas.stamp(stencil, Cell::new(corner.x.max(0), corner.y));
            }
        }
    }

    /// Sets the cells next to a source, but for those that are too high for it.
    #[inline]
    pub fn draw_neighbours(
        canvas: &mut Canvas,
        opacity: &Opacity,
        SightSource { cell, flies, .. }: SightSource,
    ) {
        let higher = if flies { [0; 3] } else { opacity.higher_around(cell) };
        canvas.stamp_rows(&higher.map(|row| 0b111 & !row), 3, Cell::new(cell.x - 1, cell.y - 1));
    }

    /// Makes what is on the canvas all that is visible in the fog.
    pub fn finish(&mut self, canvas: &Canvas, fog: &mut Fog) {
        self.lit.resize(canvas.pages().size_hint().0, true);
        for (page, ((words, is_drawn), is_lit)) in canvas.pages().zip(&mut self.lit).enumerate() {
            if std::mem::replace(is_lit, is_drawn) || is_drawn {
                fog.set_page(page, words);
            }
        }
    }

    fn disc(&mut self, radius: u8) -> &Stencil {
        self.discs.resize_with(self.discs.len().max(usize::from(radius) + 1), Stencil::default);
        let disc = &mut self.discs[usize::from(radius)];
        if disc.is_empty() {
            sight::draw_disc(disc, radius);
        }
        disc
    }

    fn cast(&mut self, opacity: &Opacity, source: SightSource, blockers: u32) -> &Stencil {
        let SightSource { cell, radius, .. } = source;
        let key = (cell.x as u32) << 19 | (cell.y as u32) << 7 | u32::from(radius);
        self.casts.resize_with(KEPT, Cast::default);
        let cast = &mut self.casts[(key.wrapping_mul(0x9e37_79b9) >> (32 - KEPT.ilog2())) as usize];
        if cast.of.replace((source, blockers)) != Some((source, blockers)) {
            opacity.cast(&mut cast.stencil, cell, radius);
        }
        &cast.stencil
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::Dice;
    use tercio_nav::Rect;

    use super::*;
    use crate::{Map, Tile};

    #[test]
    fn a_source_that_stands_still_sees_past_a_tree_once_it_falls_and_nothing_once_it_is_gone() {
        let (tree, behind) = (Cell::new(64, 290), Cell::new(70, 290));
        let map = Map::open(100, 300).with_tiles(Rect::around(tree, 1), Tile::Tree);
        let map = map.with_tiles(Rect::new(40, 280, 1, 1), Tile::Tree);
        let (mut opacity, mut fog) = (Opacity::new(&map, false), Fog::new(&map));
        let (mut painter, mut canvas) = (Painter::default(), Canvas::default());
        let mut sees_behind = |opacity: &Opacity, sources: &[SightSource]| {
            canvas.clear(&map);
            sources.iter().for_each(|&source| painter.draw(&mut canvas, opacity, source));
            painter.finish(&canvas, &mut fog);
            [fog.is_visible(&map, behind), fog.is_explored(&map, behind)]
        };
        let source = SightSource { cell: Cell::new(35, 290), radius: 40, flies: false };
        assert_eq!(sees_behind(&opacity, &[source]), [false, false]);
        opacity.clear(tree);
        assert_eq!(sees_behind(&opacity, &[source]), [true, true]);
        assert_eq!(sees_behind(&opacity, &[]), [false, true]);
    }

    #[test]
    fn only_the_edge_of_a_forest_is_seen_on_every_side() {
        let source = SightSource { cell: Cell::new(25, 25), radius: 20, flies: false };
        for reach in 1..8 {
            let map = Map::open(50, 50).with_tiles(Rect::new(0, 0, 50, 50), Tile::Tree);
            let side = 2 * reach + 1;
            let map = map.with_tiles(Rect::new(25 - reach, 25 - reach, side, side), Tile::Ground);
            let (mut painter, mut canvas, mut fog) =
                (Painter::default(), Canvas::default(), Fog::new(&map));
            canvas.clear(&map);
            painter.draw(&mut canvas, &Opacity::new(&map, false), source);
            painter.finish(&canvas, &mut fog);
            for cell in map.bounds().cells() {
                let depths = [cell.x, cell.y].map(|it| (it - 25).abs() - reach);
                let is_seen = fog.is_visible(&map, cell);
                // A line only grazes the tree in a corner.
                let is_edge = depths.iter().all(|&it| it <= 1);
                assert!(is_seen == is_edge || depths == [1, 1], "{reach}: {cell}");
            }
        }
    }

    #[test]
    fn open_ground_is_seen_exactly_if_no_tree_touches_the_line_to_it() {
        let source = SightSource { cell: Cell::new(25, 25), radius: 20, flies: false };
        for seed in 0..40 {
            let mut dice = Dice::new(seed, 0);
            let trees = (0..25).map(|_| (dice.between(-20, 20), dice.between(-20, 20)));
            let trees: Vec<_> = trees.filter(|&it| it != (0, 0)).collect();
            let plant =
                |map: Map, &(x, y)| map.with_tiles(Rect::new(25 + x, 25 + y, 1, 1), Tile::Tree);
            let map = trees.iter().fold(Map::open(50, 50), plant);
            let (mut painter, mut canvas, mut fog) =
                (Painter::default(), Canvas::default(), Fog::new(&map));
            canvas.clear(&map);
            painter.draw(&mut canvas, &Opacity::new(&map, false), source);
            painter.finish(&canvas, &mut fog);
            for cell in map.bounds().cells() {
                let (x, y): (i32, i32) = (cell.x - 25, cell.y - 25);
                let touches = |&(a, b): &(i32, i32)| {
                    let is_between =
                        (x.min(0)..=x.max(0)).contains(&a) && (y.min(0)..=y.max(0)).contains(&b);
                    is_between && 2 * (x * b - y * a).abs() <= x.abs() + y.abs()
                };
                if x * x + y * y <= 400 && !trees.contains(&(x, y)) {
                    assert_eq!(
                        fog.is_visible(&map, cell),
                        !trees.iter().any(touches),
                        "{seed}: {x}, {y}"
                    );
                }
            }
        }
    }
}
