//! Bounds what one owner's commands, effects and new units may cost, whatever the rules say.
//!
//! Each sort of work is counted as it is done, and an allowance is taken off the count after every
//! tick. While the count is over its limit, no more such work starts. Work is counted in units and
//! cells, so every machine counts alike. `docs/rules.md` gives users the figures.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tercio_core::{Issued, Pos, SeatId};

use super::{Players, Units};
use crate::command::Command;
use crate::ids::MAX_SEATS;
use crate::rules::{Rules, UnitType};
use crate::setup::MatchSetup;
use crate::time::SECOND;

/// What a tick allows for effects beyond each owner's own allowance. Those who need more share it.
const SHARED_EFFECTS: u32 = 100_000;
/// The most summons of one owner that wait. Units that summon their own kind would add without end.
const MAX_WAITING_SUMMONS: usize = 16_384;
/// The least ticks between two reports that an owner is overloaded.
const REPORT_PERIOD: u32 = 5 * SECOND;

type WorkCounts = [[u32; 3]; MAX_SEATS + 2];

#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// The units that a player selects or gives an order to.
    Commands,
    /// The units that casts and triggers look at and act on.
    Effects,
    /// The cells that are searched for room for new units.
    Placing,
}

impl Work {
    const ALL: [Self; 3] = [Self::Commands, Self::Effects, Self::Placing];

    /// What a tick allows an owner of so many units and buildings.
    fn allowance(self, units: u32) -> u32 {
        match self {
            Self::Commands => 2_000 + units / 2,
            Self::Effects => 12_500 + units * 8,
            Self::Placing => 20_000,
        }
    }

    /// The allowance of this many ticks may be used at once.
    fn burst(self) -> u32 {
        match self {
            Self::Commands => 40,
            Self::Effects => 20,
            Self::Placing => 1,
        }
    }
}

/// The work that an owner has lately caused, and what waits for it. Between the ticks of an
/// ordinary match it is all zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Workload {
    /// By [`Work`].
    counts: [u32; 3],
    pub summons: VecDeque<Summons>,
    /// No wave is listed twice.
    pub waves: VecDeque<DueWave>,
    /// The commands for which an earlier tick had no room.
    pub commands: Vec<Command>,
    /// The tick from which an overload is reported again.
    next_report: u32,
}

/// Units that have been called up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Summons {
    pub kind: UnitType,
    pub at: Pos,
    pub count: u32,
    /// The ticks for which they stay once they have appeared.
    pub lifetime: Option<u32>,
    /// Whether a fallen hero of the type comes back.
    pub is_revival: bool,
}

/// A wave of the rules that is due, and how far it has been sent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DueWave {
    /// Its place in the rules.
    pub index: u16,
    /// How many of it have come before.
    pub number: u32,
    /// The number of the latest that is due.
    pub last: u32,
    /// The groups that have left, and the entries of the next group's roster that have.
    pub groups: u32,
    pub entries: u16,
}

impl Workload {
    pub fn count(&self, work: Work) -> u32 {
        self.counts[work as usize]
    }

    /// Whether the count is past the limit of an owner who has no units and no share.
    fn is_busy(&self, work: Work) -> bool {
        self.count(work) >= work.allowance(0) * work.burst()
    }

    pub fn has_room_for_summons(&self) -> bool {
        self.summons.len() < MAX_WAITING_SUMMONS
    }

    pub(super) fn is_valid(&self, rules: &Rules) -> bool {
        self.summons.iter().all(|it| rules.has_unit(it.kind) && !rules.has_building(it.kind))
            && self.waves.iter().all(|it| usize::from(it.index) < rules.waves().len())
    }
}

impl Players {
    /// Counts work that an owner has caused. Release 0.1 had no limits, so its matches count none.
    pub fn charge(&mut self, setup: &MatchSetup, owner: u8, work: Work, amount: u32) {
        if !setup.is_v1() {
            let count = &mut self.edit(owner).workload.counts[work as usize];
            *count = count.saturating_add(amount);
        }
    }

