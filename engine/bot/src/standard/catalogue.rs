//! What each type of unit is good for, worked out from the rules.

use std::collections::BTreeSet;

use tercio_rts::{BotRules, Flag, Mention, ResearchType, Resource, Rules, UnitRules, UnitType};

use super::observation::{KnownUnit, Observation};
use super::roles::{
    gives_supply, is_armed, is_detector, is_hall, is_ship, is_soldier, is_stealthy, is_transport,
    mentions, price,
};
use super::{SECOND, gates, valuation};

/// The types that this player can come to have, by their use. Each list has the cheapest first.
pub(super) struct Catalogue {
    pub(super) all: Vec<UnitType>,
    /// The resources that it needs and can gather. The first is its main one.
    pub(super) trades: Vec<Trade>,
    /// What to get for supply, and for defence.
    pub(super) farm: Option<UnitType>,
    pub(super) tower: Option<UnitType>,
    pub(super) gate: Option<UnitType>,
    pub(super) soldiers: Vec<UnitType>,
    pub(super) heroes: Vec<UnitType>,
    pub(super) ships: Vec<UnitType>,
    pub(super) transports: Vec<UnitType>,
    /// A unit and a building that see what is invisible.
    pub(super) detector: Option<UnitType>,
    pub(super) lookout: Option<UnitType>,
    pub(super) research: Vec<ResearchType>,
    /// The tick from which to expect invisible enemies, if a rival's faction has any.
    pub(super) stealth_from: Option<u32>,
    /// The strength of the strongest camp that the rules can raise.
    pub(super) worst_camp: u64,
    /// By type.
    strengths: Vec<u64>,
    weights: Vec<u64>,
}

/// How one resource is gathered.
#[derive(Clone, Copy)]
pub(super) struct Trade {
    pub(super) resource: Resource,
    pub(super) worker: UnitType,
    /// What to build to take the loads.
    pub(super) depot: Option<UnitType>,
}

/// The types that can be trained, built, hired or upgraded to, in the end, by some `makers`.
fn obtainable(rules: &Rules, makers: impl Iterator<Item = UnitType>) -> BTreeSet<UnitType> {
    let mut found = BTreeSet::new();
    let mut makers = Vec::from_iter(makers.collect::<BTreeSet<_>>());
    while let Some(maker) = makers.pop() {
        let UnitRules { trains, builds, upgrades, sells_units, .. } = rules.unit(maker);
        let products = [trains, builds, upgrades, sells_units].into_iter().flatten();
        makers.extend(products.map(Mention::id).filter(|&kind| found.insert(kind)));
    }
    found
}

/// Units that are always invisible may come at any time, and spells that hide them come later.
fn stealth_from(observation: &Observation<'_>) -> Option<u32> {
    let rules = observation.rules;
    let factions = observation.rivals().filter_map(|seat| observation.faction_of(seat));
    let first = factions.flat_map(|faction| faction.units.iter().map(|(kind, _)| kind));
    let first: Vec<_> = first.collect();
    let all = obtainable(rules, first.iter().copied()).into_iter().chain(first);
    let stealthy = all.map(|kind| rules.unit(kind)).filter(|it| is_stealthy(rules, it));
    stealthy.map(|it| if it.flags.contains(&Flag::Invisible) { 0 } else { 360 * SECOND }).min()
}

