//! Checks and links abilities, statuses and their triggers.

use tercio_core::Fx;

use super::Linker;
use super::checks::{At, Checked};
use super::effects::{Context, EffectLinker};
use crate::document::Fault;
use crate::rules::limits::{MAX_AMOUNT, MAX_CAST_RANGE, MAX_STEPS};
use crate::rules::names::Named;
use crate::rules::{
    AbilityRules, AbilityType, Affects, Aim, BuffOrigin, BuffRules, Filter, RankRules, StatusRules,
    StatusType, Subject, Trigger, TriggerRules,
};

/// Returns every buff: the statuses, and then those that effects spell out.
pub(super) fn link_all(
    linker: &Linker,
    abilities: &mut Named<AbilityRules>,
    statuses: &mut Named<StatusRules>,
) -> Result<Vec<BuffRules>, Fault> {
    let named = (0..).zip(&statuses.items).map(|(id, status)| BuffRules {
        status: status.clone(),
        origin: BuffOrigin::Named(StatusType(id)),
    });
    let mut effects = EffectLinker { linker, buffs: named.collect() };
    for (index, (path, status)) in statuses.with_paths("status").enumerate() {
        let at = At(&path);
        at.labels(&status.name, &status.description, &status.extends)?;
        super::effects::check_endings(at, &status.ends_on)?;
        link_triggers(&mut effects, at, None, &mut status.triggers)?;
        effects.buffs[index].status = status.clone();
    }
    for (id, (path, ability)) in (0..).zip(abilities.with_paths("ability")) {
        link_ability(&mut effects, At(&path), AbilityType(id), ability)?;
    }
    Ok(effects.buffs)
}

fn link_ability(
    effects: &mut EffectLinker<'_>,
    at: At<'_>,
    id: AbilityType,
    ability: &mut AbilityRules,
) -> Checked {
    at.labels(&ability.name, &ability.description, &ability.extends)?;
    let (aim, count) = (ability.target, ability.ranks.len());
    at.demand("rank", (1..=MAX_STEPS).contains(&count), "an ability has 1 to 100 ranks")?;
    if matches!(aim, Aim::Passive | Aim::Caster) {
        let filters = [("tags", !ability.tags.is_empty()), ("except", !ability.except.is_empty())];
        at.forbid(&filters, "this ability has no target; give the key to an effect or a trigger")?;
    }
    let filter =
        effects.linker.filter(at, Filter::default(), &mut ability.tags, &mut ability.except)?;
    ability.filter = filter;
    for (index, rank) in ability.ranks.iter_mut().enumerate() {
        let path = at.key(&format!("rank[{index}]"));
        let at = At(&path);
        link_costs(effects.linker, at, rank)?;
        check_timing(at, aim, rank)?;
        let origin = |effect| BuffOrigin::Rank { ability: id, rank: index as u8, effect };
        let filter = if aim == Aim::Corpse { Filter::default() } else { filter };
        effects.link_all(at, Context::Ability(aim), filter, &origin, &mut rank.effects)?;
        link_triggers(effects, at, Some(id), &mut rank.triggers)?;
    }
    Ok(())
}

fn link_costs(linker: &Linker, at: At<'_>, rank: &mut RankRules) -> Checked {
    at.range(0, MAX_AMOUNT, &[("mana", rank.mana)])?;
    at.range(Fx::ZERO, MAX_CAST_RANGE, &[("range", rank.range)])?;
    at.range(0, MAX_STEPS as u16, &[("corpses", rank.corpses)])?;
    linker.amounts(at, "cost", &mut rank.cost)?;
    linker.units.link(at, "requires", &mut rank.requires)?;
    linker.research.link(at, "requires_research", &mut rank.requires_research)
}

fn check_timing(at: At<'_>, aim: Aim, rank: &RankRules) -> Checked {
    let times = [("cast_time", rank.cast_time), ("channel", rank.channel), ("every", rank.every)];
    at.not_negative(&[("cooldown", rank.cooldown)])?;
    at.not_negative(&times)?;
    if aim == Aim::Passive {
        let given = times.map(|(key, time)| (key, time > Fx::ZERO));
        at.forbid(&given, "a passive ability is never cast; give it `triggers`")?;
    } else {
        let cause =
            "only a passive ability has triggers; put them in a `[status.NAME]` that it gives";
        at.demand("triggers", rank.triggers.is_empty(), cause)?;
    }
    let has_pulses = rank.every == Fx::ZERO || rank.every <= rank.channel;
    at.demand("every", has_pulses, "it needs a `channel` that is at least as long")?;
    let cause = "it needs an ability with `target = \"corpse\"`";
    at.demand("corpses", rank.corpses == 0 || aim == Aim::Corpse, cause)
}

fn link_triggers(
    effects: &mut EffectLinker<'_>,
    at: At<'_>,
    ability: Option<AbilityType>,
    triggers: &mut [TriggerRules],
) -> Checked {
    at.demand("triggers", triggers.len() <= MAX_STEPS, "there are more than 100")?;
    for (index, trigger) in triggers.iter_mut().enumerate() {
        let path = at.key(&format!("triggers[{index}]"));
        let (at, on) = (At(&path), trigger.on);
        at.not_negative(&[("every", trigger.every)])?;
        at.shares(&[("chance", trigger.chance.unwrap_or_default())])?;
        let is_timer = on == Trigger::Every;
        at.demand("every", is_timer || trigger.every == Fx::ZERO, "it needs `on = \"every\"`")?;
        at.demand("on", on != Trigger::End || ability.is_none(), "only a status ends")?;
        at.demand("effects", !trigger.effects.is_empty(), "a trigger needs an effect")?;
        if !on.has_other_party() {
            let given = [
                ("tags", !trigger.tags.is_empty()),
                ("except", !trigger.except.is_empty()),
                ("affects", trigger.affects.is_some()),
            ];
            at.forbid(&given, "this trigger has no other party; give the key to an effect")?;
        }
        let (tags, except) = (&mut trigger.tags, &mut trigger.except);
        trigger.filter = effects.linker.filter(at, Filter::default(), tags, except)?;
        let (context, origin) = (Context::Trigger(on), |_| BuffOrigin::Trigger(ability));
        effects.link_all(at, context, trigger.filter, &origin, &mut trigger.effects)?;
        // Nobody means to do an enemy a favour, so life steal heals the one who steals.
        if on.has_other_party() && trigger.affects.is_none_or(|it| it == Affects::Enemies) {
            for favour in trigger.effects.iter_mut().filter(|it| it.is_favour()) {
                if *favour.whom.get_or_insert(Subject::Caster) == Subject::Caster {
                    favour.resolved.filter =
                        Filter::default().narrowed(&favour.tags, &favour.except);
                }
            }
        }
    }
    Ok(())
}
