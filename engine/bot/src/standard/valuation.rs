//! How much a type of unit is worth in a fight. Rates are in hundredths of health a second.

use tercio_core::Fx;
use tercio_rts::{
    AbilityRules, Aim, AttackRules, Effect, EffectKind, Roll, Rules, Subject, Trigger, UnitRules,
};

use super::roles::is_armed;

/// The seconds of a fight, over which a store of mana or a single blast is spread.
const FIGHT: u64 = 25;
/// The health that an effect with no amount, such as a stun or a summons, is taken to be worth, and
/// the hundredths of a second within which it is of no use twice.
const PLAIN_EFFECT: u64 = 60;
const PLAIN_PERIOD: u64 = 800;

/// The root of damage rate times staying power, which adds up over an army by Lanchester's square
/// law.
pub(super) fn strength(rules: &Rules, unit: &UnitRules) -> u64 {
    let rate = weapon_rate(unit).saturating_add(spell_rate(rules, unit));
    (rate.saturating_mul(toughness(unit)) / 100).isqrt()
}

/// Whether it is there for its abilities more than for its weapons. An army needs only a few such
/// units. A caster's weapon is a sideline even if it does somewhat more than the spells.
pub(super) fn is_support(rules: &Rules, unit: &UnitRules) -> bool {
    weapon_rate(unit) <= spell_rate(rules, unit) * if unit.mana > 0 { 2 } else { 1 }
}

/// A number that is not negative, in hundredths.
pub(super) fn percent(number: Fx) -> u64 {
    (number.to_bits().max(0) as u64 * 100 + (1 << 15)) >> 16
}

/// The damage that it takes to kill it.
fn toughness(unit: &UnitRules) -> u64 {
    let health = unit.health.max(1) as u64 + percent(unit.regeneration) * FIGHT / 100;
    let armour = (100 + (unit.armour * 6).round()).max(50) as u64;
    health * armour / (100 - percent(unit.evasion).min(80))
}

fn weapon_rate(unit: &UnitRules) -> u64 {
    unit.weapons().filter(|_| is_armed(unit)).map(rate_of_weapon).max().unwrap_or(0)
}

fn rate_of_weapon(weapon: &AttackRules) -> u64 {
    let extra = percent(weapon.crit_multiplier).saturating_sub(100);
    let factors = [
        100 + percent(weapon.crit_chance) * extra / 100,
        100 - percent(weapon.miss_chance).min(100),
        // More of those with a long range can strike at once, and they strike first.
        100 + 5 * weapon.range.floor().clamp(0, 12) as u64,
        100 + percent(weapon.splash).min(300) * percent(weapon.splash_share) / 200,
    ];
    let plain = mean(weapon.damage) * 10_000 / percent(weapon.cooldown).max(5);
    factors.into_iter().fold(plain, |rate, factor| rate.saturating_mul(factor) / 100)
}

/// Its spells share one store of mana, so only the best of those that need mana counts.
fn spell_rate(rules: &Rules, unit: &UnitRules) -> u64 {
    let abilities = unit.abilities.iter().map(|it| rules.ability(it.id()));
    let (spells, free): (Vec<_>, Vec<_>) =
        abilities.partition(|it| it.ranks.first().is_some_and(|rank| rank.mana > 0));
    let rate = |ability| rate_of_ability(unit, ability);
    spells.into_iter().map(rate).max().unwrap_or(0) + free.into_iter().map(rate).sum::<u64>()
}

fn rate_of_ability(unit: &UnitRules, ability: &AbilityRules) -> u64 {
    let Some(rank) = ability.ranks.first() else { return 0 };
    let worth = |effects: &[Effect]| effects.iter().map(worth_of_effect).sum::<u64>();
    let is_stance = |it: &Effect| it.radius == Fx::ZERO && it.kind != EffectKind::Summon;
    let helps_only_itself = ability.target == Aim::Caster && rank.effects.iter().all(is_stance);
    if ability.target == Aim::Passive || helps_only_itself {
        let blasts = rank.triggers.iter().filter(|it| it.on == Trigger::Death);
        let blast = blasts.map(|it| worth(&it.effects)).min().unwrap_or(0);
        return weapon_rate(unit) / 10 + blast * 100 / FIGHT;
    }
    let mana_rate = percent(unit.mana_regeneration) + unit.mana.max(0) as u64 * 100 / FIGHT;
    let wait_for_mana = rank.mana.max(0) as u64 * 10_000 / mana_rate.max(1);
    let period = percent(rank.cooldown + rank.cast_time).max(wait_for_mana);
    let has_amount = |it: &Effect| matches!(it.kind, EffectKind::Damage | EffectKind::Heal);
    let period = period.max(if rank.effects.iter().any(has_amount) { 100 } else { PLAIN_PERIOD });
    worth(&rank.effects) * 10_000 / period
}

/// The health that it takes or gives, over all whom it is likely to reach.
fn worth_of_effect(effect: &Effect) -> u64 {
    let each = match effect.kind {
        EffectKind::Damage if effect.subject() == Subject::Caster && effect.radius == Fx::ZERO => 0,
        EffectKind::Damage | EffectKind::Heal => {
            mean(effect.amount) * (percent(effect.seconds) / 100).clamp(1, FIGHT)
        }
        EffectKind::Teleport | EffectKind::Load | EffectKind::Unload | EffectKind::Grant => 0,
        _ => PLAIN_EFFECT,
    };
    each * (2 + u64::from(effect.jumps.min(6)) + 2 * u64::from(effect.radius > Fx::ZERO)) / 2
}

fn mean(roll: Roll) -> u64 {
    (i64::from(roll.low) + i64::from(roll.high)).max(0) as u64 / 2
}

#[test]
fn a_soldier_with_a_stance_is_no_caster_and_an_armed_healer_is_one() {
    let text = "extends = 'built-in'
        [unit.chaplain]
        attack = { damage = 12, range = 7 }
        [unit.pikeman]
        abilities = ['brace']
        [ability.brace]
        target = 'caster'
        rank = [{ effects = [{ do = 'modifier', seconds = 5, add = { armour = 2 } }] }]";
    let rules = Rules::parse("stance.toml", text.as_bytes()).unwrap();
    let supports = |name| is_support(&rules, rules.unit(rules.unit_type(name).unwrap()));
    assert_eq!(["pikeman", "chaplain"].map(supports), [false, true]);
}
