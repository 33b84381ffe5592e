//! The pages from which a match is started.

pub mod backdrop;
mod front;
mod games;
mod host;
mod join;
mod opening;
mod recordings;
mod settings;
mod trouble;

pub use self::front::Front;
pub use self::opening::{Opening, waiting};
pub use self::settings::SettingsForm;
pub use self::trouble::Trouble;
