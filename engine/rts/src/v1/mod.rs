//! What a match of release 0.1 does differently, so that its replay keeps its hashes.
//!
//! A new setup carries [`SWITCH`], and one without it plays by the code in this folder. Each piece
//! is chosen at one line elsewhere, which asks [`is_v1`](crate::setup::MatchSetup::is_v1). Nothing
//! here may change a result.

pub(crate) mod blockade;
pub(crate) mod budget;
pub(crate) mod combat;
pub(crate) mod commands;
pub(crate) mod hashing;
pub(crate) mod places;
pub(crate) mod rules;

use std::collections::BTreeSet;

use tercio_core::SetupError;

/// The name under which a setup asks for today's behaviour.
pub(crate) const SWITCH: &str = "v2";

/// Whether a setup with these switches is one of release 0.1. It fails on a switch of a later
/// release.
pub(crate) fn is_meant(switches: &BTreeSet<String>) -> Result<bool, SetupError> {
    match switches.iter().find(|name| *name != SWITCH) {
        None => Ok(switches.is_empty()),
        Some(name) => Err(SetupError::unsupported(format!(
            "the match needs the behaviour {name:?} of a newer release"
        ))),
    }
}
