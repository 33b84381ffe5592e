//! One tree for Tiled's XML and JSON files, in the shape of the XML, with each node's place in its file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use serde_json::value::RawValue;

use crate::input::InputError;

const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 1 << 20;

/// A file's name and text.
pub(super) struct Source<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

pub(super) struct Node {
    pub(super) tag: String,
    attributes: Vec<(String, String)>,
    pub(super) children: Vec<Node>,
    pub(super) text: String,
    file: Rc<str>,
    line: u32,
}

impl Node {
    pub(super) fn parse(source: Source<'_>) -> Result<Node, InputError> {
        let mut reader =
            Reader { file: source.name.into(), text: source.text, seen: 0, line: 1, nodes: 0 };
        if !source.text.trim_start().starts_with('{') {
            return reader.xml();
        }
        let root = serde_json::from_str(source.text).map_err(|error| {
            InputError::new(source.name, format!("this is not valid JSON: {error}"))
                .at_line(error.line() as u32)
        })?;
        reader.json(root, "", 0)
    }

    /// The value of an attribute, unless it is absent or empty.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name == key);
        found.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    /// The value of a numeric attribute, which must be there unless it has a default.
    ///
    /// Scripts that write JSON often give whole numbers a point.
    pub(super) fn number<T: FromStr>(
        &self,
        key: &str,
        default: Option<T>,
    ) -> Result<T, InputError> {
        let tag = &self.tag;
        match self.get(key).map(|text| text.strip_suffix(".0").unwrap_or(text)) {
            None => default.ok_or_else(|| self.fault(format!("the {tag} has no `{key}`"))),
            Some(text) => text
                .parse()
                .map_err(|_| self.fault(format!("the {tag}'s `{key}` cannot be `{text}`"))),
        }
    }

    /// Tiled 1.9 calls it `class`, and other releases `type`, which a layer in JSON uses for its tag.
    pub(super) fn class(&self) -> Option<&str> {
        self.get("class")
            .or_else(|| self.get("type").filter(|_| matches!(&*self.tag, "tile" | "object")))
    }

    /// The children with a tag, including those inside a wrapper such as `<properties>`.
    pub(super) fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Node> {
        let is_wrapper = |node: &Node| matches!(&*node.tag, "properties" | "wangsets");
        let inner = self
            .children
            .iter()
            .filter(move |child| is_wrapper(child))
            .flat_map(|child| &child.children);
        self.children.iter().chain(inner).filter(move |child| child.tag == tag)
    }

    /// The custom properties.
    pub(super) fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.all("property")
            .filter_map(|it| Some((it.get("name")?, it.get("value").unwrap_or(&it.text))))
    }

    /// A custom property, by its name in any letter case.
    pub(super) fn property(&self, key: &str) -> Option<&str> {
        self.properties().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    pub(super) fn file(&self) -> &str {
        &self.file
    }

    pub(super) fn fault(&self, cause: impl Into<String>) -> InputError {
        InputError::new(&*self.file, cause).at_line(self.line)
    }
}

struct Reader<'a> {
    file: Rc<str>,
    text: &'a str,
    /// Lines are counted once, from node to node: byte `seen` is on `line`.
    seen: usize,
    line: u32,
    nodes: usize,
}

impl<'a> Reader<'a> {
    fn fault(&self, offset: u64, cause: impl std::fmt::Display) -> InputError {
        InputError::new(&*self.file, format!("this is not valid XML: {cause}"))
            .at_offset(self.text, offset as usize)
    }

