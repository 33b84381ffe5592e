//! Tercio's protocol in virtual time, over simulated links.
