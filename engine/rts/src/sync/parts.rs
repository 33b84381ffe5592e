//! Sends a value that may be too large for one entity, in parts.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tercio_core::{Shown, Sight, decode, encode};
use twox_hash::XxHash3_128;

use super::entity::{Entity, KeySpace, Payload};
use super::show::ESSENTIAL;

const PART_BYTES: usize = 640;

/// Which value a part belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Whole {
    Widgets,
    Extension,
}

/// The parts may arrive in different updates, so a checksum stands before the value's encoding.
pub(super) fn show(whole: Whole, value: &impl Serialize, shown: &mut Vec<Shown<Entity>>) {
    let encoded = encode(value);
    for (index, bytes) in (0..).zip([&checksum(&encoded), &encoded[..]].concat().chunks(PART_BYTES))
    {
        let key = KeySpace::Part.key((whole as u64) << 32 | u64::from(index));
        let part = Payload::Part { whole, index, bytes: bytes.to_vec() };
        shown.push(Shown::new(key, Entity(part)).with_importance(ESSENTIAL));
    }
}

/// The value, if all of its parts are in sight and belong together.
pub(super) fn assemble<T: DeserializeOwned>(wanted: Whole, sight: &Sight<'_, Entity>) -> Option<T> {
    let parts = sight.entities.iter().filter_map(|seen| match seen.entity.0 {
        Payload::Part { whole, index, ref bytes } if whole == wanted => Some((index, bytes)),
        _ => None,
    });
    let mut parts: Vec<_> = parts.collect();
    parts.sort_unstable();
    let bytes: Vec<u8> = parts.into_iter().flat_map(|(_, bytes)| bytes).copied().collect();
    let (sum, encoded) = bytes.split_first_chunk()?;
    (*sum == checksum(encoded)).then(|| decode(encoded).ok())?
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (XxHash3_128::oneshot(bytes) as u32).to_le_bytes()
}
