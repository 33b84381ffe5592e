//! Options and facts, between Godot's values and those of `tercio-dynamic`.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use serde::de::DeserializeOwned;
use tercio_dynamic::{Error, Result, Value, json};

/// Options nest three deep. The limit stops an array that holds itself.
const MAX_DEPTH: u32 = 6;

/// Reads options. A vector is a place, and a `Vector3` is one on the ground.
pub fn read<T: DeserializeOwned>(variant: &Variant) -> Result<T> {
    tercio_dynamic::read(to_value(variant, 0)?)
}

fn to_value(variant: &Variant, depth: u32) -> Result<Value> {
    let inner = |it: Variant| to_value(&it, depth + 1);
    Ok(match variant.get_type() {
        _ if depth > MAX_DEPTH => return Err(Error::input("the options nest too deep")),
        VariantType::NIL => Value::Null,
        VariantType::BOOL => json!(variant.to::<bool>()),
        VariantType::INT => json!(variant.to::<i64>()),
        // Godot's sliders and JSON give whole numbers as floats.
        VariantType::FLOAT => match variant.to::<f64>() {
            whole if whole.fract() == 0.0 => json!(whole as i64),
            other => json!(other),
        },
        VariantType::STRING | VariantType::STRING_NAME => json!(variant.to_string()),
        VariantType::VECTOR2 => json!(variant.to::<Vector2>().to_array()),
        VariantType::VECTOR2I => json!(variant.to::<Vector2i>().to_array()),
        VariantType::VECTOR3 => json!([variant.to::<Vector3>().x, variant.to::<Vector3>().z]),
        VariantType::ARRAY => {
            variant.to::<AnyArray>().iter_shared().map(inner).collect::<Result<_>>()?
        }
        VariantType::DICTIONARY => {
            let dictionary = variant.to::<AnyDictionary>();
            let pairs = dictionary.iter_shared().map(|(key, it)| Ok((key.to_string(), inner(it)?)));
            pairs.collect::<Result<_>>()?
        }
        other => return Err(Error::input(format_args!("an option cannot be a {}", name(other)))),
    })
}

/// A type's name, as GDScript writes it.
pub fn name(of: VariantType) -> GString {
    godot::global::type_string(of.ord().into())
}

/// Writes a fact. A pair of floats is a place, and so becomes a `Vector2`.
pub fn to_variant(value: &Value) -> Variant {
    let float = |it: &Value| it.as_f64().unwrap_or_default();
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(it) => it.to_variant(),
        Value::Number(it) if it.is_f64() => float(value).to_variant(),
        Value::Number(it) => {
            it.as_i64().or(it.as_u64().map(u64::cast_signed)).unwrap_or(0).to_variant()
        }
        Value::String(it) => it.to_variant(),
        Value::Array(items) => match &items[..] {
            [x, y] if x.is_f64() && y.is_f64() => {
                Vector2::new(float(x) as f32, float(y) as f32).to_variant()
            }
            _ => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        },
        Value::Object(fields) => {
            dictionary(fields.iter().map(|(key, it)| (key.to_variant(), to_variant(it))))
        }
    }
}

pub fn dictionary(pairs: impl IntoIterator<Item = (Variant, Variant)>) -> Variant {
    let mut dictionary = VarDictionary::new();
    pairs.into_iter().for_each(|(key, value)| dictionary.set(&key, &value));
    dictionary.to_variant()
}
