//! What one viewer is shown, under that viewer's own ids.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tercio_core::{
    EntityId, MAX_ENTITY_BYTES, Names, Replicated, Shown, encode_checked, encode_into,
};

use super::history::PositionHistory;
use crate::motion::{Motion, Pair, each, fine, is_within, pair_of};
use crate::packet::Notice;

/// An entity in sight, as of the last update.
pub(super) struct VisibleEntity {
    key: u64,
    pub facts: Arc<[u8]>,
    pub importance: u8,
    pub is_steered: bool,
    position: Pair,
    /// Its mean velocity since the update before, if it was in sight and did not jump.
    velocity: Option<Pair>,
    /// The last change of that in a tick, and as much of it as the change before bears out. A
    /// jostle or a sudden stop is over at once, and a client that went on with it would run away.
    change: Pair,
    acceleration: Pair,
    /// The ticks over which that was measured.
    ticks: i64,
    pub history: PositionHistory,
    is_listed: bool,
}

impl VisibleEntity {
    /// How it moves, judged only by the positions that the viewer was shown.
    pub fn motion(&self, order: u8) -> Motion {
        let mut motion = Motion::resting(self.position);
        motion.velocity = self.velocity.unwrap_or_default();
        if order >= 2 && motion.velocity != [0; 2] {
            // The mean velocity is that of half an interval ago.
            let gain = self.acceleration.map(|along| along * self.ticks / 2);
            motion.velocity = each(|axis| motion.velocity[axis] + gain[axis]);
            motion.acceleration = self.acceleration;
        }
        motion
    }

    fn move_to(&mut self, position: Pair, ticks: i64, top_speed: i64) {
        let has_walked = is_within(top_speed.saturating_mul(ticks), self.position, position);
        let velocity =
            has_walked.then(|| each(|axis| (position[axis] - self.position[axis]) / ticks));
        let change = |(new, old): (Pair, Pair)| each(|axis| (new[axis] - old[axis]) / ticks);
        let change = velocity.zip(self.velocity).map(change).unwrap_or_default();
        let before = std::mem::replace(&mut self.change, change);
        self.acceleration =
            each(|axis| change[axis].clamp(before[axis].min(0), before[axis].max(0)));
        if !has_walked {
            self.history.clear();
        }
        (self.position, self.velocity, self.ticks) = (position, velocity, ticks);
    }
}

pub(super) struct Slot {
    pub generation: u16,
    pub occupant: Option<VisibleEntity>,
}

/// It outlasts a player's connections, so that commands on their way keep their meaning.
pub(super) struct EntityTable {
    pub slots: Vec<Slot>,
    /// Only dead reckoning needs them.
    pub keeps_history: bool,
    by_key: BTreeMap<u64, usize>,
    /// Empty slots that the client knows to be empty.
    free: BTreeSet<usize>,
    first_generation: u16,
    tick: u64,
}

/// Knows no entity, so that what is named through it says nothing of the game's keys.
struct NoNames;

impl EntityTable {
    pub fn new(first_generation: u16) -> Self {
        let (slots, by_key, free) = Default::default();
        Self { slots, keeps_history: false, by_key, free, first_generation, tick: 0 }
    }

    /// Takes in what is shown after `tick` ticks, and names the notices since the last time.
    ///
    /// Newcomers get ids, and notices their order, by what the viewer is told of them. So nothing
    /// follows from the order in which the game keeps them.
    pub fn refresh<S: Replicated>(
        &mut self,
        tick: u64,
        mut shown: Vec<Shown<S::Entity>>,
        notices: impl Iterator<Item = (u64, S::Notice)>,
    ) -> Result<Vec<Notice>, String> {
        let ticks = (tick - std::mem::replace(&mut self.tick, tick)).min(1 << 20) as i64;
        let is_known = |it: &Shown<_>| {
            let occupant =
                self.by_key.get(&it.key).and_then(|slot| self.slots[*slot].occupant.as_ref());
            occupant.is_some_and(|occupant| occupant.is_steered == it.is_steered)
        };
        let mut newcomers: Vec<_> = shown.extract_if(.., |it| !is_known(it)).collect();
        newcomers.sort_by_cached_key(|it| {
            let mut entity = it.entity.clone();
            S::name_entity(&mut entity, &NoNames);
            (!it.is_steered, it.position.y, it.position.x, encode_checked(&entity).ok())
        });
        let known = shown.len();
        shown.extend(newcomers.into_iter().filter(|it| self.admit(it)));
        let notices = self.name_notices::<S>(notices)?;
        self.evict_all_but(&shown);
        let (mut bytes, keeps_history) = (Vec::new(), self.keeps_history);
        for (index, mut it) in shown.into_iter().enumerate() {
            S::name_entity(&mut it.entity, self);
            let Some(occupant) = self.tenant_mut(it.key) else { continue };
            // Most entities are as they were, and need no second check.
            let is_unchanged = index < known && {
                bytes.clear();
                encode_into(&it.entity, &mut bytes);
                *occupant.facts == *bytes
            };
            if !is_unchanged {
                occupant.facts = encode_shown("an entity", &it.entity)?.into();
            }
            occupant.importance = it.importance;
            if index < known && ticks > 0 {
                occupant.move_to(pair_of(it.position), ticks, fine(S::TOP_SPEED));
            }
            if !keeps_history {
                occupant.history.clear();
            } else if index >= known || ticks > 0 {
                occupant.history.extend(tick, occupant.position);
            }
        }
        Ok(notices)
    }

