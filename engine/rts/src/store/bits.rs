//! Tests many items without a branch, and then visits the few that passed.

/// A bit for each of up to 64 flags, the first lowest.
#[inline]
pub(crate) fn bits(flags: impl DoubleEndedIterator<Item = bool>) -> u64 {
    flags.rev().fold(0, |bits, flag| bits << 1 | u64::from(flag))
}

/// The numbers of the bits that are set, from the lowest on.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
