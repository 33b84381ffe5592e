//! One unit or building, as a view shows it.

use tercio_core::{Angle, Fx, Offset, Pos};
use tercio_nav::{Cell, Rect};

use super::{AbilityView, View, casting};
use crate::command::{Order, Target};
use crate::event::Refusal;
use crate::ids::{Owner, UnitId};
use crate::mechanics::{jobs, transport};
use crate::rules::limits::ITEM_SLOTS;
use crate::rules::{
    AbilityType, BuffOrigin, ItemType, Resource, Stats, StatusType, UnitRules, UnitType,
};
use crate::setup::Role;
use crate::state::{AiMode, Building, Job, SlotState, Status, Task, TaskKind, Units};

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
    charges: [Option<u8>; ITEM_SLOTS],
}

impl HeroView {
    /// Its inventory, slot by slot.
    pub fn items(&self) -> &[Option<ItemType>] {
        &self.items
    }

    /// The charges left in the item in each slot, where those are limited.
    pub fn charges(&self) -> &[Option<u8>] {
        &self.charges
    }
}

impl<'a> UnitView<'a> {
    fn units(&self) -> &'a Units {
        &self.view.world.state.units
    }

    fn knows_secrets(&self) -> bool {
        self.view.knows_secrets_of(self.units().identity(self.slot).team)
    }

    fn status(&self) -> Option<&'a Status> {
        self.units().status(self.slot)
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
        self.heading().angle()
    }

    /// The same as a vector about 1 long, which is much quicker to get.
    #[inline]
    pub fn heading(&self) -> Offset {
        self.view.world.state.control.bodies[self.slot].heading()
    }

    /// Health now.
    pub fn health(&self) -> i32 {
        self.units().health(self.slot)
    }

    /// Mana now.
    pub fn mana(&self) -> i32 {
        self.status().map_or(0, |status| status.mana)
    }

    /// Whether it is trying to walk.
    pub fn is_walking(&self) -> bool {
        self.view.world.state.control.bodies[self.slot].stance().is_moving()
    }

    /// Whether it is digging, chopping or constructing.
    pub fn is_working(&self) -> bool {
        let control = &self.view.world.state.control;
        control.ai[self.slot].mode == AiMode::Working && !control.tasks[self.slot].kind.is_cast()
    }

    /// Whether it has started an attack and has not yet struck or shot.
    pub fn is_winding_up(&self) -> bool {
        self.view.world.state.control.ai[self.slot].mode == AiMode::WindingUp
    }

    /// Whether it is stunned.
    pub fn is_stunned(&self) -> bool {
        self.status().is_some_and(|status| status.is_stunned(self.view.tick()))
    }

    /// The abilities whose modifiers, auras and effects over time act on it.
    pub fn buffs(&self) -> impl Iterator<Item = AbilityType> + use<'a> {
        self.buff_origins().filter_map(|origin| match origin {
            BuffOrigin::Rank { ability, .. } => Some(ability),
            BuffOrigin::Trigger(ability) => ability,
            BuffOrigin::Named(_) => None,
        })
    }

    /// The statuses that it has been given.
    pub fn statuses(&self) -> impl Iterator<Item = StatusType> + use<'a> {
        self.buff_origins()
            .filter_map(|it| if let BuffOrigin::Named(status) = it { Some(status) } else { None })
    }

    fn buff_origins(&self) -> impl Iterator<Item = BuffOrigin> + use<'a> {
        let (rules, buffs) = (self.view.rules(), self.status().map_or(&[][..], Status::buffs));
        buffs.iter().filter_map(move |buff| Some(buff.rules(rules)?.origin))
    }

    /// The ticks until it vanishes, if it was summoned for a time.
    pub fn time_left(&self) -> Option<u32> {
        Some(self.status()?.expires_at?.saturating_sub(self.view.tick()))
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
        u32::from(match self.units().ore(self.slot) {
            _ if resource == Resource::Lumber => self.units().cargo[self.slot].lumber,
            (ore, amount) => {
                if ore == resource {
                    amount
                } else {
                    0
                }
            }
        })
    }

    /// Its growth and inventory, if it is a hero.
    pub fn hero(&self) -> Option<HeroView> {
        let (rules, hero) = (self.view.rules(), self.units().hero(self.slot)?);
        Some(HeroView {
            level: hero.level(rules),
            experience: hero.experience,
            skill_points: if self.knows_secrets() { hero.skill_points(rules) } else { 0 },
            items: hero.items,
            charges: std::array::from_fn(|it| {
                Some(rules.item(hero.items[it]?).uses()?.saturating_sub(hero.charges_used[it]))
            }),
        })
    }

    /// Its abilities, in the order of its rules.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityView> + use<'a> {
        let (unit, abilities) =
            (*self, if self.knows_secrets() { &self.rules().abilities[..] } else { &[] });
        abilities.iter().map(move |it| AbilityView::new(unit, it.id()))
    }

    /// The ability whose cast time it is waiting out, or that it is channelling.
    pub fn casting(&self) -> Option<AbilityType> {
        let (control, rules) = (&self.view.world.state.control, self.view.rules());
        let (task, mode) = (&control.tasks[self.slot], control.ai[self.slot].mode);
        let is_busy = mode == AiMode::Working && task.kind.is_cast() || self.is_channelling();
        is_busy.then(|| casting::ability_in_hand(rules, self.units(), self.slot, task, mode))?
    }

    /// Whether it is channelling an ability.
    pub fn is_channelling(&self) -> bool {
        self.view.world.state.control.ai[self.slot].mode == AiMode::Channelling
            && self.status().is_some_and(|status| status.channel.is_some())
    }

    /// Whether it could follow an [`Order::Cast`] or an [`Order::UseItem`] now.
    ///
    /// # Errors
    /// The refusal that the order would get.
    pub fn check_cast(&self, order: Order) -> Result<(), Refusal> {
        if self.knows_secrets() { casting::check(*self, order) } else { Err(Refusal::NotYours) }
    }

    /// Whether the target of such an order suits it, even if the unit is not ready to cast.
    ///
    /// # Errors
    /// What is wrong with the target, or [`Refusal::Unable`] if the unit lacks the ability.
    pub fn check_aim(&self, order: Order) -> Result<(), Refusal> {
        self.knows_secrets().then_some(()).ok_or(Refusal::NotYours)?;
        casting::check_aim(*self, order)
    }

    /// The target within a few cells of its range at which a cast would do the most good, if the
    /// cast is ready and would do any. The target that `order` has is ignored. Autocast chooses in
    /// the same way.
    pub fn advise_cast(&self, order: Order) -> Option<Order> {
        self.knows_secrets().then(|| casting::advise(*self, order))?
    }

    /// The transport or building that it is inside.
    pub fn carrier(&self) -> Option<UnitId> {
        self.status()?.carrier()
    }

    /// Those who are inside it. They read as none to other teams.
    pub fn passengers(&self) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        let (view, aboard) = (self.view, transport::passengers(self.units(), self.slot));
        aboard.iter().filter_map(move |&id| view.unit(id))
    }

    /// Whether an empty carrier of some type would take it.
    pub fn fits_a_carrier(&self) -> bool {
        let (rules, unit) = (self.view.rules(), self.rules());
        let tags = self.units().tags(rules, self.slot);
        let mut holds = rules.unit_types().filter_map(|it| rules.unit(it).transport.as_ref());
        !unit.is_building()
            && unit.transport.is_none()
            && holds.any(|hold| hold.filter.admits(tags) && unit.bulk <= hold.capacity)
    }

    /// Whether it could go aboard a carrier now.
    ///
    /// # Errors
    /// The refusal that an [`Order::Board`] would get.
    pub fn check_boarding(&self, carrier: UnitId) -> Result<(), Refusal> {
        let carrier =
            self.view.unit(carrier).filter(|_| self.knows_secrets()).ok_or(Refusal::NotVisible)?;
        transport::check_boarding(self.view.rules(), self.units(), self.slot, carrier.slot)
    }

    /// Whether this building could add a job to its queue now.
    ///
    /// # Errors
    /// The refusal that the command would get.
    pub fn check_job(&self, job: Job) -> Result<(), Refusal> {
        self.knows_secrets().then_some(()).ok_or(Refusal::NotYours)?;
        jobs::check_job(
            self.view.rules(),
            &self.view.world.state.players,
            self.units(),
            self.slot,
            job,
        )
    }

    /// The ticks until this shop has a unit of a type for sale again.
    pub fn restock_time(&self, kind: UnitType) -> u32 {
        self.building().map_or(0, |shop| shop.restocks_at(kind).saturating_sub(self.view.tick()))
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

    /// What is left in it, if it is a mine, whether of gold or of another resource.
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
        TaskKind::Cast | TaskKind::Autocast => Order::Cast(AbilityType(task.detail), target),
        TaskKind::UseItem => Order::UseItem(task.detail as u8, target),
        TaskKind::PickUp => Order::PickUp(task.item()),
        TaskKind::Drop => Order::Drop(task.detail as u8, task.to),
        TaskKind::Board => Order::Board(task.target),
        TaskKind::Unload => Order::Unload(task.to),
    })
}
