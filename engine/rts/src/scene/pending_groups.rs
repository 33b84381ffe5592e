//! Remembers which group each ordered unit and building is to join.
//!
//! Events say neither which command was refused nor which building trained a unit. So a scenario's
//! jobs are queued and cancelled between ticks, where each has an answer of its own. A queue that is
//! shorter after a tick has then finished its first job.

use std::collections::{BTreeMap, VecDeque};

use tercio_core::{Fx, SeatId};
use tercio_nav::{Cell, Rect};

use crate::event::{Event, Refusal};
use crate::ids::UnitId;
use crate::mechanics::{construction, jobs};
use crate::rules::UnitType;
use crate::state::{Job, SlotState, State};
use crate::view::View;
use crate::world::World;

/// Groups go by their place in the script.
#[derive(Default)]
pub(super) struct PendingGroups {
    /// For each building, each job in its queue, with its group.
    queues: BTreeMap<UnitId, VecDeque<(Job, Option<usize>)>>,
    /// The buildings whose first job is due in this tick, in the order in which they train.
    due: Vec<UnitId>,
    /// The buildings that were ordered into a group and are not placed yet.
    sites: Vec<(Site, usize)>,
}

#[derive(PartialEq)]
struct Site {
    seat: SeatId,
    kind: UnitType,
    cells: Rect,
}

impl PendingGroups {
    pub fn enqueue(
        &mut self,
        world: &mut World,
        building: UnitId,
        job: Job,
        group: Option<usize>,
    ) -> Result<(), Refusal> {
        let (rules, State { tick, players, units, .. }) = (&world.setup.rules, &mut world.state);
        let slot = units.find(building).ok_or(Refusal::NotYours)?;
        jobs::enqueue(rules, *tick, players, units, slot, job)?;
        self.queues.entry(building).or_default().push_back((job, group));
        Ok(())
    }

    /// Pulls down an unfinished building, or else takes the last job out of its queue. With a
    /// `kind`, only a building or a job of that type will do.
    pub fn cancel(
        &mut self,
        world: &mut World,
        building: UnitId,
        kind: Option<UnitType>,
    ) -> Result<(), Refusal> {
        let (rules, State { tick, players, units, .. }) = (&world.setup.rules, &mut world.state);
        let slot = units.find(building).ok_or(Refusal::NotYours)?;
        if units.identity(slot).state == SlotState::Unfinished
            && kind.is_none_or(|kind| kind == units.kind(slot))
        {
            return construction::cancel(rules, players, units, slot);
        }
        let queue = units.building(slot).ok_or(Refusal::Unable)?.queue();
        let is_meant = |job: &Job| {
            kind.is_none_or(|kind| [Job::Train(kind), Job::Upgrade(kind)].contains(job))
        };
        let index = queue.iter().rposition(is_meant).ok_or(Refusal::WrongTarget)?;
        jobs::cancel(rules, *tick, players, units, slot, index)?;
        self.queues.entry(building).or_default().remove(index);
        Ok(())
    }

    /// Notes an order to build. It replaces an earlier one for the same site.
    pub fn expect_building(
        &mut self,
        view: View<'_>,
        seat: SeatId,
        kind: UnitType,
        at: Cell,
        group: Option<usize>,
    ) {
        let cells = Rect::around(at, view.rules().unit(kind).footprint.into());
        let site = Site { seat, kind, cells };
        self.sites.retain(|(other, _)| *other != site);
        self.sites.extend(group.map(|group| (site, group)));
    }

    /// Call this just before each tick.
    pub fn note_due(&mut self, view: View<'_>) {
        self.queues.retain(|&id, queue| !queue.is_empty() && view.unit(id).is_some());
        let is_due = |id: &UnitId| view.unit(*id).and_then(|it| it.job_progress()) == Some(Fx::ONE);
        self.due = self.queues.keys().copied().filter(is_due).collect();
        self.due.sort_unstable_by_key(|id| id.slot());
    }

    /// What the tick that gave `events` has made, each with the group that it joins.
    pub fn take_new(&mut self, view: View<'_>, events: &[Event]) -> Vec<(usize, UnitId)> {
        let mut new = Vec::new();
        let finished = self.due.drain(..).filter_map(|id| {
            let queue = self.queues.get_mut(&id)?;
            // A unit waits inside while there is no room for it.
            let waits = view.unit(id).is_some_and(|it| it.jobs().len() == queue.len());
            queue.pop_front_if(|_| !waits)
        });
        let finished: Vec<_> = finished.filter(|(job, _)| matches!(job, Job::Train(_))).collect();
        let mut finished = finished.into_iter().map(|(_, group)| group);
        for event in events {
            match *event {
                Event::Trained { unit, .. } => {
                    new.extend(finished.next().flatten().map(|group| (group, unit)));
                }
                Event::Placed { seat, building, kind, at } => {
                    let site = Site { seat, kind, cells: view.rules().unit(kind).footprint_at(at) };
                    let placed = self.sites.extract_if(.., |(other, _)| *other == site);
                    new.extend(placed.map(|(_, group)| (group, building)));
                }
                _ => {}
            }
        }
        new
    }
}
