//! Fills a thin client's world from its entities, as far as a view reads it. That world never steps.

use tercio_core::{Angle, Drawn, Fx, Offset, Sight, Viewer};
use tercio_nav::{Body, Cell, Rect};

use super::entity::{
    Action, Condition, Entity, FACINGS, FLIGHT_STEPS, FOG_WORDS, FogPiece, Means, Thing, Unit,
    Will, Works,
};
use crate::command::{MAX_SELECTIONS, Order, Target};
use crate::ids::{ItemId, UnitId};
use crate::map::Tile;
use crate::rules::UnitType;
use crate::rules::limits::MAX_AMOUNT;
use crate::state::{
    Buff, Building, Cargo, Counted, GroundItem, Identity, Job, Life, Row, Ruin, Shot, Stage,
    Standing, Task, Verb, World,
};
use crate::time::LAST_TICK;

type Seen<'a> = Drawn<'a, Entity>;

fn id_of(seen: &Seen<'_>) -> UnitId {
    UnitId::from_bits(seen.id.to_bits())
}

impl World {
    pub(super) fn mirror(&mut self, sight: &Sight<'_, Entity>) {
        self.tick = sight.ticks.min(LAST_TICK.into()) as u32;
        if sight.has_changed {
            self.refurnish(sight);
        }
        self.shots.retain(|_| false);
        for seen in &sight.entities {
            match seen.entity.0 {
                Thing::Unit(_) => self.place_unit(seen),
                Thing::Projectile { kind, owner, step } if self.is_known(kind, owner) => {
                    self.place_projectile(seen, kind, owner, step);
                }
                _ => {}
            }
        }
    }

    fn is_known(&self, kind: UnitType, owner: u8) -> bool {
        self.is_kind(kind) && usize::from(owner) < self.players.len()
    }

    /// Builds all again but the terrain, the fog and the players, which only change.
    fn refurnish(&mut self, sight: &Sight<'_, Entity>) {
        let before = std::mem::take(&mut self.units);
        (self.queues, self.buildings, self.heroes, self.statuses) = Default::default();
        (self.selections, self.loot, self.ruins) = Default::default();
        self.cache.living = 0;
        self.cache.heads.fill(Default::default());
        self.cache.census.fill(Default::default());
        // Research comes first, since units' stats follow from it.
        sight.entities.iter().for_each(|seen| self.furnish(seen));
        let viewer = if let Viewer::Seat(seat) = sight.viewer { Some(seat.0) } else { None };
        for seen in &sight.entities {
            if let Thing::Unit(unit) = &seen.entity.0
                && self.is_sound(unit)
            {
                let heading =
                    before.find(id_of(seen)).map(|slot| before.wills.bodies[slot].heading());
                self.add_puppet(seen, unit, heading, viewer);
            }
        }
        self.block_footprints();
    }

    fn furnish(&mut self, seen: &Seen<'_>) {
        let position = self.on_map(seen.position);
        match seen.entity.0 {
            Thing::Remembered { kind, owner } if self.is_known(kind, owner) => {
                self.ruins.edit().push(Ruin {
                    id: id_of(seen),
                    kind,
                    owner,
                    position,
                    known_by: u32::MAX,
                });
            }
            Thing::Item(kind) if self.is_item(kind) => {
                self.loot.edit().items.push(GroundItem {
                    id: ItemId(seen.id.to_bits()),
                    kind,
                    position,
                });
            }
            Thing::Tree { cell, taken } => self.note_chopped(cell, taken),
            Thing::Fog(ref piece) => self.paint(piece),
            Thing::Player { owner, standing, ref means } if usize::from(owner) < self.seats() => {
                self.provide(owner, standing, means.as_deref());
            }
            Thing::End(reason) => self.end = Some(reason),
            _ => {}
        }
    }

    fn note_chopped(&mut self, number: u32, taken: u32) {
        let width = self.cache.map.width() as u32;
        let cell = Cell::new((number % width) as i32, (number / width).min(1 << 16) as i32);
        if self.cache.map.tile(cell.x, cell.y) == Tile::Tree && self.lumber_at(cell) > 0 {
            self.chopped.edit().insert(number, taken);
            if self.lumber_at(cell) == 0 {
                self.cache.ground.unblock(Rect::around(cell, 1));
            }
        }
    }

    fn paint(&mut self, piece: &FogPiece) {
        let Some(fog) = self.fog.get_mut(usize::from(piece.team)) else { return };
        let first = (piece.piece as usize).saturating_mul(FOG_WORDS);
        for place in 0..FOG_WORDS {
            let visible = piece.visible.word(place);
            fog.set_word(first.saturating_add(place), visible, visible | piece.dim.word(place));
        }
    }

