//! What the relay says when it turns a client or a request away.

use std::fmt::Display;

/// Why a match is not created or entered.
pub(crate) struct Refusal {
    /// One of a few fixed words, for metrics and the HTTP API.
    pub(crate) reason: &'static str,
    pub(crate) message: String,
}

impl Refusal {
    pub(crate) const INVALID: &str = "invalid";
    pub(crate) const NAME_TAKEN: &str = "name_taken";
    pub(crate) const BANNED: &str = "banned";
    pub(crate) const OVERLOADED: &str = "overloaded";
    pub(crate) const LACKS_MEMORY: &str = "memory_bytes";

    pub(crate) fn new(reason: &'static str, message: impl ToString) -> Self {
        Self { reason, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::new(Self::INVALID, message)
    }

    pub(crate) fn cut_body(cause: impl Display) -> Self {
        Self::invalid(format_args!("the body is cut: {cause}"))
    }

    pub(crate) fn draining() -> Self {
        Self::new("draining", "the relay is shutting down, and takes no new matches")
    }

    pub(crate) fn disk(cause: impl Display) -> Self {
        Self::new("disk", format_args!("the relay cannot store a match at present: {cause}"))
    }
}
