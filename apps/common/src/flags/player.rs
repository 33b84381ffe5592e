//! The flags that say who plays, and where the replay goes.

use std::path::PathBuf;

use tercio::net::{Home, Options};

use crate::failure::Result;

#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct PlayerFlags {
    /// The name that other players see
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,

    /// Where the replay goes; if the name is taken, it gets a free one [default: under TERCIO_HOME]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Replace an older replay at --out
    #[arg(long, requires = "out")]
    pub overwrite: bool,

    /// Record no replay
    #[arg(long, conflicts_with = "out")]
    pub no_replay: bool,
}

#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct CredentialFlags {
    /// The match's password; whoever creates the match sets it
    #[arg(long, value_name = "TEXT", env = "TERCIO_PASSWORD", hide_env_values = true)]
    pub password: Option<String>,

    /// This player's key, created if absent [default: one under TERCIO_HOME, kept until the match is over]
    #[arg(long, value_name = "FILE")]
    pub identity: Option<PathBuf>,

    /// Keep this machine's address from the other players, by sending everything through the relay
    #[arg(long)]
    pub hide_address: bool,
}

impl PlayerFlags {
    /// How this player enters an online match.
    pub fn options(&self, match_name: &str, credentials: &CredentialFlags) -> Result<Options> {
        let mut options = Options::new(match_name).with_home(Home::from_env());
        if self.overwrite {
            options = options.overwriting();
        } else if self.no_replay {
            options = options.without_replay();
        }
        if credentials.hide_address {
            options = options.hiding_address();
        }
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(file) = &credentials.identity {
            options = options.with_identity(tercio::net::Identity::load_or_create(file)?);
        }
        let options = self.name.iter().fold(options, Options::with_player_name);
        let options = credentials.password.iter().fold(options, Options::with_password);
        Ok(self.out.iter().fold(options, Options::with_replay))
    }
}
