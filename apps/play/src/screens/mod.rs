//! The parts of the window that are the same for every game.

pub mod alerts;
pub mod chat;
pub mod dialogs;
pub mod lobby;
pub mod lobby_option;
pub mod overlay;
pub mod speed;
pub mod timeline;
pub mod top_bar;
