//! String pulling: turns a path over cells into a few straight legs at any angle.

use tercio_core::Pos;

use super::{STRAIGHT, Search, jump};
use crate::Cell;
use crate::layer::Layer;

/// Appends the corners of a route between two open points, ending with `goal`, unless there is none
/// of about `longest` cells or fewer. Returns the work done.
pub(crate) fn smooth_route(
    layer: &Layer,
    search: &mut Search,
    from: Pos,
    goal: Pos,
    longest: u32,
    out: &mut Vec<Pos>,
) -> u32 {
    let mut string = StringPuller { layer, work: 0 };
    if string.sees(from, goal) {
        out.push(goal);
        return string.work;
    }
    let limit = u64::from(longest) * STRAIGHT;
    string.work = jump::find(layer, search, Cell::of(from), Cell::of(goal), limit);
    if search.path.is_empty() {
        return string.work;
    }
    let first = out.len();
    out.push(from);
    for next in search.path.iter().map(|cell| cell.centre()).chain([goal]) {
        while out.len() >= first + 2 && string.sees(out[out.len() - 2], next) {
            out.pop();
        }
        out.push(next);
    }
    for at in first + 1..out.len() - 1 {
        let (before, after) = (out[at - 1], out[at + 1]);
        let Cell { x, y } = Cell::of(out[at]);
        if layer.rows.around(x, y) == 0x1ff {
            out[at] = string.slide(before, out[at], after);
            out[at] = string.slide(after, out[at], before);
        }
    }
    out.remove(first);
    string.work
}

struct StringPuller<'a> {
    layer: &'a Layer,
    work: u32,
}

impl StringPuller<'_> {
    fn sees(&mut self, a: Pos, b: Pos) -> bool {
        let rows = (a.x - b.x).abs().min((a.y - b.y).abs()).floor();
        self.work = self.work.saturating_add(1 + rows as u32 / 8);
        self.layer.clear_line(a, b)
    }

    /// Moves a corner that rests on no wall toward `toward`, as far as `anchor` can still see it.
    fn slide(&mut self, anchor: Pos, mut corner: Pos, toward: Pos) -> Pos {
        let length = |corner: Pos| anchor.distance(corner) + corner.distance(toward);
        let mut step = (toward - corner) / 2;
        while step.x.abs().max(step.y.abs()).floor() > 0 {
            let moved = Cell::of(corner + step).centre();
            if self.sees(anchor, moved)
                && self.sees(moved, toward)
                && length(moved) < length(corner)
            {
                corner = moved;
            }
            step = step / 2;
        }
        corner
    }
}
