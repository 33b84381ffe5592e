//! Whom the operator keeps out. The API's bans are kept in `bans.json`.

use std::io;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use tercio_quic::{Fingerprint, hex};
use tercio_replay::unix_seconds;
use tokio::sync::{Mutex, watch};

use crate::config::Config;
use crate::refusal::Refusal;
use crate::store::{if_present, on_disk, write_whole};
use crate::{Result, bad_input};

/// Each client is checked against all of them.
const MAX_BANS: usize = 10_000;
const MAX_ACCOUNT_BYTES: usize = tercio_proto::handshake::MAX_TEXT_BYTES;

/// It is written as `key:HEX`, `account:NAME`, `address:IP` or `address:IP/BITS`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Target {
    Key(Fingerprint),
    Account(String),
    Address(IpNet),
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        let (kind, value) = text.split_once(':').unwrap_or_default();
        let (kind, value) = (kind.trim().to_lowercase(), value.trim());
        let target = match &*kind {
            "key" => value.parse().ok().map(Self::Key),
            "account" if (1..=MAX_ACCOUNT_BYTES).contains(&value.len()) => {
                Some(Self::Account(value.into()))
            }
            "address" => network(value).map(Self::Address),
            _ => None,
        };
        target.ok_or_else(|| {
            format!("{text:.300?} is none of key:HEX, account:NAME, address:IP and address:IP/BITS")
        })
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        match target {
            Target::Key(key) => format!("key:{key}"),
            Target::Account(name) => format!("account:{name}"),
            Target::Address(network) => format!("address:{network}"),
        }
    }
}

/// One IPv6 address stands for its /64, within which a home picks addresses at will.
fn network(text: &str) -> Option<IpNet> {
    let single = |ip: IpAddr| IpNet::new(ip, if ip.is_ipv4() { 32 } else { 64 }).ok();
    text.parse()
        .ok()
        .or_else(|| single(text.parse::<IpAddr>().ok()?.to_canonical()))
        .map(|it: IpNet| it.trunc())
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ban {
    /// It follows from the target, so banning can be retried.
    pub id: String,
    pub target: Target,
    /// The Unix time at which it ends.
    pub until: Option<u64>,
}

impl Ban {
    pub fn new(target: Target, until: Option<u64>) -> Self {
        Self {
            id: hex(&blake3::hash(String::from(target.clone()).as_bytes()).as_bytes()[..16]),
            target,
            until,
        }
    }

    fn holds(&self, now: u64) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

/// What is known of a client.
#[derive(Clone, Copy, Default)]
pub(crate) struct BanSubject<'a> {
    pub key: Option<Fingerprint>,
    pub account: Option<&'a str>,
    pub address: Option<IpAddr>,
}

impl Target {
    pub fn fits(&self, subject: BanSubject<'_>) -> bool {
        match self {
            Self::Key(key) => subject.key == Some(*key),
            Self::Account(name) => subject.account.map(str::trim) == Some(name),
            Self::Address(network) => subject.address.is_some_and(|it| network.contains(&it)),
        }
    }
}

pub(crate) struct Bans {
    configured: Vec<Target>,
    added: watch::Sender<Arc<[Ban]>>,
    /// It is held during a change.
    file: Mutex<PathBuf>,
}

impl Bans {
    pub fn open(config: &Config) -> Result<Self> {
        let configured = config
            .bans
            .iter()
            .cloned()
            .map(Target::try_from)
            .collect::<std::result::Result<_, _>>();
        let file = config.data.join("bans.json");
        let read = || -> io::Result<Vec<Ban>> {
            let Some(bytes) = if_present(std::fs::read(&file))? else { return Ok(Vec::new()) };
            Ok(serde_json::from_str(&tercio_core::decode_text(&bytes).map_err(io::Error::other)?)?)
        };
        let added = read().map_err(|why| bad_input(format_args!("{}: {why}", file.display())))?;
        let configured = configured.map_err(|why| bad_input(format_args!("bans: {why}")))?;
        Ok(Self { configured, added: watch::Sender::new(added.into()), file: Mutex::new(file) })
    }

    pub fn check(&self, subject: BanSubject<'_>) -> std::result::Result<(), Refusal> {
        let (added, now) = (self.added.borrow().clone(), unix_seconds());
        let mut targets = self
            .configured
            .iter()
            .chain(added.iter().filter(|it| it.holds(now)).map(|it| &it.target));
        let what = match targets.find(|it| it.fits(subject)) {
            None => return Ok(()),
            Some(Target::Key(_)) => "this player's key".into(),
            Some(Target::Account(name)) => format!("the account {name:?}"),
            Some(Target::Address(_)) => "this address".into(),
        };
        Err(Refusal::new(Refusal::BANNED, format_args!("the relay's operator has banned {what}")))
    }

    /// Ends when this client is banned.
    pub async fn catch(&self, subject: BanSubject<'_>) {
        let mut changes = self.added.subscribe();
        while self.check(subject).is_ok() && changes.changed().await.is_ok() {}
    }

    /// Those of the API that hold at present.
    pub fn list(&self) -> Vec<Ban> {
        let now = unix_seconds();
        self.added.borrow().iter().filter(|it| it.holds(now)).cloned().collect()
    }

    /// Replaces the ban with this id, or with `None` lifts it. Returns the one that there was.
    pub async fn set(
        &self,
        id: &str,
        ban: Option<Ban>,
    ) -> std::result::Result<Option<Ban>, Refusal> {
        let (file, mut all) = (self.file.lock().await, self.list());
        let before = all.iter().position(|it| it.id == id).map(|place| all.remove(place));
        all.extend(ban);
        if all.len() > MAX_BANS {
            return Err(Refusal::new(
                "bans",
                format_args!("the relay is at its limit of {MAX_BANS} bans"),
            ));
        }
        let (path, saved) = (file.clone(), all.clone());
        on_disk(move || write_whole(&path, &serde_json::to_vec_pretty(&saved)?)).await.map_err(
            |cause| Refusal::new("disk", format_args!("the bans cannot be stored: {cause}")),
        )?;
        self.added.send_replace(all.into());
        Ok(before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(target: &str, address: &str) -> bool {
        let subject = BanSubject { address: address.parse().ok(), ..BanSubject::default() };
        Target::try_from(target.to_owned()).unwrap().fits(subject)
    }

    #[test]
    fn an_address_covers_its_network() {
        assert!(
            covers("address:192.0.2.7/24", "192.0.2.200")
                && !covers("address:192.0.2.7", "192.0.2.8")
        );
        assert!(
            covers(" Address: 2001:db8::1", "2001:db8::beef")
                && !covers("address:2001:db8::1", "2001:db8:0:1::1")
        );
        assert!(covers("address:::ffff:192.0.2.7", "192.0.2.7"));
    }

    #[test]
    fn a_ban_ends_at_its_time() {
        let ban = Ban::new(Target::Account("ana".into()), Some(100));
        assert_eq!([99, 100].map(|now| ban.holds(now)), [true, false]);
    }
}
