//! Reading JSON as other languages write it, with errors that name their field.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Above this, a float may not be the whole number that its writer meant.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

/// Reads a request's body, which should be `what`.
pub(super) fn parse<T: DeserializeOwned>(what: &str, body: &[u8]) -> Result<T, String> {
    let is_not = |error: &dyn std::fmt::Display| format!("the body is not {what}: {error}");
    let body = tercio_core::decode_text(body).map_err(|error| is_not(&error))?;
    let mut json = serde_json::Deserializer::from_str(&body);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let is_in_a_field = error.inner().is_data() && error.path().iter().len() > 0;
        if is_in_a_field { error.to_string() } else { is_not(error.inner()) }
    })?;
    json.end().map(|()| value).map_err(|error| is_not(&error))
}

/// Reads the value of the field `name`. It takes `3600.0` for a whole number.
pub(crate) fn from_value<T: DeserializeOwned>(name: &str, mut value: Value) -> Result<T, String> {
    make_whole(&mut value);
    serde_path_to_error::deserialize(value).map_err(|error| match error.path().iter().len() {
        0 => format!("{name}: {}", error.inner()),
        _ => format!("{name}.{error}"),
    })
}

/// For `deserialize_with` on a whole number, which may be written as `3600.0`.
pub(super) fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<T, D::Error> {
    let mut value = Value::deserialize(from)?;
    make_whole(&mut value);
    T::deserialize(value).map_err(D::Error::custom)
}

fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(float) =
                number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < MAX_EXACT)
            {
                *value = (float as i64).into();
            }
        }
        _ => {}
    }
}
