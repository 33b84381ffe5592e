//! Behaviour switches: how a later release changes the game and still plays old matches.
//!
//! A new setup names every switch that its build knows. The tick asks `setup.has(switch)` at one
//! place, and without the switch does what it always did.

use std::collections::BTreeSet;

use tercio_core::SetupError;

use crate::command::{Command, Order, Target};

macro_rules! switches {
    ($($(#[$doc:meta])* $switch:ident = $name:literal,)*) => {
        /// A change of behaviour since the first release.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Switch {
            $($(#[$doc])* $switch,)*
        }

        const KNOWN: &[(Switch, &str)] = &[$((Switch::$switch, $name)),*];
    };
}

// One `Variant = "stored_name",` for each. A name is never changed, removed or used again.
switches! {}

/// The names that a new setup carries.
pub(crate) fn all_names() -> BTreeSet<String> {
    KNOWN.iter().map(|&(_, name)| name.to_owned()).collect()
}

/// The switches that a setup names, or an unsupported error if this build lacks one.
pub(crate) fn named(names: &BTreeSet<String>) -> Result<Vec<Switch>, SetupError> {
    let find = |name: &String| {
        let known = KNOWN.iter().find(|(_, known)| known == name).map(|&(switch, _)| switch);
        known.ok_or_else(|| {
            SetupError::unsupported(format!(
                "the match needs the behaviour {name:?} of a newer release"
            ))
        })
    };
    names.iter().map(find).collect()
}

impl Command {
    /// Whether a match with the switches that `has` knows this command. If not, the build that
    /// began the match could not decode it, so it must leave no trace: no refusal, and no roll of
    /// the dice.
    ///
    /// No arm here or below is a wildcard, so a new variant does not compile until it names its
    /// switch.
    pub(crate) fn exists(&self, has: &impl Fn(Switch) -> bool) -> bool {
        match self {
            Self::Order { order, .. } => order.exists(has),
            Self::Rally { target, .. } => target.exists(has),
            Self::Select { .. }
            | Self::SelectBox { .. }
            | Self::CopySelection { .. }
            | Self::Train { .. }
            | Self::Research { .. }
            | Self::Cancel { .. }
            | Self::CancelConstruction { .. }
            | Self::Learn { .. }
            | Self::Buy { .. }
            | Self::Resign
            | Self::Custom(_) => true,
        }
    }
}

impl Order {
    fn exists(&self, has: &impl Fn(Switch) -> bool) -> bool {
        match self {
            Self::Cast(_, target) | Self::UseItem(_, target) => target.exists(has),
            Self::Stop
            | Self::Hold
            | Self::Move(_)
            | Self::AttackMove(_)
            | Self::Patrol(_)
            | Self::Attack(_)
            | Self::Follow(_)
            | Self::Mine(_)
            | Self::Chop(_)
            | Self::Deliver
            | Self::Build(..)
            | Self::Construct(_)
            | Self::PickUp(_)
            | Self::Drop(..) => true,
        }
    }
}

impl Target {
    fn exists(&self, _: &impl Fn(Switch) -> bool) -> bool {
        match self {
            Self::None | Self::Point(_) | Self::Unit(_) => true,
        }
    }
}
