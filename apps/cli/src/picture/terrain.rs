//! The colour of the land at any point, with soft shores, lit cliffs and ledges, and round trees.

use tercio::nav::{Cell, Rect};
use tercio::rts::{Tile, View};

use super::canvas::{Colour, Point, mix};

const GRASS: [Colour; 2] = [[104, 140, 78], [136, 160, 92]];
const SAND: Colour = [190, 182, 134];
const SHALLOWS: Colour = [112, 168, 176];
const WATER: [Colour; 2] = [[44, 96, 146], [52, 110, 160]];
const ROCK: [Colour; 2] = [[62, 64, 70], [80, 80, 84]];
/// What the grass turns toward as the land rises.
const UPLAND: Colour = [214, 214, 140];
const RAMP: [Colour; 2] = [[150, 122, 80], [212, 188, 134]];
const LEDGE: [Colour; 2] = [[84, 60, 42], [176, 142, 100]];
const LEAVES: [Colour; 2] = [[26, 70, 46], [66, 118, 62]];
const SHADE: Colour = [14, 30, 24];

/// A fixed number from 0 to 1 for each cell.
fn chance(Cell { x, y }: Cell, salt: u32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77) ^ salt;
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65_536.0
}

/// Interpolates a value that is given at the centres of cells.
pub fn blend((x, y): Point, value: impl Fn(Cell) -> f32) -> f32 {
    let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
    let (across, down) = (x - 0.5 - left, y - 0.5 - top);
    let at = |dx, dy| value(Cell::new(left as i32 + dx, top as i32 + dy));
    let row = |dy| at(0, dy) * (1.0 - across) + at(1, dy) * across;
    row(0) * (1.0 - down) + row(1) * down
}

/// The colour at a point, in a picture of `scale` pixels a cell.
pub fn colour(view: &View<'_>, (x, y): Point, scale: f32) -> Colour {
    let map = view.map();
    let tile =
        |cell: Cell| map.tile(cell.x.clamp(0, map.width() - 1), cell.y.clamp(0, map.height() - 1));
    let share =
        |at: Point, kinds: &[Tile]| blend(at, |cell| f32::from(kinds.contains(&tile(cell))));
    let edge = |share: f32, level: f32| (share - level) * scale.max(1.0) + 0.5;
    let mottle = |cells: f32| blend((x / cells, y / cells), |cell| chance(cell, 1));
    let patches = 0.65 * mottle(11.0) + 0.35 * mottle(3.0);

    let mut colour = mix(GRASS[0], GRASS[1], patches);
    let level = |at: Point| {
        blend(at, |Cell { x, y }| {
            map.level(x.clamp(0, map.width() - 1), y.clamp(0, map.height() - 1)).into()
        })
    };
    let height = level((x, y));
    colour = mix(colour, UPLAND, height / (height + 1.5));
    let wet = share((x, y), &[Tile::Shallows, Tile::Water]);
    if wet > 0.0 {
        colour = mix(mix(colour, SAND, wet * 2.5), SHALLOWS, edge(wet, 0.5));
        colour = mix(
            colour,
            mix(WATER[0], WATER[1], patches),
            share((x, y), &[Tile::Water]) * 1.4 - 0.2,
        );
    }
    // The sun is in the north-west, so a plateau is lit on that side and casts a shadow on the other.
    let rise = (height - level((x - 0.9, y - 1.1))).clamp(-1.0, 1.0);
    let (slope, face) =
        (mix(RAMP[0], RAMP[1], height / (height + 0.5)), mix(LEDGE[0], LEDGE[1], 0.3 + 0.5 * rise));
    colour = mix(mix(colour, SHADE, -rise * 0.5), slope, edge(share((x, y), &[Tile::Ramp]), 0.5));
    colour = mix(colour, face, edge(share((x, y), &[Tile::Ledge]), 0.4));
    let (rock, sunward) =
        (share((x, y), &[Tile::Cliff]), share((x - 0.5, y - 0.6), &[Tile::Cliff]));
    let stone = mix(mix(ROCK[0], ROCK[1], patches), [168, 164, 156], (rock - sunward) * 0.8);
    colour = mix(mix(colour, SHADE, sunward * 0.45), stone, edge(rock, 0.45));
    under_trees(view, (x, y), scale, colour)
}

fn under_trees(view: &View<'_>, (x, y): Point, scale: f32, mut colour: Colour) -> Colour {
    let near = Rect::around(Cell::new(x as i32, y as i32), 3).cells();
    for cell in
        near.filter(|&cell| view.map().tile(cell.x, cell.y) == Tile::Tree && view.is_tree(cell))
    {
        let dx = x - (cell.x as f32 + 0.3 + 0.4 * chance(cell, 2));
        let dy = y - (cell.y as f32 + 0.3 + 0.4 * chance(cell, 3));
        let radius = 0.68 + 0.14 * chance(cell, 4);
        let cover = |dx: f32, dy: f32| (radius - (dx * dx + dy * dy).sqrt()) * scale.max(2.0) + 0.5;
        let light = 0.3 + 0.3 * chance(cell, 5) - (dx + dy) * (scale / 8.0).min(0.5);
        colour = mix(colour, SHADE, cover(dx - 0.2, dy - 0.25).min(1.0) * 0.35);
        colour = mix(colour, mix(LEAVES[0], LEAVES[1], light), cover(dx, dy));
    }
    colour
}
