//! What sets one unit apart from others of its type: mana, cooldowns, buffs and stuns.

use serde::{Deserialize, Serialize};

use crate::rules::limits::MAX_AMOUNT;
use crate::rules::{AbilityType, Effect, Rules, Stats};

/// Heroes and casters always have a status. Other units have one while something acts on them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Status {
    pub mana: i32,
    /// The tick at which a stun ends, or 0 if there is none.
    pub stunned_until: u32,
    /// The tick at which a summoned unit vanishes.
    pub expires_at: Option<u32>,
    /// The abilities that have been used, and the tick at which each is ready again.
    pub cooldowns: Vec<(AbilityType, u32)>,
    pub(super) buffs: Vec<Buff>,
    /// Derived by [`super::stats`].
    #[serde(skip)]
    pub(super) stats: Stats,
}

impl Status {
    /// A status for a unit that is about to be inserted.
    pub fn with_buffs(buffs: Vec<Buff>) -> Self {
        Self { buffs, ..Self::default() }
    }

    pub fn buffs(&self) -> &[Buff] {
        &self.buffs
    }

    #[inline]
    pub fn is_stunned(&self, tick: u32) -> bool {
        self.stunned_until > tick
    }

    /// The tick at which an ability has cooled down.
    pub fn ready_at(&self, ability: AbilityType) -> u32 {
        self.cooldowns.iter().find(|(it, _)| *it == ability).map_or(0, |&(_, ready_at)| ready_at)
    }

    pub fn start_cooldown(&mut self, ability: AbilityType, ready_at: u32) {
        self.cooldowns.retain(|(it, _)| *it != ability);
        self.cooldowns.push((ability, ready_at));
    }

    /// Whether the time of a buff, a stun or the unit itself is up.
    pub fn has_expired_part(&self, tick: u32) -> bool {
        self.buffs.iter().any(|buff| buff.until <= tick)
            || self.has_vanished(tick)
            || (1..=tick).contains(&self.stunned_until)
    }

    pub(super) fn has_vanished(&self, tick: u32) -> bool {
        self.expires_at.is_some_and(|at| at <= tick)
    }

    pub(super) fn clear_expired(&mut self, tick: u32) {
        self.buffs.retain(|buff| buff.until > tick);
        if !self.is_stunned(tick) {
            self.stunned_until = 0;
        }
    }

    /// Whether nothing acts on the unit any more.
    pub(super) fn is_inert(&self) -> bool {
        self.stunned_until == 0 && self.expires_at.is_none() && self.buffs.is_empty()
    }

    /// Whether a status that was decoded or received fits the rules.
    pub fn is_valid(&self, rules: &Rules) -> bool {
        (0..=MAX_AMOUNT).contains(&self.mana) && self.buffs.iter().all(|buff| buff.is_valid(rules))
    }
}

/// A modifier or an aura that acts on a unit for a time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Buff {
    pub ability: AbilityType,
    /// Counted from 0.
    pub rank: u8,
    /// The index of the effect among those of the rank.
    pub effect: u8,
    pub until: u32,
}

impl Buff {
    pub fn effect(self, rules: &Rules) -> &Effect {
        &self.effects_of_rank(rules)[usize::from(self.effect)]
    }

    fn is_valid(self, rules: &Rules) -> bool {
        rules.has_rank(self.ability, self.rank.into())
            && usize::from(self.effect) < self.effects_of_rank(rules).len()
    }

    fn effects_of_rank(self, rules: &Rules) -> &[Effect] {
        &rules.ability(self.ability).ranks[usize::from(self.rank)].effects
    }
}
