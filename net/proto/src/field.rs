//! One field in which two states differ.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One field in which two states differ. It prints as `units[17].health: 40, expected 41`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    path: String,
    actual: String,
    expected: String,
}

impl Field {
    /// The field at `path` is `actual` on the peer that went wrong.
    pub fn new(path: &str, actual: &str, expected: &str) -> Self {
        Self { path: path.into(), actual: actual.into(), expected: expected.into() }
    }

    /// Where the field is in the state.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its value on the peer that went wrong.
    pub fn actual(&self) -> &str {
        &self.actual
    }

    /// Its value on the others.
    pub fn expected(&self) -> &str {
        &self.expected
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}, expected {}", self.path, self.actual, self.expected)
    }
}
