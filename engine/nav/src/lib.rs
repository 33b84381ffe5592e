//! Grids, paths and crowd movement for Tercio.
