//! Sets off the triggers of a unit's passive abilities and statuses.

use super::{Effects, Scope, casting};
use crate::extension::Triggered;
use crate::mechanics::Spell;
use crate::rules::{
    AbilityType, Affects, BuffOrigin, BuffRules, Rules, StatusType, Trigger, TriggerRules,
};
use crate::state::{Buff, Source, Units, Work, stats};
use crate::time::period;

/// Looking through this many of a unit's triggers for timers that are due counts as 1.
const TRIGGERS_PER_WORK: u32 = 8;

/// A trigger that a unit has, and where it has it from.
#[derive(Clone, Copy)]
struct Armed<'a> {
    trigger: &'a TriggerRules,
    /// The passive ability that pays when it acts.
    payer: Option<Spell<'a>>,
    buff: Option<Buff>,
    ability: Option<AbilityType>,
    status: Option<StatusType>,
}

/// Tells the extension and the unit's own triggers that something has happened to it. `other` is
/// the other party, and `hit` the damage that was dealt.
#[inline(always)]
pub(crate) fn fire(
    effects: &mut Effects<'_>,
    slot: usize,
    on: Trigger,
    other: Option<usize>,
    hit: i32,
) {
    if effects.listener.is_some() || effects.world.state.units.identity(slot).has_status {
        announce(effects, slot, on, other, None, None);
        respond(effects, slot, on, other, hit);
    }
}

/// The same for a cast of an ability.
pub(crate) fn fire_cast(effects: &mut Effects<'_>, on: Trigger, spell: Spell<'_>, scope: &Scope) {
    announce(effects, scope.caster, on, scope.target, Some(spell.id), None);
    respond(effects, scope.caster, on, None, 0);
}

/// Sets off a unit's timers that are due, and then what its statuses do as they run out.
pub(crate) fn fire_timers(effects: &mut Effects<'_>, slot: usize) {
    // Each timer asks after its own source's limit. This one only bounds the cost of looking.
    if effects.overload(slot) > 2 {
        return;
    }
    let (units, tick) = (&effects.world.state.units, effects.world.state.tick);
    let appeared = units.status(slot).map_or(0, |status| status.since);
    let is_due = |it: &Armed<'_>| {
        let (since, until) = it.buff.map_or((appeared, u32::MAX), |buff| (buff.since, buff.until));
        match it.trigger.on {
            Trigger::Every => {
                tick > since && (tick - since).is_multiple_of(period(it.trigger.every))
            }
            on => on == Trigger::End && until <= tick,
        }
    };
    let (owner, mut looked) = (units.identity(slot).owner, 0);
    let all = armed(effects.rules, units, slot).inspect(|_| looked += 1);
    let mut due: Vec<_> = all.filter(is_due).collect();
    if looked >= TRIGGERS_PER_WORK {
        effects.world.state.players.charge(
            &effects.world.setup,
            owner,
            Work::Effects,
            looked / TRIGGERS_PER_WORK,
        );
    }
    due.sort_by_key(|it| it.trigger.on == Trigger::End);
    for armed in due {
        announce(effects, slot, armed.trigger.on, None, armed.ability, armed.status);
        run(effects, slot, armed, None, 0);
    }
}

/// Ends the buffs that `on` ends.
pub(crate) fn end_buffs(effects: &mut Effects<'_>, slot: usize, on: Trigger) {
    let ends =
        |buff: &Buff| buff.rules(effects.rules).is_some_and(|it| it.status.ends_on.contains(&on));
    effects.world.stats().remove_buffs(slot, ends);
}

#[inline]
fn announce(
    effects: &mut Effects<'_>,
    slot: usize,
    trigger: Trigger,
    other: Option<usize>,
    ability: Option<AbilityType>,
    status: Option<StatusType>,
) {
    if let Some(listener) = &mut effects.listener {
        let units = &effects.world.state.units;
        let (unit, other) = (units.id(slot), other.map(|it| units.id(it)));
        listener.on_trigger(effects.world, &Triggered { trigger, unit, other, ability, status });
    }
}

