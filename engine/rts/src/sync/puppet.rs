//! Fills a thin client's world from its entities, as far as a view reads it. That world never
//! steps.
//!
//! Entities come from the network, so one that does not fit the rules is left out.

use tercio_core::{Angle, Drawn, Fx, Offset, Sight, Viewer};
use tercio_nav::{Body, Cell};

use super::entity::{
    Activity, BuildingState, Economy, Entity, FACINGS, FLIGHT_STEPS, FOG_WORDS, FogChunk, Payload,
    Unit, UnitStatus,
};
use super::parts::{self, Whole};
use crate::command::{Order, Target};
use crate::ids::{ItemId, UnitId};
use crate::rules::limits::MAX_AMOUNT;
use crate::rules::{BuffType, UnitType};
use crate::setup::MatchSetup;
use crate::state::{
    AiMode, Buff, Building, Cargo, Channel, Components, Corpse, GhostBuilding, GroundItem,
    Identity, Row, Shot, SlotState, Source, Standing, StatEditor, State, Status, Task, TaskKind,
};
use crate::time::LAST_TICK;

type Seen<'a> = Drawn<'a, Entity>;

pub(super) struct Puppet<'a> {
    pub setup: &'a MatchSetup,
    pub state: &'a mut State,
}

impl Puppet<'_> {
    pub fn mirror(mut self, sight: &Sight<'_, Entity>) {
        self.state.tick = sight.ticks.min(LAST_TICK.into()) as u32;
        let (rules, State { tick, units, control, .. }) = (&self.setup.rules, &mut *self.state);
        StatEditor { rules, tick: *tick, units, control }.follow_time_of_day();
        if sight.has_changed {
            self.rebuild(sight);
            if let Some(widgets) = parts::assemble(Whole::Widgets, sight) {
                self.state.interface.mirror(widgets);
            }
        }
        self.state.shots.retain(|_| false);
        for seen in &sight.entities {
            match seen.entity.0 {
                Payload::Unit(_) => self.move_unit(seen),
                Payload::Projectile { kind, weapon, owner, step }
                    if self.is_known(kind, owner)
                        && self.setup.rules.unit(kind).weapon(weapon).is_some() =>
                {
                    self.add_projectile(seen, Shot::kind_of(kind, weapon), owner, step);
                }
                _ => {}
            }
        }
    }

    fn is_known(&self, kind: UnitType, owner: u8) -> bool {
        self.setup.rules.has_unit(kind) && owner < self.setup.owners()
    }

    /// Replaces the units, items and ghosts. The terrain, the fog and the players are only updated.
    fn rebuild(&mut self, sight: &Sight<'_, Entity>) {
        let (rules, state) = (&self.setup.rules, &mut *self.state);
        let heading = |seen| Some(state.control.bodies[state.units.find(id_of(seen))?].heading());
        let headings: Vec<Option<Offset>> = sight.entities.iter().map(heading).collect();
        state.units.clear(rules, &mut state.control);
        state.vision.clear_ghosts();
        (state.selections, state.loot) = Default::default();

        // Research comes before the units, because their stats follow from it.
        sight.entities.iter().for_each(|seen| self.add_other(seen));
        let viewer = if let Viewer::Seat(seat) = sight.viewer {
            self.setup.owner_number(seat)
        } else {
            None
        };
        for (seen, heading) in sight.entities.iter().zip(headings) {
            if let Payload::Unit(unit) = &seen.entity.0
                && self.is_known(unit.kind, unit.owner)
            {
                self.add_unit(seen, unit, heading, viewer.unwrap_or(0));
            }
        }

        let State { units, vision, terrain, .. } = self.state;
        let seen =
            units.buildings().map(|(slot, _)| (units.kind(slot), units.footprint(rules, slot)));
        let remembered = vision.ghosts().iter().map(|ghost| (ghost.kind, ghost.footprint(rules)));
        let (mut solid, mut passable) = (Vec::new(), Vec::new());
        for (kind, footprint) in seen.chain(remembered) {
            if rules.unit(kind).passable { &mut passable } else { &mut solid }.push(footprint);
        }
        terrain.mirror_footprints(&solid, passable);
    }

    /// Adds an entity that is neither a unit nor a projectile.
    fn add_other(&mut self, seen: &Seen<'_>) {
        let position = self.setup.clamp_to_map(seen.position);
        match seen.entity.0 {
            Payload::Remembered { kind, owner } if self.is_known(kind, owner) => {
                let ghost =
                    GhostBuilding { id: id_of(seen), kind, owner, position, known_by: u32::MAX };
                self.state.vision.add_ghost(self.setup, ghost);
            }
            Payload::Item { kind, charges_used } if self.setup.rules.has_item(kind) => {
                let id = ItemId(seen.id.to_bits());
                self.state.loot.mirror(GroundItem { id, kind, position, charges_used });
            }
            Payload::Corpse { kind, owner } if self.is_known(kind, owner) => {
                let corpse =
                    Corpse { unit: id_of(seen), kind, owner: self.setup.owner(owner), position };
                self.state.loot.add_corpse(corpse, u32::MAX);
            }
            Payload::Tree { cell, taken } => {
                self.state.terrain.mirror_tree(self.setup, cell, taken)
            }
            Payload::Fog(ref chunk) => self.update_fog(chunk),
            Payload::Player { owner, standing, ref economy } if owner < self.setup.seats => {
                self.update_player(owner, standing, economy.as_deref());
            }
            Payload::End(reason) => self.state.end = Some(reason),
            _ => {}
        }
    }

    fn update_fog(&mut self, chunk: &FogChunk) {
        let Some(fog) = self.state.vision.fog.get_mut(usize::from(chunk.team)) else { return };
        let first = (chunk.chunk as usize).saturating_mul(FOG_WORDS);
        for row in 0..FOG_WORDS {
            let visible = chunk.visible.word(row);
            fog.set_word(
                first.saturating_add(row),
                visible,
                visible | chunk.explored_only.word(row),
            );
        }
    }

    fn update_player(&mut self, owner: u8, standing: Standing, economy: Option<&Economy>) {
        let (rules, State { tick, players, units, control, .. }) =
            (&self.setup.rules, &mut *self.state);
        let player = players.edit(owner);
        player.standing = standing;
        let is_valid = |it: &&Economy| it.researched.iter().all(|&it| rules.has_research(it));
        let Some(economy) = economy.filter(is_valid) else { return };
        (player.gold, player.lumber, player.tally) = (economy.gold, economy.lumber, economy.tally);
        player.stocks.iter_mut().zip(&economy.stocks).for_each(|(stock, sent)| *stock = *sent);
        player.shares_control = economy.shares_control;
        if player.researched() != economy.researched {
            let mut stats = StatEditor { rules, tick: *tick, units, control };
            stats.set_research(players, owner, economy.researched.clone());
        }
    }

    fn add_unit(&mut self, seen: &Seen<'_>, unit: &Unit, heading: Option<Offset>, viewer: u8) {
        let (rules, id) = (&self.setup.rules, id_of(seen));
        let (building, status) = (
            unit.building.as_ref().map(building_of),
            unit.status.as_ref().map(|it| status_of(self.setup, unit, it)),
        );
        let orders = unit.control.iter().flat_map(|control| &control.orders);
        let mut tasks: Vec<Task> = orders.map(|&order| task_of(self.setup, order)).collect();
        if let (Activity::Casting(ability) | Activity::Channelling(ability), []) =
            (unit.activity, &tasks[..])
        {
            tasks.push(task_of(self.setup, Order::Cast(ability, Target::None)));
        }
        let is_valid = rules.unit(unit.kind).is_building() == building.is_some()
            && rules.unit(unit.kind).hero.is_some() == unit.hero.is_some()
            && unit.hero.iter().all(|hero| hero.is_valid(rules, unit.kind))
            && status.iter().all(|status| status.is_valid(self.setup))
            && building.iter().all(|building| building.is_valid(rules))
            && tasks.iter().all(|task| task.is_valid(self.setup));
        if !is_valid {
            return;
        }
        let row = Row {
            task: tasks.first().copied().unwrap_or_default(),
            ..self.row_of(seen, unit, heading)
        };
        let State { units, control, selections, .. } = self.state;
        if units.is_in_use(id.slot()) {
            units.remove(rules, control, id.slot());
        }
        units.insert(
            rules,
            control,
            id.slot(),
            row,
            Components { building, hero: unit.hero, status },
        );
        control.set_queue(id.slot(), tasks.into_iter().skip(1).collect());
        selections.mirror(viewer, unit.control.as_ref().map_or(0, |it| it.selections), id);
    }

    /// A walker keeps the `heading` that it had, until it is seen to move.
    fn row_of(&self, seen: &Seen<'_>, unit: &Unit, heading: Option<Offset>) -> Row {
        let state = match unit.building.as_ref().map(|building| building.progress) {
            None if unit.status.as_ref().is_some_and(|it| it.carrier.is_some()) => {
                SlotState::Aboard
            }
            None => SlotState::Unit,
            Some(None) => SlotState::Building,
            Some(Some(_)) => SlotState::Unfinished,
        };
        let (kind, owner, generation) = (unit.kind.0, unit.owner, id_of(seen).generation());
        let team = self.state.players[owner].team;
        let mut row = Row {
            identity: Identity { kind, generation, owner, team, state, has_status: false },
            position: self.setup.clamp_to_map(seen.position),
            health: unit.health.min(MAX_AMOUNT as u32) as i32,
            cargo: Cargo { gold: unit.cargo.0, lumber: unit.cargo.2 },
            ore: unit.cargo.1,
            ..Row::free(generation)
        };
        if state == SlotState::Unit {
            let stats = self.state.units.base_stats(owner, unit.kind);
            let facing = Offset::polar(Angle::turns(unit.facing.into(), FACINGS as i32), Fx::ONE);
            row.body = Body::new(stats.radius, team, stats.flies);
            match unit.activity {
                Activity::Walking => row.body.walk(heading.unwrap_or(facing), Fx::ONE, Fx::ZERO),
                _ => row.body.face(facing, Fx::ONE),
            }
        }
        row.ai.mode = match unit.activity {
            Activity::Working | Activity::Casting(_) => AiMode::Working,
            Activity::Channelling(_) => AiMode::Channelling,
            Activity::WindingUp => AiMode::WindingUp,
            Activity::Standing | Activity::Walking => AiMode::Ready,
        };
        if let Some(control) = &unit.control {
            (row.ai.left_post, row.ai.foe) = (control.left_post, control.foe.unwrap_or_default());
        }
        row
    }

    fn move_unit(&mut self, seen: &Seen<'_>) {
        let State { units, control, .. } = self.state;
        let Some(slot) = units.find(id_of(seen)) else { return };
        *units.positions.edit(slot) = self.setup.clamp_to_map(seen.position);
        if control.bodies[slot].stance().is_moving() {
            control.bodies.edit(slot).face(seen.velocity, seen.velocity.length());
        }
    }

    /// Makes up a shot whose flight has this step, position and velocity now.
    fn add_projectile(&mut self, seen: &Seen<'_>, kind: u16, owner: u8, step: u8) {
        let tick = self.state.tick;
        let flown = u32::from(step).clamp(1, FLIGHT_STEPS as u32).min(tick);
        let (from, fired_at) = (seen.position - seen.velocity * flown as i32, tick - flown);
        let (to, lands_at) = (from + seen.velocity * FLIGHT_STEPS, fired_at + FLIGHT_STEPS as u32);
        let shot = Shot { from, to, fired_at, lands_at, kind, owner, ..Shot::default() };
        self.state.shots.push(shot);
    }
}

