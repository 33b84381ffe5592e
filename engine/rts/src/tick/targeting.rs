//! Units without an ordered target pick their own.
//!
//! All units look on the same ticks, so that no seat looks first, and so that the index is built
//! only then.

use tercio_core::Fx;
use tercio_nav::BLOCK;

use crate::ids::PASSIVE_TEAM;
use crate::state::{Life, Mind, Quarry, Stage, Task, Verb, World};
use crate::store::BlockMut;

/// Ticks between looks.
const PERIOD: u32 = 4;

impl World {
    pub(super) fn pick_targets(&mut self) {
        if !self.tick.is_multiple_of(PERIOD) {
            return;
        }
        self.refresh_index();
        let mut wills = std::mem::take(&mut self.units.wills);
        let blocks = wills
            .tasks
            .blocks_mut()
            .zip(wills.minds.blocks_mut())
            .zip(wills.wakes.blocks_mut())
            .enumerate();
        self.cache.workers.for_each(blocks, |(block, ((tasks, minds), wakes))| {
            self.pick_in_block(block * BLOCK, tasks, minds, wakes);
        });
        self.units.wills = wills;
    }

    fn pick_in_block(
        &self,
        first: usize,
        mut tasks: BlockMut<'_, Task>,
        mut minds: BlockMut<'_, Mind>,
        mut wakes: BlockMut<'_, u32>,
    ) {
        let units = self.units.identities[first..]
            .iter()
            .zip(&self.units.positions[first..])
            .take(tasks.len());
        for (index, (identity, &position)) in units.enumerate() {
            let enemies =
                !(1 << identity.team | 1 << PASSIVE_TEAM) & self.scratch.index.teams_near(position);
            let active = matches!(identity.life, Life::Unit | Life::Building)
                && identity.team != PASSIVE_TEAM;
            if enemies == 0
                || !active
                || !self.wants_target(&minds[index])
                || !tasks[index].verb.is_watchful()
            {
                continue;
            }
            let (slot, mind) = (first + index, &minds[index]);
            let Some(target) = self.choose_target(slot, enemies, tasks[index].verb, mind) else {
                continue;
            };
            if self.units.id(target) != mind.foe {
                if tasks[index].verb == Verb::Idle && !mind.strayed {
                    tasks.edit()[index].post_at(position);
                }
                minds.edit()[index].engage(self.units.id(target), tasks[index].verb);
                wakes.edit()[index] = self.tick;
            }
        }
    }

    /// A unit keeps a living target that it is striking, unless that is harmless. While it still
    /// walks toward one, it looks for a better every other time.
    #[inline]
    fn wants_target(&self, mind: &Mind) -> bool {
        if matches!(mind.stage, Stage::Leashed | Stage::WindingUp) {
            return false;
        }
        let about_to_strike = mind.ready_at < self.tick + PERIOD;
        match self.units.find(mind.foe) {
            None => about_to_strike || mind.foe.some().is_none(),
            Some(_) if mind.ready_at < self.tick => self.tick.is_multiple_of(2 * PERIOD),
            Some(foe) => about_to_strike && self.stats(foe).harmlessness > 0,
        }
    }

    fn choose_target(&self, slot: usize, teams: u32, verb: Verb, mind: &Mind) -> Option<usize> {
        let stats = self.stats(slot);
        let baffled = mind.stage == Stage::Baffled && self.tick < mind.until;
        let stays = verb == Verb::Hold || stats.pace == Fx::ZERO || baffled;
        let reach = stats.radius + if stays { stats.range } else { stats.acquire };
        let quarry = Quarry { from: self.units.positions[slot], reach, teams, layers: stats.hits };
        let search = || {
            self.scratch.index.best_target(self.cache.workers.level(), &quarry, |target| {
                self.unit_sees(slot, target)
            })
        };
        (stats.automatic || verb == Verb::AttackMove && stats.hits != 0).then(search).flatten()
    }

    /// An unoccupied unit that is struck strikes back, and its idle neighbours come to help.
    pub(super) fn provoke(&mut self, victim: usize, attacker: usize) {
        const EARSHOT: Fx = Fx::from_int(6);
        let (identities, wills) = (&self.units.identities, &self.units.wills);
        let (team, verb) = (identities[victim].team, wills.tasks[victim].verb);
        if wills.minds[victim].foe.some().is_some()
            || [identities[attacker].team, PASSIVE_TEAM].contains(&team)
        {
            return;
        }
        self.strike_back(victim, attacker);
        if verb == Verb::Idle && self.units.wills.minds[victim].foe.some().is_some() {
            self.refresh_index();
            let is_friend = |world: &Self, slot: usize| {
                world.units.identities[slot].team == team
                    && world.units.wills.tasks[slot].verb == Verb::Idle
            };
            self.for_each(
                |world, near| {
                    near.extend(
                        world
                            .within(world.units.positions[victim], EARSHOT)
                            .filter(|&slot| is_friend(world, slot as usize)),
                    )
                },
                |world, friend| world.strike_back(friend, attacker),
            );
        }
    }

    fn strike_back(&mut self, slot: usize, attacker: usize) {
        let (stats, mind, verb) =
            (self.stats(slot), self.units.wills.minds[slot], self.units.wills.tasks[slot].verb);
        let free = mind.foe.some().is_none()
            && (mind.stage == Stage::Ready
                || mind.stage == Stage::Baffled && self.tick >= mind.until);
        let chases = verb.is_watchful() && verb != Verb::Hold && stats.pace > Fx::ZERO;
        if !(free && chases && stats.automatic && stats.can_hit(self.stats(attacker))) {
            return;
        }
        let (foe, here) = (self.units.id(attacker), self.units.positions[slot]);
        if verb == Verb::Idle && !mind.strayed {
            self.units.wills.tasks.edit(slot).post_at(here);
        }
        let mind = self.units.wills.minds.edit(slot);
        mind.engage(foe, verb);
        mind.vengeful = true;
        self.rouse(slot);
    }
}
