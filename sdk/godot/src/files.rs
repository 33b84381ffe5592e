//! Files at Godot's paths, such as `res://` in an exported game's pack.

use std::io;
use std::path::{Path, PathBuf};

use godot::classes::file_access::ModeFlags;
use godot::classes::{ClassDb, Engine, FileAccess};
use godot::prelude::*;
use tercio::rts::Files;
use tercio_dynamic::{Error, Result};

pub struct GodotFiles;

/// Undoes what `Path` does to a scheme's two slashes, and on Windows to the others.
fn godot_path(path: &Path) -> GString {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    match path.split_once(':') {
        Some((scheme @ ("res" | "user"), rest)) => {
            GString::from(&format!("{scheme}://{}", rest.trim_start_matches('/')))
        }
        _ => GString::from(&path),
    }
}

impl Files for GodotFiles {
    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        // The smaller build of the `godot` crate has no `DirAccess`.
        let call = |method| {
            let arguments = [godot_path(folder).to_variant()];
            ClassDb::singleton().class_call_static("DirAccess", method, &arguments)
        };
        let mut folder = call("open")
            .try_to::<Gd<Object>>()
            .map_err(|_| io::Error::other("there is no such folder"))?;
        let names = folder.call("get_files", &[]).to::<PackedStringArray>();
        Ok(names.as_slice().iter().map(GString::to_string).collect())
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let Some(mut file) = FileAccess::open(&godot_path(path), ModeFlags::READ) else {
            let cause = godot::global::error_string(FileAccess::get_open_error().ord().into());
            let advice = "; to be exported, it must match the filter for other files, or be imported as Keep File";
            let advice = if path.starts_with("res:") { advice } else { "" };
            return Err(io::Error::other(format!("{cause}{advice}")));
        };
        let length = file.get_length().min(limit as u64 + 1);
        Ok(file.get_buffer(length as i64).to_vec())
    }
}

/// The bytes of a replay.
pub fn read_replay(path: &str) -> Result<io::Cursor<Vec<u8>>> {
    let bytes = GodotFiles.read(Path::new(path), i32::MAX as usize).map(io::Cursor::new);
    bytes.map_err(|cause| Error::input(format_args!("cannot read {path}: {cause}")))
}

/// The system's name for a path such as `user://last.tercio`, for what Tercio writes itself.
pub fn on_disk(path: &Path) -> PathBuf {
    let settings = Engine::singleton().get_singleton("ProjectSettings");
    let global = settings.map(|mut it| it.call("globalize_path", &[godot_path(path).to_variant()]));
    global.map_or_else(|| path.to_owned(), |it| it.to_string().into())
}
