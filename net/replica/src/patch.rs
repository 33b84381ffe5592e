//! An entity's bytes as a difference from an earlier version.

use tercio_core::MAX_ENTITY_BYTES;

use crate::bits::{BitReader, BitWriter};

pub(crate) fn write_whole(out: &mut BitWriter, bytes: &[u8]) {
    out.number(bytes.len() as u64);
    out.bytes(bytes);
}

pub(crate) fn read_whole(input: &mut BitReader<'_>) -> Option<Vec<u8>> {
    let length = input.count(MAX_ENTITY_BYTES)?;
    input.bytes(length)
}

/// Writes the bytes that differ if the length is the same, and otherwise what lies between the
/// common start and the common end.
pub(crate) fn write(out: &mut BitWriter, old: &[u8], new: &[u8]) {
    let changed = || old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
    // A changed byte takes nine bits or more, so beyond this many they might not fit a packet.
    let is_sparse = old.len() == new.len() && changed().count() <= MAX_ENTITY_BYTES / 2;
    out.bit(is_sparse);
    if is_sparse {
        out.number(changed().count() as u64);
        let mut next = 0;
        for (place, (_, byte)) in changed() {
            out.number((place - next) as u64);
            out.bytes(&[*byte]);
            next = place + 1;
        }
        return;
    }
    let is_same = |(old, new): &(&u8, &u8)| old == new;
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    out.number(start as u64);
    out.number(end as u64);
    write_whole(out, &new[start..new.len() - end]);
}

pub(crate) fn read(input: &mut BitReader<'_>, old: &[u8]) -> Option<Vec<u8>> {
    if input.bit()? {
        let (mut new, mut next) = (old.to_vec(), 0);
        for _ in 0..input.count(old.len())? {
            let place = next + input.count(old.len())?;
            *new.get_mut(place)? = input.bits(8)? as u8;
            next = place + 1;
        }
        return Some(new);
    }
    let start = input.count(old.len())?;
    let end = input.count(old.len() - start)?;
    let new = [&old[..start], &read_whole(input)?, &old[old.len() - end..]].concat();
    (new.len() <= MAX_ENTITY_BYTES).then_some(new)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_patch_gives_the_new_bytes_and_fits_a_packet(
            old in vec(0..3_u8, 0..=MAX_ENTITY_BYTES),
            mut new in vec(0..3_u8, 0..=MAX_ENTITY_BYTES),
            is_as_long: bool,
        ) {
            if is_as_long {
                new.resize(old.len(), 0);
            }
            let mut out = BitWriter::default();
            write(&mut out, &old, &new);
            prop_assert!(out.len() <= 8 * (MAX_ENTITY_BYTES + 8));
            prop_assert_eq!(read(&mut BitReader::new(&out.into_bytes()), &old), Some(new));
        }

        #[test]
        fn no_patch_gives_more_than_an_entity(
            old in vec(any::<u8>(), 0..=MAX_ENTITY_BYTES),
            noise in vec(any::<u8>(), 0..900),
        ) {
            let new = read(&mut BitReader::new(&noise), &old);
            prop_assert!(new.is_none_or(|new| new.len() <= MAX_ENTITY_BYTES));
        }

        #[test]
        fn numbers_read_back_from_any_bit(
            numbers in vec((-(1_i64 << 41)..1 << 41, 0..42_u32, 0..16_usize), 0..20),
        ) {
            let mut out = BitWriter::default();
            for &(value, shift, plain) in &numbers {
                out.signed(value >> shift);
                out.wide(value.unsigned_abs() >> shift, plain);
            }
            let bytes = out.into_bytes();
            let mut input = BitReader::new(&bytes);
            for (value, shift, plain) in numbers {
                prop_assert_eq!(input.signed(), Some(value >> shift));
                prop_assert_eq!(input.wide(plain), Some(value.unsigned_abs() >> shift));
            }
        }
    }
}
