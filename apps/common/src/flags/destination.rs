//! A relay or host, as an invitation or as an address with a way to know that it is the right one.

use std::path::PathBuf;

use tercio::net::{Fingerprint, Invitation, InvitationError, Options, Trust};
use tercio::session::Builder;
use tercio::{Session, Simulation};

use crate::failure::{Failure, Result};
use crate::game::GameName;

#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct Destination {
    /// An invitation; or the relay or host as HOST:PORT, with --fingerprint, --ca or --system-ca
    #[arg(value_name = "INVITE|ADDR")]
    pub place: String,

    #[command(flatten)]
    pub proof: Proof,
}

#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[group(multiple = false)]
pub struct Proof {
    /// Accept only this key; a relay or host prints its fingerprint when it starts
    #[arg(long, value_name = "HEX")]
    pub fingerprint: Option<Fingerprint>,

    /// Accept a certificate from an authority in this PEM file
    #[arg(long, value_name = "FILE")]
    pub ca: Option<PathBuf>,

    /// Accept a certificate from an authority that this system trusts
    #[arg(long)]
    pub system_ca: bool,
}

/// Where to dial, and whom to trust there.
pub struct Target {
    pub address: String,
    pub trust: Trust,
    pub invitation: Option<Invitation>,
}

impl Destination {
    pub fn target(&self) -> Result<Target> {
        self.proof.target(&self.place)
    }
}

impl Proof {
    /// Reads an invitation or an address. These flags count only for an address.
    pub fn target(&self, place: &str) -> Result<Target> {
        let trust = match (self.fingerprint, &self.ca, self.system_ca) {
            (Some(fingerprint), ..) => Some(fingerprint.into()),
            #[cfg(target_arch = "wasm32")]
            _ => None,
            #[cfg(not(target_arch = "wasm32"))]
            (_, Some(file), _) => Some(Trust::authority(file)?),
            #[cfg(not(target_arch = "wasm32"))]
            (.., is_system) => is_system.then(Trust::system).transpose()?,
        };
        let is_address =
            place.trim().rsplit_once(':').is_some_and(|(_, port)| port.parse::<u32>().is_ok());
        match (place.parse::<Invitation>(), trust) {
            (Ok(it), _) => {
                Ok(Target { address: it.address(), trust: (&it).into(), invitation: Some(it) })
            }
            (Err(why), Some(trust)) if is_address || why == InvitationError::NotAnInvitation => {
                Ok(Target { address: place.into(), trust, invitation: None })
            }
            (Err(_), None) if is_address => Err(Failure::input(
                "an address needs --fingerprint, --ca or --system-ca; an invitation needs none",
            )),
            (Err(why), _) => Err(Failure::input(why)),
        }
    }
}

impl Target {
    /// The match that its invitation names, or else the one that `--match` does.
    pub fn match_name<'a>(&'a self, given: Option<&'a str>) -> Result<Option<&'a str>> {
        match (self.invitation.as_ref().and_then(Invitation::match_name), given) {
            (Some(name), Some(other)) if name.to_lowercase() != other.trim().to_lowercase() => {
                Err(Failure::input(format_args!(
                    "the invitation is to the match {name:?}; leave out --match"
                )))
            }
            (invited, _) => Ok(invited.or(given)),
        }
    }

    /// The game of its invitation's match, if it names one.
    pub fn game(&self) -> Result<Option<GameName>> {
        let known = |name| {
            GameName::recorded_as(name).ok_or_else(|| {
                Failure::input(format_args!(
                    "the invitation is for the game {name:?}, which this program lacks"
                ))
            })
        };
        self.invitation.as_ref().and_then(Invitation::game).map(known).transpose()
    }

    /// Whether it names a match, which is then never created.
    pub fn names_match(&self) -> bool {
        self.invitation.as_ref().is_some_and(|it| it.match_name().is_some())
    }

    pub fn join<S: Simulation>(&self, builder: Builder<S>, options: Options) -> Result<Session<S>> {
        Ok(match &self.invitation {
            Some(invitation) => builder.join_by(invitation, options),
            None => builder.join(&self.address, self.trust.clone(), options),
        }?)
    }
}
