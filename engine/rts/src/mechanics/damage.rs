//! Takes health from a unit, and lets it and its neighbours strike back.

use tercio_core::Fx;

use crate::derived::UnitIndex;
use crate::event::Event;
use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::map::Map;
use crate::state::{AiMode, Control, TaskKind, Units};

/// Idle units within this distance of a friend who is attacked come to help.
const HELP_RANGE: Fx = Fx::from_int(6);

/// Damage that is about to be done, with armour already applied.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub attacker: UnitId,
    /// The number of the owner who gets the credit for a kill.
    pub credit: Option<u8>,
    pub damage: i32,
    pub critical: bool,
}

/// Applies hits, whether from a weapon, an ability or an extension.
pub(crate) struct Damage<'a> {
    pub map: &'a Map,
    pub tick: u32,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub index: &'a mut UnitIndex,
    pub events: &'a mut Vec<Event>,
}

impl Damage<'_> {
    /// Takes health, unless the victim is invulnerable. The hit that takes the last gets the
    /// credit.
    pub fn apply(&mut self, victim: usize, Hit { attacker, credit, damage, critical }: Hit) {
        if self.units.stats(victim).layer == 0 {
            return;
        }
        let (target, at) = (self.units.id(victim), self.units.positions[victim]);
        self.events.push(Event::Hit { attacker: attacker.some(), target, at, damage, critical });
        if !self.units.hurt(victim, damage, attacker.some(), credit)
            && !self.control.ai[victim].has_foe()
            && let Some(attacker) = self.units.find(attacker)
        {
            self.provoke(victim, attacker);
        }
    }

    /// A unit with no foe strikes back. If it was idle, so do its idle neighbours.
    fn provoke(&mut self, victim: usize, attacker: usize) {
        let (units, control) = (&*self.units, &mut *self.control);
        let team = units.identity(victim).team;
        if [units.identity(attacker).team, PASSIVE_TEAM].contains(&team) {
            return;
        }
        retaliate(self.tick, units, control, victim, attacker);
        if control.tasks[victim].kind == TaskKind::Idle && control.ai[victim].has_foe() {
            for other in self.index.of(self.map, units).within(units.positions[victim], HELP_RANGE)
            {
                if units.identity(other).team == team && control.tasks[other].kind == TaskKind::Idle
                {
                    retaliate(self.tick, units, control, other, attacker);
                }
            }
        }
    }
}

/// Makes a unit fight an attacker, if it is free to chase and able to hit it.
fn retaliate(tick: u32, units: &Units, control: &mut Control, slot: usize, attacker: usize) {
    let (stats, ai, kind) = (units.stats(slot), &control.ai[slot], control.tasks[slot].kind);
    let is_free = !ai.has_foe()
        && matches!(ai.mode, AiMode::Ready | AiMode::FoeUnreachable)
        && !ai.avoids_chasing(tick);
    let chases = kind.auto_targets() && kind != TaskKind::Hold && stats.pace > Fx::ZERO;
    if !(is_free && chases && stats.automatic && stats.can_hit(units.stats(attacker))) {
        return;
    }
    if ai.is_at_post(&control.tasks[slot]) {
        control.tasks.edit(slot).move_goal(units.positions[slot]);
    }
    let ai = control.ai.edit(slot);
    ai.engage(units.id(attacker), kind);
    ai.retaliating = true;
    control.wake(slot, tick);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, spawn, world};

    #[test]
    fn an_idle_victim_and_its_near_friends_turn_on_the_attacker() {
        let mut world = world();
        let friends = [3, 7, 15].map(|x| spawn(&mut world, 0, "soldier", at(x, 3)));
        let enemy = spawn(&mut world, 1, "soldier", at(3, 28));
        let attacker = world.state.units.id(enemy);
        let hit = Hit { attacker, credit: Some(1), damage: 30, critical: false };
        world.effects().damage().apply(friends[0], hit);
        assert_eq!(world.state.units.health(friends[0]), 70);
        assert_eq!(
            friends.map(|it| world.state.control.ai[it].foe == attacker),
            [true, true, false]
        );
    }
}
