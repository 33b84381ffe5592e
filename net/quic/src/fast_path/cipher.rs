//! The packets of a fast path: a mark, the path's id, a number, and a frame under AES-128-GCM.
//!
//! Each direction has its own key. The number is the nonce, and the header is authenticated.

use quinn::Side;
use ring::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};

/// The first byte. It lacks QUIC's fixed bit, and is none of a meeting's.
const MARK: u8 = 0x3f;
const HEADER_BYTES: usize = 9;
/// The header, the frame's kind and the tag.
pub(super) const OVERHEAD: usize = HEADER_BYTES + 1 + 16;
/// Two keys and the id.
pub(super) const SECRET_BYTES: usize = 36;
/// The most small packets that one key may protect (RFC 9001, B.1.1). QUIC carries any after them.
const MAX_PACKETS: u32 = 1 << 28;

pub(super) type Id = [u8; 4];
pub(super) type Token = [u8; 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Frame<'a> {
    Datagram(&'a [u8]),
    Challenge(Token),
    Response(Token),
}

pub(super) fn id_of(packet: &[u8]) -> Option<Id> {
    packet.strip_prefix(&[MARK])?.first_chunk().copied()
}

pub(super) struct Cipher {
    id: Id,
    sealing: LessSafeKey,
    opening: LessSafeKey,
    sent: u32,
    /// The highest number that has arrived. Bit `n` of `seen` stands for the number `n` below it.
    newest: u32,
    seen: u64,
}

impl Cipher {
    pub fn new(secret: &[u8; SECRET_BYTES], side: Side) -> Option<Self> {
        let key = |side: Side| {
            UnboundKey::new(&AES_128_GCM, &secret[16 * side as usize..][..16])
                .map(LessSafeKey::new)
                .ok()
        };
        Some(Self {
            id: *secret.last_chunk()?,
            sealing: key(side)?,
            opening: key(!side)?,
            sent: 0,
            newest: 0,
            seen: 1,
        })
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn seal(&mut self, frame: Frame<'_>) -> Option<Vec<u8>> {
        self.sent = Some(self.sent + 1).filter(|it| *it < MAX_PACKETS)?;
        let (kind, body) = match &frame {
            Frame::Datagram(bytes) => (0, *bytes),
            Frame::Challenge(token) => (1, &token[..]),
            Frame::Response(token) => (2, &token[..]),
        };
        let mut packet =
            [&[MARK], &self.id[..], &self.sent.to_be_bytes(), &[kind], body, &[0; 16]].concat();
        let (header, rest) = packet.split_at_mut(HEADER_BYTES);
        let (text, tag) = rest.split_at_mut(1 + body.len());
        tag.copy_from_slice(
            self.sealing
                .seal_in_place_separate_tag(nonce(self.sent), Aad::from(header), text)
                .ok()?
                .as_ref(),
        );
        Some(packet)
    }

    /// A packet that is forged, repeated or very late gives nothing.
    pub fn open<'a>(&mut self, packet: &'a mut [u8]) -> Option<Frame<'a>> {
        let (header, sealed) = packet.split_at_mut_checked(HEADER_BYTES)?;
        let number = u32::from_be_bytes(*header.last_chunk()?);
        let text = self.opening.open_in_place(nonce(number), Aad::from(header), sealed).ok()?;
        if number > self.newest {
            (self.seen, self.newest) = (self.seen.unbounded_shl(number - self.newest), number);
        }
        self.seen |= 1_u64.checked_shl(self.newest - number).filter(|bit| self.seen & bit == 0)?;
        match text.split_first()? {
            (0, datagram) => Some(Frame::Datagram(datagram)),
            (1, token) => token.try_into().ok().map(Frame::Challenge),
            (2, token) => token.try_into().ok().map(Frame::Response),
            _ => None,
        }
    }
}

fn nonce(number: u32) -> Nonce {
    let mut bytes = [0; 12];
    bytes[8..].copy_from_slice(&number.to_be_bytes());
    Nonce::assume_unique_for_key(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TURN: Frame<'_> = Frame::Datagram(b"attack at dawn");

    fn pair() -> [Cipher; 2] {
        [Side::Client, Side::Server]
            .map(|side| Cipher::new(&std::array::from_fn(|it| it as u8), side).unwrap())
    }

    #[test]
    fn only_the_other_side_opens_a_packet_and_only_as_it_was_sent() {
        let [mut player, mut relay] = pair();
        let packet = player.seal(TURN).unwrap();
        assert!(!packet.windows(6).any(|it| it == b"attack"));
        assert_eq!(player.open(&mut packet.clone()), None);
        for place in 0..packet.len() {
            let mut changed = packet.clone();
            changed[place] ^= 1;
            assert_eq!(relay.open(&mut changed), None);
            assert_eq!(relay.open(&mut packet.clone()[..place]), None);
        }
        assert_eq!(relay.open(&mut packet.clone()), Some(TURN));
    }

    #[test]
    fn a_late_packet_counts_once_and_a_very_late_one_never() {
        let [mut player, mut relay] = pair();
        let packets: Vec<_> = (0..100).map(|_| player.seal(TURN).unwrap()).collect();
        let opened =
            [1, 0, 1, 0, 99, 36, 35, 99].map(|it| relay.open(&mut packets[it].clone()).is_some());
        assert_eq!(opened, [true, true, false, false, true, true, false, false]);
    }

    #[test]
    fn a_key_is_never_used_beyond_its_limit() {
        let [mut player, _] = pair();
        player.sent = MAX_PACKETS - 2;
        assert_eq!([(); 3].map(|()| player.seal(TURN).is_some()), [true, false, false]);
    }
}
