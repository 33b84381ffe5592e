//! Settings by name, so that a new one needs no change to the header.

use std::ffi::c_char;

use serde_json::Value;

use super::TercioMatch;
use crate::boundary::handle::lock;
use crate::boundary::{Out, text};
use crate::status::{Result, TercioStatus, bad_argument, guard};

/// A dot in the name leads into a group.
fn find<'a>(settings: &'a mut Value, name: &str) -> Result<&'a mut Value> {
    name.trim().to_lowercase().split('.').try_fold(settings, |group, part| {
        let known: Vec<_> =
            group.as_object().into_iter().flat_map(|it| it.keys().cloned()).collect();
        group.get_mut(part).ok_or_else(|| {
            bad_argument(format_args!(
                "no setting is named {name:?}; there are {}",
                known.join(", ")
            ))
        })
    })
}

/// Changes a setting of the protocol, such as "topology" to "mesh" or "pauses" to "5". "null" unsets
/// an optional one. Ranges are checked when the match is hosted or created.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_set(
    r#match: *mut TercioMatch,
    name: *const c_char,
    value: *const c_char,
) -> TercioStatus {
    guard(|| {
        let (name, value) = (text(name, "name")?, text(value, "value")?.trim().to_lowercase());
        let settings = &mut lock(r#match)?.settings;
        let mut all = serde_json::to_value(&*settings).map_err(bad_argument)?;
        *find(&mut all, name)? = serde_json::from_str(&value).unwrap_or(Value::String(value));
        let changed = serde_json::from_value(all);
        *settings = changed.map_err(|error| bad_argument(format_args!("{name}: {error}")))?;
        Ok(())
    })
}

/// Reads a setting, spelt as `tercio_match_set` takes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_get(
    r#match: *const TercioMatch,
    name: *const c_char,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| {
        let (out, mut described) = (Out::new(out, "out")?, lock(r#match)?);
        let mut all = serde_json::to_value(&described.settings).map_err(bad_argument)?;
        let value = find(&mut all, text(name, "name")?)?.to_string();
        out.put(described.texts.lend(value.trim_matches('"')))
    })
}
