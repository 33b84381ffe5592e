//! Judges where a cast would do the most good, for units that cast by themselves and for bots.

use tercio_core::{Fx, Pos};

use super::effects::{Scope, hits, is_dispelled, price_of_healing, targets};
use super::{Battlefield, Spell};
use crate::command::Target;
use crate::ids::PASSIVE_TEAM;
use crate::rules::{Aim, Effect, EffectKind, Subject, UnitType};
use crate::space::Shape;
use crate::state::{Buff, Units};
use crate::world::World;

/// What an effect that is plainly of use is worth on one subject. Healing is worth up to 1,000.
const USEFUL: i32 = 300;
/// Units are summoned, and a caster prepares itself, when an enemy is this near.
const DANGER_RANGE: Fx = Fx::from_int(12);
/// The most targets that are tried for an ability with a radius, each against everyone near.
const MAX_TRIED: usize = 24;

/// Weighs the casts of one ability by one unit.
pub(crate) struct Advice<'a> {
    world: &'a World,
    field: Battlefield<'a>,
    spell: Spell<'a>,
    caster: usize,
    team: u8,
    /// The units in sight that a cast could concern, the nearest first.
    near: Vec<usize>,
    /// The first of them that is an enemy and fights.
    enemy: Option<usize>,
}

impl<'a> Advice<'a> {
    /// How far from a caster's centre the units lie that [`new`](Self::new) should be given.
    pub fn horizon(spell: Spell<'_>, reach: Fx) -> Fx {
        let radius = spell.rank.effects.iter().map(|it| it.radius).max().unwrap_or_default();
        (reach + radius).max(DANGER_RANGE) + Fx::from_int(2)
    }

    pub fn new(world: &'a World, spell: Spell<'a>, caster: usize, mut near: Vec<usize>) -> Self {
        let (field, units) = (world.field(), &world.state.units);
        near.retain(|&it| field.is_in_sight(caster, it) && units.health(it) > 0);
        near.sort_by_cached_key(|&it| (units.positions[it].distance(units.positions[caster]), it));
        let team = units.identity(caster).team;
        let advice = Self { world, field, spell, caster, team, near, enemy: None };
        Self { enemy: advice.near.iter().copied().find(|&it| advice.is_danger(it)), ..advice }
    }

    /// The best target within a gap of `reach` that `accept` allows, if a cast would do any good.
    pub fn best_target(&self, reach: Fx, accept: impl Fn(Shape) -> bool) -> Option<Target> {
        let (units, effects) = (self.field.units, &self.spell.rank.effects);
        let (here, stats) = (units.positions[self.caster], units.stats(self.caster));
        let in_reach =
            self.near.iter().copied().filter(|&it| units.shape(it).gap(here, stats) <= reach);
        let at_unit = |it: usize| (Target::Unit(units.id(it)), Some(it), units.positions[it]);
        let at_point = |place: Pos| (Target::Point(place), None, place);
        let options: Vec<_> = match self.spell.ability.target {
            Aim::Passive => Vec::new(),
            Aim::Caster => vec![(Target::None, Some(self.caster), here)],
            Aim::Corpse => {
                let corpses = self.spell.corpses(
                    self.field,
                    &self.world.state.loot,
                    self.caster,
                    here,
                    reach,
                );
                corpses.iter().map(|it| at_point(it.position)).collect()
            }
            Aim::Point => {
                let is_concerned = |&it: &usize| {
                    effects.iter().any(|effect| {
                        effect.radius > Fx::ZERO
                            && targets::is_in_audience(self.field, self.team, effect, it)
                    })
                };
                let places = in_reach.filter(is_concerned).map(|it| units.positions[it]);
                let midway =
                    self.nearest_enemy().map(|it| here.towards(it, self.spell.range() / 2));
                places.take(MAX_TRIED - 1).chain(midway).map(at_point).collect()
            }
            _ => in_reach
                .filter(|&it| self.spell.suits(self.field, self.caster, it))
                .map(at_unit)
                .collect(),
        };
        let has_radius = effects.iter().any(|effect| effect.radius > Fx::ZERO);
        let tried = options.into_iter().take(if has_radius { MAX_TRIED } else { usize::MAX });
        let mut weighed: Vec<_> = tried
            .map(|(target, unit, at)| {
                (
                    self.worth(&Scope::of_cast(units, self.caster, unit, at)),
                    target,
                    unit.map_or(Shape::point(at), |it| units.shape(it)),
                )
            })
            .filter(|&(worth, ..)| worth > 0)
            .collect();
        weighed.sort_by_key(|&(worth, ..)| -worth);
        weighed.into_iter().find(|&(.., shape)| accept(shape)).map(|(_, target, _)| target)
    }

    /// Whether a unit could be the reason for this cast by any caster of the same owner.
    pub fn is_prospect(&self, slot: usize) -> bool {
        use EffectKind::{Dispel, Grant, Heal, Mana};
        self.spell.rank.effects.iter().any(|effect| {
            let minds_danger = !matches!(effect.kind, Heal | Mana | Dispel | Grant);
            minds_danger && self.is_danger(slot)
                || effect.kind != EffectKind::Summon && self.worth_on(effect, slot) > 0
        })
    }

    /// Whether the [prospects](Self::is_prospect) are all that [`new`](Self::new) needs to be given.
    pub fn weighs_only_prospects(spell: Spell<'_>) -> bool {
        spell.rank.effects.iter().all(|it| {
            it.radius == Fx::ZERO
                && it.kind != EffectKind::Summon
                && it.subject() == Subject::Target
        })
    }

