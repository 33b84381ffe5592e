//! A run of batch ends on the wire. Most batches are empty, so equal batch ends are sent once, with a count.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Run, varint_size};

/// No sender has so many batch ends on their way.
const MAX_BATCH_ENDS: usize = 4_096;
/// The most equal batch ends that one count stands for.
const SPAN: usize = u8::MAX as usize;

pub(super) fn serialize<S: Serializer>(run: &Run<u64>, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        return run.serialize(serializer);
    }
    let mut last = 0;
    let spans = run.values.chunk_by(u64::eq).flat_map(|equal| equal.chunks(SPAN));
    let steps = spans.map(|span| {
        (span.len() as u8, span[0].wrapping_sub(std::mem::replace(&mut last, span[0])))
    });
    (run.first, steps.collect::<Vec<_>>()).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Run<u64>, D::Error> {
    if from.is_human_readable() {
        return Run::deserialize(from);
    }
    let (first, steps): (u64, Vec<(u8, u64)>) = Deserialize::deserialize(from)?;
    let count = steps.iter().map(|(count, _)| usize::from(*count)).sum();
    if count > MAX_BATCH_ENDS {
        return Err(D::Error::custom("too many batch ends"));
    }
    let (mut values, mut end) = (Vec::with_capacity(count), 0_u64);
    for (count, step) in steps {
        end = end.wrapping_add(step);
        values.extend(std::iter::repeat_n(end, count.into()));
    }
    Ok(Run { first, values })
}

/// About what the batch end of a turn adds to a run, after the one before it.
pub(crate) fn batch_end_size(turn: u64, end: u64, previous: u64) -> usize {
    if end == previous && !turn.is_multiple_of(SPAN as u64) {
        return 0;
    }
    1 + varint_size(end.wrapping_sub(previous))
}

#[cfg(test)]
mod tests {
    use tercio_core::{decode, encode};

    use super::super::Part;
    use super::*;

    #[test]
    fn equal_ends_cost_nothing_and_a_flood_of_them_is_refused() {
        let pack = |values: Vec<u64>| encode(&Part::BatchEnds(Run { first: 9, values }));
        let values = [vec![300; 400], vec![301, 7, u64::MAX]].concat();
        let Ok(Part::BatchEnds(run)) = decode(&pack(values.clone())) else { panic!() };
        assert_eq!((run.first, run.values), (9, values));
        assert_eq!(pack(vec![5; 200]).len(), pack(vec![5]).len());
        assert!(decode::<Part>(&pack(vec![5; MAX_BATCH_ENDS + 1])).is_err());
    }
}
