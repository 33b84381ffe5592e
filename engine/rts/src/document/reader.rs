//! Fills serde types from a document, refusing unknown keys and naming the place of each mistake.

use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::forward_to_deserialize_any;
use serde_json::Value;

use super::{Fault, Item, Node, Place, canonical};

#[derive(Debug)]
pub(crate) struct ReadError {
    pub(super) place: Option<Place>,
    pub(super) fault: Fault,
}

impl ReadError {
    /// Notes, on the way out, that the mistake lies inside `node`, which is `part` of its parent.
    pub(super) fn inside(mut self, part: &str, node: &Node) -> Self {
        let joint =
            if self.fault.path.is_empty() || self.fault.path.starts_with('[') { "" } else { "." };
        self.fault.path = format!("{part}{joint}{}", self.fault.path);
        self.place = self.place.or_else(|| node.place.clone());
        self
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault.fmt(formatter)
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self { place: None, fault: Fault::new("", cause.to_string()) }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format_args!("`{field}` is missing"))
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self { place: None, fault: Fault::unknown("", "choice", variant, expected.iter().copied()) }
    }
}

impl Node {
    fn expected(&self, what: &str) -> ReadError {
        let found = match &self.value {
            Item::Text(text) => format!("the text {text:?}"),
            Item::Integer(number) => number.to_string(),
            Item::Decimal(text) => text.clone(),
            Item::Flag(flag) => flag.to_string(),
            Item::List(items) => format!("a list of {}", items.len()),
            Item::Table(_) => "a table".to_owned(),
        };
        de::Error::custom(format_args!("expected {what}, found {found}"))
    }

    /// The value as JSON, with each number and flag as text so that none is rounded.
    fn to_json(&self) -> Value {
        match &self.value {
            Item::Text(text) | Item::Decimal(text) => text.as_str().into(),
            Item::Integer(number) => number.to_string().into(),
            Item::Flag(flag) => flag.to_string().into(),
            Item::List(items) => items.iter().map(Node::to_json).collect(),
            Item::Table(entries) => entries.iter().map(|(key, it)| (key, it.to_json())).collect(),
        }
    }

    /// A whole number, also when it is written as `3.0` or in quotes.
    fn whole<T: TryFrom<i128> + fmt::Display>(&self, least: T, most: T) -> Result<T, ReadError> {
        let number = match &self.value {
            Item::Integer(number) => Some(*number),
            Item::Text(text) => text.trim().parse().ok(),
            Item::Decimal(text) => {
                text.trim_end_matches('0').strip_suffix('.').and_then(|text| text.parse().ok())
            }
            _ => None,
        };
        let number = number.ok_or_else(|| self.expected("a whole number"))?;
        T::try_from(number).map_err(|_| self.expected(&format!("a number from {least} to {most}")))
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
            visitor.$visit(self.whole(<$type>::MIN, <$type>::MAX)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for &Node {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.value {
            Item::Text(text) | Item::Decimal(text) => visitor.visit_str(text),
            Item::Integer(_) => self.deserialize_i64(visitor),
            Item::Flag(flag) => visitor.visit_bool(*flag),
            Item::List(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            Item::Table(entries) => {
                visitor.visit_map(Entries { entries: entries.iter(), current: None })
            }
        }
    }

    whole_numbers!(deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32);
    whole_numbers!(deserialize_u64 visit_u64 u64, deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64);

    /// Fixed-point numbers ask for text, so a number is handed over as it was written.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.value {
            Item::Text(text) | Item::Decimal(text) => visitor.visit_str(text),
            Item::Integer(number) => visitor.visit_str(&number.to_string()),
            _ => Err(self.expected("a single number or name")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.value {
            Item::Flag(flag) => visitor.visit_string(flag.to_string()),
            _ => self.deserialize_str(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.value {
            Item::Flag(flag) => visitor.visit_bool(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// TOML has no word for nothing, so `false` takes away what would be inherited.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.value {
            Item::Flag(false) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    /// One item may stand for a list of one.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.value {
            Item::List(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            _ => visitor.visit_seq(Items(std::slice::from_ref(self).iter().enumerate())),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        match &self.value {
            Item::List(items) if items.len() == length => self.deserialize_any(visitor),
            _ => Err(self.expected(&format!("a list of {length} numbers"))),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.value {
            Item::Table(_) => self.deserialize_any(visitor),
            _ => Err(self.expected("a table")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if let Item::Table(entries) = &self.value
            && let Some((key, node)) =
                entries.iter().find(|(key, _)| !fields.contains(&key.as_str()))
        {
            return Err(ReadError {
                place: node.place.clone(),
                fault: Fault::unknown("", "key", key, fields.iter().copied()),
            });
        }
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let Item::Text(text) = &self.value else {
            return Err(self.expected(&format!("one of {}", variants.join(", "))));
        };
        let variant =
            variants.iter().copied().find(|variant| canonical(variant) == canonical(text));
        visitor.visit_enum(variant.unwrap_or(text).into_deserializer())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        match self.value {
            Item::List(_) | Item::Table(_) if name == "Verbatim" => {
                visitor.visit_newtype_struct(self.to_json().to_string().into_deserializer())
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    forward_to_deserialize_any! {
        i8 i16 i128 u128 f32 f64 char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Node>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = ReadError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, ReadError> {
        let Some((index, node)) = self.0.next() else { return Ok(None) };
        seed.deserialize(node).map(Some).map_err(|error| error.inside(&format!("[{index}]"), node))
    }
}

struct Entries<'a> {
    entries: std::slice::Iter<'a, (String, Node)>,
    current: Option<&'a (String, Node)>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = ReadError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, ReadError> {
        self.current = self.entries.next();
        let Some((key, node)) = self.current else { return Ok(None) };
        seed.deserialize(key.as_str().into_deserializer())
            .map(Some)
            .map_err(|error: ReadError| error.inside(key, node))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, ReadError> {
        let (key, node) =
            self.current.take().ok_or_else(|| de::Error::custom("a value has no key"))?;
        seed.deserialize(node).map_err(|error| error.inside(key, node))
    }
}
