//! What can go wrong between a game and the network.

use std::fmt::Display;
use std::path::Path;

pub(crate) type Result<T> = std::result::Result<T, Error>;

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
    /// An error of this kind, with a message for a person.
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn file(path: &Path, message: impl Display) -> Self {
        Self::input(format_args!("{}: {message}", path.display()))
    }

    pub(crate) fn refused(message: impl Display) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub(crate) fn unfit_reply() -> Self {
        Self::refused("the host's reply does not fit the request")
    }

    pub(crate) fn unreachable(message: impl Display) -> Self {
        Self::new(ErrorKind::Unreachable, message)
    }
}
