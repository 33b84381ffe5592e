//! What each type of unit is good for, worked out from the rules.

use std::collections::BTreeSet;

use tercio_rts::{Mention, ResearchType, Rules, UnitRules, UnitType};

use super::observation::{KnownUnit, Observation};
use super::roles::{is_hall, is_soldier, price};

/// The types that this player can come to have, by their use.
pub(super) struct Catalogue {
    pub(super) all: Vec<UnitType>,
    pub(super) worker: Option<UnitType>,
    /// What to build at a mine, for supply, and for defence.
    pub(super) hall: Option<UnitType>,
    pub(super) farm: Option<UnitType>,
    pub(super) tower: Option<UnitType>,
    /// The cheapest first.
    pub(super) soldiers: Vec<UnitType>,
    pub(super) heroes: Vec<UnitType>,
    pub(super) research: Vec<ResearchType>,
    pub(super) needs_lumber: bool,
    /// The strength of the strongest camp that the rules can raise.
    pub(super) worst_camp: u64,
    strengths: Vec<u64>,
}

/// The root of damage rate times staying power, which adds up over an army by Lanchester's square
/// law.
fn strength(unit: &UnitRules) -> u64 {
    let tenths_a_second = match &unit.attack {
        Some(attack) => {
            let damage =
                (i64::from(attack.damage.low) + i64::from(attack.damage.high)).max(0) as u64;
            let reach = 20 + attack.range.floor().clamp(0, 12) as u64;
            damage * 5 * reach / 20 * 100 / (attack.cooldown * 100).round().max(5) as u64
        }
        None => 0,
    };
    let spells = 50 * unit.abilities.len() as u64;
    let toughness =
        unit.health.max(1) as u64 * (100 + (unit.armour * 6).round().max(-50)) as u64 / 100;
    ((tenths_a_second + spells).saturating_mul(toughness) / 10).isqrt()
}

/// The types that can be trained or built, in the end, by what the player has.
fn obtainable(rules: &Rules, own: &[KnownUnit]) -> BTreeSet<UnitType> {
    let mut found = BTreeSet::new();
    let mut makers: Vec<_> =
        own.iter().map(|known| known.kind).collect::<BTreeSet<_>>().into_iter().collect();
    while let Some(maker) = makers.pop() {
        let products = rules.unit(maker).trains.iter().chain(&rules.unit(maker).builds);
        makers.extend(products.map(Mention::id).filter(|&kind| found.insert(kind)));
    }
    found
}

impl Catalogue {
    pub(super) fn new(observation: &Observation<'_>) -> Catalogue {
        let rules = observation.rules;
        let mut all: Vec<_> = obtainable(rules, &observation.own).into_iter().collect();
        all.sort_by_key(|&kind| price(rules.unit(kind)));
        let such = |test: fn(&UnitRules) -> bool| {
            all.iter().copied().filter(move |&kind| test(rules.unit(kind)))
        };
        let strengths: Vec<_> = rules.unit_types().map(|kind| strength(rules.unit(kind))).collect();
        let camps = rules.camps().map(|(_, camp)| {
            camp.units
                .iter()
                .map(|(kind, count)| strengths[usize::from(kind.0)] * count.high.max(0) as u64)
                .sum()
        });
        let labs = all.iter().copied().chain(observation.own.iter().map(|known| known.kind));
        let research: BTreeSet<_> =
            labs.flat_map(|kind| &rules.unit(kind).researches).map(Mention::id).collect();
        Catalogue {
            worker: such(|unit| unit.gather.is_some()).next(),
            hall: such(is_hall).next(),
            farm: such(|unit| unit.provides_supply > unit.supply).min_by_key(|&kind| {
                price(rules.unit(kind)) * 100 / u64::from(rules.unit(kind).provides_supply)
            }),
            tower: such(|unit| unit.is_building() && unit.attack.is_some()).next(),
            soldiers: such(|unit| is_soldier(unit) && unit.hero.is_none()).collect(),
            heroes: such(|unit| is_soldier(unit) && unit.hero.is_some()).collect(),
            needs_lumber: such(|unit| unit.lumber > 0).next().is_some(),
            research: research.into_iter().collect(),
            worst_camp: camps.max().unwrap_or(0),
            strengths,
            all,
        }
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
