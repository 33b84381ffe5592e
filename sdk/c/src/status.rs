//! Error codes and messages, and the guard that stops a panic.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) use TercioStatus::*;
use tercio::net::{self, ErrorKind, SubmitError};
use tercio::replay::ReadError;

/// How a call went. Errors are negative.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TercioStatus {
    /// It was done.
    TERCIO_OK = 0,
    /// There is no such thing, or none yet. It is not an error, and no struct was filled.
    TERCIO_NONE = 1,
    /// An argument is NULL, out of range or malformed, or names an address or file that cannot be used.
    TERCIO_ERROR_ARGUMENT = -1,
    /// The call does not suit this handle, or not at present.
    TERCIO_ERROR_STATE = -2,
    /// The array or buffer is too small.
    TERCIO_ERROR_CAPACITY = -3,
    /// A file cannot be read or written.
    TERCIO_ERROR_FILE = -4,
    /// The other side is not who it should be.
    TERCIO_ERROR_UNTRUSTED = -5,
    /// The other side said no.
    TERCIO_ERROR_REFUSED = -6,
    /// The other side does not answer.
    TERCIO_ERROR_UNREACHABLE = -7,
    /// Too many commands are on their way. Try again later.
    TERCIO_ERROR_BUSY = -8,
    /// A replay is sound, but ends before its match does.
    TERCIO_ERROR_CUT = -9,
    /// A replay's bytes are not those that were written.
    TERCIO_ERROR_DAMAGED = -10,
    /// A state does not have its recorded hash, or a replay lacks hashes or the required signature.
    TERCIO_ERROR_MISMATCH = -11,
    /// It needs another game, or a newer release of this library.
    TERCIO_ERROR_UNSUPPORTED = -12,
    /// The library has a bug. The handle that was in use can only be freed.
    TERCIO_ERROR_PANIC = -13,
}

/// Any status but `TERCIO_OK`.
#[derive(Debug)]
pub(crate) struct Fault {
    pub status: TercioStatus,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

impl TercioStatus {
    pub(crate) fn because(self, message: impl Display) -> Fault {
        Fault { status: self, message: message.to_string() }
    }
}

pub(crate) fn bad_argument(message: impl Display) -> Fault {
    TERCIO_ERROR_ARGUMENT.because(message)
}

/// The value, or `TERCIO_NONE`.
pub(crate) fn present<T>(value: Option<T>) -> Result<T> {
    value.ok_or(Fault { status: TERCIO_NONE, message: String::new() })
}

impl From<net::Error> for Fault {
    fn from(error: net::Error) -> Self {
        match error.kind() {
            ErrorKind::Untrusted => TERCIO_ERROR_UNTRUSTED,
            ErrorKind::Refused => TERCIO_ERROR_REFUSED,
            ErrorKind::Unreachable => TERCIO_ERROR_UNREACHABLE,
            _ => TERCIO_ERROR_ARGUMENT,
        }
        .because(error)
    }
}

impl From<SubmitError> for Fault {
    fn from(error: SubmitError) -> Self {
        match error {
            SubmitError::Busy => TERCIO_ERROR_BUSY,
            SubmitError::TooLong { .. } | SubmitError::Undecodable(_) => TERCIO_ERROR_ARGUMENT,
            _ => TERCIO_ERROR_STATE,
        }
        .because(error)
    }
}

impl From<ReadError> for Fault {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Cut => TERCIO_ERROR_CUT,
            ReadError::Damaged(_) => TERCIO_ERROR_DAMAGED,
            ReadError::Unsupported(_) => TERCIO_ERROR_UNSUPPORTED,
            _ => TERCIO_ERROR_FILE,
        }
        .because(error)
    }
}

impl From<tercio::SetupError> for Fault {
    fn from(error: tercio::SetupError) -> Self {
        if error.is_unsupported() { TERCIO_ERROR_UNSUPPORTED } else { TERCIO_ERROR_ARGUMENT }
            .because(error)
    }
}

/// Text for C, which cannot hold a NUL.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> TercioStatus {
    // A handle that a panic leaves half changed is poisoned by its lock.
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(TERCIO_ERROR_PANIC.because(format_args!("a bug in Tercio: {text}")))
    });
    result.map_or_else(Fault::report, |()| TERCIO_OK)
}

impl Fault {
    fn report(self) -> TercioStatus {
        if self.status != TERCIO_NONE {
            // A thread that is ending has nowhere to keep the message.
            let _ = LAST_ERROR.try_with(|last| last.replace(c_text(&self.message)));
        }
        self.status
    }
}

/// Why this thread's latest failed call failed, or "" if none has. It is valid until the next fails.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
