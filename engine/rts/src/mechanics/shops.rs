//! Shops sell items to heroes, and units to any player who has a unit near.

use super::{Battlefield, exits, jobs};
use crate::event::{Event, Refusal};
use crate::ids::{PASSIVE_TEAM, UnitId};
use crate::rules::{ItemType, UnitRules, UnitType, mentions};
use crate::state::{Players, SlotState, raise};
use crate::time::ticks;
use crate::world::World;

/// Whether a hero can buy an item at a shop now, if its owner can pay.
pub(crate) fn check_purchase(
    field: Battlefield<'_>,
    players: &Players,
    hero: usize,
    shop: UnitId,
    item: ItemType,
) -> Result<(), Refusal> {
    let team = field.units.identity(hero).team;
    let shop = check_shop(field, players, team, shop, |it| mentions(&it.sells, item))?;
    field.units.hero(hero).ok_or(Refusal::Unable)?.free_item_index()?;
    shop.filter(|&shop| is_at(field, hero, shop)).map(drop).ok_or(Refusal::TooFar)
}

/// The slot of a shop at which an owner can buy a unit now. A shop of its own needs nobody near.
pub(crate) fn check_hire(
    field: Battlefield<'_>,
    players: &Players,
    owner: u8,
    shop: UnitId,
    kind: UnitType,
) -> Result<usize, Refusal> {
    let units = field.units;
    let shop = check_shop(field, players, players[owner].team, shop, |it| {
        mentions(&it.sells_units, kind)
    })?;
    let has_buyer = |&shop: &usize| {
        let own = units.slots().filter(|&it| units.identity(it).owner == owner);
        own.filter(|&it| it == shop || !units.identity(it).is_building())
            .any(|it| is_at(field, it, shop))
    };
    let shop = shop.filter(has_buyer).ok_or(Refusal::TooFar)?;
    if units.building(shop).is_some_and(|it| it.restocks_at(kind) > field.tick) {
        return Err(Refusal::SoldOut);
    }
    jobs::check_unit(&field.setup.rules, players, units, owner, kind).map(|()| shop)
}

/// Sells a unit at once. The shop has the next after the time that it would take to train.
pub(crate) fn hire(
    world: &mut World,
    owner: u8,
    shop: UnitId,
    kind: UnitType,
) -> Result<UnitId, Refusal> {
    let shop = check_hire(world.field(), &world.state.players, owner, shop, kind)?;
    let doors = exits::of(world.field(), shop, world.state.units.base_stats(owner, kind), None);
    let mut spawner = world.spawner();
    let slot = doors.into_iter().find_map(|it| spawner.add(owner, kind, it, 1).pop());
    let (slot, World { setup, state, scratch, .. }) = (slot.ok_or(Refusal::Blocked)?, world);
    let (rules, player) = (setup.rules.unit(kind), state.players.edit(owner));
    player.pay(rules.price())?;
    raise(&mut player.tally.trained, 1_u8);
    if let Some(shop) = state.units.building_mut(shop) {
        shop.restocks.retain(|(it, _)| *it != kind);
        shop.restocks.push((kind, state.tick + ticks(rules.time)));
    }
    let (unit, at) = (state.units.id(slot), state.units.positions[slot]);
    scratch.events.extend(setup.seat(owner).map(|seat| Event::Trained { seat, unit, kind, at }));
    Ok(unit)
}

/// Refuses a shop that is not open to a team or does not sell something. Otherwise it gives the
/// shop's slot, unless it was destroyed unseen, which must not change the refusal.
fn check_shop(
    field: Battlefield<'_>,
    players: &Players,
    team: u8,
    shop: UnitId,
    sells: impl Fn(&UnitRules) -> bool,
) -> Result<Option<usize>, Refusal> {
    let standing = field.units.find(shop).filter(|&it| field.team_knows(team, it));
    let (kind, owner, state) = match (
        standing.map(|it| field.units.identity(it)),
        field.vision.ghost(field.setup, team, shop),
    ) {
        (Some(shop), _) => (shop.kind(), shop.owner, shop.state),
        (None, Some(ghost)) => (ghost.kind, ghost.owner, SlotState::Building),
        (None, None) => return Err(Refusal::NotVisible),
    };
    let is_open =
        state == SlotState::Building && [team, PASSIVE_TEAM].contains(&players[owner].team);
    (is_open && sells(field.setup.rules.unit(kind))).then_some(standing).ok_or(Refusal::WrongTarget)
}

fn is_at(field: Battlefield<'_>, buyer: usize, shop: usize) -> bool {
    let units = field.units;
    units.identity(buyer).is_present()
        && units.shape(shop).gap(units.positions[buyer], units.stats(buyer))
            <= field.setup.rules.game().shop_range
}

/// Pays for an item at a shop, and gives it to a hero.
pub(crate) fn buy(
    world: &mut World,
    hero: usize,
    shop: UnitId,
    item: ItemType,
) -> Result<(), Refusal> {
    check_purchase(world.field(), &world.state.players, hero, shop, item)?;
    let (owner, price) = (world.state.units.identity(hero).owner, world.rules().item(item).price());
    world.state.players.edit(owner).pay(price)?;
    world.heroes().give_item(hero, item, 0)
}
