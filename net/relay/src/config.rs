//! What an operator sets.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize};
use tercio_proto::Limits;

use crate::{Result, bad_input, memory};

/// Enough for a handshake and a lobby.
const MIN_FORWARDED_BYTES: u64 = 4_000;

/// A relay's settings. Start from [`Config::default`], or deserialize one, and change fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The UDP address for players. Default `127.0.0.1:7450`; `[::]:7450` takes IPv4 and IPv6.
    #[serde(deserialize_with = "address")]
    pub listen: String,
    /// What players dial, as `HOST` or `HOST:PORT`. Invitations hold it. By default it is the address
    /// that the relay listens on, or for `[::]` the machine's own.
    pub public_address: Option<String>,
    /// The folder for keys, journals and replays. Default `tercio-data`.
    pub data: PathBuf,
    /// A folder with `tls.key`, `signing.key` and `marking.key`, which need not be writable. By default
    /// `keys` in the data folder.
    pub keys: Option<PathBuf>,
    /// The TCP address for the HTTP API, metrics and health. By default there is none.
    #[serde(deserialize_with = "optional_address")]
    pub http: Option<String>,
    /// A file with the API's token. By default `http.token` in the data folder, created if absent.
    pub http_token_file: Option<PathBuf>,
    /// The TCP address for browsers. With one, the UDP port speaks WebTransport too. By default there is none.
    #[serde(deserialize_with = "optional_address")]
    pub web: Option<String>,
    /// The folder whose files are served there.
    pub web_root: Option<PathBuf>,
    /// The address of the page that links lead to. By default it follows from `web` and `public_address`.
    pub web_url: Option<String>,
    /// A PEM certificate chain from an authority. By default players pin the relay's own key.
    pub certificate: Option<PathBuf>,
    /// The PEM key of that certificate.
    pub certificate_key: Option<PathBuf>,
    /// The URL that is told of each match's start, leavers and result. By default there is none.
    pub webhook: Option<String>,
    /// A file with the secret that signs webhooks. By default `webhook.secret` in the data folder, created if absent.
    pub webhook_secret_file: Option<PathBuf>,
    /// Where finished replays are uploaded, as `s3://BUCKET/PREFIX`. See [`Bucket`](crate::Bucket).
    pub bucket: Option<String>,
    /// Whether a replay is deleted here once it is in the bucket. Default false.
    pub prune_replays: bool,
    /// The address of Agones's sidecar. By default there is none.
    #[serde(deserialize_with = "optional_address")]
    pub agones: Option<String>,
    /// Who is kept out beside those whom the API bans, each as `key:HEX`, `account:NAME` or `address:IP[/BITS]`.
    pub bans: Vec<String>,
    /// Whether players may create matches, or only the HTTP API. Default true.
    pub players_create_matches: bool,
    /// How long running matches get to finish once the relay drains. Default 600.
    pub drain_seconds: u32,
    /// Limits on the relay as a whole.
    pub limits: RelayLimits,
    /// Limits on each match.
    pub match_limits: Limits,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a port up to 65535, or \"ADDRESS:PORT\"")]
enum Address {
    Port(u16),
    Text(String),
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        match address {
            Address::Port(port) => port.to_string(),
            Address::Text(text) => text,
        }
    }
}

fn address<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<String, D::Error> {
    Address::deserialize(from).map(String::from)
}

fn optional_address<'de, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<Option<String>, D::Error> {
    Ok(Option::<Address>::deserialize(from)?.map(String::from))
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:7450".into(),
            public_address: None,
            data: "tercio-data".into(),
            keys: None,
            http: None,
            http_token_file: None,
            web: None,
            web_root: None,
            web_url: None,
            certificate: None,
            certificate_key: None,
            webhook: None,
            webhook_secret_file: None,
            bucket: None,
            prune_replays: false,
            agones: None,
            bans: Vec::new(),
            players_create_matches: true,
            drain_seconds: 600,
            limits: RelayLimits::default(),
            match_limits: Limits::default(),
        }
    }
}

