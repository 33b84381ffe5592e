//! Which sprite stands for what. A name from the built-in rules has its own, and anything else gets
//! the one that suits its rules best.

use macroquad::prelude::Color;
use tercio::math::Fx;
use tercio::rts::{
    AbilityType, Aim, EffectKind, ItemType, Job, Owner, ResearchType, Rules, Stat, UnitRules,
    UnitType,
};

use crate::art::Sprite;
use crate::ui::theme::{seat_colour, title};

/// The share of a building's sprite that its footprint takes.
const FOOTPRINT: f32 = 0.76;

/// How a type of unit or building is drawn.
#[derive(Clone, Copy)]
pub struct Look {
    pub sprite: Sprite,
    /// The side of the sprite, in cells.
    pub side: f32,
    /// How far the sprite's middle is above the unit's position, in cells.
    pub lift: f32,
    /// The radius of a unit's body, or half the side of a building's footprint.
    pub radius: f32,
    pub is_building: bool,
    pub flies: bool,
}

impl Look {
    pub fn of(rules: &Rules, kind: UnitType) -> Self {
        let (unit, sprite) = (rules.unit(kind), unit_sprite(rules, kind));
        let (is_building, flies) = (unit.is_building(), unit.flies);
        let (radius, side, lift) = if is_building {
            let side = f32::from(unit.footprint) / FOOTPRINT;
            (f32::from(unit.footprint) / 2.0, side, 0.08 * side)
        } else {
            let radius = unit.radius.to_f32();
            let side = (0.7 + 2.8 * radius) * if unit.hero.is_some() { 1.2 } else { 1.0 };
            (radius, side, 0.3 * side)
        };
        Self { sprite, side, lift, radius, is_building, flies }
    }
}

pub fn owner_colour(owner: Owner) -> Color {
    match owner {
        Owner::Seat(seat) => seat_colour(seat),
        Owner::Creeps => Color::from_hex(0xb08850),
        _ => Color::from_hex(0xffd23e),
    }
}

pub fn unit_sprite(rules: &Rules, kind: UnitType) -> Sprite {
    let unit = rules.unit(kind);
    match (rules.unit_name(kind).unwrap_or_default(), unit.is_building()) {
        ("workshop", true) => Sprite::Workshop,
        (_, true) => building_sprite(unit),
        ("militia", _) => Sprite::Militia,
        ("wolf", _) => Sprite::Wolf,
        ("bandit", _) => Sprite::Bandit,
        ("ogre", _) => Sprite::Ogre,
        _ => figure_sprite(unit),
    }
}

fn building_sprite(unit: &UnitRules) -> Sprite {
    let cases = [
        (unit.mine.is_some(), Sprite::Mine),
        (unit.attack.is_some(), Sprite::Tower),
        (!unit.accepts.is_empty() && !unit.trains.is_empty(), Sprite::Hall),
        (!unit.accepts.is_empty(), Sprite::Mill),
        (!unit.sells.is_empty(), Sprite::Altar),
        (!unit.trains.is_empty(), Sprite::Barracks),
        (!unit.researches.is_empty(), Sprite::Workshop),
        (unit.provides_supply > 0, Sprite::Farm),
    ];
    cases.into_iter().find(|(fits, _)| *fits).map_or(Sprite::Hall, |(_, sprite)| sprite)
}

fn figure_sprite(unit: &UnitRules) -> Sprite {
    let shot = unit.attack.as_ref().filter(|attack| attack.projectile_speed > Fx::ZERO);
    let cases = [
        (unit.flies, Sprite::Falcon),
        (unit.hero.is_some(), Sprite::Captain),
        (unit.gather.is_some() || !unit.builds.is_empty(), Sprite::Worker),
        (shot.is_some_and(|attack| attack.splash > Fx::ZERO), Sprite::Cannon),
        (shot.is_some(), Sprite::Archer),
        (unit.attack.is_none(), Sprite::Chaplain),
        (unit.radius > Fx::HALF, Sprite::Knight),
    ];
    cases.into_iter().find(|(fits, _)| *fits).map_or(Sprite::Pikeman, |(_, sprite)| sprite)
}

fn stat_sprite<'a>(mut stats: impl Iterator<Item = &'a Stat>) -> Sprite {
    match stats.next() {
        Some(Stat::Armour | Stat::Evasion) => Sprite::Shield,
        Some(Stat::Damage | Stat::CritChance) => Sprite::Sword,
        Some(Stat::Speed | Stat::Cooldown) => Sprite::Wind,
        Some(Stat::Range | Stat::Sight) => Sprite::Arrow,
        Some(Stat::Health | Stat::Regeneration) => Sprite::Cross,
        _ => Sprite::Scroll,
    }
}

pub fn ability_sprite(rules: &Rules, ability: AbilityType) -> Sprite {
    let last = rules.ability(ability).ranks.first().and_then(|rank| rank.effects.last());
    let Some(effect) = last else { return Sprite::Scroll };
    match (effect.kind, &effect.unit) {
        (EffectKind::Summon, Some(unit)) => unit_sprite(rules, unit.id()),
        (EffectKind::Damage | EffectKind::Stun, _) => Sprite::Bolt,
        (EffectKind::Heal, _) => Sprite::Cross,
        (EffectKind::Aura, _) => Sprite::Banner,
        _ => stat_sprite(effect.add.keys().chain(effect.percent.keys())),
    }
}

pub fn research_sprite(rules: &Rules, research: ResearchType) -> Sprite {
    let research = rules.research(research);
    stat_sprite(research.add.keys().chain(research.percent.keys()).rev())
}

pub fn item_sprite(rules: &Rules, item: ItemType) -> Sprite {
    let Some(ability) = &rules.item(item).ability else { return Sprite::Scroll };
    match ability_sprite(rules, ability.id()) {
        _ if rules.ability(ability.id()).target != Aim::Passive => Sprite::Potion,
        Sprite::Wind => Sprite::Boots,
        Sprite::Sword => Sprite::Sword,
        _ => Sprite::Jewel,
    }
}

pub fn unit_title(rules: &Rules, kind: UnitType) -> String {
    title(rules.unit_name(kind).unwrap_or_default())
}

/// The sprite and name of what a building works on.
pub fn job_look(rules: &Rules, job: Job) -> (Sprite, String) {
    match job {
        Job::Train(kind) => (unit_sprite(rules, kind), unit_title(rules, kind)),
        Job::Research(it) => {
            (research_sprite(rules, it), title(rules.research_name(it).unwrap_or_default()))
        }
        _ => (Sprite::Scroll, String::new()),
    }
}