    fn provide(&mut self, owner: u8, standing: Standing, means: Option<&Means>) {
        self.player_mut(owner).standing = standing;
        let is_sound =
            |it: &&Means| it.researched.iter().all(|research| self.is_research(*research));
        let Some(means) = means.filter(is_sound) else { return };
        let player = self.player_mut(owner);
        (player.gold, player.lumber, player.tally) = (means.gold, means.lumber, means.tally);
        if player.researched != means.researched {
            player.researched.clone_from(&means.researched);
            self.work_out_plain_stats(owner);
        }
    }

    /// Whether a view can read this unit without a panic.
    fn is_sound(&self, unit: &Unit) -> bool {
        if !self.is_known(unit.kind, unit.owner) {
            return false;
        }
        let rules = self.cache.rules.unit(unit.kind);
        let mut buffs = unit.status.iter().flat_map(|status| &status.buffs);
        let mut orders = unit.will.iter().flat_map(|will| &will.orders);
        rules.is_building() == unit.building.is_some()
            && rules.hero.is_some() == unit.hero.is_some()
            && unit.hero.iter().all(|hero| self.is_sound_hero(unit.kind, hero))
            && buffs.all(|&(ability, rank, effect)| self.is_effect(ability, rank, effect))
            && unit.building.iter().flat_map(|works| &works.queue).all(|job| self.is_job(job))
            && orders.all(|order| self.is_sound_task(&self.task_of(*order)))
    }

    fn add_puppet(
        &mut self,
        seen: &Seen<'_>,
        unit: &Unit,
        heading: Option<Offset>,
        viewer: Option<u16>,
    ) {
        let (id, slot) = (id_of(seen), id_of(seen).slot());
        (self.units.len()..slot).for_each(|gap| self.units.put(gap, Row::free(0)));
        let (life, counted) = match unit.building.as_ref().map(|works| works.progress) {
            None => (Life::Unit, Counted::Finished),
            Some(None) => (Life::Building, Counted::Finished),
            Some(Some(_)) => (Life::Unfinished, Counted::Unfinished),
        };
        let (owner, team, generation) = (unit.owner, self.player(unit.owner).team, id.generation());
        let mut row = Row::free(generation);
        row.identity =
            Identity { kind: unit.kind.0, generation, owner, team, life, special: false };
        row.position = self.on_map(seen.position);
        row.health = unit.health.min(MAX_AMOUNT as u32) as i32;
        row.cargo = Cargo { gold: unit.cargo[0], lumber: unit.cargo[1] };
        row.body = if life == Life::Unit { self.body_of(unit, heading) } else { Body::default() };
        row.mind.stage = match unit.action {
            Action::Working => Stage::Working,
            Action::WindingUp => Stage::WindingUp,
            Action::Standing | Action::Walking => Stage::Ready,
        };
        self.units.put(slot, row);
        self.cache.living += 1;
        self.count(owner, unit.kind, counted, 1);
        unit.hero.iter().for_each(|hero| *self.heroes.entry(slot as u32) = *hero);
        unit.status.iter().for_each(|status| self.add_condition(slot, status));
        unit.building.iter().for_each(|works| self.add_works(slot, works));
        unit.will.iter().for_each(|will| self.add_will(slot, will, viewer));
    }

    /// A walker keeps the `heading` that it had, until it is seen to move.
    fn body_of(&self, unit: &Unit, heading: Option<Offset>) -> Body {
        let stats = self.plain_stats(unit.owner, unit.kind);
        let mut body = Body::new(stats.radius, self.player(unit.owner).team, stats.flies);
        let facing = Offset::polar(Angle::turns(unit.facing.into(), FACINGS as i32), Fx::ONE);
        match unit.action {
            Action::Walking => body.walk(heading.unwrap_or(facing), Fx::ONE, Fx::ZERO),
            _ => body.face(facing, Fx::ONE),
        }
        body
    }

    fn add_condition(&mut self, slot: usize, condition: &Condition) {
        let status = self.status_mut(slot);
        status.mana = condition.mana.min(MAX_AMOUNT as u32) as i32;
        status.stunned_until = if condition.is_stunned { u32::MAX } else { 0 };
        status.cooldowns.clone_from(&condition.cooldowns);
        let buff = |&(ability, rank, effect)| Buff { ability, rank, effect, until: u32::MAX };
        status.buffs = condition.buffs.iter().map(buff).collect();
        self.work_out_stats(slot);
    }

    fn add_works(&mut self, slot: usize, works: &Works) {
        let Works { progress, gold, ref queue, done_at, rally } = *works;
        for job in queue {
            if let Job::Train(kind) = *job {
                self.count(self.units.identities[slot].owner, kind, Counted::Queued, 1);
            }
        }
        let (progress, queue) = (progress.unwrap_or(0), queue.clone());
        *self.buildings.entry(slot as u32) =
            Building { progress, busy_until: 0, gold, queue, done_at, rally, known_by: u32::MAX };
    }

