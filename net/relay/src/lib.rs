//! Tercio's relay server.
