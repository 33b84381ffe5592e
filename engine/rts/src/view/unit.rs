//! One unit or building, as a view shows it.

use tercio_core::{Angle, Fx, Pos};
use tercio_nav::{Cell, Rect};

use super::View;
use crate::command::{Order, Target};
use crate::ids::{ItemId, Owner, UnitId};
use crate::rules::limits::ITEM_SLOTS;
use crate::rules::{AbilityType, ItemType, Resource, Stats, UnitRules, UnitType};
use crate::state::{Building, Job, Life, Stage, Task, Verb};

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
    fn is_privy(&self) -> bool {
        self.view.is_privy_to(self.view.world.units.identities[self.slot].team)
    }

    fn building(&self) -> Option<&'a Building> {
        self.view.world.buildings.get(self.slot as u32)
    }

    /// What names it in a command.
    pub fn id(&self) -> UnitId {
        self.view.world.units.id(self.slot)
    }

    /// Its type.
    pub fn kind(&self) -> UnitType {
        self.view.world.units.identities[self.slot].kind()
    }

    /// The rules of its type.
    pub fn rules(&self) -> &'a UnitRules {
        self.view.world.rules_of(self.slot)
    }

    /// Its numbers as they are now.
    pub fn stats(&self) -> &'a Stats {
        self.view.world.stats(self.slot)
    }

    /// Whose it is.
    pub fn owner(&self) -> Owner {
        self.view.world.owner_at(self.view.world.units.identities[self.slot].owner)
    }

    /// Its centre.
    pub fn position(&self) -> Pos {
        self.view.world.units.positions[self.slot]
    }

    /// Its centre a tick ago, to draw it between ticks. Just after a clone or restore, its centre now.
    pub fn previous_position(&self) -> Pos {
        self.position() - self.view.world.scratch.crowd.last_step(self.slot)
    }

    /// The way it faces.
    pub fn facing(&self) -> Angle {
        self.view.world.units.wills.bodies[self.slot].heading().angle()
    }

    /// Health now.
    pub fn health(&self) -> i32 {
        self.view.world.units.health[self.slot]
    }

    /// Mana now.
    pub fn mana(&self) -> i32 {
        self.view.world.status(self.slot).map_or(0, |status| status.mana)
    }

    /// Whether it is trying to walk.
    pub fn is_walking(&self) -> bool {
        self.view.world.units.wills.bodies[self.slot].stance().is_moving()
    }

    /// Whether it is digging, chopping or constructing.
    pub fn is_working(&self) -> bool {
        self.view.world.units.wills.minds[self.slot].stage == Stage::Working
    }

    /// Whether it has started a blow that has not yet landed or been loosed.
    pub fn is_winding_up(&self) -> bool {
        self.view.world.units.wills.minds[self.slot].stage == Stage::WindingUp
    }

    /// Whether it is stunned.
    pub fn is_stunned(&self) -> bool {
        self.view
            .world
            .status(self.slot)
            .is_some_and(|status| status.stunned_until > self.view.tick())
    }

    /// The abilities whose modifiers and auras act on it.
    pub fn buffs(&self) -> impl Iterator<Item = AbilityType> + use<'a> {
        self.view
            .world
            .status(self.slot)
            .into_iter()
            .flat_map(|status| &status.buffs)
            .map(|buff| buff.ability)
    }

    /// Whether it has no order and no foe. False for other teams' units.
    pub fn is_idle(&self) -> bool {
        let wills = &self.view.world.units.wills;
        self.is_privy()
            && wills.tasks[self.slot].verb == Verb::Idle
            && self.foe().is_none()
            && !wills.minds[self.slot].strayed
    }

    /// Whom it is fighting.
    pub fn foe(&self) -> Option<UnitId> {
        let units = &self.view.world.units;
        Some(units.wills.minds[self.slot].foe)
            .filter(|&foe| self.is_privy() && units.find(foe).is_some())
    }

    /// Its present order.
    pub fn order(&self) -> Option<Order> {
        self.orders().next()
    }

    /// Its present order, then those that wait.
    pub fn orders(&self) -> impl Iterator<Item = Order> + use<'a> {
        let world = self.view.world;
        let waiting = world.queues.get(self.slot as u32).into_iter().flatten();
        let tasks = std::iter::once(&world.units.wills.tasks[self.slot]).chain(waiting);
        tasks.take(if self.is_privy() { usize::MAX } else { 0 }).filter_map(order_of)
    }

    /// How much of a resource it carries.
    pub fn carried(&self, resource: Resource) -> u32 {
        let cargo = self.view.world.units.cargo[self.slot];
        u32::from(if resource == Resource::Gold { cargo.gold } else { cargo.lumber })
    }

    /// Its growth and inventory, if it is a hero.
    pub fn hero(&self) -> Option<HeroView> {
        let world = self.view.world;
        let hero = world.heroes.get(self.slot as u32)?;
        Some(HeroView {
            level: world.level_of(self.slot),
            experience: hero.experience,
            skill_points: if self.is_privy() { world.skill_points(self.slot) } else { 0 },
            items: hero.items,
        })
    }

    /// Its abilities, in the order of its rules.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityView> + use<'a> {
        let (world, slot, privy) = (self.view.world, self.slot, self.is_privy());
        self.rules().abilities.iter().filter(move |_| privy).map(|it| it.id()).map(move |ability| {
            AbilityView {
                ability,
                rank: world.rank_of(slot, ability).map_or(0, |rank| rank as u8 + 1),
                cooldown: world.ready_at(slot, ability).saturating_sub(world.tick),
                can_learn: world.check_learn(slot, ability).is_ok(),
            }
        })
    }

    /// Whether it is a building, finished or not.
    pub fn is_building(&self) -> bool {
        self.view.world.units.identities[self.slot].is_building()
    }

    /// The cells that a building blocks.
    pub fn footprint(&self) -> Option<Rect> {
        self.is_building().then(|| self.view.world.footprint(self.slot))
    }

    /// How far along an unfinished building is, from 0 to 1.
    pub fn construction(&self) -> Option<Fx> {
        let world = self.view.world;
        let building = self
            .building()
            .filter(|_| world.units.identities[self.slot].life == Life::Unfinished)?;
        Some(share(building.progress, world.construction_ticks(self.slot)))
    }

    /// What waits in a building's queue, the job in hand first.
    pub fn jobs(&self) -> &'a [Job] {
        self.building().filter(|_| self.is_privy()).map_or(&[], |building| &building.queue)
    }

    /// How far along the job in hand is, from 0 to 1.
    pub fn job_progress(&self) -> Option<Fx> {
        let (_, _, time) = self.view.world.price_of(*self.jobs().first()?);
        Some(Fx::ONE - share(self.building()?.done_at.saturating_sub(self.view.tick()), time))
    }

    /// Where a building's new units go.
    pub fn rally(&self) -> Target {
        self.building().filter(|_| self.is_privy()).map_or(Target::None, |building| building.rally)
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
    let target = task.target.some().map_or(Target::Point(task.to), Target::Unit);
    Some(match task.verb {
        Verb::Idle => return None,
        Verb::Hold => Order::Hold,
        Verb::Move => Order::Move(task.to),
        Verb::AttackMove => Order::AttackMove(task.to),
        Verb::Patrol => Order::Patrol(task.to),
        Verb::Attack => Order::Attack(task.target),
        Verb::Follow => Order::Follow(task.target),
        Verb::Mine => Order::Mine(task.target),
        Verb::Chop => Order::Chop(Cell::of(task.to)),
        Verb::Deliver => Order::Deliver,
        Verb::Build => Order::Build(UnitType(task.detail), Cell::of(task.to)),
        Verb::Construct => Order::Construct(task.target),
        Verb::Cast => Order::Cast(AbilityType(task.detail), target),
        Verb::UseItem => Order::UseItem(task.detail as u8, target),
        Verb::PickUp => Order::PickUp(ItemId(task.target.to_bits())),
        Verb::Drop => Order::Drop(task.detail as u8, task.to),
    })
}
