//! Has heroes learn abilities, and fetch and buy items.

use tercio_rts::{AbilityType, Aim, Command, ItemType, Order, Refusal};

use super::Context;
use super::budget::Budget;
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, Observation, is_near};

/// How far a hero with nothing to do walks to a shop.
const SHOPPING_WALK: i32 = 30;
const MOST_HEROES: usize = 8;

pub(super) fn look_after(context: &Context<'_>, budget: &Budget, issuer: &mut CommandIssuer) {
    let observation = context.observation;
    let heroes = observation.soldiers().filter(|it| observation.unit(it).hero.is_some());
    for hero in heroes.take(MOST_HEROES) {
        let Some(unit) = observation.view.unit(hero.id) else { continue };
        let learnable = unit.abilities().filter(|it| it.can_learn).map(|it| it.ability);
        if let Some(ability) = learnable.max_by_key(|&it| promise(observation, it)) {
            issuer.give(Command::Learn { hero: hero.id, ability });
        }
        let items = unit.hero().map_or(Vec::new(), |hero| hero.items().to_vec());
        let is_calm = matches!(hero.order, None | Some(Order::AttackMove(_) | Order::Follow(_)))
            && observation.foes_near(hero.at, 14).next().is_none();
        if !is_calm || !items.contains(&None) {
            continue;
        }
        match observation.items.iter().find(|item| is_near(item.position, 16, hero.at)) {
            Some(item) => _ = issuer.order(&[hero.id], &[Order::PickUp(item.id)]),
            None => shop(observation, hero, &items, budget, issuer),
        }
    }
}

/// Abilities that come late are the strong ones, and among the rest it favours those that do harm.
fn promise(observation: &Observation<'_>, ability: AbilityType) -> (u16, bool) {
    let rules = observation.rules.ability(ability);
    (rules.ranks.first().map_or(0, |rank| rank.level), rules.target == Aim::Enemy)
}

/// Buys something that the hero lacks from a shop nearby, if twice its price is to spare.
fn shop(
    observation: &Observation<'_>,
    hero: &KnownUnit,
    items: &[Option<ItemType>],
    budget: &Budget,
    issuer: &mut CommandIssuer,
) {
    let is_wanted = |&item: &ItemType| {
        let mut price = observation.rules.item(item).price().iter();
        !items.contains(&Some(item))
            && price.all(|(it, amount)| budget.has(it, amount.saturating_mul(2)))
    };
    let shops = observation.buildings().chain(&observation.other_buildings);
    for shop in shops.filter(|it| it.is_finished && is_near(it.at, SHOPPING_WALK, hero.at)) {
        let mut wares = observation.unit(shop).sells.iter().map(|it| it.id());
        let Some(item) = wares.find(is_wanted) else { continue };
        match observation.view.check_purchase(hero.id, shop.id, item) {
            Ok(()) => _ = issuer.give(Command::Buy { hero: hero.id, shop: shop.id, item }),
            Err(Refusal::TooFar) if hero.order.is_none() => {
                issuer.order(&[hero.id], &[Order::Follow(shop.id)]);
            }
            Err(_) => continue,
        }
        return;
    }
}
