//! Applies effects, whether an ability, a trigger or a weapon sets them off.
//!
//! An effect can change almost anything, and the extension hears of each hit and trigger on the
//! spot. So unlike the other mechanics, this one holds the whole [`World`].

pub(crate) mod casting;
pub(crate) mod hits;
pub(crate) mod summoning;
pub(crate) mod targets;
pub(crate) mod triggers;

use tercio_core::{Fx, Pos};

use self::hits::Cause;
use super::{Blow, transforming, transport};
use crate::event::Event;
use crate::extension::{Extension, Listener};
use crate::rules::{BuffType, Effect, EffectKind, Goods, Rules, Subject, UnitType};
use crate::state::{Attacker, Buff, Source, State, Units, Work};
use crate::time::{NEVER, ticks};
use crate::world::World;

/// The world, and whoever is to hear what effects do to it.
pub(crate) struct Effects<'a> {
    /// The world's own rules, which can be read while it changes.
    pub rules: &'a Rules,
    pub world: &'a mut World,
    pub listener: Option<&'a mut dyn Listener>,
}

/// Who applies a list of effects, and to what.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// Who gets the credit, and whose allies and enemies count. For a status it is its giver.
    pub source: Source,
    /// The unit that has the ability or the status.
    pub caster: usize,
    pub target: Option<usize>,
    pub at: Pos,
    /// The type of the corpse that is being used.
    pub corpse: Option<UnitType>,
    /// In a trigger, the damage of the hit that set it off, or else 0. It is `None` in a cast.
    pub hit: Option<i32>,
}

impl Scope {
    /// A cast at a unit or a place.
    pub fn of_cast(units: &Units, caster: usize, target: Option<usize>, at: Pos) -> Self {
        let source = Source { unit: units.id(caster), owner: units.identity(caster).owner };
        Self { source, caster, target, at, corpse: None, hit: None }
    }

    /// The unit, if any, and the place that an effect acts on or around.
    pub fn centre(&self, units: &Units, effect: &Effect) -> (Option<usize>, Pos) {
        match effect.subject() {
            Subject::Target => (self.target, self.at),
            Subject::Caster => (Some(self.caster), units.positions[self.caster]),
        }
    }
}

