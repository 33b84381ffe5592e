//! Gold, lumber and the resources that the rules add to them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::limits::MAX_RESOURCES;
use super::names::Keyed;

/// What players gather and spend.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resource {
    /// From mines.
    #[default]
    Gold,
    /// From trees.
    Lumber,
    /// One that the rules add. They are numbered from 0, in alphabetical order.
    Named(u8),
}

impl Resource {
    /// Its place in [`Rules::resources`](super::Rules::resources).
    pub fn index(self) -> usize {
        match self {
            Self::Gold => 0,
            Self::Lumber => 1,
            Self::Named(number) => usize::from(number) + 2,
        }
    }
}

/// The resource with this [`index`](Resource::index).
impl From<u16> for Resource {
    fn from(index: u16) -> Self {
        match index {
            0 => Self::Gold,
            1 => Self::Lumber,
            _ => Self::Named((index - 2).try_into().unwrap_or(u8::MAX)),
        }
    }
}

/// A resource: a `[resource.NAME]` table. Gold and lumber exist without one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ResourceRules {
    /// What players see it called.
    pub name: String,
    /// What players are told of it.
    pub description: String,
}

/// A tax on what the workers of a large army's owner deliver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct UpkeepRules {
    /// It applies to a player who uses more supply than this.
    pub above: u32,
    /// For each resource, the share of a load that is lost.
    pub tax: Keyed<Resource, Fx>,
}

/// An amount of each resource, such as a price.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goods([u32; MAX_RESOURCES]);

impl Goods {
    /// So much gold and lumber.
    pub fn new(gold: u32, lumber: u32) -> Self {
        Self::default().with(Resource::Gold, gold).with(Resource::Lumber, lumber)
    }

    /// Adds an amount. A resource that no rules can have is left out.
    #[must_use]
    pub fn with(mut self, resource: Resource, amount: u32) -> Self {
        if let Some(total) = self.0.get_mut(resource.index()) {
            *total = total.saturating_add(amount);
        }
        self
    }

    /// The amount of one resource.
    pub fn of(&self, resource: Resource) -> u32 {
        self.0.get(resource.index()).copied().unwrap_or(0)
    }

    /// Each resource of which there is some, with its amount.
    pub fn iter(&self) -> impl Iterator<Item = (Resource, u32)> + use<> {
        (0..).map(Resource::from).zip(self.0).filter(|&(_, amount)| amount > 0)
    }

    pub(crate) fn with_all(self, amounts: &Keyed<Resource, u32>) -> Self {
        amounts.iter().fold(self, |goods, (resource, &amount)| goods.with(resource, amount))
    }

    pub(crate) fn map(self, change: impl Fn(u32) -> u32) -> Self {
        Self(self.0.map(change))
    }

    /// A share of each amount, rounded down.
    pub(crate) fn share(self, share: Fx) -> Self {
        self.map(|amount| ((i64::from(amount) * i64::from(share.to_bits())) >> 16) as u32)
    }
}
