//! The encoding that is hashed where state must be able to grow. It is never decoded.
//!
//! It is the same as postcard's, except in structs and tuples. There each field is written after
//! its index, counted from 1, and a zero follows the last. A field whose encoding is all zeros is
//! left out. So a field that is added at the end, at any depth, changes nothing while it is 0,
//! `false`, `None`, empty, an enum's first variant, or made of those.

use serde::ser::{self, Serialize, Serializer};

use crate::codec::encode_into;

/// Appends the sparse encoding of a value, or nothing if that is all zeros.
///
/// # Panics
/// As [`encode`](crate::encode) does.
pub fn encode_sparse_into<T: Serialize + ?Sized>(value: &T, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    value.serialize(Sparse(bytes)).unwrap_or_else(|error| {
        panic!("{} cannot be encoded: {error}", std::any::type_name::<T>())
    });
    if is_zero(&bytes[start..]) {
        bytes.truncate(start);
    }
}

/// Whether bytes add nothing to a hash.
#[inline]
pub fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

type Error = serde::de::value::Error;
type Written = Result<(), Error>;

struct Sparse<'a>(&'a mut Vec<u8>);

impl<'a> Sparse<'a> {
    #[inline]
    fn plain(self, value: &(impl Serialize + ?Sized)) -> Self {
        encode_into(value, self.0);
        self
    }

    /// Writes what postcard does for an unsigned number. Nearly all state is such numbers, and this
    /// takes a third of the time.
    #[inline]
    fn varint(self, mut number: u64) -> Self {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    #[inline]
    fn counted(self, length: Option<usize>) -> Result<Self, Error> {
        let length = length.ok_or_else(|| ser::Error::custom("a sequence has no known length"))?;
        Ok(self.varint(length as u64))
    }

    #[inline]
    fn fields(self) -> Result<Fields<'a>, Error> {
        Ok(Fields { bytes: self.0, place: 0 })
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty)),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Written {
            self.plain(&value);
            Ok(())
        }
    )*};
}

macro_rules! varints {
    ($($method:ident($type:ty)),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Written {
            self.varint(value.into());
            Ok(())
        }
    )*};
}

impl<'a> Serializer for Sparse<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeTuple = Fields<'a>;
    type SerializeTupleStruct = Fields<'a>;
    type SerializeTupleVariant = Fields<'a>;
    type SerializeStruct = Fields<'a>;
    type SerializeStructVariant = Fields<'a>;

    varints!(serialize_bool(bool), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));
    scalars!(serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));
    scalars!(serialize_u128(u128), serialize_i128(i128), serialize_f32(f32), serialize_f64(f64));
    scalars!(serialize_u8(u8), serialize_char(char), serialize_str(&str));
    scalars!(serialize_bytes(&[u8]));

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self.varint(1))
    }

    fn serialize_unit(self) -> Written {
        Ok(())
    }

    /// It is written as a struct with no fields, so that it can gain some later.
    fn serialize_unit_struct(self, _: &str) -> Written {
        self.serialize_u8(0)
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Written {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Written {
        value.serialize(self.varint(index.into()))
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Self, Error> {
        self.counted(length)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Self, Error> {
        self.counted(length)
    }

    fn serialize_tuple(self, _: usize) -> Result<Fields<'a>, Error> {
        self.fields()
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Fields<'a>, Error> {
        self.fields()
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Fields<'a>, Error> {
        self.fields()
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Fields<'a>, Error> {
        self.varint(index.into()).fields()
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Fields<'a>, Error> {
        self.varint(index.into()).fields()
    }
}

macro_rules! lists {
    ($($trait:ident: $($method:ident),*;)*) => {$(
        impl ser::$trait for Sparse<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
                value.serialize(Sparse(self.0))
            })*

            fn end(self) -> Written {
                Ok(())
            }
        }
    )*};
}

lists! {
    SerializeSeq: serialize_element;
    SerializeMap: serialize_key, serialize_value;
}

/// A struct or tuple that is being written.
struct Fields<'a> {
    bytes: &'a mut Vec<u8>,
    /// The index of the last field.
    place: u32,
}

impl Fields<'_> {
    #[inline]
    fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        let start = self.bytes.len();
        self.place += 1;
        Sparse(self.bytes).varint(self.place.into());
        let value_start = self.bytes.len();
        value.serialize(Sparse(self.bytes))?;
        if is_zero(&self.bytes[value_start..]) {
            self.bytes.truncate(start);
        }
        Ok(())
    }
}

macro_rules! records {
    ($($trait:ident::$method:ident($($name:ty)?);)*) => {$(
        impl ser::$trait for Fields<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Written {
                self.add(value)
            }

            $(fn skip_field(&mut self, _: $name) -> Written {
                self.add(&())
            })?

            #[inline]
            fn end(self) -> Written {
                self.bytes.push(0);
                Ok(())
            }
        }
    )*};
}

records! {
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(&'static str);
    SerializeStructVariant::serialize_field(&'static str);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Serialize;

    use super::encode_sparse_into;

    fn sparse(value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode_sparse_into(value, &mut bytes);
        bytes
    }

    #[derive(Serialize)]
    struct Old {
        gold: u32,
        name: &'static str,
    }

    #[derive(Default, Serialize)]
    struct New {
        coins: u32,
        name: &'static str,
        debts: Vec<(u8, i64)>,
        rival: Option<u8>,
    }

    #[test]
    fn the_encoding_is_pinned() {
        let value = (0_u8, Some(-2_i32), BTreeMap::from([(0_u8, Old { gold: 300, name: "a" })]));
        assert_eq!(sparse(&value), [2, 1, 3, 3, 1, 0, 1, 172, 2, 2, 1, b'a', 0, 0]);
        assert!(sparse(&New::default()).is_empty());
    }

    #[test]
    fn a_new_field_counts_only_once_it_holds_something() {
        let old = sparse(&vec![Old { gold: 5, name: "" }, Old { gold: 0, name: "b" }]);
        let new = |rival| {
            let second = New { name: "b", ..New::default() };
            sparse(&vec![New { coins: 5, rival, ..New::default() }, second])
        };
        assert_eq!(new(None), old);
        assert_ne!(new(Some(0)), old);
    }

    #[test]
    fn a_value_in_another_place_differs() {
        assert_ne!(sparse(&(0, 7)), sparse(&(7, 0)));
        assert_ne!(sparse(&((1, 0), 2)), sparse(&((1, 2), 0)));
        assert_ne!(sparse(&vec![0]), sparse(&vec![0, 0]));
    }
}
