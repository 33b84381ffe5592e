//! Removes the dead, and pays those who killed them.

use crate::event::Event;
use crate::extension::Extension;
use crate::ids::UnitId;
use crate::state::{Counted, Death, Life, Row, Ruin, World, raise};

impl World {
    /// Marks a unit to die this tick, with nobody to credit.
    pub(crate) fn doom(&mut self, slot: usize) {
        if std::mem::take(self.units.health.edit(slot)) > 0 {
            let death = Death::new(self, slot, None, None);
            self.scratch.dying.push(death);
        }
    }

    /// All who died are settled before any is removed, so that the game's own code can look at them.
    pub(crate) fn reap(&mut self, extension: &mut impl Extension) {
        let mut next = 0;
        while let Some(mut death) = self.scratch.dying.get(next).copied() {
            extension.on_death(self, &mut death);
            self.settle(self.scratch.dying[next].unit().slot(), &death);
            next += 1;
        }
        while let Some(death) = self.scratch.dying.pop() {
            self.remove(death.unit().slot());
        }
    }

    fn settle(&mut self, slot: usize, death: &Death) {
        let (identity, at) = (self.units.identities[slot], self.units.positions[slot]);
        let killer = death.credit().and_then(|owner| self.index_of(owner));
        if killer.is_some() {
            raise(&mut self.player_mut(identity.owner).tally.losses, 1_u8);
        }
        if let Some(killer) = killer.filter(|&killer| self.player(killer).team != identity.team) {
            let (bounty, experience) = (self.rules_of(slot).bounty, self.rules_of(slot).experience);
            let player = self.player_mut(killer);
            raise(&mut player.tally.kills, 1_u8);
            player.grant(bounty, 0);
            self.share_experience(self.player(killer).team, at, experience);
            self.drop_loot(slot);
        }
        self.report(Event::Died {
            unit: death.unit(),
            kind: identity.kind(),
            owner: death.owner(),
            at,
            killer: death.credit(),
        });
    }

    fn remove(&mut self, slot: usize) {
        let (identity, cargo, key) =
            (self.units.identities[slot], self.units.cargo[slot], slot as u32);
        if identity.is_building() {
            self.raze(slot);
        }
        if let Some(hero) = self.heroes.remove(key) {
            self.player_mut(identity.owner).fallen.push((identity.kind(), hero));
        }
        if cargo != Default::default() {
            let tally = &mut self.player_mut(identity.owner).tally;
            raise(&mut tally.gold_dropped, cargo.gold);
            raise(&mut tally.lumber_dropped, cargo.lumber);
        }
        self.statuses.remove(key);
        self.queues.remove(key);
        let stage =
            if identity.life == Life::Unfinished { Counted::Unfinished } else { Counted::Finished };
        self.count(identity.owner, identity.kind(), stage, -1);
        self.units.put(slot, Row::free(UnitId::generation_after(identity.generation)));
        self.cache.living -= 1;
        self.cache.first_free = self.cache.first_free.min(slot);
        self.disturb();
    }

    /// Refunds a building's queue and frees its cells. Teams that cannot see it go on remembering it.
    fn raze(&mut self, slot: usize) {
        while self.cancel_job(slot, 0).is_ok() {}
        let (identity, footprint) = (self.units.identities[slot], self.footprint(slot));
        let known_by = self.buildings.remove(slot as u32).map_or(0, |building| building.known_by);
        let known_by = known_by & self.teams_blind_to(footprint) & !(1 << identity.team);
        if known_by != 0 {
            let (id, position) = (self.units.id(slot), self.units.positions[slot]);
            self.ruins.edit().push(Ruin {
                id,
                kind: identity.kind(),
                owner: identity.owner,
                position,
                known_by,
            });
        }
        self.cache.ground.unblock(footprint);
        self.reroute_through(footprint);
    }
}
