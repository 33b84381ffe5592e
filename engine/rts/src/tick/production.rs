//! Buildings train units and do research. A job is paid for, and takes its supply, when it is queued.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use crate::command::{MAX_QUEUED_JOBS, Order, Target};
use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::rules::{Mention, ResearchType, UnitType};
use crate::state::{Counted, Job, Life, World, raise};
use crate::time::{SECOND, ticks};

impl World {
    /// Whether an owner has the prerequisites, room and means for one more of this type.
    pub(crate) fn check_unit_order(&self, owner: u8, kind: UnitType) -> Result<(), Refusal> {
        let unit = self.cache.rules.unit(kind);
        self.check_prerequisites(owner, &unit.requires, &unit.requires_research)?;
        if unit.limit > 0 && self.heads(owner, kind).1 >= i64::from(unit.limit) {
            return Err(Refusal::LimitReached);
        }
        self.player(owner).afford(unit.gold, unit.lumber)?;
        let (used, limit) = self.supply(owner);
        if unit.supply > 0 && used + u64::from(unit.supply) > limit {
            Err(Refusal::NotEnoughSupply)
        } else {
            Ok(())
        }
    }

    /// Whether an owner may start this research.
    pub(crate) fn check_research(&self, owner: u8, research: ResearchType) -> Result<(), Refusal> {
        let rules = self.cache.rules.research(research);
        let is_own = |slot: u32| self.units.identities[slot as usize].owner == owner;
        let queued = self.buildings.iter().any(|(slot, building)| {
            is_own(slot) && building.queue.contains(&Job::Research(research))
        });
        if queued || self.player(owner).researched.contains(&research) {
            return Err(Refusal::LimitReached);
        }
        self.check_prerequisites(owner, &rules.requires, &rules.requires_research)?;
        self.player(owner).afford(rules.gold, rules.lumber)
    }

    fn check_prerequisites(
        &self,
        owner: u8,
        units: &[Mention<UnitType>],
        research: &[Mention<ResearchType>],
    ) -> Result<(), Refusal> {
        let met = units.iter().all(|unit| self.heads(owner, unit.id()).0 > 0)
            && research
                .iter()
                .all(|research| self.player(owner).researched.contains(&research.id()));
        if met { Ok(()) } else { Err(Refusal::MissingPrerequisite) }
    }

    /// How many of a type an owner has finished, and how many with those on order.
    pub(crate) fn heads(&self, owner: u8, kind: UnitType) -> (i64, i64) {
        let heads = self.cache.heads[usize::from(owner) * self.cache.kinds + usize::from(kind.0)];
        (heads.finished.into(), heads.ordered.into())
    }

    /// The supply that an owner uses, and may use.
    pub(crate) fn supply(&self, owner: u8) -> (u64, u64) {
        let census = self.cache.census[usize::from(owner)];
        (
            census.supply_used as u64,
            census.supply_provided.min(self.cache.rules.game().supply_limit.into()) as u64,
        )
    }

    pub(super) fn train(&mut self, building: usize, kind: UnitType) -> Result<(), Refusal> {
        self.check_queue(
            building,
            self.rules_of(building).trains.iter().any(|it| it.id() == kind),
        )?;
        self.check_unit_order(self.units.identities[building].owner, kind)?;
        self.enqueue(building, Job::Train(kind))
    }

    pub(super) fn research(
        &mut self,
        building: usize,
        research: ResearchType,
    ) -> Result<(), Refusal> {
        self.check_queue(
            building,
            self.rules_of(building).researches.iter().any(|it| it.id() == research),
        )?;
        self.check_research(self.units.identities[building].owner, research)?;
        self.enqueue(building, Job::Research(research))
    }

    fn check_queue(&self, building: usize, offered: bool) -> Result<(), Refusal> {
        match self.buildings.get(building as u32).filter(|_| offered) {
            None => Err(Refusal::Unable),
            Some(_) if self.units.identities[building].life == Life::Unfinished => {
                Err(Refusal::Unfinished)
            }
            Some(building) if building.queue.len() >= MAX_QUEUED_JOBS => Err(Refusal::QueueFull),
            Some(_) => Ok(()),
        }
    }

    /// A job's gold, lumber and ticks.
    pub(crate) fn price_of(&self, job: Job) -> (u32, u32, u32) {
        let rules = &self.cache.rules;
        let (gold, lumber, time) = match job {
            Job::Train(kind) => {
                (rules.unit(kind).gold, rules.unit(kind).lumber, rules.unit(kind).time)
            }
            Job::Research(it) => {
                (rules.research(it).gold, rules.research(it).lumber, rules.research(it).time)
            }
        };
        (gold, lumber, ticks(time))
    }

