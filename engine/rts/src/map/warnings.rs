//! Finds what is allowed on a map but was probably not meant.

use tercio_nav::Ground;

use super::{Map, MapObject};
use crate::input::nearest_name;

pub(super) fn find(map: &Map) -> Vec<String> {
    let mut found: Vec<_> = map.objects.iter().filter_map(misspelling).collect();
    if map.tiles.iter().all(|tile| tile.is_walkable()) {
        found.push(
            "nothing on the map blocks walking; in Tiled, give tiles or layers a terrain".into(),
        );
    }
    if let [first, others @ ..] = map.starts().as_slice() {
        let ground = Ground::new(&map.grid(), 1);
        for other in
            others.iter().filter(|other| !ground.connected(1, first.centre(), other.centre()))
        {
            found.push(format!("no unit can walk from the start at {first} to the one at {other}"));
        }
    }
    found
}

fn misspelling(object: &MapObject) -> Option<String> {
    let MapObject { kind, at, properties } = object;
    let Some((_, key)) = MapObject::KEYS.iter().find(|(known, _)| known == kind) else {
        let meant = nearest_name(kind, MapObject::KEYS.map(|(known, _)| known))?;
        return Some(format!(
            "the engine passes over the `{kind}` at {at}; did you mean `{meant}`?"
        ));
    };
    let wrong = properties.keys().find(|it| it != key && nearest_name(it, [key]).is_some())?;
    Some(format!("the engine passes over `{wrong}` of the {kind} at {at}; did you mean `{key}`?"))
}
