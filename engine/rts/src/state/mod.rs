//! The state of a match, and the questions that every phase asks of it.

mod cache;
mod death;
mod hash;
mod index;
mod parts;
mod player;
mod restore;
mod scratch;
mod task;
mod units;

use std::collections::BTreeMap;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use tercio_core::{EndReason, Fx, Pos, SeatId};
use tercio_nav::{Cell, Rect};

pub(crate) use cache::{Cache, GROUP_WIDTH};
pub use death::Death;
pub(crate) use index::{Quarry, TILE_SHIFT};
pub(crate) use parts::{
    Berths, Buff, Building, Cups, Hero, Loot, Luck, Route, Ruin, Shot, Status, Traffic,
};
pub use parts::{GroundItem, Job};
pub use player::Tally;
pub(crate) use player::{Counted, Player, Standing, raise};
pub(crate) use scratch::{Deed, DeedKind, Fresh, Request, Scratch};
pub(crate) use task::{Course, Mind, Stage, Task, Verb};
pub(crate) use units::{Cargo, Identity, Life, Row, Units};

use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::map::Tile;
use crate::rules::{Stats, UnitRules, UnitType};
use crate::space::{Fog, Site};
use crate::store::{Column, Table, Tracked, reusing_clone};
use crate::switch::Switch;

