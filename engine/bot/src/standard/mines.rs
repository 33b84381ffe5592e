//! Which mines to work, and with how many workers.

use tercio_core::{Fx, Pos};
use tercio_rts::{Resource, UnitId};

use super::Context;
use super::catalogue::Trade;
use super::intel::PlaceKind;
use super::observation::{KnownUnit, is_near};

/// A mine within this walk of a depot is worth working.
pub(super) const MINE_REACH: i32 = 16;

pub(super) struct WorkedMine {
    pub(super) id: UnitId,
    pub(super) at: Pos,
    pub(super) resource: Resource,
    pub(super) left: u32,
    /// Whether a depot stands beside it.
    pub(super) is_served: bool,
    /// How many workers it should have.
    pub(super) crew: usize,
}

/// For each resource, the mines that have a finished depot beside them or, if none has, the one
/// with the shortest walk from home.
pub(super) fn worked(context: &Context<'_>) -> Vec<WorkedMine> {
    let Context { observation, catalogue, intel, .. } = *context;
    let mut worked = Vec::new();
    for &trade in &catalogue.trades {
        let depots: Vec<_> =
            observation.depots(trade.resource).filter(|it| it.is_finished).collect();
        let mines =
            observation.mines.iter().filter(|it| observation.yield_of(it) == Some(trade.resource));
        let is_served = |mine: &&KnownUnit| {
            depots.iter().any(|depot| intel.is_within_walk(depot.at, MINE_REACH, mine.at))
        };
        let walk = |mine: &KnownUnit| {
            let place = intel.of(PlaceKind::Mine).find(|it| is_near(it.at, 3, mine.at))?;
            Some((place.guards > 0, place.walk))
        };
        let before = worked.len();
        worked.extend(mines.clone().filter(is_served).map(|it| staff(context, trade, it, true)));
        if worked.len() == before && !depots.is_empty() {
            let nearest = mines.filter_map(|it| Some((walk(it)?, it))).min_by_key(|it| it.0);
            worked.extend(nearest.map(|(_, it)| staff(context, trade, it, false)));
        }
    }
    worked
}

/// A crew keeps a mine dug without a pause. While its resource is piling up, one worker stays at a
/// mine of gold, and none at any other.
fn staff(context: &Context<'_>, trade: Trade, mine: &KnownUnit, is_served: bool) -> WorkedMine {
    let Context { observation, personality, .. } = *context;
    let (worker, resource) = (observation.rules.unit(trade.worker), trade.resource);
    let digging = worker.load_of(resource).map_or(Fx::ONE, |load| load.time).max(Fx::HALF);
    let round_trip = Fx::from_int(if is_served { 10 } else { 16 }) / worker.speed;
    let full = (Fx::ONE + round_trip / digging).ceil().clamp(2, 10) as usize;
    let crew = if context.is_piling_up(resource) {
        usize::from(resource == Resource::Gold)
    } else {
        (full * personality.staffing).div_ceil(100)
    };
    WorkedMine { id: mine.id, at: mine.at, resource, left: mine.gold, is_served, crew }
}
