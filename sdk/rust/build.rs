//! Names the features that count on this target, so that one list of them serves a game's every build.

fn main() {
    cfg_aliases::cfg_aliases! {
        quic: { all(feature = "quic", not(target_arch = "wasm32")) },
        relay: { all(feature = "relay", not(target_arch = "wasm32")) },
        web: { all(feature = "web", target_arch = "wasm32") },
        online: { any(quic, web) },
    }
}
