//! Abilities and items: learning, casting, fetching and buying, judged by their effects.

use tercio_core::Fx;
use tercio_rts::{
    AbilityType, Aim, Command, EffectKind, ItemType, Order, RankRules, Target, UnitView,
};

use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, Observation, is_near};
use super::{MICRO_INTERVAL, SECOND};

/// How far beyond an ability's range it looks for a target.
const RANGE_MARGIN: i32 = 3;
/// Each caster looks through everyone around it, so only this many are considered in one decision.
const MOST_CASTERS: usize = 24;

pub(super) fn use_all(observation: &Observation<'_>, issuer: &mut CommandIssuer) {
    let is_busy = |it: &KnownUnit| {
        matches!(
            it.order,
            Some(Order::Cast(..) | Order::UseItem(..) | Order::PickUp(_) | Order::Move(_))
        )
    };
    let casters = observation.soldiers().filter(|it| {
        !observation.unit(it).abilities.is_empty() || observation.unit(it).hero.is_some()
    });
    for caster in casters.take(MOST_CASTERS) {
        let Some(unit) = observation.view.unit(caster.id) else { continue };
        let items = unit.hero().map_or(Vec::new(), |hero| hero.items().to_vec());
        let learnable = unit.abilities().filter(|it| it.can_learn).map(|it| it.ability);
        if let Some(ability) = learnable
            .max_by_key(|&it| least_level(observation, it))
            .filter(|_| observation.now % SECOND < MICRO_INTERVAL)
        {
            issuer.give(Command::Learn { hero: caster.id, ability });
        }
        // The army keeps two commands for itself.
        if is_busy(caster) || !issuer.can_give(5) {
            continue;
        }
        if let Some(order) =
            cast(observation, caster, &unit, &items).or_else(|| fetch(observation, caster, &items))
        {
            let resumed = caster.order.filter(|order| matches!(order, Order::AttackMove(_)));
            issuer.order(&[caster.id], &[order].into_iter().chain(resumed).collect::<Vec<_>>());
        } else if let Some(command) = purchase(observation, caster, &items) {
            issuer.give(command);
        }
    }
}

/// Abilities that come late are the strong ones, and among the rest it favours those that do harm.
fn least_level(observation: &Observation<'_>, ability: AbilityType) -> (u16, bool) {
    let rules = observation.rules.ability(ability);
    (rules.ranks.first().map_or(0, |rank| rank.level), rules.target == Aim::Enemy)
}

fn cast(
    observation: &Observation<'_>,
    caster: &KnownUnit,
    unit: &UnitView<'_>,
    items: &[Option<ItemType>],
) -> Option<Order> {
    let aim = |ability: AbilityType, rank: u8| {
        let rules = observation.rules.ability(ability);
        let rank = rules
            .ranks
            .get(usize::from(rank.checked_sub(1)?))
            .filter(|rank| rank.mana <= unit.mana())?;
        target(observation, caster, rules.target, rank)
    };
    let mut ready = unit.abilities().filter(|it| it.cooldown == 0 && !unit.is_stunned());
    ready.find_map(|it| Some(Order::Cast(it.ability, aim(it.ability, it.rank)?))).or_else(|| {
        let ability =
            |item: Option<ItemType>| Some(observation.rules.item(item?).ability.as_ref()?.id());
        items
            .iter()
            .zip(0..)
            .find_map(|(&item, slot)| Some(Order::UseItem(slot, aim(ability(item)?, 1)?)))
    })
}

/// Whom or where to cast at, if this is a good moment.
fn target(
    observation: &Observation<'_>,
    caster: &KnownUnit,
    aim: Aim,
    rank: &RankRules,
) -> Option<Target> {
    let does = |kind| rank.effects.iter().any(|effect| effect.kind == kind);
    let (harms, heals) =
        (does(EffectKind::Damage) || does(EffectKind::Stun), does(EffectKind::Heal));
    let radius = rank.effects.iter().map(|effect| effect.radius).max().unwrap_or(Fx::ZERO);
    let reach = rank.range.ceil() + RANGE_MARGIN;
    let foe = |reach| {
        let open =
            observation.foes_near(caster.at, reach).filter(|it| !observation.unit(it).invulnerable);
        open.max_by_key(|it| (observation.unit(it).hero.is_some(), observation.unit(it).health))
    };
    let friend = |reach: i32| {
        let near = observation.soldiers().filter(|it| is_near(it.at, reach, caster.at));
        let needy = near.filter(|it| {
            if heals {
                it.health_percent < 65
            } else {
                matches!(it.order, Some(Order::AttackMove(_)))
            }
        });
        needy.min_by_key(|it| it.health_percent).filter(|_| heals || foe(12).is_some())
    };
    match aim {
        Aim::Enemy => foe(reach).map(|it| Target::Unit(it.id)),
        Aim::Ally => friend(reach).map(|it| Target::Unit(it.id)),
        Aim::Point if harms => foe(reach).map(|it| Target::Point(it.at)),
        Aim::Point if heals => friend(reach).map(|it| Target::Point(it.at)),
        Aim::Point => foe(12).map(|it| Target::Point(caster.at.towards(it.at, rank.range / 2))),
        Aim::Caster if harms => foe(radius.floor()).map(|_| Target::None),
        Aim::Caster if heals && radius > Fx::ZERO => {
            foe(12).and(friend(radius.floor())).map(|_| Target::None)
        }
        Aim::Caster if heals => (caster.health_percent < 50).then_some(Target::None),
        Aim::Caster => foe(10).map(|_| Target::None),
        _ => None,
    }
}

fn fetch(
    observation: &Observation<'_>,
    hero: &KnownUnit,
    items: &[Option<ItemType>],
) -> Option<Order> {
    let is_calm = items.contains(&None) && observation.foes_near(hero.at, 14).next().is_none();
    let item =
        observation.items.iter().find(|item| is_calm && is_near(item.position, 16, hero.at))?;
    Some(Order::PickUp(item.id))
}

/// Something that the hero lacks, from a shop that it happens to stand by, if gold is to spare.
fn purchase(
    observation: &Observation<'_>,
    hero: &KnownUnit,
    items: &[Option<ItemType>],
) -> Option<Command> {
    let range = observation.rules.game().shop_range;
    let mut shops =
        observation.buildings().filter(|it| it.is_finished && it.at.is_within(range, hero.at));
    shops.find_map(|shop| {
        let mut wares = observation.unit(shop).sells.iter().map(|it| it.id());
        let is_cheap = |item| 2 * i64::from(observation.rules.item(item).gold) <= observation.gold;
        let item = wares.find(|&item| {
            items.contains(&None) && !items.contains(&Some(item)) && is_cheap(item)
        })?;
        Some(Command::Buy { hero: hero.id, shop: shop.id, item })
    })
}
