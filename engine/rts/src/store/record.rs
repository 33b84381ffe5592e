//! The fixed-width, little-endian form in which columns are hashed, whatever their layout in
//! memory.

use tercio_core::{Fx, Pos};
use tercio_nav::Body;

pub(crate) trait Record: Copy + Default + PartialEq + Send + Sync {
    const BYTES: usize;
    /// Whether its first `BYTES` in memory are its fields in order, with no padding among them.
    /// [`encode`] relies on it, so the type needs a fixed `repr`.
    const IS_PLAIN: bool;

    /// Writes every field into `out`, which is `BYTES` long.
    fn write(&self, out: &mut [u8]);
}

/// The items' records, one after another. `buffer` is used unless they lie so in memory.
#[inline]
pub(super) fn encode<'a, T: Record>(items: &'a [T], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let (is_plain, length) =
        (T::IS_PLAIN && cfg!(target_endian = "little"), items.len() * T::BYTES);
    // Writing the fields one by one takes twice as long as hashing them.
    // SAFETY: it is called for plain items, and for several at once only if nothing pads them. So
    // these bytes lie within the items, and are all initialised.
    #[allow(unsafe_code)]
    let memory = |items: &'a [T]| unsafe {
        std::slice::from_raw_parts(items.as_ptr().cast::<u8>(), items.len() * T::BYTES)
    };
    if is_plain && T::BYTES == size_of::<T>() {
        return memory(items);
    }
    buffer.resize(buffer.len().max(length), 0);
    for (item, out) in items.iter().zip(buffer.chunks_exact_mut(T::BYTES)) {
        if is_plain {
            out.copy_from_slice(memory(std::slice::from_ref(item)))
        } else {
            item.write(out)
        }
    }
    &buffer[..length]
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Record for $type {
            const BYTES: usize = size_of::<$type>();
            const IS_PLAIN: bool = true;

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
    const IS_PLAIN: bool = true;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        out[0] = u8::from(*self);
    }
}

impl Record for Fx {
    const BYTES: usize = 4;
    const IS_PLAIN: bool = true;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        self.to_bits().write(out);
    }
}

impl Record for Pos {
    const BYTES: usize = 8;
    const IS_PLAIN: bool = true;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        self.x.write(&mut out[..4]);
        self.y.write(&mut out[4..]);
    }
}

impl Record for Body {
    const BYTES: usize = 12;
    const IS_PLAIN: bool = true;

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
            const IS_PLAIN: bool = true $(
                && <$type as $crate::store::Record>::IS_PLAIN
                && std::mem::offset_of!($name, $field) + <$type as $crate::store::Record>::BYTES <= Self::BYTES
            )*;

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
            const IS_PLAIN: bool = true;

            #[inline(always)]
            fn write(&self, out: &mut [u8]) {
                out[0] = *self as u8;
            }
        }
    };
}
pub(crate) use record;

#[cfg(test)]
mod tests {
    use super::*;

    record! {
        struct Padded {
            pub flag: bool,
            pub place: Pos,
        }
    }

    record! {
        struct Trailing {
            pub place: Pos,
            pub flag: bool,
        }
    }

    fn check<T: Record>(item: T) {
        let mut written = vec![0; T::BYTES];
        item.write(&mut written);
        assert_eq!(encode(&[item; 3], &mut Vec::new()), written.repeat(3));
    }

    #[test]
    fn memory_is_hashed_in_place_only_where_it_equals_the_written_fields() {
        let (place, mut body) = (Pos::from_bits(0x0102_0304, -7), Body::new(Fx::ONE, 9, true));
        body.walk(tercio_core::Offset::from_ints(-3, 4), Fx::from_int(5), Fx::HALF);
        assert_eq!([Padded::IS_PLAIN, Trailing::IS_PLAIN], [false, true]);
        check(place);
        check(body);
        check(Padded { flag: true, place });
        check(Trailing { place, flag: true });
    }
}
