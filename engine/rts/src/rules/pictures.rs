//! The pictures that a rules file gives its units. They travel with the rules, and decide nothing.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;

use super::file::Load;
use super::tables::Tables;
use super::{Rules, UnitType};
use crate::document::Fault;

const MAX_BYTES: usize = 256 << 10;
const MAX_SIDE: u32 = 512;
/// How every PNG file begins. Its width and height follow.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

/// The contents of each file, by the name that units give it.
pub(super) type Pictures = BTreeMap<String, ByteBuf>;

impl Rules {
    /// The most pictures that rules may have.
    pub const MAX_PICTURES: usize = 60;

    /// The PNG files of the units that have a `picture`. Only their sizes have been checked.
    pub fn pictures(&self) -> impl Iterator<Item = &[u8]> {
        self.0.tables.pictures.values().map(|bytes| &bytes[..])
    }

    /// The place of a type's own picture in [`pictures`](Self::pictures).
    pub fn picture_of(&self, kind: UnitType) -> Option<usize> {
        let name = self.unit(kind).picture.as_ref()?;
        self.0.tables.pictures.keys().position(|it| it == name)
    }
}

/// Reads the files that the units name.
pub(super) fn load(tables: &mut Tables, load: &mut Load<'_>) -> Result<(), Fault> {
    for (unit, rules) in tables.unit.iter() {
        let Some(name) = rules.picture.as_ref().filter(|it| !tables.pictures.contains_key(*it))
        else {
            continue;
        };
        let fault = |cause| Fault::new(format!("unit.{unit}.picture"), format!("`{name}` {cause}"));
        let bytes = load(name).map_err(|error| fault(format!("cannot be read: {error}")))?;
        check_one(tables.pictures.len(), &bytes).map_err(fault)?;
        tables.pictures.insert(name.clone(), bytes.into());
    }
    Ok(())
}

/// Checks pictures that have come with stored rules.
pub(super) fn check(pictures: &Pictures) -> Result<(), Fault> {
    let mut all = pictures.values().enumerate();
    all.try_for_each(|(before, bytes)| check_one(before, bytes))
        .map_err(|cause| Fault::new("pictures", format!("one {cause}")))
}

fn check_one(before: usize, bytes: &[u8]) -> Result<(), String> {
    let sides = bytes.strip_prefix(PNG_START).and_then(|rest| rest.as_chunks().0.first_chunk());
    let [width, height] = sides.ok_or("is not a PNG file")?.map(u32::from_be_bytes);
    if width.max(height) > MAX_SIDE || bytes.len() > MAX_BYTES {
        Err(format!("is too large; the limits are {MAX_SIDE} pixels a side and {MAX_BYTES} bytes"))
    } else if before >= Rules::MAX_PICTURES {
        Err(format!("is beyond the limit of {} pictures", Rules::MAX_PICTURES))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_picture(bytes: &[u8]) -> Result<Rules, String> {
        let text = b"unit.ass = {}\nunit.ox.picture = 'ox.png'\nunit.yak.extends = 'ox'";
        Rules::parse_with("rules.toml", text, |_| Ok(bytes.into())).map_err(|it| it.to_string())
    }

    fn png(side: u32) -> Vec<u8> {
        [PNG_START, &side.to_be_bytes(), &side.to_be_bytes()].concat()
    }

    #[test]
    fn a_picture_is_inherited_and_travels_with_the_rules() {
        let stored = tercio_core::encode_named(&with_picture(&png(64)).unwrap());
        let rules: Rules = tercio_core::decode_named(&stored).unwrap();
        let of = |name| rules.picture_of(rules.unit_type(name).unwrap());
        assert_eq!(["ass", "ox", "yak"].map(of), [None, Some(0), Some(0)]);
        assert!(rules.pictures().eq([png(64)]));
    }

    #[test]
    fn a_bad_picture_is_refused_with_its_line() {
        for (bytes, cause) in [(png(513), "too large"), (b"GIF89a".into(), "not a PNG")] {
            let error = with_picture(&bytes).unwrap_err();
            assert!(error.starts_with("rules.toml:2") && error.contains(cause), "{error}");
        }
    }
}
