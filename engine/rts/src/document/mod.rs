//! Reads the TOML files that people write, keeping each value's line and each decimal's text.

mod reader;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::input::{InputError, decode_text, line_at};

/// The largest rules or scenario file, in bytes.
pub const MAX_DOCUMENT_BYTES: usize = 16 << 20;

/// A parsed file.
pub(crate) struct Document {
    file: String,
    root: Node,
}

struct Node {
    /// `None` for what came from another file.
    line: Option<u32>,
    value: Item,
}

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
    match crate::input::nearest_name(wrong, known) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "none is defined".to_owned(),
        None => format!("choose from {}", known[..known.len().min(SHOWN)].join(", ")),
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
        let value = Builder { file, breaks }.table(table.into_inner())?;
        Ok(Self { file: file.to_owned(), root: Node { line: None, value } })
    }

    /// Whether the top level has this key.
    pub fn has(&self, key: &str) -> bool {
        self.root.child(key).is_some()
    }

    /// Fills in from `base` whatever this file leaves out. Tables merge; other values are replaced.
    pub fn extend(&mut self, mut base: Document) {
        base.root.forget_lines();
        self.root.fill_from(base.root);
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        T::deserialize(&self.root).map_err(|error| self.error(error.line, error.fault))
    }

    /// Places a fault on the line of its value, or of the nearest table around it.
    pub fn locate(&self, fault: Fault) -> InputError {
        let mut parts = fault.path.split(['.', '[', ']']).filter(|part| !part.is_empty());
        let trail = std::iter::successors(Some(&self.root), |node| node.child(parts.next()?));
        let line = trail.filter_map(|node| node.line).last();
        self.error(line, fault)
    }

    fn error(&self, line: Option<u32>, fault: Fault) -> InputError {
        let cause = if fault.path.is_empty() { fault.cause.clone() } else { fault.to_string() };
        let mut error = InputError::new(&self.file, cause);
        if let Some(line) = line {
            error = error.at_line(line);
        }
        match fault.suggestion {
            Some(suggestion) => error.suggest(suggestion),
            None => error,
        }
    }
}

impl Node {
    fn child(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Item::Table(entries) => {
                entries.iter().find(|(name, _)| name == key).map(|(_, node)| node)
            }
            Item::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    fn forget_lines(&mut self) {
        self.line = None;
        match &mut self.value {
            Item::Table(entries) => entries.iter_mut().for_each(|(_, node)| node.forget_lines()),
            Item::List(items) => items.iter_mut().for_each(Node::forget_lines),
            _ => {}
        }
    }

    fn fill_from(&mut self, base: Node) {
        let (Item::Table(entries), Item::Table(base)) = (&mut self.value, base.value) else {
            return;
        };
        for (key, node) in base {
            match entries.iter_mut().find(|(name, _)| *name == key) {
                Some((_, own)) => own.fill_from(node),
                None => entries.push((key, node)),
            }
        }
    }
}

struct Builder<'a> {
    file: &'a str,
    /// The offset of every line break.
    breaks: Vec<usize>,
}

impl Builder<'_> {
    fn line(&self, offset: usize) -> u32 {
        self.breaks.partition_point(|&at| at < offset) as u32 + 1
    }

    fn table(&self, table: DeTable<'_>) -> Result<Item, InputError> {
        let mut entries = Vec::new();
        for (key, value) in table {
            entries
                .push((canonical(key.get_ref()), self.node(self.line(key.span().start), value)?));
        }
        entries.sort_by(|a, b| (&a.0, a.1.line).cmp(&(&b.0, b.1.line)));
        if let Some([(key, _), (_, again)]) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0)
        {
            let error =
                InputError::new(self.file, format!("`{key}` is given twice, spelt in two ways"));
            return Err(error.at_line(again.line.unwrap_or(1)));
        }
        entries.sort_by_key(|(_, node)| node.line);
        Ok(Item::Table(entries))
    }

    fn node(&self, line: u32, value: Spanned<DeValue<'_>>) -> Result<Node, InputError> {
        let value = match value.into_inner() {
            DeValue::String(text) => Item::Text(text.into_owned()),
            DeValue::Integer(number) => {
                Item::Integer(i128::from_str_radix(number.as_str(), number.radix()).map_err(
                    |_| InputError::new(self.file, "the number is too large").at_line(line),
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
        Ok(Node { line: Some(line), value })
    }
}