fn id_of(seen: &Seen<'_>) -> UnitId {
    UnitId::from_bits(seen.id.to_bits())
}

/// A unit that is shown at all is one that the viewer detects.
fn status_of(setup: &MatchSetup, unit: &Unit, sent: &UnitStatus) -> Status {
    let buffs = sent.buffs.iter().map(|sent| {
        let owner = if sent.is_from_friend { unit.owner } else { setup.seats + 1 };
        let source = Source { unit: UnitId::NONE, owner };
        Buff::new(&setup.rules, BuffType(sent.kind), u32::MAX).given(
            setup,
            0,
            source,
            sent.is_renewed,
        )
    });
    let counts_as = sent.counts_as.filter(|&it| setup.rules.has_unit(it));
    let mut status = Status::new(buffs.collect(), counts_as, sent.carrier, sent.passengers.clone());
    (status.expires_at, status.detected_by) = (sent.expires_at, u32::MAX);
    status.toggled.clone_from(&sent.toggled);
    if let Activity::Channelling(ability) = unit.activity {
        status.channel = Some(Channel { ability, until: u32::MAX });
    }
    status.mana = sent.mana.min(MAX_AMOUNT as u32) as i32;
    status.stunned_until = if sent.is_stunned { u32::MAX } else { 0 };
    status.cooldowns.clone_from(&sent.cooldowns);
    status
}

