//! In release 0.1 only idle units have a leash or help each other, and a unit that is attacked from
//! the fog chases an attacker that it cannot see.

use tercio_core::{Fx, Pos};

use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::mechanics::Damage;
use crate::state::{AiMode, AiState, Control, Task, TaskKind, Units};
use crate::tick::thinking::Actor;
use crate::tick::thinking::fighting::{
    CHASE_MARGIN, attack, can_chase, close_in, disengage, on_foe_died,
};

/// Idle units within this distance of an idle friend who is attacked come to help.
const HELP_RANGE: Fx = Fx::from_int(6);

pub(crate) fn fight(actor: &mut Actor<'_>) -> bool {
    let Some(foe) = actor.field.units.find(actor.ai.foe) else { return on_foe_died(actor) };
    if !actor.ai.committed && !actor.field.unit_sees(actor.slot, foe)
        || actor.stats.target_layers == 0
    {
        return disengage(actor);
    }
    let shape = actor.field.units.shape(foe);
    let Some(gap) = attack(actor, shape) else { return true };
    if !can_chase(actor) {
        return disengage(actor);
    }
    if actor.task.kind != TaskKind::Attack {
        let leash = actor.field.setup.rules.game().leash;
        if actor.task.kind == TaskKind::Idle && !actor.position.is_within(leash, actor.task.place) {
            disengage(actor);
            actor.ai.mode = AiMode::Leashed;
            return false;
        }
        let extra = if actor.ai.committed { leash } else { Fx::ZERO };
        if gap > actor.stats.acquire + CHASE_MARGIN + extra {
            return disengage(actor);
        }
    }
    close_in(actor, shape, actor.stats.range, gap)
}

pub(crate) fn engage(ai: &mut AiState, foe: UnitId, here: Pos, task: &mut Task) {
    if task.kind == TaskKind::Idle && !ai.left_post {
        task.move_goal(here);
    }
    ai.disengage();
    (ai.foe, ai.left_post) = (foe, task.kind == TaskKind::Idle);
}

/// A unit with no foe strikes back. If it was idle, so do its idle neighbours.
pub(crate) fn provoke(damage: &mut Damage<'_>, victim: usize, attacker: UnitId, is_fatal: bool) {
    let Some(attacker) = damage.units.find(attacker) else { return };
    let (units, control) = (&*damage.units, &mut *damage.control);
    let team = units.identity(victim).team;
    if is_fatal
        || control.ai[victim].has_foe()
        || [units.identity(attacker).team, PASSIVE_TEAM].contains(&team)
    {
        return;
    }
    retaliate(damage.tick, units, control, victim, attacker);
    if control.tasks[victim].kind == TaskKind::Idle && control.ai[victim].has_foe() {
        let nearby = damage.index.of(&damage.setup.map, units);
        for other in nearby.within(units.positions[victim], HELP_RANGE) {
            if units.identity(other).team == team && control.tasks[other].kind == TaskKind::Idle {
                retaliate(damage.tick, units, control, other, attacker);
            }
        }
    }
}

fn retaliate(tick: u32, units: &Units, control: &mut Control, slot: usize, attacker: usize) {
    let (stats, ai, kind) = (units.stats(slot), &control.ai[slot], control.tasks[slot].kind);
    let is_free = !ai.has_foe()
        && matches!(ai.mode, AiMode::Ready | AiMode::FoeUnreachable)
        && !ai.avoids_chasing(tick);
    let chases = kind.auto_targets() && kind != TaskKind::Hold && stats.pace > Fx::ZERO;
    if is_free && chases && stats.automatic && stats.can_hit(units.stats(attacker)) {
        let ai = control.ai.edit(slot);
        engage(ai, units.id(attacker), units.positions[slot], control.tasks.edit(slot));
        ai.committed = true;
        control.wake(slot, tick);
    }
}
