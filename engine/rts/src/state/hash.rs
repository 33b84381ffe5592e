//! The hash of a world: a tree of named sections, each a list of block hashes.
//!
//! A block is hashed again only after it changes. What is zero or empty adds nothing: not a section,
//! not a column, and not a field of anything outside the columns. So new state leaves old hashes
//! alone as long as it stays zero in old matches. The map and rules are left out: the turn log's
//! digest covers them, and their encoding may gain fields.

use serde::Serialize;
use tercio_core::{StateHash, encode_sparse_into, is_zero};

use super::World;
use super::units::{Units, Wills};

impl World {
    pub(crate) fn hash(&mut self, extension: &impl Serialize) -> StateHash {
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            tick,
            contested,
            end,
            dice,
            salt,
            players,
            units,
            queues,
            buildings,
            heroes,
            statuses,
            selections,
            shots,
            routes,
            traffic,
            berths,
            chopped,
            loot,
            ruins,
            fog,
            cache,
            scratch,
        } = self;
        let Units {
            identities,
            positions,
            health,
            cargo,
            wills: Wills { bodies, tasks, minds, wakes },
        } = units;

        let large = minds
            .stale()
            .chain(tasks.stale())
            .chain(shots.stale())
            .chain(bodies.stale())
            .chain(positions.stale());
        let small =
            identities.stale().chain(health.stale()).chain(wakes.stale()).chain(cargo.stale());
        let mut stale =
            large.chain(small).chain(fog.iter_mut().flat_map(|fog| fog.stale())).peekable();
        if stale.peek().is_some() {
            cache
                .workers
                .share(&mut scratch.encodings, stale, |buffer, block| block.refresh(buffer));
        } else {
            drop(stale);
        }

        let mut tree = Sections(&mut scratch.digests);
        tree.0.clear();
        tree.add("match", |out| encode_sparse_into(&(*tick, *contested, *end, *salt), out));
        tree.add("dice", |out| encode_sparse_into(dice, out));
        tree.add("players", |out| players.write_digest(out));
        tree.add("identities", |out| identities.write_digests(out));
        tree.add("positions", |out| positions.write_digests(out));
        tree.add("health", |out| health.write_digests(out));
        tree.add("cargo", |out| cargo.write_digests(out));
        tree.add("bodies", |out| bodies.write_digests(out));
        tree.add("tasks", |out| tasks.write_digests(out));
        tree.add("minds", |out| minds.write_digests(out));
        tree.add("wakes", |out| wakes.write_digests(out));
        tree.add("queues", |out| queues.write_digests(out));
        tree.add("buildings", |out| buildings.write_digests(out));
        tree.add("heroes", |out| heroes.write_digests(out));
        tree.add("statuses", |out| statuses.write_digests(out));
        tree.add("selections", |out| selections.write_digests(out));
        tree.add("shots", |out| shots.write_digests(out));
        tree.add("routes", |out| routes.write_digests(out));
        tree.add("traffic", |out| traffic.write_digest(out));
        tree.add("berths", |out| berths.write_digest(out));
        tree.add("chopped", |out| chopped.write_digest(out));
        tree.add("loot", |out| loot.write_digest(out));
        tree.add("ruins", |out| ruins.write_digest(out));
        tree.add("fog", |out| fog.iter().for_each(|fog| fog.write_digests(out)));
        tree.add("extension", |out| encode_sparse_into(extension, out));
        StateHash::of_bytes(tree.0)
    }
}

struct Sections<'a>(&'a mut Vec<u8>);

impl Sections<'_> {
    /// Appends what `write` gives, then its length and the name, unless it gives only zeros.
    fn add(&mut self, name: &str, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.0.len();
        write(self.0);
        if is_zero(&self.0[start..]) {
            return self.0.truncate(start);
        }
        let length = (self.0.len() - start) as u32;
        self.0.extend_from_slice(&length.to_le_bytes());
        self.0.extend_from_slice(name.as_bytes());
        self.0.push(name.len() as u8);
    }
}
