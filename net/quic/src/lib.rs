//! Tercio's protocol over QUIC.
