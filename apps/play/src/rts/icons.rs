//! The icons of abilities, statuses, research, items and resources. Each follows from what the
//! thing does.

use tercio::math::Fx;
use tercio::rts::{
    AbilityType, Aim, Changes, Effect, EffectKind, Flag, ItemType, Job, ResearchType, Resource,
    Rules, Stat, StatusType,
};

use super::looks::{hue_of, resource_colour, unit_picture};
use crate::art::{Picture, Sprite};
use crate::ui::theme::{ACCENT, BAD, GOOD, MANA};

pub fn resource(rules: &Rules, resource: Resource) -> Picture {
    match resource {
        Resource::Gold => Sprite::Coin.into(),
        Resource::Lumber => Sprite::Logs.into(),
        _ if rules.resource_name(resource) == Some("plunder") => Sprite::Chest.into(),
        _ => Sprite::Gem.accented(resource_colour(resource)),
    }
}

pub fn ability(rules: &Rules, ability: AbilityType) -> Picture {
    let (it, fallback) =
        (rules.ability(ability), Sprite::Star.accented(hue_of(ability.0.into(), 0.7)));
    let Some(rank) = it.ranks.first() else { return fallback };
    match rank.all_effects().next() {
        Some(first) if first.share_of_price > Fx::ZERO => Sprite::Hammer.into(),
        Some(first)
            if first.kind == EffectKind::Damage
                && it.target == Aim::Passive
                && first.radius == Fx::ZERO
                && !first.is_over_time() =>
        {
            Sprite::Star.accented(BAD)
        }
        first => first.and_then(|first| effect(rules, first)).unwrap_or(fallback),
    }
}

fn effect(rules: &Rules, effect: &Effect) -> Option<Picture> {
    Some(match effect.kind {
        EffectKind::Summon | EffectKind::Morph => unit_picture(rules, effect.unit.as_ref()?.id()),
        EffectKind::Damage if effect.radius > Fx::ZERO => Sprite::Blast.into(),
        EffectKind::Damage if effect.is_over_time() => Sprite::Droplet.accented(GOOD),
        EffectKind::Damage => Sprite::Bolt.into(),
        EffectKind::Stun => Sprite::Star.accented(ACCENT),
        EffectKind::Heal if effect.share_of_hit > Fx::ZERO => Sprite::Droplet.accented(BAD),
        EffectKind::Heal => Sprite::Cross.into(),
        EffectKind::Mana => Sprite::Droplet.accented(MANA),
        EffectKind::Aura => Sprite::Banner.into(),
        EffectKind::Status => status(rules, effect.status.as_ref()?.id()),
        EffectKind::Dispel => Sprite::Sun.into(),
        EffectKind::Teleport => Sprite::Swirl.accented(MANA),
        EffectKind::Convert => Sprite::Eye.accented(BAD),
        EffectKind::Load => Sprite::Board.into(),
        EffectKind::Unload => Sprite::Unload.into(),
        EffectKind::Grant => resource(rules, effect.granted()),
        _ => modifier(&effect.flags, &effect.add, &effect.percent)?,
    })
}

fn modifier(flags: &[Flag], add: &Changes, percent: &Changes) -> Option<Picture> {
    let stat = add.keys().chain(percent.keys()).next_back();
    Some(match (flags.first(), stat) {
        (Some(Flag::Invisible), _) => Sprite::Moon.into(),
        (Some(Flag::Revealed), _) | (None, Some(Stat::Sight | Stat::Detection)) => {
            Sprite::Eye.accented(MANA)
        }
        (Some(Flag::Invulnerable | Flag::SpellImmune), _) => Sprite::Shield.into(),
        (Some(Flag::Stunned), _) => Sprite::Star.accented(ACCENT),
        (Some(_), _) => Sprite::Stop.into(),
        (None, Some(Stat::Armour | Stat::Evasion)) => Sprite::Shield.into(),
        (None, Some(Stat::Damage | Stat::CritChance)) => Sprite::Sword.into(),
        (None, Some(Stat::Speed | Stat::Cooldown)) => Sprite::Wind.into(),
        (None, Some(Stat::Range)) => Sprite::Arrow.into(),
        (None, Some(Stat::Health | Stat::Regeneration)) => Sprite::Cross.into(),
        (None, Some(Stat::Mana | Stat::ManaRegeneration)) => Sprite::Droplet.accented(MANA),
        (None, _) => return None,
    })
}

pub fn status(rules: &Rules, status: StatusType) -> Picture {
    let it = rules.status(status);
    let mut effects = it.triggers.iter().flat_map(|trigger| &trigger.effects);
    let poison =
        effects.any(|it| it.kind == EffectKind::Damage).then(|| Sprite::Droplet.accented(GOOD));
    poison
        .or_else(|| modifier(&it.flags, &it.add, &it.percent))
        .unwrap_or(Sprite::Star.accented(hue_of(status.0.into(), 0.7)))
}

/// Research that changes no stat shows the first ability that it unlocks.
pub fn research(rules: &Rules, research: ResearchType) -> Picture {
    let it = rules.research(research);
    let is_unlocked = |&kind: &AbilityType| {
        let mut needs = rules.ability(kind).ranks.iter().flat_map(|rank| &rank.requires_research);
        needs.any(|need| need.id() == research)
    };
    modifier(&[], &it.add, &it.percent)
        .or_else(|| rules.ability_types().find(is_unlocked).map(|kind| ability(rules, kind)))
        .unwrap_or(Sprite::Scroll.into())
}

pub fn item(rules: &Rules, item: ItemType) -> Picture {
    let Some(kind) = rules.item(item).ability.as_ref().map(|it| it.id()) else {
        return Sprite::Scroll.into();
    };
    let icon = ability(rules, kind);
    match (icon.sprite, rules.ability(kind).target) {
        (Sprite::Cross, Aim::Caster) => Sprite::Potion.into(),
        (Sprite::Wind, Aim::Passive) => Sprite::Boots.into(),
        (Sprite::Shield | Sprite::Star, Aim::Passive) => Sprite::Jewel.into(),
        _ => icon,
    }
}

pub fn job(rules: &Rules, job: Job) -> Picture {
    match job {
        Job::Train(kind) | Job::Upgrade(kind) => unit_picture(rules, kind),
        Job::Research(kind) => research(rules, kind),
        _ => Sprite::Scroll.into(),
    }
}
