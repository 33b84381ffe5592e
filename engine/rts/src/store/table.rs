//! A sparse table, in which only the entries that have changed are hashed again.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Digest, Hashed, LeafHash, Tracked};
use crate::v1;

/// Keys stay below this, which bounds the pages that a decoded table can claim.
const KEY_LIMIT: u32 = 1 << 20;

/// A map from small numbers, such as slots, in pages of up to 256 `KEYS`.
#[derive(Debug)]
pub(crate) struct Table<T, const KEYS: usize = 256> {
    pages: Vec<Page<T, KEYS>>,
}

#[derive(Debug)]
struct Page<T, const KEYS: usize> {
    /// In the order of their keys.
    entries: Vec<(u32, Tracked<T>)>,
    /// For each key, how many entries come before it.
    places: [u8; KEYS],
    digest: Option<Digest>,
}

impl<T: Serialize, const KEYS: usize> Page<T, KEYS> {
    /// The index at which a key is, or else would be inserted.
    #[inline]
    fn find(&self, key: u32) -> Result<usize, usize> {
        let place = usize::from(self.places[key as usize % KEYS]);
        if self.entries.get(place).is_some_and(|it| it.0 == key) { Ok(place) } else { Err(place) }
    }

    #[inline]
    fn edit(&mut self, place: usize) -> &mut T {
        self.digest = None;
        self.entries[place].1.edit()
    }

    /// Notes that a key has been added, or with a `change` of -1, removed.
    fn shift(&mut self, key: u32, change: i8) {
        let later = &mut self.places[key as usize % KEYS + 1..];
        later.iter_mut().for_each(|place| *place = place.wrapping_add_signed(change));
        self.digest = None;
    }
}

impl<T: Serialize, const KEYS: usize> Table<T, KEYS> {
    #[inline]
    pub fn get(&self, key: u32) -> Option<&T> {
        let page = self.pages.get(key as usize / KEYS)?;
        page.find(key).ok().map(|place| &*page.entries[place].1)
    }

    pub fn get_mut(&mut self, key: u32) -> Option<&mut T> {
        let page = self.pages.get_mut(key as usize / KEYS)?;
        page.find(key).ok().map(|place| page.edit(place))
    }

    /// The value at `key`, which is first added as the default if it is absent.
    pub fn entry(&mut self, key: u32) -> &mut T
    where
        T: Default,
    {
        let empty = || Page { entries: Vec::new(), places: [0; KEYS], digest: None };
        self.pages.resize_with(self.pages.len().max(key as usize / KEYS + 1), empty);
        let page = &mut self.pages[key as usize / KEYS];
        let place = page.find(key).unwrap_or_else(|place| {
            page.entries.insert(place, (key, Tracked::default()));
            page.shift(key, 1);
            place
        });
        page.edit(place)
    }

    pub fn remove(&mut self, key: u32) -> Option<T> {
        let page = self.pages.get_mut(key as usize / KEYS)?;
        let place = page.find(key).ok()?;
        page.shift(key, -1);
        Some(page.entries.remove(place).1.into_inner())
    }

    /// Removes the entries whose keys `keep` rejects.
    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        let rejected: Vec<u32> = self.iter().map(|it| it.0).filter(|&key| !keep(key)).collect();
        rejected.into_iter().for_each(|key| _ = self.remove(key));
    }

    /// The entries, in the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        self.pages.iter().flat_map(|page| page.entries.iter().map(|(key, value)| (*key, &**value)))
    }

    pub fn is_empty(&self) -> bool {
        self.pages.iter().all(|page| page.entries.is_empty())
    }
}

/// Empty pages are left out, so that the hash does not depend on which keys were once used.
impl<T: Serialize, const KEYS: usize> Hashed for Table<T, KEYS> {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        for Page { entries, digest, .. } in
            self.pages.iter_mut().filter(|it| !it.entries.is_empty())
        {
            let digest = *digest.get_or_insert_with(|| {
                leaves.of_written(out, |out| match leaves {
                    LeafHash::Blake3 => v1::hashing::write_page(entries, out),
                    LeafHash::Xxh3 => entries.iter_mut().for_each(|(key, value)| {
                        // With the top bit, no entry is all zeros.
                        out.extend_from_slice(&(*key | 1 << 31).to_le_bytes());
                        value.write_digests(leaves, out);
                    }),
                })
            });
            leaves.append(&digest, out);
        }
    }
}

impl<T: Clone, const KEYS: usize> Clone for Page<T, KEYS> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        (self.places, self.digest) = (source.places, source.digest);
    }
}

impl<T, const KEYS: usize> Default for Table<T, KEYS> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T: Clone, const KEYS: usize> Clone for Table<T, KEYS> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.pages.clone_from(&source.pages);
    }
}

impl<T: Serialize, const KEYS: usize> Serialize for Table<T, KEYS> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.iter().count()))?;
        self.iter().try_for_each(|(key, value)| map.serialize_entry(&key, value))?;
        map.end()
    }
}

impl<'de, T: Serialize + Default + Deserialize<'de>, const KEYS: usize> Deserialize<'de>
    for Table<T, KEYS>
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

#[cfg(test)]
mod tests {
    use tercio_core::Dice;

    use super::*;

    #[test]
    fn a_table_holds_what_a_map_would_and_hashes_as_a_fresh_one_does() {
        let digests = |table: &mut Table<u32>| {
            let mut out = Vec::new();
            table.write_digests(LeafHash::Xxh3, &mut out);
            out
        };
        let (mut dice, mut table, mut map) = (Dice::new(1, 0), Table::default(), BTreeMap::new());
        for key in 0..300 {
            *table.entry(key) = 0;
            map.insert(key, 0);
        }
        for _ in 0..1000 {
            let (before, key, value) = (digests(&mut table), dice.below(600), dice.below(3));
            let is_same = match dice.below(2) {
                0 => [table.remove(key), map.remove(&key)] == [None; 2],
                _ => {
                    *table.entry(key) = value;
                    map.insert(key, value) == Some(value)
                }
            };
            assert!((0..600).all(|key| table.get(key) == map.get(&key)));
            assert_eq!(digests(&mut table) == before, is_same);
            let mut fresh = tercio_core::decode(&tercio_core::encode(&map)).unwrap();
            assert_eq!(digests(&mut table), digests(&mut fresh));
        }
    }
}
