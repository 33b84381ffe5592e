//! Tercio's protocol in a browser, over WebTransport or WebSocket. It is empty on any target but wasm32.
//!
//! This crate is internal: depend on `tercio`. Its other half is `tercio.js`, which only moves bytes.

#![cfg(target_arch = "wasm32")]

mod connection;
mod identity;
mod js;
mod match_list;
mod page_peer;
pub mod storage;
mod transport;

pub use identity::{Identity, Trust};
pub use js::{random_bytes, relay, slot, unix_seconds};
pub use match_list::MatchList;
pub use page_peer::PagePeer;
