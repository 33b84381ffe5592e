//! What the command card offers for a selection. It follows from the rules alone.

use macroquad::prelude::KeyCode::{self, *};
use tercio::math::Fx;
use tercio::rts::{
    AbilityType, AbilityView, Aim, Changes, Command, Effect, EffectKind, ItemType, Job, Order,
    Owner, Refusal, ResearchType, Resource, Rules, TICK_RATE, UnitId, UnitType, UnitView, View,
};

use super::looks::{ability_sprite, item_sprite, job_look, unit_sprite, unit_title};
use crate::art::Sprite;
use crate::ui::theme::title;

pub const COLUMNS: usize = 6;
pub const PLACES: usize = 3 * COLUMNS;
/// The hotkeys of a list, place by place, as they lie on a keyboard.
const LIST_KEYS: [KeyCode; PLACES] = [Q, W, E, R, T, Y, A, S, D, F, G, H, Z, X, C, V, B, N];
const ITEM_KEYS: [KeyCode; COLUMNS] = [Z, X, C, V, F, G];

/// An order that waits for a click on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aiming {
    Move,
    Attack,
    Patrol,
    Rally,
    Build(UnitType),
    Cast(AbilityType, Aim),
    UseItem(u8, Aim),
    Drop(u8),
}

/// Which part of the card shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Page {
    pub is_building: bool,
    /// One page of a list that is too long for the card.
    pub number: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Order(Order),
    Aim(Aiming),
    Send(Command),
    Turn(Page),
}

pub struct Button {
    pub place: usize,
    pub key: KeyCode,
    pub sprite: Sprite,
    pub name: String,
    pub notes: Vec<String>,
    /// Gold, lumber and supply.
    pub price: [u32; 3],
    pub action: Option<Action>,
    /// What Ctrl or a right click does: learning a rank, or dropping an item.
    pub other_action: Option<Action>,
    pub refusal: Option<Refusal>,
    pub cooldown_seconds: u32,
}

impl Button {
    fn new(sprite: Sprite, name: impl Into<String>, action: impl Into<Option<Action>>) -> Self {
        let (notes, price, other_action, refusal, cooldown_seconds) = Default::default();
        let (name, action) = (name.into(), action.into());
        Self {
            place: 0,
            key: Escape,
            sprite,
            name,
            notes,
            price,
            action,
            other_action,
            refusal,
            cooldown_seconds,
        }
    }

    fn at(self, place: usize, key: KeyCode) -> Self {
        Self { place, key, ..self }
    }

