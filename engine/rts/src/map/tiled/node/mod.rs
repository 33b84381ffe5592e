//! One tree for Tiled's XML and JSON files, in the shape of the XML, with each node's place in its file.

mod json;

use std::borrow::Cow;
use std::rc::Rc;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};

use crate::input::InputError;

const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 1 << 20;
/// The longest name of a property that has members, each of which repeats it.
const MAX_PREFIX_BYTES: usize = 256;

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
    /// The custom properties. A member of a class is `name.member`, and an item of a list `name.0`.
    pub(super) properties: Vec<(String, String)>,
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
            Some(text) => text.parse().map_err(|_| self.bad_value(key)),
        }
    }

    /// Whether an attribute has this value, in any letter case.
    pub(super) fn is(&self, key: &str, value: &str) -> bool {
        self.get(key).is_some_and(|it| it.eq_ignore_ascii_case(value))
    }

    /// An attribute that XML gives as 0 or 1, and JSON as false or true.
    pub(super) fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|_| !self.is(key, "0") && !self.is(key, "false"))
    }

    pub(super) fn bad_value(&self, key: &str) -> InputError {
        let (tag, text) = (&self.tag, self.get(key).unwrap_or(""));
        self.fault(format!("the {tag}'s `{key}` cannot be `{text}`"))
    }

    /// Tiled 1.9 calls it `class`, and other releases `type`, which a layer in JSON uses for its tag.
    pub(super) fn class(&self) -> Option<&str> {
        self.get("class")
            .or_else(|| self.get("type").filter(|_| matches!(&*self.tag, "tile" | "object")))
    }

    /// The children with a tag, including those inside a wrapper such as `<wangsets>`.
    pub(super) fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Node> {
        let is_wrapper = |node: &Node| matches!(&*node.tag, "terraintypes" | "wangsets");
        let inner = self
            .children
            .iter()
            .filter(move |child| is_wrapper(child))
            .flat_map(|child| &child.children);
        self.children.iter().chain(inner).filter(move |child| child.tag == tag)
    }

    /// A custom property, by its name in any letter case, unless it is absent or empty.
    pub(super) fn property(&self, key: &str) -> Option<&str> {
        let found = self.properties.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    fn add_property(&mut self, name: String, value: &str, is_number: bool) {
        // XML has `1e+06` where JSON has `1000000`.
        let number = value.parse::<f64>().ok().filter(|_| is_number && value.contains(['e', '.']));
        self.properties.push((name, number.map_or_else(|| value.into(), |it| it.to_string())));
    }

    /// The name of a member or an item of the property `name`.
    fn member_name(&self, name: &str, member: &str) -> Result<String, InputError> {
        if name.len() > MAX_PREFIX_BYTES {
            let most = MAX_PREFIX_BYTES;
            return Err(self.fault(format!("the name of a class or list may have {most} bytes")));
        }
        Ok(if name.is_empty() { member.into() } else { format!("{name}.{member}") })
    }

    /// Takes the values under an XML element, which is the property `name` or a list of properties.
    fn add_xml_properties(&mut self, name: &str, element: &Node) -> Result<(), InputError> {
        for (index, child) in element.children.iter().enumerate() {
            let name = match (&*child.tag, child.get("name")) {
                ("properties", _) => name.into(),
                ("property", Some(member)) => element.member_name(name, member)?,
                ("item", _) => element.member_name(name, &index.to_string())?,
                _ => continue,
            };
            if child.tag == "properties" || child.is("type", "class") || child.is("type", "list") {
                self.add_xml_properties(&name, child)?;
            } else {
                let is_number = child.is("type", "float") || child.is("type", "int");
                self.add_property(name, child.get("value").unwrap_or(&child.text), is_number);
            }
        }
        Ok(())
    }

    pub(super) fn file(&self) -> &str {
        &self.file
    }

    pub(super) fn line(&self) -> u32 {
        self.line
    }

    /// About how many bytes it takes to read it and its children, properties apart.
    pub(super) fn weight(&self) -> usize {
        let own = self.attributes.iter().map(|(_, value)| value.len() + 1).sum::<usize>();
        own + self.children.iter().map(|child| child.weight() + 1).sum::<usize>()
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
        let (attributes, children, text, properties) = Default::default();
        let node = Node {
            tag: tag.into(),
            attributes,
            children,
            text,
            properties,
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
                    if node.tag == "properties" && !matches!(&*parent.tag, "property" | "item") {
                        parent.add_xml_properties("", &node)?;
                    } else {
                        parent.children.push(node);
                    }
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
}
