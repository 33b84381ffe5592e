//! One unit or building, as a view shows it.

use tercio_core::{Angle, Fx, Pos};
use tercio_nav::{Cell, Rect};

use super::View;
use crate::command::{Order, Target};
use crate::ids::{Owner, UnitId};
use crate::rules::limits::ITEM_SLOTS;
use crate::rules::{AbilityType, ItemType, Resource, Stats, UnitRules, UnitType};
use crate::setup::Role;
use crate::state::{AiMode, Building, Hero, Job, SlotState, Task, TaskKind, Units, stats};

/// A unit or building in sight. Orders, queues and rally points read as empty to other teams.
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    pub(super) view: View<'a>,
    pub(super) slot: usize,
}

/// A hero's growth and inventory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeroView {
    /// From 1.
    pub level: u16,
    /// All that it has earned.
    pub experience: u32,
    /// Ranks that it has yet to learn; 0 to another team.
    pub skill_points: u16,
    items: [Option<ItemType>; ITEM_SLOTS],
}

impl HeroView {
    /// Its inventory, slot by slot.
    pub fn items(&self) -> &[Option<ItemType>] {
        &self.items
    }
}

/// One of a unit's abilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityView {
    /// Which.
    pub ability: AbilityType,
    /// From 1; 0 if a hero has not learnt it.
    pub rank: u8,
    /// Ticks until it has cooled down.
    pub cooldown: u32,
    /// Whether a hero can learn its next rank now.
    pub can_learn: bool,
}

