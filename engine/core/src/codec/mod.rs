//! The two encodings: postcard for commands, packets and snapshots; CBOR for what must gain fields.

mod limits;
#[cfg(test)]
mod tests;

use std::any::type_name;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use self::limits::Budget;
pub use self::limits::MAX_DEPTH;

/// The advice for a type that needs a self-describing format, which postcard is not.
const NEEDS_NAMES: &str = "it is encoded by position, so remove `#[serde(tag)]`, `untagged` and \
    `flatten` from it and from the types within it";

/// Why bytes did not decode.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(String);

impl DecodeError {
    pub(crate) fn new(cause: String) -> Self {
        Self(cause)
    }
}

/// Why a value would not reach its receiver as it is. It names the type, and what to change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{type_name} cannot be sent: {cause}")]
pub struct EncodeError {
    type_name: &'static str,
    cause: String,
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
    postcard::serialize_with_flavor(value, Append(bytes))
        .unwrap_or_else(|error| panic!("{} cannot be encoded: {error}", type_name::<T>()));
}

/// Encodes a value for another process, and checks that the bytes decode to the same value.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// #[serde(tag = "kind")]
/// enum Command {
///     Fire { target: u32 },
/// }
///
/// let error = tercio_core::encode_checked(&Command::Fire { target: 7 }).unwrap_err();
/// assert!(error.to_string().contains("remove `#[serde(tag)]`"));
/// ```
///
/// # Errors
/// When the type uses `#[serde(tag)]`, `untagged` or `flatten`, when `skip_serializing_if` leaves
/// a field out, or when the value breaks a limit of [`decode`].
pub fn encode_checked<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<u8>, EncodeError> {
    const SUSPECTS: &str = "look for `skip_serializing_if`, a hash map, or a value that its own \
        `Deserialize` refuses or changes";
    let refuse = |cause| EncodeError { type_name: type_name::<T>(), cause };
    let try_encode = |value: &T| {
        let mut bytes = Vec::new();
        match postcard::serialize_with_flavor(value, Append(&mut bytes)) {
            Ok(()) => Ok(bytes),
            Err(postcard::Error::SerializeSeqLengthUnknown) => Err(refuse(NEEDS_NAMES.into())),
            Err(_) => Err(refuse("its own `Serialize` fails".into())),
        }
    };
    let bytes = try_encode(value)?;
    match decode_positional(&bytes) {
        Ok(copy) if try_encode(&copy)? == bytes => Ok(bytes),
        Ok(_) => Err(refuse(format!("it decodes to another value; {SUSPECTS}"))),
        Err(Failure::Unsupported(cause)) => Err(refuse(cause)),
        Err(Failure::Malformed(cause)) => {
            Err(refuse(format!("it does not decode ({cause}); {SUSPECTS}")))
        }
    }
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
/// When the bytes are not exactly one value of this type, when it nests deeper than [`MAX_DEPTH`],
/// or when its lists and maps hold more than 65,536 items beyond two for each byte.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, DecodeError> {
    decode_positional(bytes)
        .map_err(|(Failure::Unsupported(cause) | Failure::Malformed(cause))| DecodeError(cause))
}

/// Decodes a command or an input, with the same result on every platform.
///
/// Postcard takes a length that is padded to over five bytes only where `usize` has 64 bits, which
/// would let one crafted command desync the peers. No encoder pads, so such bytes are refused.
pub(crate) fn decode_portably<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let is_padded = |run: &[u8]| run[5] == 0 && run[..5].iter().all(|byte| byte & 0x80 != 0);
    decode(bytes).ok().filter(|value| !bytes.windows(6).any(is_padded) || encode(value) == bytes)
}

enum Failure {
    /// This encoding cannot represent the type or the value. The cause says what to change.
    Unsupported(String),
    /// The bytes do not fit the type.
    Malformed(String),
}

fn decode_positional<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Failure> {
    let (budget, mut from) = (Budget::new(bytes.len()), postcard::Deserializer::from_bytes(bytes));
    let decoded = budget.decode(&mut from).and_then(|value| Ok((value, from.finalize()?)));
    match (decoded, budget.exceeded()) {
        (_, Some(exceeded)) => Err(Failure::Unsupported(exceeded.to_string())),
        (Ok((value, rest)), _) => nothing_left(rest).map(|()| value).map_err(Failure::Malformed),
        (Err(postcard::Error::WontImplement), _) => Err(Failure::Unsupported(NEEDS_NAMES.into())),
        (Err(error), _) => Err(Failure::Malformed(error.to_string())),
    }
}

/// Encodes a value with its field names, so that a later build with more fields can read it.
///
/// # Panics
/// If the type's own `Serialize` fails.
pub fn encode_named<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes)
        .unwrap_or_else(|error| panic!("{} cannot be encoded: {error}", type_name::<T>()));
    bytes
}

/// Decodes what [`encode_named`] wrote.
///
/// # Errors
/// When the bytes are not exactly one value of this type, or it nests deeper than [`MAX_DEPTH`].
pub fn decode_named<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, DecodeError> {
    use ciborium::de::Error;
    let Named(value) = ciborium::from_reader(&mut bytes).map_err(|error| {
        DecodeError(match error {
            Error::Io(_) => "the data ends early".to_owned(),
            Error::Syntax(offset) => format!("the data is malformed at byte {offset}"),
            Error::Semantic(_, cause) => cause,
            Error::RecursionLimitExceeded => "the data nests too deeply".to_owned(),
        })
    })?;
    nothing_left(bytes).map(|()| value).map_err(DecodeError)
}

/// A value that is read from CBOR within the depth limit. Ciborium's own limit misses `Option`s and
/// newtypes, which recurse without taking a byte. Every item of a list takes at least a byte, so
/// items need no limit.
struct Named<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Budget::new(usize::MAX).decode(from).map(Self)
    }
}

fn nothing_left(rest: &[u8]) -> Result<(), String> {
    match rest.len() {
        0 => Ok(()),
        count => Err(format!("{count} bytes follow the end of the value")),
    }
}
