//! Containers that know what changed in them, so that an unchanged part is not hashed again.

mod bits;
mod column;
mod digest;
mod prefetch;
mod record;
mod table;
mod tracked;

pub(crate) use bits::{bits, set_bits};
pub(crate) use column::{BlockMut, Column, PAGE, Stale};
pub(crate) use digest::{Digest, LeafHash};
pub(crate) use prefetch::{LEAD, prefetch};
pub(crate) use record::{Record, record};
pub(crate) use table::Table;
pub(crate) use tracked::Tracked;

/// A container that makes up one section of the state's hash.
pub(crate) trait Hashed {
    /// Appends the hash of each of its blocks. Only blocks that have changed are hashed again.
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>);
}

impl<T: Hashed> Hashed for Vec<T> {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        self.iter_mut().for_each(|item| item.write_digests(leaves, out));
    }
}

/// Counts the changes to something, so that a cache can tell whether it is out of date.
///
/// Revisions are neither stored nor hashed, so they can be compared only within one world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(u64);

impl Revision {
    /// It is later than the default, which stands for never.
    const FIRST: Self = Self(1);

    #[inline]
    pub fn bump(&mut self) {
        self.0 = self.0.wrapping_add(1);
    }
}

/// Defines a struct whose `clone_from` reuses the memory of every field, which `derive` does not
/// do.
macro_rules! reusing_clone {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$field_meta])* $field_visibility $field: $type,)*
        }

        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use reusing_clone;
