//! The parts of the window that are the same for every game.

pub mod chat;
pub mod dialogs;
pub mod lobby;
pub mod overlay;
pub mod timeline;
