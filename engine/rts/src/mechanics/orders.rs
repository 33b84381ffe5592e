//! Turns an order for a group into a task for each unit that can follow it.

use tercio_core::{Fx, Pos};

use super::on_foot::nearest_by_walk;
use super::{Battlefield, OnFoot, Spell, Tasks, construction, formation, jobs, transport};
use crate::command::{MAX_QUEUED_ORDERS, Order, Target};
use crate::event::Refusal;
use crate::ids::{ItemId, UnitId};
use crate::map::Tile;
use crate::rules::Resource;
use crate::space::Shape;
use crate::state::{Cargo, GhostBuilding, Identity, Loot, Players, SlotState, Task, TaskKind};

/// Checks orders and hands them out.
pub(crate) struct Orders<'a> {
    pub tasks: Tasks<'a>,
    pub players: &'a Players,
    pub loot: &'a Loot,
}

/// An ability or item that a unit aims at itself. It acts at once and ends no other task, so
/// whoever gave the order must pass it to [`cast_at_once`](super::effects::casting::cast_at_once).
pub(crate) struct InstantCast {
    pub caster: usize,
    pub task: Task,
}

impl Orders<'_> {
    /// Gives an order to those in `slots` who can follow it. It is refused only if none can.
    pub fn give(
        &mut self,
        slots: &[usize],
        order: Order,
        queue: bool,
    ) -> Result<Option<InstantCast>, Refusal> {
        let (mut able, mut refusal) = (Vec::new(), None);
        for &slot in slots {
            match self.task_for(slot, order, queue) {
                Ok(_) => able.push(slot),
                // A reason from a unit that could have done it says more than `Unable`.
                Err(reason) if refusal.is_none_or(|first| first == Refusal::Unable) => {
                    refusal = Some(reason)
                }
                Err(_) => {}
            }
        }
        self.hand_out(&able, order, queue).map_err(|_| refusal.unwrap_or(Refusal::NothingSelected))
    }

    fn hand_out(
        &mut self,
        able: &[usize],
        order: Order,
        queue: bool,
    ) -> Result<Option<InstantCast>, Refusal> {
        use TaskKind::{Attack, Build, Cast, Drop, PickUp, UseItem};
        let units = self.tasks.field.units;
        let first = *able.first().ok_or(Refusal::NothingSelected)?;
        let task = self.task_for(first, order, queue)?;
        let rules = &self.tasks.field.setup.rules;
        let is_teamwork = matches!(order, Order::Cast(it, _) if rules.ability(it).repeats);
        if matches!(task.kind, Build | Cast | UseItem | PickUp | Drop) && !is_teamwork {
            let nearest = self.pick_one(able, &task).unwrap_or(first);
            let task = self.task_for(nearest, order, queue)?;
            if !queue && self.is_instant(nearest, &task) {
                return Ok(Some(InstantCast { caster: nearest, task }));
            }
            self.tasks.assign(nearest, task, queue);
        } else if task.kind.is_march() {
            formation::march(&mut self.tasks, able, task, queue);
        } else {
            let spread =
                if task.kind == Attack { formation::spread_of(units, able) } else { Fx::ZERO };
            for &slot in able {
                let task = self.task_for(slot, order, queue)?;
                self.tasks.assign(slot, Task { spread, ..task }, queue);
            }
        }
        Ok(None)
    }

    /// Of the units that can do a task, the one with the shortest walk to it. One that is already
    /// building, or busy with a task of this kind, is taken only if all are.
    fn pick_one(&self, able: &[usize], task: &Task) -> Option<usize> {
        let Tasks { field, control, .. } = &self.tasks;
        let distance = |slot: usize| field.units.positions[slot].distance(task.to);
        if field.setup.is_v1() {
            return able.iter().copied().min_by_key(|&slot| distance(slot));
        }
        let load = |slot: usize| {
            let all = std::iter::once(&control.tasks[slot]).chain(control.queue(slot));
            let is_work =
                |kind| matches!(kind, TaskKind::Build | TaskKind::Construct) || kind == task.kind;
            all.filter(|it| is_work(it.kind)).count()
        };
        let least = able.iter().map(|&slot| load(slot)).min()?;
        let can_get_there = |slot| {
            field.units.stats(slot).flies
                || OnFoot::of(*field, slot)
                    .can_reach(field.units.positions[slot], Shape::point(task.to))
        };
        let is_any_able = able.iter().any(|&slot| load(slot) == least && can_get_there(slot));
        let free = able
            .iter()
            .filter(|&&slot| load(slot) == least && (!is_any_able || can_get_there(slot)));
        let walk = |slot| field.walk_to(slot, Shape::point(task.to));
        nearest_by_walk(free.map(|&slot| (distance(slot), slot)), walk)
    }

    fn is_instant(&self, slot: usize, task: &Task) -> bool {
        let field = self.tasks.field;
        let (rules, units) = (&field.setup.rules, field.units);
        Spell::of_task(rules, units, slot, task).is_ok_and(Spell::is_instant)
            && units.status(slot).is_none_or(|status| !status.is_stunned(field.tick))
    }

    /// Applies a player's fog to an order, and refuses one that names a unit out of sight. A
    /// building that is remembered but gone is as good a target as one that stands.
    pub fn apply_fog(&self, owner: u8, order: Order) -> Result<Order, Refusal> {
        let (field, team) = (self.tasks.field, self.players[owner].team);
        let Some(id) = named_unit(order) else { return Ok(order) };
        let known = field.units.find(id).filter(|&slot| field.team_knows(team, slot));
        let is_hidden_building = |&slot: &usize| {
            let (identity, cells) = (field.units.identity(slot), field.units.shape(slot).cells());
            identity.is_building()
                && identity.team != team
                && field.vision.teams_seeing(&field.setup.map, cells) >> team & 1 == 0
        };
        let place = match known {
            Some(slot)
                if matches!(order, Order::Cast(..) | Order::UseItem(..))
                    && is_hidden_building(&slot) =>
            {
                field.units.positions[slot]
            }
            Some(_) => return Ok(order),
            None => field.vision.ghost(field.setup, team, id).ok_or(Refusal::NotVisible)?.position,
        };
        Ok(match order {
            Order::Attack(_) if field.setup.is_v1() => Order::AttackMove(place),
            Order::Mine(_) | Order::Follow(_) if field.setup.is_v1() => Order::Move(place),
            Order::Cast(ability, _) => Order::Cast(ability, Target::Point(place)),
            Order::UseItem(index, _) => Order::UseItem(index, Target::Point(place)),
            other => other,
        })
    }

    /// The task that this unit would get, if it can follow the order.
    fn task_for(&self, slot: usize, order: Order, queue: bool) -> Result<Task, Refusal> {
        let field = self.tasks.field;
        let (setup, units) = (field.setup, field.units);
        let (identity, unit, here) =
            (units.identity(slot), field.rules_of(slot), units.positions[slot]);
        if identity.state == SlotState::Unfinished {
            return Err(Refusal::Unfinished);
        }
        if identity.state == SlotState::Aboard {
            return Err(Refusal::Unable);
        }
        if queue && self.tasks.control.queue(slot).len() >= MAX_QUEUED_ORDERS {
            return Err(Refusal::QueueFull);
        }
        let require = |is_able: bool| is_able.then_some(()).ok_or(Refusal::Unable);
        let at = |kind, point| Task::at(kind, setup.clamp_to_map(point));
        let on = |kind, id: UnitId, suits: &dyn Fn(Identity) -> bool| {
            let found = identify(field, slot, id).filter(|&(target, _)| suits(target));
            Ok(Task { target: id, ..at(kind, found.ok_or(Refusal::WrongTarget)?.1) })
        };
        let cast = |kind, detail, aim| {
            let task = Task { kind, detail, ..Task::default() };
            let spell = Spell::of_task(&setup.rules, units, slot, &task)?;
            let (target, point) = spell.check_aim(field, self.loot, slot, aim)?;
            if !queue {
                spell.check_order(field, self.players, slot, kind)?;
            }
            Ok(Task { target, detail, ..at(kind, point) })
        };
        let walks = require(unit.speed > Fx::ZERO);
        let gathers = |resource| unit.load_of(resource).is_some();
        match order {
            Order::Stop => Ok(at(TaskKind::Idle, here)),
            Order::Hold => Ok(at(TaskKind::Hold, here)),
            Order::Move(point) => walks.map(|()| at(TaskKind::Move, point)),
            Order::AttackMove(point) => walks.map(|()| at(TaskKind::AttackMove, point)),
            Order::Patrol(point) => walks.map(|()| at(TaskKind::Patrol, point)),
            Order::Attack(id) => {
                require(unit.attack.is_some())?;
                on(TaskKind::Attack, id, &|it| {
                    units.stats(slot).can_hit(units.base_stats(it.owner, it.kind()))
                })
            }
            Order::Follow(id) => walks.and(on(TaskKind::Follow, id, &|_| true)),
            Order::Mine(id) => {
                require(setup.rules.resources().any(|it| it != Resource::Lumber && gathers(it)))?;
                let is_mine = |it: Identity| {
                    setup.rules.unit(it.kind()).mine.as_ref().is_some_and(|it| gathers(it.yields()))
                };
                on(TaskKind::Mine, id, &|it| it.state == SlotState::Building && is_mine(it))
            }
            Order::Chop(cell) => {
                require(gathers(Resource::Lumber))?;
                // The map is asked and not the terrain, since the tree may have fallen unseen.
                let is_tree = setup.map.tile(cell.x, cell.y) == Tile::Tree;
                is_tree.then(|| at(TaskKind::Chop, cell.centre())).ok_or(Refusal::WrongTarget)
            }
            Order::Deliver => {
                require(units.cargo[slot] != Cargo::default() || queue && unit.gather.is_some())?;
                Ok(at(TaskKind::Deliver, here))
            }
            Order::Build(kind, cell) => {
                require(unit.builds.iter().any(|it| it.id() == kind))?;
                jobs::check_unit(&setup.rules, self.players, units, identity.owner, kind)?;
                let site = construction::check_site(field, identity.team, kind, cell)?;
                Ok(Task { detail: kind.0, ..at(TaskKind::Build, site.centre()) })
            }
            Order::Construct(id) => {
                require(!unit.builds.is_empty())?;
                let suits = |it| construction::can_construct(&setup.rules, units, slot, it);
                on(TaskKind::Construct, id, &|_| units.find(id).is_some_and(suits))
            }
            Order::Cast(ability, aim) => cast(TaskKind::Cast, ability.0, aim),
            Order::UseItem(index, aim) => cast(TaskKind::UseItem, index.into(), aim),
            Order::PickUp(id) => {
                let point = self.check_pick_up(slot, id)?;
                Ok(Task { target: UnitId::from_bits(id.0), ..at(TaskKind::PickUp, point) })
            }
            Order::Drop(index, point) => {
                units.hero(slot).ok_or(Refusal::Unable)?.item(index.into())?;
                Ok(Task { detail: index.into(), ..at(TaskKind::Drop, point) })
            }
            Order::Board(id) => {
                let carrier = walks.and(units.find(id).ok_or(Refusal::WrongTarget))?;
                transport::check_boarding(&setup.rules, units, slot, carrier)?;
                on(TaskKind::Board, id, &|_| true)
            }
            Order::Unload(point) => {
                require(
                    unit.transport.is_some()
                        && (queue || !transport::passengers(units, slot).is_empty()),
                )?;
                Ok(at(TaskKind::Unload, point))
            }
        }
    }

    /// Where an item lies, if the hero sees it and has room for it.
    fn check_pick_up(&self, slot: usize, id: ItemId) -> Result<Pos, Refusal> {
        let field = self.tasks.field;
        field.units.hero(slot).ok_or(Refusal::Unable)?.free_item_index()?;
        let team = field.units.identity(slot).team;
        let is_seen = |&point: &Pos| field.vision.team_sees(&field.setup.map, team, point);
        self.loot.find(id).map(|item| item.position).filter(is_seen).ok_or(Refusal::NotVisible)
    }
}

/// What another unit or a remembered building is, and where it stands.
fn identify(field: Battlefield<'_>, viewer: usize, id: UnitId) -> Option<(Identity, Pos)> {
    if let Some(slot) = field.units.find(id).filter(|_| field.ghost(viewer, id).is_none()) {
        return (slot != viewer).then(|| (field.units.identity(slot), field.units.positions[slot]));
    }
    let &GhostBuilding { kind, owner, position, .. } = field.ghost(viewer, id)?;
    Some((
        Identity { kind: kind.0, owner, state: SlotState::Building, ..Identity::default() },
        position,
    ))
}

fn named_unit(order: Order) -> Option<UnitId> {
    match order {
        Order::Attack(id)
        | Order::Follow(id)
        | Order::Mine(id)
        | Order::Construct(id)
        | Order::Board(id) => Some(id),
        Order::Cast(_, Target::Unit(id)) | Order::UseItem(_, Target::Unit(id)) => Some(id),
        _ => None,
    }
}
