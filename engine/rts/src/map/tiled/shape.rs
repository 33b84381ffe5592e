//! The shape of an object or of a tile's collision area, as the file gives it.

use super::figure::{Figure, sides};
use super::geometry::{ONE, Point, Real, Transform, ZERO, parse_real, read_real};
use super::node::Node;
use crate::input::InputError;

#[derive(PartialEq)]
pub(super) enum Form {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Text,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

pub(super) struct Shape {
    pub(super) form: Form,
    pub(super) at: Point,
    pub(super) size: Point,
    /// In degrees, clockwise about `at`.
    rotation: Real,
}

impl Shape {
    /// An object takes its form, size and rotation from its template, unless it has its own.
    pub(super) fn read(object: &Node, template: Option<&Node>) -> Result<Shape, InputError> {
        let nodes = [Some(object), template].into_iter().flatten();
        let form =
            nodes.clone().flat_map(|node| &node.children).find_map(Form::read).transpose()?;
        let mut size = Point::read(object, ["width", "height"])?;
        if let Some(template) = template.filter(|_| !size.is_positive()) {
            size = Point::read(template, ["width", "height"])?;
        }
        let turned = nodes.clone().find(|node| node.get("rotation").is_some());
        Ok(Shape {
            form: form.unwrap_or(Form::Rectangle),
            at: Point::read(object, ["x", "y"])?,
            size,
            rotation: read_real(turned.unwrap_or(object), "rotation")?,
        })
    }

    /// The figure in cells. `to_screen` takes the coordinates of objects to the screen, where they
    /// are turned, and `to_cells` goes on from there.
    pub(super) fn figure(&self, to_screen: Transform, to_cells: Transform) -> Figure {
        let upright = match self.form {
            // Text faces the reader, even on an isometric map.
            Form::Text => Transform::IDENTITY,
            _ => Transform::axes(to_screen.x, to_screen.y),
        };
        let placed = upright.then(self.placement(to_screen)).then(to_cells);
        let place = |points: &[Point]| points.iter().map(|&point| placed.place(point)).collect();
        let (width, height) = (self.size.x.abs(), self.size.y.abs());
        let radii = match &self.form {
            Form::Polygon(points) => return Figure::polygon(place(points)),
            Form::Polyline(points) => return Figure::line(place(points)),
            Form::Point => return Figure::line(place(&[Point::ZERO])),
            _ if self.size == Point::ZERO => return Figure::line(place(&[Point::ZERO])),
            Form::Ellipse => Point::new(ONE, ONE).half(),
            Form::Capsule if width.min(height) > ZERO => {
                Point::new(width.min(height) / width, width.min(height) / height).half()
            }
            _ => Point::ZERO,
        };
        let frame = Transform::scale(self.size);
        // A turn's rounding would spoil sides that are whole numbers.
        let size = Some(sides(frame.then(upright).then(to_cells)));
        Figure { size, ..Figure::rounded_box(frame.then(placed), radii) }
    }

    /// From pixels that are measured from the object's position, to the screen.
    pub(super) fn placement(&self, to_screen: Transform) -> Transform {
        Transform::turn(self.rotation).shifted(to_screen.apply(self.at))
    }

    /// How many points it takes to keep.
    pub(super) fn weight(&self) -> usize {
        match &self.form {
            Form::Polygon(points) | Form::Polyline(points) => points.len(),
            Form::Ellipse | Form::Capsule => 100,
            _ => 4,
        }
    }
}

impl Form {
    fn read(node: &Node) -> Option<Result<Form, InputError>> {
        Some(match &*node.tag {
            "ellipse" => Ok(Form::Ellipse),
            "capsule" => Ok(Form::Capsule),
            "point" => Ok(Form::Point),
            "text" => Ok(Form::Text),
            "polygon" => points(node).map(Form::Polygon),
            "polyline" => points(node).map(Form::Polyline),
            _ => return None,
        })
    }
}

/// There is at least one.
fn points(line: &Node) -> Result<Vec<Point>, InputError> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point::new(parse_real(x)?, parse_real(y)?))
    };
    let points = line.get("points").and_then(|text| text.split_whitespace().map(point).collect());
    points.ok_or_else(|| line.fault(format!("the {} has no valid `points`", line.tag)))
}
