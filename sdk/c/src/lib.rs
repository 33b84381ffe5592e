//! Tercio as a C library. `include/tercio.h` is generated from these sources, docs included, and
//! `docs/c.md` is the manual.
//!
//! # Safety
//!
//! Every function has the one contract that opens the header: a pointer is null, or valid for what
//! its type and length say. A function's body only passes its pointers to `boundary`, which alone
//! follows them.

#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function has the contract above"
)]
#![allow(non_camel_case_types, reason = "variants are spelt as in the header")]

#[cfg(panic = "abort")]
compile_error!("the C library turns panics into errors, so it needs panic = \"unwind\"");

mod boundary;
mod status;
mod version;

mod dice;
mod hash;
mod math;

mod config;
mod file;
mod outcome;
mod turn;

mod peer;
mod replay;
mod rts;

// These serve only the header, as macros.
pub use hash::TERCIO_HASH_TEXT_SIZE;
pub use math::TERCIO_FX_TEXT_SIZE;
pub use version::{TERCIO_VERSION_MAJOR, TERCIO_VERSION_MINOR};
