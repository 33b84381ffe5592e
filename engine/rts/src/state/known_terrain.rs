//! The terrain as each team believes it to be. Its units plan on that, and not on the truth.

use std::collections::BTreeMap;

use tercio_nav::Rect;

use super::Grounds;
use crate::store::{Tracked, reusing_clone};

reusing_clone! {
    /// A team knows the map, the trees that it has seen felled, and the buildings that it has seen
    /// and has not seen gone.
    #[derive(Default)]
    pub(crate) struct KnownTerrain {
        /// By cell number, each felled tree that some teams believe to stand, with their bits.
        pub(super) unseen_stumps: Tracked<BTreeMap<u32, u32>>,
        /// By team. A team that has none here knows the truth. Derived
        /// from the stumps, the buildings and the ghosts.
        pub(super) grounds: Vec<Grounds>,
        /// The cells whose `grounds` may be out of date. It is empty between ticks.
        changed: Vec<Rect>,
    }
}

impl KnownTerrain {
    /// This many teams, which know only the map.
    pub(super) fn new(map: &Grounds, teams: u8) -> Self {
        Self { grounds: (0..teams).map(|_| map.clone()).collect(), ..Self::default() }
    }

    /// How many teams plan on ground of their own.
    pub fn teams(&self) -> u8 {
        self.grounds.len() as u8
    }

    /// The bits of the teams that have not seen the tree with this cell number fall.
    pub(super) fn unaware_of(&self, stump: u32) -> u32 {
        self.unseen_stumps.get(&stump).copied().unwrap_or(0)
    }

    pub(super) fn set_unaware(&mut self, stump: u32, teams: u32) {
        if teams != 0 {
            self.unseen_stumps.edit().insert(stump, teams);
        } else if self.unseen_stumps.contains_key(&stump) {
            self.unseen_stumps.edit().remove(&stump);
        }
    }

    /// Notes that these cells have changed, or that a team has learnt something of them.
    pub fn touch(&mut self, cells: Rect) {
        if self.teams() > 0 {
            self.changed.push(cells);
        }
    }

    /// Takes the cells that were last [touched](Self::touch) off the list.
    pub fn pop_changed(&mut self) -> Option<Rect> {
        self.changed.pop()
    }

    pub fn ground_mut(&mut self, team: u8) -> &mut Grounds {
        &mut self.grounds[usize::from(team)]
    }
}
