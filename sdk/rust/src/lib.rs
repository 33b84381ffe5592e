//! A deterministic lockstep RTS engine.
