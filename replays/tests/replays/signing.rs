//! What a signature vouches for.

use tercio_core::{Entry, Turn, encode_named};
use tercio_replay::{
    Creator, Provenance, Reader, SeatHolder, SigningKey, Status, Verification, Verifier,
    remove_chat,
};

use crate::game::{Played, Rope, Tug, assemble, assert_blames, chunks, tug_match};

fn relay_key() -> SigningKey {
    SigningKey::from_seed(&[1; 32])
}

fn ladder_match() -> Played {
    let holder = |account: &str| SeatHolder::new(Some("ab".repeat(32)), Some(account.into()));
    let provenance = Provenance::new(Creator::Matchmaker).with_started_at(1_800_000_000);
    Played { provenance: provenance.with_seats([holder("ana"), holder("bo")]), ..tug_match(120) }
}

fn ladder_verdict(file: &[u8]) -> Verification {
    let key = relay_key().public_key().to_string().to_uppercase().parse().ok();
    Verifier::new().with_signer(key).verify::<Tug>(file).unwrap()
}

#[test]
fn only_the_wanted_key_passes() {
    let played = ladder_match();
    let signed = played.write(false, Some(&relay_key()));
    assert_eq!(ladder_verdict(&signed).status(), Status::Ok);
    assert_eq!(ladder_verdict(&signed).provenance(), Some(&played.provenance));

    assert_blames(&ladder_verdict(&played.file()), Status::Mismatch, "no signature");
    assert_blames(&ladder_verdict(&signed[..signed.len() - 1]), Status::Mismatch, "no signature");
    let other = played.write(false, Some(&SigningKey::from_seed(&[2; 32])));
    assert_blames(&ladder_verdict(&other), Status::Mismatch, "another key");
}

#[test]
fn a_signature_does_not_carry_over_to_another_match() {
    let signed = chunks(&ladder_match().write(false, Some(&relay_key())));
    let signature = signed.last().unwrap().1.last_chunk::<96>().unwrap();
    let forgeries: [fn(&mut Played); 6] = [
        |played| played.provenance = played.provenance.clone().with_started_at(1),
        |played| played.provenance = played.provenance.clone().with_seats([]),
        |played| played.header = played.header.clone().with_limit_seconds(5),
        |played| {
            played.header = played.header.clone().with_setup(encode_named(&Rope { length: 5 }))
        },
        |played| played.turns[0].0 = Turn::new(0, vec![Entry::Speed(1)]),
        |played| played.footer = played.footer.clone().with_confirmation("refereed"),
    ];
    for forge in forgeries {
        let mut played = ladder_match();
        forge(&mut played);
        let mut parts = chunks(&played.file());
        parts.last_mut().unwrap().1.extend(signature);
        let found = ladder_verdict(&assemble(&parts));
        assert!(found.status() == Status::Damaged && found.signed_by().is_none(), "{found:?}");
    }
}

#[test]
fn chat_can_be_removed_without_breaking_the_signature() {
    let lines_of_chat = |file: &[u8]| {
        let mut reader = Reader::new(file).unwrap();
        let turns = std::iter::from_fn(|| reader.next_turn().unwrap());
        turns
            .flat_map(|turn| turn.turn().entries().to_vec())
            .filter(|entry| matches!(entry, Entry::Chat(..)))
            .count()
    };
    let (signed, mut quiet) = (ladder_match().write(true, Some(&relay_key())), Vec::new());
    remove_chat(&signed[..], &mut quiet).unwrap();
    assert_eq!((lines_of_chat(&signed), lines_of_chat(&quiet)), (3, 0));
    assert_eq!(
        (ladder_verdict(&quiet).status(), ladder_verdict(&quiet).checked_turns()),
        (Status::Ok, 120)
    );
}
