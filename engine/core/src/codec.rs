//! The two encodings: postcard for commands, packets and snapshots; CBOR for what must gain fields.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Why bytes did not decode.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(String);

impl DecodeError {
    pub(crate) fn new(cause: String) -> Self {
        Self(cause)
    }
}

/// Encodes a value compactly, by the position of its fields.
///
/// # Panics
/// If the type cannot be encoded at all: it uses `#[serde(flatten)]` or a sequence of unknown
/// length. That is a mistake in the type, and shows on its first use.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(value, &mut bytes);
    bytes
}

/// Appends what [`encode`] gives to `bytes`.
///
/// # Panics
/// As [`encode`] does.
pub fn encode_into<T: Serialize + ?Sized>(value: &T, bytes: &mut Vec<u8>) {
    postcard::serialize_with_flavor(value, Append(bytes)).unwrap_or_else(|error| {
        panic!("{} cannot be encoded: {error}", std::any::type_name::<T>())
    });
}

/// Postcard's output. Most pieces are numbers of a few bytes, for which a call to copy memory
/// costs more than all the rest.
struct Append<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Append<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [a] => self.0.push(a),
            [a, b] => self.0.extend_from_slice(&[a, b]),
            [a, b, c] => self.0.extend_from_slice(&[a, b, c]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Decodes what [`encode`] wrote.
///
/// # Errors
/// When the bytes are not exactly one value of this type.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, DecodeError> {
    let (value, rest) =
        postcard::take_from_bytes(bytes).map_err(|error| DecodeError(error.to_string()))?;
    nothing_left(rest).map(|()| value)
}

/// Encodes a value with its field names, so that a later build with more fields can read it.
///
/// # Panics
/// If the type's own `Serialize` fails.
pub fn encode_named<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap_or_else(|error| {
        panic!("{} cannot be encoded: {error}", std::any::type_name::<T>())
    });
    bytes
}

/// Decodes what [`encode_named`] wrote. Values may nest 256 deep.
///
/// # Errors
/// When the bytes are not exactly one value of this type.
pub fn decode_named<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, DecodeError> {
    use ciborium::de::Error;
    let value = ciborium::from_reader(&mut bytes).map_err(|error| {
        DecodeError(match error {
            Error::Io(_) => "the data ends early".to_owned(),
            Error::Syntax(offset) => format!("the data is malformed at byte {offset}"),
            Error::Semantic(_, cause) => cause,
            Error::RecursionLimitExceeded => "the data nests too deeply".to_owned(),
        })
    })?;
    nothing_left(bytes).map(|()| value)
}

fn nothing_left(rest: &[u8]) -> Result<(), DecodeError> {
    match rest.len() {
        0 => Ok(()),
        count => Err(DecodeError(format!("{count} bytes follow the end of the value"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trailing_and_missing_bytes_are_refused() {
        let value = (300_u32, "pike".to_owned());
        let (short, named) = (encode(&value), encode_named(&value));
        assert_eq!(decode(&short), Ok(value.clone()));
        assert_eq!(decode_named(&named), Ok(value));
        assert!(decode::<(u32, String)>(&[&short[..], &[0]].concat()).is_err());
        assert!(decode::<(u32, String)>(&short[..short.len() - 1]).is_err());
        assert!(decode_named::<(u32, String)>(&[&named[..], &[0]].concat()).is_err());
        assert!(decode_named::<(u32, String)>(&named[..named.len() - 1]).is_err());
    }
}
