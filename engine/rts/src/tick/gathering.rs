//! Workers carry gold from mines and lumber from trees.

use std::sync::Arc;

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};

use crate::event::{Event, Refusal};
use crate::ids::Owner;
use crate::rules::Resource;
use crate::space::Site;
use crate::state::{Cargo, Life, Stage, Verb, World, raise};
use crate::time::ticks;

/// How far from its last tree a worker looks for the next, in cells.
const GROVE: i32 = 14;

impl Cargo {
    fn of(&mut self, resource: Resource) -> &mut u16 {
        match resource {
            Resource::Gold => &mut self.gold,
            Resource::Lumber => &mut self.lumber,
        }
    }
}

impl World {
    pub(super) fn is_open_mine(&self, slot: usize) -> bool {
        self.units.identities[slot].life == Life::Building && self.rules_of(slot).mine.is_some()
    }

    /// Decides a gatherer's next walk: back with a load, or out for one.
    pub(super) fn set_out_to_gather(&mut self, slot: usize) {
        let (task, cargo) = (self.units.wills.tasks[slot], self.units.cargo[slot]);
        let mind = self.units.wills.minds.edit(slot);
        mind.stage = Stage::Ready;
        mind.forget_course();
        let load = match task.verb {
            Verb::Mine | Verb::Deliver if cargo.gold > 0 => Some(Resource::Gold),
            Verb::Chop | Verb::Deliver if cargo.lumber > 0 => Some(Resource::Lumber),
            _ => None,
        };
        match (load, task.verb) {
            (Some(resource), _) => self.head_back(slot, resource),
            (None, Verb::Mine)
                if self.units.find(task.target).is_some_and(|mine| self.unit_sees(slot, mine)) => {}
            (None, Verb::Chop) => match self.next_tree(slot, Cell::of(task.to)) {
                Some(tree) => self.units.wills.tasks.edit(slot).post_at(tree.centre()),
                None => self.abandon(slot, Refusal::Unreachable),
            },
            _ => self.finish(slot),
        }
    }

    fn head_back(&mut self, slot: usize, resource: Resource) {
        let (owner, here) = (self.units.identities[slot].owner, self.units.positions[slot]);
        let accepts = |&building: &usize| {
            let identity = self.units.identities[building];
            identity.owner == owner
                && identity.life == Life::Building
                && self.rules_of(building).accepts.contains(&resource)
        };
        let buildings =
            self.buildings.iter().map(|(building, _)| building as usize).filter(accepts);
        let distance = |&building: &usize| {
            (
                !self.can_get_to(slot, self.site(building)),
                self.site(building).nearest(here, Fx::ZERO).distance(here),
            )
        };
        let Some(nearest) = buildings.min_by_key(distance) else {
            return self.abandon(slot, Refusal::NoDropOff);
        };
        self.units.wills.tasks.edit(slot).drop_off = self.units.id(nearest);
        self.units.wills.minds.edit(slot).stage = Stage::Returning;
    }

    fn can_get_to(&self, slot: usize, site: Site) -> bool {
        let stats = self.stats(slot);
        stats.flies || self.doorstep(self.units.positions[slot], stats.size, site) != site.centre
    }

    /// The standing tree nearest to `last` that this worker can get to; of equals, the nearest to the worker.
    fn next_tree(&self, slot: usize, last: Cell) -> Option<Cell> {
        let here = Cell::of(self.units.positions[slot]);
        let usable = |&cell: &Cell| {
            self.lumber_at(cell) > 0 && self.can_get_to(slot, Site::square(cell.centre(), Fx::HALF))
        };
        let ring = |radius: i32| Rect::around(last, 1).grown(radius).border().filter(usable);
        (0..=GROVE).find_map(|radius| ring(radius).min_by_key(|cell| cell.distance_squared(here)))
    }

