//! What it takes to train a unit, do research or upgrade a building. A job is paid for, and takes its supply, when it
//! is queued.

use tercio_core::Pos;

use super::Battlefield;
use crate::command::MAX_QUEUED_JOBS;
use crate::event::{Event, Refusal};
use crate::ids::UnitId;
use crate::rules::{ResearchType, Rules, UnitType, mentions};
use crate::setup::MatchSetup;
use crate::state::{Control, Job, Players, SlotState, StatEditor, Units};

/// Whether an owner has the prerequisites, resources and supply for one more of this type.
pub(crate) fn check_unit(
    rules: &Rules,
    players: &Players,
    units: &Units,
    owner: u8,
    kind: UnitType,
) -> Result<(), Refusal> {
    let unit = rules.unit(kind);
    units.check_requirement(rules, owner, unit.requirement())?;
    let ordered = units.counts().of_line(rules, owner, kind).ordered;
    if unit.limit > 0 && i64::from(ordered) >= i64::from(unit.limit) {
        return Err(Refusal::LimitReached);
    }
    players[owner].afford(unit.price())?;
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
    units.check_requirement(rules, owner, research.requirement())?;
    players[owner].afford(research.price())
}

/// Whether a building may add a job to its queue. Nothing waits behind an upgrade, since the
/// building may then no longer offer it.
pub(crate) fn check_job(
    rules: &Rules,
    players: &Players,
    units: &Units,
    slot: usize,
    job: Job,
) -> Result<(), Refusal> {
    let (identity, offers) = (units.identity(slot), rules.unit(units.kind(slot)));
    let is_offered = match job {
        Job::Train(kind) => mentions(&offers.trains, kind),
        Job::Research(kind) => mentions(&offers.researches, kind),
        Job::Upgrade(kind) => {
            mentions(&offers.upgrades, kind) && offers.can_become(rules.unit(kind))
        }
    };
    let building = units.building(slot).filter(|_| is_offered).ok_or(Refusal::Unable)?;
    if identity.state == SlotState::Unfinished {
        return Err(Refusal::Unfinished);
    }
    if building.queue().len() >= MAX_QUEUED_JOBS {
        return Err(Refusal::QueueFull);
    }
    if let Some(Job::Upgrade(_)) = building.queue().last() {
        return Err(Refusal::NotReady);
    }
    match job {
        Job::Train(kind) | Job::Upgrade(kind) => {
            check_unit(rules, players, units, identity.owner, kind)
        }
        Job::Research(kind) => check_research(rules, players, units, identity.owner, kind),
    }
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
    check_job(rules, players, units, slot, job)?;
    players.edit(units.identity(slot).owner).pay(job.price(rules))?;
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
    players.edit(units.identity(slot).owner).refund(job.price(rules));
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
    StatEditor { rules: &setup.rules, tick, units, control }
        .set_research(players, owner, researched);
    setup.seat(owner).map(|seat| Event::Researched { seat, research })
}

/// Where the unit or building that a rally point names stands, if the team sees or remembers it.
pub(crate) fn rally_point(field: Battlefield<'_>, building: usize, id: UnitId) -> Option<Pos> {
    match field.find_seen(building, id) {
        Some(target) => Some(field.units.positions[target]),
        None => {
            Some(field.vision.ghost(field.setup, field.units.identity(building).team, id)?.position)
        }
    }
}
