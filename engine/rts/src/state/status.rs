//! What sets one unit apart from others of its type: mana, cooldowns, buffs and the like.

use serde::{Deserialize, Serialize};

use crate::ids::UnitId;
use crate::rules::limits::{MAX_AMOUNT, MAX_CAPACITY};
use crate::rules::{
    AbilityType, Autocast, BuffOrigin, BuffRules, BuffType, Flag, Rules, Stats, UnitType,
};
use crate::setup::MatchSetup;

/// Heroes, casters and the like always have a status. Other units have one while something acts on
/// them.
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
    /// The abilities whose autocast is not as it started.
    pub toggled: Vec<AbilityType>,
    /// What it last began to channel, unless that was broken off by force.
    pub channel: Option<Channel>,
    pub reversion: Option<Reversion>,
    /// The type whose supply, limit and rewards it has, if it is morphed for a time or is a hero.
    pub(super) counts_as: Option<UnitType>,
    /// The mana that it had before it took a form with none.
    pub kept_mana: Option<i32>,
    /// The tick from which the timers of its passive abilities count.
    pub since: u32,
    /// The owner to which it goes back, and the tick at which it does.
    pub returns: Option<(u8, u32)>,
    pub(super) carrier: Option<UnitId>,
    pub(super) passengers: Vec<UnitId>,
    /// While it is invisible, the bits of the teams that detect it.
    pub detected_by: u32,
    /// Derived by [`super::stats`], as the next field is.
    #[serde(skip)]
    pub(super) stats: Stats,
    /// Its stats with each weapon, if its type has several.
    #[serde(skip)]
    pub(super) by_weapon: Vec<Stats>,
}

/// An ability that a unit channels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Channel {
    pub ability: AbilityType,
    pub until: u32,
}

/// The type that a morphed unit turns back into.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Reversion {
    pub kind: UnitType,
    pub at: u32,
}

impl Status {
    /// A status for a unit that is about to be inserted.
    pub fn new(
        buffs: Vec<Buff>,
        counts_as: Option<UnitType>,
        carrier: Option<UnitId>,
        passengers: Vec<UnitId>,
    ) -> Self {
        Self { buffs, counts_as, carrier, passengers, ..Self::default() }
    }

    pub fn counts_as(&self) -> Option<UnitType> {
        self.counts_as
    }

    pub fn buffs(&self) -> &[Buff] {
        &self.buffs
    }

    pub fn carrier(&self) -> Option<UnitId> {
        self.carrier
    }

    pub fn passengers(&self) -> &[UnitId] {
        &self.passengers
    }

    #[inline]
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    #[inline]
    pub fn is_stunned(&self, tick: u32) -> bool {
        self.stunned_until > tick || self.stats.has(Flag::Stunned)
    }

    /// The tick at which an ability has cooled down.
    pub fn ready_at(&self, ability: AbilityType) -> u32 {
        self.cooldowns.iter().find(|(it, _)| *it == ability).map_or(0, |&(_, ready_at)| ready_at)
    }

    pub fn start_cooldown(&mut self, ability: AbilityType, ready_at: u32) {
        self.cooldowns.retain(|(it, _)| *it != ability);
        self.cooldowns.push((ability, ready_at));
    }

    /// Whether the unit uses an ability by itself, if that has a switch.
    pub fn autocast(&self, rules: &Rules, ability: AbilityType) -> Option<bool> {
        Some((rules.ability(ability).autocast? == Autocast::On) != self.toggled.contains(&ability))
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
        if self.stunned_until <= tick {
            self.stunned_until = 0;
        }
    }

    /// Whether nothing acts on the unit any more.
    pub(super) fn is_inert(&self) -> bool {
        let has_timer =
            self.expires_at.is_some() || self.reversion.is_some() || self.returns.is_some();
        self.stunned_until == 0
            && !has_timer
            && (self.counts_as, self.kept_mana) == (None, None)
            && self.carrier.is_none()
            && self.buffs.is_empty()
            && self.passengers.is_empty()
    }

    /// Whether a status that was decoded or received fits the match.
    pub fn is_valid(&self, setup: &MatchSetup) -> bool {
        let is_mana = |mana| (0..=MAX_AMOUNT).contains(&mana);
        is_mana(self.mana)
            && self.buffs.iter().all(|buff| buff.is_valid(setup))
            && self.kept_mana.is_none_or(is_mana)
            && self.counts_as.is_none_or(|it| setup.rules.has_unit(it))
            && self.reversion.is_none_or(|it| setup.rules.has_unit(it.kind))
            && self.channel.is_none_or(|it| setup.rules.has_rank(it.ability, 0))
            && self.returns.is_none_or(|(owner, _)| owner < setup.owners())
            && self.passengers.len() <= usize::from(MAX_CAPACITY)
    }
}

/// Whose doing an effect is. The unit may be gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub unit: UnitId,
    pub owner: u8,
}

/// A status or a modifier that acts on a unit for a time.
///
/// One that an ability's rank spells out is named by its place there, so that a higher rank can
/// replace it. Any other is named by its number.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Buff {
    ability: AbilityType,
    /// Counted from 0.
    pub(super) rank: u8,
    /// The index of the effect among those of the rank.
    effect: u8,
    pub until: u32,
    number: Option<u32>,
    /// The tick from which its timers count.
    pub since: u32,
    pub source: Option<Source>,
    /// Whether a passive ability keeps renewing it, so that a dispel leaves it.
    pub is_renewed: bool,
}

impl Buff {
    pub fn new(rules: &Rules, kind: BuffType, until: u32) -> Self {
        match rules.buff(kind).map(|it| it.origin) {
            Some(BuffOrigin::Rank { ability, rank, effect }) => {
                Self { ability, rank, effect, until, ..Self::default() }
            }
            _ => Self { number: Some(kind.0), until, ..Self::default() },
        }
    }

    /// The same buff with what triggers and dispels need to know of it.
    pub fn given(self, setup: &MatchSetup, tick: u32, source: Source, is_renewed: bool) -> Self {
        if setup.is_v1() {
            self
        } else {
            Self { since: tick, source: Some(source), is_renewed, ..self }
        }
    }

    pub fn kind(self, rules: &Rules) -> Option<BuffType> {
        self.number.map(BuffType).or_else(|| {
            rules.has_rank(self.ability, self.rank.into()).then_some(())?;
            let effects = &rules.ability(self.ability).ranks[usize::from(self.rank)].effects;
            effects.get(usize::from(self.effect))?.resolved.buff
        })
    }

    pub fn rules(self, rules: &Rules) -> Option<&BuffRules> {
        rules.buff(self.kind(rules)?)
    }

    /// Whether the two do not stack.
    pub fn is_like(self, other: Self) -> bool {
        (self.ability, self.effect, self.number) == (other.ability, other.effect, other.number)
    }

    fn is_valid(self, setup: &MatchSetup) -> bool {
        self.rules(&setup.rules).is_some() && self.source.is_none_or(|it| it.owner < setup.owners())
    }
}
