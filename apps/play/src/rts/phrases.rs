//! Puts the rules' figures, effects and triggers into words.

use tercio::math::Fx;
use tercio::rts::{
    Affects, Changes, Effect, EffectKind, Flag, Roll, Rules, Stat, Subject, Trigger, TriggerRules,
};

use crate::ui::theme::sentence;

/// With two decimals at most.
pub fn number(value: Fx) -> String {
    ((f64::from(value.to_f32()) * 100.0).round() / 100.0).to_string()
}

pub fn percent(share: Fx) -> String {
    format!("{}%", (f64::from(share.to_f32()) * 1000.0).round() / 10.0)
}

/// A figure between a word and its unit, unless it is zero.
pub fn measure(word: &str, size: Fx, unit: &str) -> Option<String> {
    (size > Fx::ZERO).then(|| format!("{word} {}{unit}", number(size)))
}

pub fn changes(flags: &[Flag], add: &Changes, percent: &Changes) -> String {
    let parts = add.iter().map(|it| (it, "")).chain(percent.iter().map(|it| (it, "%")));
    let parts = parts.map(|((&stat, &by), unit)| {
        // Beside an ability's own cooldown, the bare word would be taken for that.
        let name = if stat == Stat::Cooldown { "attack cooldown".into() } else { words(stat) };
        format!("{}{}{unit} {name}", if by > Fx::ZERO { "+" } else { "" }, number(by))
    });
    flags.iter().map(words).chain(parts).collect::<Vec<_>>().join(", ")
}

/// `Stat::CritChance` as "crit chance".
pub fn words(variant: impl std::fmt::Debug) -> String {
    let name = format!("{variant:?}");
    let spaced =
        name.chars().flat_map(|it| it.is_uppercase().then_some(' ').into_iter().chain([it]));
    spaced.collect::<String>().trim().to_lowercase()
}

pub fn trigger(rules: &Rules, trigger: &TriggerRules) -> String {
    let occasion = match trigger.on {
        Trigger::Attack => "When it attacks".into(),
        Trigger::Hit => "When it hits".into(),
        Trigger::Struck => "When it is hit".into(),
        Trigger::Hurt => "When it is hurt".into(),
        Trigger::Kill => "When it kills".into(),
        Trigger::Death => "When it dies".into(),
        Trigger::Cast => "When it casts".into(),
        Trigger::Autocast => "When it casts by itself".into(),
        Trigger::Channel => "While it channels".into(),
        Trigger::Move => "While it walks".into(),
        Trigger::End => "When this ends".into(),
        Trigger::Every => format!("Every {}", period(trigger.every)),
        other => format!("On {}", words(other)),
    };
    let effects: Vec<_> = trigger.effects.iter().map(|it| effect(rules, it)).collect();
    format!("{occasion}{}: {}", chance(trigger.chance).unwrap_or_default(), effects.join(" "))
}

pub fn effect(rules: &Rules, effect: &Effect) -> String {
    use EffectKind::{Damage, Heal, Mana};
    let is_on_itself = matches!(effect.kind, Damage | Heal | Mana)
        && effect.subject() == Subject::Caster
        && effect.radius == Fx::ZERO;
    let rest = [
        is_on_itself.then(|| " (to itself)".into()),
        effect.is_over_time().then(|| format!(" every {}", period(effect.every))),
        measure(" for", effect.seconds, " s"),
        area(effect),
        (effect.jumps > 0).then(|| format!(", and jumps on to {} more", effect.jumps)),
        chance(effect.chance),
    ];
    format!("{}{}.", action(rules, effect), rest.into_iter().flatten().collect::<String>())
}

fn action(rules: &Rules, effect: &Effect) -> String {
    let amount = amount(effect);
    let unit = effect.unit.as_ref().map_or("unit".into(), |it| rules.unit_title(it.id()));
    let status = effect.status.as_ref().map(|it| rules.status_title(it.id()));
    match effect.kind {
        EffectKind::Damage if amount.contains('%') => format!("Deals {amount} as damage"),
        EffectKind::Damage => format!("Deals {amount} damage"),
        EffectKind::Heal => format!("Heals {amount}"),
        EffectKind::Mana => format!("Changes mana by {amount}"),
        EffectKind::Stun => "Stuns".into(),
        EffectKind::Summon => format!("Calls {amount} × {unit}"),
        EffectKind::Dispel => format!("Dispels {}", status.unwrap_or("magic".into())),
        EffectKind::Teleport => "Teleports".into(),
        EffectKind::Morph => format!("Turns into {unit}"),
        EffectKind::Convert => "Takes control".into(),
        EffectKind::Load => "Takes aboard".into(),
        EffectKind::Unload => "Lets the passengers out".into(),
        EffectKind::Grant => {
            let resource = effect.granted();
            let (title, Roll { low, high, .. }) = (rules.resource_title(resource), effect.amount);
            match high {
                ..0 => format!("Takes {} {title}", span(-high, -low)),
                _ if low < 0 => format!("Changes {title} by {amount}"),
                _ => format!("Gives {amount} {title}"),
            }
        }
        _ => match status {
            Some(status) => format!("Gives {status}"),
            None => sentence(changes(&effect.flags, &effect.add, &effect.percent)),
        },
    }
}

fn amount(effect: &Effect) -> String {
    let (low, high) = (effect.amount.low, effect.amount.high);
    let shares = [(effect.share_of_health, "full health"), (effect.share_of_hit, "the hit")];
    let shares = shares.into_iter().filter(|&(share, _)| share != Fx::ZERO);
    let mut parts: Vec<_> =
        shares.map(|(share, whole)| format!("{} of {whole}", percent(share))).collect();
    if parts.is_empty() || (low, high) != (0, 0) {
        parts.insert(0, span(low, high));
    }
    parts.join(" + ")
}

fn span(low: i32, high: i32) -> String {
    match low {
        _ if low == high => low.to_string(),
        ..0 => format!("{low} to {high}"),
        _ => format!("{low}–{high}"),
    }
}

fn area(effect: &Effect) -> Option<String> {
    let side = match effect.audience() {
        Affects::Enemies => "enemies",
        Affects::Allies => "friends",
        _ => "friends and enemies",
    };
    let most = if effect.count > 0 { format!("up to {} ", effect.count) } else { String::new() };
    let who = match effect.kind {
        EffectKind::Summon => " within".into(),
        _ => format!(", on {most}{side} within"),
    };
    measure(&who, effect.radius, " cells")
}

/// The rules' `every`, in which zero stands for the default.
pub fn period(every: Fx) -> String {
    if every == Fx::ZERO || every == Fx::ONE { "second".into() } else { number(every) + " s" }
}

fn chance(chance: Option<Fx>) -> Option<String> {
    chance.filter(|&it| it < Fx::ONE).map(|it| format!(" ({} chance)", percent(it)))
}
