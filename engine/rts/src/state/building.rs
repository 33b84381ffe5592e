//! What only buildings have: construction, a queue of jobs and a rally point.

use serde::{Deserialize, Serialize};

use crate::command::{MAX_QUEUED_JOBS, Target};
use crate::rules::{Goods, ResearchType, Rules, UnitType};
use crate::time::ticks;

/// Something that waits in a building's queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Job {
    /// A unit to train.
    Train(UnitType),
    /// Research to do.
    Research(ResearchType),
    /// A type for the building itself to become.
    Upgrade(UnitType),
}

impl Job {
    /// What it costs.
    pub fn price(self, rules: &Rules) -> Goods {
        match self {
            Self::Train(kind) | Self::Upgrade(kind) => rules.unit(kind).price(),
            Self::Research(research) => rules.research(research).price(),
        }
    }

    /// How long it takes.
    pub(crate) fn ticks(self, rules: &Rules) -> u32 {
        ticks(match self {
            Self::Train(kind) | Self::Upgrade(kind) => rules.unit(kind).time,
            Self::Research(research) => rules.research(research).time,
        })
    }

    fn is_valid(self, rules: &Rules) -> bool {
        match self {
            Self::Train(kind) => rules.has_unit(kind) && !rules.unit(kind).is_building(),
            Self::Research(research) => rules.has_research(research),
            Self::Upgrade(kind) => rules.has_building(kind),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Building {
    /// The ticks of construction that are done.
    pub progress: u32,
    /// Until this tick, one worker has the site or the mine to itself.
    pub busy_until: u32,
    /// What is left in a mine.
    pub gold: u32,
    /// Queued units use supply, so jobs come and go only through [`Units`](super::Units).
    queue: Vec<Job>,
    /// The tick at which the first job is done.
    pub done_at: u32,
    pub rally: Target,
    /// The bits of the teams that have seen it.
    pub known_by: u32,
    /// The types that this shop has sold, and the tick at which it has each again.
    pub restocks: Vec<(UnitType, u32)>,
}

impl Building {
    /// A building that is about to be inserted.
    pub fn new(gold: u32, known_by: u32, queue: Vec<Job>) -> Self {
        Self { gold, known_by, queue, ..Self::default() }
    }

    /// The tick at which this shop has a unit of a type for sale.
    pub fn restocks_at(&self, kind: UnitType) -> u32 {
        self.restocks.iter().find(|(it, _)| *it == kind).map_or(0, |&(_, tick)| tick)
    }

    /// Its jobs. The first is in progress.
    pub fn queue(&self) -> &[Job] {
        &self.queue
    }

    pub(super) fn enqueue(&mut self, rules: &Rules, tick: u32, job: Job) {
        if self.queue.is_empty() {
            self.done_at = tick + job.ticks(rules);
        }
        self.queue.push(job);
    }

    pub(super) fn dequeue(&mut self, rules: &Rules, tick: u32, index: usize) -> Option<Job> {
        let job = (index < self.queue.len()).then(|| self.queue.remove(index))?;
        if index == 0 {
            self.done_at = self.queue.first().map_or(0, |next| tick + next.ticks(rules));
        }
        Some(job)
    }

    /// Whether a building that was decoded or received fits the rules.
    pub fn is_valid(&self, rules: &Rules) -> bool {
        self.queue.len() <= MAX_QUEUED_JOBS && self.queue.iter().all(|job| job.is_valid(rules))
    }
}