/// Declares the stored fields once, for the world, its encoding and its decoding.
macro_rules! world {
    ($($(#[$meta:meta])* $field:ident: $type:ty,)*) => {
        reusing_clone! {
            /// The whole state of an RTS match, as a game's [`Extension`](crate::Extension) sees it.
            ///
            /// Clients read it through a [`View`](crate::View) instead.
            pub struct World {
                $($(#[$meta])* pub(crate) $field: $type,)*
                pub(crate) cache: Cache,
                pub(crate) scratch: Scratch,
            }
        }

        /// A decoded world and the game's own state beside it.
        #[derive(Deserialize)]
        pub(crate) struct Stored<E> {
            $($field: $type,)*
            extension: E,
        }

        impl<E> Stored<E> {
            pub fn into_parts(self) -> (World, E) {
                (World { $($field: self.$field,)* cache: Cache::default(), scratch: Scratch::default() }, self.extension)
            }
        }

        impl World {
            pub(crate) fn serialize_with<S: Serializer>(&self, extension: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
                let mut fields = serializer.serialize_struct("Stored", [$(stringify!($field)),*].len() + 1)?;
                $(fields.serialize_field(stringify!($field), &self.$field)?;)*
                fields.serialize_field("extension", extension)?;
                fields.end()
            }
        }
    };
}

world! {
    /// The ticks that have run.
    tick: u32,
    /// Whether losing everything defeats a player.
    contested: bool,
    end: Option<EndReason>,
    dice: Cups,
/// Rolled once. It decides each slot's habits, so that no habit favours a seat over many matches.
salt: u32,
    players: Tracked<Vec<Player>>,
    units: Units,
    /// By slot, the orders behind each unit's present one.
    queues: Table<Vec<Task>>,
    /// By slot.
    buildings: Table<Building>,
    /// By slot.
    heroes: Table<Hero>,
    /// By slot.
    statuses: Table<Status>,
    /// By seat and selection, ids in rising order. The dead are passed over when one is used.
    selections: Table<Vec<UnitId>, 0>,
    shots: Column<Shot>,
    routes: Table<Route, 2>,
    traffic: Tracked<Traffic>,
    berths: Tracked<Vec<Berths>>,
    /// By cell number, the lumber taken from each tree that has been chopped.
    chopped: Tracked<BTreeMap<u32, u32>>,
    loot: Tracked<Loot>,
    ruins: Tracked<Vec<Ruin>>,
    /// By team.
    fog: Vec<Fog>,
}

impl World {
    /// The number of seats. The creeps are the next owner, and nobody the one after.
    pub(crate) fn seats(&self) -> usize {
        self.players.len() - 2
    }

    /// Whether the match has a later release's behaviour.
    #[inline]
    pub(crate) fn has(&self, switch: Switch) -> bool {
        self.cache.switches.contains(&switch)
    }

    pub(crate) fn owner_at(&self, index: u8) -> Owner {
        match usize::from(index).checked_sub(self.seats()) {
            None => Owner::Seat(SeatId(index.into())),
            Some(0) => Owner::Creeps,
            Some(_) => Owner::Nobody,
        }
    }

    pub(crate) fn index_of(&self, owner: Owner) -> Option<u8> {
        match owner {
            Owner::Seat(seat) => (seat.index() < self.seats()).then_some(seat.0 as u8),
            Owner::Creeps => Some(self.seats() as u8),
            Owner::Nobody => Some(self.seats() as u8 + 1),
        }
    }

    pub(crate) fn player(&self, owner: u8) -> &Player {
        &self.players[usize::from(owner)]
    }

    pub(crate) fn player_mut(&mut self, owner: u8) -> &mut Player {
        &mut self.players.edit()[usize::from(owner)]
    }

    #[inline]
    pub(crate) fn rules_of(&self, slot: usize) -> &UnitRules {
        self.cache.rules.unit(self.units.identities[slot].kind())
    }

    /// The stats of a plain unit of that owner and type.
    #[inline]
    pub(crate) fn plain_stats(&self, owner: u8, kind: UnitType) -> &Stats {
        &self.cache.stats[usize::from(owner) * self.cache.kinds + usize::from(kind.0)]
    }

    #[inline]
    pub(crate) fn stats(&self, slot: usize) -> &Stats {
        let identity = &self.units.identities[slot];
        match self.status(slot) {
            Some(status) => &status.stats,
            None => self.plain_stats(identity.owner, identity.kind()),
        }
    }

    #[inline]
    pub(crate) fn status(&self, slot: usize) -> Option<&Status> {
        if self.units.identities[slot].special { self.statuses.get(slot as u32) } else { None }
    }

    /// The room that a unit or building takes.
    #[inline]
    pub(crate) fn site(&self, slot: usize) -> Site {
        let (identity, centre) = (&self.units.identities[slot], self.units.positions[slot]);
        let radius = self.plain_stats(identity.owner, identity.kind()).radius;
        if identity.is_building() {
            Site::square(centre, radius)
        } else {
            Site::disc(centre, radius)
        }
    }

    /// The cells that a building of this type blocks when it is centred on `centre`.
    pub(crate) fn footprint_at(&self, kind: UnitType, centre: Pos) -> Rect {
        let side = i32::from(self.cache.rules.unit(kind).footprint);
        let corner = |along: Fx| (along - Fx::ratio(side, 2)).round();
        Rect::new(corner(centre.x), corner(centre.y), side, side)
    }

    pub(crate) fn footprint(&self, slot: usize) -> Rect {
        self.footprint_at(self.units.identities[slot].kind(), self.units.positions[slot])
    }

    /// The nearest point that is on the map, clear of its edge.
    pub(crate) fn on_map(&self, position: Pos) -> Pos {
        const EDGE: Fx = Fx::ratio(1, 8);
        let clamp = |along: Fx, side: i32| along.clamp(EDGE, Fx::from_int(side) - EDGE);
        Pos::new(
            clamp(position.x, self.cache.map.width()),
            clamp(position.y, self.cache.map.height()),
        )
    }

    /// The key of a cell on the map in `chopped`.
    pub(crate) fn cell_number(&self, cell: Cell) -> u32 {
        (cell.y * self.cache.map.width() + cell.x) as u32
    }

    /// The lumber in the tree at a cell; 0 where none stands.
    pub(crate) fn lumber_at(&self, cell: Cell) -> u32 {
        if self.cache.map.tile(cell.x, cell.y) != Tile::Tree {
            return 0;
        }
        let taken = self.chopped.get(&self.cell_number(cell)).copied().unwrap_or(0);
        self.cache.rules.game().tree_lumber.saturating_sub(taken)
    }

    pub(crate) fn count(&mut self, owner: u8, kind: UnitType, stage: Counted, change: i32) {
        let cache = &mut self.cache;
        let heads = &mut cache.heads[usize::from(owner) * cache.kinds + usize::from(kind.0)];
        cache.census[usize::from(owner)].count(heads, cache.rules.unit(kind), stage, change);
    }

    /// Notes that a unit has appeared, gone or jumped, or that the terrain or someone's sight has changed.
    pub(crate) fn disturb(&mut self) {
        self.scratch.fresh = Fresh::default();
    }

    #[inline]
    pub(crate) fn report(&mut self, event: Event) {
        self.scratch.events.push(event);
    }

    pub(crate) fn refuse(&mut self, owner: u8, reason: Refusal) {
        if let Owner::Seat(seat) = self.owner_at(owner) {
            self.report(Event::Refused { seat, reason });
        }
    }

    /// Lists some slots with `fill`, then lets `work` change the world while it goes through them.
    pub(crate) fn with_list<R>(
        &mut self,
        fill: impl FnOnce(&Self, &mut Vec<u32>),
        work: impl FnOnce(&mut Self, &[u32]) -> R,
    ) -> R {
        let mut list = self.scratch.lists.pop().unwrap_or_default();
        list.clear();
        fill(self, &mut list);
        let result = work(self, &list);
        self.scratch.lists.push(list);
        result
    }

    /// Lists some slots with `fill`, then calls `work` on each.
    pub(crate) fn for_each(
        &mut self,
        fill: impl FnOnce(&Self, &mut Vec<u32>),
        mut work: impl FnMut(&mut Self, usize),
    ) {
        self.with_list(fill, |world, slots| {
            slots.iter().for_each(|&slot| work(world, slot as usize))
        });
    }
}
