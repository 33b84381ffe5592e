//! A shape as it lies on the map, and the cells that it covers.

use tercio_core::{Angle, Fx, Offset, Pos};
use tercio_nav::{Cell, Rect};

use super::geometry::{ONE, Point, Transform, real};

/// The edges that stand for a quarter of an ellipse. They are within a thousandth of its radius.
const ARC_STEPS: i32 = 24;

pub(super) struct Figure {
    /// The corners of what is filled.
    pub(super) outline: Vec<Pos>,
    /// The points of a line that is drawn. A thin box has one along its middle, because it may
    /// pass between the centres of cells.
    pub(super) line: Vec<Pos>,
    /// Where it stands as an object.
    pub(super) anchor: Pos,
    /// The sides of a box.
    pub(super) size: Option<Offset>,
}

impl Figure {
    pub(super) fn line(points: Vec<Pos>) -> Figure {
        Figure { outline: Vec::new(), anchor: points[0], line: points, size: None }
    }

    pub(super) fn polygon(outline: Vec<Pos>) -> Figure {
        Figure { anchor: bounds(&outline).centre(), outline, line: Vec::new(), size: None }
    }

    /// The box onto which `frame` lays the unit square. Its corners are rounded with `radii`, which
    /// are shares of its sides.
    pub(super) fn rounded_box(frame: Transform, radii: Point) -> Figure {
        let middle = Point::new(ONE, ONE).half();
        let steps = if radii.is_positive() { ARC_STEPS } else { 0 };
        let mut outline = Vec::new();
        for (quarter, (x, y)) in (0..).zip([(1, 1), (-1, 1), (-1, -1), (1, -1)]) {
            let pivot = middle + (middle - radii).times(Point::new(real(x), real(y)));
            let angles = (0..=steps).map(|step| Angle::turns(quarter * steps + step, 4 * steps));
            outline.extend(angles.map(|it| frame.place(pivot + radii.times(Point::on_circle(it)))));
        }
        let (anchor, size) = (frame.place(middle), sides(frame));
        let long = if size.x > size.y { frame.x } else { frame.y }.to_offset();
        let is_thin = size.x.min(size.y) < Fx::ONE;
        let line = if is_thin { spine(anchor, long) } else { Vec::new() };
        Figure { outline, line, anchor, size: Some(size) }
    }

    /// Whether it is a box that fits in a cell.
    pub(super) fn is_small(&self) -> bool {
        self.size.is_some_and(|size| size.x.max(size.y) <= Fx::ONE)
    }

    /// Whether it is a line or a point, which has no inside.
    pub(super) fn is_stroke(&self) -> bool {
        self.outline.is_empty()
    }

    /// The polygon's or the line's points.
    pub(super) fn points(&self) -> &[Pos] {
        if self.is_stroke() { &self.line } else { &self.outline }
    }

    fn bounds(&self) -> Rect {
        bounds(self.points())
    }

    /// Whether its bounds overlap `cells`, or it is a point or a line on their border.
    pub(super) fn reaches(&self, cells: Rect) -> bool {
        let overlaps = |low: i32, length: i32, from: i32, to: i32| match length {
            0 => (from..=to).contains(&low),
            _ => low < to && low + length > from,
        };
        let Rect { x, y, width, height } = self.bounds();
        overlaps(x, width, cells.x, cells.right()) && overlaps(y, height, cells.y, cells.bottom())
    }

    /// A bound on the steps that it takes to find and paint its cells.
    pub(super) fn cost(&self, within: Rect) -> usize {
        let area = self.bounds().grown(1).intersection(within);
        let (width, height) = (area.width.max(0) as usize, area.height.max(0) as usize);
        let walk = |pair: &[Pos]| {
            let cells = bounds(pair).grown(1).intersection(within);
            (cells.width.max(0) + cells.height.max(0)) as usize
        };
        let filling = if self.is_stroke() { 0 } else { width + self.outline.len() };
        filling.saturating_mul(height).saturating_add(self.points().windows(2).map(walk).sum())
    }

