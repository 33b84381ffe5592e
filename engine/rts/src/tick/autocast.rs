//! Units cast by themselves the abilities whose autocast is on.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};

use super::planning;
use crate::command::Target;
use crate::ids::UnitId;
use crate::mechanics::effects::{casting, targets};
use crate::mechanics::{Advice, Circle, Effects, ShapeTree, Spell};
use crate::rules::limits::MAX_RANGE;
use crate::rules::{AbilityType, Aim, Effect, Mention, Rules};
use crate::space::Shape;
use crate::state::{AiMode, Task, TaskKind, Units, stats};
use crate::time::THINK_INTERVAL;
use crate::world::World;

/// How far beyond its range a unit that is not fighting walks to cast.
const WALK: Fx = Fx::from_int(6);
/// Up to this many casters each just look around.
const FEW: usize = 64;
/// How many units an owner's casters may weigh in one round, and what each of its units adds. The
/// casters that are left over have their turn in a later round.
const BUDGET: u32 = 100_000;
const BUDGET_PER_UNIT: u32 = 20;
/// Weighing a cast with a radius costs this many times as much, because many places are tried.
const AREA_FACTOR: u32 = 4;

pub(super) fn run(effects: &mut Effects<'_>) {
    let (rules, state) = (effects.rules, &effects.world.state);
    if !state.tick.is_multiple_of(THINK_INTERVAL) {
        return;
    }
    let has_switch = |&slot: &usize| {
        let mut abilities = rules.unit(state.units.kind(slot)).abilities.iter();
        abilities.any(|it| rules.ability(it.id()).autocast.is_some())
    };
    let mut casters: Vec<usize> =
        state.units.statuses().map(|(slot, _)| slot).filter(has_switch).collect();
    if casters.is_empty() {
        return;
    }
    // The order changes from one time to the next, so that no seat always casts first.
    if ((state.tick / THINK_INTERVAL) ^ state.salt) & 1 == 0 {
        casters.reverse();
    }
    let mut prospects = BTreeMap::new();
    if casters.len() > FEW {
        planning::rotate(state.tick, &mut casters);
        prospects = survey(rules, effects.world, &casters);
    }
    let counts = effects.world.state.units.counts();
    let budget = |owner| BUDGET + BUDGET_PER_UNIT * counts.of_owner(owner).units as u32;
    let mut left: Vec<u32> = (0..effects.world.setup.owners()).map(budget).collect();
    for slot in casters {
        if effects.world.is_cancelled() {
            return;
        }
        let left = &mut left[usize::from(effects.world.state.units.identity(slot).owner)];
        if *left == 0 || effects.overload(slot) > 0 {
            continue;
        }
        let mut abilities =
            rules.unit(effects.world.state.units.kind(slot)).abilities.iter().map(Mention::id);
        let choice = abilities.find_map(|id| {
            let (spell, sort) = ready_spell(rules, effects.world, slot, id)?;
            Some((spell, choose(effects.world, slot, spell, prospects.get(&sort), left)?))
        });
        if let Some((spell, task)) = choice {
            begin(effects, slot, spell, task);
        }
    }
}

/// An owner, an ability and a rank. The casts of one sort are of use in the same places.
type Sort = (u8, u16, usize);

fn ready_spell<'a>(
    rules: &'a Rules,
    world: &World,
    slot: usize,
    id: AbilityType,
) -> Option<(Spell<'a>, Sort)> {
    let rank = stats::rank_of(rules, &world.state.units, slot, id)?;
    let (spell, owner) = (Spell::new(rules, id, rank), world.state.units.identity(slot).owner);
    is_free_to_cast(rules, world, slot, spell).then_some((spell, (owner, id.0, rank)))
}

/// For each sort of cast that is ready, the units near its casters that could make it worth while.
/// Those who have none of these within their horizon need not weigh their casts.
fn survey(rules: &Rules, world: &mut World, casters: &[usize]) -> BTreeMap<Sort, ShapeTree> {
    let mut sorts = BTreeMap::new();
    for &slot in casters {
        let abilities = rules.unit(world.state.units.kind(slot)).abilities.iter();
        for (spell, sort) in abilities.filter_map(|it| ready_spell(rules, world, slot, it.id())) {
            let (.., circles) = sorts.entry(sort).or_insert((spell, slot, Vec::new()));
            circles.push(horizon(&world.state.units, slot, spell));
        }
    }
    let prospects = sorts.into_iter().map_while(|(sort, (spell, caster, circles))| {
        let units = &world.state.units;
        let near = world.derived.index.of(&world.setup.map, units).around_all(circles.into_iter());
        let advice = Advice::new(world, spell, caster, Vec::new());
        let prospects = near.into_iter().filter(|&it| advice.is_prospect(it));
        (!world.is_cancelled())
            .then(|| (sort, ShapeTree::new(prospects.map(|it| (it, units.shape(it))))))
    });
    prospects.collect()
}

