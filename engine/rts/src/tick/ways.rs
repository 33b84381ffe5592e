//! Shapes a route for whoever is to follow it: roomy for a group, and ending beside its site.

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::Search;

use super::planning::{LEAD, REQUEST_WORK, length_of};
use crate::space::Site;
use crate::state::{GROUP_WIDTH, World};

impl World {
    /// Swaps a group's route for one that keeps clear of corners and narrow gaps, where it would
    /// have to go in single file, if that is hardly longer. Returns the search work done.
    pub(super) fn widen(&self, search: &mut Search, slot: usize, points: &mut Vec<Pos>) -> u32 {
        let (ground, from, size) =
            (&self.cache.ground, self.units.positions[slot], self.stats(slot).size);
        let task = &self.units.wills.tasks[slot];
        let berthing = task.in_formation && task.place == task.to;
        let wide =
            if berthing { 0 } else { task.spread.floor().clamp(0, GROUP_WIDTH.into()) as u8 };
        let Some(&end) = points.last().filter(|_| wide > size && points.len() > 1) else {
            return 0;
        };
        if self.is_roomy(wide, from, points) {
            self.round_corners(size, wide, from, points);
            return points.len() as u32 * REQUEST_WORK;
        }
        let (Some(entry), Some(exit)) =
            (ground.nearest_fit(wide, from), ground.nearest_fit(wide, end))
        else {
            return 0;
        };
        if !(ground.connected(wide, entry, exit) && ground.connected(size, from, entry)) {
            return 0;
        }
        let (mut roomy, mut part, mut work) = (Vec::new(), Vec::new(), 0);
        for (size, start, goal) in [(size, from, entry), (wide, entry, exit), (size, exit, end)] {
            work += ground.route(search, size, start, goal, &mut part);
            roomy.append(&mut part);
        }
        let length = |points: &[Pos]| length_of(points) + from.distance(points[0]);
        if length(&roomy) <= length(points) * Fx::ratio(27, 25) + Fx::from_int(2) {
            *points = roomy;
        }
        work
    }

    /// Whether something `wide` fits beside every part of a route.
    fn is_roomy(&self, wide: u8, from: Pos, points: &[Pos]) -> bool {
        let fits_beside = |at: Pos| {
            let mut shifts =
                [0, -1, 1].into_iter().flat_map(|x| [0, -1, 1].map(|y| Offset::from_ints(x, y)));
            shifts.any(|shift| self.cache.ground.fits(wide, at + shift))
        };
        std::iter::once(&from).chain(points).zip(points).all(|(&start, &end)| {
            let steps = start.distance(end).ceil().max(1);
            let step = (end - start) / steps;
            // The two ends are where they are, however tight.
            let inner = |at: &Pos| {
                [from, points[points.len() - 1]].iter().all(|end| !at.is_within(LEAD / 2, *end))
            };
            (0..steps)
                .map(|index| start + step * index)
                .filter(|&at| !fits_beside(at))
                .all(|at| !inner(&at))
        })
    }

    /// Moves each turn of a route out from its corner, where the lines to it stay clear.
    fn round_corners(&self, size: u8, wide: u8, from: Pos, points: &mut [Pos]) {
        let (ground, mut before) = (&self.cache.ground, from);
        for index in 0..points.len() - 1 {
            let (turn, after) = (points[index], points[index + 1]);
            let usable = |&out: &Pos| {
                out.is_within(LEAD / 2, turn)
                    && ground.clear_line(size, before, out)
                    && ground.clear_line(size, out, after)
            };
            points[index] = ground.nearest_fit(wide, turn).filter(usable).unwrap_or(turn);
            before = points[index];
        }
    }

    /// The nearest place beside a square that a unit can get to; for anything else, or if there is none, its centre.
    pub(super) fn doorstep(&self, from: Pos, size: u8, site: Site) -> Pos {
        if !site.is_square() {
            return site.centre;
        }
        let standoff = Fx::HALF * i32::from(size);
        let beside = site.cells().grown(1).border().map(|cell| {
            let outward = |along: Fx, centre: Fx| match along - centre {
                offset if offset > site.half => centre + site.half + standoff,
                offset if offset < -site.half => centre - site.half - standoff,
                _ => along,
            };
            Pos::new(
                outward(cell.centre().x, site.centre.x),
                outward(cell.centre().y, site.centre.y),
            )
        });
        let ground = &self.cache.ground;
        let open =
            beside.filter(|&place| ground.fits(size, place) && ground.connected(size, from, place));
        open.min_by_key(|place| place.distance(from)).unwrap_or(site.centre)
    }
}
