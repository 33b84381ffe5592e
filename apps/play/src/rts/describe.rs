//! What tooltips say of the things in the rules. Where the rules give no description, one is made
//! from what the thing does.

use tercio::math::Fx;
use tercio::rts::{
    AbilityType, Aim, AttackRules, Changes, Effect, EffectKind, Flag, ItemType, Layer, Mention,
    RankRules, ResearchType, Resource, Rules, StatusType, TimeOfDay, UnitType,
};

use super::tooltip::Tooltip;
use crate::ui::theme::sentence;

pub fn unit(rules: &Rules, kind: UnitType) -> Tooltip {
    let unit = rules.unit(kind);
    let trains = unit.trains.iter().map(|it| rules.unit_title(it.id()));
    let tooltip = Tooltip::new(rules.unit_title(kind), &unit.description)
        .noting([Some(format!("{} health, {} armour.", unit.health, number(unit.armour)))])
        .noting(unit.weapons().map(weapon).map(Some))
        .noting([
            (unit.provides_supply > 0).then(|| format!("Gives {} supply.", unit.provides_supply)),
            listed("Trains", trains),
        ]);
    Tooltip { price: unit.price(), supply: unit.supply, ..tooltip }
}

fn weapon(weapon: &AttackRules) -> String {
    let layers = weapon.targets.iter().map(|&layer| match layer {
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
    let effects = rank.effects.iter().filter(|_| is_spelt_out);
    let tooltip = Tooltip::new(rules.ability_title(kind), &it.description)
        .noting(effects.map(|it| Some(effect(rules, it))))
        .noting(timing(it.target, rank));
    Tooltip { price: rank.price(), mana: rank.mana, ..tooltip }
}

fn timing(aim: Aim, rank: &RankRules) -> [Option<String>; 2] {
    let range = if matches!(aim, Aim::Caster | Aim::Passive) { Fx::ZERO } else { rank.range };
    let figures = [
        measure("Range", range, ""),
        measure("Takes", rank.cast_time, " s"),
        measure("Channelled for", rank.channel, " s"),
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
    let effect = sentence(changes(&it.flags, &it.add, &it.percent));
    Tooltip::new(rules.status_title(kind), given_or(&it.description, Some(effect)))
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

/// With two decimals at most.
pub fn number(value: Fx) -> String {
    ((f64::from(value.to_f32()) * 100.0).round() / 100.0).to_string()
}

fn measure(word: &str, size: Fx, unit: &str) -> Option<String> {
    (size > Fx::ZERO).then(|| format!("{word} {}{unit}", number(size)))
}

pub fn changes(flags: &[Flag], add: &Changes, percent: &Changes) -> String {
    let parts = add.iter().map(|it| (it, "")).chain(percent.iter().map(|it| (it, "%")));
    let parts = parts.map(|((stat, &by), unit)| {
        format!("{}{}{unit} {}", if by > Fx::ZERO { "+" } else { "" }, number(by), words(stat))
    });
    flags.iter().map(words).chain(parts).collect::<Vec<_>>().join(", ")
}

/// `Stat::CritChance` as "crit chance".
fn words(variant: impl std::fmt::Debug) -> String {
    let name = format!("{variant:?}");
    let spaced =
        name.chars().flat_map(|it| it.is_uppercase().then_some(' ').into_iter().chain([it]));
    spaced.collect::<String>().trim().to_lowercase()
}

fn effect(rules: &Rules, effect: &Effect) -> String {
    let (low, high) = (effect.amount.low, effect.amount.high);
    let share = effect.share_of_health;
    let amount = match measure("", share * 100, "% of full health") {
        Some(share) if high == 0 => share.trim_start().to_owned(),
        _ if low == high => low.to_string(),
        _ => format!("{low}–{high}"),
    };
    let unit = effect.unit.as_ref().map_or("unit".into(), |it| rules.unit_title(it.id()));
    let status = effect.status.as_ref().map(|it| rules.status_title(it.id()));
    let action = match effect.kind {
        EffectKind::Damage => format!("Deals {amount} damage"),
        EffectKind::Heal => format!("Heals {amount}"),
        EffectKind::Mana => format!("Changes mana by {amount}"),
        EffectKind::Stun => "Stuns".into(),
        EffectKind::Summon => format!("Calls {amount} × {unit}"),
        EffectKind::Status => format!("Gives {}", status.unwrap_or_default()),
        EffectKind::Dispel => format!("Dispels {}", status.unwrap_or("magic".into())),
        EffectKind::Teleport => "Teleports".into(),
        EffectKind::Morph => format!("Turns into {unit}"),
        EffectKind::Convert => "Takes control".into(),
        EffectKind::Load => "Takes aboard".into(),
        EffectKind::Unload => "Lets the passengers out".into(),
        EffectKind::Grant => {
            let resource = effect.resource.as_ref().map_or(Resource::Gold, Mention::id);
            format!("Gives {amount} {}", rules.resource_title(resource))
        }
        _ => sentence(changes(&effect.flags, &effect.add, &effect.percent)),
    };
    let period = if effect.every > Fx::ZERO { effect.every } else { Fx::ONE };
    let rest = [
        measure(" every", period, " s").filter(|_| effect.is_over_time()),
        measure(" within", effect.radius, " cells"),
        measure(" for", effect.seconds, " s"),
        (effect.jumps > 0).then(|| format!(", and jumps on to {} more", effect.jumps)),
    ];
    format!("{action}{}.", rest.into_iter().flatten().collect::<String>())
}
