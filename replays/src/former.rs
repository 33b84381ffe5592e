//! Former names, until their callers have moved.

use std::io::Read;

use crate::{Footer, Reader, Verification};

#[doc(hidden)]
impl<R: Read> Reader<R> {
    pub fn ending(&self) -> Option<&Footer> {
        self.footer()
    }
}

#[doc(hidden)]
impl Verification {
    pub fn ending(&self) -> Option<&Footer> {
        self.footer()
    }
}
