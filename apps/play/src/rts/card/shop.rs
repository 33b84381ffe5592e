//! The buttons of a shop, which may be anybody's but an enemy's.

use tercio::rts::{Command, ItemType, Mention, Owner, Refusal, UnitView, View};

use super::production::unit_button;
use super::{Action, Button};
use crate::rts::{describe, icons, phrases};
use crate::ui::theme::sentence;

pub fn wares(view: &View<'_>, shop: &UnitView<'_>) -> Vec<Button> {
    let (rules, Some(seat)) = (shop.rules(), view.seat()) else { return Vec::new() };
    let units = rules.sells_units.iter().map(Mention::id).map(|unit| {
        let (hire, refusal) =
            (Command::Hire { shop: shop.id(), unit }, view.check_hire(shop.id(), unit).err());
        let mut button = unit_button(view, Owner::Seat(seat), unit, Action::Send(hire), refusal);
        let restock = phrases::number(view.rules().unit(unit).time);
        button.tooltip.name.insert_str(0, "Hire ");
        button
            .tooltip
            .notes
            .push(format!("Comes at once. The next is for sale {restock} s later."));
        if refusal == Some(Refusal::TooFar) {
            button.tooltip.obstacle = Some("One of your units must stand near".into());
        }
        button.waiting(shop.restock_time(unit))
    });
    let mut heroes = Vec::new();
    if !rules.sells.is_empty() {
        heroes.extend(
            view.units().filter(|it| it.rules().hero.is_some() && view.can_command(it.owner())),
        );
    }
    let items = rules.sells.iter().map(|item| item_button(view, shop, &heroes, item.id()));
    units.chain(items).collect()
}

/// An item goes to a hero who can buy it: one's own before an ally's, and then the nearest.
fn item_button(
    view: &View<'_>,
    shop: &UnitView<'_>,
    heroes: &[UnitView<'_>],
    item: ItemType,
) -> Button {
    let (rules, own) = (view.rules(), view.seat().map(Owner::Seat));
    let offers =
        heroes.iter().map(|hero| (hero, view.check_purchase(hero.id(), shop.id(), item).err()));
    let best = offers.min_by_key(|&(hero, refusal)| {
        let is_far = refusal == Some(Refusal::TooFar);
        (
            is_far,
            Some(hero.owner()) != own,
            refusal.is_some(),
            hero.position().distance(shop.position()),
        )
    });
    let buy =
        best.map(|(hero, _)| Action::Send(Command::Buy { hero: hero.id(), shop: shop.id(), item }));
    let mut button = Button::new(icons::item(rules, item), describe::item(rules, item), buy);
    button.count = rules.item(item).uses().filter(|&uses| uses > 1).map(usize::from);
    button.tooltip.price = rules.item(item).price();
    button.tooltip.obstacle = match best {
        None | Some((_, Some(Refusal::TooFar))) => Some("A hero must stand near".into()),
        Some((_, refusal)) => refusal.map(|it| sentence(view.explain(it))),
    };
    button
}
