//! Fills in what a file or a table leaves out from another. Tables merge key by key, and any other
//! value is replaced.

use std::collections::BTreeMap;

use super::{Document, Fault, Item, Node, canonical};
use crate::input::InputError;

/// The most values that the tables of a file may take from each other, in all.
const MAX_COPIED: usize = 1 << 20;
/// These lists are replaced even where one table stands for them, since two effects do not mix.
const LISTS: [&str; 2] = ["effects", "triggers"];

impl Document {
    /// The document with no lines, so that its faults are blamed on the file that extends it.
    pub fn without_lines(mut self) -> Self {
        self.root.forget_places();
        self
    }

    pub fn extend(&mut self, base: Document) {
        self.root.fill_from(base.root);
    }

    /// Puts text at a path, unless something is there.
    pub fn set_default(&mut self, path: &[&str], text: &str) {
        let leaf = Node { place: None, value: Item::Text(text.to_owned()) };
        let nest = |inner, key: &&str| Node::table(vec![((*key).to_owned(), inner)]);
        self.root.fill_from(path.iter().rev().fold(leaf, nest));
    }

    /// Takes out the list at a path. One value stands for a list of one.
    pub fn take_list(&mut self, path: &[&str]) -> Vec<Node> {
        match self.take(path) {
            Some(Node { value: Item::List(items), .. }) => items,
            other => other.into_iter().collect(),
        }
    }

    /// Adds an entry to a table that may have at most `most`. One of that name that was written out
    /// overrides it.
    pub fn add_entry(
        &mut self,
        table: &str,
        name: &str,
        entry: Node,
        most: usize,
    ) -> Result<(), InputError> {
        let entries = Node::table(vec![(name.to_owned(), entry)]);
        self.root.fill_from(Node::table(vec![(table.to_owned(), entries)]));
        self.check_count(table, most)
    }

    /// Gives each entry of a table that `extends` another all that one's keys, but for `except`.
    pub fn inherit(&mut self, table: &str, except: &[&str], most: usize) -> Result<(), InputError> {
        self.check_count(table, most)?;
        let names: Vec<String> = self.keys(&[table]).map(str::to_owned).collect();
        for name in &names {
            let mut line = vec![name.clone()];
            while let Some(base) = self.base_of(table, &line, &names)? {
                line.push(base);
            }
            for pair in line.windows(2).rev() {
                self.take(&[table, &pair[0], "extends"]);
                self.copy_keys(table, &pair[1], &pair[0], except)?;
            }
        }
        Ok(())
    }

    /// Fills in one entry of a table from another, but for the keys in `except`.
    pub fn copy_keys(
        &mut self,
        table: &str,
        from: &str,
        to: &str,
        except: &[&str],
    ) -> Result<(), InputError> {
        let entries = self.node(&[table, from]).map_or(&[][..], Node::entries).iter();
        let base = Node::table(entries.filter(|it| !except.contains(&&*it.0)).cloned().collect());
        self.copied += base.size();
        if self.copied > MAX_COPIED {
            let cause = format!("tables may take at most {MAX_COPIED} values from each other");
            return Err(self.locate(Fault::new(format!("{table}.{to}"), cause)));
        }
        self.node_mut(&[table, to]).into_iter().for_each(|heir| heir.fill_from(base.clone()));
        Ok(())
    }

    /// What the last of a line of heirs extends, if anything.
    fn base_of(
        &self,
        table: &str,
        line: &[String],
        names: &[String],
    ) -> Result<Option<String>, InputError> {
        let path = [table, &line[line.len() - 1], "extends"];
        let Some(base) = self.get::<String>(&path)?.map(|name| canonical(&name)) else {
            return Ok(None);
        };
        let (path, known) = (path.join("."), names.iter().map(String::as_str));
        if !names.contains(&base) && (base == "built_in" || base.ends_with(".toml")) {
            Err(self.locate(Fault::new(path, "a file's own `extends` goes above its first table")))
        } else if !names.contains(&base) {
            Err(self.locate(Fault::unknown(&path, table, &base, known)))
        } else if line.contains(&base) {
            Err(self.locate(Fault::new(path, format!("`{base}` leads round in a circle"))))
        } else {
            Ok(Some(base))
        }
    }

    fn check_count(&self, table: &str, most: usize) -> Result<(), InputError> {
        let too_many = || self.locate(Fault::new(table, format!("there are more than {most}")));
        if self.keys(&[table]).count() > most { Err(too_many()) } else { Ok(()) }
    }

    fn node_mut(&mut self, path: &[&str]) -> Option<&mut Node> {
        path.iter().try_fold(&mut self.root, |node, key| {
            let Item::Table(entries) = &mut node.value else { return None };
            entries.iter_mut().find(|(name, _)| name == key).map(|(_, node)| node)
        })
    }

    fn take(&mut self, path: &[&str]) -> Option<Node> {
        let (key, table) = path.split_last()?;
        let Item::Table(entries) = &mut self.node_mut(table)?.value else { return None };
        let index = entries.iter().position(|(name, _)| name == key)?;
        Some(entries.remove(index).1)
    }
}

impl Node {
    fn table(entries: Vec<(String, Node)>) -> Self {
        Self { place: None, value: Item::Table(entries) }
    }

    /// How many values it holds, where a long text counts as several.
    fn size(&self) -> usize {
        1 + match &self.value {
            Item::Table(entries) => entries.iter().map(|it| it.0.len() / 64 + it.1.size()).sum(),
            Item::List(items) => items.iter().map(Node::size).sum(),
            Item::Text(text) | Item::Decimal(text) => text.len() / 64,
            Item::Integer(_) | Item::Flag(_) => 0,
        }
    }

    fn forget_places(&mut self) {
        self.place = None;
        match &mut self.value {
            Item::Table(entries) => entries.iter_mut().for_each(|(_, node)| node.forget_places()),
            Item::List(items) => items.iter_mut().for_each(Node::forget_places),
            _ => {}
        }
    }

    fn fill_from(&mut self, base: Node) {
        let (Item::Table(entries), Item::Table(base)) = (&mut self.value, base.value) else {
            return;
        };
        let own: BTreeMap<String, usize> = entries.iter().map(|it| it.0.clone()).zip(0..).collect();
        for (key, node) in base {
            match own.get(&key) {
                Some(_) if LISTS.contains(&key.as_str()) => {}
                Some(&index) => entries[index].1.fill_from(node),
                None => entries.push((key, node)),
            }
        }
    }
}
