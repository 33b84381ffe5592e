//! Verifying a replay of the RTS, as a ladder would.

use std::ffi::c_char;
use std::time::Duration;

use tercio::replay::{PublicKey, Status, Verifier};
use tercio::rts::Rts;

use crate::boundary::handle::OutHandle;
use crate::boundary::{OutRecord, optional_text, records};
use crate::file::{Source, TercioFile, trouble_with};
use crate::hash::TercioHash;
use crate::outcome::TercioOutcome;
use crate::status::{TercioStatus, TercioStatus::*, bad_argument, guard};

/// What verifying found.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioVerification {
    /// Its sizeof.
    pub size: u32,
    /// The hash after the last turn of a file that is whole or cut.
    pub final_hash: TercioHash,
    /// The hash of the map and rules, by which a ladder can tell that they are its own.
    pub setup_hash: TercioHash,
    /// The digest of a whole file's turns. Recordings of one match share it.
    pub log_digest: TercioHash,
    /// How many whole turns were read.
    pub turns: u64,
    /// How many of them had a hash that held.
    pub checked_turns: u64,
    /// The first turn whose hash fails or which cannot be read, or -1.
    pub first_bad_turn: i64,
}

records!(TercioVerification);

/// Simulates a replay again, and checks every hash. `*out` is also filled when the file is cut,
/// damaged, a mismatch or unsupported.
///
/// Unless they are NULL or 0: `signer` is the key, in hexadecimal, that must have signed it; after
/// `budget_ms` it is given up as unsupported; and `*outcome` is the simulated outcome of a file that
/// is whole or cut, and otherwise NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_verify(
    file: *const TercioFile,
    signer: *const c_char,
    budget_ms: u32,
    out: *mut TercioVerification,
    outcome: *mut *mut TercioOutcome,
) -> TercioStatus {
    guard(|| {
        let outcome = (!outcome.is_null()).then(|| OutHandle::new(outcome)).transpose()?;
        let (out, source) = (OutRecord::new(out)?, Source::new(file, "file")?);
        let signer = optional_text(signer, "signer")?.map(str::parse::<PublicKey>).transpose();
        let verifier = Verifier::new()
            .with_signer(signer.map_err(bad_argument)?)
            .with_time_budget((budget_ms > 0).then(|| Duration::from_millis(budget_ms.into())));
        let verification =
            verifier.verify::<Rts>(source.open()?).map_err(trouble_with(source.name))?;
        out.put(TercioVerification {
            size: 0,
            final_hash: TercioHash::of(verification.final_hash()),
            setup_hash: TercioHash::of(verification.setup_hash()),
            log_digest: TercioHash::of(verification.log_digest()),
            turns: verification.turns(),
            checked_turns: verification.checked_turns(),
            first_bad_turn: verification.first_bad_turn().map_or(-1, u64::cast_signed),
        })?;
        if let Some((out, found)) = outcome.zip(verification.outcome()) {
            out.put(TercioOutcome::of(found))?;
        }
        let status = match verification.status() {
            Status::Ok => return Ok(()),
            Status::Cut => TERCIO_ERROR_CUT,
            Status::Unchecked | Status::Mismatch => TERCIO_ERROR_MISMATCH,
            Status::Unsupported => TERCIO_ERROR_UNSUPPORTED,
            _ => TERCIO_ERROR_DAMAGED,
        };
        Err(status.because(verification.message().unwrap_or_default()))
    })
}
