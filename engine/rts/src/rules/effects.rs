//! The parts that abilities and statuses are made of: effects, their targets, and triggers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::changes::Changes;
use super::names::{Mention, Roll, StatusType, UnitType};
use super::resources::Resource;
use super::statuses::{BuffType, Flag};
use super::tags::Filter;

/// One thing that an ability or a trigger does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Effect {
    /// Which thing.
    #[serde(rename = "do")]
    pub kind: EffectKind,
    /// The damage, healing, mana, resources or number of units.
    #[serde(default)]
    pub amount: Roll,
    /// In a trigger, the share of the hit's damage that is added to the amount.
    #[serde(default)]
    pub share_of_hit: Fx,
    /// The share of the subject's full health that is added to the amount.
    #[serde(default)]
    pub share_of_health: Fx,
    /// What healing costs: this share of the subject's price for all of its health.
    #[serde(default)]
    pub share_of_price: Fx,
    /// How long it lasts. Damage, healing and mana are then dealt again and again.
    #[serde(default)]
    pub seconds: Fx,
    /// The seconds between two such dealings. The default is 1.
    #[serde(default)]
    pub every: Fx,
    /// The chance that it acts on each subject. The default is 1.
    #[serde(default)]
    pub chance: Option<Fx>,
    /// Whether it acts on or around the target, or the caster.
    #[serde(default)]
    pub whom: Option<Subject>,
    /// Above 0, it acts on all units this near, instead of on one.
    #[serde(default)]
    pub radius: Fx,
    /// Which side it acts on.
    #[serde(default)]
    pub affects: Option<Affects>,
    /// Its subjects must have one of these tags.
    #[serde(default)]
    pub tags: Vec<Mention<u16>>,
    /// Its subjects must have none of these tags.
    #[serde(default)]
    pub except: Vec<Mention<u16>>,
    /// Above 0, it acts on only this many of the nearest within the radius.
    #[serde(default)]
    pub count: u16,
    /// How often it jumps on from its target to another.
    #[serde(default)]
    pub jumps: u16,
    /// The longest jump, in cells.
    #[serde(default)]
    pub jump_range: Fx,
    /// The share of its amount that it loses with each jump.
    #[serde(default)]
    pub falloff: Fx,
    /// What a modifier or aura adds to stats.
    #[serde(default)]
    pub add: Changes,
    /// The percentages by which a modifier or aura changes stats.
    #[serde(default)]
    pub percent: Changes,
    /// The flags that a modifier or aura sets.
    #[serde(default)]
    pub flags: Vec<Flag>,
    /// What ends a modifier early.
    #[serde(default)]
    pub ends_on: Vec<Trigger>,
    /// The status that is given or dispelled.
    #[serde(default)]
    pub status: Option<Mention<StatusType>>,
    /// The type that is summoned, or that the subject becomes.
    #[serde(default)]
    pub unit: Option<Mention<UnitType>>,
    /// The resource that is granted. The default is gold.
    #[serde(default)]
    pub resource: Option<Mention<Resource>>,
    #[serde(skip)]
    pub(crate) resolved: Resolved,
}

/// What follows for an effect from its keys and from where it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Resolved {
    /// Whom it may act on within its radius or at the end of a jump.
    pub filter: Filter,
    pub is_harmful: bool,
    /// What it leaves on its subjects, if it lasts.
    pub buff: Option<BuffType>,
}

/// The things that an effect can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EffectKind {
    /// Takes health, whatever the armour.
    Damage,
    /// Gives health.
    Heal,
    /// Stops a unit from doing anything for a while.
    Stun,
    /// Changes stats or sets flags: for a while when cast, and for good when passive.
    Modifier,
    /// Does the same to the units near the bearer of a passive ability.
    Aura,
    /// Calls up units for the caster's owner.
    Summon,
    /// Gives mana, or with an amount below 0, takes it.
    Mana,
    /// Gives a status.
    Status,
    /// Ends what enemies have put on a friend, or friends on an enemy.
    Dispel,
    /// Moves the caster to the target, or the target to the caster.
    Teleport,
    /// Turns a unit into another type.
    Morph,
    /// Hands a unit over to the caster's owner.
    Convert,
    /// Takes a unit aboard the caster.
    Load,
    /// Lets a transport's passengers out.
    Unload,
    /// Gives a unit's owner a resource, or with an amount below 0, takes it.
    Grant,
}

/// Which of its two parties an effect acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// What the ability is aimed at, or the other party to a trigger.
    Target,
    /// The unit that has the ability or the status.
    Caster,
}

