//! Finds where attackers that are walled out should break in.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect, Search};

use crate::ids::PASSIVE_TEAM;
use crate::mechanics::{Battlefield, OnFoot};
use crate::rules::UnitType;

/// Razing a building with this much health is as bad as walking one cell further.
const HEALTH_PER_CELL: i32 = 25;
/// The most cells that a search takes up.
const MAX_CELLS: u32 = 60_000;
/// Attackers that are further from their goal than this look for a breach from the nearest place to
/// it.
const FAR: Fx = Fx::from_int(96);

/// The answers of this tick, so that a group costs one search.
#[derive(Default)]
pub(super) struct Breaches(Vec<Answer>);

struct Answer {
    /// The owner and type of the unit that asked, and its goal.
    question: (u8, UnitType, Pos),
    from: Pos,
    breach: Option<Pos>,
}

impl Breaches {
    /// The place before the first enemy building on the cheapest way to `goal`, if razing buildings
    /// opens a way. A building costs by its full health, since its wounds may be hidden.
    pub fn find(
        &mut self,
        field: Battlefield<'_>,
        search: &mut Search,
        slot: usize,
        goal: Pos,
        work: &mut u32,
    ) -> Option<Pos> {
        let (identity, from) = (field.units.identity(slot), field.units.positions[slot]);
        let (question, on_foot) =
            ((identity.owner, identity.kind(), goal), OnFoot::of(field, slot));
        let is_alike = |it: &&Answer| {
            it.question == question && on_foot.ground.connected(on_foot.size, it.from, from)
        };
        if let Some(known) = self.0.iter().find(is_alike) {
            return known.breach;
        }
        let start =
            if from.is_within(FAR, goal) { from } else { on_foot.nearest_reachable(from, goal) };
        let (tolls, mut cells) = (tolls(field, slot), 0);
        let breach = find(on_foot, search, &tolls, start, goal, &mut cells);
        *work += (cells + tolls.len() as u32) * 4;
        self.0.push(Answer { question, from, breach });
        breach
    }
}

/// What it costs to cross each cell of the enemy buildings that a unit knows of and can harm. An
/// unarmed unit waits where others would break in.
fn tolls(field: Battlefield<'_>, slot: usize) -> BTreeMap<Cell, u8> {
    let Battlefield { setup, units, vision, .. } = field;
    let team = units.identity(slot).team;
    let is_known_enemy = |&it: &usize| {
        ![team, PASSIVE_TEAM].contains(&units.identity(it).team) && field.team_knows(team, it)
    };
    let standing = units.buildings().map(|(it, _)| it).filter(is_known_enemy);
    let standing = standing.map(|it| (units.kind(it), units.positions[it]));
    let gone = vision.ghosts_known_to(team).filter(|it| it.owner != setup.seats + 1);
    let mut tolls = BTreeMap::new();
    for (kind, position) in standing.chain(gone.map(|it| (it.kind, it.position))) {
        let rules = setup.rules.unit(kind);
        let (own, building) = (units.stats(slot), units.base_stats(0, kind));
        if own.can_hit(building) || own.target_layers == 0 && building.layer != 0 {
            let toll = (rules.health / HEALTH_PER_CELL / i32::from(rules.footprint)).clamp(1, 255);
            tolls.extend(rules.footprint_at(position).cells().map(|cell| (cell, toll as u8)));
        }
    }
    tolls
}

fn find(
    on_foot: OnFoot<'_>,
    search: &mut Search,
    tolls: &BTreeMap<Cell, u8>,
    from: Pos,
    goal: Pos,
    cells: &mut u32,
) -> Option<Pos> {
    tolls.first_key_value()?;
    let (OnFoot { ground, size }, shift) = (on_foot, on_foot.shift());
    let toll = |corner: Cell| {
        if ground.layer(size).is_open(corner.x, corner.y) {
            return Some(0);
        }
        let mut body = Rect::new(corner.x, corner.y, size.into(), size.into()).cells();
        body.try_fold(0, |most, cell| match ground.layer(1).is_open(cell.x, cell.y) {
            true => Some(most),
            false => tolls.get(&cell).map(|&toll| toll.max(most)),
        })
    };
    let inside = Some(goal).filter(|&it| toll(Cell::of(it - shift)).is_some());
    let goal = inside.or_else(|| ground.nearest_fit(size, goal))?;
    // A walled place is mostly the smaller side, so a search from it that fails ends soon.
    let path = search.cheapest_path(
        Cell::of(goal - shift),
        Cell::of(from - shift),
        toll,
        cells,
        MAX_CELLS,
    )?;
    let mut places = path.into_iter().map(|cell| cell.centre() + shift);
    places.find(|&place| ground.connected(size, from, place))
}
