//! Turns a goal, such as a unit or research, into commands, prerequisites first, within a budget.

use tercio_core::{Dice, Pos};
use tercio_rts::{Command, Job, Order, ResearchType, UnitRules, UnitType};

use super::catalogue::Catalogue;
use super::intel::MapIntel;
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, Observation};
use super::roles::mentions;
use super::{sites, workers};

/// How many prerequisites deep it looks. Rules may ask for things in a circle.
pub(super) const MAX_DEPTH: u32 = 8;

pub(super) struct Planner<'a> {
    pub(super) observation: &'a Observation<'a>,
    pub(super) catalogue: &'a Catalogue,
    pub(super) intel: &'a MapIntel,
    issuer: &'a mut CommandIssuer,
    dice: &'a mut Dice,
    /// What is left for the next goal. It is negative when more is reserved than the player has.
    pub(super) gold: i64,
    lumber: i64,
    pub(super) supply: i64,
    /// By type: those finished, and those finished or on their way.
    finished: Vec<usize>,
    ordered: Vec<usize>,
    researching: Vec<ResearchType>,
    has_built: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        observation: &'a Observation<'a>,
        catalogue: &'a Catalogue,
        intel: &'a MapIntel,
        issuer: &'a mut CommandIssuer,
        dice: &'a mut Dice,
    ) -> Planner<'a> {
        let counts = vec![0; observation.rules.unit_types().len()];
        let mut planner = Planner {
            observation,
            catalogue,
            intel,
            issuer,
            dice,
            gold: observation.gold,
            lumber: observation.lumber,
            supply: observation.supply_cap - observation.supply_used,
            finished: counts.clone(),
            ordered: counts,
            researching: Vec::new(),
            has_built: false,
        };
        observation.own.iter().for_each(|known| planner.count(known));
        planner
    }

    fn count(&mut self, known: &KnownUnit) {
        self.finished[usize::from(known.kind.0)] += usize::from(known.is_finished);
        self.ordered[usize::from(known.kind.0)] += 1;
        for job in &known.jobs {
            match *job {
                Job::Train(kind) => self.ordered[usize::from(kind.0)] += 1,
                Job::Research(research) => self.researching.push(research),
                _ => {}
            }
        }
        if let Some(Order::Build(kind, _)) = known.order {
            self.ordered[usize::from(kind.0)] += 1;
            self.reserve(self.rules(kind).gold, self.rules(kind).lumber);
        }
    }

    pub(super) fn rules(&self, kind: UnitType) -> &'a UnitRules {
        self.observation.rules.unit(kind)
    }

    pub(super) fn ordered(&self, kind: UnitType) -> usize {
        self.ordered[usize::from(kind.0)]
    }

    pub(super) fn finished(&self, kind: UnitType) -> usize {
        self.finished[usize::from(kind.0)]
    }

    /// The type to rely on for something: one that it has if possible, and else the cheapest.
    pub(super) fn maker(&self, makes: impl Fn(&UnitRules) -> bool) -> Option<UnitType> {
        let had = self.observation.rules.unit_types().filter(|&kind| self.ordered(kind) > 0);
        had.chain(self.catalogue.all.iter().copied()).find(|&kind| makes(self.rules(kind)))
    }

    fn prerequisites(&self, kind: UnitType) -> impl Iterator<Item = UnitType> + use<'a> {
        let maker = self.maker(|unit| mentions(&unit.trains, kind) || mentions(&unit.builds, kind));
        self.rules(kind).requires.iter().map(|it| it.id()).chain(maker)
    }

    /// How many buildings and researches stand between it and ordering `kind`.
    pub(super) fn missing(&self, kind: UnitType) -> usize {
        let research = self
            .rules(kind)
            .requires_research
            .iter()
            .filter(|it| !self.observation.has_researched(it.id()));
        self.prerequisites(kind).filter(|it| self.finished[usize::from(it.0)] == 0).count()
            + research.count()
    }

    /// Works on what `kind` still needs, and tells whether it needs nothing.
    pub(super) fn unlock(&mut self, kind: UnitType, depth: u32) -> bool {
        let research = self.rules(kind).requires_research.iter().map(|it| it.id());
        self.provide(self.prerequisites(kind), research, depth)
    }

    fn provide(
        &mut self,
        mut units: impl Iterator<Item = UnitType>,
        mut research: impl Iterator<Item = ResearchType>,
        depth: u32,
    ) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        if let Some(unit) = units.find(|it| self.finished[usize::from(it.0)] == 0) {
            if self.ordered(unit) == 0 {
                self.obtain(unit, depth);
            }
            return false;
        }
        research
            .find(|&it| !self.observation.has_researched(it))
            .map(|it| self.research(it, depth))
            .is_none()
    }

    pub(super) fn have(&mut self, kind: UnitType, count: usize) {
        let limit = self.rules(kind).limit as usize;
        if self.ordered(kind) < count && (limit == 0 || self.ordered(kind) < limit) {
            self.obtain(kind, MAX_DEPTH);
        }
    }

    fn obtain(&mut self, kind: UnitType, depth: u32) {
        let unit = self.rules(kind);
        if !self.unlock(kind, depth) || (unit.supply > 0 && self.supply < i64::from(unit.supply)) {
            return;
        }
        if unit.is_building() {
            self.build(kind, None);
        } else if let Some(building) = self.idle(|maker| mentions(&maker.trains, kind))
            && self.reserve(unit.gold, unit.lumber)
            && self
                .issuer
                .command(building.id, Command::Train { building: building.id, unit: kind })
        {
            self.supply -= i64::from(unit.supply);
            self.ordered[usize::from(kind.0)] += 1;
        }
    }

    pub(super) fn build(&mut self, kind: UnitType, mine: Option<Pos>) {
        let (observation, unit) = (self.observation, self.rules(kind));
        // It starts one building in a decision, since a second could not see where the first will
        // stand.
        if !self.reserve(unit.gold, unit.lumber) || std::mem::replace(&mut self.has_built, true) {
            return;
        }
        let site = match mine {
            Some(mine) => sites::at_mine(observation, self.intel, mine, kind),
            None => {
                let mut bases = observation.halls().map(|hall| hall.at).chain([self.intel.home]);
                bases
                    .find_map(|base| sites::in_base(observation, self.intel, base, kind, self.dice))
            }
        };
        let builds = |worker: &UnitRules| mentions(&worker.builds, kind);
        match site.and_then(|site| {
            Some((site, workers::free_worker(observation, self.issuer, site.centre(), builds)?))
        }) {
            Some((site, worker)) => {
                self.issuer.order(&[worker.id], &[Order::Build(kind, site)]);
                self.ordered[usize::from(kind.0)] += 1;
            }
            None => {
                (self.gold, self.lumber) =
                    (self.gold + i64::from(unit.gold), self.lumber + i64::from(unit.lumber))
            }
        }
    }

    pub(super) fn research(&mut self, research: ResearchType, depth: u32) {
        let rules = self.observation.rules.research(research);
        let does_it = |unit: &UnitRules| mentions(&unit.researches, research);
        let units = rules.requires.iter().map(|it| it.id()).chain(self.maker(does_it));
        if !self.researching.contains(&research)
            && self.provide(units, rules.requires_research.iter().map(|it| it.id()), depth)
            && let Some(building) = self.idle(does_it)
            && self.reserve(rules.gold, rules.lumber)
        {
            self.issuer.command(building.id, Command::Research { building: building.id, research });
            self.researching.push(research);
        }
    }

    fn idle(&self, suits: impl Fn(&UnitRules) -> bool) -> Option<&'a KnownUnit> {
        let is_free = |it: &&KnownUnit| {
            it.is_finished && it.jobs.is_empty() && !self.issuer.has_new_order(it.id)
        };
        self.observation.buildings().filter(is_free).find(|it| suits(self.observation.unit(it)))
    }

    /// Sets a price aside, and tells whether it can be paid now. If lumber is short, no gold is set
    /// aside.
    fn reserve(&mut self, gold: u32, lumber: u32) -> bool {
        let has_lumber = lumber == 0 || self.lumber >= i64::from(lumber);
        let has_gold = gold == 0 || self.gold >= i64::from(gold);
        self.lumber -= i64::from(lumber);
        self.gold -= if has_lumber { i64::from(gold) } else { 0 };
        has_gold && has_lumber
    }
}