    fn add_will(&mut self, slot: usize, will: &Will, viewer: Option<u16>) {
        let mind = self.units.wills.minds.edit(slot);
        (mind.strayed, mind.foe) = (will.has_strayed, will.foe.unwrap_or_default());
        if let Some((present, waiting)) = will.orders.split_first() {
            *self.units.wills.tasks.edit(slot) = self.task_of(*present);
            if !waiting.is_empty() {
                *self.queues.entry(slot as u32) =
                    waiting.iter().map(|it| self.task_of(*it)).collect();
            }
        }
        let (first, id) =
            (u32::from(viewer.unwrap_or(0)) * u32::from(MAX_SELECTIONS), self.units.id(slot));
        for number in (0..u32::from(MAX_SELECTIONS)).filter(|it| will.selections >> it & 1 != 0) {
            self.selections.entry(first + number).push(id);
        }
    }

    /// A task that a view reads as this order.
    fn task_of(&self, order: Order) -> Task {
        let (nowhere, centre) = (Target::None, |cell: Cell| Target::Point(cell.centre()));
        let (verb, detail, target) = match order {
            Order::Stop => (Verb::Idle, 0, nowhere),
            Order::Hold => (Verb::Hold, 0, nowhere),
            Order::Move(to) => (Verb::Move, 0, Target::Point(to)),
            Order::AttackMove(to) => (Verb::AttackMove, 0, Target::Point(to)),
            Order::Patrol(to) => (Verb::Patrol, 0, Target::Point(to)),
            Order::Attack(id) => (Verb::Attack, 0, Target::Unit(id)),
            Order::Follow(id) => (Verb::Follow, 0, Target::Unit(id)),
            Order::Mine(id) => (Verb::Mine, 0, Target::Unit(id)),
            Order::Chop(cell) => (Verb::Chop, 0, centre(cell)),
            Order::Deliver => (Verb::Deliver, 0, nowhere),
            Order::Build(kind, cell) => (Verb::Build, kind.0, centre(cell)),
            Order::Construct(id) => (Verb::Construct, 0, Target::Unit(id)),
            Order::Cast(ability, target) => (Verb::Cast, ability.0, target),
            Order::UseItem(index, target) => (Verb::UseItem, index.into(), target),
            Order::PickUp(item) => (Verb::PickUp, 0, Target::Unit(UnitId::from_bits(item.0))),
            Order::Drop(index, to) => (Verb::Drop, index.into(), Target::Point(to)),
        };
        let task = Task { verb, detail, ..Task::default() };
        match target {
            Target::Point(to) => Task { to: self.on_map(to), ..task },
            Target::Unit(target) => Task { target, ..task },
            Target::None => task,
        }
    }

    /// Makes the ground agree with the buildings that are seen or remembered.
    fn block_footprints(&mut self) {
        let seen = self.buildings.iter().map(|(slot, _)| self.footprint(slot as usize));
        let remembered = self.ruins.iter().map(|ruin| self.footprint_at(ruin.kind, ruin.position));
        let wanted: Vec<Rect> = seen.chain(remembered).filter(|rect| !rect.is_empty()).collect();
        let cache = &mut self.cache;
        let Some(blocked) = &mut cache.puppet else { return };
        let corner = |rect: &Rect| (rect.x, rect.y, rect.width);
        let kept: std::collections::BTreeSet<_> = wanted.iter().map(corner).collect();
        blocked
            .extract_if(.., |rect| !kept.contains(&corner(rect)))
            .for_each(|rect| cache.ground.unblock(rect));
        for rect in wanted {
            if cache.map.bounds().intersection(rect) == rect && cache.ground.is_free(rect) {
                cache.ground.block(rect);
                blocked.push(rect);
            }
        }
    }

    fn place_unit(&mut self, seen: &Seen<'_>) {
        let Some(slot) = self.units.find(id_of(seen)) else { return };
        *self.units.positions.edit(slot) = self.on_map(seen.position);
        if self.units.wills.bodies[slot].stance().is_moving() {
            self.units.wills.bodies.edit(slot).face(seen.velocity, seen.velocity.length());
        }
    }

    /// Makes up a flight that is at this step and this place now, at this velocity.
    fn place_projectile(&mut self, seen: &Seen<'_>, kind: UnitType, owner: u8, step: u8) {
        let flown = u32::from(step).clamp(1, FLIGHT_STEPS as u32).min(self.tick);
        let (from, fired_at) = (seen.position - seen.velocity * flown as i32, self.tick - flown);
        let (to, lands_at) = (from + seen.velocity * FLIGHT_STEPS, fired_at + FLIGHT_STEPS as u32);
        self.shots.push(Shot {
            from,
            to,
            fired_at,
            lands_at,
            kind: kind.0,
            owner,
            ..Shot::default()
        });
    }
}
