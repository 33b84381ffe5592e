//! Lists of matches, and the round trip to a relay.

use std::ffi::c_char;

use tercio::net::{self, Listing};

use super::options::{ConnectOptions, TercioPeerOptions};
use crate::boundary::handle::{Handle, OutHandle, free, lock};
use crate::boundary::{Out, OutArray, StringPool, TercioBool, records};
use crate::status::{TercioStatus, guard};

/// The matches that a relay or the local network had. The text that it hands out is valid until it is freed.
pub struct TercioDirectory(Vec<Listing>, StringPool);

impl Handle for TercioDirectory {
    const TAG: [u8; 8] = *b"trc.dirc";
    const NAME: &str = "directory";
}

/// One match of a relay. Its text is untrusted.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioListing {
    /// Its sizeof.
    pub size: u32,
    /// The game's revision.
    pub revision: u32,
    /// The game's name.
    pub game: *const c_char,
    /// The name to join it by.
    pub name: *const c_char,
    /// "lobby", "loading", "playing", "recovering", "ending" or "finished".
    pub phase: *const c_char,
    /// How many turns it has had.
    pub turns: u64,
    /// How many seats it has.
    pub seats: u32,
    /// How many players are in it.
    pub players: u32,
    /// How many watch it.
    pub spectators: u32,
    /// Whether entering takes a password or a ticket.
    pub is_locked: TercioBool,
    /// The word to join it by.
    pub invitation: *const c_char,
}

records!(TercioListing);

/// Asks a relay for its matches, and waits up to twenty seconds. Of the options it needs the address
/// and whom to trust.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_directory_fetch(
    options: *const TercioPeerOptions,
    out: *mut *mut TercioDirectory,
) -> TercioStatus {
    guard(|| {
        let (out, connect) = (OutHandle::new(out)?, ConnectOptions::read(options)?);
        let (address, trust) = connect.target()?.into_parts();
        out.put(TercioDirectory(net::list_matches(&address, trust)?, StringPool::default()))
    })
}

/// Listens for just over a second for the matches that are announced on the local network.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_directory_listen(out: *mut *mut TercioDirectory) -> TercioStatus {
    guard(|| {
        OutHandle::new(out)?.put(TercioDirectory(net::list_local_matches()?, StringPool::default()))
    })
}

/// Measures the round trip to a relay, which has four seconds to answer. Of the options it needs the
/// address and whom to trust. Several threads may measure at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_round_trip(
    options: *const TercioPeerOptions,
    microseconds: *mut u64,
) -> TercioStatus {
    guard(|| {
        let out = Out::new(microseconds, "microseconds")?;
        let (address, trust) = ConnectOptions::read(options)?.target()?.into_parts();
        let time = net::measure_round_trips([(address.as_str(), trust)]).remove(0)?;
        out.put(time.as_micros() as u64)
    })
}

/// Frees the directory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_directory_free(directory: *mut TercioDirectory) {
    free(directory);
}

/// Lists the matches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_directory_matches(
    directory: *const TercioDirectory,
    out: *mut TercioListing,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        let TercioDirectory(listings, texts) = &mut *lock(directory)?;
        out.put(listings.iter().map(|listing| TercioListing {
            size: 0,
            revision: listing.revision,
            game: texts.lend(&listing.game),
            name: texts.lend(&listing.name),
            phase: texts.lend(&listing.phase),
            turns: listing.turns,
            seats: listing.seats,
            players: listing.players,
            spectators: listing.spectators,
            is_locked: listing.locked.into(),
            invitation:
                texts.lend(&listing.invite.as_ref().map(ToString::to_string).unwrap_or_default()),
        }))
    })
}
