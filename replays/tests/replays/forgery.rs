//! Files whose unsigned parts were taken out, or taken from another match.

use tercio_core::{Entry, Envelope, Header, SeatId, Start, StateHash, Turn, encode};
use tercio_replay::{Disagreement, Playback, SigningKey, Status, Verifier, add_snapshots};

use crate::game::{
    Move, Played, Rope, Tug, assemble, assert_blames, chunks, play, tug_match, verdict,
};

type Chunks = Vec<([u8; 4], Vec<u8>)>;

fn key() -> SigningKey {
    SigningKey::from_seed(&[7; 32])
}

/// The chunks of another match of the same length, with snapshots.
fn other_match() -> Chunks {
    let heave = |number| {
        let command = Envelope::new(SeatId(1), number, encode(&Move::Heave(200)));
        Turn::new(number, vec![Entry::Command(command)])
    };
    let (other, mut file) = (play::<Tug>(&Rope { length: 1 << 40 }, (0..100).map(heave)), vec![]);
    add_snapshots::<Tug>(&other.file()[..], &mut file, 10).unwrap();
    chunks(&file)
}

/// `file` without its hashes, and with the other match's chunks of these kinds before its last.
fn forged(file: &[u8], tags: &[&[u8; 4]]) -> Vec<u8> {
    let mut parts = chunks(file);
    let last = parts.pop();
    parts.retain(|(tag, _)| tag != b"HASH");
    parts.extend(other_match().into_iter().filter(|(tag, _)| tags.contains(&tag)).chain(last));
    assemble(&parts)
}

#[track_caller]
fn assert_shows(mut playback: Playback<Tug>, played: &Played) {
    for position in [100, 50, 75, 10] {
        playback.seek(position);
        assert_eq!(playback.hash(), played.turns[position as usize - 1].1, "at {position}");
    }
}

fn open(file: &[u8]) -> Playback<Tug> {
    Playback::open_lazily(file).unwrap()
}

#[test]
fn a_file_without_hashes_is_not_ok() {
    let stripped = forged(&tug_match(100).write(false, Some(&key())), &[b"snap"]);
    let found = Verifier::new().with_signer(key().public_key()).verify::<Tug>(&stripped[..]);
    assert_blames(&found.unwrap(), Status::Unchecked, "hash to check");

    let mut indexed = Vec::new();
    add_snapshots::<Tug>(&stripped[..], &mut indexed, 10).unwrap();
    assert_eq!(verdict(&indexed).status(), Status::Unchecked);
}

#[test]
fn a_signed_file_shows_its_own_match_whatever_is_added_to_it() {
    let played = tug_match(100);
    let signed = played.write(false, Some(&key()));
    assert_shows(open(&forged(&signed, &[b"snap"])), &played);
    let with_their_hashes = forged(&signed, &[b"snap", b"HASH"]);
    assert_shows(open(&with_their_hashes), &played);
    assert_shows(open(&[&with_their_hashes[..], b"!"].concat()), &played);
}

#[test]
fn an_unsigned_files_snapshot_needs_a_hash_and_can_be_discarded() {
    let played = tug_match(100);
    assert_shows(open(&forged(&played.file(), &[b"snap"])), &played);

    let mut playback = open(&forged(&played.file(), &[b"snap", b"HASH"]));
    playback.discard_snapshots();
    assert_shows(playback, &played);
}

#[test]
fn the_last_state_must_have_the_final_hash() {
    let mut played = tug_match(20);
    played.footer = played.footer.with_final_hash(StateHash::of_bytes(b"another state"));
    let mut playback = open(&played.file());
    playback.seek(20);
    assert!(!playback.is_faithful());
}

#[test]
fn nothing_is_shown_of_a_file_whose_turns_or_header_are_not_the_signed_ones() {
    let signed = chunks(&tug_match(100).write(false, Some(&key())));
    let refusal = |parts: &Chunks| Playback::<Tug>::open(&assemble(parts)[..]).err().unwrap();
    let mut parts = other_match();
    *parts.last_mut().unwrap() = signed.last().unwrap().clone();
    assert!(refusal(&parts).to_string().contains("its turns are not those"));

    let (mut renamed, mut parts) = (tug_match(100), signed);
    renamed.provenance = renamed.provenance.with_match("1", "the final");
    parts[0] = chunks(&renamed.file()).remove(0);
    assert!(refusal(&parts).to_string().contains("changed after it was signed"));
}

#[test]
fn matches_whose_seats_chose_differently_are_not_the_same() {
    let (ours, mut theirs) = (tug_match(5), tug_match(5));
    let seats = ours.header.start().seats().iter().map(|it| it.clone().with_option("grip", "wet"));
    theirs.header =
        Header::of::<Tug>(&Rope { length: 1 << 40 }, Start::new(7, 20).with_seats(seats));
    let parting = open(&ours.file()).compare(&mut open(&theirs.file()));
    assert_eq!(parting.unwrap().cause, Disagreement::Setup);
}
