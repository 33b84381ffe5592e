//! What a game implements to be played under state sync.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::math::{Fx, Offset, Pos};
use crate::simulation::{SetupError, Simulation};
use crate::start::{SeatId, Start};
use crate::tick::Tick;

/// A game that says what its entities are and who sees them.
///
/// The referee alone simulates, and [`show`](Self::show)s each viewer a list of entities. A thin
/// client keeps a *puppet*: a value of the game's own type that never steps, and that
/// [`mirror`](Self::mirror)s those entities. So the same code can draw the game in every sync mode.
///
/// Nothing here may change the referee's state, so none of it need be deterministic.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Replicated: Simulation {
    /// What a viewer knows of one thing, apart from its position. Only the bytes that change are
    /// sent. It may take up to [`MAX_ENTITY_BYTES`] when encoded.
    type Entity: Clone + Serialize + DeserializeOwned + Send + 'static;

    /// An event as it is sent, of up to [`MAX_ENTITY_BYTES`]. Often it is the event itself.
    type Notice: Into<Self::Event> + Serialize + DeserializeOwned + Send + 'static;

    /// Positions are rounded to the greatest power of two that is no more than this.
    const PRECISION: Fx = Fx::ratio(1, 64);

    /// An entity that goes further than this in a tick has jumped, and its position is not
    /// interpolated.
    const TOP_SPEED: Fx = Fx::ONE;

    /// Lists all that `viewer` may know now, in any order. What is not listed is never sent.
    fn show(&self, setup: &Self::Setup, viewer: Viewer, shown: &mut Vec<Shown<Self::Entity>>);

    /// What `viewer` may know of an event of the tick that has just run. By default, nothing.
    fn notice(
        &self,
        setup: &Self::Setup,
        viewer: Viewer,
        event: &Self::Event,
    ) -> Option<Self::Notice> {
        None
    }

    /// Builds a thin client's puppet, before any entity has arrived. The seed in `start` is 0.
    ///
    /// # Errors
    /// As [`Simulation::new`].
    fn puppet(setup: &Self::Setup, start: &Start) -> Result<Self, SetupError>;

    /// Makes a puppet show what is in sight. It is called every frame. The entities came over the network,
    /// so pass over any that do not fit the setup.
    fn mirror(&mut self, setup: &Self::Setup, sight: &Sight<'_, Self::Entity>);

    /// Replaces the keys that an entity mentions with the viewer's ids. A key that has no id is
    /// hidden from the viewer, and must leave no trace.
    fn name_entity(entity: &mut Self::Entity, names: &dyn Names) {}

    /// As [`name_entity`](Self::name_entity), for a notice.
    fn name_notice(notice: &mut Self::Notice, names: &dyn Names) {}

    /// Replaces the ids in a thin client's command with keys, before the command is logged.
    fn resolve(command: &mut Self::Command, names: &dyn Names) {}

    /// Whether a command is judged at the [moment that its sender saw](crate::Issued::seen_moment).
    /// The referee refuses such a command if it claims too long a rewind.
    fn is_compensated(command: &Self::Command) -> bool {
        false
    }

    /// Runs one tick of the player's [own](Shown::steered) entity on a puppet, as `step` would if
    /// nothing interfered. `tick` holds only that player's input and commands.
    fn predict(&self, own: &mut Self::Entity, position: &mut Pos, tick: &mut Tick<'_, Self>) {}

    /// Whether `seat` shows this event as soon as [`predict`](Self::predict) emits it, rather than
    /// when the referee confirms it.
    fn shows_at_once(event: &Self::Event, seat: SeatId) -> bool {
        false
    }
}

/// The most that one entity or notice may take when encoded. A larger one ends the match.
pub const MAX_ENTITY_BYTES: usize = 700;

/// Whose view of a match is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Viewer {
    /// A player.
    Seat(SeatId),
    /// A spectator who may know only what every player knows.
    Public,
    /// A spectator from whom nothing is hidden.
    Omniscient,
}

