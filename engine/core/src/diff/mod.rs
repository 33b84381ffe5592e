//! Naming the fields in which two values differ, and printing a value field by field.

mod value;

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use serde::{Deserialize, Serialize};

use value::Value;

/// How many differences a [`Diff`] lists. It counts the rest.
const MAX_LISTED: usize = 64;
/// Where a printed value in a difference is cut short.
const MAX_VALUE_CHARS: usize = 160;
const NOTHING: &str = "nothing";

/// One field that differs. It prints as `units[17].health: 40, expected 41`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    path: String,
    actual: String,
    expected: String,
}

impl Difference {
    /// The field at `path` is `actual`, and should be `expected`.
    pub fn new(path: &str, actual: &str, expected: &str) -> Self {
        Self { path: path.into(), actual: actual.into(), expected: expected.into() }
    }

    /// The path of the field, such as `units[17].health`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The value found, or `nothing` if the field is absent.
    pub fn actual(&self) -> &str {
        &self.actual
    }

    /// The value that should be there.
    pub fn expected(&self) -> &str {
        &self.expected
    }
}

impl Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}, expected {}", self.path, self.actual, self.expected)
    }
}

/// How two values differ. It prints one difference a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    differences: Vec<Difference>,
    total: u64,
}

impl Diff {
    /// The first 64 differences, in the order of the fields.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// How many differences there are, listed or not.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Whether the values are equal.
    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    fn add(&mut self, path: &dyn Display, actual: &dyn Display, expected: &dyn Display) {
        self.total += 1;
        if self.differences.len() < MAX_LISTED {
            let (actual, expected) = (abridged(actual), abridged(expected));
            self.differences.push(Difference { path: path.to_string(), actual, expected });
        }
    }

    fn compare(&mut self, path: &Path<'_>, actual: &Value, expected: &Value) {
        match (actual, expected) {
            _ if actual == expected => {}
            (Value::List(actual), Value::List(expected)) => {
                if actual.len() != expected.len() {
                    self.add(&Path::Field(path, "len()"), &actual.len(), &expected.len());
                }
                for index in 0..actual.len().max(expected.len()) {
                    let path = Path::Index(path, &index);
                    self.compare_present(&path, actual.get(index), expected.get(index));
                }
            }
            (Value::Struct(actual), Value::Struct(expected)) => {
                for (name, actual, expected) in pair_up(actual, expected) {
                    self.compare_present(&Path::Field(path, name), actual, expected);
                }
            }
            (Value::Map(actual), Value::Map(expected)) => self.compare_maps(path, actual, expected),
            (Value::Variant(name, actual), Value::Variant(other, expected)) if name == other => {
                self.compare(&Path::Field(path, name), actual, expected);
            }
            _ => self.add(path, actual, expected),
        }
    }

    fn compare_present(
        &mut self,
        path: &Path<'_>,
        actual: Option<&Value>,
        expected: Option<&Value>,
    ) {
        let nothing = Value::Word(NOTHING);
        self.compare(path, actual.unwrap_or(&nothing), expected.unwrap_or(&nothing));
    }

    fn compare_maps(
        &mut self,
        path: &Path<'_>,
        actual: &[(Value, Value)],
        expected: &[(Value, Value)],
    ) {
        let before = self.total;
        let by_text = |entries: &[(Value, Value)]| -> Vec<_> {
            entries.iter().map(|(key, value)| (key.to_string(), value.clone())).collect()
        };
        for (key, actual, expected) in pair_up(&by_text(actual), &by_text(expected)) {
            self.compare_present(&Path::Index(path, key), actual, expected);
        }
        // The same entries in another order encode and hash differently, which usually means a hash
        // map.
        if self.total == before {
            let keys = |entries: &[(Value, Value)]| {
                Value::List(entries.iter().map(|(key, _)| key.clone()).collect())
            };
            self.add(&Path::Field(path, "keys()"), &keys(actual), &keys(expected));
        }
    }
}

impl Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.differences.iter().map(Difference::to_string).collect();
        out.write_str(&lines.join("\n"))?;
        match self.total.saturating_sub(lines.len() as u64) {
            0 => Ok(()),
            more => write!(out, "\nand {more} more"),
        }
    }
}

