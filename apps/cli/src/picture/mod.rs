//! Pictures of a match, drawn with no display.

mod arena;
mod canvas;
mod film;
mod plot;
mod scene;
mod stamp;
mod terrain;

pub use film::Animation;
pub use plot::plot;
pub use stamp::Stamp;
pub use tiny_skia::Pixmap as Image;

use canvas::Colour;
use tercio::nav::Rect;
use tercio::{Runner, SeatId, Simulation};

use crate::failure::Result;

/// A game that can be drawn.
pub trait Drawable: Simulation {
    /// Returns what paints moments of one match, in rising order.
    fn painter(
        setup: &Self::Setup,
        framing: Framing,
    ) -> Result<impl FnMut(&Runner<Self>) -> Image + use<Self>>;
}

#[derive(Clone, Copy)]
pub struct Framing {
    /// The cells to show, if not all the land.
    pub area: Option<Rect>,
    /// The longer side, in pixels.
    pub size: u32,
    /// Whose sight to show, if not everything.
    pub seat: Option<SeatId>,
}

/// The height of the strip above the map, in pixels.
const STRIP: u32 = 28;
const PAPER: Colour = [22, 26, 33];
const INK: Colour = [226, 230, 236];
const FAINT_INK: Colour = [140, 149, 163];

/// The first few differ in lightness as well as hue, for eyes that tell hues apart poorly.
const SEAT_COLOURS: [Colour; 16] = [
    [235, 64, 52],
    [66, 146, 255],
    [255, 214, 64],
    [186, 104, 255],
    [64, 232, 208],
    [255, 140, 36],
    [255, 128, 190],
    [245, 245, 245],
    [168, 24, 72],
    [36, 64, 200],
    [190, 255, 80],
    [110, 40, 160],
    [0, 130, 140],
    [150, 92, 40],
    [255, 196, 160],
    [160, 205, 255],
];

fn seat_colour(seat: SeatId) -> Colour {
    SEAT_COLOURS[seat.index() % SEAT_COLOURS.len()]
}
