//! Describes rules files as a JSON Schema, from the types that read them and their comments.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::names::{Keyed, Mention, Named, Roll};
use super::printing::to_toml;
use super::{Rules, Tables};

impl Rules {
    /// A JSON Schema, with which an editor completes and checks a rules file.
    pub fn json_schema() -> String {
        let mut schema = exact();
        loosen(&mut schema);
        schema.insert("title".into(), "Tercio rules".into());
        format!("{:#}", schema.to_value())
    }
}

/// The schema of rules as they are serialised, with the default of each key.
pub(super) fn exact() -> Schema {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Tables>()
}

/// Allows what a file may say beside that.
fn loosen(schema: &mut Schema) {
    transform_subschemas(&mut loosen, schema);
    // Any key may come from what the table extends.
    schema.remove("required");
    schema.remove("format");
    if let Some(default) = schema.remove("default").as_ref().and_then(to_toml) {
        schema.insert("default".into(), json!(default));
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    // `false` stands for nothing, and one item for a list of one.
    let mut forms = match schema.remove("type") {
        Some(Value::Array(kinds)) => kinds,
        kind => kind.into_iter().collect(),
    };
    let item = schema.remove("items");
    for form in &mut forms {
        *form = match (form.as_str(), &item) {
            (Some("null"), _) => json!({ "const": false }),
            (Some("array"), Some(item)) => {
                json!({ "anyOf": [{ "type": "array", "items": item }, item] })
            }
            _ => json!({ "type": form }),
        };
    }
    match &mut forms[..] {
        [] => {}
        [Value::Object(form)] => schema.ensure_object().append(form),
        _ => _ = schema.insert("anyOf".into(), forms.into()),
    }
}

/// Gives a type that serialises by hand the schema of what it looks like.
macro_rules! looks_like {
    ($name:ty $(, $parameter:ident $(: $bound:ident)?)* => $like:ty) => {
        impl<$($parameter $(: $bound)?),*> JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                <$like>::schema_name()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$like>::json_schema(generator)
            }
        }
    };
}

looks_like!(Mention<T>, T => String);
looks_like!(Named<T>, T: JsonSchema => BTreeMap<String, T>);
looks_like!(Keyed<K, V>, K, V: JsonSchema => BTreeMap<String, V>);
looks_like!(Roll => [i32; 2]);
