//! Turns an order into each unit's task, and keeps the tasks that wait.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use crate::command::{MAX_QUEUED_ORDERS, Order, Target};
use crate::event::Refusal;
use crate::ids::UnitId;
use crate::rules::{AbilityType, Aim};
use crate::state::{Life, Mind, Stage, Task, Verb, World};

impl World {
    /// Gives an order to those in `slots` who can follow it. It is refused only if none can.
    ///
    /// The order of a `player` is checked against their fog; the game's own code sees everything.
    pub(crate) fn give_order(
        &mut self,
        slots: &[u32],
        order: Order,
        queue: bool,
        player: Option<u8>,
    ) -> Result<(), Refusal> {
        let order = player.map_or(Ok(order), |owner| self.as_known_to(owner, order))?;
        let mut refusal = None;
        let able = |world: &Self, able: &mut Vec<u32>| {
            for &slot in slots {
                match world.task_for(slot as usize, order, queue) {
                    Ok(_) => able.push(slot),
                    // A reason from a unit that could have done it says more than `Unable`.
                    Err(reason) if refusal.is_none_or(|first| first == Refusal::Unable) => {
                        refusal = Some(reason)
                    }
                    Err(_) => {}
                }
            }
        };
        let given = self.with_list(able, |world, able| world.hand_out(able, order, queue));
        given.ok_or(refusal.unwrap_or(Refusal::NothingSelected))
    }

    fn hand_out(&mut self, able: &[u32], order: Order, queue: bool) -> Option<()> {
        let task = self.task_for(*able.first()? as usize, order, queue).ok()?;
        if matches!(task.verb, Verb::Build | Verb::Cast | Verb::UseItem | Verb::PickUp | Verb::Drop)
        {
            let nearest = able
                .iter()
                .map(|&slot| slot as usize)
                .min_by_key(|&slot| self.units.positions[slot].distance(task.to))?;
            let task = self.task_for(nearest, order, queue).ok()?;
            if !queue && self.is_instant(nearest, &task) {
                return self.perform(nearest, &task).ok();
            }
            self.assign(nearest, task, queue);
        } else if task.verb.is_march() {
            self.march(able, task, queue);
        } else {
            let spread = if task.verb == Verb::Attack { self.spread_of(able) } else { Fx::ZERO };
            for &slot in able {
                self.assign(
                    slot as usize,
                    Task { spread, ..self.task_for(slot as usize, order, queue).ok()? },
                    queue,
                );
            }
        }
        Some(())
    }

    /// Whether a task is an ability or item that its user can aim at itself without breaking stride.
    fn is_instant(&self, slot: usize, task: &Task) -> bool {
        let ability = match task.verb {
            Verb::Cast => Ok(AbilityType(task.detail)),
            Verb::UseItem => self.item_ability(slot, task.detail.into()),
            _ => return false,
        };
        ability.is_ok_and(|ability| self.cache.rules.ability(ability).target == Aim::Caster)
            && self.status(slot).is_none_or(|status| status.stunned_until <= self.tick)
    }

    /// Refuses an order that names a unit which the player does not see. An order on a building
    /// that is remembered but gone is aimed at its place, so that no refusal gives that away.
    fn as_known_to(&self, owner: u8, order: Order) -> Result<Order, Refusal> {
        let (team, Some(id)) = (self.player(owner).team, order.target()) else { return Ok(order) };
        if self.units.find(id).is_some_and(|slot| self.team_knows(team, slot)) {
            return Ok(order);
        }
        let place = self.ruin_known_to(team, id).ok_or(Refusal::NotVisible)?.position;
        Ok(match order {
            Order::Attack(_) => Order::AttackMove(place),
            Order::Mine(_) | Order::Follow(_) => Order::Move(place),
            Order::Cast(ability, _) => Order::Cast(ability, Target::Point(place)),
            Order::UseItem(index, _) => Order::UseItem(index, Target::Point(place)),
            other => other,
        })
    }

