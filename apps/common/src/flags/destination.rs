//! The address of a relay or host, and how to know that it is the right one.

use std::path::PathBuf;

use tercio::net::{Fingerprint, Trust};

use crate::failure::Result;

#[derive(clap::Args)]
pub struct Destination {
    /// The relay or host, as HOST:PORT
    #[arg(value_name = "ADDR")]
    pub address: String,

    #[command(flatten)]
    proof: Proof,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Proof {
    /// Accept only this key; a relay or host prints its fingerprint when it starts
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,

    /// Accept a certificate from an authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,

    /// Accept a certificate from an authority that this system trusts
    #[arg(long)]
    system_ca: bool,
}

impl Destination {
    pub fn trust(&self) -> Result<Trust> {
        Ok(match (self.proof.fingerprint, &self.proof.ca) {
            (Some(fingerprint), _) => fingerprint.into(),
            (_, Some(file)) => Trust::authority(file)?,
            _ => Trust::system()?,
        })
    }
}
