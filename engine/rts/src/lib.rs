//! The real-time strategy game of Tercio.
