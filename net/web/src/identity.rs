//! A browser's key, and the relay's.

use std::path::PathBuf;

use tercio_core::StateHash;
use tercio_proto::handshake::Prover;
use tercio_proto::{Fingerprint, Invitation, KeyPin};

use crate::{js, storage};

/// The key by which others know a player. A seat belongs to the identity that took it.
#[derive(Clone, Debug)]
pub struct Identity(pub(crate) Prover);

impl Identity {
    /// A new Ed25519 key that lasts as long as this value and its clones.
    pub fn generate() -> Self {
        Self(Prover::from_seed(&js::random_bytes()))
    }

    /// The key that the browser keeps for this tab's slot. Each relay gets another, so that none can pass
    /// a signature on to a second one.
    #[doc(hidden)]
    pub fn of_slot() -> Self {
        let relay = StateHash::of_bytes(js::relay_address().as_bytes());
        let path = PathBuf::from(format!("seats/{}/{relay:.16}", js::slot()));
        let stored = storage::read(&path).ok().and_then(|it| it.try_into().ok());
        let seed = stored.unwrap_or_else(js::random_bytes);
        // Storage that fails shows as the home's trouble.
        let _ = stored.is_none().then(|| storage::write(&path, &seed));
        Self(Prover::from_seed(&seed))
    }

    /// What others know it by.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint()
    }
}

/// The key of the relay that a player means to reach. A browser reaches only its page's relay, and is
/// refused if that has another key.
#[derive(Clone, Debug)]
pub struct Trust(pub(crate) KeyPin);

impl Trust {
    #[doc(hidden)]
    pub fn key(&self) -> KeyPin {
        self.0
    }
}

impl From<Fingerprint> for Trust {
    fn from(fingerprint: Fingerprint) -> Self {
        Self(fingerprint.into())
    }
}

impl From<&Invitation> for Trust {
    fn from(invitation: &Invitation) -> Self {
        Self(invitation.key())
    }
}
