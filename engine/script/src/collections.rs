//! Arrays, maps and a script's state. They are shared until one is changed, and know their size.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::limits::{MAX_NESTING, MAX_SIZE, MAX_TEXT_BYTES, MAX_VARIABLES};
use crate::value::Value;
use crate::work::{BULK, charge};

/// Copying this many items of an array counts as one operation. That bounds the memory of one call.
const COPIED_ITEMS: usize = 4;

/// What a map finds its values by. Its entries are in the order of their keys.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "they are as in a value")]
pub enum Key {
    Int(i64),
    Text(Arc<str>),
    Unit(u32),
    Player(u8),
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Key> for Value {
    fn from(key: Key) -> Self {
        match key {
            Key::Int(whole) => Self::Int(whole),
            Key::Text(text) => Self::Text(text),
            Key::Unit(number) => Self::Unit(number),
            Key::Player(number) => Self::Player(number),
        }
    }
}

impl TryFrom<&Value> for Key {
    type Error = String;

    fn try_from(value: &Value) -> Result<Self, String> {
        Ok(match value {
            Value::Int(whole) => Self::Int(*whole),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Unit(number) => Self::Unit(*number),
            Value::Player(number) => Self::Player(*number),
            _ => return Err(value.mismatch("a string, a whole number, a unit or a player as key")),
        })
    }
}

/// The size and the nesting of an array or a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Extent {
    size: u32,
    nesting: u8,
}

impl Extent {
    const EMPTY: Self = Self { size: 1, nesting: 1 };

    /// With one more entry, whose key has this size.
    fn with(self, key: u32, value: &Value) -> Result<Self, String> {
        let (size, nesting) = (self.size + key + value.size(), value.nesting() + 1);
        if size > MAX_SIZE {
            Err(format!("an array or a map holds more than {MAX_SIZE} values"))
        } else if nesting > MAX_NESTING {
            Err(format!("arrays and maps nest more than {MAX_NESTING} deep"))
        } else {
            Ok(Self { size, nesting: nesting.max(self.nesting) })
        }
    }

    /// Without an entry. If it was an array or a map, the nesting is found again from the `rest`.
    fn without<'a>(
        self,
        key: u32,
        value: &Value,
        rest: impl ExactSizeIterator<Item = &'a Value>,
    ) -> Result<Self, String> {
        let mut nesting = self.nesting;
        if value.nesting() > 0 {
            charge(rest.len() / BULK)?;
            nesting = 1 + rest.map(Value::nesting).max().unwrap_or(0);
        }
        Ok(Self { size: self.size - key - value.size(), nesting })
    }
}

/// Makes entries fit to be changed, and charges for their copy if another value shares them.
///
/// A clone of the world shares them too, which must not change the charge. It cannot, because all
/// that a call has from the state stays shared until the call ends; see [`Variables::set`].
fn unshare<T: Clone>(entries: &mut Arc<T>, work: usize) -> Result<&mut T, String> {
    charge(if Arc::strong_count(entries) > 1 { work } else { 0 })?;
    Ok(Arc::make_mut(entries))
}

/// An array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    items: Arc<Vec<Value>>,
    extent: Extent,
}

impl List {
    /// Fails if the values are too many or nest too deep.
    pub fn new(items: impl IntoIterator<Item = impl Into<Value>>) -> Result<Self, String> {
        let (mut extent, mut all) = (Extent::EMPTY, Vec::new());
        for item in items.into_iter().map(Into::into) {
            extent = extent.with(0, &item)?;
            all.push(item);
        }
        Ok(Self { items: Arc::new(all), extent })
    }

    pub(crate) fn size(&self) -> u32 {
        self.extent.size
    }

    pub(crate) fn nesting(&self) -> u8 {
        self.extent.nesting
    }

    /// The place of an item. An index below 0 counts from the end.
    pub(crate) fn place(&self, index: &Value) -> Result<usize, String> {
        let Value::Int(index) = *index else {
            return Err(index.mismatch("a whole number as index"));
        };
        let length = self.len() as i64;
        let place = if index < 0 { index + length } else { index };
        match (0..length).contains(&place) {
            true => Ok(place as usize),
            false => Err(format!("there is no index {index} in an array of {length}")),
        }
    }

    /// `place` is at most the length.
    pub(crate) fn insert(&mut self, place: usize, item: Value) -> Result<(), String> {
        charge((self.len() - place) / BULK)?;
        self.extent = self.extent.with(0, &item)?;
        self.items_mut().map(|items| items.insert(place, item))
    }

