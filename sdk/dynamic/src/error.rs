//! Why a call failed.

use std::fmt::{self, Display};

use tercio::net::{self, SubmitError};
use tercio::rts::InputError;
use tercio::{SetupError, replay};

/// The result of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// A sentence for the programmer, under the sort of its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// An argument or a file is wrong.
    Input(String),
    /// A file cannot be written.
    File(String),
    /// The match cannot do that now.
    State(String),
    /// The other side refused, or is out of reach.
    Network(String),
}

impl Error {
    /// An argument or a file is wrong.
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    /// The match has not loaded.
    pub fn not_started() -> Self {
        Self::State("the match has not started".into())
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(text) | Self::File(text) | Self::State(text) | Self::Network(text)) = self;
        formatter.write_str(text)
    }
}

impl std::error::Error for Error {}

impl From<net::Error> for Error {
    fn from(error: net::Error) -> Self {
        match error.kind() {
            net::ErrorKind::Input => Self::input(error),
            _ => Self::Network(error.to_string()),
        }
    }
}

impl From<SubmitError> for Error {
    fn from(error: SubmitError) -> Self {
        Self::State(error.to_string())
    }
}

macro_rules! from_input {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Error {
            fn from(error: $cause) -> Self {
                Self::input(error)
            }
        }
    )*};
}

from_input!(InputError, SetupError, net::InvitationError, replay::ReadError);