    fn is_danger(&self, slot: usize) -> bool {
        let units = self.field.units;
        ![self.team, PASSIVE_TEAM].contains(&units.identity(slot).team)
            && units.stats(slot).automatic
    }

    fn worth(&self, scope: &Scope) -> i64 {
        let units = self.field.units;
        let of_effect = |effect: &Effect| -> i64 {
            let (unit, centre) = scope.centre(units, effect);
            if effect.kind == EffectKind::Summon {
                return self.nearest_enemy().map_or(0, |_| USEFUL.into());
            }
            if effect.radius == Fx::ZERO {
                let is_reached =
                    |&it: &usize| targets::suits_directly(self.field, self.team, effect, it);
                return unit.filter(is_reached).map_or(0, |it| self.worth_on(effect, it).into());
            }
            let reached = self.near.iter().filter(|&&it| {
                units.shape(it).is_within(effect.radius, centre)
                    && targets::is_in_audience(self.field, self.team, effect, it)
            });
            reached.map(|&it| i64::from(self.worth_on(effect, it))).sum()
        };
        self.spell.rank.effects.iter().map(of_effect).sum()
    }

    /// What one effect on one unit is worth to the caster's team. It is below 0 if it does harm.
    fn worth_on(&self, effect: &Effect, slot: usize) -> i32 {
        let (units, is_ally) =
            (self.field.units, self.field.units.identity(slot).team == self.team);
        let status = units.status(slot);
        let if_so = |is_useful: bool| if is_useful { USEFUL } else { 0 };
        if effect.kind != EffectKind::Dispel && effect.is_harmful() == is_ally {
            // What a caster does to itself is part of the price.
            return if slot == self.caster { 0 } else { -USEFUL };
        }
        if self.has_buff_of(effect, slot) {
            return 0;
        }
        let mana = status.map_or(0, |status| status.mana);
        match effect.kind {
            EffectKind::Heal => self.worth_of_healing(effect, slot),
            EffectKind::Mana => if_so(if is_ally {
                units.stats(slot).mana - mana >= effect.amount.low
            } else {
                mana > 0
            }),
            EffectKind::Stun if status.is_some_and(|it| it.is_stunned(self.field.tick)) => 0,
            EffectKind::Dispel => {
                let only = effect.status.as_ref().map(|it| it.id().into());
                let mut buffs = status.into_iter().flat_map(|it| it.buffs());
                if_so(buffs.any(|it| is_dispelled(self.world, self.team, slot, only, it)))
            }
            EffectKind::Morph
                if effect.unit.as_ref().is_some_and(|it| !self.can_morph(slot, it.id())) =>
            {
                0
            }
            EffectKind::Grant => USEFUL,
            EffectKind::Teleport | EffectKind::Load | EffectKind::Unload => 0,
            _ if is_ally => if_so(self.is_in_a_fight(slot)),
            _ => USEFUL + importance(units, slot),
        }
    }

    /// Mana is not spent on a scratch.
    fn worth_of_healing(&self, effect: &Effect, slot: usize) -> i32 {
        let (units, rules) = (self.field.units, self.world.rules());
        let full = units.stats(slot).health;
        if units.health(slot) >= full {
            return 0;
        }
        let (lack, amount) = (
            full - units.health(slot),
            effect.amount.low + hits::scale(full, effect.share_of_health),
        );
        let is_free = self.spell.rank.mana == 0 && self.spell.rank.cooldown <= Fx::ONE;
        let price = price_of_healing(rules, units, slot, effect.amount.high, effect.share_of_price);
        let can_pay =
            self.world.state.players[units.identity(self.caster).owner].afford(price).is_ok();
        let is_needed = is_free || lack >= (amount / 4 * 3).min(full / 2);
        if is_needed && can_pay { 1 + (i64::from(lack) * 999 / i64::from(full)) as i32 } else { 0 }
    }

    fn has_buff_of(&self, effect: &Effect, slot: usize) -> bool {
        let buff = effect.resolved.buff.map(|kind| Buff::new(self.world.rules(), kind, 0));
        let own = self.field.units.status(slot).map_or(&[][..], |status| status.buffs());
        buff.is_some_and(|buff| own.iter().any(|it| it.is_like(buff)))
    }

    fn can_morph(&self, slot: usize, kind: UnitType) -> bool {
        self.field.units.kind(slot) != kind
            && self.field.rules_of(slot).can_become(self.world.rules().unit(kind))
    }

    fn is_in_a_fight(&self, slot: usize) -> bool {
        let has_foe = self.field.find_seen(slot, self.world.state.control.ai[slot].foe).is_some();
        has_foe || slot == self.caster && self.nearest_enemy().is_some()
    }

    /// Where the nearest enemy that fights stands, if one is near enough to matter.
    fn nearest_enemy(&self) -> Option<Pos> {
        let (units, here) = (self.field.units, self.field.units.positions[self.caster]);
        self.enemy.map(|it| units.positions[it]).filter(|it| it.is_within(DANGER_RANGE, here))
    }
}

/// Among enemies, heroes come first, then the strongest of those who fight.
fn importance(units: &Units, slot: usize) -> i32 {
    let stats = units.stats(slot);
    200 * i32::from(units.hero(slot).is_some())
        + i32::from(stats.automatic) * (stats.health / 8).clamp(1, 100)
}
