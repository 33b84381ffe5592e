//! `--set NAME=VALUE`: any one field of a group of settings, by its name.

use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::{Failure, Result};

#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

impl Assignment {
    /// The name as a setting spells it.
    pub fn field(&self) -> String {
        self.name.to_lowercase().replace('-', "_")
    }

    /// Changes one field of `settings`. A dot in the name leads into a table.
    pub fn apply<T: Serialize + DeserializeOwned>(&self, settings: &T) -> Result<T> {
        let mut tree = serde_json::to_value(settings).map_err(Failure::input)?;
        let name = self.field();
        let known = names(&tree, "");
        if !known.contains(&name) {
            return Err(Failure::input(format_args!(
                "no setting is named {name:?}; there are {}",
                known.join(", ")
            )));
        }
        let pointer = format!("/{}", name.replace('.', "/"));
        let is_list = tree.pointer(&pointer).is_some_and(Value::is_array);
        let is_text = tree.pointer(&pointer).is_some_and(Value::is_string);
        let mut with = |value: Value| {
            tree.pointer_mut(&pointer).into_iter().for_each(|field| *field = value.clone());
            T::deserialize(&tree)
        };
        let (text, literal) =
            (Value::from(&*self.value), self.value.replace('_', "").to_lowercase());
        // An unset option does not show its type, so a value such as `7451` is also tried as text.
        let changed = match serde_json::from_str(&literal).ok().filter(|_| !is_text) {
            _ if is_list => with(self.value.split_whitespace().collect()),
            Some(literal) => with(literal).or_else(|error| with(text).map_err(|_| error)),
            None => with(text),
        };
        changed.map_err(|error| Failure::input(format_args!("{name}: {error}")))
    }
}

fn names(tree: &Value, prefix: &str) -> Vec<String> {
    let below = |(key, value): (&String, &Value)| match value {
        Value::Object(_) => names(value, &format!("{prefix}{key}.")),
        _ => vec![format!("{prefix}{key}")],
    };
    tree.as_object().into_iter().flatten().flat_map(below).collect()
}

#[cfg(test)]
mod tests {
    use tercio::relay::Config;

    use super::*;

    fn set(text: &str) -> Result<Config> {
        text.parse::<Assignment>().unwrap().apply(&Config::default())
    }

    #[test]
    fn a_field_is_set_by_its_path() {
        assert_eq!(set("Limits.lobby-seconds = 1_200").unwrap().limits.lobby_seconds, 1200);
        assert_eq!(set("listen=7450").unwrap().listen, "7450");
        assert_eq!(set("http=7451").unwrap().http.unwrap(), "7451");
        assert_eq!(set("http_token_file=1").unwrap().http_token_file, Some("1".into()));
        assert!(!set("players_create_matches=False").unwrap().players_create_matches);
    }

    #[test]
    fn a_wrong_name_or_value_is_explained() {
        assert!(set("matches=3").unwrap_err().message().contains("limits.matches"));
        assert!(
            set("limits.matches=-3")
                .unwrap_err()
                .message()
                .contains("limits.matches: invalid value")
        );
    }
}
