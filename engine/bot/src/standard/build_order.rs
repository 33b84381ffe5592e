//! Follows the build order that the rules give the faction.

use std::collections::{BTreeMap, VecDeque};

use tercio_rts::{BotRules, ResearchType, UnitType};

use super::SECOND;
use super::catalogue::Catalogue;
use super::observation::Observation;
use super::planner::Planner;

/// A step that has not been started after this long is given up.
const PATIENCE: u32 = 150 * SECOND;
/// A bot that takes a seat over after this tick has no opening to play.
const LATEST_START: u32 = 180 * SECOND;

#[derive(Clone, Copy)]
enum Step {
    /// Have this many of a type.
    Have(UnitType, usize),
    Research(ResearchType),
}

#[derive(Clone)]
pub(super) struct BuildOrder {
    steps: VecDeque<Step>,
    /// The tick at which the first step's turn came.
    since: u32,
}

impl BuildOrder {
    /// Each mention of a type asks for one more. What the faction cannot get is left out.
    pub(super) fn new(
        observation: &Observation<'_>,
        catalogue: &Catalogue,
        advice: &BotRules,
    ) -> BuildOrder {
        let (rules, mut counts) = (observation.rules, BTreeMap::new());
        observation.own.iter().for_each(|known| *counts.entry(known.kind).or_insert(0) += 1);
        let step = |name: &String| {
            let Some(kind) = rules.unit_type(name).filter(|it| catalogue.all.contains(it)) else {
                let research = rules.research_type(name)?;
                return catalogue.research.contains(&research).then_some(Step::Research(research));
            };
            Some(Step::Have(kind, *counts.entry(kind).and_modify(|it| *it += 1).or_insert(1)))
        };
        let names = advice.build_order.iter().filter(|_| observation.now <= LATEST_START);
        BuildOrder { steps: names.filter_map(step).collect(), since: observation.now }
    }

    /// Works on the next step, and tells whether none is left.
    pub(super) fn follow(&mut self, planner: &mut Planner<'_>) -> bool {
        let observation = planner.context.observation;
        while let Some(&step) = self.steps.front() {
            let is_started = match step {
                Step::Have(kind, count) => {
                    planner.census.ordered_or_upgraded(kind) >= count || planner.is_at_limit(kind)
                }
                Step::Research(it) => {
                    observation.has_researched(it) || planner.census.researching.contains(&it)
                }
            };
            if !is_started && observation.now < self.since + PATIENCE {
                match step {
                    Step::Have(kind, _) => planner.add(kind),
                    Step::Research(research) => planner.research(research),
                }
                return false;
            }
            self.steps.pop_front();
            self.since = observation.now;
        }
        true
    }
}
