//! The errors of every transport.

pub use tercio_proto::{Error, ErrorKind};

pub(crate) type Result<T> = std::result::Result<T, Error>;
