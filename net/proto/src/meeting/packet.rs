//! The packets of a meeting. Each begins with its kind, and four bytes that name its sender.

use super::{MemberId, prefix};

/// The bit that every QUIC packet sets in its first byte, and none of these does.
const QUIC_FIXED_BIT: u8 = 0x40;
const FORWARDED: u8 = 1;
const DIRECT: u8 = 2;

/// Whether a packet that arrives on a QUIC socket is a meeting's, and not QUIC's.
pub fn is_meeting_packet(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|first| first & QUIC_FIXED_BIT == 0)
}

pub(super) enum Packet<'a> {
    /// A transport's packet by way of the relay, which passes it on as it is.
    Forwarded { from: MemberId, to: MemberId, payload: &'a [u8] },
    /// A transport's packet on a direct path, with the [`key_id`] of the sender's key.
    Direct { key_id: u32, payload: &'a [u8] },
    /// One that holds only if [`Probe::encode`] with the right key gives the same bytes.
    Probe(Probe),
}

impl<'a> Packet<'a> {
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (&kind, rest) = bytes.split_first()?;
        let (sender, rest) = rest.split_first_chunk()?;
        let sender = u32::from_le_bytes(*sender);
        Some(match kind {
            DIRECT => Self::Direct { key_id: sender, payload: rest },
            FORWARDED => {
                let (to, payload) = rest.split_first_chunk()?;
                let (from, to) = (MemberId(sender), MemberId(u32::from_le_bytes(*to)));
                Self::Forwarded { from, to, payload }
            }
            _ => {
                let kind = ProbeKind::ALL.into_iter().find(|it| *it as u8 == kind)?;
                let (&[serial, cookie, _mac], []) = rest.as_chunks() else { return None };
                let [serial, cookie] = [serial, cookie].map(u64::from_le_bytes);
                Self::Probe(Probe { kind, sender, serial, cookie })
            }
        })
    }
}

pub(super) fn forwarded(from: MemberId, to: MemberId, payload: &[u8]) -> Vec<u8> {
    [&[FORWARDED][..], &from.0.to_le_bytes(), &to.0.to_le_bytes(), payload].concat()
}

pub(super) fn direct(key: &[u8; 32], payload: &[u8]) -> Vec<u8> {
    [&[DIRECT][..], &key_id(key).to_le_bytes(), payload].concat()
}

/// Names a key without giving it away.
pub(super) fn key_id(key: &[u8; 32]) -> u32 {
    u32::from_le_bytes(prefix(blake3::hash(key)))
}

/// A question about a path, or its answer. The two have one size, so nothing is amplified.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub kind: ProbeKind,
    /// The member, or between two players the [`key_id`].
    pub sender: u32,
    /// It rises with each question, and the answer repeats it.
    pub serial: u64,
    /// In `Bound`, what the next `Bind` must repeat to prove its address, or 0 if it is proved.
    pub cookie: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ProbeKind {
    /// From a member to the relay.
    Bind = 3,
    Bound,
    /// From one player to another.
    Ping,
    Pong,
}

impl ProbeKind {
    const ALL: [Self; 4] = [Self::Bind, Self::Bound, Self::Ping, Self::Pong];
}

impl Probe {
    pub fn encode(&self, key: &[u8; 32]) -> Vec<u8> {
        let (serial, cookie) = (self.serial.to_le_bytes(), self.cookie.to_le_bytes());
        let body = [&[self.kind as u8][..], &self.sender.to_le_bytes(), &serial, &cookie].concat();
        [&body[..], &prefix::<8>(blake3::keyed_hash(key, &body))].concat()
    }

    /// Whether `bytes`, from which it was decoded, were made with this key.
    pub fn is_authentic(&self, bytes: &[u8], key: &[u8; 32]) -> bool {
        // Hashes compare in constant time.
        blake3::hash(&self.encode(key)) == blake3::hash(bytes)
    }
}
