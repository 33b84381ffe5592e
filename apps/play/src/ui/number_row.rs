//! Finds the keys of the number row under X11. miniquad names a key there by what it types, so on a
//! layout such as AZERTY that row has no codes, or those of other keys.

use macroquad::input::KeyCode;
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use super::keys::DIGITS;

/// The X11 keycode of the key that says 1 on a US keyboard.
const FIRST: u8 = 10;

pub struct NumberRow(Option<RustConnection>);

impl NumberRow {
    pub fn new() -> Self {
        Self(x11rb::connect(None).ok().map(|(connection, _)| connection))
    }

    /// The key of that row that types this character, with or without Shift. It asks each time,
    /// because the layout may have changed.
    pub fn key_of(&self, typed: char) -> Option<KeyCode> {
        let row =
            self.0.as_ref()?.get_keyboard_mapping(FIRST, DIGITS.len() as u8).ok()?.reply().ok()?;
        let types_it =
            |key: &[u32]| key.iter().take(2).any(|it| Keysym::new(*it).key_char() == Some(typed));
        let place = row.keysyms.chunks(row.keysyms_per_keycode.max(1).into()).position(types_it)?;
        DIGITS.get(place).copied()
    }
}
