//! Bounds how deep a decoder recurses, and how many items it makes of a few bytes.
//!
//! Serde's formats leave both to their caller. [`Limited`] wraps each part of a decoder that can
//! lead to a nested value, and counts.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

/// How deep a decoded value may nest. Each struct, tuple, list, map, enum and `Some` is a level.
///
/// At this depth an unoptimised build needs about half of a 1 MiB stack. The limit decides which
/// commands run, so it is the same on every platform and never changes.
pub const MAX_DEPTH: u32 = 128;

/// Lists and maps may hold this many items in all, and [`ITEMS_PER_BYTE`] more for each byte. Only
/// items that take no bytes, such as `()`, can exceed that.
const FREE_ITEMS: usize = 1 << 16;
const ITEMS_PER_BYTE: usize = 2;

/// The limit that a value broke.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Exceeded {
    #[error("it nests more than {MAX_DEPTH} levels deep; keep its parts in a flat list")]
    Depth,
    #[error("its lists hold more than {FREE_ITEMS} items that take no bytes; store a count")]
    Items,
}

/// What one value may still use.
pub(super) struct Budget {
    items: Cell<usize>,
    /// The limit that was exceeded. It is kept here because postcard's errors cannot carry a cause.
    exceeded: Cell<Option<Exceeded>>,
}

impl Budget {
    /// The budget of a value that takes this many bytes.
    pub fn new(bytes: usize) -> Self {
        let items = bytes.saturating_mul(ITEMS_PER_BYTE).saturating_add(FREE_ITEMS);
        Self { items: Cell::new(items), exceeded: Cell::new(None) }
    }

    pub fn decode<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        &self,
        from: D,
    ) -> Result<T, D::Error> {
        T::deserialize(Level { budget: self, depth: 0, is_list: false }.wrap(from))
    }

    pub fn exceeded(&self) -> Option<Exceeded> {
        self.exceeded.get()
    }

    #[cold]
    fn refuse<E: Error>(&self, exceeded: Exceeded) -> E {
        self.exceeded.set(Some(exceeded));
        E::custom(exceeded)
    }
}

/// One level of nesting within a value.
#[derive(Clone, Copy)]
struct Level<'a> {
    budget: &'a Budget,
    depth: u32,
    /// Whether the number of items comes from the bytes, as in a list, and not from the type, as in
    /// a struct.
    is_list: bool,
}

impl<'a> Level<'a> {
    #[inline]
    fn wrap<T>(self, inner: T) -> Limited<'a, T> {
        Limited { inner, level: self }
    }

    #[inline]
    fn descend<T, E: Error>(self, inner: T) -> Result<Limited<'a, T>, E> {
        if self.depth == MAX_DEPTH {
            return Err(self.budget.refuse(Exceeded::Depth));
        }
        Ok(Self { depth: self.depth + 1, ..self }.wrap(inner))
    }

    #[inline]
    fn count_item<E: Error>(self) -> Result<(), E> {
        if self.is_list {
            let left = self.budget.items.get().checked_sub(1);
            self.budget.items.set(left.ok_or_else(|| self.budget.refuse(Exceeded::Items))?);
        }
        Ok(())
    }
}

/// A deserializer, visitor, seed or accessor that keeps to a [`Budget`].
struct Limited<'a, T> {
    inner: T,
    level: Level<'a>,
}

/// Passes on requests for values that hold no others.
macro_rules! scalars {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method(visitor)
        }
    )*};
}

macro_rules! containers {
    ($is_list:literal: $($method:ident($($name:ident: $type:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(
            self,
            $($name: $type,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            self.inner.$method($($name,)* Level { is_list: $is_list, ..self.level }.wrap(visitor))
        }
    )*};
}

type Name = &'static str;
type Names = &'static [Name];

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Limited<'_, D> {
    type Error = D::Error;

    scalars!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    scalars!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    scalars!(deserialize_f32 deserialize_f64 deserialize_bool deserialize_char deserialize_unit);
    scalars!(deserialize_str deserialize_string deserialize_identifier);

    containers!(true: deserialize_seq() deserialize_map());
    // CBOR accepts a list where bytes are expected, so these may nest too.
    containers! { false:
        deserialize_bytes()
        deserialize_byte_buf()
        deserialize_any()
        deserialize_ignored_any()
        deserialize_option()
        deserialize_unit_struct(name: Name)
        deserialize_newtype_struct(name: Name)
        deserialize_tuple(length: usize)
        deserialize_tuple_struct(name: Name, length: usize)
        deserialize_struct(name: Name, fields: Names)
        deserialize_enum(name: Name, variants: Names)
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

/// Passes on what a self-describing format finds in place of a container.
macro_rules! visits {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        #[inline]
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
}

macro_rules! descents {
    ($($method:ident($access:ident))*) => {$(
        #[inline]
        fn $method<A: $access<'de>>(self, access: A) -> Result<V::Value, A::Error> {
            self.inner.$method(self.level.descend(access)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Limited<'_, V> {
    type Value = V::Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(out)
    }

    // Serde widens the narrower numbers to these.
    visits!(visit_u64(it: u64) visit_i64(it: i64) visit_u128(it: u128) visit_i128(it: i128));
    visits!(visit_f64(it: f64) visit_bool(it: bool) visit_none() visit_unit());
    visits!(visit_str(it: &str) visit_string(it: String) visit_borrowed_str(it: &'de str));
    visits!(visit_bytes(it: &[u8]) visit_byte_buf(it: Vec<u8>) visit_borrowed_bytes(it: &'de [u8]));

    descents!(visit_some(Deserializer) visit_newtype_struct(Deserializer));
    descents!(visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess));
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Limited<'_, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.level.wrap(from))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Limited<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.level.count_item()?;
        self.inner.next_element_seed(self.level.wrap(seed))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint()
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Limited<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.level.count_item()?;
        self.inner.next_key_seed(self.level.wrap(seed))
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.level.wrap(seed))
    }

    // There is no size hint, because postcard would pass on whatever length the bytes claim.
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Limited<'a, A> {
    type Error = A::Error;
    type Variant = Limited<'a, A::Variant>;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, variant) = self.inner.variant_seed(seed)?;
        Ok((name, self.level.wrap(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Limited<'_, A> {
    type Error = A::Error;

    #[inline]
    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.level.wrap(seed))
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, size: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.inner.tuple_variant(size, self.level.wrap(visitor))
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.inner.struct_variant(fields, self.level.wrap(visitor))
    }
}
