//! The flags that say how others reach a hosting player.

use tercio::net::{MatchConfig, Options};
use tercio::session::Builder;
use tercio::{Session, Simulation};

use super::Proof;
use crate::failure::Result;

#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[command(mut_group("Proof", |group| group.requires("via")))]
pub struct HostingFlags {
    /// Meet the guests at this relay, so that no port need be open. It is the relay's invitation; or
    /// HOST:PORT, with --fingerprint, --ca or --system-ca
    #[arg(long, value_name = "INVITE|ADDR")]
    pub via: Option<String>,

    #[command(flatten)]
    pub proof: Proof,

    /// Let the local network list this match
    #[arg(long)]
    pub announce: bool,

    /// The address to put in the invitation, such as that of a router which forwards the port
    #[arg(long, value_name = "HOST[:PORT]", conflicts_with = "via")]
    pub public_address: Option<String>,

    #[allow(
        rustdoc::broken_intra_doc_links,
        reason = "it is the help text, and [::] is an address"
    )]
    /// The UDP address for the other players; [::]:7450 is every address, and port 0 a free one
    /// [default: 127.0.0.1:7450; 0.0.0.0:7450 with --announce or --public-address; any with --via]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<String>,
}

impl HostingFlags {
    pub fn host<S: Simulation>(
        &self,
        builder: Builder<S>,
        config: MatchConfig,
        options: Options,
    ) -> Result<Session<S>> {
        let relay = self.via.as_deref().map(|via| self.proof.target(via)).transpose()?;
        let usual = match relay {
            Some(_) => "[::]:0",
            None if self.announce || self.public_address.is_some() => "0.0.0.0:7450",
            None => "127.0.0.1:7450",
        };
        let options =
            relay.into_iter().fold(options, |it, relay| it.via(relay.address, relay.trust));
        let options = self.public_address.iter().fold(options, Options::with_public_address);
        let options = if self.announce { options.announcing() } else { options };
        Ok(builder.host(self.listen.as_deref().unwrap_or(usual), config, options)?)
    }

    /// Where the match is, for a person.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn place(&self, peer: &tercio::net::Peer) -> String {
        match peer.invitation().filter(|_| self.via.is_some()) {
            Some(invitation) => format!("through {}", invitation.address()),
            None => format!("on {}", peer.address()),
        }
    }

    /// A warning if the defaults have left the match out of other machines' reach.
    pub fn advice(&self) -> Option<&'static str> {
        (self.via.is_none() && self.listen.is_none() && self.public_address.is_none() && !self.announce)
            .then_some("Only this machine can join. For others, add --via RELAY, or --announce on a local network.")
    }
}
