//! The creeps' camps, which the minimap marks until they are seen to be empty.

use macroquad::prelude::Vec2;
use tercio::nav::Cell;
use tercio::rts::{MapObject, Owner, View};

use crate::game::to_vec;

/// A creep this near, in cells, belongs to the camp, even if it has been drawn away.
const REACH: f32 = 14.0;

pub struct Camps(Vec<(Cell, bool)>);

impl Camps {
    pub fn new(view: &View<'_>) -> Self {
        let camps = view.map().objects().iter().filter(|it| it.kind == MapObject::CAMP);
        Self(camps.map(|it| (it.at, true)).collect())
    }

    /// Looks at those that are in sight.
    pub fn update(&mut self, view: &View<'_>) {
        let mut creeps = None;
        for (cell, is_guarded) in self.0.iter_mut().filter(|(cell, _)| view.is_visible(*cell)) {
            let creeps = creeps.get_or_insert_with(|| {
                Vec::from_iter(
                    view.units()
                        .filter(|it| it.owner() == Owner::Creeps)
                        .map(|it| to_vec(it.position())),
                )
            });
            *is_guarded = creeps.iter().any(|at| at.distance(to_vec(cell.centre())) < REACH);
        }
    }

    pub fn guarded(&self) -> impl Iterator<Item = Vec2> {
        self.0.iter().filter(|(_, is_guarded)| *is_guarded).map(|(cell, _)| to_vec(cell.centre()))
    }
}
