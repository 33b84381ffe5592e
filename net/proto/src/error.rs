//! What can go wrong between a game and the network.

use std::fmt::Display;
use std::path::Path;

/// A failure to host, reach or stay in a match. Its text names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting, a file or a local address cannot be used.
    Input,
    /// The other side is not who it should be.
    Untrusted,
    /// The other side said no.
    Refused,
    /// The other side does not answer, or contact was lost.
    Unreachable,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// What transports and relays need.
#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn file(path: &Path, message: impl Display) -> Self {
        Self::input(format_args!("{}: {message}", path.display()))
    }

    pub fn refused(message: impl Display) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn unfit_reply() -> Self {
        Self::refused("the host's reply does not fit the request")
    }

    pub fn unreachable(message: impl Display) -> Self {
        Self::new(ErrorKind::Unreachable, message)
    }
}
