//! Checks and links research and abilities.

use tercio_core::Fx;

use super::Linker;
use super::checks::{At, Checked, demand};
use crate::rules::limits::{MAX_AMOUNT, MAX_COUNT, MAX_PRICE, MAX_RANGE, MAX_STEPS};
use crate::rules::names::Named;
use crate::rules::{AbilityRules, Aim, Effect, EffectKind, ResearchRules};

pub(super) fn link_research(linker: &Linker, at: At<'_>, research: &mut ResearchRules) -> Checked {
    at.range(0, MAX_PRICE, &[("gold", research.gold), ("lumber", research.lumber)])?;
    at.not_negative(&[("time", research.time)])?;
    linker.units.link(at, "requires", &mut research.requires)?;
    linker.research.link(at, "requires_research", &mut research.requires_research)?;
    linker.units.link(at, "units", &mut research.units)
}

pub(super) fn link_ability(linker: &Linker, at: At<'_>, ability: &mut AbilityRules) -> Checked {
    at.demand(
        "rank",
        (1..=MAX_STEPS).contains(&ability.ranks.len()),
        "an ability has 1 to 100 ranks",
    )?;
    for (index, rank) in ability.ranks.iter_mut().enumerate() {
        let path = at.key(&format!("rank[{index}]"));
        let at = At(&path);
        at.range(0, MAX_AMOUNT, &[("mana", rank.mana)])?;
        at.range(Fx::ZERO, MAX_RANGE, &[("range", rank.range)])?;
        at.not_negative(&[("cooldown", rank.cooldown)])?;
        at.demand("effects", rank.effects.len() <= MAX_STEPS, "a rank has at most 100 effects")?;
        for (index, effect) in rank.effects.iter_mut().enumerate() {
            link_effect(linker, At(&at.key(&format!("effects[{index}]"))), ability.target, effect)?;
        }
    }
    Ok(())
}

fn link_effect(linker: &Linker, at: At<'_>, aim: Aim, effect: &mut Effect) -> Checked {
    use EffectKind::{Aura, Damage, Heal, Modifier, Stun, Summon};
    let (kind, passive, spreads) = (effect.kind, aim == Aim::Passive, effect.radius > Fx::ZERO);
    at.roll("amount", effect.amount, if kind == Summon { MAX_COUNT } else { MAX_AMOUNT })?;
    at.range(Fx::ZERO, MAX_RANGE, &[("radius", effect.radius)])?;
    at.not_negative(&[("seconds", effect.seconds)])?;
    at.demand(
        "do",
        !passive || matches!(kind, Modifier | Aura),
        "a passive ability has only modifiers and auras",
    )?;
    at.demand(
        "do",
        passive || kind != Aura,
        "an aura needs an ability with `target = \"passive\"`",
    )?;
    at.demand("radius", spreads || kind != Aura, "an aura needs a `radius`")?;
    at.demand(
        "radius",
        !(spreads && passive && kind == Modifier),
        "a passive modifier with a radius is an `aura`",
    )?;
    at.demand(
        "radius",
        spreads || aim != Aim::Point || kind == Summon,
        "an effect at a point needs a `radius`",
    )?;
    let (counted, timed) =
        (matches!(kind, Damage | Heal | Summon), matches!(kind, Stun | Modifier) && !passive);
    at.demand(
        "amount",
        counted == (effect.amount.high > 0),
        "damage, heal and summon need an `amount`, and only they",
    )?;
    at.demand(
        "seconds",
        !timed || effect.seconds > Fx::ZERO,
        "a stun or modifier needs `seconds`",
    )?;
    let changes = !(effect.add.is_empty() && effect.percent.is_empty());
    at.demand(
        "add",
        changes == matches!(kind, Modifier | Aura),
        "modifiers and auras need `add` or `percent`, and only they",
    )?;
    at.demand(
        "unit",
        effect.unit.is_some() == (kind == Summon),
        "a summon needs a `unit`, and only it",
    )?;
    linker.units_of(at, "unit", false, effect.unit.as_mut_slice())
}

/// Refuses research whose prerequisites lead round in a circle.
pub(super) fn check_research_order(research: &Named<ResearchRules>) -> Checked {
    let mut unmet: Vec<_> = research.items.iter().map(|it| &it.requires_research[..]).collect();
    let mut progress = true;
    while std::mem::take(&mut progress) {
        for index in 0..unmet.len() {
            while let [first, rest @ ..] = unmet[index]
                && unmet[usize::from(first.id.0)].is_empty()
            {
                (unmet[index], progress) = (rest, true);
            }
        }
    }
    research.names.iter().zip(unmet).try_for_each(|(name, unmet)| {
        demand(unmet.is_empty(), &format!("research.{name}.requires_research"), || {
            format!("`{name}` can never be researched: its prerequisites lead round in a circle")
        })
    })
}