/// Limits on a relay as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RelayLimits {
    /// Open connections. Default 10,000.
    pub connections: u32,
    /// Open connections from one IPv4 address or IPv6 /64. Default 2,048.
    pub connections_per_address: u32,
    /// Clients who have not finished their handshake. Default 1,024.
    pub handshakes: u32,
    /// Matches, in the lobby or in play. Default 1,000.
    pub matches: u32,
    /// Matches that have not started. Default 500.
    pub lobbies: u32,
    /// How long a match may wait to start. Default 1,800.
    pub lobby_seconds: u32,
    /// The size of journals and replays above which no match is created. Default 50 GB.
    pub disk_bytes: u64,
    /// The memory for logs, setups, uploads, snapshots and connections together. New matches and
    /// clients are refused above half of it. Default 3 GiB.
    pub memory_bytes: u64,
    /// The share of its time that a thread may be busy before new matches are refused.
    /// With 100, none is. Default 75.
    pub load_percent: u32,
    /// How many of the players' matches are simulated at once because their reports do not settle
    /// them, and how many of the API's. Others wait. Default 2.
    pub referees: u32,
    /// Matches that players host with this relay as their meeting place. Default 1,000.
    pub meetings: u32,
    /// What is forwarded within those matches in a second. Default 12,500,000, which is 100 Mbit/s.
    pub forwarded_bytes_per_second: u64,
    /// The same from one player or spectator, who may use four seconds' worth at once. Default 512,000.
    pub forwarded_bytes_per_peer_second: u64,
}

impl Default for RelayLimits {
    fn default() -> Self {
        Self {
            connections: 10_000,
            connections_per_address: 2_048,
            handshakes: 1_024,
            matches: 1_000,
            lobbies: 500,
            lobby_seconds: 1_800,
            disk_bytes: 50_000_000_000,
            memory_bytes: 3 << 30,
            load_percent: 75,
            referees: 2,
            meetings: 1_000,
            forwarded_bytes_per_second: 12_500_000,
            forwarded_bytes_per_peer_second: 512_000,
        }
    }
}

impl Config {
    /// The certificate chain and its key, if there are any.
    pub(crate) fn certificate_files(&self) -> Option<(&Path, &Path)> {
        self.certificate.as_deref().zip(self.certificate_key.as_deref())
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let (own, each) = (&self.limits, &self.match_limits);
        let needed = [
            ("limits.connections", own.connections),
            ("limits.connections_per_address", own.connections_per_address),
            ("limits.handshakes", own.handshakes),
            ("limits.matches", own.matches),
            ("limits.lobbies", own.lobbies),
            ("limits.lobby_seconds", own.lobby_seconds),
            ("limits.referees", own.referees),
            ("match_limits.seats", each.seats),
            ("match_limits.log_bytes", each.log_bytes),
            ("match_limits.command_bytes", each.command_bytes),
            ("match_limits.commands_per_second", each.commands_per_second),
            ("match_limits.command_bytes_per_second", each.command_bytes_per_second),
            ("match_limits.turns_per_second", each.turns_per_second),
        ];
        if let Some((name, _)) = needed.iter().find(|(_, value)| *value == 0) {
            return Err(bad_input(format_args!(
                "{name} is 0, so nobody could play; it must be at least 1"
            )));
        }
        if own.memory_bytes < memory::MIN_BYTES {
            let (bytes, least) = (own.memory_bytes, memory::MIN_BYTES);
            return Err(bad_input(format_args!(
                "limits.memory_bytes is {bytes}; it must be at least {least}"
            )));
        }
        let rates = [
            ("forwarded_bytes_per_second", own.forwarded_bytes_per_second),
            ("forwarded_bytes_per_peer_second", own.forwarded_bytes_per_peer_second),
        ];
        if let Some((name, rate)) = rates.iter().find(|(_, rate)| *rate < MIN_FORWARDED_BYTES) {
            return Err(bad_input(format_args!(
                "limits.{name} is {rate}; it must be at least {MIN_FORWARDED_BYTES}, because every \
                 guest is forwarded at first; to be no meeting place, set limits.meetings to 0"
            )));
        }
        if !(1..=100).contains(&own.load_percent) {
            let percent = own.load_percent;
            return Err(bad_input(format_args!(
                "limits.load_percent is {percent}; it must be 1 to 100"
            )));
        }
        if self.web.is_none() && (self.web_root.is_some() || self.web_url.is_some()) {
            return Err(bad_input("web_root and web_url need web, the TCP address for browsers"));
        }
        if self.prune_replays && self.bucket.is_none() {
            return Err(bad_input(
                "prune_replays needs bucket, where the replays are kept instead",
            ));
        }
        if self.certificate.is_some() != self.certificate_key.is_some() {
            return Err(bad_input("certificate and certificate_key must be given together"));
        }
        Ok(())
    }
}