    fn enqueue(&mut self, slot: usize, job: Job) -> Result<(), Refusal> {
        let (owner, (gold, lumber, time)) = (self.units.identities[slot].owner, self.price_of(job));
        self.player_mut(owner).pay(gold, lumber)?;
        if let Job::Train(kind) = job {
            self.count(owner, kind, Counted::Queued, 1);
        }
        let building = self.buildings.entry(slot as u32);
        if building.queue.is_empty() {
            building.done_at = self.tick + time;
        }
        building.queue.push(job);
        Ok(())
    }

    /// Takes a job out of a queue, and starts the next if it was the first.
    fn dequeue(&mut self, slot: usize, index: usize) -> Option<Job> {
        let queue = &mut self
            .buildings
            .get_mut(slot as u32)
            .filter(|building| index < building.queue.len())?
            .queue;
        let (job, next) = (queue.remove(index), queue.first().copied());
        if index == 0 {
            self.buildings.entry(slot as u32).done_at =
                next.map_or(0, |next| self.tick + self.price_of(next).2);
        }
        if let Job::Train(kind) = job {
            self.count(self.units.identities[slot].owner, kind, Counted::Queued, -1);
        }
        Some(job)
    }

    pub(super) fn cancel_job(&mut self, building: usize, index: usize) -> Result<(), Refusal> {
        let job = self.dequeue(building, index).ok_or(Refusal::WrongTarget)?;
        let (gold, lumber, _) = self.price_of(job);
        self.player_mut(self.units.identities[building].owner).refund(gold, lumber);
        Ok(())
    }

    pub(super) fn set_rally(&mut self, building: usize, target: Target) -> Result<(), Refusal> {
        if self.rules_of(building).trains.is_empty() {
            return Err(Refusal::Unable);
        }
        if let Target::Unit(id) = target {
            self.rally_on(building, id).ok_or(Refusal::NotVisible)?;
        }
        self.buildings.entry(building as u32).rally = target;
        Ok(())
    }

    /// The slot and place of a rally's target. A building that is gone unseen still has its place.
    fn rally_on(&self, building: usize, id: UnitId) -> Option<(Option<usize>, Pos)> {
        let team = self.units.identities[building].team;
        let target = self.units.find(id).filter(|&it| self.unit_sees(building, it));
        let ruin = || self.ruin_known_to(team, id).map(|ruin| (None, ruin.position));
        target.map(|it| (Some(it), self.units.positions[it])).or_else(ruin)
    }

    pub(super) fn produce(&mut self) {
        let tick = self.tick;
        self.for_each(
            |world, due| {
                due.extend(
                    world
                        .buildings
                        .iter()
                        .filter(|(_, it)| !it.queue.is_empty() && it.done_at <= tick)
                        .map(|(slot, _)| slot),
                )
            },
            |world, building| match world.buildings.get(building as u32).map(|it| it.queue[0]) {
                Some(Job::Train(kind)) => world.turn_out(building, kind),
                Some(Job::Research(research)) => world.complete_research(building, research),
                None => {}
            },
        );
    }

    fn turn_out(&mut self, building: usize, kind: UnitType) {
        let (owner, rally) =
            (self.units.identities[building].owner, self.buildings.entry(building as u32).rally);
        let rally = match rally {
            Target::Point(point) => Some((None, point)),
            Target::Unit(id) => self.rally_on(building, id),
            Target::None => None,
        };
        let toward = rally.map_or(self.cache.map.bounds().centre(), |(_, point)| point);
        let door = self
            .site(building)
            .nearest(toward, self.plain_stats(owner, kind).radius + Fx::ratio(1, 8));
        let Some(&slot) = self.add_units(owner, kind, door, 1).first() else {
            // There is no room in the world; the unit waits inside.
            self.buildings.entry(building as u32).done_at = self.tick + SECOND;
            return;
        };
        self.dequeue(building, 0);
        raise(&mut self.player_mut(owner).tally.trained, 1_u8);
        if let Owner::Seat(seat) = self.owner_at(owner) {
            let (unit, at) = (self.units.id(slot as usize), self.units.positions[slot as usize]);
            self.report(Event::Trained { seat, unit, kind, at });
        }
        if let Some((target, point)) = rally {
            self.send_to_rally(slot, target, point);
        }
    }

    /// Gives the first of the orders that suit the rally point which the unit can follow.
    fn send_to_rally(&mut self, slot: u32, target: Option<usize>, point: Pos) {
        let leader = target.filter(|&target| !self.units.identities[target].is_building());
        let orders = [
            target.map(|target| Order::Mine(self.units.id(target))),
            target.map(|target| Order::Construct(self.units.id(target))),
            leader.map(|leader| Order::Follow(self.units.id(leader))),
            Some(Order::Chop(Cell::of(point))),
            Some(Order::Move(point)),
        ];
        for order in orders.into_iter().flatten() {
            if self.give_order(&[slot], order, false, None).is_ok() {
                return;
            }
        }
    }

    fn complete_research(&mut self, building: usize, research: ResearchType) {
        let owner = self.units.identities[building].owner;
        self.dequeue(building, 0);
        self.add_research(owner, research);
    }
}
