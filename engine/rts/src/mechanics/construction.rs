//! Workers put up buildings. A building is paid for when its foundation is laid, and grows while a
//! worker stays at it.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect};

use super::{Battlefield, Spawner, jobs};
use crate::event::{Event, Refusal};
use crate::map::Tile;
use crate::rules::{Rules, UnitType};
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{Players, SlotState, Units, raise};

/// Construction is credited in shifts of this many ticks.
const SHIFT_TICKS: u32 = 10;
/// A coastal building has deep water within this many cells.
const COAST: i32 = 2;

/// The footprint of a building centred on `cell`, if nothing that the team knows of is in the way.
pub(crate) fn check_site(
    field: Battlefield<'_>,
    team: u8,
    kind: UnitType,
    cell: Cell,
) -> Result<Rect, Refusal> {
    let setup = field.setup;
    if !setup.map.bounds().contains(cell) {
        return Err(Refusal::Blocked);
    }
    let footprint = Rect::around(cell, setup.rules.unit(kind).footprint.into());
    let overlaps = |other: Rect| !other.intersection(footprint).is_empty();
    let is_free = footprint.cells().all(|cell| field.terrain.is_bare_to(setup, team, cell))
        && !buildings_on(field, footprint).any(|slot| field.team_knows(team, slot))
        && !field.vision.ghosts_known_to(team).any(|it| overlaps(it.footprint(&setup.rules)));
    let is_water = |cell: Cell| setup.map.tile(cell.x, cell.y) == Tile::Water;
    if is_free && setup.rules.unit(kind).coastal && !footprint.grown(COAST).cells().any(is_water) {
        return Err(Refusal::NotByWater);
    }
    is_free.then_some(footprint).ok_or(Refusal::Blocked)
}

/// What a builder walks up to: the site, or a building that its team knows to have taken it.
pub(crate) fn site_shape(field: Battlefield<'_>, team: u8, kind: UnitType, centre: Pos) -> Shape {
    let mut buildings = buildings_on(field, field.setup.rules.unit(kind).footprint_at(centre));
    match buildings.find(|&building| field.team_plans_with(team, building)) {
        Some(building) => field.units.shape(building),
        None => Shape::square(centre, field.units.base_stats(0, kind).radius),
    }
}

fn buildings_on(field: Battlefield<'_>, cells: Rect) -> impl Iterator<Item = usize> {
    let candidates = if field.terrain.is_vacant(cells) { 0 } else { usize::MAX };
    let slots = field.units.buildings().take(candidates).map(|(slot, _)| slot);
    slots.filter(move |&slot| {
        !field.units.footprint(&field.setup.rules, slot).intersection(cells).is_empty()
    })
}

pub(super) fn can_construct(rules: &Rules, units: &Units, worker: usize, building: usize) -> bool {
    let site = units.identity(building);
    site.state == SlotState::Unfinished
        && units.health(building) > 0
        && site.team == units.identity(worker).team
        && rules.unit(units.kind(worker)).builds.iter().any(|it| it.id() == site.kind())
}

/// Pays for a building and places it, unfinished. Returns its slot.
pub(crate) fn lay_foundation(
    spawner: &mut Spawner<'_>,
    owner: u8,
    kind: UnitType,
    centre: Pos,
) -> Result<usize, Refusal> {
    let (setup, units) = (spawner.setup, &*spawner.units);
    jobs::check_unit(&setup.rules, spawner.players, units, owner, kind)?;
    let site = Shape::square(centre, units.base_stats(owner, kind).radius);
    let is_enemy_on_site = |slot: usize| {
        units.identity(slot).team != spawner.players[owner].team
            && !units.stats(slot).flies
            && site.is_within(Fx::ZERO, units.positions[slot])
    };
    if spawner.index.of(&setup.map, units).within(centre, site.half * 2).any(is_enemy_on_site) {
        return Err(Refusal::Blocked);
    }
    let rules = setup.rules.unit(kind);
    let building = spawner
        .add_building(owner, kind, rules.footprint_at(centre), SlotState::Unfinished)
        .ok_or(Refusal::Blocked)?;
    spawner.players.edit(owner).pay(rules.price())?;
    spawner.units.set_health(building, health_at(&setup.rules, spawner.units, building, 0));
    Ok(building)
}

/// The health of an unharmed building after this many ticks of work. It starts at a tenth.
fn health_at(rules: &Rules, units: &Units, building: usize, progress: u32) -> i32 {
    let full = i64::from(units.stats(building).health);
    let time = i64::from(rules.unit(units.kind(building)).construction_ticks());
    let first = (full / 10).max(1);
    (first + (full - first) * i64::from(progress).min(time) / time) as i32
}

/// The ticks of a worker's next shift at a building, if it can work there.
pub(crate) fn next_shift(
    rules: &Rules,
    units: &Units,
    worker: usize,
    building: usize,
) -> Option<u32> {
    let site =
        units.building(building).filter(|_| can_construct(rules, units, worker, building))?;
    let left = rules.unit(units.kind(building)).construction_ticks().saturating_sub(site.progress);
    Some(left.clamp(1, SHIFT_TICKS))
}

/// Credits a shift that has just ended, unless another worker's was credited during it.
pub(crate) fn credit_shift(
    setup: &MatchSetup,
    tick: u32,
    players: &mut Players,
    units: &mut Units,
    events: &mut Vec<Event>,
    slot: usize,
    shift: u32,
) {
    let rules = &setup.rules;
    let site = units.building_mut(slot).filter(|it| it.busy_until.saturating_add(shift) <= tick);
    let Some(site) = site else { return };
    let (before, after) = (site.progress, site.progress.saturating_add(shift));
    (site.progress, site.busy_until) = (after, tick);
    units.heal(slot, health_at(rules, units, slot, after) - health_at(rules, units, slot, before));
    let (owner, kind) = (units.identity(slot).owner, units.kind(slot));
    if after >= rules.unit(kind).construction_ticks() {
        units.finish_construction(rules, slot);
        raise(&mut players.edit(owner).tally.built, 1_u8);
        let (building, at) = (units.id(slot), units.positions[slot]);
        events.extend(setup.seat(owner).map(|seat| Event::Built { seat, building, kind, at }));
    }
}

/// Pulls down an unfinished building, and refunds a share of its price.
pub(crate) fn cancel(
    rules: &Rules,
    players: &mut Players,
    units: &mut Units,
    building: usize,
) -> Result<(), Refusal> {
    let identity = units.identity(building);
    if identity.state != SlotState::Unfinished || units.health(building) <= 0 {
        return Err(Refusal::WrongTarget);
    }
    let refund = rules.unit(identity.kind()).price().share(rules.game().construction_refund);
    players.edit(identity.owner).refund(refund);
    units.kill(building);
    Ok(())
}
