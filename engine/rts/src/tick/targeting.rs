//! Units without an ordered target pick their own.
//!
//! All units look on the same ticks, so that no seat looks first, and so that the spatial index is
//! needed only then.

use std::cell::Cell;

use tercio_core::Fx;
use tercio_nav::BLOCK;

use super::combat;
use crate::derived::{Nearby, TargetQuery, UnitIndex};
use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::mechanics::{Battlefield, OnFoot};
use crate::rules::BUILDING_RANK;
use crate::space::Shape;
use crate::state::{AiMode, AiState, Chase, Control, Holdup, Task, TaskKind, Units};
use crate::store::BlockMut;
use crate::v1;

/// Ticks between searches.
pub(crate) const PERIOD: u32 = 4;

pub(super) fn run(field: &Battlefield<'_>, index: &mut UnitIndex, control: &mut Control) {
    if !field.tick.is_multiple_of(PERIOD) {
        return;
    }
    let nearby = index.of(&field.setup.map, field.units);
    let Control { tasks, ai, wakes, chases, holdups, .. } = control;
    let holdups = &holdups[..];
    let columns =
        tasks.blocks_mut().zip(ai.blocks_mut()).zip(wakes.blocks_mut().zip(chases.blocks_mut()));
    field.setup.workers.for_each(
        columns.enumerate(),
        |(number, ((tasks, ai), (wakes, chases)))| {
            Block { first: number * BLOCK, tasks, ai, wakes, chases }
                .pick_targets(field, nearby, holdups);
        },
    );
}

/// One thread's share of the units.
struct Block<'a> {
    /// The slot of its first unit.
    first: usize,
    tasks: BlockMut<'a, Task>,
    ai: BlockMut<'a, AiState>,
    wakes: BlockMut<'a, u32>,
    chases: BlockMut<'a, Chase>,
}

impl Block<'_> {
    fn pick_targets(mut self, field: &Battlefield<'_>, nearby: Nearby<'_>, holdups: &[Holdup]) {
        let (units, first) = (field.units, self.first);
        let rows = units.identities()[first..].iter().zip(&units.positions[first..]);
        for (index, (identity, &position)) in rows.take(self.tasks.len()).enumerate() {
            let enemies = !(1 << identity.team | 1 << PASSIVE_TEAM) & nearby.teams_near(position);
            let (slot, ai) = (first + index, &self.ai[index]);
            if enemies == 0
                || !identity.is_active()
                || identity.team == PASSIVE_TEAM
                || !wants_target(units, field.tick, slot, ai)
            {
                continue;
            }
            let task = &self.tasks[index];
            let Some(query) = query_for(field, slot, enemies, task.kind, ai) else {
                continue;
            };
            let target = match field.setup.is_v1() {
                true => nearby.best_target(field.setup.workers.level(), &query, |it| {
                    field.unit_sees(slot, it)
                }),
                false => choose_target(field, nearby, slot, &query, ai, &holdups[slot]),
            };
            if let Some(foe) = target.map(|slot| units.id(slot)).filter(|&foe| foe != ai.foe) {
                self.engage(field, index, foe);
            }
        }
    }

    fn engage(&mut self, field: &Battlefield<'_>, index: usize, foe: UnitId) {
        let (ai, here) = (&mut self.ai.edit()[index], field.units.positions[self.first + index]);
        // Most engagements change neither of these, and then their blocks need no new hash.
        let (mut task, mut chase) = (self.tasks[index], self.chases[index]);
        match field.setup.is_v1() {
            true => v1::combat::engage(ai, foe, here, &mut task),
            false => ai.start_chase(foe, here, &mut task, &mut chase),
        }
        self.tasks.put(index, task);
        self.chases.put(index, chase);
        self.wakes.edit()[index] = field.tick;
    }
}

