//! Values and sparse tables that are hashed by their sparse encoding, and so can gain fields at the
//! end.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::encode_sparse_into;

use super::{Digest, Hashed, LeafHash};

/// A value that remembers its hash until it is edited.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Tracked<T> {
    value: T,
    #[serde(skip)]
    digest: Option<Digest>,
}

impl<T: Serialize> Tracked<T> {
    #[inline]
    pub fn edit(&mut self) -> &mut T {
        self.digest = None;
        &mut self.value
    }
}

impl<T> From<T> for Tracked<T> {
    fn from(value: T) -> Self {
        Self { value, digest: None }
    }
}

impl<T: Serialize> Hashed for Tracked<T> {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        let digest = *self.digest.get_or_insert_with(|| {
            let start = out.len();
            encode_sparse_into(&self.value, out);
            let digest = leaves.of(&out[start..]);
            out.truncate(start);
            digest
        });
        leaves.append(&digest, out);
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), digest: self.digest }
    }

    fn clone_from(&mut self, source: &Self) {
        self.value.clone_from(&source.value);
        self.digest = source.digest;
    }
}

/// Keys stay below this, which bounds the pages that a decoded table can claim.
const KEY_LIMIT: u32 = 1 << 20;

/// A map from small numbers, such as slots, hashed in pages of `1 << SHIFT` keys.
#[derive(Debug)]
pub(crate) struct Table<T, const SHIFT: u32 = 8> {
    pages: Vec<Tracked<Vec<(u32, T)>>>,
}

impl<T: Serialize, const SHIFT: u32> Table<T, SHIFT> {
    /// The page of `key`, and the index in that page at which the key is or would be inserted.
    #[inline]
    fn find(&self, key: u32) -> (usize, Result<usize, usize>) {
        let page = (key >> SHIFT) as usize;
        (
            page,
            self.pages
                .get(page)
                .map_or(Err(0), |page| page.binary_search_by_key(&key, |entry| entry.0)),
        )
    }

    #[inline]
    pub fn get(&self, key: u32) -> Option<&T> {
        let (page, place) = self.find(key);
        place.ok().map(|place| &self.pages[page][place].1)
    }

    pub fn get_mut(&mut self, key: u32) -> Option<&mut T> {
        let (page, place) = self.find(key);
        place.ok().map(|place| &mut self.pages[page].edit()[place].1)
    }

    /// The value at `key`, which is first added as the default if it is absent.
    pub fn entry(&mut self, key: u32) -> &mut T
    where
        T: Default,
    {
        let (page, place) = self.find(key);
        if page >= self.pages.len() {
            self.pages.resize_with(page + 1, Tracked::default);
        }
        let entries = self.pages[page].edit();
        let place = place.unwrap_or_else(|place| {
            entries.insert(place, (key, T::default()));
            place
        });
        &mut entries[place].1
    }

    pub fn remove(&mut self, key: u32) -> Option<T> {
        let (page, place) = self.find(key);
        place.ok().map(|place| self.pages[page].edit().remove(place).1)
    }

    /// Removes the entries whose keys `keep` rejects.
    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        for page in self.pages.iter_mut().filter(|page| page.iter().any(|entry| !keep(entry.0))) {
            page.edit().retain(|entry| keep(entry.0));
        }
    }

    /// The entries, in the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        self.pages.iter().flat_map(|page| page.iter().map(|(key, value)| (*key, value)))
    }

    pub fn is_empty(&self) -> bool {
        self.pages.iter().all(|page| page.is_empty())
    }
}

/// Empty pages are left out, so that the hash does not depend on which keys were once used.
impl<T: Serialize, const SHIFT: u32> Hashed for Table<T, SHIFT> {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        self.pages
            .iter_mut()
            .filter(|page| !page.is_empty())
            .for_each(|page| page.write_digests(leaves, out));
    }
}

impl<T, const SHIFT: u32> Default for Table<T, SHIFT> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T: Clone, const SHIFT: u32> Clone for Table<T, SHIFT> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.pages.clone_from(&source.pages);
    }
}

impl<T: Serialize, const SHIFT: u32> Serialize for Table<T, SHIFT> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.iter().count()))?;
        self.iter().try_for_each(|(key, value)| map.serialize_entry(&key, value))?;
        map.end()
    }
}

impl<'de, T: Serialize + Default + Deserialize<'de>, const SHIFT: u32> Deserialize<'de>
    for Table<T, SHIFT>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::default();
        for (key, value) in BTreeMap::<u32, T>::deserialize(deserializer)? {
            if key >= KEY_LIMIT {
                return Err(serde::de::Error::custom(format_args!(
                    "the key {key} is out of range"
                )));
            }
            *table.entry(key) = value;
        }
        Ok(table)
    }
}
