//! Every message and datagram passes through here, so this is where versions part.

use tercio_core::{DecodeError, decode, encode, encode_into};

use super::{Datagram, Message};
use crate::version::Version;

/// Most datagrams are smaller than this.
const USUAL_DATAGRAM_BYTES: usize = 120;

impl Version {
    pub fn encode_message(self, message: &Message) -> Vec<u8> {
        match self {
            Self::V1 => encode(message),
        }
    }

    pub fn decode_message(self, bytes: &[u8]) -> Result<Message, DecodeError> {
        match self {
            Self::V1 => decode(bytes),
        }
    }

    pub fn encode_datagram(self, datagram: &Datagram) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(USUAL_DATAGRAM_BYTES);
        match self {
            Self::V1 => encode_into(datagram, &mut bytes),
        }
        bytes
    }

    pub fn decode_datagram(self, bytes: &[u8]) -> Result<Datagram, DecodeError> {
        match self {
            Self::V1 => decode(bytes),
        }
    }
}
