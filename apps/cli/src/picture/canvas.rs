//! Shapes and lettering on an image.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

use super::{INK, PAPER, seat_colour};

pub type Colour = [u8; 3];
pub type Point = (f32, f32);

pub const LETTER_WIDTH: f32 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as f32;

/// `share` of the way from one colour to another.
pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let share = share.clamp(0.0, 1.0);
    [0, 1, 2].map(|part| {
        (f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share + 0.5) as u8
    })
}

/// An opaque image.
pub struct Canvas(pub Pixmap);

fn paint([red, green, blue]: Colour, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

fn through(points: &[Point]) -> Option<PathBuilder> {
    let (mut path, (&(x, y), rest)) = (PathBuilder::new(), points.split_first()?);
    path.move_to(x, y);
    rest.iter().for_each(|&(x, y)| path.line_to(x, y));
    Some(path)
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Canvas {
        let mut image =
            Pixmap::new(width.max(1), height.max(1)).expect("the size is within the flag's range");
        image.fill(Color::from_rgba8(PAPER[0], PAPER[1], PAPER[2], 255));
        Canvas(image)
    }

    pub fn width(&self) -> f32 {
        self.0.width() as f32
    }

    /// Replaces a pixel's colour by what `change` makes of it.
    pub fn touch(&mut self, x: u32, y: u32, change: impl FnOnce(Colour) -> Colour) {
        if x < self.0.width() && y < self.0.height() {
            let at = (y * self.0.width() + x) as usize * 4;
            let pixel = &mut self.0.data_mut()[at..at + 3];
            let changed = change([pixel[0], pixel[1], pixel[2]]);
            pixel.copy_from_slice(&changed);
        }
    }

    fn fill(&mut self, path: Option<Path>, colour: Colour, opacity: f32) {
        if let Some(path) = path {
            self.0.fill_path(
                &path,
                &paint(colour, opacity),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    pub fn disc(&mut self, (x, y): Point, radius: f32, colour: Colour, opacity: f32) {
        self.fill(PathBuilder::from_circle(x, y, radius), colour, opacity);
    }

    pub fn block(&mut self, (x, y): Point, (width, height): Point, colour: Colour, opacity: f32) {
        self.fill(
            Rect::from_xywh(x, y, width, height).map(PathBuilder::from_rect),
            colour,
            opacity,
        );
    }

    pub fn polygon(&mut self, points: &[Point], colour: Colour, opacity: f32) {
        self.fill(through(points).and_then(PathBuilder::finish), colour, opacity);
    }

    pub fn line(&mut self, points: &[Point], width: f32, colour: Colour) {
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = through(points).and_then(PathBuilder::finish) {
            self.0.stroke_path(&path, &paint(colour, 1.0), &stroke, Transform::identity(), None);
        }
    }

    /// Writes a line 16 pixels tall from its top left corner, and returns where it ends.
    pub fn write(&mut self, (mut x, y): Point, text: &str, colour: Colour) -> f32 {
        let shape = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        for glyph in text.chars().filter_map(|letter| shape(letter).or_else(|| shape('?'))) {
            for (row, down) in glyph.rows().zip(y as u32..) {
                for (&ink, across) in row.iter().zip(x as u32..) {
                    self.touch(across, down, |under| mix(under, colour, f32::from(ink) / 255.0));
                }
            }
            x += LETTER_WIDTH;
        }
        x
    }

    /// Lists the players in their colours, each with a figure. Names shrink to fit the width.
    pub fn legend(&mut self, (mut x, y): Point, players: &[(tercio::SeatId, &str, String)]) {
        let room = ((self.width() - x) / players.len().max(1) as f32 - 24.0) / LETTER_WIDTH;
        for (seat, name, figure) in players {
            let name: String =
                name.chars().take((room as usize).saturating_sub(figure.len()).min(20)).collect();
            self.disc((x + 5.0, y + 8.0), 5.0, seat_colour(*seat), 1.0);
            x = self.write((x + 14.0, y), &name, INK);
            x = self.write(
                (x, y),
                if room >= figure.len() as f32 { figure } else { "" },
                super::FAINT_INK,
            ) + 10.0;
        }
    }
}
