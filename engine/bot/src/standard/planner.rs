//! Turns a goal, such as a unit or research, into commands, prerequisites first, within a budget.

use tercio_core::{Dice, Pos};
use tercio_nav::Cell;
use tercio_rts::{Command, Mention, Order, ResearchType, UnitRules, UnitType};

use super::budget::Budget;
use super::census::Census;
use super::issuer::CommandIssuer;
use super::observation::KnownUnit;
use super::roles::{is_soldier, mentions};
use super::{Context, sites, workers};

/// How many prerequisites deep it looks. Rules may ask for things in a circle.
const MAX_DEPTH: u32 = 8;

pub(super) struct Planner<'a> {
    pub(super) context: Context<'a>,
    pub(super) issuer: &'a mut CommandIssuer,
    dice: &'a mut Dice,
    pub(super) census: Census<'a>,
    pub(super) budget: Budget,
    /// The supply that is free.
    pub(super) supply: i64,
    has_built: bool,
    depth: u32,
}

/// Something that must be there first.
#[derive(Clone, Copy)]
enum Need {
    Unit(UnitType),
    Research(ResearchType),
}

fn makes(maker: &UnitRules, kind: UnitType) -> bool {
    maker.products().any(|it| it == kind)
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        context: Context<'a>,
        issuer: &'a mut CommandIssuer,
        dice: &'a mut Dice,
    ) -> Planner<'a> {
        let observation = context.observation;
        let mut budget = Budget::new(observation, context.catalogue);
        for worker in observation.workers() {
            if let Some(Order::Build(kind, _)) = worker.order {
                budget.reserve(observation.rules.unit(kind).price());
            }
        }
        let (census, supply) =
            (Census::of(observation), observation.supply_cap - observation.supply_used);
        Planner { context, issuer, dice, census, budget, supply, has_built: false, depth: 0 }
    }

    pub(super) fn rules(&self, kind: UnitType) -> &'a UnitRules {
        self.context.observation.rules.unit(kind)
    }

    /// The type to rely on for something: one that it has if possible, and else the cheapest.
    pub(super) fn maker(&self, suits: impl Fn(&UnitRules) -> bool) -> Option<UnitType> {
        let types = || self.context.observation.rules.unit_types();
        let had = types().filter(|&kind| self.census.finished(kind) > 0);
        let coming = types().filter(|&kind| self.census.ordered(kind) > 0);
        let possible = self.context.catalogue.all.iter().copied();
        had.chain(coming).chain(possible).find(|&kind| suits(self.rules(kind)))
    }

    /// Which of some requirements are not met, with the maker last.
    fn unmet(
        &self,
        units: &[Mention<UnitType>],
        research: &[Mention<ResearchType>],
        maker: Option<UnitType>,
    ) -> Vec<Need> {
        let units = units.iter().map(Mention::id).filter(|&it| !self.census.has(it));
        let maker = maker.filter(|&it| self.census.finished(it) == 0);
        let research = research.iter().map(Mention::id);
        let research = research.filter(|&it| !self.context.observation.has_researched(it));
        units.chain(maker).map(Need::Unit).chain(research.map(Need::Research)).collect()
    }

    fn needs(&self, kind: UnitType) -> Vec<Need> {
        let (unit, maker) = (self.rules(kind), self.maker(|it| makes(it, kind)));
        let mut needs = self.unmet(&unit.requires, &unit.requires_research, maker);
        // It is of no use until it has a weapon.
        let weapons = unit.weapons().map(|it| self.unmet(&[], &it.requires_research, None));
        needs.extend(weapons.min_by_key(Vec::len).filter(|_| is_soldier(unit)).unwrap_or_default());
        needs
    }

    /// How many buildings and researches stand between it and ordering `kind`.
    pub(super) fn missing(&self, kind: UnitType) -> usize {
        self.needs(kind).len()
    }

    /// Works on what `kind` still needs, and tells whether it needs nothing.
    pub(super) fn unlock(&mut self, kind: UnitType) -> bool {
        self.provide(&self.needs(kind))
    }

    fn provide(&mut self, needs: &[Need]) -> bool {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            match needs.first() {
                Some(&Need::Unit(kind)) if self.census.ordered(kind) == 0 => self.add(kind),
                Some(&Need::Research(research)) => self.research(research),
                _ => {}
            }
            self.depth -= 1;
        }
        needs.is_empty()
    }

    /// Orders one more of a type if it has fewer than `count`.
    pub(super) fn have(&mut self, kind: UnitType, count: usize) {
        if self.census.ordered_or_upgraded(kind) < count {
            self.add(kind);
        }
    }

    pub(super) fn is_at_limit(&self, kind: UnitType) -> bool {
        (1..=self.census.ordered_or_upgraded(kind)).contains(&(self.rules(kind).limit as usize))
    }

    /// Orders one more of a type, in whichever way the rules offer.
    pub(super) fn add(&mut self, kind: UnitType) {
        let unit = self.rules(kind);
        let lacks_supply = unit.supply > 0 && self.supply < i64::from(unit.supply);
        if self.is_at_limit(kind) || !self.unlock(kind) || lacks_supply {
            return;
        }
        if self.context.observation.workers().any(|it| mentions(&self.rules(it.kind).builds, kind))
        {
            return self.build(kind, None);
        }
        let view = self.context.observation.view;
        let offer = |maker: &'a KnownUnit| {
            let (rules, building, is_idle) =
                (self.rules(maker.kind), maker.id, self.is_idle(maker));
            let has_stock = || view.unit(building).is_some_and(|it| it.restock_time(kind) == 0);
            if is_idle && mentions(&rules.trains, kind) {
                Some((maker, Command::Train { building, unit: kind }))
            } else if is_idle && mentions(&rules.upgrades, kind) {
                Some((maker, Command::Upgrade { building, unit: kind }))
            } else {
                (maker.is_finished && mentions(&rules.sells_units, kind) && has_stock())
                    .then_some((maker, Command::Hire { shop: building, unit: kind }))
            }
        };
        if let Some((maker, command)) = self.context.observation.buildings().find_map(offer)
            && self.budget.reserve(unit.price())
            && self.issuer.command(maker.id, command)
        {
            self.supply -= i64::from(unit.supply);
            self.census.add(kind);
        }
    }

    /// Sends a worker to put up a building, at a mine or else in a base.
    pub(super) fn build(&mut self, kind: UnitType, mine: Option<Pos>) {
        self.build_at(kind, |context, dice| sites::choose(context, kind, mine, dice));
    }

    /// The site is asked for only once the building can be paid for.
    pub(super) fn build_at(
        &mut self,
        kind: UnitType,
        site: impl FnOnce(&Context<'_>, &mut Dice) -> Option<Cell>,
    ) {
        let (observation, price) = (self.context.observation, self.rules(kind).price());
        // It starts one building in a decision, since a second could not see where the first will
        // stand.
        if !self.budget.reserve(price) || self.has_built {
            return;
        }
        let builds = |worker: &UnitRules| mentions(&worker.builds, kind);
        let plan = site(&self.context, self.dice).and_then(|site| {
            Some((site, workers::free_worker(observation, self.issuer, site.centre(), builds)?))
        });
        let Some((site, worker)) = plan else { return self.budget.release(price) };
        self.issuer.order(&[worker.id], &[Order::Build(kind, site)]);
        self.census.add(kind);
        self.has_built = true;
    }

    pub(super) fn research(&mut self, research: ResearchType) {
        let rules = self.context.observation.rules.research(research);
        let does_it = |unit: &UnitRules| mentions(&unit.researches, research);
        let is_lab = |it: &&KnownUnit| does_it(self.context.observation.unit(it));
        let lab = self.context.observation.buildings().filter(is_lab).find(|it| self.is_idle(it));
        let needs = self.unmet(&rules.requires, &rules.requires_research, self.maker(does_it));
        if !self.census.researching.contains(&research)
            && self.provide(&needs)
            && let Some(lab) = lab
            && self.budget.reserve(rules.price())
            && self.issuer.command(lab.id, Command::Research { building: lab.id, research })
        {
            self.census.researching.push(research);
        }
    }

    fn is_idle(&self, building: &KnownUnit) -> bool {
        building.is_finished && building.jobs.is_empty() && !self.issuer.has_new_order(building.id)
    }
}
