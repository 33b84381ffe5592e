//! The options for hosting and joining.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};
use tercio::net::{Home, Invitation, MatchConfig, Options, Settings, SyncMode};
use tercio::session::Builder;
use tercio::{Header, SeatId, Session, Simulation};

use crate::plan::random_seed;
use crate::{Error, Plan, Result, read};

/// How to enter a match over a network.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Online {
    /// The folder that keeps the replay, and the key to the seat through a crash.
    pub home: Option<PathBuf>,
    /// The file to record to.
    pub replay: Option<PathBuf>,
    /// Which of the games that one simulation serves this is. No dictionary sets it.
    #[serde(skip)]
    pub variant: Option<String>,
    name: Option<String>,
    seat: Option<u16>,
    password: Option<String>,
    ready: Option<bool>,
    spectate: bool,
    hide_address: bool,
    match_name: Option<String>,
    // The rest is for a host.
    sync: Option<SyncMode>,
    relay: Option<String>,
    via: Option<String>,
    listen: Option<String>,
    public_address: Option<String>,
    announce: bool,
}

impl Online {
    /// Reads a host's options, which are a plan's and these in one dictionary.
    pub fn split_from(options: Value) -> Result<(Plan, Self)> {
        let options: Map<String, Value> = read(options)?;
        let (plan, online): (Map<_, _>, _) =
            options.into_iter().partition(|(key, _)| Plan::KEYS.contains(&&**key));
        Ok((read(plan.into())?, read(online.into())?))
    }

    /// Opens a lobby here or on a relay.
    pub fn host<S: Simulation>(self, builder: Builder<S>, header: Header) -> Result<Session<S>> {
        let mut settings = Settings::default();
        settings.sync = self.sync.unwrap_or_default();
        let config = MatchConfig::new(header, settings);
        let is_public = self.via.is_some() || self.public_address.is_some() || self.announce;
        if let Some(relay) = &self.relay {
            if is_public || self.listen.is_some() {
                return Err(Error::input(
                    "with `relay`, leave out `via`, `listen`, `public_address` and `announce`",
                ));
            }
            // A relay has other people's matches too.
            let options = self.options(&format!("match-{:08x}", random_seed() as u32));
            let relay: Invitation = relay.parse()?;
            return Ok(builder.join(&relay.address(), &relay, options.creating(config))?);
        }
        let mut options = self.options("match");
        if let Some(relay) = self.via.as_deref().map(str::parse::<Invitation>).transpose()? {
            options = options.via(relay.address(), &relay);
        }
        options = self.public_address.iter().fold(options, Options::with_public_address);
        options = if self.announce { options.announcing() } else { options };
        let usual = if is_public { "0.0.0.0:0" } else { "127.0.0.1:0" };
        Ok(builder.host(self.listen.as_deref().unwrap_or(usual), config, options)?)
    }

    /// Sets out to join the match of an invitation.
    pub fn join<S: Simulation>(self, builder: Builder<S>, invitation: &str) -> Result<Session<S>> {
        let places = [&self.relay, &self.via, &self.listen, &self.public_address];
        if self.sync.is_some() || self.announce || places.iter().any(|it| it.is_some()) {
            return Err(Error::input("only a host chooses the sync mode and where the match is"));
        }
        let invitation: Invitation = invitation.parse()?;
        if invitation.match_name().is_none() && self.match_name.is_none() {
            return Err(Error::input("that invitation is a relay's own; add the `match_name`"));
        }
        Ok(builder.join_by(&invitation, self.options(""))?)
    }

    fn options(&self, usual_match_name: &str) -> Options {
        let mut it = Options::new(self.match_name.as_deref().unwrap_or(usual_match_name));
        it = self.name.iter().fold(it, Options::with_player_name);
        it = self.seat.map(SeatId).into_iter().fold(it, Options::with_seat);
        it = self.variant.iter().fold(it, Options::with_variant);
        it = self.password.iter().fold(it, Options::with_password);
        it = self.ready.into_iter().fold(it, Options::with_auto_ready);
        it = self.home.iter().map(Home::new).fold(it, Options::with_home);
        it = self.replay.iter().fold(it, Options::with_replay);
        it = if self.spectate { it.spectating() } else { it };
        if self.hide_address { it.hiding_address() } else { it }
    }
}