/// Compares two values field by field, as their human-readable `Serialize` shows them.
///
/// ```
/// # use tercio_core::diff;
/// #[derive(serde::Serialize)]
/// struct Unit { health: u32 }
///
/// let found = diff(&[Unit { health: 9 }, Unit { health: 40 }], &[Unit { health: 9 }, Unit { health: 41 }]);
/// assert_eq!(found.to_string(), "[1].health: 40, expected 41");
/// ```
pub fn diff<T: Serialize + ?Sized>(actual: &T, expected: &T) -> Diff {
    let mut diff = Diff::default();
    diff.compare(&Path::Root, &Value::of(actual), &Value::of(expected));
    diff
}

/// Prints a value as lines of `path: value`, one for each scalar or short list of scalars.
///
/// ```
/// assert_eq!(tercio_core::dump(&[Some((3, 4)), None]), "[0]: [3, 4]\n[1]: None\n");
/// ```
pub fn dump<T: Serialize + ?Sized>(value: &T) -> String {
    let mut text = String::new();
    dump_into(&mut text, &Path::Root, &Value::of(value));
    text
}

/// Compares two texts of `path: value` lines, from [`dump`] or from a game in another language.
pub fn diff_dumps(actual: &str, expected: &str) -> Diff {
    fn fields(dump: &str) -> Vec<(&str, &str)> {
        let lines = dump.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.map(|line| line.split_once(": ").unwrap_or((line, "present"))).collect()
    }
    let mut diff = Diff::default();
    for (path, actual, expected) in pair_up(&fields(actual), &fields(expected)) {
        if actual != expected {
            diff.add(&abridged(path), actual.unwrap_or(&NOTHING), expected.unwrap_or(&NOTHING));
        }
    }
    diff
}

fn dump_into(text: &mut String, path: &Path<'_>, value: &Value) {
    match value {
        Value::List(items) if items.len() > 8 || !items.iter().all(Value::is_scalar) => {
            for (index, item) in items.iter().enumerate() {
                dump_into(text, &Path::Index(path, &index), item);
            }
        }
        Value::Map(entries) if !entries.is_empty() => {
            entries.iter().for_each(|(key, value)| dump_into(text, &Path::Index(path, key), value));
        }
        Value::Struct(fields) if !fields.is_empty() => {
            fields
                .iter()
                .for_each(|(name, value)| dump_into(text, &Path::Field(path, name), value));
        }
        Value::Variant(name, data) => dump_into(text, &Path::Field(path, name), data),
        _ => writeln!(text, "{path}: {value}").expect("a string takes any text"),
    }
}

/// Matches entries by key: those of `expected` in their order, then those that only `actual` has.
/// The nth use of a key on one side is paired with its nth use on the other.
fn pair_up<'a, K: Ord, V>(
    actual: &'a [(K, V)],
    expected: &'a [(K, V)],
) -> Vec<(&'a K, Option<&'a V>, Option<&'a V>)> {
    let mut unmatched = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in actual.iter().rev() {
        unmatched.entry(key).or_default().push(value);
    }
    let mut take = |key| unmatched.get_mut(key).and_then(Vec::pop);
    let mut pairs: Vec<_> =
        expected.iter().map(|(key, value)| (key, take(key), Some(value))).collect();
    pairs.extend(actual.iter().filter_map(|(key, _)| Some((key, Some(take(key)?), None))));
    pairs
}

fn abridged(value: &dyn Display) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_VALUE_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// The path of a part of a value, linked backwards so that walking allocates nothing.
enum Path<'a> {
    Root,
    Field(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, &'a dyn Display),
}

impl Display for Path<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => out.write_str("state"),
            Self::Field(Self::Root, name) => out.write_str(name),
            Self::Field(parent, name) => write!(out, "{parent}.{name}"),
            Self::Index(Self::Root, index) => write!(out, "[{index}]"),
            Self::Index(parent, index) => write!(out, "{parent}[{index}]"),
        }
    }
}

#[cfg(test)]
mod tests;
