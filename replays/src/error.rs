//! Why a file cannot be read to its end.

use std::fmt::Display;
use std::io;

use tercio_core::SetupError;

pub(crate) type Result<T> = std::result::Result<T, ReadError>;

/// Why a [`Reader`](crate::Reader) stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file ends before the match does, as when the recorder was killed.
    #[error("the file ends before the match does")]
    Cut,
    /// The bytes are not those that were written.
    #[error("{0}")]
    Damaged(String),
    /// The file may be valid, but needs a newer release.
    #[error("{0}")]
    Unsupported(String),
    /// The source failed.
    #[error(transparent)]
    Io(io::Error),
}

impl ReadError {
    pub(crate) fn damaged(what: impl Display) -> Self {
        Self::Damaged(what.to_string())
    }

    /// The error for a setup that the game refuses.
    pub(crate) fn of_setup(error: SetupError) -> Self {
        if error.is_unsupported() {
            Self::Unsupported(error.to_string())
        } else {
            Self::damaged(error)
        }
    }

    /// The error for content that passes its checksum, but which this release cannot decode.
    pub(crate) fn newer(what: impl Display) -> Self {
        Self::Unsupported(format!("{what}; the file may come from a newer release"))
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Cut } else { Self::Io(error) }
    }
}

impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Io(error) => error,
            other => Self::new(io::ErrorKind::InvalidData, other),
        }
    }
}

/// The error of a writer whose caller broke a rule of the format.
pub(crate) fn misuse(what: impl Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, what.to_string())
}
