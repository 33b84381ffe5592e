//! What the player has chosen, and the file in which it lasts.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tercio::net::Home;
use tercio_common::failure::{Failure, Result};
use tercio_common::files;

use crate::ui::keys::Bindings;
use crate::ui::palette::Palette;

const FILE_NAME: &str = "settings.toml";
const MAX_BYTES: u64 = 64 << 10;
/// The protocol's limit.
pub const MAX_NAME_BYTES: usize = 64;
pub const SCALES: std::ops::RangeInclusive<u32> = 50..=125;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// What other players see.
    pub name: String,
    /// The invitation of the relay to host through, and whose matches to list.
    pub relay: String,
    /// In percent.
    pub volume: u32,
    /// In percent of the size that suits the window.
    pub interface_scale: u32,
    pub fullscreen: bool,
    pub edge_scrolling: bool,
    /// Whether a match says what to do next.
    pub hints: bool,
    pub colours: Palette,
    pub keys: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            relay: String::new(),
            volume: 70,
            interface_scale: 100,
            fullscreen: false,
            edge_scrolling: true,
            hints: true,
            colours: Palette::default(),
            keys: Bindings::default(),
        }
    }
}

impl Settings {
    /// The player's name, if there is one that a host would take.
    pub fn name(&self) -> Option<String> {
        let name = self.name.trim().replace(char::is_control, " ");
        Some(name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned())
            .filter(|it| !it.is_empty())
    }

    fn parse(text: &str) -> std::result::Result<Self, String> {
        let table: toml::Table =
            text.parse().map_err(|error: toml::de::Error| error.to_string())?;
        let usual = |(key, value): (String, toml::Value)| match key.to_lowercase().replace('-', "_")
        {
            key if key == "colours" => (
                key,
                value
                    .as_str()
                    .map_or(value.clone(), |it| it.to_lowercase().replace('-', "_").into()),
            ),
            key => (key, value),
        };
        let settings: Self = table
            .into_iter()
            .map(usual)
            .collect::<toml::Table>()
            .try_into()
            .map_err(|error: toml::de::Error| error.to_string())?;
        if settings.volume > 100 || !SCALES.contains(&settings.interface_scale) {
            return Err(format!(
                "volume must be at most 100, and interface_scale from {} to {}",
                SCALES.start(),
                SCALES.end()
            ));
        }
        Ok(settings)
    }
}

/// The settings as the file has them.
pub struct Store {
    settings: Settings,
    /// A file that cannot be read is left as it is.
    path: Result<PathBuf>,
    trouble: Option<String>,
}

impl Store {
    pub fn open() -> Self {
        let path = Home::from_env().path().map(|home| home.join(FILE_NAME));
        let path = path.ok_or_else(|| Failure::input("this user has no home folder"));
        let (settings, path) = match path.and_then(|path| Ok((read(&path)?, path))) {
            Ok((settings, path)) => (settings, Ok(path)),
            Err(failure) => (Settings::default(), Err(failure)),
        };
        let trouble = path
            .as_ref()
            .err()
            .map(|it| format!("The settings are neither read nor kept. {}", it.message()));
        Self { settings, path, trouble }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Writes the settings if they have changed. Returns why they do not last, if they do not.
    pub fn keep(&mut self, settings: &Settings) -> Option<String> {
        if let Some(path) = self.path.as_ref().ok().filter(|_| *settings != self.settings) {
            self.settings.clone_from(settings);
            let text = toml::to_string(settings).expect("settings are plain values");
            let write = |_| files::write(path, true, |sink| sink.write_all(text.as_bytes()));
            let error = Home::from_env().folder("").and_then(write).err();
            self.trouble =
                error.map(|it| format!("The settings cannot be kept in {}: {it}", path.display()));
        }
        self.trouble.clone()
    }
}

fn read(path: &Path) -> Result<Settings> {
    crate::launch::refuse_pipe(path)?;
    match files::exists(path) {
        true => Settings::parse(&files::read_text(path, MAX_BYTES)?)
            .map_err(|it| Failure::file(path, it)),
        false => Ok(Settings::default()),
    }
}

#[test]
fn a_file_is_read_in_any_letter_case_and_a_mistake_is_named() {
    let settings =
        Settings::parse("Name = 'Íñigo'\nCOLOURS = 'Colour-blind'\n[Keys]\nf4 = 'k'").unwrap();
    assert_eq!((&*settings.name, settings.colours), ("Íñigo", Palette::ColourBlind));
    assert_eq!(settings.keys.name_of(macroquad::input::KeyCode::F4), "K");
    assert_eq!(Settings::parse(&toml::to_string(&settings).unwrap()), Ok(settings));
    for (text, cause) in
        [("volme = 1", "volme"), ("volume = 101", "at most 100"), ("keys.F12 = 'A'", "F12")]
    {
        assert!(Settings::parse(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn the_settings_of_release_0_2_are_read() {
    let stored = include_str!("../../../sim-tests/fixtures/v0.2/window/settings.toml");
    let settings = Settings::parse(stored).unwrap();
    assert_eq!((&*settings.name, settings.volume), ("Ana", 70));
    assert_eq!(settings.keys.name_of(macroquad::input::KeyCode::F4), "K");
}
