//! Names in a rules file, and the numbers that stand for them in a match.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use tercio_core::SetupError;

use crate::document::canonical;

macro_rules! type_numbers {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        /// It is the place of its name among the rules' names of that sort, in alphabetical order.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u16);

        impl From<u16> for $name {
            fn from(number: u16) -> Self {
                Self(number)
            }
        }
    )*};
}

type_numbers!(
    /// A type of unit or building.
    UnitType,
    /// A type of research.
    ResearchType,
    /// A type of ability.
    AbilityType,
    /// A type of item.
    ItemType
);

/// A mention of something that the rules define elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention<T> {
    pub(super) name: String,
    pub(super) id: T,
}

impl<T: Copy> Mention<T> {
    /// The name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the name stands for. For an armour type it is the place in `armour_types`, and for a
    /// damage type or a faction, its place in alphabetical order.
    pub fn id(&self) -> T {
        self.id
    }
}

impl<T> Serialize for Mention<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de, T: Default> Deserialize<'de> for Mention<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { name: canonical(&String::deserialize(deserializer)?), id: T::default() })
    }
}

/// Things by name, in alphabetical order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Named<T> {
    pub names: Vec<String>,
    pub items: Vec<T>,
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self { names: Vec::new(), items: Vec::new() }
    }
}

impl<T> Named<T> {
    pub fn find(&self, name: &str) -> Option<u16> {
        self.names.binary_search(&canonical(name)).ok().map(|index| index as u16)
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(&self.items))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (names, items) = BTreeMap::<String, T>::deserialize(deserializer)?.into_iter().unzip();
        Ok(Self { names, items })
    }
}

/// A whole number that the dice choose, written `[low, high]`, or as one number when it is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roll {
    /// The least that it can be.
    pub low: i32,
    /// The most that it can be.
    pub high: i32,
}

impl Serialize for Roll {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq([self.low, self.high])
    }
}

impl<'de> Deserialize<'de> for Roll {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrTwo;

        impl<'de> Visitor<'de> for OneOrTwo {
            type Value = Roll;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a whole number, or `[low, high]`")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Roll, A::Error> {
                let low =
                    items.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
                let Some(high) = items.next_element()? else { return Ok(Roll { low, high: low }) };
                match items.next_element::<i32>()? {
                    None => Ok(Roll { low, high }),
                    Some(_) => Err(de::Error::invalid_length(3, &self)),
                }
            }
        }

        deserializer.deserialize_seq(OneOrTwo)
    }
}

/// So many units of each type, written `{ pikeman = 3, wolf = [2, 4] }`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roster(pub(super) Vec<(Mention<UnitType>, Roll)>);

impl Roster {
    /// Each type and its count, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (UnitType, Roll)> {
        self.0.iter().map(|(unit, count)| (unit.id, *count))
    }
}

impl Serialize for Roster {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(unit, count)| (unit, count)))
    }
}

impl<'de> Deserialize<'de> for Roster {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}

/// Keys that the engine keeps for a game's own code, from a `custom` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Custom(BTreeMap<String, String>);

impl Custom {
    /// The value of `key` as a number, an [`Fx`](tercio_core::Fx), a `bool` or a `String`.
    ///
    /// # Errors
    /// When the key is missing or its value is not of that type.
    pub fn get<T: FromStr>(&self, key: &str) -> Result<T, SetupError> {
        let refuse = |cause: String| SetupError::new(format!("the custom key `{key}` {cause}"));
        let text = self
            .0
            .get(&canonical(key))
            .ok_or_else(|| refuse("is missing from the rules".to_owned()))?;
        text.parse().map_err(|_| refuse(format!("cannot be {text:?}")))
    }

    /// As [`get`](Self::get), with a value for when the key is missing.
    ///
    /// # Errors
    /// When its value is not of that type.
    pub fn get_or<T: FromStr>(&self, key: &str, default: T) -> Result<T, SetupError> {
        if self.has(key) { self.get(key) } else { Ok(default) }
    }

    /// Whether `key` is given.
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(&canonical(key))
    }
}
