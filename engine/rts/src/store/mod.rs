//! Containers that know what changed in them, so that an unchanged part is not hashed again.

mod column;
mod record;
mod table;

use tercio_core::StateHash;

pub(crate) use column::{BlockMut, Column, Stale};
pub(crate) use record::{Record, record};
pub(crate) use table::{Table, Tracked};

/// The hash of a block or a value. That of zeros is zeros, so that unused state adds nothing.
fn digest_of(bytes: &[u8]) -> StateHash {
    let is_zero = |chunk: &[u8]| chunk.iter().fold(0, |bits, byte| bits | byte) == 0;
    if bytes.chunks(256).all(is_zero) { StateHash::default() } else { StateHash::of_bytes(bytes) }
}

/// Defines a struct whose `clone_from` reuses the memory of every field, which `derive` does not do.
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
