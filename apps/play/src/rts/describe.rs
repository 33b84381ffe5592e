//! What tooltips say of the things in the rules. Where the rules give no description, one is made
//! from what the thing does.

use tercio::math::Fx;
use tercio::rts::{
    AbilityType, Aim, AttackRules, ItemType, Layer, RankRules, ResearchType, Resource, Rules,
    StatusType, TimeOfDay, UnitType,
};

use super::phrases::{changes, effect, measure, number, period, trigger, words};
use super::tooltip::Tooltip;
use crate::ui::theme::sentence;

pub fn unit(rules: &Rules, kind: UnitType) -> Tooltip {
    let unit = rules.unit(kind);
    let trains = unit.trains.iter().map(|it| rules.unit_title(it.id()));
    let abilities = unit.abilities.iter().map(|it| rules.ability_title(it.id()));
    let tooltip = Tooltip::new(rules.unit_title(kind), &unit.description)
        .noting([Some(format!("{} health, {} armour.", unit.health, number(unit.armour)))])
        .noting(unit.weapons().map(weapon).map(Some))
        .noting([
            (unit.provides_supply > 0).then(|| format!("Gives {} supply.", unit.provides_supply)),
            unit.transport.as_ref().map(|hold| format!("Has room for {}.", hold.capacity)),
            (unit.detection > Fx::ZERO).then(|| "Sees invisible units.".into()),
            listed("Trains", trains),
            listed("Abilities", abilities),
        ]);
    Tooltip { price: unit.price(), supply: unit.supply, ..tooltip }
}

fn weapon(weapon: &AttackRules) -> String {
    let layers = weapon.targets.iter().map(|&layer| match layer {
        Layer::Ground => "ground targets".into(),
        Layer::Air => "flyers".into(),
        Layer::Land => "walkers".into(),
        _ => words(layer),
    });
    let nearest = (weapon.min_range > Fx::ZERO).then(|| format!("{}–", number(weapon.min_range)));
    format!(
        "{}–{} damage to {}, at range {}{}.",
        weapon.damage.low,
        weapon.damage.high,
        layers.collect::<Vec<_>>().join(" and "),
        nearest.unwrap_or_default(),
        number(weapon.range)
    )
}

pub fn research(rules: &Rules, kind: ResearchType) -> Tooltip {
    let it = rules.research(kind);
    let units = it.units.iter().map(|unit| rules.unit_title(unit.id()));
    let effect = listed(&changes(&[], &it.add, &it.percent), units);
    let description = given_or(&it.description, effect);
    Tooltip { price: it.price(), ..Tooltip::new(rules.research_title(kind), description) }
}

/// An ability at a rank, which is counted from 1.
pub fn ability(rules: &Rules, kind: AbilityType, rank: u8) -> Tooltip {
    let it = rules.ability(kind);
    let Some(rank) = it.ranks.get(usize::from(rank.max(1)) - 1) else {
        return Tooltip::new(rules.ability_title(kind), &it.description);
    };
    // One description serves every rank, so the figures of this rank are added to it.
    let is_spelt_out = it.description.is_empty() || it.ranks.len() > 1;
    let tooltip = Tooltip::new(rules.ability_title(kind), &it.description)
        .noting(workings(rules, rank).filter(|_| is_spelt_out).map(Some))
        .noting(timing(it.target, rank));
    Tooltip { price: rank.price(), mana: rank.mana, ..tooltip }
}

/// A sentence for each effect and each trigger.
fn workings(rules: &Rules, rank: &RankRules) -> impl Iterator<Item = String> {
    let effects = rank.effects.iter().map(|it| effect(rules, it));
    effects.chain(rank.triggers.iter().map(|it| trigger(rules, it)))
}

fn timing(aim: Aim, rank: &RankRules) -> [Option<String>; 2] {
    let range = if matches!(aim, Aim::Caster | Aim::Passive) { Fx::ZERO } else { rank.range };
    let figures = [
        measure("Range", range, ""),
        measure("Takes", rank.cast_time, " s"),
        measure(
            &format!("Channelled, and acts every {} for", period(rank.every)),
            rank.channel,
            " s",
        ),
        measure("Cooldown", rank.cooldown, " s"),
        (aim == Aim::Passive).then(|| "Passive".into()),
    ];
    let figures: Vec<_> = figures.into_iter().flatten().map(|it| it + ".").collect();
    let hours = rank.during.map(|time| match time {
        TimeOfDay::Day => "Only by day.".into(),
        TimeOfDay::Night => "Only at night.".into(),
    });
    [Some(figures.join(" ")), hours]
}

pub fn item(rules: &Rules, kind: ItemType) -> Tooltip {
    let it = rules.item(kind);
    let power = it.ability.as_ref().map(|it| ability(rules, it.id(), 1)).unwrap_or_default();
    let mut tooltip = Tooltip::new(rules.item_title(kind), &it.description);
    if it.description.is_empty() {
        (tooltip.description, tooltip.notes) = (power.description, power.notes);
    }
    tooltip
}

pub fn status(rules: &Rules, kind: StatusType) -> Tooltip {
    let it = rules.status(kind);
    let lasting = sentence(changes(&it.flags, &it.add, &it.percent));
    let triggers = it.triggers.iter().filter(|_| it.description.is_empty());
    Tooltip::new(rules.status_title(kind), given_or(&it.description, Some(lasting)))
        .noting(triggers.map(|it| Some(trigger(rules, it))))
}

/// An ability that acts on a unit. Its rank is not known, so only a sole rank is spelt out.
pub fn buff(rules: &Rules, kind: AbilityType) -> Tooltip {
    let it = rules.ability(kind);
    let ranks = it.ranks.iter().filter(|_| it.description.is_empty() && it.ranks.len() == 1);
    Tooltip::new(rules.ability_title(kind), &it.description)
        .noting(ranks.flat_map(|rank| workings(rules, rank)).map(Some))
}

pub fn resource(rules: &Rules, resource: Resource) -> Tooltip {
    let given = rules.resource_rules(resource).map_or("", |it| &it.description);
    Tooltip::new(rules.resource_title(resource), given)
}

pub fn duration(seconds: Fx) -> Option<String> {
    measure("Takes", seconds, " s.")
}

/// `heading: first, second.`, unless there is nothing to list.
pub fn listed(heading: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let names: Vec<_> = names.collect();
    (!names.is_empty()).then(|| format!("{heading}: {}.", names.join(", ")))
}

fn given_or(given: &str, made: Option<String>) -> String {
    made.filter(|_| given.is_empty()).unwrap_or_else(|| given.to_owned())
}