impl Effects<'_> {
    /// Lends a world and its extension to `run`.
    pub fn on<E: Extension, R>(
        world: &mut World,
        extension: &mut E,
        run: impl FnOnce(&mut Effects<'_>) -> R,
    ) -> R {
        let rules = world.setup.rules.clone();
        let listener = E::HEARS_HITS.then_some(extension as &mut dyn Listener);
        run(&mut Effects { rules: &rules, world, listener })
    }

    /// Applies each effect in turn to each of its subjects.
    pub fn apply(&mut self, scope: &Scope, effects: &[Effect]) {
        for effect in effects {
            if self.world.is_cancelled() {
                return;
            }
            if effect.kind == EffectKind::Summon {
                summoning::summon(self, scope, effect);
                continue;
            }
            let (subjects, mut strength) = (targets::of(self.world, scope, effect), Fx::ONE);
            for pair in subjects.windows(2).filter(|_| effect.jumps > 0) {
                let units = &self.world.state.units;
                let (from, at) = (units.positions[pair[0]], units.positions[pair[1]]);
                let from = if units.stats(pair[0]).is_invisible() { at } else { from };
                self.world.scratch.events.push(Event::Jumped {
                    target: units.id(pair[1]),
                    from,
                    at,
                });
            }
            if effect.kind == EffectKind::Teleport {
                self.teleport(scope, effect, subjects);
                continue;
            }
            for subject in subjects {
                if self.is_lucky(scope.source, subject, effect.chance) {
                    self.affect(scope, effect, subject, strength);
                }
                strength *= Fx::ONE - effect.falloff;
            }
        }
    }

    /// Rolls a chance, unless there is none to roll.
    pub fn is_lucky(&mut self, source: Source, subject: usize, chance: Option<Fx>) -> bool {
        let state = &mut self.world.state;
        let victim = state.units.identity(subject).owner;
        chance.is_none_or(|chance| state.dice.combat(source.owner, victim).chance(chance))
    }

    fn affect(&mut self, scope: &Scope, effect: &Effect, slot: usize, strength: Fx) {
        let tick = self.world.state.tick;
        let until = (effect.seconds > Fx::ZERO).then(|| tick + ticks(effect.seconds).max(1));
        if let Some(buff) = effect.resolved.buff {
            let usual = if effect.kind == EffectKind::Status { NEVER } else { tick + 1 };
            return give_buff(self.world, scope.source, slot, buff, until.unwrap_or(usual));
        }
        let mut amount = || amount(self.world, scope, effect, slot, strength);
        match effect.kind {
            EffectKind::Damage => {
                let damage = amount();
                self.damage(scope, slot, damage);
            }
            EffectKind::Heal => {
                let health = amount();
                heal(self.world, scope.source, slot, health, effect.share_of_price);
            }
            EffectKind::Mana => {
                let mana = amount();
                change_mana(&mut self.world.state.units, slot, mana);
            }
            EffectKind::Grant => {
                let (amount, resource, state) = (amount(), effect.granted(), &mut self.world.state);
                let player = state.players.edit(state.units.identity(slot).owner);
                let lost = player.amount(resource).min(amount.min(0).unsigned_abs().into());
                player.collect(resource, amount.max(0) as u32);
                _ = player.pay(Goods::default().with(resource, lost as u32));
            }
            EffectKind::Stun => stun(self.world, slot, until.unwrap_or(tick + 1)),
            EffectKind::Dispel => {
                let team = self.world.state.players[scope.source.owner].team;
                dispel(self.world, team, slot, effect.status.as_ref().map(|it| it.id().into()));
            }
            EffectKind::Morph => {
                if let Some(kind) = &effect.unit {
                    transforming::morph(self.world, slot, kind.id(), until);
                }
            }
            EffectKind::Convert => {
                transforming::convert(self.world, slot, scope.source.owner, until)
            }
            EffectKind::Load => _ = transport::load(self.world, slot, scope.caster),
            EffectKind::Unload => _ = transport::unload(self.world, slot, scope.at),
            EffectKind::Modifier
            | EffectKind::Aura
            | EffectKind::Status
            | EffectKind::Summon
            | EffectKind::Teleport => {}
        }
    }

    fn teleport(&mut self, scope: &Scope, effect: &Effect, mut slots: Vec<usize>) {
        let (stays, place) = match effect.subject() {
            Subject::Caster => (scope.target, scope.at),
            Subject::Target => (Some(scope.caster), self.world.state.units.positions[scope.caster]),
        };
        slots.retain(|&it| self.is_lucky(scope.source, it, effect.chance) && stays != Some(it));
        for slot in transforming::teleport(self.world, slots, place) {
            let team = |slot| self.world.state.units.identity(slot).team;
            // Friends would walk straight back.
            if slot != scope.caster && team(slot) == team(scope.caster) {
                transforming::stop(self.world, slot);
            }
        }
    }

    /// How many whole times the effects of a unit's owner have lately reached their limit.
    pub fn overload(&self, slot: usize) -> u32 {
        let State { players, units, .. } = &self.world.state;
        players.overload(units, units.identity(slot).owner, Work::Effects)
    }

    /// Only a unit's own doing alarms its victim. A status would keep giving its giver away.
    fn damage(&mut self, scope: &Scope, victim: usize, damage: i32) {
        let (units, Source { unit: id, owner }) = (&self.world.state.units, scope.source);
        let (kind, from) = (units.kind(scope.caster), units.positions[scope.caster]);
        let alarm = (units.id(scope.caster) == id).then_some(Attacker { id, owner, kind, from });
        // What a trigger does to its own unit counts as the other party's doing.
        let provoker = scope
            .target
            .filter(|&it| scope.hit.is_some() && it != victim && units.id(victim) == id);
        let credit = Some(provoker.map_or(owner, |it| units.identity(it).owner));
        let blow = Blow { attacker: id.some(), alarm, credit, damage, critical: false };
        hits::deal(
            self,
            victim,
            blow,
            if scope.hit.is_some() { Cause::Trigger } else { Cause::Cast },
        );
    }
}