/// Which side an effect acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Affects {
    /// Other teams. The default for what does harm.
    Enemies,
    /// The caster's team. The default for the rest.
    Allies,
    /// Both.
    Everyone,
}

impl Affects {
    pub(crate) fn admits(self, is_ally: bool) -> bool {
        self == Self::Everyone || is_ally == (self == Self::Allies)
    }
}

impl Effect {
    /// Which side it acts on within its radius, with the default resolved.
    pub fn audience(&self) -> Affects {
        self.affects.unwrap_or(match self.kind {
            EffectKind::Dispel => Affects::Everyone,
            _ if self.is_harmful() => Affects::Enemies,
            _ => Affects::Allies,
        })
    }

    /// Which party it acts on, with the default resolved.
    pub fn subject(&self) -> Subject {
        use EffectKind::{Grant, Teleport, Unload};
        let is_about_caster = matches!(self.kind, Teleport | Unload | Grant);
        self.whom.unwrap_or(if is_about_caster { Subject::Caster } else { Subject::Target })
    }

    /// Which resource a grant gives, with the default resolved.
    pub fn granted(&self) -> Resource {
        self.resource.as_ref().map_or(Resource::Gold, Mention::id)
    }

    /// Whether it is something to do to enemies.
    pub fn is_harmful(&self) -> bool {
        self.resolved.is_harmful
    }

    /// Whether it does good to one unit, and nothing else.
    pub(crate) fn is_favour(&self) -> bool {
        use EffectKind::{Heal, Mana, Modifier, Status};
        let is_for_one = self.radius == Fx::ZERO && self.jumps == 0;
        is_for_one && matches!(self.kind, Heal | Mana | Modifier | Status) && !self.is_harmful()
    }

    /// Whether it deals its amount again and again.
    pub fn is_over_time(&self) -> bool {
        use EffectKind::{Damage, Heal, Mana};
        matches!(self.kind, Damage | Heal | Mana) && self.seconds > Fx::ZERO
    }

    /// Whom it may act on as its one subject. An ability or trigger has chosen that one already.
    pub(crate) fn direct_filter(&self) -> Filter {
        Filter::EVERYTHING.narrowed(&self.tags, &self.except)
    }
}

/// Something that sets effects off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trigger {
    /// The unit casts an ability, by order or by itself.
    Cast,
    /// The unit casts an ability by itself.
    Autocast,
    /// The unit applies an ability again while it channels.
    Channel,
    /// The unit strikes or fires at a target.
    Attack,
    /// The unit's weapon hits its target.
    Hit,
    /// A weapon hits the unit.
    Struck,
    /// Another unit takes health from it in any way.
    Hurt,
    /// The unit kills another.
    Kill,
    /// The unit dies.
    Death,
    /// So many seconds have passed.
    Every,
    /// The status has run its time.
    End,
    /// The unit walks, in each tick that it does.
    Move,
}

impl Trigger {
    /// Whether its effects are aimed at another unit than the one that has it.
    pub fn has_other_party(self) -> bool {
        matches!(self, Self::Attack | Self::Hit | Self::Struck | Self::Hurt | Self::Kill)
    }
}

/// Some triggers, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Triggers(u16);

impl Triggers {
    #[must_use]
    pub fn and(self, more: impl IntoIterator<Item = Trigger>) -> Self {
        Self(more.into_iter().fold(self.0, |bits, trigger| bits | 1 << trigger as u16))
    }

    #[inline]
    pub fn has(self, trigger: Trigger) -> bool {
        self.0 >> trigger as u16 & 1 != 0
    }
}

/// Effects that a passive ability or a status applies when something happens to its unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TriggerRules {
    /// What must happen.
    pub on: Trigger,
    /// With `on = "every"`, the seconds between two times. The default is 1.
    #[serde(default)]
    pub every: Fx,
    /// The chance that it then acts. The default is 1.
    #[serde(default)]
    pub chance: Option<Fx>,
    /// Which side the other party must be on. The default is enemies.
    #[serde(default)]
    pub affects: Option<Affects>,
    /// The other party must have one of these tags. By default it is any unit, and no building.
    #[serde(default)]
    pub tags: Vec<Mention<u16>>,
    /// The other party must have none of these tags.
    #[serde(default)]
    pub except: Vec<Mention<u16>>,
    /// What it does, in order.
    pub effects: Vec<Effect>,
    #[serde(skip)]
    pub(crate) filter: Filter,
}
