//! What a step expects of a line of JSON. `tests/stories/README.md` has the notation.

use serde_json::Value;

/// Where and how `found` departs from `pattern`. `shapes` holds the patterns that have names.
pub fn check(pattern: &Value, found: &Value, shapes: &Value) -> Result<(), String> {
    let name = pattern.as_str().and_then(|text| text.strip_prefix('<')?.strip_suffix('>'));
    if let Some(name) = name {
        return check_type(name, found, shapes);
    }
    let fits = match (pattern, found) {
        (Value::Object(wanted), Value::Object(fields)) => {
            return wanted.iter().try_for_each(|(key, pattern)| match fields.get(key) {
                _ if key == "+" => check(pattern, found, shapes),
                Some(field) => check(pattern, field, shapes).map_err(|why| format!("{key}: {why}")),
                None => Err(format!("there is no `{key}`")),
            });
        }
        (Value::Array(wanted), Value::Array(items)) if wanted.len() == 1 && !items.is_empty() => {
            return items.iter().try_for_each(|item| check(&wanted[0], item, shapes));
        }
        (Value::Array(wanted), Value::Array(items)) if wanted.len() == items.len() => {
            return wanted.iter().zip(items).try_for_each(|(it, item)| check(it, item, shapes));
        }
        (Value::Number(wanted), _) if wanted.is_f64() => wanted.as_f64() == found.as_f64(),
        _ => pattern == found,
    };
    if fits { Ok(()) } else { Err(format!("{found} is not {pattern}")) }
}

fn check_type(name: &str, found: &Value, shapes: &Value) -> Result<(), String> {
    let is_hash = |text: &str| text.len() == 64 && text.bytes().all(|it| it.is_ascii_hexdigit());
    let fits = match name.trim_end_matches('?') {
        _ if name.ends_with('?') && found.is_null() => true,
        "null" => found.is_null(),
        "bool" => found.is_boolean(),
        "integer" => found.is_i64() || found.is_u64(),
        "number" => found.is_number(),
        "text" => found.is_string(),
        "hash" => found.as_str().is_some_and(is_hash),
        "list" => found.is_array(),
        "object" => found.is_object(),
        shape => return check(shapes.get(shape).expect("a named shape"), found, shapes),
    };
    if fits { Ok(()) } else { Err(format!("{found} is no <{name}>")) }
}

#[test]
fn a_line_may_gain_fields_but_not_lose_or_change_one() {
    use serde_json::json;
    let shapes = json!({ "seat": { "team": "<integer?>" } });
    let pattern = json!({ "ok": true, "seats": ["<seat>"] });
    let fits = |found| check(&pattern, &found, &shapes).is_ok();
    assert!(fits(json!({ "ok": true, "new": 1, "seats": [{ "team": 1 }, { "team": null }] })));
    assert!(!fits(json!({ "ok": false, "seats": [{ "team": 1 }] })));
    assert!(!fits(json!({ "ok": true, "seats": [{ "team": 1 }, { "team": 1.5 }] })));
    assert!(!fits(json!({ "ok": true, "seats": [{}] })));
    assert!(!fits(json!({ "ok": true, "seats": [] })));
}
