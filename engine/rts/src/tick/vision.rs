//! Draws each team's fog of war, and updates the buildings and trees that it remembers.

use tercio_nav::Rect;

use crate::derived::{Derived, Nearby, TILE_SHIFT};
use crate::setup::MatchSetup;
use crate::space::{Canvas, Painter, SightSource};
use crate::state::{Terrain, Units, Vision};

/// Ticks between updates of the fog.
const PERIOD: u32 = 8;

/// One thread's working memory for drawing a team's sight.
#[derive(Default)]
pub(crate) struct SightBuffer {
    canvas: Canvas,
    covered: Vec<Coverage>,
}

/// The cells of one tile of the index in which a sight source of one sort has been drawn.
struct Coverage {
    /// The radius of sight, and whether the source flies.
    sort: (u8, bool),
    /// A bit for each cell.
    cells: u64,
}

pub(super) fn is_due(tick: u32) -> bool {
    tick % PERIOD == PERIOD - 1
}

/// Brings the fog up to date. It writes the units and the terrain only to note who has seen what.
pub(super) fn update(
    setup: &MatchSetup,
    terrain: &mut Terrain,
    units: &mut Units,
    vision: &mut Vision,
    derived: &mut Derived,
    buffers: &mut Vec<SightBuffer>,
    list: &mut Vec<usize>,
) {
    if !derived.last_fog.update((terrain.revision(), units.revisions())) {
        return;
    }
    let nearby = derived.index.of(&setup.map, units);
    derived.painters.resize_with(vision.fog.len(), Painter::default);
    let teams = vision.fog.iter_mut().zip(&mut derived.painters).enumerate();
    setup.workers.share(buffers, teams, |buffer, (team, (fog, painter))| {
        buffer.canvas.clear(&setup.map);
        draw_sight(setup, nearby, terrain, team as u8, painter, buffer);
        painter.finish(&buffer.canvas, fog);
    });
    note_seen_buildings(setup, vision, units, list);
    list.iter().for_each(|&slot| terrain.known.touch(units.footprint(&setup.rules, slot)));
    vision.forget_seen_ghosts(setup, |site| terrain.known.touch(site));
    terrain.reveal_seen_stumps(&setup.map, vision);
}

/// Units with the same sight in one small square of open ground share one sight source, which is
/// that of the lowest slot. So a lone unit sees exactly as far as its sight, and an army costs a
/// fraction of its number. Each unit also sees the cells next to it, because its source may be
/// unable to look into a gap before which it stands.
fn draw_sight(
    setup: &MatchSetup,
    nearby: Nearby<'_>,
    terrain: &Terrain,
    team: u8,
    painter: &mut Painter,
    SightBuffer { canvas, covered }: &mut SightBuffer,
) {
    const SIDE: i32 = 1 << TILE_SHIFT;
    let (opacity, ground) = (terrain.opacity(), terrain.ground());
    for (corner, sources) in nearby.sight_of(team) {
        covered.clear();
        let (tile, mut has_wall) = (Rect::new(corner.x, corner.y, SIDE, SIDE), None);
        // Most tiles hold one sort, so the latest is kept out of the list.
        let mut current = Coverage { sort: (0, false), cells: 0 };
        for source @ SightSource { cell, radius, flies } in sources {
            if current.sort != (radius, flies) {
                covered.push(current);
                let known = covered.iter().position(|it| it.sort == (radius, flies));
                current = known.map_or(Coverage { sort: (radius, flies), cells: 0 }, |it| {
                    covered.swap_remove(it)
                });
            }
            let (x, y) = (cell.x & (SIDE - 1), cell.y & (SIDE - 1));
            if current.cells >> (y * SIDE + x) & 1 != 0 {
                if *has_wall.get_or_insert_with(|| !setup.is_v1() && !ground.is_free(tile.grown(1)))
                {
                    Painter::draw_neighbours(canvas, opacity, source);
                }
                continue;
            }
            let can_share =
                |&side: &i32| i32::from(radius) >= side * 4 && opacity.is_clear_square(cell, side);
            let side = [4, 2].into_iter().find(can_share).unwrap_or(1);
            let square =
                (0..side).fold(0_u64, |square, row| square | ((1 << side) - 1) << (row * SIDE));
            current.cells |= square << ((y & -side) * SIDE + (x & -side));
            painter.draw(canvas, opacity, source);
        }
    }
}

/// Leaves in `seen` the slots of the buildings that some team sees for the first time.
fn note_seen_buildings(
    setup: &MatchSetup,
    vision: &Vision,
    units: &mut Units,
    seen: &mut Vec<usize>,
) {
    let seeing =
        |units: &Units, slot| vision.teams_seeing(&setup.map, units.footprint(&setup.rules, slot));
    let newly_seen = units.buildings().filter(|&(slot, building)| {
        let unaware = vision.all_teams() & !building.known_by;
        unaware != 0 && seeing(units, slot) & unaware != 0
    });
    seen.clear();
    seen.extend(newly_seen.map(|(slot, _)| slot));
    for &slot in seen.iter() {
        let teams = seeing(units, slot);
        if let Some(building) = units.building_mut(slot) {
            building.known_by |= teams;
        }
    }
}
