//! The state, commands and events of a game in GDScript, in a form that hashes alike everywhere.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::variants;

/// Each level takes three of the 128 that Tercio decodes.
const MAX_DEPTH: u32 = 32;
/// A packed array counts as one value.
const MAX_VALUES: u32 = 1 << 22;

/// Replays and hashes hold these by position, so add variants at the end only.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Text(String),
    Vector2i([i32; 2]),
    Vector3i([i32; 3]),
    Array(Vec<Data>),
    /// In its order, which a `for` loop follows.
    Dictionary(Vec<(Data, Data)>),
    Bytes(Vec<u8>),
    Int32s(Vec<i32>),
    Int64s(Vec<i64>),
}

/// Why a value cannot be held, and the path to it.
struct ConversionError {
    path: String,
    cause: String,
}

impl Data {
    /// Copies a value. An error names the part that cannot be held, starting from `name`.
    pub fn of(variant: &Variant, name: &str) -> Result<Self, String> {
        Self::copy(variant, 0, &mut 0).map_err(|it| format!("{name}{} {}", it.path, it.cause))
    }

    fn copy(variant: &Variant, depth: u32, count: &mut u32) -> Result<Self, ConversionError> {
        let error = |cause| Err(ConversionError { path: String::new(), cause });
        *count += 1;
        if depth > MAX_DEPTH || *count > MAX_VALUES {
            return error(format!(
                "is past the limit of {MAX_DEPTH} levels or {MAX_VALUES} values"
            ));
        }
        let mut part = |value: &Variant, key: &dyn std::fmt::Display| {
            Self::copy(value, depth + 1, count)
                .map_err(|it| ConversionError { path: format!("[{key}]{}", it.path), ..it })
        };
        Ok(match variant.get_type() {
            VariantType::NIL => Self::Null,
            VariantType::BOOL => Self::Bool(variant.to()),
            VariantType::INT => Self::Int(variant.to()),
            VariantType::STRING | VariantType::STRING_NAME => Self::Text(variant.to_string()),
            VariantType::VECTOR2I => Self::Vector2i(variant.to::<Vector2i>().to_array()),
            VariantType::VECTOR3I => Self::Vector3i(variant.to::<Vector3i>().to_array()),
            VariantType::ARRAY => {
                let array = variant.to::<AnyArray>();
                let items = array.iter_shared().enumerate().map(|(index, it)| part(&it, &index));
                Self::Array(items.collect::<Result<_, _>>()?)
            }
            VariantType::DICTIONARY => {
                let dictionary = variant.to::<AnyDictionary>();
                let pairs = dictionary.iter_shared();
                let pairs = pairs.map(|(key, it)| Ok((part(&key, &"a key")?, part(&it, &key)?)));
                Self::Dictionary(pairs.collect::<Result<_, _>>()?)
            }
            VariantType::PACKED_BYTE_ARRAY => Self::Bytes(variant.to::<PackedByteArray>().to_vec()),
            VariantType::PACKED_INT32_ARRAY => {
                Self::Int32s(variant.to::<PackedInt32Array>().to_vec())
            }
            VariantType::PACKED_INT64_ARRAY => {
                Self::Int64s(variant.to::<PackedInt64Array>().to_vec())
            }
            other => {
                let name = variants::name(other);
                return error(format!(
                    "is of the type {name}, which Tercio cannot hold; in place of floats, use TercioFx"
                ));
            }
        })
    }

    pub fn variant(&self) -> Variant {
        match self {
            Self::Null => Variant::nil(),
            Self::Bool(it) => it.to_variant(),
            Self::Int(it) => it.to_variant(),
            Self::Text(it) => it.to_variant(),
            Self::Vector2i(it) => Vector2i::from_array(*it).to_variant(),
            Self::Vector3i(it) => Vector3i::from_array(*it).to_variant(),
            Self::Array(items) => {
                items.iter().map(Self::variant).collect::<VarArray>().to_variant()
            }
            Self::Dictionary(pairs) => {
                variants::dictionary(pairs.iter().map(|(key, it)| (key.variant(), it.variant())))
            }
            Self::Bytes(it) => PackedByteArray::from(&it[..]).to_variant(),
            Self::Int32s(it) => PackedInt32Array::from(&it[..]).to_variant(),
            Self::Int64s(it) => PackedInt64Array::from(&it[..]).to_variant(),
        }
    }
}

/// A desync report shows a value as the script knows it, without the names of these variants.
impl Serialize for Data {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !to.is_human_readable() => Self::serialize(self, to),
            Self::Null => to.serialize_unit(),
            Self::Bool(it) => it.serialize(to),
            Self::Int(it) => it.serialize(to),
            Self::Text(it) => it.serialize(to),
            Self::Vector2i(it) => it.serialize(to),
            Self::Vector3i(it) => it.serialize(to),
            Self::Array(it) => it.serialize(to),
            Self::Dictionary(pairs) => to.collect_map(pairs.iter().map(|(key, it)| (key, it))),
            Self::Bytes(it) => it.serialize(to),
            Self::Int32s(it) => it.serialize(to),
            Self::Int64s(it) => it.serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::deserialize(from)
    }
}
