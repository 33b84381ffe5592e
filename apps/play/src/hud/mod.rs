//! What lies round a match's picture, and is the same for every game.

pub mod alerts;
pub mod audit;
pub mod chat;
pub mod command_rate;
pub mod dialogs;
pub mod match_history;
pub mod overlay;
pub mod results;
pub mod speed;
pub mod timeline;
pub mod top_bar;