/// Rolls an effect's amount for one subject.
fn amount(world: &mut World, scope: &Scope, effect: &Effect, slot: usize, strength: Fx) -> i32 {
    let state = &mut world.state;
    let dice = state.dice.combat(scope.source.owner, state.units.identity(slot).owner);
    let shares = hits::scale(scope.hit.unwrap_or(0), effect.share_of_hit)
        .saturating_add(hits::scale(state.units.stats(slot).health, effect.share_of_health));
    hits::scale(
        dice.between(effect.amount.low, effect.amount.high).saturating_add(shares),
        strength,
    )
}

pub(crate) fn give_buff(
    world: &mut World,
    source: Source,
    slot: usize,
    kind: BuffType,
    until: u32,
) {
    let buff =
        Buff::new(world.rules(), kind, until).given(&world.setup, world.state.tick, source, false);
    world.stats().add_buff(slot, buff);
    // A unit's stats are worked out again from all of its buffs.
    let buffs = world.state.units.status(slot).map_or(0, |status| status.buffs().len());
    world.state.players.charge(&world.setup, source.owner, Work::Effects, buffs as u32);
}

/// What it costs to give a unit `amount` health, if all of its health costs `share` of its price.
/// Each total is rounded, so that many small repairs cost as much as one large one.
pub(crate) fn price_of_healing(
    rules: &Rules,
    units: &Units,
    slot: usize,
    amount: i32,
    share: Fx,
) -> Goods {
    let (health, full) = (units.health(slot), units.stats(slot).health);
    let total = |price: u32, health: i32| {
        (i128::from(price) * i128::from(share.to_bits()) * i128::from(health) / i128::from(full))
            >> 16
    };
    let healed = health.saturating_add(amount).min(full).max(health);
    rules.unit(units.kind(slot)).price().map(|price| {
        if price == 0 { 0 } else { (total(price, healed) - total(price, health)) as u32 }
    })
}

fn heal(world: &mut World, source: Source, slot: usize, amount: i32, share_of_price: Fx) {
    let World { setup, state, scratch, .. } = world;
    let (before, units) = (state.units.health(slot), &mut state.units);
    let price = price_of_healing(&setup.rules, units, slot, amount, share_of_price);
    if before > 0 && state.players.edit(source.owner).pay(price).is_ok() {
        units.heal(slot, amount);
        let (target, at, amount) =
            (units.id(slot), units.positions[slot], units.health(slot) - before);
        scratch.events.extend((amount > 0).then_some(Event::Healed { target, at, amount }));
    }
}

pub(crate) fn change_mana(units: &mut Units, slot: usize, change: i32) {
    let full = units.stats(slot).mana;
    if full > 0 {
        let status = units.status_mut(slot);
        status.mana = status.mana.saturating_add(change).clamp(0, full);
    }
}

pub(crate) fn stun(world: &mut World, slot: usize, until: u32) {
    let status = world.state.units.status_mut(slot);
    (status.stunned_until, status.channel) = (status.stunned_until.max(until), None);
    world.state.control.interrupt(slot, world.state.tick);
}

/// Whether a dispel by `team` ends one of a unit's buffs. With `only`, it ends just that status.
/// Otherwise it ends what enemies have put on a friend, and what friends have put on an enemy.
pub(crate) fn is_dispelled(
    world: &World,
    team: u8,
    slot: usize,
    only: Option<BuffType>,
    buff: &Buff,
) -> bool {
    let (rules, bearers) = (world.rules(), world.state.units.identity(slot).team);
    let is_from_friend =
        buff.source.is_some_and(|it| world.state.players[it.owner].team == bearers);
    let resists = buff.rules(rules).is_some_and(|it| it.status.resists_dispel);
    match only {
        Some(_) => buff.kind(rules) == only,
        None => is_from_friend != (team == bearers) && !buff.is_renewed && !resists,
    }
}

pub(crate) fn dispel(world: &mut World, team: u8, slot: usize, only: Option<BuffType>) {
    let Some(status) = world.state.units.status(slot) else { return };
    let ended: Vec<Buff> = status
        .buffs()
        .iter()
        .copied()
        .filter(|it| is_dispelled(world, team, slot, only, it))
        .collect();
    let tick = world.state.tick;
    if status.stunned_until > tick
        && only.is_none()
        && team == world.state.units.identity(slot).team
    {
        world.state.units.status_mut(slot).stunned_until = tick.max(1);
        world.state.control.wake(slot, tick);
    }
    world.stats().remove_buffs(slot, |buff| ended.iter().any(|it| it.is_like(*buff)));
}