fn building_of(sent: &BuildingState) -> Building {
    let mut building = Building::new(sent.gold, u32::MAX, sent.queue.clone());
    building.restocks.clone_from(&sent.restocks);
    building.progress = sent.progress.unwrap_or(0);
    (building.done_at, building.rally) = (sent.done_at, sent.rally);
    building
}

/// A task that a view reads as this order.
fn task_of(setup: &MatchSetup, order: Order) -> Task {
    let centre = |cell: Cell| Target::Point(cell.centre());
    let (kind, detail, target) = match order {
        Order::Stop => (TaskKind::Idle, 0, Target::None),
        Order::Hold => (TaskKind::Hold, 0, Target::None),
        Order::Move(to) => (TaskKind::Move, 0, Target::Point(to)),
        Order::AttackMove(to) => (TaskKind::AttackMove, 0, Target::Point(to)),
        Order::Patrol(to) => (TaskKind::Patrol, 0, Target::Point(to)),
        Order::Attack(id) => (TaskKind::Attack, 0, Target::Unit(id)),
        Order::Follow(id) => (TaskKind::Follow, 0, Target::Unit(id)),
        Order::Mine(id) => (TaskKind::Mine, 0, Target::Unit(id)),
        Order::Chop(cell) => (TaskKind::Chop, 0, centre(cell)),
        Order::Deliver => (TaskKind::Deliver, 0, Target::None),
        Order::Build(kind, cell) => (TaskKind::Build, kind.0, centre(cell)),
        Order::Construct(id) => (TaskKind::Construct, 0, Target::Unit(id)),
        Order::Cast(ability, target) => (TaskKind::Cast, ability.0, target),
        Order::UseItem(index, target) => (TaskKind::UseItem, index.into(), target),
        Order::PickUp(item) => (TaskKind::PickUp, 0, Target::Unit(UnitId::from_bits(item.0))),
        Order::Drop(index, to) => (TaskKind::Drop, index.into(), Target::Point(to)),
        Order::Board(id) => (TaskKind::Board, 0, Target::Unit(id)),
        Order::Unload(to) => (TaskKind::Unload, 0, Target::Point(to)),
    };
    let task = Task { kind, detail, ..Task::default() };
    match target {
        Target::Point(to) => Task { to: setup.clamp_to_map(to), ..task },
        Target::Unit(target) => Task { target, ..task },
        Target::None => task,
    }
}