    /// Whether an owner must start no more of some work for now.
    pub fn is_overloaded(&self, units: &Units, owner: u8, work: Work) -> bool {
        self.overload(units, owner, work) > 0
    }

    /// How many whole times an owner's count holds its limit.
    pub fn overload(&self, units: &Units, owner: u8, work: Work) -> u32 {
        match &self[owner].workload {
            workload if !workload.is_busy(work) => 0,
            workload => workload.count(work) / (self.allowance(units, owner, work) * work.burst()),
        }
    }

    /// Takes a tick's allowance off every count. `report` is told, now and then, of each owner who
    /// loses effects or summons.
    pub fn allow_more_work(&mut self, units: &Units, tick: u32, mut report: impl FnMut(u8)) {
        let mut allowances = [[0; 3]; MAX_SEATS + 2];
        for owner in 0..self.list.len() as u8 {
            let workload = &self[owner].workload;
            if workload.counts == [0; 3] {
                continue;
            }
            // All are worked out first, because a share depends on the other owners' counts.
            allowances[usize::from(owner)] = Work::ALL.map(|it| self.allowance(units, owner, it));
            let is_losing =
                self.is_overloaded(units, owner, Work::Effects) || !workload.has_room_for_summons();
            if is_losing && tick >= workload.next_report {
                self.edit(owner).workload.next_report = tick + REPORT_PERIOD;
                report(owner);
            }
        }
        for (owner, allowances) in (0..).zip(allowances).filter(|it| it.1 != [0; 3]) {
            let counts = self.edit(owner).workload.counts.iter_mut();
            counts.zip(allowances).for_each(|(count, it)| *count = count.saturating_sub(it));
        }
    }

    /// Takes the commands that have waited since an earlier tick.
    pub fn take_waiting_commands(&mut self) -> Vec<Issued<Command>> {
        let mut all = Vec::new();
        for owner in 0..self.list.len() as u8 {
            if !self[owner].workload.commands.is_empty() {
                let commands = self.edit(owner).workload.commands.drain(..);
                all.extend(commands.map(|command| Issued::new(SeatId(owner.into()), command)));
            }
        }
        all
    }

    /// Each owner's counts, for [`take_work_since`](Self::take_work_since).
    pub fn work_counts(&self) -> WorkCounts {
        let mut all = [[0; 3]; MAX_SEATS + 2];
        all.iter_mut().zip(self.list.iter()).for_each(|(it, player)| *it = player.workload.counts);
        all
    }

    /// Puts the counts back as they were, and returns the work done since, for another to answer for.
    pub fn take_work_since(&mut self, before: &WorkCounts) -> u32 {
        let mut work = 0_u32;
        for (owner, before) in (0..self.list.len() as u8).zip(before) {
            if self[owner].workload.counts != *before {
                let now = std::mem::replace(&mut self.edit(owner).workload.counts, *before);
                let more = now.iter().zip(before).map(|(now, before)| now.saturating_sub(*before));
                work = more.fold(work, u32::saturating_add);
            }
        }
        work
    }

    /// Forgets the work that was done outside a tick, as in setting a match up.
    pub fn forget_work(&mut self) {
        self.list.edit().iter_mut().for_each(|player| player.workload.counts = [0; 3]);
    }

    fn allowance(&self, units: &Units, owner: u8, work: Work) -> u32 {
        let owners = if let Work::Commands = work { self.commanded_by(owner) } else { 1 << owner };
        let owners = (0..self.list.len() as u8).filter(|it| owners >> it & 1 != 0);
        let counts = owners.map(|it| units.counts().of_owner(it));
        let own = work.allowance(counts.map(|it| (it.units + it.buildings) as u32).sum());
        match work {
            Work::Effects => {
                let busy = self.list.iter().filter(|it| it.workload.is_busy(work)).count();
                own + SHARED_EFFECTS / busy.max(1) as u32
            }
            Work::Commands | Work::Placing => own,
        }
    }
}
