//! Names in a rules file, and the numbers that stand for them in a match.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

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
    ItemType,
    /// A type of status.
    StatusType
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
    /// damage type, a faction or a tag, its place in alphabetical order.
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
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> {
        self.names.iter().map(String::as_str).zip(&self.items)
    }

    /// Each thing with its dotted path, if this is the table `table`.
    pub fn with_paths(&mut self, table: &str) -> impl Iterator<Item = (String, &mut T)> {
        self.names.iter().map(move |name| format!("{table}.{name}")).zip(&mut self.items)
    }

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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Roster(pub(super) Keyed<UnitType, Roll>);

impl Roster {
    /// Each type and its count, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (UnitType, Roll)> {
        self.0.iter().map(|(unit, &count)| (unit, count))
    }
}

/// A value for each of some things that the rules define, written `{ oil = 10, gems = 2 }`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyed<K, V>(pub(super) Vec<(Mention<K>, V)>);

impl<K: Copy + PartialEq, V> Keyed<K, V> {
    /// Each thing and its value, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.0.iter().map(|(key, value)| (key.id, value))
    }

    /// The value for one thing, if it has one.
    pub fn get(&self, key: K) -> Option<&V> {
        self.iter().find(|&(it, _)| it == key).map(|(_, value)| value)
    }
}

impl<K, V> Default for Keyed<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V: Serialize> Serialize for Keyed<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, K: Default + Ord, V: Deserialize<'de>> Deserialize<'de> for Keyed<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}

/// Whether a list mentions a thing.
pub(crate) fn mentions<T: Copy + PartialEq>(list: &[Mention<T>], id: T) -> bool {
    list.iter().any(|mention| mention.id == id)
}