fn respond(effects: &mut Effects<'_>, slot: usize, on: Trigger, other: Option<usize>, hit: i32) {
    let units = &effects.world.state.units;
    if units.status(slot).is_some_and(|status| status.stats().triggers.has(on)) {
        // Buffs end first, so that one which a trigger gives now lasts until the next time.
        let due: Vec<_> =
            armed(effects.rules, units, slot).filter(|it| it.trigger.on == on).collect();
        end_buffs(effects, slot, on);
        due.into_iter().for_each(|armed| run(effects, slot, armed, other, hit));
    }
}

/// Every trigger that a unit has now.
fn armed<'a: 'b, 'b>(
    rules: &'a Rules,
    units: &'b Units,
    slot: usize,
) -> impl Iterator<Item = Armed<'a>> + 'b {
    let of_buff = |rules: &'a BuffRules, buff| {
        let (ability, status) = match rules.origin {
            BuffOrigin::Named(status) => (None, Some(status)),
            BuffOrigin::Rank { ability, .. } => (Some(ability), None),
            BuffOrigin::Trigger(ability) => (ability, None),
        };
        let triggers = rules.status.triggers.iter();
        triggers.map(move |trigger| Armed { trigger, payer: None, buff, ability, status })
    };
    let passives =
        stats::passives(rules, units, slot).map(|(id, rank)| Spell::new(rules, id, rank));
    let of_passives =
        passives.filter(move |it| it.is_in_force(rules, units, slot)).flat_map(move |spell| {
            let (payer, ability) = (Some(spell), Some(spell.id));
            let own = spell.rank.triggers.iter();
            let own =
                own.map(move |trigger| Armed { trigger, payer, buff: None, ability, status: None });
            own.chain(spell.permanent_buffs(rules).flat_map(move |it| of_buff(it, None)))
        });
    let buffs = units.status(slot).into_iter().flat_map(|status| status.buffs());
    let timed = buffs.filter_map(move |&buff| Some(of_buff(buff.rules(rules)?, Some(buff))));
    of_passives.chain(timed.flatten())
}

fn run(effects: &mut Effects<'_>, slot: usize, armed: Armed<'_>, other: Option<usize>, hit: i32) {
    let (Armed { trigger, payer, buff, .. }, world) = (armed, &*effects.world);
    let (units, field) = (&world.state.units, world.field());
    let target = if trigger.on.has_other_party() { other } else { Some(slot) };
    let counts = |other: usize| {
        let is_ally = units.identity(other).team == units.identity(slot).team;
        trigger.affects.unwrap_or(Affects::Enemies).admits(is_ally)
            && trigger.filter.admits(units.tags(effects.rules, other))
    };
    let is_meant = !trigger.on.has_other_party() || other.is_none_or(counts);
    let is_ready = payer.is_none_or(|it| it.check_ready(field, &world.state.players, slot).is_ok());
    let own = Scope::of_cast(units, slot, target, units.positions[target.unwrap_or(slot)]);
    let source: Source = buff.and_then(|buff| buff.source).unwrap_or(own.source);
    let is_there = units.identity(slot).is_active() || trigger.on == Trigger::Death;
    // What happens only once gets twice the limit, as an ordered cast does.
    let leeway = u32::from(matches!(trigger.on, Trigger::Death | Trigger::End));
    if is_meant
        && is_ready
        && is_there
        && effects.world.state.players.overload(units, source.owner, Work::Effects) <= leeway
        && effects.is_lucky(source, target.unwrap_or(slot), trigger.chance)
    {
        payer.into_iter().for_each(|spell| casting::pay(effects.world, slot, spell));
        effects.apply(&Scope { source, hit: Some(hit), ..own }, &trigger.effects);
    }
}