impl<'a> UnitView<'a> {
    fn units(&self) -> &'a Units {
        &self.view.world.state.units
    }

    fn knows_secrets(&self) -> bool {
        self.view.knows_secrets_of(self.units().identity(self.slot).team)
    }

    fn building(&self) -> Option<&'a Building> {
        self.units().building(self.slot)
    }

    /// What names it in a command.
    pub fn id(&self) -> UnitId {
        self.units().id(self.slot)
    }

    /// Its type.
    pub fn kind(&self) -> UnitType {
        self.units().identity(self.slot).kind()
    }

    /// The rules of its type.
    pub fn rules(&self) -> &'a UnitRules {
        self.view.world.field().rules_of(self.slot)
    }

    /// Its numbers as they are now.
    pub fn stats(&self) -> &'a Stats {
        self.units().stats(self.slot)
    }

    /// Whose it is.
    pub fn owner(&self) -> Owner {
        self.view.world.setup.owner(self.units().identity(self.slot).owner)
    }

    /// Its centre.
    pub fn position(&self) -> Pos {
        self.units().positions[self.slot]
    }

    /// Its centre a tick ago, to draw it between ticks. Just after a clone or restore, its centre
    /// now.
    pub fn previous_position(&self) -> Pos {
        self.position() - self.view.world.scratch.crowd.last_step(self.slot)
    }

    /// The way it faces.
    pub fn facing(&self) -> Angle {
        self.view.world.state.control.bodies[self.slot].heading().angle()
    }

    /// Health now.
    pub fn health(&self) -> i32 {
        self.units().health(self.slot)
    }

    /// Mana now.
    pub fn mana(&self) -> i32 {
        self.units().status(self.slot).map_or(0, |status| status.mana)
    }

    /// Whether it is trying to walk.
    pub fn is_walking(&self) -> bool {
        self.view.world.state.control.bodies[self.slot].stance().is_moving()
    }

    /// Whether it is digging, chopping or constructing.
    pub fn is_working(&self) -> bool {
        self.view.world.state.control.ai[self.slot].mode == AiMode::Working
    }

    /// Whether it has started an attack and has not yet struck or shot.
    pub fn is_winding_up(&self) -> bool {
        self.view.world.state.control.ai[self.slot].mode == AiMode::WindingUp
    }

    /// Whether it is stunned.
    pub fn is_stunned(&self) -> bool {
        self.units().status(self.slot).is_some_and(|status| status.is_stunned(self.view.tick()))
    }

    /// The abilities whose modifiers and auras act on it.
    pub fn buffs(&self) -> impl Iterator<Item = AbilityType> + use<'a> {
        self.units()
            .status(self.slot)
            .into_iter()
            .flat_map(|status| status.buffs())
            .map(|buff| buff.ability)
    }

    /// Whether it has no order and no foe. False for other teams' units.
    pub fn is_idle(&self) -> bool {
        let control = &self.view.world.state.control;
        self.knows_secrets()
            && control.tasks[self.slot].kind == TaskKind::Idle
            && self.foe().is_none()
            && !control.ai[self.slot].left_post
    }

    /// Whom it is fighting, unless that one is hidden from this view.
    pub fn foe(&self) -> Option<UnitId> {
        let (world, foe) = (self.view.world, self.view.world.state.control.ai[self.slot].foe);
        let is_known = || match world.setup.role {
            Role::Simulation if self.view.seat().is_none() || world.setup.is_v1() => {
                self.units().find(foe).is_some()
            }
            Role::Simulation => world.field().sighting(self.slot, foe).is_some(),
            Role::Puppet => foe != UnitId::NONE,
        };
        (self.knows_secrets() && is_known()).then_some(foe)
    }

    /// Its present order.
    pub fn order(&self) -> Option<Order> {
        self.orders().next()
    }

    /// Its present order, then those that wait.
    pub fn orders(&self) -> impl Iterator<Item = Order> + use<'a> {
        let world = self.view.world;
        let waiting = world.state.control.queue(self.slot);
        let tasks = std::iter::once(&world.state.control.tasks[self.slot]).chain(waiting);
        tasks.take(if self.knows_secrets() { usize::MAX } else { 0 }).filter_map(order_of)
    }

    /// How much of a resource it carries.
    pub fn carried(&self, resource: Resource) -> u32 {
        let cargo = self.units().cargo[self.slot];
        u32::from(if resource == Resource::Gold { cargo.gold } else { cargo.lumber })
    }

    /// Its growth and inventory, if it is a hero.
    pub fn hero(&self) -> Option<HeroView> {
        let (rules, hero) = (self.view.rules(), self.units().hero(self.slot)?);
        Some(HeroView {
            level: hero.level(rules),
            experience: hero.experience,
            skill_points: if self.knows_secrets() { hero.skill_points(rules) } else { 0 },
            items: hero.items,
        })
    }

    /// Its abilities, in the order of its rules.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityView> + use<'a> {
        let (rules, tick, units, slot) =
            (self.view.rules(), self.view.tick(), self.units(), self.slot);
        let abilities = if self.knows_secrets() { &self.rules().abilities[..] } else { &[] };
        abilities.iter().map(|it| it.id()).map(move |ability| {
            let ready_at = units.status(slot).map_or(0, |status| status.ready_at(ability));
            let can_learn =
                |hero: &Hero| hero.check_learn(rules, units.kind(slot), ability).is_ok();
            AbilityView {
                ability,
                rank: stats::rank_of(rules, units, slot, ability).map_or(0, |rank| rank as u8 + 1),
                cooldown: ready_at.saturating_sub(tick),
                can_learn: units.hero(slot).is_some_and(can_learn),
            }
        })
    }

    /// Whether it is a building, finished or not.
    pub fn is_building(&self) -> bool {
        self.units().identity(self.slot).is_building()
    }

    /// The cells that a building blocks.
    pub fn footprint(&self) -> Option<Rect> {
        self.is_building().then(|| self.units().footprint(self.view.rules(), self.slot))
    }

    /// How far along an unfinished building is, from 0 to 1.
    pub fn construction(&self) -> Option<Fx> {
        let is_unfinished = self.units().identity(self.slot).state == SlotState::Unfinished;
        let building = self.building().filter(|_| is_unfinished)?;
        Some(share(building.progress, self.rules().construction_ticks()))
    }

    /// What waits in a building's queue, with the job in progress first.
    pub fn jobs(&self) -> &'a [Job] {
        self.building().filter(|_| self.knows_secrets()).map_or(&[], |building| building.queue())
    }

    /// How far along the job in progress is, from 0 to 1.
    pub fn job_progress(&self) -> Option<Fx> {
        let time = self.jobs().first()?.ticks(self.view.rules());
        Some(Fx::ONE - share(self.building()?.done_at.saturating_sub(self.view.tick()), time))
    }

    /// Where a building's new units go.
    pub fn rally(&self) -> Target {
        self.building()
            .filter(|_| self.knows_secrets())
            .map_or(Target::None, |building| building.rally)
    }

    /// The gold left, if it is a mine.
    pub fn gold_left(&self) -> Option<u32> {
        self.building().filter(|_| self.rules().mine.is_some()).map(|mine| mine.gold)
    }
}

fn share(part: u32, whole: u32) -> Fx {
    Fx::from_bits(((u64::from(part.min(whole)) << 16) / u64::from(whole.max(1))) as i32)
}

fn order_of(task: &Task) -> Option<Order> {
    let target = task.aim();
    Some(match task.kind {
        TaskKind::Idle => return None,
        TaskKind::Hold => Order::Hold,
        TaskKind::Move => Order::Move(task.to),
        TaskKind::AttackMove => Order::AttackMove(task.to),
        TaskKind::Patrol => Order::Patrol(task.to),
        TaskKind::Attack => Order::Attack(task.target),
        TaskKind::Follow => Order::Follow(task.target),
        TaskKind::Mine => Order::Mine(task.target),
        TaskKind::Chop => Order::Chop(Cell::of(task.to)),
        TaskKind::Deliver => Order::Deliver,
        TaskKind::Build => Order::Build(UnitType(task.detail), Cell::of(task.to)),
        TaskKind::Construct => Order::Construct(task.target),
        TaskKind::Cast => Order::Cast(AbilityType(task.detail), target),
        TaskKind::UseItem => Order::UseItem(task.detail as u8, target),
        TaskKind::PickUp => Order::PickUp(task.item()),
        TaskKind::Drop => Order::Drop(task.detail as u8, task.to),
    })
}
