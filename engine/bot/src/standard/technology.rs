//! Chooses research, and upgrades of buildings.

use tercio_rts::{ResearchType, UnitRules};

use super::Context;
use super::planner::Planner;
use super::roles::{mentions, price, total};

/// With this much of its main resource unspent, it buys whatever is of any use.
const SURPLUS: i64 = 700;

/// Researches what helps most for its price, once enough units gain by it. Research uses no
/// supply, so under upkeep it takes less to be worth more than another soldier.
pub(super) fn plan_research(planner: &mut Planner<'_>) {
    let Context { observation, catalogue, .. } = planner.context;
    let gain = |research: ResearchType| {
        helped(planner, research) * 10 / total(observation.rules.research(research).price())
    };
    let is_next = |&it: &ResearchType| {
        let before = observation.rules.research(it).follows.as_ref();
        !observation.has_researched(it)
            && !planner.census.researching.contains(&it)
            && before.is_none_or(|it| observation.has_researched(it.id()))
    };
    let least = match observation.is_near_upkeep() {
        _ if planner.budget.spare() > SURPLUS => 5,
        true => 30,
        false => 50,
    };
    let open = catalogue.research.iter().copied().filter(is_next).map(|it| (gain(it), it));
    if let Some((_, best)) = open.max().filter(|&(gain, _)| gain >= least) {
        planner.research(best);
    }
}

/// The price of its units that some research improves. One that gains a spell or a weapon counts
/// for more, and a building for less.
fn helped(planner: &Planner<'_>, research: ResearchType) -> u64 {
    let rules = planner.context.observation.rules;
    let gains_a_power = |unit: &UnitRules| {
        let ranks = unit.abilities.iter().flat_map(|it| &rules.ability(it.id()).ranks);
        let weapons = unit.weapons().map(|it| &it.requires_research);
        ranks.map(|it| &it.requires_research).chain(weapons).any(|it| mentions(it, research))
    };
    let owned = rules.unit_types().filter(|&kind| planner.census.ordered(kind) > 0);
    let worth = owned.map(|kind| {
        let unit = rules.unit(kind);
        let eighths = match mentions(&rules.research(research).units, kind) {
            true if unit.is_building() => 1,
            true => 8,
            false if !gains_a_power(unit) => 0,
            false if unit.mana > 0 => 20,
            false => 8,
        };
        planner.census.ordered(kind) as u64 * price(unit) * eighths / 8
    });
    worth.sum()
}

/// With money to spare, upgrades a building that gains by it and keeps what it trains.
pub(super) fn plan_upgrades(planner: &mut Planner<'_>) {
    let Context { observation, catalogue, .. } = planner.context;
    let mut options = observation.buildings().flat_map(|building| {
        let old = observation.unit(building);
        old.upgrades.iter().map(|it| it.id()).filter(move |&kind| {
            let new = observation.rules.unit(kind);
            let is_better = catalogue.strength_of(kind) > catalogue.strength_of(building.kind)
                || new.provides_supply > old.provides_supply;
            is_better && old.trains.iter().all(|it| mentions(&new.trains, it.id()))
        })
    });
    if planner.budget.spare() > SURPLUS / 2
        && let Some(kind) = options.find(|&it| catalogue.weight(it) > 0 && planner.missing(it) == 0)
    {
        planner.add(kind);
    }
}