/// One entity, as the referee shows it to a viewer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shown<E> {
    /// The game's own identifier for the entity. It is never sent.
    pub key: u64,
    /// The entity's data, apart from its position.
    pub entity: E,
    /// Where it is.
    pub position: Pos,
    /// How quickly its priority grows while the viewer's byte rate delays its updates.
    pub importance: u8,
    /// Whether it is the viewer's own, predicted entity.
    pub is_steered: bool,
}

impl<E> Shown<E> {
    /// An entity with importance 1 and no position. Its key must be unique among those shown.
    pub fn new(key: u64, entity: E) -> Self {
        Self { key, entity, position: Pos::ZERO, importance: 1, is_steered: false }
    }

    /// Sets the position.
    #[must_use]
    pub fn at(mut self, position: Pos) -> Self {
        self.position = position;
        self
    }

    /// Sets the importance: one of 4 waits a quarter as long as one of 1.
    #[must_use]
    pub fn with_importance(mut self, importance: u8) -> Self {
        self.importance = importance;
        self
    }

    /// Marks the one entity that the viewer's input steers. It goes first in every update, with its
    /// exact position, and must hold all that [`Replicated::predict`] needs.
    #[must_use]
    pub fn steered(mut self, is_steered: bool) -> Self {
        self.is_steered = is_steered;
        self
    }
}

/// One viewer's name for an entity. Ids are given out as entities come into that viewer's sight, so
/// they say nothing of what is hidden. An entity that leaves sight and returns has a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(u32);

impl EntityId {
    /// The most entities that a viewer knows at once. Others wait for a free slot.
    pub const SLOTS: usize = 1 << 18;
    /// How often a slot is used before its ids repeat.
    pub const GENERATIONS: u16 = 1 << 12;

    /// The id of a slot below `SLOTS` in one of its generations.
    pub const fn new(slot: usize, generation: u16) -> Self {
        Self(slot as u32 | ((generation % Self::GENERATIONS) as u32) << 20)
    }

    /// The id with these bits.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The slot in the low 20 bits, and the generation above it.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// A small number that no other entity in sight has.
    pub const fn slot(self) -> usize {
        (self.0 & 0xf_ffff) as usize
    }

    /// Tells this entity from the slot's earlier ones.
    pub const fn generation(self) -> u16 {
        (self.0 >> 20) as u16
    }
}

/// Translates between the game's keys and one viewer's ids.
pub trait Names {
    /// The id of an entity that the viewer knows.
    fn id(&self, key: u64) -> Option<EntityId>;

    /// The key of an entity that the viewer knows.
    fn key(&self, id: EntityId) -> Option<u64>;

    /// Every entity that the viewer knows, in the order of the keys.
    fn all(&self) -> Vec<(u64, EntityId)>;
}

/// One entity, as a thin client draws it in this frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Drawn<'a, E> {
    /// The id by which commands refer to it.
    pub id: EntityId,
    /// The entity's data, apart from its position.
    pub entity: &'a E,
    /// Where to draw it.
    pub position: Pos,
    /// Its velocity, in cells per tick.
    pub velocity: Offset,
}

impl<'a, E> Drawn<'a, E> {
    /// An entity at a place, with a velocity.
    pub fn new(id: EntityId, entity: &'a E, position: Pos, velocity: Offset) -> Self {
        Self { id, entity, position, velocity }
    }
}

/// All that a thin client draws in one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sight<'a, E> {
    /// The whole ticks that had run at the moment that is drawn.
    pub ticks: u64,
    /// Whose view this is.
    pub viewer: Viewer,
    /// Whether anything but positions and velocities differs from the last frame.
    pub has_changed: bool,
    /// The entities, by slot.
    pub entities: Vec<Drawn<'a, E>>,
}

impl<'a, E> Sight<'a, E> {
    /// A frame in which anything may have changed.
    pub fn new(ticks: u64, viewer: Viewer, entities: Vec<Drawn<'a, E>>) -> Self {
        Self { ticks, viewer, has_changed: true, entities }
    }
}
