//! The relay's matches, by id and by name.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use tercio_proto::handshake::{Listing, name_key};

use crate::lock;
use crate::meta::{MatchId, MatchMeta};
use crate::refusal::Refusal;
use crate::room::Room;

/// How many closed matches stay known without a look at their replay, which they may not have.
const REMEMBERED_MATCHES: usize = 1024;

#[derive(Default)]
pub(crate) struct Rooms(Mutex<Index>);

#[derive(Default)]
struct Index {
    by_id: BTreeMap<MatchId, Arc<Room>>,
    /// A match gives up its name as soon as it has a result.
    by_name: HashMap<String, MatchId>,
    closed: VecDeque<Arc<Room>>,
    created: u64,
}

impl Index {
    fn open(&self) -> Vec<Arc<Room>> {
        self.by_id.values().cloned().collect()
    }

    fn insert(&mut self, room: Arc<Room>) -> Arc<Room> {
        if room.status().result.is_none() {
            self.by_name.insert(name_key(&room.meta.name), room.meta.id);
        }
        self.created += 1;
        self.by_id.insert(room.meta.id, room.clone());
        room
    }
}

impl Rooms {
    pub fn open(&self) -> Vec<Arc<Room>> {
        lock(&self.0).open()
    }

    /// An open match, or one that closed lately.
    pub fn get(&self, id: MatchId) -> Option<Arc<Room>> {
        let index = lock(&self.0);
        index.by_id.get(&id).or_else(|| index.closed.iter().find(|it| it.meta.id == id)).cloned()
    }

    pub fn named(&self, name: &str) -> Option<Arc<Room>> {
        let index = lock(&self.0);
        index.by_id.get(index.by_name.get(&name_key(name))?).cloned()
    }

    /// The last such match that is open, or has closed lately.
    pub fn latest(&self, is_wanted: impl Fn(&MatchMeta) -> bool) -> Option<Arc<Room>> {
        let index = lock(&self.0);
        index.closed.iter().chain(index.by_id.values()).rfind(|it| is_wanted(&it.meta)).cloned()
    }

    /// How many matches are open, and how many there have been.
    pub fn count(&self) -> (u64, u64) {
        let index = lock(&self.0);
        (index.by_id.len() as u64, index.created)
    }

    /// A matchmaker's matches are its own business.
    pub fn listings(&self) -> Vec<Listing> {
        let is_listed = |it: &Arc<Room>| !it.meta.is_matchmade() && it.status().result.is_none();
        self.open().into_iter().filter(is_listed).map(|room| room.listing()).collect()
    }

    /// Lists the match that `start` starts, unless its name is taken or `has_room` refuses one more
    /// beside the open ones.
    pub fn add_new(
        &self,
        name: &str,
        has_room: impl FnOnce(&[Arc<Room>]) -> Result<(), Refusal>,
        start: impl FnOnce() -> Arc<Room>,
    ) -> Result<Arc<Room>, Refusal> {
        let mut index = lock(&self.0);
        if index.by_name.contains_key(&name_key(name)) {
            let message = format_args!("a match is already named {name:?}");
            return Err(Refusal::new(Refusal::NAME_TAKEN, message));
        }
        has_room(&index.open())?;
        Ok(index.insert(start()))
    }

    /// Lists a match that was under way, whatever the limits are now.
    pub fn add_restored(&self, start: impl FnOnce() -> Arc<Room>) {
        // The lock comes first, so that a task which ends at once finds its match listed.
        lock(&self.0).insert(start());
    }

    pub fn release_name(&self, meta: &MatchMeta) {
        let (mut index, key) = (lock(&self.0), name_key(&meta.name));
        if index.by_name.get(&key) == Some(&meta.id) {
            index.by_name.remove(&key);
        }
    }

    pub fn remove(&self, meta: &MatchMeta) {
        self.release_name(meta);
        let mut index = lock(&self.0);
        let room = index.by_id.remove(&meta.id);
        index.closed.extend(room);
        if index.closed.len() > REMEMBERED_MATCHES {
            index.closed.pop_front();
        }
    }
}