    fn noting(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    pub fn can_learn(&self) -> bool {
        matches!(self.other_action, Some(Action::Send(Command::Learn { .. })))
    }
}

/// The buttons for a selection whose first unit leads it.
pub fn buttons(view: &View<'_>, selected: &[UnitId], page: Page) -> Vec<Button> {
    let units = || selected.iter().filter_map(|&id| view.unit(id));
    let (Some(leader), Some(seat)) = (units().next(), view.seat()) else { return Vec::new() };
    if leader.owner() != Owner::Seat(seat) {
        let is_open = !view.is_hostile(leader.owner());
        return paged(wares(view, &leader).filter(|_| is_open).collect(), page, None);
    }
    let builder = units().find(|unit| !unit.rules().builds.is_empty());
    match builder {
        Some(builder) if page.is_building => {
            let kinds = builder.rules().builds.iter().map(|kind| kind.id());
            let sites = kinds.map(|kind| unit_button(view, kind, Action::Aim(Aiming::Build(kind))));
            let back = Button::new(Sprite::Back, "Back", Action::Turn(Page::default()));
            paged(sites.collect(), page, Some(back.at(0, Escape)))
        }
        _ if leader.is_building() => {
            let alike = units().filter(|it| it.kind() == leader.kind());
            let least_busy = alike.min_by_key(|it| (it.construction().is_some(), it.jobs().len()));
            building_buttons(view, &least_busy.unwrap_or(leader), page)
        }
        _ => unit_buttons(view, &leader, builder.is_some()),
    }
}

/// Lays a list out, with `last` in the last place, and before it a way to the next page.
fn paged(list: Vec<Button>, page: Page, last: Option<Button>) -> Vec<Button> {
    let (room, count) = (PLACES - 2, list.len());
    let first = room * (page.number % count.div_ceil(room).max(1));
    let shown = list.into_iter().skip(first).take(room).enumerate();
    let more =
        Button::new(Sprite::March, "More", Action::Turn(Page { number: page.number + 1, ..page }));
    shown
        .map(|(place, button)| button.at(place, LIST_KEYS[place]))
        .chain((count > room).then(|| more.at(room, LIST_KEYS[room])))
        .chain(last.map(|button| Button { place: PLACES - 1, ..button }))
        .collect()
}

fn unit_buttons(view: &View<'_>, leader: &UnitView<'_>, builds: bool) -> Vec<Button> {
    let order = |sprite, name, action, note| Button::new(sprite, name, action).noting([note]);
    let mut buttons = vec![
        order(
            Sprite::Sword,
            "Attack",
            Action::Aim(Aiming::Attack),
            "Attack a target, or all on the way to a place.",
        )
        .at(0, A),
        order(Sprite::March, "Move", Action::Aim(Aiming::Move), "Go there, ignoring enemies.")
            .at(1, M),
        order(Sprite::Stop, "Stop", Action::Order(Order::Stop), "Drop all orders.").at(2, S),
        order(
            Sprite::Shield,
            "Hold",
            Action::Order(Order::Hold),
            "Stand, and fight only what is in range.",
        )
        .at(3, H),
        order(
            Sprite::Patrol,
            "Patrol",
            Action::Aim(Aiming::Patrol),
            "Go there and back, fighting on the way.",
        )
        .at(4, P),
    ];
    let build = Action::Turn(Page { is_building: true, number: 0 });
    buttons.extend(builds.then(|| Button::new(Sprite::Hammer, "Build", build).at(5, B)));
    let is_laden = leader.carried(Resource::Gold) + leader.carried(Resource::Lumber) > 0;
    let deliver = Button::new(Sprite::Coin, "Deliver", Action::Order(Order::Deliver));
    buttons.extend(is_laden.then(|| deliver.at(2 * COLUMNS - 1, D)));
    for (index, ability) in leader.abilities().enumerate() {
        buttons.push(
            ability_button(view.rules(), leader, ability).at(COLUMNS + index, LIST_KEYS[index]),
        );
    }
    let items =
        leader.hero().into_iter().flat_map(|hero| hero.items().to_vec()).zip(ITEM_KEYS).zip(0_u8..);
    for ((item, key), slot) in items {
        let place = 2 * COLUMNS + usize::from(slot);
        buttons.extend(item.map(|item| item_button(view.rules(), item, slot).at(place, key)));
    }
    buttons
}

fn building_buttons(view: &View<'_>, building: &UnitView<'_>, page: Page) -> Vec<Button> {
    let (rules, id) = (building.rules(), building.id());
    if building.construction().is_some() {
        let cancel = Action::Send(Command::CancelConstruction { building: id });
        let button = Button::new(Sprite::Back, "Cancel", cancel);
        return vec![button.noting(["Pull it down, for part of its price."]).at(PLACES - 1, X)];
    }
    let units =
        rules.trains.iter().map(|unit| unit.id()).map(|unit| {
            unit_button(view, unit, Action::Send(Command::Train { building: id, unit }))
        });
    let research = rules.researches.iter().map(|it| research_button(view, id, it.id()));
    let rally = Button::new(Sprite::Banner, "Rally", Action::Aim(Aiming::Rally));
    let rally = rally.noting(["Where new units go. A right click sets it too."]).at(0, N);
    let list = units.chain(research).chain(wares(view, building)).collect();
    paged(list, page, (!rules.trains.is_empty()).then_some(rally))
}

fn needs<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: Vec<_> = names.map(title).collect();
    (!names.is_empty()).then(|| format!("Needs: {}.", names.join(", ")))
}

fn unit_button(view: &View<'_>, kind: UnitType, action: Action) -> Button {
    let (rules, unit) = (view.rules(), view.rules().unit(kind));
    let trains: Vec<_> = unit.trains.iter().map(|it| title(it.name())).collect();
    let before = unit.requires.iter().map(|it| it.name());
    let notes = [
        Some(format!("{} health. Takes {} s.", unit.health, unit.time)),
        unit.attack.as_ref().map(|it| {
            format!("{}–{} damage, at range {}.", it.damage.low, it.damage.high, it.range)
        }),
        (unit.provides_supply > 0).then(|| format!("Gives {} supply.", unit.provides_supply)),
        (!trains.is_empty()).then(|| format!("Trains: {}.", trains.join(", "))),
        (!unit.researches.is_empty()).then(|| "Does research.".into()),
        needs(before.chain(unit.requires_research.iter().map(|it| it.name()))),
    ];
    let button = Button::new(unit_sprite(rules, kind), unit_title(rules, kind), action);
    let (price, refusal) = ([unit.gold, unit.lumber, unit.supply], view.check_unit(kind).err());
    Button { price, refusal, ..button }.noting(notes.into_iter().flatten())
}

fn research_button(view: &View<'_>, building: UnitId, research: ResearchType) -> Button {
    let (it, (sprite, name)) =
        (view.rules().research(research), job_look(view.rules(), Job::Research(research)));
    let units: Vec<_> = it.units.iter().map(|unit| title(unit.name())).collect();
    let before = it.requires.iter().map(|it| it.name());
    let notes = [
        (!units.is_empty())
            .then(|| format!("{}: {}.", units.join(", "), changes(&it.add, &it.percent))),
        Some(format!("Takes {} s.", it.time)),
        needs(before.chain(it.requires_research.iter().map(|it| it.name()))),
    ];
    let button = Button::new(sprite, name, Action::Send(Command::Research { building, research }));
    let (price, refusal) = ([it.gold, it.lumber, 0], view.check_research(research).err());
    Button { price, refusal, ..button }.noting(notes.into_iter().flatten())
}

