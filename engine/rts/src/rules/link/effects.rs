//! Checks and links effects, and makes a buff of each that lasts.

use tercio_core::Fx;

use super::Linker;
use super::checks::{At, Checked};
use crate::rules::effects::Resolved;
use crate::rules::limits::{MAX_AMOUNT, MAX_COUNT, MAX_RANGE, MAX_STEPS};
use crate::rules::{
    Aim, BuffOrigin, BuffRules, BuffType, Effect, EffectKind, Filter, StatusRules, Subject,
    Trigger, TriggerRules,
};

/// Where an effect stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Ability(Aim),
    Trigger(Trigger),
}

impl Context {
    /// Whether the effect's target is something else than the caster itself.
    fn has_target(self) -> bool {
        match self {
            Self::Ability(aim) => !matches!(aim, Aim::Passive | Aim::Caster),
            Self::Trigger(on) => on.has_other_party(),
        }
    }
}

pub(super) struct EffectLinker<'a> {
    pub linker: &'a Linker,
    pub buffs: Vec<BuffRules>,
}

impl EffectLinker<'_> {
    /// Links the key `effects`. `outer` is the filter of their ability or trigger.
    pub fn link_all(
        &mut self,
        at: At<'_>,
        context: Context,
        outer: Filter,
        origin: &dyn Fn(u8) -> BuffOrigin,
        effects: &mut [Effect],
    ) -> Checked {
        at.demand("effects", effects.len() <= MAX_STEPS, "a rank has at most 100 effects")?;
        for (index, effect) in (0..).zip(effects) {
            let path = at.key(&format!("effects[{index}]"));
            let at = At(&path);
            check_numbers(at, effect)?;
            check_place(at, context, effect)?;
            check_needed_keys(at, context, effect)?;
            check_spare_keys(at, context, effect)?;
            let filter = self.link_mentions(at, outer, effect)?;
            let buff = self.buff_of(effect, origin(index));
            let is_harmful = self.is_harmful(context, effect, buff);
            effect.resolved = Resolved { filter, is_harmful, buff };
        }
        Ok(())
    }

    fn link_mentions(
        &self,
        at: At<'_>,
        outer: Filter,
        effect: &mut Effect,
    ) -> Result<Filter, crate::document::Fault> {
        let linker = self.linker;
        match effect.kind {
            EffectKind::Summon => linker.units_of(at, "unit", false, effect.unit.as_mut_slice())?,
            _ => linker.units.link(at, "unit", &mut effect.unit)?,
        }
        linker.statuses.link(at, "status", &mut effect.status)?;
        linker.resources.link(at, "resource", &mut effect.resource)?;
        let outer = if effect.subject() == Subject::Target { outer } else { Filter::default() };
        linker.filter(at, outer, &mut effect.tags, &mut effect.except)
    }

    /// The buff that an effect leaves: the status that it names, or a new one of its own keys.
    fn buff_of(&mut self, effect: &Effect, origin: BuffOrigin) -> Option<BuffType> {
        let status = match (effect.kind, &effect.status) {
            (EffectKind::Status | EffectKind::Aura, Some(status)) => return Some(status.id.into()),
            (EffectKind::Modifier | EffectKind::Aura, _) => StatusRules {
                add: effect.add.clone(),
                percent: effect.percent.clone(),
                flags: effect.flags.clone(),
                ends_on: effect.ends_on.clone(),
                ..StatusRules::default()
            },
            _ if effect.is_over_time() => StatusRules {
                triggers: vec![pulse_of(effect)],
                ends_on: effect.ends_on.clone(),
                ..StatusRules::default()
            },
            _ => return None,
        };
        self.buffs.push(BuffRules { status, origin });
        Some(BuffType(self.buffs.len() as u32 - 1))
    }

    /// What is neither all good nor all bad for a unit counts as harm if it is aimed at enemies.
    fn is_harmful(&self, context: Context, effect: &Effect, buff: Option<BuffType>) -> bool {
        use EffectKind::*;
        let is_at_enemy = effect.subject() == Subject::Target
            && matches!(context, Context::Ability(Aim::Enemy) | Context::Trigger(_))
            && context.has_target();
        match (effect.kind, buff) {
            (Damage | Stun | Convert, _) => true,
            (Heal | Summon | Load | Unload, _) => false,
            (Mana | Grant, _) => effect.amount.low < 0,
            (_, Some(buff)) => {
                let harms = || self.buffs[buff.0 as usize].status.harms();
                let (is_bad, is_good) = (harms().any(|it| it), harms().any(|it| !it));
                if is_bad == is_good { is_at_enemy } else { is_bad }
            }
            (_, None) => is_at_enemy,
        }
    }
}

