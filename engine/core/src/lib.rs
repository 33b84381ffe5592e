//! Numbers, dice, turns and the Simulation trait of Tercio.
