//! What each type of unit is good for, worked out from the rules.

use std::collections::BTreeSet;

use tercio_rts::{
    BotRules, Flag, Goods, Mention, ResearchRules, ResearchType, Resource, Rules, Stat, UnitRules,
    UnitType,
};

use super::observation::{KnownUnit, Observation};
use super::roles::{
    earnings, gives_supply, is_armed, is_detector, is_hall, is_ship, is_soldier, is_stealthy,
    is_transport, is_utility, mentions, price,
};
use super::{SECOND, gates, valuation};

/// The types that this player can come to have, by their use. Each list has the cheapest first.
#[derive(Clone)]
pub(super) struct Catalogue {
    pub(super) all: Vec<UnitType>,
    /// The resources that it needs and can gather. The first is its main one.
    pub(super) trades: Vec<Trade>,
    /// What to get for supply, and for defence.
    pub(super) farm: Option<UnitType>,
    pub(super) tower: Option<UnitType>,
    pub(super) gate: Option<UnitType>,
    pub(super) utilities: Vec<UnitType>,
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
    /// By resource, the most that one thing costs.
    dearest: Vec<u32>,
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

/// The types that can be trained, built, hired or upgraded to, in the end, by some `makers`. Those
/// that are not `possible` are left out, as are those whose prerequisites never come.
fn obtainable(
    rules: &Rules,
    makers: impl Iterator<Item = UnitType>,
    possible: impl Fn(&UnitRules) -> bool,
) -> BTreeSet<UnitType> {
    let (mut had, mut offered) = (BTreeSet::from_iter(makers), BTreeSet::new());
    let mut newest = had.clone();
    loop {
        let products = newest.iter().flat_map(|&it| rules.unit(it).products());
        offered.extend(products.filter(|&it| possible(rules.unit(it))));
        let has = |kind| {
            had.contains(&kind) || rules.unit(kind).later_forms().iter().any(|it| had.contains(it))
        };
        let is_open = |&kind: &UnitType| rules.unit(kind).requires.iter().all(|it| has(it.id()));
        newest = offered.difference(&had).copied().filter(is_open).collect();
        if newest.is_empty() {
            return &offered & &had;
        }
        had.extend(&newest);
    }
}

/// The resources of which it can come to have more. Gold also comes from bounties.
fn incomes(observation: &Observation<'_>) -> BTreeSet<Resource> {
    let (rules, own) = (observation.rules, || observation.own.iter().map(|it| it.kind));
    let units: Vec<_> = obtainable(rules, own(), |_| true)
        .into_iter()
        .chain(own())
        .map(|it| rules.unit(it))
        .collect();
    let is_gathered = |&it: &Resource| {
        observation.has_source_of(it) && units.iter().any(|unit| unit.load_of(it).is_some())
    };
    let earned = units.iter().flat_map(|unit| earnings(rules, unit));
    rules.resources().filter(is_gathered).chain(earned).chain([Resource::Gold]).collect()
}

/// Units that are always invisible may come at any time, and spells that hide them come later.
fn stealth_from(observation: &Observation<'_>) -> Option<u32> {
    let rules = observation.rules;
    let factions = observation.rivals().filter_map(|seat| observation.faction_of(seat));
    let first = factions.flat_map(|faction| faction.units.iter().map(|(kind, _)| kind));
    let first: Vec<_> = first.collect();
    let all = obtainable(rules, first.iter().copied(), |_| true).into_iter().chain(first);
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
        let (incomes, stealth_from) = (incomes(observation), stealth_from(observation));
        let is_payable = |price: Goods| {
            price.iter().all(|(it, amount)| {
                incomes.contains(&it) || observation.amount(it) >= i64::from(amount)
            })
        };
        let mut all = Vec::from_iter(obtainable(rules, own(), |unit| is_payable(unit.price())));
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
        let is_of_use = |research: &ResearchRules| {
            let mut stats = research.add.keys().chain(research.percent.keys()).peekable();
            let only_detects = stats.peek().is_some() && stats.all(|&it| it == Stat::Detection);
            is_payable(research.price()) && (stealth_from.is_some() || !only_detects)
        };
        let research =
            Vec::from_iter(research.into_iter().filter(|&it| is_of_use(rules.research(it))));
        let prices = all.iter().map(|&kind| rules.unit(kind).price());
        let prices: Vec<_> =
            prices.chain(research.iter().map(|&it| rules.research(it).price())).collect();
        let dearest = |resource| prices.iter().map(|it| it.of(resource)).max().unwrap_or(0);
        let utilities =
            such(UnitRules::is_building).filter(|&it| is_utility(rules, rules.unit(it)));
        let is_tower = |unit: &UnitRules| {
            unit.is_building() && is_armed(unit) && !gives_supply(unit) && !is_hall(unit)
        };
        let farm = such(gives_supply).filter(|&it| is_new(rules, &all, it)).min_by_key(|&kind| {
            price(rules.unit(kind)) * 100 / u64::from(rules.unit(kind).provides_supply)
        });
        Catalogue {
            trades: trades(observation, &all, &prices),
            dearest: rules.resources().map(dearest).collect(),
            utilities: utilities.filter(|&it| is_new(rules, &all, it)).collect(),
            tower: such(is_tower).next(),
            gate: such(UnitRules::is_building).find(|&it| gates::is_gate(rules, it)),
            soldiers: such(|it| is_soldier(it) && it.hero.is_none() && !gives_supply(it)).collect(),
            heroes: such(|it| is_soldier(it) && it.hero.is_some()).collect(),
            ships: such(|it| is_ship(it) && is_armed(it)).collect(),
            transports: such(is_transport).collect(),
            detector: such(|it| is_detector(it) && is_soldier(it)).next(),
            lookout: such(|it| is_detector(it) && it.is_building()).next(),
            stealth_from,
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

    /// The most that one thing costs in a resource.
    pub(super) fn dearest(&self, resource: Resource) -> i64 {
        self.dearest[resource.index()].into()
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
fn trades(observation: &Observation<'_>, all: &[UnitType], prices: &[Goods]) -> Vec<Trade> {
    let rules = observation.rules;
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