/// The timer that deals an effect's amount to the unit on which the effect lasts.
fn pulse_of(effect: &Effect) -> TriggerRules {
    let once = Effect {
        seconds: Fx::ZERO,
        radius: Fx::ZERO,
        jumps: 0,
        chance: None,
        whom: None,
        affects: None,
        tags: Vec::new(),
        except: Vec::new(),
        resolved: Resolved::default(),
        ..effect.clone()
    };
    TriggerRules {
        on: Trigger::Every,
        every: if effect.every > Fx::ZERO { effect.every } else { Fx::ONE }.min(effect.seconds),
        chance: None,
        affects: None,
        tags: Vec::new(),
        except: Vec::new(),
        effects: vec![once],
        filter: Filter::EVERYTHING,
    }
}

pub(super) fn check_endings(at: At<'_>, ends_on: &[Trigger]) -> Checked {
    let is_event = |it: &Trigger| !matches!(it, Trigger::Every | Trigger::End | Trigger::Death);
    let cause = "`every`, `end` and `death` cannot end a status; give it `seconds`";
    at.demand("ends_on", ends_on.iter().all(is_event), cause)
}

fn check_numbers(at: At<'_>, effect: &Effect) -> Checked {
    let (amount, most) = (effect.amount, MAX_AMOUNT);
    match effect.kind {
        EffectKind::Summon => at.roll("amount", amount, MAX_COUNT)?,
        EffectKind::Mana | EffectKind::Grant => {
            at.range(-most, most, &[("amount", amount.low), ("amount", amount.high)])?;
            at.demand("amount", amount.low <= amount.high, "the lower number comes first")?;
        }
        _ => at.roll("amount", amount, most)?,
    }
    at.range(Fx::ZERO, MAX_RANGE, &[("radius", effect.radius), ("jump_range", effect.jump_range)])?;
    at.range(0, MAX_STEPS as u16, &[("jumps", effect.jumps)])?;
    at.not_negative(&[("seconds", effect.seconds), ("every", effect.every)])?;
    let factors =
        [("share_of_hit", effect.share_of_hit), ("share_of_price", effect.share_of_price)];
    at.range(Fx::ZERO, Fx::from_int(4), &factors)?;
    at.shares(&[
        ("share_of_health", effect.share_of_health),
        ("falloff", effect.falloff),
        ("chance", effect.chance.unwrap_or_default()),
    ])?;
    check_endings(at, &effect.ends_on)
}

/// Whether an effect of this kind, with these targets, can stand where it does.
fn check_place(at: At<'_>, context: Context, effect: &Effect) -> Checked {
    use EffectKind::{Aura, Modifier, Status, Summon, Teleport};
    let (kind, spreads) = (effect.kind, effect.radius > Fx::ZERO);
    if context == Context::Ability(Aim::Passive) {
        let cause =
            "a passive ability has only modifiers, statuses and auras; put this in `triggers`";
        at.demand("do", matches!(kind, Modifier | Status | Aura), cause)?;
        at.demand("radius", spreads || kind != Aura, "an aura needs a `radius`")?;
        let cause = "a passive modifier with a radius is an `aura`";
        return at.demand("radius", !spreads || kind == Aura, cause);
    }
    at.demand("do", kind != Aura, "an aura needs an ability with `target = \"passive\"`")?;
    let cause = "a teleport needs a target that is not the caster";
    at.demand("do", kind != Teleport || context.has_target(), cause)?;
    let is_at_place = matches!(context, Context::Ability(Aim::Point | Aim::Corpse))
        && effect.subject() == Subject::Target;
    let cause = "an effect at a point needs a `radius`, or `whom = \"caster\"`";
    at.demand("radius", spreads || !is_at_place || kind == Summon, cause)
}

