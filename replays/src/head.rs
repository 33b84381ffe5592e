//! The `HEAD` chunk, which starts a file: what the match is, and who played it.

use std::io;

use serde::{Deserialize, Serialize};
use tercio_core::{Header, SeatId, decode_named, encode_named};

use crate::chunk::{Cursor, MAX_BYTES, put_blob};
use crate::error::{ReadError, Result, misuse};

const FORMAT: u32 = 1;
const MAX_FIELDS_BYTES: usize = 4 << 20;

/// Who created a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Creator {
    /// One of its players, who chose the setup.
    #[default]
    Player,
    /// A matchmaker, through the relay's HTTP API.
    Matchmaker,
    /// Someone who resumed a saved game.
    Resume,
}

/// Who held a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SeatHolder {
    key: Option<String>,
    account: Option<String>,
}

impl SeatHolder {
    /// A holder known by the fingerprint of a key, by a matchmaker's account, by both or by neither.
    pub fn new(key: Option<String>, account: Option<String>) -> Self {
        Self { key, account }
    }

    /// The fingerprint of the player's key.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// The account to which the matchmaker gave the seat.
    pub fn account(&self) -> Option<&str> {
        self.account.as_deref()
    }
}

/// Where a match came from. Without a signature it is only the recorder's claim.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    id: Option<String>,
    name: Option<String>,
    started_at: Option<u64>,
    created_by: Creator,
    seats: Vec<SeatHolder>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_by: Option<SeatId>,
}

impl Provenance {
    /// A match of this creator, about which nothing else is known yet.
    pub fn new(created_by: Creator) -> Self {
        Self { created_by, ..Self::default() }
    }

    /// Sets the id and the name that the match had on its host.
    #[must_use]
    pub fn with_match(mut self, id: impl Into<String>, name: impl Into<String>) -> Self {
        (self.id, self.name) = (Some(id.into()), Some(name.into()));
        self
    }

    /// Sets when play started, in seconds since 1970 UTC.
    #[must_use]
    pub fn with_started_at(mut self, unix_seconds: u64) -> Self {
        self.started_at = Some(unix_seconds);
        self
    }

    /// Sets who held each seat, in order.
    #[must_use]
    pub fn with_seats(mut self, seats: impl IntoIterator<Item = SeatHolder>) -> Self {
        self.seats = seats.into_iter().collect();
        self
    }

    /// Sets the seat of the player who records.
    #[must_use]
    pub fn with_recorded_by(mut self, seat: Option<SeatId>) -> Self {
        self.recorded_by = seat;
        self
    }

    /// The seat of the player who recorded the file, if a player did.
    pub fn recorded_by(&self) -> Option<SeatId> {
        self.recorded_by
    }

    /// The id that the host gave the match. No other match has it.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The name under which players joined. It is untrusted text.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// When play started, in seconds since 1970 UTC.
    pub fn started_at(&self) -> Option<u64> {
        self.started_at
    }

    /// Who created the match.
    pub fn created_by(&self) -> Creator {
        self.created_by
    }

    /// Who held each seat.
    pub fn seats(&self) -> &[SeatHolder] {
        &self.seats
    }
}

#[derive(Serialize, Deserialize)]
struct HeadFields {
    header: Header,
    #[serde(default)]
    provenance: Provenance,
}

/// The setup is a separate blob, so that a reader that knows no game never has to parse it.
pub(crate) fn encode(header: &Header, provenance: &Provenance) -> io::Result<Vec<u8>> {
    header.validate().map_err(misuse)?;
    let fields = HeadFields {
        header: header.clone().with_setup(Vec::new()),
        provenance: provenance.clone(),
    };
    let fields = encode_named(&fields);
    if fields.len() > MAX_FIELDS_BYTES || header.setup().len() > MAX_BYTES {
        return Err(misuse("a replay holds at most 4 MiB about the seats, and a setup of 64 MiB"));
    }
    let mut payload = tercio_core::encode(&FORMAT);
    put_blob(&mut payload, &fields);
    put_blob(&mut payload, header.setup());
    Ok(payload)
}

pub(crate) fn decode(payload: &[u8]) -> Result<(Header, Provenance)> {
    let mut cursor = Cursor(payload);
    let format: u32 = cursor.value()?;
    if format != FORMAT {
        return Err(ReadError::newer(format_args!("it has format {format}, not {FORMAT}")));
    }
    let HeadFields { header, provenance } =
        decode_named(&cursor.blob(MAX_FIELDS_BYTES)?).map_err(|error| {
            ReadError::newer(format_args!("its header is not understood ({error})"))
        })?;
    let header = header.with_setup(cursor.blob(MAX_BYTES)?.into_owned());
    cursor.expect_end()?;
    header.validate().map_err(ReadError::damaged)?;
    Ok((header, provenance))
}

/// Seconds since 1970 UTC.
#[cfg(not(target_arch = "wasm32"))]
pub fn unix_seconds() -> u64 {
    std::time::SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs())
}

/// WebAssembly has no clock of its own, so whoever embeds it may set one.
#[cfg(target_arch = "wasm32")]
pub static CLOCK: std::sync::OnceLock<fn() -> u64> = std::sync::OnceLock::new();

/// Seconds since 1970 UTC by the [`CLOCK`], or 0.
#[cfg(target_arch = "wasm32")]
pub fn unix_seconds() -> u64 {
    CLOCK.get().map_or(0, |clock| clock())
}
