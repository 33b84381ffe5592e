//! Reads the TOML files that people write, keeping each value's line and each decimal's text.

mod merging;
mod reader;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::input::{InputError, decode_text, line_at};

/// The largest rules or scenario file, in bytes.
pub const MAX_DOCUMENT_BYTES: usize = 16 << 20;

/// A parsed file.
pub(crate) struct Document {
    file: String,
    root: Node,
    /// How many values have been copied from one table to another.
    copied: usize,
}

#[derive(Clone)]
pub(crate) struct Node {
    /// `None` for what nobody wrote, such as the built-in rules.
    place: Option<Place>,
    value: Item,
}

#[derive(Clone, Debug)]
struct Place {
    file: Arc<str>,
    line: u32,
}

/// Any value as text: a number, flag or text as it was written, and a list or table as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Verbatim(pub String);

#[derive(Clone)]
enum Item {
    Text(String),
    Integer(i128),
    /// Kept as written, so that no float comes between the file and the fixed-point number.
    Decimal(String),
    Flag(bool),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

/// A mistake that shows only once a file has been read, at a dotted path such as `unit.archer.speed`.
#[derive(Debug)]
pub(crate) struct Fault {
    pub path: String,
    pub cause: String,
    pub suggestion: Option<String>,
}

impl Fault {
    pub fn new(path: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { path: path.into(), cause: cause.into(), suggestion: None }
    }

    /// `wrong` is not one of the `known` names of a `sort` of thing.
    pub fn unknown<'a>(
        path: &str,
        sort: &str,
        wrong: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let suggestion = Some(advice(wrong, &known.into_iter().collect::<Vec<_>>()));
        Self { path: path.to_owned(), cause: format!("there is no {sort} `{wrong}`"), suggestion }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.path, self.cause)
    }
}

/// The nearest name, or else the first few that there are.
fn advice(wrong: &str, known: &[&str]) -> String {
    const SHOWN: usize = 40;
    /// What other games call some of our keys.
    const OTHER_WORDS: [(&str, &str); 7] = [
        ("hp", "health"),
        ("food", "supply"),
        ("wood", "lumber"),
        ("build_time", "time"),
        ("invisible", "flags"),
        ("stealth", "flags"),
        ("detector", "detection"),
    ];
    let ours = OTHER_WORDS.iter().find(|it| it.0 == wrong && known.contains(&it.1)).map(|it| &it.1);
    match ours.or_else(|| crate::input::nearest_name(wrong, known)) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "none is defined".to_owned(),
        None if known.len() <= SHOWN => format!("choose from {}", known.join(", ")),
        None => {
            format!("choose from {} and {} more", known[..SHOWN].join(", "), known.len() - SHOWN)
        }
    }
}

