//! Chooses which soldiers to train.

use tercio_rts::UnitType;

use super::Context;
use super::planner::Planner;
use super::roles::{mentions, price};
use super::valuation::{is_support, percent};

/// The share of an army's price that goes to healers, casters and the like, in percent.
const SUPPORT_SHARE: u64 = 14;
/// With this much of its main resource unspent, it trains whatever fighters it can.
const SURPLUS: i64 = 400;

/// The army that it would like to have.
pub(super) struct Mix {
    parts: Vec<Part>,
}

#[derive(Clone, Copy)]
struct Part {
    kind: UnitType,
    /// Its share of the army's price, on any scale.
    share: u64,
    is_support: bool,
    /// How many buildings and researches it still needs.
    missing: usize,
}

impl Mix {
    /// A fighter's share grows with the cube of its value for the price. So a better one makes up
    /// most of the army, and a worse one is still seen.
    pub(super) fn new(planner: &Planner<'_>) -> Mix {
        let Context { observation, catalogue, personality, .. } = planner.context;
        let part = |&kind: &UnitType| Part {
            kind,
            share: value_for_price(&planner.context, kind),
            is_support: is_support(observation.rules, planner.rules(kind)),
            missing: planner.missing(kind),
        };
        let (mut support, mut parts): (Vec<_>, Vec<_>) =
            catalogue.soldiers.iter().map(part).partition(|it| it.is_support);
        let best = parts.iter().map(|it| it.share).max().unwrap_or(0).max(1);
        for part in &mut parts {
            let liking = catalogue.weight(part.kind) * personality.preference(part.kind);
            part.share = (part.share * 100 / best).max(10).pow(3) * liking / 100;
        }
        let fighters: u64 = parts.iter().filter(|it| it.missing == 0).map(|it| it.share).sum();
        let each = fighters.max(1 << 20) * SUPPORT_SHARE / 100 / support.len().max(1) as u64;
        support.iter_mut().for_each(|it| it.share = each * catalogue.weight(it.kind) / 100);
        parts.append(&mut support);
        Mix { parts }
    }

    /// Works toward the fighter that is quickest to get.
    pub(super) fn unlock_first(&self, planner: &mut Planner<'_>) {
        let rank = |it: &&Part| (it.is_support, it.missing, std::cmp::Reverse(it.share));
        if let Some(first) = self.payable(planner).min_by_key(rank) {
            planner.unlock(first.kind);
        }
    }

    /// Works toward the most promising kind of soldier that it cannot train yet.
    pub(super) fn unlock_next(&self, planner: &mut Planner<'_>) {
        let locked = self.parts.iter().filter(|it| it.missing > 0);
        if let Some(next) = locked.max_by_key(|it| it.share / it.missing as u64) {
            planner.unlock(next.kind);
        }
    }

    /// Trains, in each free building, the kind that is furthest below its share. A building stands
    /// idle rather than flood the army with what only it can train.
    pub(super) fn train(&self, planner: &mut Planner<'_>) {
        let fullness = |part: &Part| {
            let halves = 2 * planner.census.ordered(part.kind) as u128 + 1;
            ((halves * u128::from(price(planner.rules(part.kind)))) << 32)
                / u128::from(part.share.max(1))
        };
        let mut open: Vec<_> = self.open(planner).map(|it| (fullness(it), *it)).collect();
        open.sort_by_key(|&(fullness, _)| fullness);
        let fighters = open.iter().filter(|(_, it)| !it.is_support);
        let least = fighters.map(|&(fullness, _)| fullness).min().unwrap_or(u128::MAX / 8);
        for (fullness, part) in open {
            let slack = match part.is_support {
                true => 1,
                false if planner.budget.spare() > SURPLUS => 6,
                false => 2,
            };
            if fullness <= slack * least {
                planner.add(part.kind);
            }
        }
    }

    /// Adds a building for soldiers when money piles up behind those that it has.
    pub(super) fn add_trainer(&self, planner: &mut Planner<'_>) {
        let trainer_of = |it: &Part| planner.maker(|unit| mentions(&unit.trains, it.kind));
        let trained = self.open(planner).filter_map(|it| Some((it, trainer_of(it)?)));
        let Some((_, trainer)) = trained.max_by_key(|(it, _)| (!it.is_support, it.share)) else {
            return;
        };
        let count = planner.census.ordered(trainer);
        if count == planner.census.finished(trainer)
            && count < planner.context.personality.most_trainers
            && planner.supply > 0
            && planner.budget.spare() > (price(planner.rules(trainer)) + 40 * count as u64) as i64
        {
            planner.add(trainer);
        }
    }

    fn open(&self, planner: &Planner<'_>) -> impl Iterator<Item = &Part> {
        self.payable(planner).filter(|it| it.missing == 0 && !planner.is_at_limit(it.kind))
    }

    /// Those that need nothing that it lacks and has no way to gather.
    fn payable(&self, planner: &Planner<'_>) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| {
            planner.rules(part.kind).price().iter().all(|(resource, amount)| {
                planner.budget.has(resource, amount) || planner.context.can_gather(resource)
            })
        })
    }
}

/// Strength against the enemy's soldiers, for the price and the supply. Supply is dearer under
/// upkeep.
pub(super) fn value_for_price(context: &Context<'_>, kind: UnitType) -> u64 {
    let Context { observation, catalogue, intel, .. } = *context;
    let (rules, unit) = (observation.rules, observation.rules.unit(kind));
    if !context.can_cross(unit) && context.ferry_type().is_none() {
        return 0;
    }
    let effect = |foe: UnitType| match unit.weapon_against(rules.unit(foe)) {
        Some(weapon) => percent(rules.weapon_multiplier(weapon, foe)),
        None => 0,
    };
    // Until it has seen many enemies, it assumes some that take full damage.
    let effects: Vec<_> = intel.enemy_soldiers().take(64).map(effect).chain([100; 4]).collect();
    let fit = (effects.iter().sum::<u64>() * 100 / effects.len() as u64).isqrt();
    let supply_price = if observation.is_near_upkeep() { 50 } else { 20 };
    catalogue.strength_of(kind) * fit * 100 / (price(unit) + supply_price * u64::from(unit.supply))
}
