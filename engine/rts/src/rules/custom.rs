//! The keys that the engine keeps for a game's own code.

use std::collections::BTreeMap;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tercio_core::SetupError;

use crate::document::{Verbatim, canonical};

/// Keys that the engine keeps for a game's own code, from a `custom` table.
///
/// ```
/// use tercio_rts::{Custom, Rules};
///
/// let text = "[unit.ox]\n[custom]\nlives = 3\nwaves = [{ size = 5 }, { size = 9 }]";
/// let rules = Rules::parse("my.toml", text.as_bytes())?;
/// assert_eq!(rules.custom().get::<u32>("lives")?, 3);
/// let waves: Vec<Custom> = rules.custom().list("waves")?;
/// assert_eq!(waves[1].get::<u32>("size")?, 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(description = "Keys for a game's own code.")]
pub struct Custom(#[schemars(with = "BTreeMap<String, Value>")] BTreeMap<String, Verbatim>);

impl Custom {
    /// The value of `key` as a number, an [`Fx`](tercio_core::Fx), a `bool` or a `String`. A table
    /// is read as another `Custom`.
    ///
    /// # Errors
    /// When the key is missing or its value is not of that type.
    pub fn get<T: FromStr>(&self, key: &str) -> Result<T, SetupError> {
        parse(key, self.text(key)?)
    }

    /// As [`get`](Self::get), with a value for when the key is missing.
    ///
    /// # Errors
    /// When its value is not of that type.
    pub fn get_or<T: FromStr>(&self, key: &str, default: T) -> Result<T, SetupError> {
        if self.has(key) { self.get(key) } else { Ok(default) }
    }

    /// The items of a list, each read as by [`get`](Self::get). One value is a list of one. A list
    /// in a list is read as a `Custom` whose keys are 0, 1 and so on.
    ///
    /// # Errors
    /// When the key is missing or an item is not of that type.
    pub fn list<T: FromStr>(&self, key: &str) -> Result<Vec<T>, SetupError> {
        match serde_json::from_str::<Vec<Value>>(self.text(key)?) {
            Ok(items) => items.into_iter().map(|item| parse(key, &verbatim(item).0)).collect(),
            Err(_) => Ok(vec![self.get(key)?]),
        }
    }

    /// Whether `key` is given.
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(&canonical(key))
    }

    /// The keys, in alphabetical order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    fn text(&self, key: &str) -> Result<&str, SetupError> {
        let missing =
            || SetupError::new(format!("the custom key `{key}` is missing from the rules"));
        Ok(&self.0.get(&canonical(key)).ok_or_else(missing)?.0)
    }
}

/// Reads a table or a list that is the value of another key.
impl FromStr for Custom {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let entries: Vec<(String, Value)> = match serde_json::from_str(text) {
            Ok(Value::Object(entries)) => entries.into_iter().collect(),
            Ok(Value::Array(items)) => (0_u32..).map(|it| it.to_string()).zip(items).collect(),
            _ => return Err(SetupError::new(format!("{text:?} is not a table"))),
        };
        Ok(Self(entries.into_iter().map(|(key, value)| (key, verbatim(value))).collect()))
    }
}

fn parse<T: FromStr>(key: &str, text: &str) -> Result<T, SetupError> {
    text.parse().map_err(|_| SetupError::new(format!("the custom key `{key}` cannot be {text:?}")))
}

fn verbatim(value: Value) -> Verbatim {
    Verbatim(if let Value::String(text) = value { text } else { value.to_string() })
}
