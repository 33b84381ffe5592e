//! What it takes to train a unit or do research. A job is paid for, and takes its supply, when it
//! is queued.

use tercio_core::Pos;

use super::Battlefield;
use crate::command::MAX_QUEUED_JOBS;
use crate::event::{Event, Refusal};
use crate::ids::UnitId;
use crate::rules::{Mention, ResearchType, Rules, UnitType};
use crate::setup::MatchSetup;
use crate::state::{Control, Job, Players, SlotState, Units, stats};

/// Whether an owner has the prerequisites, resources and supply for one more of this type.
pub(crate) fn check_unit(
    rules: &Rules,
    players: &Players,
    units: &Units,
    owner: u8,
    kind: UnitType,
) -> Result<(), Refusal> {
    let unit = rules.unit(kind);
    check_prerequisites(players, units, owner, &unit.requires, &unit.requires_research)?;
    let ordered = units.counts().of_type(owner, kind).ordered;
    if unit.limit > 0 && i64::from(ordered) >= i64::from(unit.limit) {
        return Err(Refusal::LimitReached);
    }
    players[owner].afford(unit.gold, unit.lumber)?;
    let (used, limit) = units.counts().supply(rules, owner);
    let has_supply = unit.supply == 0 || used + u64::from(unit.supply) <= limit;
    has_supply.then_some(()).ok_or(Refusal::NotEnoughSupply)
}

/// Whether an owner may start this research.
pub(crate) fn check_research(
    rules: &Rules,
    players: &Players,
    units: &Units,
    owner: u8,
    kind: ResearchType,
) -> Result<(), Refusal> {
    let mut own = units.buildings().filter(|&(slot, _)| units.identity(slot).owner == owner);
    let is_queued = own.any(|(_, building)| building.queue().contains(&Job::Research(kind)));
    if is_queued || players[owner].researched().contains(&kind) {
        return Err(Refusal::LimitReached);
    }
    let research = rules.research(kind);
    check_prerequisites(players, units, owner, &research.requires, &research.requires_research)?;
    players[owner].afford(research.gold, research.lumber)
}

fn check_prerequisites(
    players: &Players,
    units: &Units,
    owner: u8,
    kinds: &[Mention<UnitType>],
    research: &[Mention<ResearchType>],
) -> Result<(), Refusal> {
    let are_met = kinds.iter().all(|kind| units.counts().of_type(owner, kind.id()).finished > 0)
        && research.iter().all(|it| players[owner].researched().contains(&it.id()));
    are_met.then_some(()).ok_or(Refusal::MissingPrerequisite)
}

/// Checks a job, pays for it and adds it to a building's queue.
pub(crate) fn enqueue(
    rules: &Rules,
    tick: u32,
    players: &mut Players,
    units: &mut Units,
    slot: usize,
    job: Job,
) -> Result<(), Refusal> {
    let (identity, offers) = (units.identity(slot), rules.unit(units.kind(slot)));
    let is_offered = match job {
        Job::Train(kind) => offers.trains.iter().any(|it| it.id() == kind),
        Job::Research(kind) => offers.researches.iter().any(|it| it.id() == kind),
    };
    let building = units.building(slot).filter(|_| is_offered).ok_or(Refusal::Unable)?;
    if identity.state == SlotState::Unfinished {
        return Err(Refusal::Unfinished);
    }
    if building.queue().len() >= MAX_QUEUED_JOBS {
        return Err(Refusal::QueueFull);
    }
    match job {
        Job::Train(kind) => check_unit(rules, players, units, identity.owner, kind)?,
        Job::Research(kind) => check_research(rules, players, units, identity.owner, kind)?,
    }
    let (gold, lumber) = job.price(rules);
    players.edit(identity.owner).pay(gold, lumber)?;
    units.enqueue_job(rules, tick, slot, job);
    Ok(())
}

/// Takes a job out of a building's queue, with a full refund.
pub(crate) fn cancel(
    rules: &Rules,
    tick: u32,
    players: &mut Players,
    units: &mut Units,
    slot: usize,
    index: usize,
) -> Result<(), Refusal> {
    let job = units.dequeue_job(rules, tick, slot, index).ok_or(Refusal::WrongTarget)?;
    let (gold, lumber) = job.price(rules);
    players.edit(units.identity(slot).owner).refund(gold, lumber);
    Ok(())
}

/// Gives an owner research, unless it has it already. Returns the event to report.
pub(crate) fn complete_research(
    setup: &MatchSetup,
    tick: u32,
    players: &mut Players,
    units: &mut Units,
    control: &mut Control,
    owner: u8,
    research: ResearchType,
) -> Option<Event> {
    let mut researched = players[owner].researched().to_vec();
    researched.insert(researched.binary_search(&research).err()?, research);
    stats::set_research(&setup.rules, tick, players, units, control, owner, researched);
    setup.seat(owner).map(|seat| Event::Researched { seat, research })
}

/// Where the unit or building that a rally point names stands, if the team sees or remembers it.
pub(crate) fn rally_point(field: Battlefield<'_>, building: usize, id: UnitId) -> Option<Pos> {
    match field.find_seen(building, id) {
        Some(target) => Some(field.units.positions[target]),
        None => Some(field.vision.ghost(field.units.identity(building).team, id)?.position),
    }
}
