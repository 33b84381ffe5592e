//! Why the client stops, and its exit status.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use tercio::net::{Error, ErrorKind};

pub type Result<T> = std::result::Result<T, Failure>;

pub struct Failure {
    message: String,
    status: u8,
}

impl Failure {
    /// A flag, a file or this machine is at fault.
    pub fn input(cause: impl Display) -> Self {
        Self { message: cause.to_string(), status: 2 }
    }

    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::input(format_args!("{}: {cause}", path.display()))
    }

    pub fn graphics(cause: macroquad::Error) -> Self {
        Self::input(format_args!("the graphics driver cannot draw the game: {cause}"))
    }

    /// The network or the other side is at fault.
    pub fn remote(cause: impl Display) -> Self {
        Self { message: cause.to_string(), status: 3 }
    }

    /// Prints it, without the control characters that a file or a host may have put in.
    pub fn report(self) -> ExitCode {
        eprintln!("error: {}", self.message.replace(|it: char| it.is_control() && it != '\n', "?"));
        self.status.into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::Input { Self::input(error) } else { Self::remote(error) }
    }
}
