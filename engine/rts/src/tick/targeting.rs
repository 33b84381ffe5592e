//! Units without an ordered target pick their own.
//!
//! All units look on the same ticks, so that no seat looks first, and so that the spatial index is
//! needed only then.

use std::cell::Cell;

use tercio_core::{Fx, Pos};
use tercio_nav::BLOCK;

use super::combat;
use crate::derived::{Nearby, Surroundings, TargetQuery, UnitIndex};
use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::mechanics::{Battlefield, OnFoot};
use crate::rules::{BUILDING_RANK, Stats};
use crate::space::Shape;
use crate::state::{AiMode, AiState, Chase, Control, Holdup, Task, TaskKind, Units};
use crate::store::{BlockMut, bits, prefetch, set_bits};
use crate::v1;

/// Ticks between searches.
pub(crate) const PERIOD: u32 = 4;

pub(super) fn run(field: &Battlefield<'_>, index: &mut UnitIndex, control: &mut Control) {
    if !field.tick.is_multiple_of(PERIOD) {
        return;
    }
    let (nearby, surroundings) = index.with_surroundings(&field.setup.map, field.units);
    let Control { tasks, ai, wakes, chases, holdups, .. } = control;
    let holdups = &holdups[..];
    let columns =
        tasks.blocks_mut().zip(ai.blocks_mut()).zip(wakes.blocks_mut().zip(chases.blocks_mut()));
    field.setup.workers.for_each(
        columns.enumerate(),
        |(number, ((tasks, ai), (wakes, chases)))| {
            Block { first: number * BLOCK, tasks, ai, wakes, chases }.pick_targets(
                field,
                nearby,
                surroundings,
                holdups,
            );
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
    fn pick_targets(
        mut self,
        field: &Battlefield<'_>,
        nearby: Nearby<'_>,
        surroundings: &Surroundings,
        holdups: &[Holdup],
    ) {
        let (units, first) = (field.units, self.first);
        for start in (0..self.tasks.len()).step_by(64) {
            let lookers = self.may_look(field, surroundings, start);
            for index in set_bits(lookers).map(|bit| start + bit) {
                prefetch(&self.tasks[index]);
                units.prefetch_victim(self.ai[index].foe.slot());
            }
            for index in set_bits(lookers).map(|bit| start + bit) {
                let (slot, ai, task) = (first + index, &self.ai[index], &self.tasks[index]);
                let identity = units.identity(slot);
                if !identity.is_active()
                    || identity.team == PASSIVE_TEAM
                    || !wants_target(units, field.tick, slot, ai)
                {
                    continue;
                }
                let enemies = enemies_near(surroundings, identity.team, units.positions[slot]);
                let Some(query) = query_for(field, slot, enemies, task.kind, ai) else {
                    continue;
                };
                let target = match field.setup.is_v1() {
                    true => nearby.best_target(field.setup.workers.level(), &query, |it| {
                        field.unit_sees(slot, it)
                    }),
                    false => Chooser { field, slot, ai, task: task.kind, holdup: &holdups[slot] }
                        .choose(nearby, &query),
                };
                if let Some(foe) = target.map(|slot| units.id(slot)).filter(|&foe| foe != ai.foe) {
                    self.engage(field, index, foe);
                }
            }
        }
    }

    /// A bit for each of the 64 units from `start` on that has an enemy near, and is not between
    /// blows. Few are, so they are tested without a branch.
    #[inline(never)]
    fn may_look(&self, field: &Battlefield<'_>, surroundings: &Surroundings, start: usize) -> u64 {
        let ai = &self.ai[start..self.ai.len().min(start + 64)];
        let slots = self.first + start..self.first + start + ai.len();
        let rows =
            field.units.identities()[slots.clone()].iter().zip(&field.units.positions[slots]);
        let near =
            bits(rows.map(|(it, &position)| enemies_near(surroundings, it.team, position) != 0));
        if near == 0 {
            0
        } else {
            near & bits(ai.iter().map(|it| !it.has_foe() | (it.ready_at < field.tick + PERIOD)))
        }
    }

    fn engage(&mut self, field: &Battlefield<'_>, index: usize, foe: UnitId) {
        let (ai, here) = (self.ai.edit(index), field.units.positions[self.first + index]);
        // Most engagements change neither of these, and then their blocks need no new hash.
        let (mut task, mut chase) = (self.tasks[index], self.chases[index]);
        match field.setup.is_v1() {
            true => v1::combat::engage(ai, foe, here, &mut task),
            false => ai.start_chase(foe, here, &mut task, &mut chase),
        }
        self.tasks.put(index, task);
        self.chases.put(index, chase);
        *self.wakes.edit(index) = field.tick;
    }
}

/// The bits of the teams that a unit may find to attack.
#[inline]
fn enemies_near(surroundings: &Surroundings, team: u8, position: Pos) -> u32 {
    surroundings.teams_near(position) & !(1 << team)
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
    let reach = stats.radius
        + if stays(field, stats, task, ai) { stats.longest_range } else { stats.acquire };
    let (from, layers) = (field.units.positions[slot], stats.target_layers);
    task.picks_targets(stats).then_some(TargetQuery { from, reach, teams, layers })
}

/// Whether a unit fights only what is in range.
#[inline]
fn stays(field: &Battlefield<'_>, stats: &Stats, task: TaskKind, ai: &AiState) -> bool {
    task == TaskKind::Hold || stats.pace == Fx::ZERO || ai.avoids_chasing(field.tick)
}

/// One unit while it picks a target.
struct Chooser<'a> {
    field: &'a Battlefield<'a>,
    slot: usize,
    task: TaskKind,
    ai: &'a AiState,
    holdup: &'a Holdup,
}

impl Chooser<'_> {
    /// The best target that the unit can hit from where it stands or walk straight to. Failing
    /// that, it is the best one to which there is a way round.
    fn choose(&self, nearby: Nearby<'_>, query: &TargetQuery) -> Option<usize> {
        let (level, has_passed_over) = (self.field.setup.workers.level(), Cell::new(false));
        let is_at_hand = |target| {
            let is_at_hand = self.is_at_hand(target);
            has_passed_over.set(has_passed_over.get() || !is_at_hand);
            is_at_hand
        };
        let mut best =
            nearby.best_target(level, query, |it| self.is_fair_game(it) && is_at_hand(it));
        if has_passed_over.get() && self.rank(best) > 0 {
            let round = nearby
                .best_target(level, query, |it| self.is_fair_game(it) && self.has_way_round(it));
            best = std::cmp::min_by_key(best, round, |&it| self.rank(it));
        }
        best.filter(|&it| self.would_turn_to(it))
    }

    fn rank(&self, target: Option<usize>) -> u8 {
        target.map_or(u8::MAX, |it| self.field.units.stats(it).target_rank)
    }

    #[inline]
    fn is_fair_game(&self, target: usize) -> bool {
        let (units, Holdup { focus, focus_range, .. }) = (self.field.units, *self.holdup);
        let is_distraction = || {
            self.rank(Some(target)) == BUILDING_RANK
                && !units.shape(target).is_within(Fx::from_int(focus_range.into()), focus)
        };
        !combat::is_overkill(units, self.field.tick, self.slot, target)
            && self.field.is_in_sight(self.slot, target)
            && (focus_range == 0 || !is_distraction())
            && (!units.stats(self.slot).is_particular && !units.identity(target).has_status
                || self.has_weapon_for(target))
    }

    /// The index knows only a target's type, and only the longest range among a unit's weapons.
    fn has_weapon_for(&self, target: usize) -> bool {
        let (units, weapon) = (self.field.units, self.weapon(target));
        let gap = units.shape(target).gap(units.positions[self.slot], weapon);
        let reach = if stays(self.field, weapon, self.task, self.ai) {
            weapon.range
        } else {
            weapon.acquire
        };
        let is_in_reach = (weapon.min_range == Fx::ZERO || gap >= weapon.min_range) && gap <= reach;
        weapon.can_hit(units.stats(target))
            && (!units.stats(self.slot).is_particular
                || is_in_reach && self.task.picks_targets(weapon))
    }

    #[inline]
    fn weapon(&self, target: usize) -> &Stats {
        let (units, stats) = (self.field.units, self.field.units.stats(self.slot));
        if stats.is_particular {
            units.stats_against(self.slot, units.stats(target))
        } else {
            stats
        }
    }

    fn is_in_range(&self, target: usize) -> bool {
        let (units, stats) = (self.field.units, self.weapon(target));
        units.shape(target).gap(units.positions[self.slot], stats) <= stats.range
    }

    /// Whether a target is in range, or would be after a straight walk.
    #[inline]
    fn is_at_hand(&self, target: usize) -> bool {
        let (field, stats) = (self.field, self.weapon(target));
        let (shape, here) = (field.units.shape(target), field.units.positions[self.slot]);
        if stats.flies
            || shape.is_within(stats.range + stats.radius, here)
            || self.is_in_range(target)
        {
            return true;
        }
        let short =
            stats.range + if shape.is_square() { -Fx::HALF } else { stats.radius + shape.radius };
        let stand = shape.nearest(here, Shape::standoff(stats)).towards(here, short.max(Fx::ZERO));
        field.ground_of(self.slot).clear_line(stats.size, here, stand)
            && field.can_act_from(self.slot, stand, shape, stats.range)
    }

    /// Once a way round has failed, a unit tries no other for a mere building.
    fn has_way_round(&self, target: usize) -> bool {
        let units = self.field.units;
        (self.ai.mode != AiMode::FoeUnreachable || self.rank(Some(target)) < BUILDING_RANK)
            && OnFoot::of(*self.field, self.slot)
                .can_reach(units.positions[self.slot], units.shape(target))
    }

    /// A unit does not turn from an attacker to something harmless, nor from a way round the crowd
    /// to another foe that it would have to walk to.
    fn would_turn_to(&self, target: usize) -> bool {
        let (ai, foe, rank) =
            (self.ai, self.field.units.find(self.ai.foe), self.rank(Some(target)));
        let is_after_attacker =
            ai.committed && (ai.mode == AiMode::Searching || self.rank(foe) == 0);
        let is_on_its_way = ai.is_on_route() && foe.is_some() && self.rank(foe) <= rank;
        !(is_after_attacker && rank > 0) && (!is_on_its_way || self.is_in_range(target))
    }
}
