//! The checks that every table of the rules is put through.

use std::fmt::Display;

use tercio_core::Fx;

use crate::document::{Fault, canonical};
use crate::rules::limits::{MAX_DESCRIPTION_CHARS, MAX_NAME_BYTES, MAX_NAMES, MAX_TITLE_CHARS};
use crate::rules::{Keyed, Mention, Roll};

pub type Checked = Result<(), Fault>;

/// The names of one kind of thing, such as the units or the items.
pub struct Namespace {
    word: &'static str,
    pub names: Vec<String>,
}

impl Namespace {
    pub fn new(word: &'static str, path: &str, names: Vec<String>) -> Result<Self, Fault> {
        demand(names.len() <= MAX_NAMES, path, || format!("there are more than {MAX_NAMES}"))?;
        for name in &names {
            let plain = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
                && *name == canonical(name);
            demand(
                plain && (1..=MAX_NAME_BYTES).contains(&name.len()),
                &format!("{path}.{name}"),
                || {
                    format!(
                        "a name is 1 to {MAX_NAME_BYTES} bytes of letters, digits and underscores"
                    )
                },
            )?;
        }
        Ok(Self { word, names })
    }

    pub fn find(&self, path: &str, name: &str) -> Result<u16, Fault> {
        let place = self.names.iter().position(|known| known == name).map(|place| place as u16);
        place.ok_or_else(|| {
            Fault::unknown(path, self.word, name, self.names.iter().map(String::as_str))
        })
    }

    pub fn link<'a, T: From<u16> + 'a>(
        &self,
        at: At<'_>,
        key: &str,
        mentions: impl IntoIterator<Item = &'a mut Mention<T>>,
    ) -> Checked {
        for (index, mention) in mentions.into_iter().enumerate() {
            at.demand(key, index < MAX_NAMES, "the list is too long")?;
            mention.id = self.find(&at.key(key), &mention.name)?.into();
        }
        Ok(())
    }

    /// Links the keys of a table, and checks each value under its own key.
    pub fn link_keys<K: From<u16>, V>(
        &self,
        at: At<'_>,
        key: &str,
        table: &mut Keyed<K, V>,
        check: impl Fn(&str, &V) -> Checked,
    ) -> Checked {
        self.link(at, key, table.0.iter_mut().map(|(name, _)| name))?;
        table.0.iter().try_for_each(|(name, value)| check(&format!("{key}.{}", name.name), value))
    }
}

pub fn demand(holds: bool, path: &str, cause: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Fault::new(path, cause())) }
}

/// The path of the table being checked.
#[derive(Clone, Copy)]
pub struct At<'a>(pub &'a str);

impl At<'_> {
    pub fn key(self, key: &str) -> String {
        format!("{}.{key}", self.0)
    }

    pub fn demand(self, key: &str, holds: bool, cause: &str) -> Checked {
        if holds { Ok(()) } else { Err(Fault::new(self.key(key), cause)) }
    }

    pub fn range<T: PartialOrd + Display + Copy>(
        self,
        least: T,
        most: T,
        values: &[(&str, T)],
    ) -> Checked {
        match values.iter().find(|(_, value)| *value < least || *value > most) {
            Some((key, value)) => {
                Err(Fault::new(self.key(key), format!("{value} is not from {least} to {most}")))
            }
            None => Ok(()),
        }
    }

    pub fn not_negative(self, values: &[(&str, Fx)]) -> Checked {
        values.iter().try_for_each(|(key, value)| {
            self.demand(key, *value >= Fx::ZERO, "it cannot be negative")
        })
    }

    pub fn shares(self, values: &[(&str, Fx)]) -> Checked {
        self.range(Fx::ZERO, Fx::ONE, values)
    }

    /// Refuses the first of these keys that is given.
    pub fn forbid(self, keys: &[(&str, bool)], cause: &str) -> Checked {
        keys.iter().try_for_each(|(key, is_given)| self.demand(key, !is_given, cause))
    }

    /// Checks the keys that every table with a name has. `extends` is used up when a file is read.
    pub fn labels(self, name: &str, description: &str, extends: &Option<String>) -> Checked {
        self.demand("extends", extends.is_none(), "only a table of a rules file can have this")?;
        let texts = [
            ("name", name, MAX_TITLE_CHARS, ""),
            ("description", description, MAX_DESCRIPTION_CHARS, "\n"),
        ];
        texts.into_iter().try_for_each(|(key, text, most, breaks)| {
            let is_plain = text.chars().all(|it| !it.is_control() || breaks.contains(it));
            demand(is_plain && text.chars().count() <= most, &self.key(key), || {
                format!("it may have up to {most} characters, and no control characters")
            })
        })
    }

    pub fn roll(self, key: &str, roll: Roll, most: i32) -> Checked {
        self.range(0, most, &[(key, roll.low), (key, roll.high)])?;
        self.demand(key, roll.low <= roll.high, "the lower number comes first")
    }
}
