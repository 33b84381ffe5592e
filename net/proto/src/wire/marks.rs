//! A run of marks on the wire. Most batches are empty, so equal marks are sent once, with a count.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Run, varint_size};

/// No sender has so many marks on their way.
const MAX_MARKS: usize = 4_096;
/// The most equal marks that one count stands for.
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
    if count > MAX_MARKS {
        return Err(D::Error::custom("too many marks"));
    }
    let (mut values, mut mark) = (Vec::with_capacity(count), 0_u64);
    for (count, step) in steps {
        mark = mark.wrapping_add(step);
        values.extend(std::iter::repeat_n(mark, count.into()));
    }
    Ok(Run { first, values })
}

/// About what the mark of a turn adds to a run, after the mark before it.
pub(crate) fn mark_size(turn: u64, mark: u64, previous: u64) -> usize {
    if mark == previous && !turn.is_multiple_of(SPAN as u64) {
        return 0;
    }
    1 + varint_size(mark.wrapping_sub(previous))
}

#[cfg(test)]
mod tests {
    use tercio_core::{decode, encode};

    use super::super::Part;
    use super::*;

    #[test]
    fn equal_marks_cost_nothing_and_a_flood_of_them_is_refused() {
        let pack = |values: Vec<u64>| encode(&Part::Marks(Run { first: 9, values }));
        let values = [vec![300; 400], vec![301, 7, u64::MAX]].concat();
        let Ok(Part::Marks(run)) = decode(&pack(values.clone())) else { panic!() };
        assert_eq!((run.first, run.values), (9, values));
        assert_eq!(pack(vec![5; 200]).len(), pack(vec![5]).len());
        assert!(decode::<Part>(&pack(vec![5; MAX_MARKS + 1])).is_err());
    }
}
