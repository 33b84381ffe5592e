//! The flags, files and games that `tercio` and `tercio-play` share.
//!
//! This crate is internal: depend on `tercio`.

#![allow(missing_docs, reason = "only the two programs use it")]

pub mod custom;
pub mod escape;
pub mod failure;
pub mod files;
pub mod flags;
pub mod game;
pub mod links;
pub mod maps;
pub mod rules;
#[cfg(not(target_arch = "wasm32"))]
pub mod signals;
