//! Any `Serialize` value as a tree that can be walked and printed.

use std::fmt::{self, Display, Write};

use serde::Serialize;
use serde::ser::{self, Serializer};

/// A value as its human-readable `Serialize` shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// A name with no data: `None`, `()`, `true`, or a unit variant.
    Word(&'static str),
    Signed(i64),
    Unsigned(u64),
    /// Any other scalar, already printed.
    Printed(String),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Struct(Vec<(&'static str, Value)>),
    Variant(&'static str, Box<Value>),
}

impl Value {
    /// A part whose `Serialize` fails becomes a scalar that says so.
    pub(super) fn of<T: Serialize + ?Sized>(value: &T) -> Self {
        value.serialize(Capture).unwrap_or_else(|error| Self::Printed(format!("<{error}>")))
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Signed(_) | Self::Unsigned(_) | Self::Printed(_))
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Signed(number) => number.fmt(out),
            Self::Unsigned(number) => number.fmt(out),
            Self::Printed(text) => out.write_str(text),
            Self::List(items) => write_all(out, ['[', ']'], items, |out, item| item.fmt(out)),
            Self::Map(entries) => write_all(out, ['{', '}'], entries, write_pair),
            Self::Struct(fields) => write_all(out, ['{', '}'], fields, write_pair),
            Self::Variant(name, data) => write!(out, "{name}({data})"),
        }
    }
}

fn write_pair(out: &mut fmt::Formatter<'_>, (key, value): &(impl Display, Value)) -> fmt::Result {
    write!(out, "{key}: {value}")
}

fn write_all<T>(
    out: &mut fmt::Formatter<'_>,
    [open, close]: [char; 2],
    items: &[T],
    write: impl Fn(&mut fmt::Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    out.write_char(open)?;
    for (index, item) in items.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        write(out, item)?;
    }
    out.write_char(close)
}

type Error = serde::de::value::Error;
type Captured = Result<Value, Error>;

struct Capture;

macro_rules! scalars {
    ($($method:ident($type:ty) => $make:expr;)*) => {$(
        fn $method(self, value: $type) -> Captured {
            Ok($make(value))
        }
    )*};
}

fn signed(number: impl Into<i64>) -> Value {
    Value::Signed(number.into())
}

fn unsigned(number: impl Into<u64>) -> Value {
    Value::Unsigned(number.into())
}

fn printed(value: impl fmt::Debug) -> Value {
    Value::Printed(format!("{value:?}"))
}

/// Fixed-point numbers and hashes present themselves as text, and read best without quotes.
fn text(text: &str) -> Value {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let numeric = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_hexdigit() || c == '.');
    if numeric { Value::Printed(text.to_owned()) } else { printed(text) }
}

impl Serializer for Capture {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Parts<Value>;
    type SerializeTuple = Parts<Value>;
    type SerializeTupleStruct = Parts<Value>;
    type SerializeTupleVariant = Parts<Value>;
    type SerializeMap = Parts<(Value, Value)>;
    type SerializeStruct = Parts<(&'static str, Value)>;
    type SerializeStructVariant = Parts<(&'static str, Value)>;

    scalars! {
        serialize_bool(bool) => |yes| Value::Word(if yes { "true" } else { "false" });
        serialize_i8(i8) => signed;
        serialize_i16(i16) => signed;
        serialize_i32(i32) => signed;
        serialize_i64(i64) => signed;
        serialize_i128(i128) => printed;
        serialize_u8(u8) => unsigned;
        serialize_u16(u16) => unsigned;
        serialize_u32(u32) => unsigned;
        serialize_u64(u64) => unsigned;
        serialize_u128(u128) => printed;
        serialize_f32(f32) => printed;
        serialize_f64(f64) => printed;
        serialize_char(char) => printed;
        serialize_str(&str) => text;
        serialize_unit_struct(&'static str) => Value::Word;
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Captured {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Captured {
        Ok(Value::Word("None"))
    }

    /// `Some` is left out of paths, unless it is all that tells the value from `None`.
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Captured {
        Ok(match Value::of(value) {
            inner @ (Value::Word("None") | Value::Variant("Some", _)) => wrap(Some("Some"), inner),
            inner => inner,
        })
    }

    fn serialize_unit(self) -> Captured {
        Ok(Value::Word("()"))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Captured {
        Ok(Value::Word(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Captured {
        Ok(Value::of(value))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Captured {
        Ok(wrap(Some(variant), Value::of(value)))
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<Self::SerializeSeq, Error> {
        Parts::new(None, len.unwrap_or(0))
    }

    fn serialize_tuple(self, len: usize) -> Result<Self::SerializeTuple, Error> {
        Parts::new(None, len)
    }

    fn serialize_tuple_struct(self, _: &str, len: usize) -> Result<Self::SerializeTuple, Error> {
        Parts::new(None, len)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Self::SerializeTuple, Error> {
        Parts::new(Some(variant), len)
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Self::SerializeMap, Error> {
        Parts::new(None, len.unwrap_or(0))
    }

    fn serialize_struct(self, _: &str, len: usize) -> Result<Self::SerializeStruct, Error> {
        Parts::new(None, len)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Self::SerializeStruct, Error> {
        Parts::new(Some(variant), len)
    }
}

/// The parts of a compound value so far.
struct Parts<T> {
    variant: Option<&'static str>,
    parts: Vec<T>,
}

impl<T> Parts<T> {
    fn new(variant: Option<&'static str>, len: usize) -> Result<Self, Error> {
        Ok(Self { variant, parts: Vec::with_capacity(len) })
    }
}

fn wrap(variant: Option<&'static str>, value: Value) -> Value {
    match variant {
        Some(name) => Value::Variant(name, Box::new(value)),
        None => value,
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($key:ident)?): $part:ty => $make:expr;)*) => {$(
        impl ser::$trait for Parts<$part> {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($key: &'static str,)?
                value: &T,
            ) -> Result<(), Error> {
                self.parts.push(($($key,)? Value::of(value)));
                Ok(())
            }

            fn end(self) -> Captured {
                Ok(wrap(self.variant, $make(self.parts)))
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element(): Value => Value::List;
    SerializeTuple::serialize_element(): Value => Value::List;
    SerializeTupleStruct::serialize_field(): Value => Value::List;
    SerializeTupleVariant::serialize_field(): Value => Value::List;
    SerializeStruct::serialize_field(key): (&'static str, Value) => Value::Struct;
    SerializeStructVariant::serialize_field(key): (&'static str, Value) => Value::Struct;
}

impl ser::SerializeMap for Parts<(Value, Value)> {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.parts.push((Value::of(key), Value::Word("()")));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let entry =
            self.parts.last_mut().ok_or_else(|| ser::Error::custom("a value with no key"))?;
        entry.1 = Value::of(value);
        Ok(())
    }

    fn end(self) -> Captured {
        Ok(Value::Map(self.parts))
    }
}