/// A unit keeps a living foe that it is striking, unless that foe cannot fight or is doomed. While
/// it is still walking toward its foe, it looks for a better one at every other search.
#[inline]
fn wants_target(units: &Units, tick: u32, slot: usize, ai: &AiState) -> bool {
    if matches!(ai.mode, AiMode::Leashed | AiMode::WindingUp) {
        return false;
    }
    let is_about_to_strike = ai.ready_at < tick + PERIOD;
    match units.find(ai.foe) {
        None => is_about_to_strike || !ai.has_foe(),
        Some(foe) if is_about_to_strike && combat::is_overkill(units, tick, slot, foe) => true,
        Some(_) if ai.ready_at < tick => tick.is_multiple_of(2 * PERIOD),
        Some(foe) => is_about_to_strike && units.stats(foe).target_rank > 0,
    }
}

/// What a unit looks for, if it picks its own targets.
#[inline]
fn query_for(
    field: &Battlefield<'_>,
    slot: usize,
    teams: u32,
    task: TaskKind,
    ai: &AiState,
) -> Option<TargetQuery> {
    let stats = field.units.stats(slot);
    let stays = task == TaskKind::Hold || stats.pace == Fx::ZERO || ai.avoids_chasing(field.tick);
    let reach = stats.radius + if stays { stats.range } else { stats.acquire };
    let (from, layers) = (field.units.positions[slot], stats.target_layers);
    task.picks_targets(stats).then_some(TargetQuery { from, reach, teams, layers })
}

/// The best target that the unit can hit from where it stands or walk straight to. Failing that, it
/// is the best one to which there is a way round.
fn choose_target(
    field: &Battlefield<'_>,
    nearby: Nearby<'_>,
    slot: usize,
    query: &TargetQuery,
    ai: &AiState,
    holdup: &Holdup,
) -> Option<usize> {
    let (units, here, ground) = (field.units, query.from, field.ground_of(slot));
    let (stats, has_passed_over) = (units.stats(slot), Cell::new(false));
    let is_distraction = |target: usize| {
        units.stats(target).target_rank == BUILDING_RANK
            && holdup.focus_range > 0
            && !units.shape(target).is_within(Fx::from_int(holdup.focus_range.into()), holdup.focus)
    };
    let is_fair_game = |target| {
        !combat::is_overkill(units, field.tick, slot, target)
            && field.is_in_sight(slot, target)
            && !is_distraction(target)
    };
    let is_in_range = |target| units.shape(target).gap(here, stats) <= stats.range;
    let is_at_hand = |target| {
        let shape = units.shape(target);
        if stats.flies || shape.is_within(stats.range + stats.radius, here) || is_in_range(target) {
            return true;
        }
        let stand = shape.nearest(here, Shape::standoff(stats));
        let short = if shape.is_square() {
            stats.range - Fx::HALF
        } else {
            stats.range + stats.radius + shape.radius
        };
        let stand = stand.towards(here, short.max(Fx::ZERO));
        let is_clear = ground.clear_line(stats.size, here, stand)
            && field.can_act_from(slot, stand, shape, stats.range);
        has_passed_over.set(has_passed_over.get() || !is_clear);
        is_clear
    };
    let level = field.setup.workers.level();
    let best = nearby.best_target(level, query, |it| is_fair_game(it) && is_at_hand(it));
    let rank = |target: Option<usize>| target.map_or(u8::MAX, |it| units.stats(it).target_rank);
    let round = || {
        let is_connected = |it| OnFoot::of(*field, slot).can_reach(here, units.shape(it));
        // Once such a way has failed, it tries no other for a mere building.
        let is_worth_it = |it| ai.mode != AiMode::FoeUnreachable || rank(Some(it)) < BUILDING_RANK;
        nearby
            .best_target(level, query, |it| is_fair_game(it) && is_worth_it(it) && is_connected(it))
    };
    let best = match has_passed_over.get() && rank(best) > 0 {
        true => std::cmp::min_by_key(best, round(), |&it| rank(it)),
        false => best,
    };
    // It does not turn from an attacker to something harmless, nor from a way round the crowd to
    // another foe that it would have to walk to.
    let is_after_attacker =
        ai.committed && (ai.mode == AiMode::Searching || rank(units.find(ai.foe)) == 0);
    let is_on_its_way =
        ai.is_on_route() && units.find(ai.foe).is_some_and(|foe| rank(Some(foe)) <= rank(best));
    best.filter(|&it| !(is_after_attacker && rank(best) > 0) && (!is_on_its_way || is_in_range(it)))
}
