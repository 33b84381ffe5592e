//! Reads a rules file together with those that it extends, and spells out its short forms.

use std::io;

use super::Rules;
use super::limits::MAX_NAMES;
use crate::document::{Document, Fault, canonical};
use crate::input::InputError;

/// The most files that one rules file may draw on, counting each time that one is extended.
const MAX_FILES: usize = 64;
/// The tables in which one entry can extend another.
const EXTENSIBLE: [&str; 6] = ["unit", "research", "ability", "status", "item", "faction"];
/// What an entry does not take from the one that it extends.
const NOT_INHERITED: [&str; 4] = ["name", "description", "follows", "next_levels"];

pub(super) type Load<'a> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a;

/// One document with everything that the file and its bases say.
pub(super) fn read(file: &str, bytes: &[u8], load: &mut Load<'_>) -> Result<Document, InputError> {
    let mut files = Files { folder: folder_of(file), load, open: Vec::new(), count: 0 };
    let mut document = files.merge(Document::parse(file, bytes)?, "")?;
    for table in EXTENSIBLE {
        document.inherit(table, &NOT_INHERITED, MAX_NAMES)?;
    }
    spell_out_levels(&mut document)?;
    Ok(document)
}

/// Follows the key `extends` from file to file.
struct Files<'a, 'b> {
    /// The first file's folder, to name the others by.
    folder: &'a str,
    load: &'a mut Load<'b>,
    /// The paths of the files that wait for their bases.
    open: Vec<String>,
    count: usize,
}

impl Files<'_, '_> {
    /// Fills in a document from its bases, of which a later one overrides an earlier one.
    fn merge(&mut self, mut document: Document, path: &str) -> Result<Document, InputError> {
        let bases: Vec<String> = document.get(&["extends"])?.unwrap_or_default();
        let has_default = document.has(&["game", "faction"]);
        let mut inherited_default = None;
        for name in bases.iter().rev() {
            let base = self.base(&document, path, name)?;
            inherited_default =
                base.keys(&["faction"]).min().map(str::to_owned).or(inherited_default);
            document.extend(base);
        }
        // A faction that a file adds must not become the default by coming first in the alphabet.
        if let Some(faction) = inherited_default.filter(|_| !has_default) {
            document.set_default(&["game", "faction"], &faction);
        }
        Ok(document)
    }

    fn base(&mut self, heir: &Document, path: &str, name: &str) -> Result<Document, InputError> {
        if canonical(name) == "built_in" {
            let built_in = Document::parse("built-in rules", Rules::BUILT_IN_TEXT.as_bytes())?;
            return Ok(built_in.without_lines());
        }
        let refuse = |cause: String| heir.locate(Fault::new("extends", cause));
        let is_absolute = name.starts_with(['/', '\\']) || name.contains(':');
        let [from, folder] =
            [folder_of(path), self.folder].map(|it| if is_absolute { "" } else { it });
        let path = format!("{from}{name}");
        self.count += 1;
        if self.open.contains(&path) || self.count > MAX_FILES {
            return Err(refuse(format!(
                "`{name}` leads round in a circle, or to more than {MAX_FILES} files"
            )));
        }
        let bytes = (self.load)(&path).map_err(|error| {
            refuse(format!("`{name}` cannot be read: {error}")).suggest_nearest(name, ["built-in"])
        })?;
        self.open.push(path.clone());
        let base = self.merge(Document::parse(&format!("{folder}{path}"), &bytes)?, &path);
        self.open.pop();
        base
    }
}

/// A path up to and including its last separator.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}

/// Makes research of its own of each entry in `next_levels`, which follows the level before it.
fn spell_out_levels(document: &mut Document) -> Result<(), InputError> {
    let all: Vec<String> = document.keys(&["research"]).map(str::to_owned).collect();
    for first in all.iter().take(MAX_NAMES) {
        let title: Option<String> = document.get(&["research", first, "name"])?;
        let mut before = first.clone();
        for (number, level) in (2..).zip(document.take_list(&["research", first, "next_levels"])) {
            let name = format!("{first}_{number}");
            document.add_entry("research", &name, level, MAX_NAMES)?;
            if let Some(title) = &title {
                document.set_default(&["research", &name, "name"], &format!("{title} {number}"));
            }
            document.set_default(&["research", &name, "follows"], &before);
            document.copy_keys("research", &before, &name, &[])?;
            before = name;
        }
    }
    Ok(())
}