    /// The task that this unit would get, if it can follow the order.
    fn task_for(&self, slot: usize, order: Order, queue: bool) -> Result<Task, Refusal> {
        if self.units.identities[slot].life == Life::Unfinished {
            return Err(Refusal::Unfinished);
        }
        if queue
            && self
                .queues
                .get(slot as u32)
                .is_some_and(|waiting| waiting.len() >= MAX_QUEUED_ORDERS)
        {
            return Err(Refusal::QueueFull);
        }
        let (unit, here) = (self.rules_of(slot), self.units.positions[slot]);
        let able = |able: bool| if able { Ok(()) } else { Err(Refusal::Unable) };
        let walks = able(unit.speed > Fx::ZERO);
        let to = |verb: Verb, to: Pos| Task {
            verb,
            to: self.on_map(to),
            place: self.on_map(to),
            ..Task::default()
        };
        let at = |verb: Verb, id: UnitId, fits: &dyn Fn(usize) -> bool| {
            let target = self
                .units
                .find(id)
                .filter(|&target| target != slot && fits(target))
                .ok_or(Refusal::WrongTarget)?;
            Ok(Task { target: id, ..to(verb, self.units.positions[target]) })
        };
        let (gold, lumber) =
            unit.gather.as_ref().map_or((0, 0), |gather| (gather.gold, gather.lumber));
        match order {
            Order::Stop => Ok(to(Verb::Idle, here)),
            Order::Hold => Ok(to(Verb::Hold, here)),
            Order::Move(point) => walks.map(|()| to(Verb::Move, point)),
            Order::AttackMove(point) => walks.map(|()| to(Verb::AttackMove, point)),
            Order::Patrol(point) => walks.map(|()| to(Verb::Patrol, point)),
            Order::Attack(id) => able(unit.attack.is_some())
                .and(at(Verb::Attack, id, &|it| self.stats(slot).can_hit(self.stats(it)))),
            Order::Follow(id) => walks.and(at(Verb::Follow, id, &|_| true)),
            Order::Mine(id) => able(gold > 0).and(at(Verb::Mine, id, &|it| self.is_open_mine(it))),
            Order::Chop(cell) => {
                able(lumber > 0).and(self.tree_at(cell)).map(|tree| to(Verb::Chop, tree))
            }
            Order::Deliver => {
                let laden = self.units.cargo[slot] != Default::default();
                able(laden || queue && unit.gather.is_some()).map(|()| to(Verb::Deliver, here))
            }
            Order::Build(kind, cell) => self
                .check_build(slot, kind, cell)
                .map(|site| Task { detail: kind.0, ..to(Verb::Build, site) }),
            Order::Construct(id) => {
                able(!unit.builds.is_empty())
                    .and(at(Verb::Construct, id, &|it| self.can_construct(slot, it)))
            }
            Order::Cast(ability, target) => {
                let (target, point) =
                    self.check_cast(slot, ability, self.rank_of(slot, ability)?, target, !queue)?;
                Ok(Task { target, detail: ability.0, ..to(Verb::Cast, point) })
            }
            Order::UseItem(index, target) => {
                let (target, point) = self.check_cast(
                    slot,
                    self.item_ability(slot, index.into())?,
                    0,
                    target,
                    !queue,
                )?;
                Ok(Task { target, detail: index.into(), ..to(Verb::UseItem, point) })
            }
            Order::PickUp(id) => self
                .check_pick_up(slot, id)
                .map(|point| Task { target: UnitId::from_bits(id.0), ..to(Verb::PickUp, point) }),
            Order::Drop(index, point) => self
                .item_in(slot, index.into())
                .map(|_| Task { detail: index.into(), ..to(Verb::Drop, point) }),
        }
    }

    /// The centre of a cell where the map has a tree. It may have been felled, unseen.
    fn tree_at(&self, cell: Cell) -> Result<Pos, Refusal> {
        let is_tree = self.cache.map.tile(cell.x, cell.y) == crate::map::Tile::Tree;
        if is_tree { Ok(cell.centre()) } else { Err(Refusal::WrongTarget) }
    }

