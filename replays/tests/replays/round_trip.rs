//! What is written is what is read, and it is small.

use std::cell::Cell;
use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tercio_core::{Dice, Entry, Envelope, SeatId, StateHash, Turn, encode};
use tercio_replay::{Check, Footer, Provenance, Reader, Status, Writer};

use crate::game::{Played, tug_match, verdict};

fn entry() -> impl Strategy<Value = Entry> {
    let sequence = prop_oneof![0..3_u64, Just(u64::MAX)];
    let parts =
        (0..3_u16, 0..2_u16, sequence, any::<u32>(), prop::collection::vec(any::<u8>(), 0..40));
    let envelope = parts.prop_map(|(seat, sender, sequence, age, bytes)| {
        Envelope::new(SeatId(seat * 300), sequence, bytes).with_sender(SeatId(sender)).with_age(age)
    });
    prop_oneof![
        4 => envelope.clone().prop_map(Entry::Command),
        4 => (any::<u16>(), envelope).prop_map(|(tick, envelope)| Entry::Input { tick, envelope }),
        1 => any::<u32>().prop_map(Entry::Speed),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_log_reads_back_with_its_late_and_scattered_checks(
        log in prop::collection::vec((prop::collection::vec(entry(), 0..5), any::<Option<u32>>(), 0..20_u8), 0..120),
        lag in 0..40_usize,
    ) {
        let expected: Vec<_> = (0..).zip(&log).map(|(number, (entries, check, _))| {
            (Turn::new(number, entries.clone()).with_epoch(number / 70), check.map(Check::short))
        }).collect();
        let mut writer = Writer::new(Vec::new(), &tug_match(0).header, &Provenance::default()).unwrap();
        for index in 0..log.len() + lag {
            if let Some((turn, _)) = expected.get(index) {
                writer.turn(turn).unwrap();
            }
            if let Some((turn, Some(check))) = index.checked_sub(lag).map(|late| &expected[late]) {
                writer.check(turn.number(), *check).unwrap();
            }
            if matches!(log.get(index), Some((_, _, 0))) {
                writer.flush().unwrap();
            }
        }
        let file = writer.finish(&Footer::new(), None).unwrap();
        let mut reader = Reader::new(&file[..]).unwrap();
        let read = std::iter::from_fn(|| reader.next_turn().unwrap());
        prop_assert_eq!(read.map(|read| (read.turn().clone(), read.check())).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_match_with_held_inputs_verifies_with_a_check_on_every_turn() {
    let played = tug_match(2000);
    let found = verdict(&played.file());
    assert_eq!(
        (found.status(), found.checked_turns(), found.game_time().as_secs()),
        (Status::Ok, 2000, 200)
    );
    assert_eq!(
        (found.final_hash(), found.outcome()),
        (played.footer.final_hash(), played.footer.outcome())
    );
}

#[test]
fn a_long_file_is_read_as_its_turns_are_asked_for() {
    struct Counted<'a>(&'a [u8], &'a Cell<usize>);
    impl Read for Counted<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(buffer).inspect(|count| self.1.set(self.1.get() + count))
        }
    }
    let (file, read_bytes) = (tug_match(50_000).file(), Cell::new(0));
    let mut reader = Reader::new(Counted(&file, &read_bytes)).unwrap();
    (0..5000).for_each(|_| drop(reader.next_turn().unwrap().unwrap()));
    assert!(read_bytes.get() < file.len() / 6, "{} of {}", read_bytes.get(), file.len());
}

/// Each command has a kind, a selection and a random point in 1/256 cells on a map of 512 cells.
#[test]
fn two_players_at_300_commands_a_minute_take_at_most_8_kb_a_minute() {
    let (mut dice, mut sequences) = (Dice::new(1, 0), [0..u64::MAX, 0..u64::MAX]);
    let turn = |number: u64| {
        let orders = (0..2).filter_map(|seat| {
            let order = (dice.below(4), dice.below(10), dice.below(512 << 8), dice.below(512 << 8));
            let sequence = (dice.below(2) == 0).then(|| sequences[seat].next())??;
            let envelope = Envelope::new(SeatId(seat as u16), sequence, encode(&order));
            Some(Entry::Command(envelope.with_age(48 + dice.below(8))))
        });
        (Turn::new(number, orders.collect()), StateHash::of_value(&number))
    };
    let played = Played { turns: (0..6000).map(turn).collect(), ..tug_match(0) };
    let bytes_a_minute = played.file().len() / 10;
    assert!(bytes_a_minute <= 8000, "{bytes_a_minute}");
}
