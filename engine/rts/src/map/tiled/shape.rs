//! Where an object lies, in cells.

use fixed::types::I48F16;
use tercio_core::{Angle, Fx, Offset, Pos};
use tercio_nav::{Cell, Rect};

use super::node::Node;
use crate::input::InputError;

/// Pixels to a cell, across and down.
#[derive(Clone, Copy)]
pub(super) struct Scale(pub(super) [u16; 2]);

impl Scale {
    /// Two attributes in pixels, each 0 if absent.
    pub(super) fn read(self, node: &Node, keys: [&str; 2]) -> Result<Offset, InputError> {
        let [x, y] = keys.map(|key| node.number(key, Some(I48F16::ZERO)));
        Ok(self.cells(x?, y?))
    }

    fn cells(self, x: I48F16, y: I48F16) -> Offset {
        let part = |pixels: I48F16, side: u16| {
            (pixels.to_bits() / i64::from(side)).clamp(i32::MIN.into(), i32::MAX.into()) as i32
        };
        Offset::from_bits(part(x, self.0[0]), part(y, self.0[1]))
    }
}

pub(super) struct Shape {
    /// The corners, or the points of a line.
    pub(super) outline: Vec<Pos>,
    /// The size of a rectangle, an ellipse or a tile. `None` for a polygon or a line.
    pub(super) size: Option<Offset>,
    pub(super) centre: Pos,
}

impl Shape {
    /// The shape that `nodes`, an object and then its template, give. `alignment` is that of a tile object.
    pub(super) fn read(
        nodes: &[&Node],
        scale: Scale,
        shift: Offset,
        alignment: &str,
    ) -> Result<Shape, InputError> {
        let holder =
            |key: &str| nodes.iter().find(|node| node.get(key).is_some()).unwrap_or(&nodes[0]);
        let child = |tag: &'static str| nodes.iter().find_map(|node| node.all(tag).next());
        let origin = Pos::ZERO + scale.read(nodes[0], ["x", "y"])? + shift;
        let turn = holder("rotation").number("rotation", Some(Fx::ZERO))?;
        let place = |point: Offset| origin + point.rotated(Angle::turns(turn.to_bits(), 360 << 16));

        if let Some(line) = child("polygon").or_else(|| child("polyline")) {
            let outline: Vec<_> = points(line, scale)?.into_iter().map(place).collect();
            let is_line = line.tag == "polyline";
            let centre = if is_line { outline[0] } else { bounds(&outline).centre() };
            return Ok(Shape { outline, size: None, centre });
        }
        let size = scale.read(holder("width"), ["width", "height"])?;
        let half = size / 2;
        let toward = |low: &str, high: &str| {
            i32::from(alignment.contains(low)) - i32::from(alignment.contains(high))
        };
        let middle =
            Offset::new(half.x * toward("left", "right"), half.y * toward("top", "bottom"));
        let corners: Vec<_> = if child("ellipse").is_some() {
            let angles = (0..32).map(|step| Angle::turns(step, 32));
            angles.map(|angle| Offset::new(half.x * angle.cos(), half.y * angle.sin())).collect()
        } else {
            vec![-half, Offset::new(half.x, -half.y), half, Offset::new(-half.x, half.y)]
        };
        let outline = corners.into_iter().map(|corner| place(middle + corner)).collect();
        Ok(Shape { outline, size: Some(size), centre: place(middle) })
    }

    pub(super) fn bounds(&self) -> Rect {
        bounds(&self.outline)
    }

    /// The stretches of row `y` whose cells have their centres inside the outline.
    pub(super) fn spans(&self, y: i32) -> Vec<Rect> {
        let level = Cell::new(0, y).centre().y;
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let mut crossings: Vec<_> = edges
            .filter(|(a, b)| (a.y <= level) != (b.y <= level))
            .map(|(a, b)| (a.x + (b.x - a.x).mul_div(level - a.y, b.y - a.y) - Fx::HALF).ceil())
            .collect();
        crossings.sort_unstable();
        crossings
            .as_chunks()
            .0
            .iter()
            .map(|[left, right]| Rect::new(*left, y, right - left, 1))
            .collect()
    }
}

fn points(line: &Node, scale: Scale) -> Result<Vec<Offset>, InputError> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(scale.cells(x.parse().ok()?, y.parse().ok()?))
    };
    let points = line.get("points").and_then(|text| text.split_whitespace().map(point).collect());
    points.ok_or_else(|| line.fault(format!("the {} has no valid `points`", line.tag)))
}

fn bounds(outline: &[Pos]) -> Rect {
    let range = |part: fn(&Pos) -> Fx| {
        let parts = outline.iter().map(part);
        (parts.clone().min().unwrap_or_default().floor(), parts.max().unwrap_or_default().ceil())
    };
    let ((left, right), (top, bottom)) = (range(|at| at.x), range(|at| at.y));
    Rect::new(left, top, right - left, bottom - top)
}