    fn node(&mut self, tag: &str, offset: usize, depth: usize) -> Result<Node, InputError> {
        let passed = &self.text.as_bytes()[self.seen.min(offset)..self.seen.max(offset)];
        let breaks = passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.line = if offset < self.seen { self.line - breaks } else { self.line + breaks };
        (self.seen, self.nodes) = (offset, self.nodes + 1);
        let (attributes, children, text) = Default::default();
        let node = Node {
            tag: tag.into(),
            attributes,
            children,
            text,
            file: self.file.clone(),
            line: self.line,
        };
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            return Err(node
                .fault(format!("a file may have {MAX_NODES} elements, nested {MAX_DEPTH} deep")));
        }
        Ok(node)
    }

    fn xml(&mut self) -> Result<Node, InputError> {
        let mut events = quick_xml::Reader::from_str(self.text);
        events.config_mut().expand_empty_elements = true;
        let mut open: Vec<Node> = Vec::new();
        loop {
            let offset = events.buffer_position();
            let event =
                events.read_event().map_err(|error| self.fault(events.error_position(), error))?;
            let text = match event {
                Event::Start(start) => {
                    open.push(self.element(&start, offset, open.len())?);
                    continue;
                }
                Event::End(_) => {
                    let node =
                        open.pop().ok_or_else(|| self.fault(offset, "a tag is closed twice"))?;
                    let Some(parent) = open.last_mut() else { return Ok(node) };
                    parent.children.push(node);
                    continue;
                }
                Event::Text(text) => text.to_string(),
                Event::CData(text) => text.to_string(),
                Event::GeneralRef(name) => self.unescape(&format!("&{};", &*name), offset)?,
                Event::Eof => return Err(self.fault(offset, "the file ends too early")),
                _ => continue,
            };
            open.last_mut().into_iter().for_each(|node| node.text.push_str(&text));
        }
    }

    fn element(
        &mut self,
        start: &BytesStart<'_>,
        offset: u64,
        depth: usize,
    ) -> Result<Node, InputError> {
        let mut node = self.node(start.name().0, offset as usize, depth)?;
        // Tiled writes a score of attributes at most, and looking for doubles costs their square.
        for attribute in start.attributes().take(64) {
            let attribute = attribute.map_err(|error| self.fault(offset, error))?;
            let value = self.unescape(&attribute.value, offset)?;
            node.attributes.push((attribute.key.0.into(), value));
        }
        Ok(node)
    }

    fn unescape(&self, text: &str, offset: u64) -> Result<String, InputError> {
        quick_xml::escape::unescape(text)
            .map(Cow::into_owned)
            .map_err(|error| self.fault(offset, error))
    }

    /// Values stay unparsed slices of the file until they are needed, so tile data is never a tree.
    fn json(&mut self, raw: &'a RawValue, tag: &str, depth: usize) -> Result<Node, InputError> {
        let mut node =
            self.node(tag, raw.get().as_ptr().addr() - self.text.as_ptr().addr(), depth)?;
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(raw.get())
            .map_err(|_| node.fault("expected a JSON object here"))?;
        for (key, value) in fields {
            let text =
                serde_json::from_str::<Cow<'_, str>>(value.get()).unwrap_or(value.get().into());
            match (key.as_str(), json_tag(&key)) {
                ("data", _) => node.text = text.trim_matches(['[', ']']).into(),
                ("ellipse" | "point", _) if text == "true" => {
                    node.children.push(self.node(&key, self.seen, depth)?)
                }
                ("polygon" | "polyline", _) => {
                    node.children.push(self.json_points(&key, value, depth)?)
                }
                (_, Some(tag)) if text.starts_with('{') => {
                    node.children.push(self.json(value, tag, depth + 1)?)
                }
                (_, Some(tag)) => {
                    let items: Vec<&RawValue> = serde_json::from_str(value.get())
                        .map_err(|_| node.fault(format!("`{key}` must be a list")))?;
                    for item in items {
                        node.children.push(self.json(item, tag, depth + 1)?);
                    }
                }
                _ => node.attributes.push((key, text.into())),
            }
        }
        if tag.is_empty() {
            node.tag = node.get("type").unwrap_or("").replace("tilelayer", "layer");
        }
        Ok(node)
    }

    fn json_points(
        &mut self,
        tag: &str,
        list: &'a RawValue,
        depth: usize,
    ) -> Result<Node, InputError> {
        #[derive(serde::Deserialize)]
        struct Point<'a> {
            #[serde(borrow)]
            x: &'a RawValue,
            y: &'a RawValue,
        }
        let mut node = self.node(tag, self.seen, depth)?;
        let points: Vec<Point<'_>> = serde_json::from_str(list.get())
            .map_err(|_| node.fault(format!("a {tag} is a list of points with `x` and `y`")))?;
        let points = points.iter().map(|Point { x, y }| format!("{x},{y} ")).collect();
        node.attributes.push(("points".into(), points));
        Ok(node)
    }
}

/// The XML tag of what a JSON field holds. An empty one is taken from the item's `type`.
fn json_tag(key: &str) -> Option<&'static str> {
    Some(match key {
        "layers" => "",
        "tilesets" | "tileset" => "tileset",
        "tiles" => "tile",
        "chunks" => "chunk",
        "objects" | "object" => "object",
        "objectgroup" => "objectgroup",
        "properties" => "property",
        "wangsets" => "wangset",
        "colors" => "wangcolor",
        "wangtiles" => "wangtile",
        _ => return None,
    })
}
