//! The colours, and how numbers and names are written.

use macroquad::prelude::Color;
use tercio::{Occupant, Seat, SeatId, Start};

pub use super::palette::seat_colour;

pub const BACKDROP: Color = Color::from_hex(0x0e1116);
pub const PANEL: Color = Color::from_hex(0x171c24);
pub const WELL: Color = Color::from_hex(0x10141a);
pub const BUTTON: Color = Color::from_hex(0x29323f);
pub const HOVER: Color = Color::from_hex(0x3a475a);
pub const EDGE: Color = Color::from_hex(0x3b4656);
pub const TEXT: Color = Color::from_hex(0xe9e6dc);
pub const FAINT: Color = Color::from_hex(0x98a2b0);
pub const ACCENT: Color = Color::from_hex(0xf2c14e);
pub const GOOD: Color = Color::from_hex(0x6fdc6f);
pub const BAD: Color = Color::from_hex(0xff6b5e);
pub const MANA: Color = Color::from_hex(0x5aa9ff);
pub const SPELL: Color = Color::from_hex(0xc890ff);

pub fn health_colour(share: f32) -> Color {
    match share {
        0.6.. => GOOD,
        0.3.. => ACCENT,
        _ => BAD,
    }
}

pub fn seat_name(start: &Start, seat: SeatId) -> String {
    start.seats().get(seat.index()).map_or_else(String::new, |it| name_of(it, seat))
}

/// A bot in a seat that was made for a player is not called one.
pub fn name_of(seat: &Seat, id: SeatId) -> String {
    let is_unnamed = seat.name().is_empty() || seat.name() == format!("Player {id}");
    match seat.occupant() {
        _ if !is_unnamed => seat.name().to_owned(),
        Occupant::Bot => format!("Bot {id}"),
        _ => format!("Player {id}"),
    }
}

/// Minutes and seconds.
pub fn clock(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A name from the rules or a phrase from the SDK, as a heading: `second_wind` is "Second wind".
pub fn title(name: impl ToString) -> String {
    sentence(name.to_string().replace('_', " "))
}

/// A phrase with a capital letter, and otherwise as it was written.
pub fn sentence(phrase: String) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
