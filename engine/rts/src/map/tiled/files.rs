//! The other files that a map refers to.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::labels::Labels;
use super::node::{Node, Source};
use super::tileset::{Palette, Tileset};
use crate::input::{InputError, decode_text};
use crate::map::Map;

const MAX_FILES: usize = 1024;

pub(in crate::map) type Load<'a> = &'a mut dyn FnMut(&str) -> std::io::Result<Vec<u8>>;

/// Tilesets and templates, each read once.
pub(super) struct Files<'a> {
    load: Load<'a>,
    map_file: String,
    read: BTreeMap<String, Rc<Node>>,
    tilesets: BTreeMap<String, Rc<Tileset>>,
    templates: BTreeMap<String, Rc<Template>>,
    bytes: usize,
}

impl<'a> Files<'a> {
    pub(super) fn new(map_file: &str, load: Load<'a>) -> Files<'a> {
        Files {
            load,
            map_file: map_file.into(),
            read: BTreeMap::new(),
            tilesets: BTreeMap::new(),
            templates: BTreeMap::new(),
            bytes: 0,
        }
    }

    /// The file at `path`, which is relative to the file that holds `by`.
    fn open(&mut self, by: &Node, path: &str, tag: &str) -> Result<Rc<Node>, InputError> {
        let is_relative = by.file() != self.map_file && !path.starts_with('/');
        let folder = by.file().rsplit_once('/').filter(|_| is_relative);
        let path = folder.map_or(path.into(), |(folder, _)| format!("{folder}/{path}"));
        if let Some(node) = self.read.get(&path) {
            return Ok(node.clone());
        }
        let bytes = (self.load)(&path).map_err(|error| {
            by.fault(format!("cannot read the {tag} `{path}`: {error}"))
                .suggest("keep it with the map, or embed it in the map")
        })?;
        self.bytes += bytes.len();
        if self.read.len() == MAX_FILES || self.bytes > Map::MAX_FILE_BYTES {
            let most = Map::MAX_FILE_BYTES >> 20;
            return Err(
                by.fault(format!("a map may refer to {MAX_FILES} files, of {most} MiB in all"))
            );
        }
        let node = Node::parse(Source { name: &path, text: &decode_text(&path, &bytes)? })?;
        if node.tag != tag && !node.tag.is_empty() {
            return Err(node.fault(format!("expected a Tiled {tag}")));
        }
        Ok(self.read.entry(path).or_insert(Rc::new(node)).clone())
    }

    /// The tilesets that a map or template lists.
    pub(super) fn palette(&mut self, owner: &Node) -> Result<Palette, InputError> {
        let mut sets = Vec::new();
        for entry in owner.all("tileset") {
            let tileset = match entry.get("source") {
                None => Rc::new(Tileset::read(entry)?),
                Some(path) => {
                    let node = self.open(entry, path, "tileset")?;
                    if !self.tilesets.contains_key(node.file()) {
                        self.tilesets.insert(node.file().into(), Rc::new(Tileset::read(&node)?));
                    }
                    self.tilesets[node.file()].clone()
                }
            };
            sets.push((entry.number("firstgid", Some(1))?, tileset));
        }
        Ok(Palette::new(sets))
    }

    /// The template that an object refers to, if it does.
    pub(super) fn template(&mut self, object: &Node) -> Result<Option<Rc<Template>>, InputError> {
        let Some(path) = object.get("template") else { return Ok(None) };
        let file = self.open(object, path, "template")?;
        if !self.templates.contains_key(file.file()) {
            let index = file.children.iter().position(|child| child.tag == "object");
            let index = index.ok_or_else(|| file.fault("the template holds no object"))?;
            let (labels, palette) = (Labels::read(&file.children[index])?, self.palette(&file)?);
            let template = Template { file: file.clone(), index, labels, palette };
            self.templates.insert(file.file().into(), Rc::new(template));
        }
        Ok(Some(self.templates[file.file()].clone()))
    }
}

pub(super) struct Template {
    file: Rc<Node>,
    /// Which of the file's children is the object.
    index: usize,
    pub(super) labels: Labels,
    /// A template numbers its tiles apart from the map.
    pub(super) palette: Palette,
}

impl Template {
    pub(super) fn object(&self) -> &Node {
        &self.file.children[self.index]
    }
}