    /// The cells whose centres it covers, and those that its line passes through, as parts of rows.
    /// What is too small or too thin to cover a centre still has the cells that it lies in.
    pub(super) fn spans(&self, within: Rect) -> Vec<Rect> {
        let (bounds, mut spans) = (self.bounds(), trace(&self.line, within));
        let rows = bounds.intersection(within);
        spans.extend((rows.y..rows.bottom()).flat_map(|y| self.fill_row(y)));
        spans.retain(|span| !span.is_empty());
        if spans.is_empty() && rows == bounds {
            spans = trace(&self.skeleton(), within);
        }
        let clipped = spans.into_iter().map(|span| span.intersection(within));
        clipped.filter(|span| !span.is_empty()).collect()
    }

    /// A line that stands for a figure that covers no centre.
    fn skeleton(&self) -> Vec<Pos> {
        let (low, high) = extent(&self.outline);
        let (size, middle) = (high - low, low + (high - low) / 2);
        if self.size.is_some() {
            vec![self.anchor]
        } else if size.x.min(size.y) > Fx::ratio(3, 2) {
            self.outline.clone()
        } else if size.x > size.y {
            spine(middle, Offset::new(size.x, Fx::ZERO))
        } else {
            spine(middle, Offset::new(Fx::ZERO, size.y))
        }
    }

    fn fill_row(&self, y: i32) -> Vec<Rect> {
        let level = Cell::new(0, y).centre().y;
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let mut crossings: Vec<_> = edges
            .filter(|(a, b)| (a.y <= level) != (b.y <= level))
            .map(|(&a, &b)| (crossing(a, b, level) - Fx::HALF).ceil())
            .collect();
        crossings.sort_unstable();
        let pairs = crossings.as_chunks().0.iter();
        pairs.map(|[left, right]| Rect::new(*left, y, right - left, 1)).collect()
    }
}

/// The lengths that `frame` gives the sides of the unit square.
pub(super) fn sides(frame: Transform) -> Offset {
    Offset::new(frame.x.to_offset().length(), frame.y.to_offset().length())
}

fn crossing(a: Pos, b: Pos, level: Fx) -> Fx {
    a.x + (b.x - a.x).mul_div(level - a.y, b.y - a.y)
}

/// The cells along a line. Each shares a side with the next, so a wall has no gap at a corner.
fn trace(line: &[Pos], within: Rect) -> Vec<Rect> {
    let mut points = line.to_vec();
    let last = match points[..] {
        [] => return Vec::new(),
        [only] => return vec![Rect::around(Cell::of(only), 1)],
        _ => points.len() - 1,
    };
    // A line that ends on the border of a cell does not enter that cell.
    for (end, next) in [(0, 1), (last, last - 1)] {
        let inward = line[next] - line[end];
        points[end] += Offset::from_bits(inward.x.to_bits().signum(), inward.y.to_bits().signum());
    }
    let mut spans = Vec::new();
    for pair in points.windows(2) {
        let (a, b) = if pair[0].y <= pair[1].y { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
        let (top, bottom) = (a.y.floor(), b.y.floor());
        for y in top.max(within.y)..=bottom.min(within.bottom() - 1) {
            let enters = if y == top { a.x } else { crossing(a, b, Fx::from_int(y)) };
            let leaves = if y == bottom { b.x } else { crossing(a, b, Fx::from_int(y + 1)) };
            let (left, right) = (enters.min(leaves).floor(), enters.max(leaves).floor());
            spans.push(Rect::new(left, y, right - left + 1, 1).intersection(within));
        }
    }
    spans
}

/// A line along the `length` of a shape, which stops half a cell short of either end.
fn spine(middle: Pos, length: Offset) -> Vec<Pos> {
    let reach = length.with_length((length.length() - Fx::ONE).max(Fx::ZERO) / 2);
    vec![middle - reach, middle + reach]
}

/// The top left and bottom right corners.
fn extent(points: &[Pos]) -> (Pos, Pos) {
    let corner = |pick: fn(Fx, Fx) -> Fx| {
        let both = |a: Pos, b: Pos| Pos::new(pick(a.x, b.x), pick(a.y, b.y));
        points.iter().copied().reduce(both).unwrap_or(Pos::ZERO)
    };
    (corner(Fx::min), corner(Fx::max))
}

fn bounds(points: &[Pos]) -> Rect {
    let (low, high) = extent(points);
    let Cell { x, y } = Cell::of(low);
    Rect::new(x, y, high.x.ceil() - x, high.y.ceil() - y)
}
