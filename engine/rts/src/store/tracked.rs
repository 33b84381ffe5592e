//! A value that is hashed by its sparse encoding, and so can gain fields at the end.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use tercio_core::encode_sparse_into;

use super::{Digest, Hashed, LeafHash};

/// A value that remembers its hash until it is edited.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Tracked<T> {
    value: T,
    #[serde(skip)]
    digest: Option<Digest>,
}

impl<T: Serialize> Tracked<T> {
    #[inline]
    pub fn edit(&mut self) -> &mut T {
        self.digest = None;
        &mut self.value
    }

    pub(super) fn into_inner(self) -> T {
        self.value
    }
}

impl<T> From<T> for Tracked<T> {
    fn from(value: T) -> Self {
        Self { value, digest: None }
    }
}

impl<T: Serialize> Hashed for Tracked<T> {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        let encode = |out: &mut Vec<u8>| encode_sparse_into(&self.value, out);
        let digest = *self.digest.get_or_insert_with(|| leaves.of_written(out, encode));
        leaves.append(&digest, out);
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), digest: self.digest }
    }

    fn clone_from(&mut self, source: &Self) {
        self.value.clone_from(&source.value);
        self.digest = source.digest;
    }
}