impl Catalogue {
    pub(super) fn new(observation: &Observation<'_>, advice: &BotRules) -> Catalogue {
        let rules = observation.rules;
        let own = || observation.own.iter().map(|known| known.kind);
        let weights: Vec<_> = rules
            .unit_types()
            .map(|kind| advice.weights.get(kind).map_or(100, |&it| valuation::percent(it)))
            .collect();
        let mut all = Vec::from_iter(obtainable(rules, own()));
        all.sort_by_key(|&kind| price(rules.unit(kind)));
        let such = |test: fn(&UnitRules) -> bool| {
            let liked = all.iter().copied().filter(|kind| weights[usize::from(kind.0)] > 0);
            liked.filter(move |&kind| test(rules.unit(kind)))
        };
        let strengths: Vec<_> =
            rules.unit_types().map(|kind| valuation::strength(rules, rules.unit(kind))).collect();
        let camps = rules.camps().map(|(_, camp)| {
            let units = camp.units.iter();
            units.map(|(kind, count)| strengths[usize::from(kind.0)] * count.high as u64).sum()
        });
        let labs = all.iter().copied().chain(own());
        let research: BTreeSet<_> =
            labs.flat_map(|kind| &rules.unit(kind).researches).map(Mention::id).collect();
        let research = Vec::from_iter(research);
        let is_tower = |unit: &UnitRules| {
            unit.is_building() && is_armed(unit) && !gives_supply(unit) && !is_hall(unit)
        };
        let farm = such(gives_supply).filter(|&it| is_new(rules, &all, it)).min_by_key(|&kind| {
            price(rules.unit(kind)) * 100 / u64::from(rules.unit(kind).provides_supply)
        });
        Catalogue {
            trades: trades(observation, &all, &research),
            tower: such(is_tower).next(),
            gate: such(UnitRules::is_building).find(|&it| gates::is_gate(rules, it)),
            soldiers: such(|it| is_soldier(it) && it.hero.is_none() && !gives_supply(it)).collect(),
            heroes: such(|it| is_soldier(it) && it.hero.is_some()).collect(),
            ships: such(|it| is_ship(it) && is_armed(it)).collect(),
            transports: such(is_transport).collect(),
            detector: such(|it| is_detector(it) && is_soldier(it)).next(),
            lookout: such(|it| is_detector(it) && it.is_building()).next(),
            stealth_from: stealth_from(observation),
            worst_camp: camps.max().unwrap_or(0),
            farm,
            research,
            strengths,
            weights,
            all,
        }
    }

    pub(super) fn trade(&self, resource: Resource) -> Option<Trade> {
        self.trades.iter().copied().find(|trade| trade.resource == resource)
    }

    /// How much its faction likes a type, in percent.
    pub(super) fn weight(&self, kind: UnitType) -> u64 {
        self.weights[usize::from(kind.0)]
    }

    pub(super) fn strength_of(&self, kind: UnitType) -> u64 {
        self.strengths[usize::from(kind.0)]
    }

    /// The strength of some units, as hurt as they are.
    pub(super) fn strength<'a>(&self, members: impl IntoIterator<Item = &'a KnownUnit>) -> u64 {
        let fit = members.into_iter().filter(|known| known.is_finished);
        fit.map(|known| {
            self.strength_of(known.kind) * (40 + known.health_percent as u64 * 6 / 10) / 100
        })
        .sum()
    }
}

/// Whether a type is made anew, and not only by upgrading another.
fn is_new(rules: &Rules, all: &[UnitType], kind: UnitType) -> bool {
    let makers = || all.iter().map(|&it| rules.unit(it));
    makers().any(|it| mentions(&it.builds, kind))
        || !makers().any(|it| mentions(&it.upgrades, kind))
}

/// The resources that it spends and can gather, with the one that it spends most of first.
fn trades(
    observation: &Observation<'_>,
    all: &[UnitType],
    research: &[ResearchType],
) -> Vec<Trade> {
    let rules = observation.rules;
    let prices = all.iter().map(|&kind| rules.unit(kind).price());
    let prices: Vec<_> =
        prices.chain(research.iter().map(|&it| rules.research(it).price())).collect();
    let demand = |resource| prices.iter().map(|it| u64::from(it.of(resource))).sum::<u64>();
    let trade = |resource| {
        let mut workers = all.iter().copied().chain(observation.own.iter().map(|it| it.kind));
        let mut depots = all.iter().copied().filter(|&it| is_new(rules, all, it));
        Some(Trade {
            resource,
            worker: workers.find(|&it| rules.unit(it).load_of(resource).is_some())?,
            depot: depots.find(|&it| rules.unit(it).takes_deliveries_of(resource)),
        })
    };
    let mut trades: Vec<_> =
        rules.resources().filter(|&it| demand(it) > 0).filter_map(trade).collect();
    trades.sort_by_key(|it| std::cmp::Reverse(demand(it.resource)));
    trades
}
