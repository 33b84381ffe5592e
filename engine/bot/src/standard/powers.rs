//! Abilities and items: learning, casting, fetching and buying, judged by their effects.

use tercio_core::Fx;
use tercio_rts::{
    AbilityType, Aim, Command, EffectKind, ItemType, Order, RankRules, Target, UnitView,
};

use super::hands::Hands;
use super::picture::{Picture, Piece, is_near};
use super::{GLANCE, SECOND};

/// How far beyond an ability's range it looks for a target.
const STRIDE: i32 = 3;
/// Each caster looks through everyone around it, so a glance takes in only so many.
const MOST_CASTERS: usize = 24;

pub(super) fn use_all(picture: &Picture<'_>, hands: &mut Hands) {
    let is_busy = |it: &Piece| {
        matches!(
            it.order,
            Some(Order::Cast(..) | Order::UseItem(..) | Order::PickUp(_) | Order::Move(_))
        )
    };
    let casters = picture
        .soldiers()
        .filter(|it| !picture.unit(it).abilities.is_empty() || picture.unit(it).hero.is_some());
    for caster in casters.take(MOST_CASTERS) {
        let Some(unit) = picture.view.unit(caster.id) else { continue };
        let items = unit.hero().map_or(Vec::new(), |hero| hero.items().to_vec());
        let learnable = unit.abilities().filter(|it| it.can_learn).map(|it| it.ability);
        if let Some(ability) = learnable
            .max_by_key(|&it| least_level(picture, it))
            .filter(|_| picture.now % SECOND < GLANCE)
        {
            hands.give(Command::Learn { hero: caster.id, ability });
        }
        // The army keeps two commands for itself.
        if is_busy(caster) || !hands.can_give(5) {
            continue;
        }
        if let Some(order) =
            cast(picture, caster, &unit, &items).or_else(|| fetch(picture, caster, &items))
        {
            let resumed = caster.order.filter(|order| matches!(order, Order::AttackMove(_)));
            hands.order(&[caster.id], &[order].into_iter().chain(resumed).collect::<Vec<_>>());
        } else if let Some(command) = purchase(picture, caster, &items) {
            hands.give(command);
        }
    }
}

/// Abilities that come late are the strong ones, and among the rest it favours those that do harm.
fn least_level(picture: &Picture<'_>, ability: AbilityType) -> (u16, bool) {
    let rules = picture.rules.ability(ability);
    (rules.ranks.first().map_or(0, |rank| rank.level), rules.target == Aim::Enemy)
}

fn cast(
    picture: &Picture<'_>,
    caster: &Piece,
    unit: &UnitView<'_>,
    items: &[Option<ItemType>],
) -> Option<Order> {
    let aim = |ability: AbilityType, rank: u8| {
        let rules = picture.rules.ability(ability);
        let rank = rules
            .ranks
            .get(usize::from(rank.checked_sub(1)?))
            .filter(|rank| rank.mana <= unit.mana())?;
        target(picture, caster, rules.target, rank)
    };
    let mut ready = unit.abilities().filter(|it| it.cooldown == 0 && !unit.is_stunned());
    ready.find_map(|it| Some(Order::Cast(it.ability, aim(it.ability, it.rank)?))).or_else(|| {
        let ability =
            |item: Option<ItemType>| Some(picture.rules.item(item?).ability.as_ref()?.id());
        items
            .iter()
            .zip(0..)
            .find_map(|(&item, slot)| Some(Order::UseItem(slot, aim(ability(item)?, 1)?)))
    })
}

/// Whom or where to cast at, if this is a good moment.
fn target(picture: &Picture<'_>, caster: &Piece, aim: Aim, rank: &RankRules) -> Option<Target> {
    let does = |kind| rank.effects.iter().any(|effect| effect.kind == kind);
    let (harms, heals) =
        (does(EffectKind::Damage) || does(EffectKind::Stun), does(EffectKind::Heal));
    let radius = rank.effects.iter().map(|effect| effect.radius).max().unwrap_or(Fx::ZERO);
    let reach = rank.range.ceil() + STRIDE;
    let foe = |reach| {
        let open = picture.foes_near(caster.at, reach).filter(|it| !picture.unit(it).invulnerable);
        open.max_by_key(|it| (picture.unit(it).hero.is_some(), picture.unit(it).health))
    };
    let friend = |reach: i32| {
        let near = picture.soldiers().filter(|it| is_near(it.at, reach, caster.at));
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

fn fetch(picture: &Picture<'_>, hero: &Piece, items: &[Option<ItemType>]) -> Option<Order> {
    let is_calm = items.contains(&None) && picture.foes_near(hero.at, 14).next().is_none();
    let item = picture.items.iter().find(|item| is_calm && is_near(item.position, 16, hero.at))?;
    Some(Order::PickUp(item.id))
}

/// Something that the hero lacks, from a shop that it happens to stand by, if gold is to spare.
fn purchase(picture: &Picture<'_>, hero: &Piece, items: &[Option<ItemType>]) -> Option<Command> {
    let range = picture.rules.game().shop_range;
    let mut shops =
        picture.buildings().filter(|it| it.is_finished && it.at.is_within(range, hero.at));
    shops.find_map(|shop| {
        let mut wares = picture.unit(shop).sells.iter().map(|it| it.id());
        let is_cheap = |item| 2 * i64::from(picture.rules.item(item).gold) <= picture.gold;
        let item = wares.find(|&item| {
            items.contains(&None) && !items.contains(&Some(item)) && is_cheap(item)
        })?;
        Some(Command::Buy { hero: hero.id, shop: shop.id, item })
    })
}