/// All that [`choose`] may look at.
fn horizon(units: &Units, slot: usize, spell: Spell<'_>) -> Circle {
    let reach = spell.range().min(MAX_RANGE) + WALK;
    (units.positions[slot], Advice::horizon(spell, reach) + units.stats(slot).radius)
}

/// A unit casts by itself whenever it would pick a target by itself.
fn is_free_to_cast(rules: &Rules, world: &World, slot: usize, spell: Spell<'_>) -> bool {
    let (state, status) = (&world.state, world.state.units.status(slot));
    spell.ability.target != Aim::Passive
        && status.is_some_and(|it| {
            it.autocast(rules, spell.id) == Some(true) && !it.is_stunned(state.tick)
        })
        && state.units.identity(slot).is_active()
        && state.units.health(slot) > 0
        && state.control.tasks[slot].kind.auto_targets()
        && state.control.ai[slot].mode != AiMode::Leashed
        && (spell.rank.is_instant() || can_leave_task(world, slot))
        && spell.check_task(world.field(), &state.players, slot, TaskKind::Autocast).is_ok()
}

/// A unit finishes a blow first. One that is after a goal that it could not reach keeps to that.
fn can_leave_task(world: &World, slot: usize) -> bool {
    world.state.control.goal(slot).is_none()
        && world.state.control.ai[slot].mode != AiMode::WindingUp
}

/// The best cast within range, or within a short and straight walk. Its cost is taken from `budget`.
fn choose(
    world: &mut World,
    slot: usize,
    spell: Spell<'_>,
    prospects: Option<&ShapeTree>,
    budget: &mut u32,
) -> Option<Task> {
    let (state, leash) = (&world.state, world.rules().game().leash);
    let (task, stats, here) =
        (state.control.tasks[slot], *state.units.stats(slot), state.units.positions[slot]);
    let may_walk = stats.pace > Fx::ZERO
        && task.kind != TaskKind::Hold
        && !state.control.ai[slot].has_foe()
        && can_leave_task(world, slot);
    let range = spell.range().min(MAX_RANGE);
    let reach = if may_walk { range + WALK } else { range };
    let (circle, mut work) = ((here, Advice::horizon(spell, reach) + stats.radius), 0);
    let near: Vec<usize> = match prospects {
        Some(prospects) if !prospects.has_any_within(circle) => return None,
        Some(prospects) if Advice::weighs_only_prospects(spell) => {
            let near = prospects.within(circle);
            work = near.len() as u32;
            near
        }
        _ => {
            let nearby = world.derived.index.of(&world.setup.map, &world.state.units);
            targets::look(nearby, circle, &mut work).collect()
        }
    };
    let factor = |it: &Effect| if it.radius > Fx::ZERO { AREA_FACTOR } else { 1 };
    *budget =
        budget.saturating_sub(work.saturating_mul(spell.rank.effects.iter().map(factor).sum()));
    let blind = Advice::new(world, spell, slot, Vec::new());
    near.iter().find(|&&it| blind.is_prospect(it))?;

    let field = world.field();
    let is_at_hand = |shape: Shape| {
        let (gap, edge) = (shape.gap(here, &stats), shape.nearest(here, Shape::standoff(&stats)));
        let stand: Pos = here.towards(edge, gap - range);
        let keeps_post = task.kind != TaskKind::Idle || stand.is_within(leash / 2, task.place);
        gap <= range
            || keeps_post
                && (stats.flies || field.ground_of(slot).clear_line(stats.size, here, stand))
    };
    let (target, at) = match Advice::new(world, spell, slot, near).best_target(reach, is_at_hand)? {
        Target::Unit(id) => (id, field.units.positions[id.slot()]),
        Target::Point(at) => (UnitId::NONE, at),
        Target::None => (field.units.id(slot), here),
    };
    Some(Task { target, detail: spell.id.0, ..Task::at(TaskKind::Autocast, at) })
}

/// Casts at once if the unit can, and otherwise puts the cast before what it is doing.
fn begin(effects: &mut Effects<'_>, slot: usize, spell: Spell<'_>, task: Task) {
    let units = &effects.world.state.units;
    let shape = units.find(task.target).map_or(Shape::point(task.to), |it| units.shape(it));
    if spell.rank.is_instant()
        && shape.gap(units.positions[slot], units.stats(slot)) <= spell.range()
    {
        _ = casting::cast_at_once(effects, slot, &task);
    } else {
        effects.world.state.control.defer_task(slot);
        effects.world.tasks().begin(slot, task);
    }
}