    pub(crate) fn remove(&mut self, place: usize) -> Result<Value, String> {
        charge((self.len() - place) / BULK)?;
        let old = self.items_mut()?.remove(place);
        self.extent = self.extent.without(0, &old, self.items.iter())?;
        Ok(old)
    }

    pub(crate) fn set(&mut self, place: usize, item: Value) -> Result<(), String> {
        let old = std::mem::replace(&mut self.items_mut()?[place], item);
        let others = self.extent.without(0, &old, self.items.iter())?;
        others.with(0, &self.items[place]).map(|extent| self.extent = extent)
    }

    fn items_mut(&mut self) -> Result<&mut Vec<Value>, String> {
        let work = self.len() / COPIED_ITEMS;
        unshare(&mut self.items, work)
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

/// A map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    entries: Arc<BTreeMap<Key, Value>>,
    extent: Extent,
}

impl Map {
    /// Fails if the values are too many or nest too deep. Of equal keys, the last counts.
    pub fn new(entries: impl IntoIterator<Item = (impl Into<Key>, Value)>) -> Result<Self, String> {
        let entries: BTreeMap<Key, _> = entries.into_iter().map(|it| (it.0.into(), it.1)).collect();
        let add = |extent: Extent, (key, value)| extent.with(size_of_key(key), value);
        Ok(Self { extent: entries.iter().try_fold(Extent::EMPTY, add)?, entries: entries.into() })
    }

    /// The value under a string.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.get(&name.into())
    }

    pub(crate) fn size(&self) -> u32 {
        self.extent.size
    }

    pub(crate) fn nesting(&self) -> u8 {
        self.extent.nesting
    }

    pub(crate) fn set(&mut self, key: Key, value: Value) -> Result<(), String> {
        self.remove(&key)?;
        self.extent = self.extent.with(size_of_key(&key), &value)?;
        self.entries_mut().map(|entries| _ = entries.insert(key, value))
    }

    pub(crate) fn remove(&mut self, key: &Key) -> Result<Value, String> {
        let Some(old) = self.entries_mut()?.remove(key) else { return Ok(Value::Nothing) };
        self.extent = self.extent.without(size_of_key(key), &old, self.entries.values())?;
        Ok(old)
    }

    /// An entry of a tree takes four times as long to copy as one of an array.
    fn entries_mut(&mut self) -> Result<&mut BTreeMap<Key, Value>, String> {
        let work = self.len() * 4 / COPIED_ITEMS;
        unshare(&mut self.entries, work)
    }
}

fn size_of_key(key: &Key) -> u32 {
    if let Key::Text(text) = key { (text.len() / BULK) as u32 } else { 0 }
}

impl Deref for Map {
    type Target = BTreeMap<Key, Value>;

    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl Serialize for List {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.items.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Vec::<Value>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// It is a list of pairs, because a key in JSON can only be a string.
impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Vec::<(Key, Value)>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// What a script keeps from one call to the next, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variables(BTreeMap<Arc<str>, Value>);

impl Variables {
    /// Returns the old value. The caller must keep the first of a name until the script's call ends.
    pub(crate) fn set(&mut self, name: &str, value: Value) -> Result<Option<Value>, String> {
        charge(self.0.len() / BULK)?;
        let old = match (self.0.get_mut(name), value) {
            (_, Value::Nothing) => self.0.remove(name),
            (Some(old), value) => Some(std::mem::replace(old, value)),
            (None, value) => self.0.insert(name.into(), value),
        };
        match self.is_within_limits() {
            true => Ok(old),
            false => {
                self.0.remove(name);
                Err(format!("`state` has over {MAX_VARIABLES} fields or {MAX_SIZE} values in all"))
            }
        }
    }

    /// Whether a script could have made these.
    pub fn is_within_limits(&self) -> bool {
        let sizes =
            self.0.iter().map(|(name, it)| u64::from(it.size()) + (name.len() / BULK) as u64);
        self.0.len() <= MAX_VARIABLES
            && self.0.keys().all(|name| name.len() <= MAX_TEXT_BYTES)
            && sizes.sum::<u64>() <= u64::from(MAX_SIZE)
    }
}

impl Deref for Variables {
    type Target = BTreeMap<Arc<str>, Value>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
