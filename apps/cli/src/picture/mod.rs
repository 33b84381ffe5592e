//! Pictures of an RTS match, drawn with no display.

mod canvas;
mod film;
mod plot;
mod scene;
mod terrain;

pub use film::Film;
pub use plot::plot;
pub use scene::{Painter, land};
pub use tiny_skia::Pixmap as Image;

use canvas::Colour;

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

fn seat_colour(seat: tercio::SeatId) -> Colour {
    SEAT_COLOURS[seat.index() % SEAT_COLOURS.len()]
}
