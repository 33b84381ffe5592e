//! Draws each team's fog of war, and updates the buildings and trees that it remembers.

use tercio_nav::{Cell, Rect};

use crate::derived::{Derived, Nearby, TILE_SHIFT};
use crate::setup::MatchSetup;
use crate::state::{Terrain, Units, Vision};

/// Ticks between updates of the fog.
const PERIOD: u32 = 8;

/// One thread's working memory for drawing a team's sight.
#[derive(Default)]
pub(crate) struct SightBuffer {
    bits: Vec<u64>,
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
    let inputs = [terrain.revision(), units.positions.revision(), units.sight_revision()];
    if !derived.last_fog.update(inputs) {
        return;
    }
    let nearby = derived.index.of(&setup.map, units);
    setup.workers.share(buffers, vision.fog.iter_mut().enumerate(), |buffer, (team, fog)| {
        fog.repaint(&mut buffer.bits, |bits| {
            draw_sight(setup, units, nearby, terrain, team as u8, bits, &mut buffer.covered)
        });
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
    units: &Units,
    nearby: Nearby<'_>,
    terrain: &Terrain,
    team: u8,
    bits: &mut [u64],
    covered: &mut Vec<Coverage>,
) {
    const SIDE: i32 = 1 << TILE_SHIFT;
    let (opacity, ground) = (terrain.opacity(), terrain.ground());
    for slots in nearby.tiles_of(team) {
        covered.clear();
        let Cell { x, y } = Cell::of(units.positions[slots[0] as usize]);
        let has_wall =
            !setup.is_v1() && !ground.is_free(Rect::new(x & -SIDE, y & -SIDE, SIDE, SIDE).grown(1));
        let slots = slots.iter().map(|&slot| slot as usize);
        for slot in slots.filter(|&slot| units.identity(slot).team == team) {
            let (stats, source) = (units.stats(slot), Cell::of(units.positions[slot]));
            let sort = (stats.sight, stats.flies);
            let index = covered.iter().position(|it| it.sort == sort).unwrap_or_else(|| {
                covered.push(Coverage { sort, cells: 0 });
                covered.len() - 1
            });
            let (x, y) = (source.x % SIDE, source.y % SIDE);
            if covered[index].cells >> (y * SIDE + x) & 1 != 0 {
                if has_wall {
                    opacity.reveal_neighbours(bits, source, stats.flies);
                }
                continue;
            }
            let can_share = |&side: &i32| {
                i32::from(stats.sight) >= side * 4 && opacity.is_clear_square(source, side)
            };
            let side = [4, 2].into_iter().find(can_share).unwrap_or(1);
            let square =
                (0..side).fold(0_u64, |square, row| square | ((1 << side) - 1) << (row * SIDE));
            covered[index].cells |= square << ((y & -side) * SIDE + (x & -side));
            opacity.reveal(bits, source, stats.sight, stats.flies);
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
