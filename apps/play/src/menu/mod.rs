//! The pages from which a match is started.

pub mod backdrop;
mod failure;
mod front;
mod games;
mod host;
mod join;
mod opening;
mod recordings;
mod settings;

pub use self::failure::FailurePage;
pub use self::front::Front;
pub use self::opening::{Opening, waiting};
pub use self::settings::SettingsForm;
