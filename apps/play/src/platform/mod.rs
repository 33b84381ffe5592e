//! All that differs between a desktop and a browser. Each has the same functions.

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
mod system;

use std::path::PathBuf;
use std::time::Duration;

use macroquad::prelude::Conf;

pub use self::system::*;

/// A browser has one relay and no local network. It cannot host, open folders or quit.
pub const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// What a folder of the home holds.
pub struct Entry {
    pub path: PathBuf,
    pub age: Duration,
}

fn window(fullscreen: bool) -> Conf {
    Conf {
        window_title: "Tercio".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        fullscreen,
        ..Conf::default()
    }
}
