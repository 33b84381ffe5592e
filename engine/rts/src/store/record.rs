//! The fixed-width, little-endian form in which columns are hashed, whatever their layout in
//! memory.

use tercio_core::{Fx, Pos};
use tercio_nav::Body;

pub(crate) trait Record: Copy + Default + PartialEq + Send + Sync {
    const BYTES: usize;

    /// Writes every field into `out`, which is `BYTES` long.
    fn write(&self, out: &mut [u8]);
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Record for $type {
            const BYTES: usize = size_of::<$type>();

            #[inline(always)]
            fn write(&self, out: &mut [u8]) {
                out.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

numbers!(u8, i8, u16, u32, i32, u64);

impl Record for bool {
    const BYTES: usize = 1;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        out[0] = u8::from(*self);
    }
}

impl Record for Fx {
    const BYTES: usize = 4;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        self.to_bits().write(out);
    }
}

impl Record for Pos {
    const BYTES: usize = 8;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        self.x.write(&mut out[..4]);
        self.y.write(&mut out[4..]);
    }
}

impl Record for Body {
    const BYTES: usize = 12;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        out.copy_from_slice(&self.to_bytes());
    }
}

/// Defines a struct or a plain enum together with its [`Record`], so that no field escapes the
/// hash.
///
/// A struct's fields are fixed for good: more state for each unit goes in a new column or table.
/// An enum may gain variants at the end.
macro_rules! record {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::store::Record for $name {
            const BYTES: usize = 0 $(+ <$type as $crate::store::Record>::BYTES)*;

            #[inline(always)]
            fn write(&self, mut _out: &mut [u8]) {
                $(
                    let (field, rest) = _out.split_at_mut(<$type as $crate::store::Record>::BYTES);
                    $crate::store::Record::write(&self.$field, field);
                    _out = rest;
                )*
            }
        }
    };
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[repr(u8)]
        $visibility enum $name { $($variants)* }

        impl $crate::store::Record for $name {
            const BYTES: usize = 1;

            #[inline(always)]
            fn write(&self, out: &mut [u8]) {
                out[0] = *self as u8;
            }
        }
    };
}
pub(crate) use record;