fn check_needed_keys(at: At<'_>, context: Context, effect: &Effect) -> Checked {
    use EffectKind::*;
    let kind = effect.kind;
    let has_amount = [effect.amount.low, effect.amount.high] != [0; 2]
        || effect.share_of_hit.max(effect.share_of_health) > Fx::ZERO;
    let is_counted = matches!(kind, Damage | Heal | Summon | Mana | Grant);
    let cause = "damage, heal, mana, grant and summon need an `amount`, and only they";
    at.demand("amount", is_counted == has_amount, cause)?;
    let is_timed = matches!(kind, Stun | Modifier) && context != Context::Ability(Aim::Passive);
    let cause = "a stun or modifier needs `seconds`";
    at.demand("seconds", !is_timed || effect.seconds > Fx::ZERO, cause)?;
    let changes = !(effect.add.is_empty() && effect.percent.is_empty() && effect.flags.is_empty());
    let is_spelt_out = kind == Modifier || kind == Aura && effect.status.is_none();
    let cause =
        "modifiers and auras without a `status` need `add`, `percent` or `flags`, and only they";
    at.demand("add", changes == is_spelt_out, cause)?;
    let raises = kind == Summon && context == Context::Ability(Aim::Corpse);
    let cause = "a summon or morph needs a `unit`, and only they";
    at.demand("unit", effect.unit.is_some() == matches!(kind, Summon | Morph) || raises, cause)?;
    at.demand("status", kind != Status || effect.status.is_some(), "name the `status` to give")?;
    let cause = "`jumps` and `jump_range` need each other";
    at.demand("jump_range", (effect.jumps > 0) == (effect.jump_range > Fx::ZERO), cause)
}

/// Refuses each key that would do nothing here.
fn check_spare_keys(at: At<'_>, context: Context, effect: &Effect) -> Checked {
    use EffectKind::*;
    use Trigger::{Hit, Hurt, Struck};
    let (kind, spreads, lasts) = (effect.kind, effect.radius > Fx::ZERO, effect.is_over_time());
    let is_passive = context == Context::Ability(Aim::Passive);
    let has_hit =
        matches!(context, Context::Trigger(Hit | Struck | Hurt)) && !lasts && kind != Summon;
    let has_subjects = kind != Summon && (spreads || !is_passive);
    let is_instant = matches!(kind, Dispel | Teleport | Load | Unload | Grant);
    let can_jump = has_subjects && !spreads;
    let is_dealt = matches!(kind, Damage | Heal | Mana);
    let is_given = |value: Fx| value > Fx::ZERO;
    let keys = [
        ("seconds", is_given(effect.seconds), !is_instant, "an effect that can last"),
        ("every", is_given(effect.every), lasts, "damage, heal or mana with `seconds`"),
        (
            "share_of_hit",
            is_given(effect.share_of_hit),
            has_hit,
            "a trigger on a hit, and no `seconds`",
        ),
        ("share_of_health", is_given(effect.share_of_health), is_dealt, "damage, heal or mana"),
        ("share_of_price", is_given(effect.share_of_price), kind == Heal, "`do = \"heal\"`"),
        ("chance", effect.chance.is_some(), !is_passive, "a cast or a trigger"),
        ("whom", effect.whom.is_some(), !is_passive, "a cast or a trigger"),
        ("tags", !effect.tags.is_empty(), has_subjects, "an effect that acts on others"),
        ("except", !effect.except.is_empty(), has_subjects, "an effect that acts on others"),
        ("count", effect.count > 0, spreads && has_subjects, "a `radius`"),
        ("jumps", effect.jumps > 0, can_jump, "one target, and no `radius`"),
        (
            "falloff",
            is_given(effect.falloff),
            effect.jumps > 0 && is_dealt && !lasts,
            "`jumps` and an amount that is dealt once",
        ),
        (
            "ends_on",
            !effect.ends_on.is_empty(),
            !is_passive && (kind == Modifier || lasts),
            "a timed modifier, or damage, heal or mana with `seconds`",
        ),
        (
            "status",
            effect.status.is_some(),
            matches!(kind, Status | Aura | Dispel),
            "a status, an aura or a dispel",
        ),
        ("resource", effect.resource.is_some(), kind == Grant, "`do = \"grant\"`"),
    ];
    keys.into_iter().try_for_each(|(key, is_given, is_used, need)| {
        super::checks::demand(is_used || !is_given, &at.key(key), || {
            format!("it does nothing here, because it needs {need}")
        })
    })
}