    /// Starts a task, or with `queue`, puts it behind the unit's others.
    pub(super) fn assign(&mut self, slot: usize, task: Task, queue: bool) {
        let present = self.units.wills.tasks[slot];
        if queue && !matches!(present.verb, Verb::Idle | Verb::Hold) {
            let waiting = self.queues.entry(slot as u32);
            // A patrol's way back stays last, so that a new point joins the round before it.
            let joins_round = task.verb == Verb::Patrol && present.verb == Verb::Patrol;
            let place = waiting.len() - usize::from(joins_round && !waiting.is_empty());
            waiting.insert(place, Task { looped: joins_round, ..task });
            self.units.wills.tasks.edit(slot).queued = true;
        } else {
            if present.queued {
                self.queues.remove(slot as u32);
            }
            self.begin(slot, task);
        }
    }

    /// Ends a unit's task and starts its next. A finished leg of a patrol goes to the back of the
    /// queue, if only patrols wait.
    pub(super) fn finish(&mut self, slot: usize) {
        let (done, here) = (self.units.wills.tasks[slot], self.units.positions[slot]);
        let mut next = Task { to: here, place: here, ..Task::default() };
        if let Some(waiting) = self.queues.get_mut(slot as u32) {
            if done.verb == Verb::Patrol && waiting.iter().all(|task| task.verb == Verb::Patrol) {
                waiting.push(done);
            }
            if !waiting.is_empty() {
                next = waiting.remove(0);
            }
            if waiting.is_empty() {
                self.queues.remove(slot as u32);
            }
        }
        self.begin(slot, next);
    }

    /// Ends a task that cannot be done, and tells the player why.
    pub(super) fn abandon(&mut self, slot: usize, reason: Refusal) {
        self.refuse(self.units.identities[slot].owner, reason);
        self.finish(slot);
    }

    pub(super) fn begin(&mut self, slot: usize, mut task: Task) {
        let here = self.units.positions[slot];
        if task.verb == Verb::Patrol && !task.looped {
            task.looped = true;
            let to = self.on_map(here + (task.to - task.place));
            let waiting = self.queues.entry(slot as u32);
            let round = waiting
                .iter_mut()
                .take_while(|next| next.verb == Verb::Patrol)
                .map(|next| next.looped = true)
                .count();
            if round == waiting.len() {
                waiting.push(Task { to, place: here, ..task });
            }
        }
        task.queued = self.queues.get(slot as u32).is_some();
        if matches!(task.verb, Verb::Idle | Verb::Hold) && task.queued {
            *self.units.wills.tasks.edit(slot) = task;
            return self.finish(slot);
        }
        // A target that hid while this order waited is sought where it was when the order was given.
        if matches!(task.verb, Verb::Attack | Verb::Follow)
            && self.units.find(task.target).is_some_and(|target| !self.unit_sees(slot, target))
        {
            *self.units.wills.tasks.edit(slot) = task;
            return self.seek(slot, &task, task.to);
        }
        let wills = &mut self.units.wills;
        let old = wills.minds[slot];
        let foe = if task.verb == Verb::Attack { task.target } else { UnitId::NONE };
        // Ordering the attack that is under way does not start its blow again.
        let (stage, until) = if old.stage == Stage::WindingUp && old.foe == foe {
            (old.stage, old.until)
        } else {
            (Stage::Ready, 0)
        };
        *wills.minds.edit(slot) =
            Mind { foe, stage, until, ready_at: old.ready_at, ..Mind::default() };
        *wills.tasks.edit(slot) = task;
        *wills.wakes.edit(slot) = self.tick;
        if matches!(task.verb, Verb::Mine | Verb::Chop | Verb::Deliver) {
            self.set_out_to_gather(slot);
        }
    }

    /// Makes a unit think at the next chance.
    pub(super) fn rouse(&mut self, slot: usize) {
        *self.units.wills.wakes.edit(slot) = self.tick;
    }
}

impl Order {
    /// The unit that the order names, if any.
    fn target(self) -> Option<UnitId> {
        use Target::Unit;
        match self {
            Self::Attack(id) | Self::Follow(id) | Self::Mine(id) | Self::Construct(id) => Some(id),
            Self::Cast(_, Unit(id)) | Self::UseItem(_, Unit(id)) => Some(id),
            _ => None,
        }
    }
}