/// What a shop sells, to the nearest of one's heroes.
fn wares<'a>(view: &'a View<'_>, shop: &'a UnitView<'_>) -> impl Iterator<Item = Button> + 'a {
    shop.rules().sells.iter().map(|item| item.id()).map(|item| {
        let heroes = view.own_units().filter(|unit| unit.rules().hero.is_some());
        let hero = heroes.min_by_key(|hero| hero.position().distance(shop.position()));
        let buy =
            hero.map(|hero| Action::Send(Command::Buy { hero: hero.id(), shop: shop.id(), item }));
        let button = item_description(view.rules(), item).noting(["For a hero who stands near."]);
        let price = [view.rules().item(item).gold, 0, 0];
        Button { price, refusal: buy.is_none().then_some(Refusal::TooFar), action: buy, ..button }
    })
}

fn item_description(rules: &Rules, item: ItemType) -> Button {
    let ranks =
        rules.item(item).ability.iter().filter_map(|it| rules.ability(it.id()).ranks.first());
    let name = title(rules.item_name(item).unwrap_or_default());
    Button::new(item_sprite(rules, item), name, None)
        .noting(ranks.flat_map(|it| &it.effects).map(describe))
}

fn item_button(rules: &Rules, item: ItemType, slot: u8) -> Button {
    let aim = rules.item(item).ability.as_ref().map(|it| rules.ability(it.id()).target);
    let action =
        aim.filter(|aim| *aim != Aim::Passive).map(|aim| Action::Aim(Aiming::UseItem(slot, aim)));
    let button = item_description(rules, item).noting(["A right click drops it."]);
    Button { action, other_action: Some(Action::Aim(Aiming::Drop(slot))), ..button }
}

fn ability_button(rules: &Rules, caster: &UnitView<'_>, known: AbilityView) -> Button {
    let (ability, it) = (known.ability, rules.ability(known.ability));
    let rank = it.ranks.get(usize::from(known.rank.max(1)) - 1).cloned().unwrap_or_default();
    let learn =
        known.can_learn.then_some(Action::Send(Command::Learn { hero: caster.id(), ability }));
    let cast = (it.target != Aim::Passive).then_some(Action::Aim(Aiming::Cast(ability, it.target)));
    let refusals = [
        (known.rank == 0 && !known.can_learn, Refusal::NoSkillPoint),
        (known.cooldown > 0, Refusal::NotReady),
        (known.rank > 0 && caster.mana() < rank.mana, Refusal::NotEnoughMana),
    ];
    let notes = [
        cast.as_ref().map(|_| format!("{} mana, every {} s.", rank.mana, rank.cooldown)),
        caster.hero().map(|_| format!("Rank {} of {}.", known.rank, it.ranks.len())),
        known.can_learn.then(|| "Ctrl or a right click learns the next rank.".into()),
    ];
    let name = title(rules.ability_name(ability).unwrap_or_default());
    let action = if known.rank == 0 { learn.clone() } else { cast };
    Button {
        other_action: learn,
        refusal: refusals.into_iter().find(|(holds, _)| *holds).map(|(_, refusal)| refusal),
        cooldown_seconds: known.cooldown.div_ceil(TICK_RATE.into()),
        ..Button::new(ability_sprite(rules, ability), name, action)
    }
    .noting(rank.effects.iter().map(describe))
    .noting(notes.into_iter().flatten())
}

fn changes(add: &Changes, percent: &Changes) -> String {
    let parts = add.iter().map(|it| (it, "")).chain(percent.iter().map(|it| (it, "%")));
    let parts = parts.map(|((stat, by), unit)| {
        format!(
            "{}{by}{unit} {}",
            if *by > Fx::ZERO { "+" } else { "" },
            words(&format!("{stat:?}"))
        )
    });
    parts.collect::<Vec<_>>().join(", ")
}

/// `CritChance` as "crit chance".
fn words(name: &str) -> String {
    let spaced =
        name.chars().flat_map(|it| it.is_uppercase().then_some(' ').into_iter().chain([it]));
    spaced.collect::<String>().trim().to_lowercase()
}

fn describe(effect: &Effect) -> String {
    let (low, high) = (effect.amount.low, effect.amount.high);
    let amount = if low == high { low.to_string() } else { format!("{low}–{high}") };
    let action = match (effect.kind, &effect.unit) {
        (EffectKind::Damage, _) => format!("Deals {amount} damage"),
        (EffectKind::Heal, _) => format!("Heals {amount}"),
        (EffectKind::Stun, _) => "Stuns".into(),
        (EffectKind::Summon, Some(unit)) => format!("Calls {amount} × {}", title(unit.name())),
        _ => changes(&effect.add, &effect.percent),
    };
    let measure =
        |word, size: Fx, unit| (size > Fx::ZERO).then(|| format!(" {word} {size} {unit}"));
    let rest = [measure("within", effect.radius, "cells"), measure("for", effect.seconds, "s")];
    format!("{action}{}.", rest.into_iter().flatten().collect::<String>())
}
