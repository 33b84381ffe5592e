//! A computer player for Tercio's RTS.
