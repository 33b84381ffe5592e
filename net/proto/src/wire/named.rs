//! A value within a message that travels as CBOR, because its serde form needs field names.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::{decode_named, encode_named};

pub(super) fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() {
        value.serialize(to)
    } else {
        to.serialize_bytes(&encode_named(value))
    }
}

pub(super) fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    if from.is_human_readable() {
        return T::deserialize(from);
    }
    decode_named(<&[u8]>::deserialize(from)?).map_err(D::Error::custom)
}
