//! Writes rules out as a rules file.

use serde_json::{Value, json};

use super::{Rules, schema};

impl Rules {
    /// The text of a file that reads as these rules. It extends nothing, and leaves out the
    /// pictures and each key that has its default.
    pub fn to_toml(&self) -> String {
        let mut tables = self.0.tables.clone();
        tables.unit.items.iter_mut().for_each(|unit| unit.picture = None);
        let (mut tables, schema) = (json!(tables), schema::exact().to_value());
        (tables["extends"], tables["pictures"]) = (Value::Null, Value::Null);
        drop_defaults(&mut tables, &schema, &schema);
        to_toml(&tables).and_then(|it| toml::to_string(&it).ok()).unwrap_or_default()
    }
}

fn drop_defaults(value: &mut Value, schema: &Value, root: &Value) {
    let named = schema["$ref"].as_str().and_then(|path| root.pointer(&path[1..]));
    let wrapped = ["allOf", "anyOf"].into_iter().find_map(|key| schema[key].get(0));
    match (named.or(wrapped), value) {
        (Some(inner), value) => drop_defaults(value, inner, root),
        (None, Value::Array(items)) => {
            items.iter_mut().for_each(|item| drop_defaults(item, &schema["items"], root));
        }
        (None, Value::Object(entries)) => entries.retain(|key, value| {
            let schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            let differs = schema.get("default") != Some(value);
            drop_defaults(value, schema, root);
            differs
        }),
        _ => {}
    }
}

/// Fixed-point numbers are serialised as text. They become numbers wherever that keeps their digits.
pub(super) fn to_toml(value: &Value) -> Option<toml::Value> {
    let number = |text: &str| {
        let number = text.parse::<toml::Value>().ok().filter(|it| it.is_integer() || it.is_float());
        number.filter(|it| it.to_string() == text && !text.contains(['i', 'n']))
    };
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(whole) => whole.as_i64()?.into(),
        Value::String(text) => number(text).unwrap_or_else(|| text.as_str().into()),
        Value::Array(items) => toml::Value::Array(items.iter().filter_map(to_toml).collect()),
        Value::Object(entries) => toml::Value::Table(
            entries.iter().filter_map(|(key, it)| Some((key.clone(), to_toml(it)?))).collect(),
        ),
    })
}