    pub(super) fn arrive_to_gather(&mut self, slot: usize) {
        let (task, Some(gather)) =
            (self.units.wills.tasks[slot], self.rules_of(slot).gather.clone())
        else {
            return self.finish(slot);
        };
        if self.units.wills.minds[slot].stage == Stage::Returning {
            return self.deliver(slot);
        }
        if task.verb == Verb::Chop && self.lumber_at(Cell::of(task.to)) > 0 {
            return self.set_to_work(slot, self.tick + ticks(gather.lumber_time).max(1));
        }
        let (tick, until) = (self.tick, self.tick + ticks(gather.gold_time).max(1));
        match self.units.find(task.target).and_then(|mine| self.buildings.get_mut(mine as u32)) {
            Some(mine) if mine.busy_until > tick => {
                *self.units.wills.wakes.edit(slot) = mine.busy_until
            }
            Some(mine) => {
                mine.busy_until = until;
                self.set_to_work(slot, until);
            }
            None => self.set_out_to_gather(slot),
        }
    }

    /// A worker has dug or chopped long enough.
    pub(super) fn take_load(&mut self, slot: usize) {
        let (task, Some(gather)) =
            (self.units.wills.tasks[slot], self.rules_of(slot).gather.clone())
        else {
            return self.finish(slot);
        };
        let cargo = self.units.cargo[slot];
        if task.verb == Verb::Chop {
            let taken = self.chop(Cell::of(task.to), gather.lumber.saturating_sub(cargo.lumber));
            self.units.cargo.edit(slot).lumber += taken;
        } else if let Some(mine) = self.units.find(task.target) {
            let taken = self.dig(mine, gather.gold.saturating_sub(cargo.gold));
            self.units.cargo.edit(slot).gold += taken;
        }
        self.set_out_to_gather(slot);
    }

    fn dig(&mut self, mine: usize, most: u16) -> u16 {
        let Some(building) =
            self.buildings.get_mut(mine as u32).filter(|building| building.gold > 0)
        else {
            return 0;
        };
        let taken = building.gold.min(most.into());
        building.gold -= taken;
        if building.gold == 0 {
            self.doom(mine);
        }
        taken as u16
    }

    fn chop(&mut self, tree: Cell, most: u16) -> u16 {
        let (left, number) = (self.lumber_at(tree), self.cell_number(tree));
        let taken = left.min(most.into());
        if taken > 0 {
            *self.chopped.edit().entry(number).or_default() += taken;
            if taken == left {
                self.cache.ground.unblock(Rect::around(tree, 1));
                Arc::make_mut(&mut self.cache.opacity).clear(tree);
                self.reroute_through(Rect::around(tree, 1));
                self.disturb();
                self.report(Event::Felled { at: tree.centre() });
            }
        }
        taken as u16
    }

    fn deliver(&mut self, slot: usize) {
        let (task, owner, worker) =
            (self.units.wills.tasks[slot], self.units.identities[slot].owner, self.units.id(slot));
        for resource in [Resource::Gold, Resource::Lumber] {
            if !self
                .units
                .find(task.drop_off)
                .is_some_and(|building| self.rules_of(building).accepts.contains(&resource))
            {
                continue;
            }
            let amount = u32::from(std::mem::take(self.units.cargo.edit(slot).of(resource)));
            let player = self.player_mut(owner);
            let (stock, gathered) = match resource {
                Resource::Gold => (&mut player.gold, &mut player.tally.gold_gathered),
                Resource::Lumber => (&mut player.lumber, &mut player.tally.lumber_gathered),
            };
            raise(stock, amount);
            raise(gathered, amount);
            if let (Owner::Seat(seat), 1..) = (self.owner_at(owner), amount) {
                self.report(Event::Delivered { seat, worker, resource, amount });
            }
        }
        // Gathering never ends by itself, so a queued order starts after the next delivery.
        if task.queued { self.finish(slot) } else { self.set_out_to_gather(slot) }
    }
}
