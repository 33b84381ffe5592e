//! The values of a script.

use std::fmt::Write;
use std::sync::Arc;

use rhai::Dynamic;
use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Pos};

use crate::collections::{Key, List, Map};
use crate::limits::MAX_TEXT_BYTES;
use crate::work::{BULK, charge};

/// Plain data. A clone shares what it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// What a script writes as `()`.
    #[default]
    Nothing,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number with a fraction.
    Decimal(Fx),
    /// A string.
    Text(Arc<str>),
    /// A place on the map.
    Point(Pos),
    /// A unit, by a number that the host gives meaning to.
    Unit(u32),
    /// A player, likewise.
    Player(u8),
    /// An array.
    List(List),
    /// A map.
    Map(Map),
}

impl Value {
    /// It counts 1 for itself and each value within, and 1 more for every 16 bytes of text.
    pub fn size(&self) -> u32 {
        match self {
            Self::Text(text) => 1 + (text.len() / BULK) as u32,
            Self::List(list) => list.size(),
            Self::Map(map) => map.size(),
            _ => 1,
        }
    }

    /// How deep its arrays and maps nest.
    pub(crate) fn nesting(&self) -> u8 {
        match self {
            Self::List(list) => list.nesting(),
            Self::Map(map) => map.nesting(),
            _ => 0,
        }
    }

    /// What `type_of` gives.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Nothing => "()",
            Self::Bool(_) => "bool",
            Self::Int(_) => "i64",
            Self::Decimal(_) => "decimal",
            Self::Text(_) => "string",
            Self::Point(_) => "point",
            Self::Unit(_) => "unit",
            Self::Player(_) => "player",
            Self::List(_) => "array",
            Self::Map(_) => "map",
        }
    }

    /// The error for finding this where `wanted` belongs.
    pub fn mismatch(&self, wanted: &str) -> String {
        format!("expected {wanted}, found {}", self.sort())
    }

    /// Its type, as a phrase.
    pub(crate) fn sort(&self) -> String {
        match self {
            Self::Nothing => "()".into(),
            Self::Int(_) => "a whole number".into(),
            Self::List(_) => "an array".into(),
            other => format!("a {}", other.type_name()),
        }
    }

    /// A number in 65,536ths.
    pub(crate) fn to_bits(&self) -> Result<i128, String> {
        match *self {
            Self::Int(whole) => Ok(i128::from(whole) << 16),
            Self::Decimal(number) => Ok(number.to_bits().into()),
            _ => Err(self.mismatch("a number")),
        }
    }

    /// Any number as a decimal, if it fits one.
    pub fn to_decimal(&self) -> Result<Fx, String> {
        decimal(self.to_bits()?)
    }

    /// Any number, rounded to the nearest whole one.
    pub fn to_int(&self) -> Result<i64, String> {
        match *self {
            Self::Int(whole) => Ok(whole),
            _ => Ok(self.to_decimal()?.round().into()),
        }
    }

    /// The string that it is.
    pub fn as_text(&self) -> Result<&str, String> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.mismatch("a string")) }
    }

    /// The array that it is.
    pub fn as_list(&self) -> Result<&List, String> {
        if let Self::List(list) = self { Ok(list) } else { Err(self.mismatch("an array")) }
    }

    /// The map that it is.
    pub fn as_map(&self) -> Result<&Map, String> {
        if let Self::Map(map) = self { Ok(map) } else { Err(self.mismatch("a map")) }
    }

    /// As a script prints it, cut to the longest string. A player is `{player N}`, for a client to
    /// put the name there.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, false);
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text
    }

    /// It stops soon after the text has become too long.
    fn write(&self, out: &mut String, quotes: bool) {
        let mut all = |open, entries: &mut dyn Iterator<Item = (Option<&Key>, &Self)>, close| {
            out.push_str(open);
            for (index, (key, value)) in entries.enumerate() {
                if out.len() > MAX_TEXT_BYTES {
                    break;
                }
                out.push_str(if index > 0 { ", " } else { "" });
                if let Some(key) = key {
                    Self::from(key.clone()).write(out, true);
                    out.push_str(": ");
                }
                value.write(out, true);
            }
            out.push(close);
            Ok(())
        };
        _ = match self {
            Self::List(list) => all("[", &mut list.iter().map(|it| (None, it)), ']'),
            Self::Map(map) => all("#{", &mut map.iter().map(|(key, it)| (Some(key), it)), '}'),
            Self::Nothing => write!(out, "()"),
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Int(whole) => write!(out, "{whole}"),
            Self::Decimal(number) => write!(out, "{}", digits(*number)),
            Self::Text(text) if quotes => write!(out, "\"{text}\""),
            Self::Text(text) => write!(out, "{text}"),
            Self::Point(Pos { x, y }) => write!(out, "({}, {})", digits(*x), digits(*y)),
            Self::Unit(number) => write!(out, "unit {number}"),
            Self::Player(number) => write!(out, "{{player {number}}}"),
        };
    }
}

/// The decimal with so many 65,536ths.
pub(crate) fn decimal(bits: i128) -> Result<Fx, String> {
    let fitting = i32::try_from(bits).ok().filter(|&it| it != i32::MIN);
    fitting.map(Fx::from_bits).ok_or_else(|| "a decimal is beyond 32,767; use whole numbers".into())
}

/// A decimal with up to four places. Text can reach the state, so no other crate decides it.
fn digits(number: Fx) -> String {
    let places = (i64::from(number.to_bits()).abs() * 10_000 + (1 << 15)) >> 16;
    let sign = if number < Fx::ZERO && places > 0 { "-" } else { "" };
    let fraction = format!("{:04}", places % 10_000);
    format!("{sign}{}.{:0<1}", places / 10_000, fraction.trim_end_matches('0'))
}

macro_rules! conversions {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(bool => Bool, u16 => Int, i32 => Int, u32 => Int, i64 => Int, Fx => Decimal);
conversions!(&str => Text, String => Text, Pos => Point, List => List, Map => Map);

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

/// Rhai holds what it can work on by itself as its own types, and the rest as a boxed `Value`.
impl Value {
    pub(crate) fn into_dynamic(self) -> Dynamic {
        match self {
            Self::Nothing => Dynamic::UNIT,
            Self::Bool(truth) => truth.into(),
            Self::Int(whole) => Dynamic::from_int(whole),
            Self::Text(text) => (*text).into(),
            other => Dynamic::from(other),
        }
    }
}

impl TryFrom<Dynamic> for Value {
    type Error = String;

    fn try_from(value: Dynamic) -> Result<Self, String> {
        let value = value.flatten();
        if let Ok(whole) = value.as_int() {
            Ok(Self::Int(whole))
        } else if let Ok(text) = value.as_immutable_string_ref() {
            // If that is too much work, the script's next operation fails.
            _ = charge(text.len() / BULK);
            Ok(text.as_str().into())
        } else if let Ok(truth) = value.as_bool() {
            Ok(Self::Bool(truth))
        } else if let Ok(letter) = value.as_char() {
            Ok(letter.to_string().into())
        } else if value.is_unit() {
            Ok(Self::Nothing)
        } else {
            let cause = "a range, a function or all of `state` cannot be kept or passed here";
            value.try_cast().ok_or_else(|| cause.into())
        }
    }
}
