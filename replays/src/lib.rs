//! Tercio's replay files.
