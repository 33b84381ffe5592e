//! The colours, and how numbers and names are written.

use macroquad::prelude::Color;
use tercio::{SeatId, Start};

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

const SEATS: [u32; 16] = [
    0xe8433a, 0x3f8cff, 0x22c7b0, 0xa75cf0, 0xf5d327, 0xff8c26, 0x9be04a, 0xff8ac4, 0xf0f0f0,
    0x8fd3ff, 0x8c2a3c, 0x2c3fa8, 0x14705a, 0xd9b38c, 0xd024b8, 0x707884,
];

pub fn seat_colour(seat: SeatId) -> Color {
    Color::from_hex(SEATS[seat.index() % SEATS.len()])
}

pub fn health_colour(share: f32) -> Color {
    match share {
        0.6.. => GOOD,
        0.3.. => ACCENT,
        _ => BAD,
    }
}

pub fn seat_name(start: &Start, seat: SeatId) -> String {
    let name = start.seats().get(seat.index()).map(|seat| seat.name());
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("Player {seat}"), str::to_owned)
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
