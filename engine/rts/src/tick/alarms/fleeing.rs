//! Where a unit runs that cannot answer an attack.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect};

use super::Threat;
use crate::derived::Nearby;
use crate::ids::{CREEP_TEAM, PASSIVE_TEAM};
use crate::mechanics::{Battlefield, OnFoot, Tasks, precedence};
use crate::rules::Stats;
use crate::state::{AiMode, Holdup, Task, TaskKind};
use crate::time::SECOND;

/// A unit that flees goes this far beyond an enemy's reach.
const SAFETY_MARGIN: Fx = Fx::from_int(4);
/// The longest walk to a refuge, in cells.
const MAX_FLIGHT: i32 = 16;
/// How far a unit that flees looks for other enemies and for friends, and how many enemies it
/// minds.
const LOOK_RANGE: Fx = Fx::from_int(28);
const MAX_DANGERS: usize = 6;
/// A flight is over once the unit has been left in peace for this long.
const REST: u32 = 10 * SECOND;

/// Sends an idle unit out of an attacker's reach. A creep then goes back to its camp. Returns whether
/// it looked for a refuge.
pub(super) fn flee(
    tasks: &mut Tasks<'_>,
    nearby: Nearby<'_>,
    slot: usize,
    threat: Threat<'_>,
) -> bool {
    let (field, post) = (tasks.field, tasks.control.tasks[slot].place);
    let pace = field.units.stats(slot).pace;
    let is_able = pace > Fx::ZERO && field.units.health(slot) > 0;
    let holdup = tasks.control.holdups[slot];
    let fled = if field.tick < holdup.fled_at.saturating_add(REST) { holdup.fled } else { 0 };
    // Running from a worker that is faster, or on and on from someone who keeps catching up, would
    // only lead the pursuer about.
    let is_outrun = !threat.stats.automatic && threat.stats.pace > pace;
    let is_at_leash = Fx::from_int(fled.into()) > field.setup.rules.game().leash;
    let is_futile = threat.stats.melee && (is_outrun || is_at_leash);
    if is_at_leash {
        tasks.control.holdups.put(slot, Holdup { fled_at: field.tick, ..holdup });
    }
    if !is_able || is_futile || tasks.control.ai[slot].mode == AiMode::Leashed {
        return false;
    }
    if let Some(refuge) =
        protector(field, nearby, slot, threat).or_else(|| safest(field, nearby, slot, threat))
    {
        let cells = field.units.positions[slot].distance(refuge).ceil() as u8;
        let (fled, fled_at) = (fled.saturating_add(cells), field.tick);
        tasks.control.holdups.put(slot, Holdup { fled, fled_at, ..holdup });
        tasks.begin(slot, Task::at(TaskKind::Move, refuge));
        if field.units.identity(slot).team == CREEP_TEAM {
            tasks.control.push_task(slot, Task::at(TaskKind::AttackMove, post));
        }
    }
    true
}

/// The place behind the nearest friend that could fight a pursuer, if the way there leads away from
/// it.
fn protector(
    field: Battlefield<'_>,
    nearby: Nearby<'_>,
    slot: usize,
    threat: Threat<'_>,
) -> Option<Pos> {
    let (units, here, danger) = (field.units, field.units.positions[slot], threat.shape.centre);
    let can_protect = |&other: &usize| {
        let (stats, place) = (units.stats(other), units.positions[other]);
        units.identity(other).team == units.identity(slot).team
            && stats.automatic
            && stats.can_hit(threat.stats)
            && !place.is_within(SAFETY_MARGIN * 2, here)
            && place.distance(here) < place.distance(danger)
    };
    let friends = nearby
        .within(here, LOOK_RANGE)
        .filter(|_| threat.stats.pace > Fx::ZERO)
        .filter(can_protect);
    let friend = friends
        .map(|it| units.positions[it])
        .min_by_key(|&it| precedence(&field.setup.map, here, it))?;
    let behind = field.setup.clamp_to_map(friend + (friend - danger).with_length(SAFETY_MARGIN));
    let stats = units.stats(slot);
    (stats.flies || field.ground_of(slot).connected(stats.size, here, behind)).then_some(behind)
}

/// The nearest place that is safe from the attacker and from the other enemies in sight, or else
/// the safest. It is `None` for a unit that is cornered.
fn safest(
    field: Battlefield<'_>,
    nearby: Nearby<'_>,
    slot: usize,
    threat: Threat<'_>,
) -> Option<Pos> {
    let (units, here, stats) = (field.units, field.units.positions[slot], field.units.stats(slot));
    let is_dangerous = |&other: &usize| {
        ![units.identity(slot).team, PASSIVE_TEAM].contains(&units.identity(other).team)
            && units.id(other) != threat.id
            && units.stats(other).automatic
            && units.stats(other).can_hit(stats)
            && field.unit_sees(slot, other)
    };
    let reach = |weapon: &Stats| weapon.radius + weapon.acquire;
    let others = nearby.within(here, LOOK_RANGE).filter(is_dangerous);
    let mut dangers: Vec<_> =
        others.map(|it| (units.positions[it], reach(units.stats(it)))).collect();
    dangers.sort_by_key(|&(place, reach)| (precedence(&field.setup.map, here, place), reach));
    dangers.truncate(MAX_DANGERS);
    dangers
        .push((threat.shape.centre, reach(threat.stats).max(threat.shape.centre.distance(here))));
    let danger = |place: Pos| -> Fx {
        let depth = |&(enemy, reach): &(Pos, Fx)| {
            (reach + SAFETY_MARGIN - place.distance(enemy)).max(Fx::ZERO)
        };
        dangers.iter().map(depth).sum()
    };
    let rank = |&(place, walk): &(Pos, i32)| {
        (danger(place), walk, precedence(&field.setup.map, here, place))
    };
    let (refuge, _) = if stats.flies {
        let cells = Rect::around(Cell::of(here), 1)
            .grown(MAX_FLIGHT)
            .intersection(field.setup.map.bounds());
        cells.cells().map(|cell| (cell.centre(), 0)).min_by_key(rank)?
    } else {
        OnFoot::of(field, slot).flood(here, MAX_FLIGHT).min_by_key(rank)?
    };
    (danger(refuge) + Fx::ONE < danger(here)).then_some(refuge)
}
