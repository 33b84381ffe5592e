//! The line that a walker means to take.

use tercio_core::{Fx, Offset, Pos};

use crate::mechanics::Battlefield;
use crate::state::{Control, PathState, ROUTE_LEAD, Routes, length_of};

/// A start, each turn and an end.
#[derive(Clone)]
pub(crate) struct Way(pub Vec<Pos>);

/// A point along a [`Way`].
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub at: Pos,
    /// The direction there, one cell long.
    pub heading: Offset,
    /// The index of the next turn.
    pub leg: usize,
}

impl Way {
    /// From where a unit stands to the end of its route or its straight line, if it has either.
    pub fn of(
        field: Battlefield<'_>,
        routes: &Routes,
        control: &Control,
        slot: usize,
    ) -> Option<Self> {
        let (here, turns) =
            (field.units.positions[slot], turns_ahead(field, routes, control, slot)?);
        let is_clear =
            |to: &Pos| field.ground_of(slot).clear_line(field.units.stats(slot).size, here, *to);
        // One that cannot see its next turn will go back to the line of its leg.
        let (ai, leg) = (&control.ai[slot], usize::from(control.ai[slot].leg));
        let route =
            routes.get(ai.route).filter(|_| ai.is_on_route() && leg > 0 && !is_clear(&turns[0]));
        let entry = route.and_then(|it| {
            [ROUTE_LEAD * 2, ROUTE_LEAD / 2, Fx::ZERO]
                .map(|lead| it.point_ahead(leg, here, lead))
                .into_iter()
                .find(is_clear)
        });
        Some(Self([here].into_iter().chain(entry).chain(turns.iter().copied()).collect()))
    }

    /// The length of a unit's way, if it has one.
    pub fn length_left(
        field: Battlefield<'_>,
        routes: &Routes,
        control: &Control,
        slot: usize,
    ) -> Option<Fx> {
        let turns = turns_ahead(field, routes, control, slot)?;
        Some(field.units.positions[slot].distance(*turns.first()?) + length_of(turns))
    }

    pub(super) fn start(&self) -> Pos {
        self.0[0]
    }

    pub(super) fn end(&self) -> Pos {
        self.0[self.0.len() - 1]
    }

    /// The direction in which it starts, one cell long.
    pub fn heading(&self) -> Option<Offset> {
        self.samples(Fx::ONE).next().map(|it| it.heading)
    }

    pub fn length(&self) -> Fx {
        length_of(&self.0)
    }

    /// Points at most `step` apart along the way, without its start.
    pub(super) fn samples(&self, step: Fx) -> impl Iterator<Item = Sample> {
        (1..).zip(self.0.windows(2)).flat_map(move |(leg, ends)| {
            let (from, to) = (ends[0], ends[1]);
            let heading = (to - from).with_length(Fx::ONE);
            let steps = 1..=(from.distance(to) / step).ceil();
            steps.map(move |count| Sample { at: from.towards(to, step * count), heading, leg })
        })
    }
}

fn turns_ahead<'a>(
    field: Battlefield<'_>,
    routes: &'a Routes,
    control: &'a Control,
    slot: usize,
) -> Option<&'a [Pos]> {
    let ai = &control.ai[slot];
    match ai.path {
        PathState::Direct if field.units.stats(slot).flies => {
            Some(std::slice::from_ref(&control.tasks[slot].place))
        }
        PathState::Direct => Some(std::slice::from_ref(&ai.clear_to)),
        PathState::Route | PathState::Line => {
            routes.get(ai.route)?.points.get(usize::from(ai.leg)..).filter(|it| !it.is_empty())
        }
        PathState::Unplanned | PathState::Waiting => None,
    }
}

/// A place, and the eight that are a cell from it.
pub(super) fn neighbours(place: Pos) -> impl Iterator<Item = Pos> {
    (0..9).map(move |index| place + Offset::from_ints(index % 3 - 1, index / 3 - 1))
}