    /// This comes before those who have left are forgotten, so that a death can name its victim.
    fn name_notices<S: Replicated>(
        &self,
        notices: impl Iterator<Item = (u64, S::Notice)>,
    ) -> Result<Vec<Notice>, String> {
        let named = notices.map(|(tick, mut notice)| {
            S::name_notice(&mut notice, self);
            encode_shown("a notice", &notice).map(|bytes| Notice { tick, bytes })
        });
        let mut named = named.collect::<Result<Vec<_>, _>>()?;
        named.sort_unstable();
        Ok(named)
    }

    fn tenant_mut(&mut self, key: u64) -> Option<&mut VisibleEntity> {
        self.slots[*self.by_key.get(&key)?].occupant.as_mut()
    }

    /// Gives a newcomer the lowest free slot. Returns whether there was one.
    fn admit<E>(&mut self, shown: &Shown<E>) -> bool {
        let slot = self.free.pop_first().unwrap_or(self.slots.len());
        if slot == EntityId::SLOTS {
            return false;
        }
        match self.slots.get_mut(slot) {
            Some(used) => used.generation = (used.generation + 1) % EntityId::GENERATIONS,
            None => self.slots.push(Slot { generation: self.first_generation, occupant: None }),
        }
        self.slots[slot].occupant = Some(VisibleEntity {
            key: shown.key,
            facts: Arc::default(),
            importance: shown.importance,
            is_steered: shown.is_steered,
            position: pair_of(shown.position),
            velocity: None,
            change: [0; 2],
            acceleration: [0; 2],
            ticks: 0,
            history: PositionHistory::default(),
            is_listed: false,
        });
        if let Some(earlier) = self.by_key.insert(shown.key, slot) {
            self.slots[earlier].occupant = None;
        }
        true
    }

    fn evict_all_but<E>(&mut self, shown: &[Shown<E>]) {
        for it in shown {
            self.tenant_mut(it.key).into_iter().for_each(|occupant| occupant.is_listed = true);
        }
        for slot in &mut self.slots {
            if let Some(gone) =
                slot.occupant.take_if(|occupant| !std::mem::take(&mut occupant.is_listed))
            {
                self.by_key.remove(&gone.key);
            }
        }
    }

    /// Lets an empty slot be used again, now that the client has nothing in it.
    pub fn release(&mut self, slot: usize) {
        self.free.insert(slot);
    }
}

/// Encodes an entity or a notice, unless a client could not take it.
fn encode_shown<T: Serialize + DeserializeOwned>(what: &str, value: &T) -> Result<Vec<u8>, String> {
    let bytes =
        encode_checked(value).map_err(|error| format!("the game showed {what}, but {error}"))?;
    match bytes.len() {
        ..=MAX_ENTITY_BYTES => Ok(bytes),
        size => {
            Err(format!("the game showed {what} of {size} bytes; the limit is {MAX_ENTITY_BYTES}"))
        }
    }
}

impl Names for EntityTable {
    fn id(&self, key: u64) -> Option<EntityId> {
        self.by_key.get(&key).map(|slot| EntityId::new(*slot, self.slots[*slot].generation))
    }

    fn key(&self, id: EntityId) -> Option<u64> {
        let slot = self.slots.get(id.slot()).filter(|slot| slot.generation == id.generation())?;
        slot.occupant.as_ref().map(|occupant| occupant.key)
    }

    fn all(&self) -> Vec<(u64, EntityId)> {
        let id = |slot: usize| EntityId::new(slot, self.slots[slot].generation);
        self.by_key.iter().map(|(key, slot)| (*key, id(*slot))).collect()
    }
}

impl Names for NoNames {
    fn id(&self, _: u64) -> Option<EntityId> {
        None
    }

    fn key(&self, _: EntityId) -> Option<u64> {
        None
    }

    fn all(&self) -> Vec<(u64, EntityId)> {
        Vec::new()
    }
}