/// The one spelling of a key or name: letter case, and `-` or a space for `_`, make no difference.
pub(crate) fn canonical(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

fn syntax_error(file: &str, text: &str, error: &toml::de::Error) -> InputError {
    let refusal = InputError::new(file, format!("this is not valid TOML: {}", error.message()));
    let Some(span) = error.span() else { return refusal };
    let number = line_at(text, span.start);
    let line = text.lines().nth(number as usize - 1).unwrap_or_default();
    let (refusal, code) = (refusal.at_line(number), line.split('#').next().unwrap_or_default());
    // Text pasted from a web page or a word processor has marks that only look like the right ones.
    if code.contains(|mark: char| mark.is_whitespace() && !mark.is_ascii()) {
        refusal.suggest("the line has a no-break or wide space; type a plain one")
    } else if code.contains(['“', '”', '‘', '’']) {
        refusal.suggest("the line has curly quotes; type straight ones")
    } else if code.contains('\\') && code.contains('"') {
        refusal.suggest("in a path, write / for each backslash")
    } else {
        refusal
    }
}

impl Document {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, InputError> {
        if bytes.len() > MAX_DOCUMENT_BYTES {
            return Err(InputError::new(
                file,
                format!("the file is larger than {} MiB", MAX_DOCUMENT_BYTES >> 20),
            ));
        }
        let text = decode_text(file, bytes)?;
        let table = DeTable::parse(&text).map_err(|error| syntax_error(file, &text, &error))?;
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let value = Builder { file: file.into(), breaks }.table(table.into_inner())?;
        Ok(Self { file: file.to_owned(), root: Node { place: None, value }, copied: 0 })
    }

    fn node(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(&self.root, |node, key| node.child(key))
    }

    /// Whether there is a value at the end of these keys.
    pub fn has(&self, path: &[&str]) -> bool {
        self.node(path).is_some()
    }

    /// The keys of the table at a path.
    pub fn keys(&self, path: &[&str]) -> impl Iterator<Item = &str> {
        self.node(path).map_or(&[][..], Node::entries).iter().map(|(key, _)| key.as_str())
    }

    /// Reads the value at a path, if there is one.
    pub fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<Option<T>, InputError> {
        let Some(node) = self.node(path) else { return Ok(None) };
        Option::deserialize(node).map_err(|error| {
            let error = error.inside(&path.join("."), node);
            self.error(error.place.as_ref(), error.fault)
        })
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        T::deserialize(&self.root).map_err(|error| self.error(error.place.as_ref(), error.fault))
    }

    /// The values along a fault's path, as far as they exist.
    fn trail<'a>(&'a self, fault: &'a Fault) -> impl Iterator<Item = &'a Node> {
        let mut parts = fault.path.split(['.', '[', ']']).filter(|part| !part.is_empty());
        // One value may stand for a list of one.
        let next = move |node: &&'a Node| {
            let part = parts.next()?;
            node.child(part).or((part == "0").then_some(node))
        };
        std::iter::successors(Some(&self.root), next)
    }

    /// Places a fault on the line of its value, or of the nearest table around it. The line of a
    /// top table, such as `unit`, says nothing about one entry of it.
    pub fn locate(&self, fault: Fault) -> InputError {
        let trail: Vec<&Node> = self.trail(&fault).collect();
        let telling = if trail.len() > 2 { &trail[2..] } else { &trail };
        let place = telling.iter().rev().find_map(|node| node.place.clone());
        self.error(place.as_ref(), fault)
    }

    fn error(&self, place: Option<&Place>, fault: Fault) -> InputError {
        let cause = if fault.path.is_empty() { fault.cause.clone() } else { fault.to_string() };
        let error = match place {
            Some(place) => InputError::new(&*place.file, cause).at_line(place.line),
            None => InputError::new(&self.file, cause),
        };
        match fault.suggestion {
            Some(suggestion) => error.suggest(suggestion),
            None => error,
        }
    }
}

impl Node {
    fn entries(&self) -> &[(String, Node)] {
        if let Item::Table(entries) = &self.value { entries } else { &[] }
    }

    fn child(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Item::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => self.entries().iter().find(|(name, _)| name == key).map(|(_, node)| node),
        }
    }

    fn line(&self) -> Option<u32> {
        self.place.as_ref().map(|place| place.line)
    }
}

struct Builder {
    file: Arc<str>,
    /// The offset of every line break.
    breaks: Vec<usize>,
}

impl Builder {
    fn line(&self, offset: usize) -> u32 {
        self.breaks.partition_point(|&at| at < offset) as u32 + 1
    }

    fn table(&self, table: DeTable<'_>) -> Result<Item, InputError> {
        let mut entries = Vec::new();
        for (key, value) in table {
            entries
                .push((canonical(key.get_ref()), self.node(self.line(key.span().start), value)?));
        }
        entries.sort_by(|a, b| (&a.0, a.1.line()).cmp(&(&b.0, b.1.line())));
        if let Some([(key, _), (_, again)]) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0)
        {
            let error =
                InputError::new(&*self.file, format!("`{key}` is given twice, spelt in two ways"));
            return Err(error.at_line(again.line().unwrap_or(1)));
        }
        entries.sort_by_key(|(_, node)| node.line());
        Ok(Item::Table(entries))
    }

    fn node(&self, line: u32, value: Spanned<DeValue<'_>>) -> Result<Node, InputError> {
        let value = match value.into_inner() {
            DeValue::String(text) => Item::Text(text.into_owned()),
            DeValue::Integer(number) => {
                Item::Integer(i128::from_str_radix(number.as_str(), number.radix()).map_err(
                    |_| InputError::new(&*self.file, "the number is too large").at_line(line),
                )?)
            }
            DeValue::Float(number) => Item::Decimal(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Item::Flag(flag),
            DeValue::Datetime(time) => Item::Text(time.to_string()),
            DeValue::Array(items) => {
                let nodes =
                    items.into_iter().map(|item| self.node(self.line(item.span().start), item));
                Item::List(nodes.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => self.table(table)?,
        };
        Ok(Node { place: Some(Place { file: Arc::clone(&self.file), line }), value })
    }
}
