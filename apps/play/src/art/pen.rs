//! Painting one sprite, in a square whose sides run from 0 to 100.

use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

/// A colour as `0xTTRRGGBB`, where `TT` is its transparency.
pub type Ink = u32;

/// Magenta becomes the tint with which a sprite is drawn, such as its owner's colour.
pub const TINT: Ink = 0xff00ff;
pub const TINT_DARK: Ink = 0xa800a8;
pub const TINT_LIGHT: Ink = 0xff58ff;

/// Cyan becomes the accent of a [`Picture`](super::Picture) that has one.
pub const ACCENT: Ink = 0x00ffff;

pub const BLACK: Ink = 0x1c1c1c;
pub const SHADOW: Ink = 0xb400_0000;
pub const WHITE: Ink = 0xf4f4ee;
pub const SKIN: Ink = 0xf0c49a;
pub const STEEL: Ink = 0xcdd5dc;
pub const IRON: Ink = 0x5d666e;
pub const WOOD: Ink = 0xa87440;
pub const DARK_WOOD: Ink = 0x604228;
pub const STRAW: Ink = 0xe6c66e;
pub const GOLD: Ink = 0xffd23e;
pub const PLASTER: Ink = 0xeee0c0;
pub const STONE: Ink = 0xb2aea4;
pub const DARK_STONE: Ink = 0x7e7c76;
pub const RED: Ink = 0xe04a3a;
pub const GREEN: Ink = 0x62d070;
pub const BLUE: Ink = 0x5ab4f0;

const OUTLINE_WIDTH: f32 = 1.8;

pub struct Pen<'a> {
    pixmap: &'a mut Pixmap,
    scale: Transform,
}

impl<'a> Pen<'a> {
    pub fn new(pixmap: &'a mut Pixmap) -> Self {
        let scale = pixmap.width() as f32 / 100.0;
        Self { pixmap, scale: Transform::from_scale(scale, scale) }
    }

    /// An outlined polygon through `points`, which are x and y in turn.
    pub fn shape(&mut self, ink: Ink, points: &[i16]) {
        self.outlined(ink, through(points, true));
    }

    /// A polygon with no outline.
    pub fn patch(&mut self, ink: Ink, points: &[i16]) {
        self.fill(ink, through(points, true).as_ref());
    }

    /// The outline of a polygon.
    pub fn outline(&mut self, points: &[i16]) {
        self.trace(BLACK, OUTLINE_WIDTH, through(points, true).as_ref());
    }

    /// An outlined rectangle.
    pub fn block(&mut self, ink: Ink, [x, y, width, height]: [i16; 4]) {
        self.shape(ink, &[x, y, x + width, y, x + width, y + height, x, y + height]);
    }

    /// An outlined ellipse, by its centre and radii.
    pub fn oval(&mut self, ink: Ink, centre_and_radii: [i16; 4]) {
        self.outlined(ink, ellipse(centre_and_radii));
    }

    /// An ellipse with no outline.
    pub fn spot(&mut self, ink: Ink, centre_and_radii: [i16; 4]) {
        self.fill(ink, ellipse(centre_and_radii).as_ref());
    }

    /// The rim of an ellipse.
    pub fn ring(&mut self, ink: Ink, width: f32, centre_and_radii: [i16; 4]) {
        self.trace(ink, width, ellipse(centre_and_radii).as_ref());
    }

    /// An outlined line.
    pub fn rod(&mut self, ink: Ink, width: f32, points: &[i16]) {
        self.line(BLACK, width + 1.6 * OUTLINE_WIDTH, points);
        self.line(ink, width, points);
    }

    /// A line with no outline.
    pub fn line(&mut self, ink: Ink, width: f32, points: &[i16]) {
        self.trace(ink, width, through(points, false).as_ref());
    }

    fn outlined(&mut self, ink: Ink, path: Option<Path>) {
        self.fill(ink, path.as_ref());
        self.trace(BLACK, OUTLINE_WIDTH, path.as_ref());
    }

    fn fill(&mut self, ink: Ink, path: Option<&Path>) {
        let Some(path) = path else { return };
        self.pixmap.fill_path(path, &paint(ink), FillRule::Winding, self.scale, None);
    }

    fn trace(&mut self, ink: Ink, width: f32, path: Option<&Path>) {
        let Some(path) = path else { return };
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        self.pixmap.stroke_path(path, &paint(ink), &stroke, self.scale, None);
    }
}

fn paint(ink: Ink) -> Paint<'static> {
    let ([transparency, red, green, blue], mut paint) = (ink.to_be_bytes(), Paint::default());
    paint.set_color_rgba8(red, green, blue, !transparency);
    paint
}

fn through(points: &[i16], is_closed: bool) -> Option<Path> {
    let (&[x, y], rest) = points.as_chunks().0.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x.into(), y.into());
    rest.iter().for_each(|&[x, y]| path.line_to(x.into(), y.into()));
    if is_closed {
        path.close();
    }
    path.finish()
}

fn ellipse(centre_and_radii: [i16; 4]) -> Option<Path> {
    let [x, y, across, down] = centre_and_radii.map(f32::from);
    PathBuilder::from_oval(Rect::from_ltrb(x - across, y - down, x + across, y + down)?)
}
