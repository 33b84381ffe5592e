//! Exit statuses, and the errors that lead to them.

use std::fmt::Display;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Failure>;

/// How a command ended. Scripts rely on these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// A desync, a mismatch or damage.
    CheckFailed = 1,
    /// Bad usage or unreadable input.
    BadInput = 2,
    /// Refused by, or lost contact with, the other side.
    Remote = 3,
}

impl Status {
    /// The status of a command whose job was one check.
    pub fn of_check(passed: bool) -> Self {
        if passed { Self::Success } else { Self::CheckFailed }
    }
}

/// Why a program stopped early.
#[derive(Debug)]
pub struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    pub fn check(message: impl Display) -> Self {
        Self { status: Status::CheckFailed, message: message.to_string() }
    }

    pub fn input(message: impl Display) -> Self {
        Self { status: Status::BadInput, message: message.to_string() }
    }

    /// Bad input, with the name of the file in front.
    pub fn file(path: &Path, message: impl Display) -> Self {
        Self::input(format!("{}: {message}", crate::escape::path(path)))
    }

    pub fn remote(message: impl Display) -> Self {
        Self { status: Status::Remote, message: message.to_string() }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn message(&self) -> &str {
        &self.message
    }
}

impl From<tercio::net::Error> for Failure {
    fn from(error: tercio::net::Error) -> Self {
        let message = crate::escape::line(&error.to_string());
        if error.kind() == tercio::net::ErrorKind::Input {
            Self::input(message)
        } else {
            Self::remote(message)
        }
    }
}
