//! The native half of the Godot add-on. The nodes in `addons/tercio` stand on it.

mod data;
mod files;
mod fx;
mod running;
mod scripted;
mod session;
mod tick;
mod units;
mod variants;

// Godot's entry point is an unsafe trait, because the engine's own API is not memory safe.
#[allow(unsafe_code)]
mod entry {
    use godot::prelude::*;

    struct Tercio;

    #[gdextension]
    unsafe impl ExtensionLibrary for Tercio {}
}
