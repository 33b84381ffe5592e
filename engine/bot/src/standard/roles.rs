//! What the rules of one type say about its use.

use tercio_core::Fx;
use tercio_rts::{
    AbilityType, Aim, Effect, EffectKind, Flag, GatherRules, Goods, Mention, Movement, Resource,
    Rules, UnitRules, UnitType,
};

pub(super) fn is_worker(unit: &UnitRules) -> bool {
    (unit.gather.is_some() && !is_part_time_logger(unit))
        || (!unit.builds.is_empty() && !unit.is_building())
}

/// Whether it is a soldier that can also cut trees.
pub(super) fn is_part_time_logger(unit: &UnitRules) -> bool {
    let only_chops =
        |it: &GatherRules| it.lumber > 0 && it.gold == 0 && it.loads.iter().next().is_none();
    unit.gather.as_ref().is_some_and(only_chops)
        && unit.builds.is_empty()
        && unit.attack.as_ref().is_some_and(|weapon| weapon.automatic)
}

/// Whether it has a weapon that works without a crew.
pub(super) fn is_armed(unit: &UnitRules) -> bool {
    unit.weapons().next().is_some() && !unit.transport.as_ref().is_some_and(|hold| hold.crewed)
}

pub(super) fn is_ship(unit: &UnitRules) -> bool {
    unit.speed > Fx::ZERO && !unit.flies && unit.movement == Movement::Ship
}

/// Whether it marches with the army.
pub(super) fn is_soldier(unit: &UnitRules) -> bool {
    unit.speed > Fx::ZERO
        && !is_worker(unit)
        && !is_ship(unit)
        && (is_armed(unit) || !unit.abilities.is_empty() || is_detector(unit))
}

pub(super) fn is_detector(unit: &UnitRules) -> bool {
    unit.detection > Fx::ZERO
}

pub(super) fn is_transport(unit: &UnitRules) -> bool {
    unit.speed > Fx::ZERO && unit.transport.is_some()
}

/// Whether it takes what is dug from mines.
pub(super) fn is_hall(unit: &UnitRules) -> bool {
    unit.accepts.iter().any(|it| it.id() != Resource::Lumber)
}

pub(super) fn gives_supply(unit: &UnitRules) -> bool {
    unit.provides_supply > unit.supply
}

/// The longest range of its weapons, in whole cells.
pub(super) fn reach(unit: &UnitRules) -> i32 {
    unit.weapons().map(|weapon| weapon.range.floor()).max().unwrap_or(0)
}

/// Whether it is invisible, or can make itself or others so.
pub(super) fn is_stealthy(rules: &Rules, unit: &UnitRules) -> bool {
    let hides = |effect: &Effect| {
        let status = effect.status.iter().flat_map(|it| &rules.status(it.id()).flags);
        status.chain(&effect.flags).any(|&flag| flag == Flag::Invisible)
    };
    unit.flags.contains(&Flag::Invisible) || effects_of(rules, unit).any(hides)
}

/// Every effect of its abilities, whether cast or triggered.
fn effects_of<'a>(rules: &'a Rules, unit: &'a UnitRules) -> impl Iterator<Item = &'a Effect> {
    let ranks = unit.abilities.iter().flat_map(|it| &rules.ability(it.id()).ranks);
    ranks.flat_map(|rank| rank.all_effects())
}

/// The resources that its abilities bring in.
pub(super) fn earnings<'a>(
    rules: &'a Rules,
    unit: &'a UnitRules,
) -> impl Iterator<Item = Resource> {
    let grants =
        effects_of(rules, unit).filter(|it| it.kind == EffectKind::Grant && !it.is_harmful());
    grants.map(Effect::granted)
}

/// Whether it is a building whose only use is to earn something, or to do the army good.
pub(super) fn is_utility(rules: &Rules, unit: &UnitRules) -> bool {
    use EffectKind::{Aura, Grant, Heal, Mana};
    let helps = |it: &Effect| matches!(it.kind, Aura | Grant | Heal | Mana) && !it.is_harmful();
    unit.is_building()
        && !(gives_supply(unit) || is_hall(unit) || is_armed(unit))
        && effects_of(rules, unit).any(helps)
}

/// The type into which an ability turns its caster for good.
pub(super) fn own_form(rules: &Rules, ability: AbilityType) -> Option<UnitType> {
    let ability = Some(rules.ability(ability)).filter(|it| it.target == Aim::Caster)?;
    let morph =
        ability.ranks.first()?.effects.iter().find(|it| {
            it.kind == EffectKind::Morph && it.seconds == Fx::ZERO && it.radius == Fx::ZERO
        });
    Some(morph?.unit.as_ref()?.id())
}

/// A price as one number, which is never 0.
pub(super) fn total(price: Goods) -> u64 {
    price.iter().map(|(_, amount)| u64::from(amount)).sum::<u64>() + 1
}

pub(super) fn price(unit: &UnitRules) -> u64 {
    total(unit.price())
}

pub(super) fn mentions<T: Copy + PartialEq>(list: &[Mention<T>], id: T) -> bool {
    list.iter().any(|mention| mention.id() == id)
}
