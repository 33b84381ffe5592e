//! The form in which a printed map keeps what the reader would otherwise interpret, such as a
//! marker of the kind `water` or a name that ends in a space. Each text is a JSON string.

use tercio_nav::Cell;

use super::node::Node;
use crate::map::MapObject;

/// The flag of an object layer whose objects are in this form.
pub(super) const LAYER: &str = "verbatim";
/// The map's property that has its name in this form.
pub(super) const NAME: &str = "verbatim name";

pub(super) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(super) fn unquote(text: &str) -> Option<String> {
    serde_json::from_str(text).ok()
}

/// An object whose class is in quotes. One that was added in the editor has none, and is read as usual.
pub(super) fn object(node: &Node, at: Cell) -> Option<MapObject> {
    let mut object = MapObject::new(unquote(node.class()?)?, at);
    let text = |text: &String| unquote(text).unwrap_or_else(|| text.clone());
    object.properties.extend(node.properties.iter().map(|(key, value)| (text(key), text(value))));
    Some(object)
}
