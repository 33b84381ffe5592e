//! Units cast by themselves the abilities whose autocast is on.

use tercio_core::{Fx, Pos};

use crate::command::Target;
use crate::ids::UnitId;
use crate::mechanics::effects::casting;
use crate::mechanics::{Advice, Effects, Spell};
use crate::rules::limits::MAX_RANGE;
use crate::rules::{Aim, Mention, Rules};
use crate::space::Shape;
use crate::state::{AiMode, Task, TaskKind};
use crate::time::THINK_INTERVAL;
use crate::world::World;

/// How far beyond its range a unit that is not fighting walks to cast.
const WALK: Fx = Fx::from_int(6);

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
    // The order changes from one time to the next, so that no seat always casts first.
    if ((state.tick / THINK_INTERVAL) ^ state.salt) & 1 == 0 {
        casters.reverse();
    }
    for slot in casters {
        if effects.world.is_cancelled() {
            return;
        }
        let mut abilities =
            rules.unit(effects.world.state.units.kind(slot)).abilities.iter().map(Mention::id);
        let choice = abilities.find_map(|id| {
            let spell = Spell::known(rules, &effects.world.state.units, slot, id)?;
            is_free_to_cast(rules, effects.world, slot, spell).then_some(())?;
            Some((spell, choose(effects.world, slot, spell)?))
        });
        if let Some((spell, task)) = choice {
            begin(effects, slot, spell, task);
        }
    }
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

/// The best cast within range, or within a short and straight walk.
fn choose(world: &mut World, slot: usize, spell: Spell<'_>) -> Option<Task> {
    let (state, leash) = (&world.state, world.rules().game().leash);
    let (task, stats, here) =
        (state.control.tasks[slot], *state.units.stats(slot), state.units.positions[slot]);
    let may_walk = stats.pace > Fx::ZERO
        && task.kind != TaskKind::Hold
        && !state.control.ai[slot].has_foe()
        && can_leave_task(world, slot);
    let range = spell.range().min(MAX_RANGE);
    let reach = if may_walk { range + WALK } else { range };
    let nearby = world.derived.index.of(&world.setup.map, &world.state.units);
    let near = nearby.within(here, Advice::horizon(spell, reach) + stats.radius).collect();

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
