//! The protocol, tested from outside in virtual time.

mod commands;
mod desyncs;
mod garbling;
mod guesses;
mod hosts;
mod late_join;
mod levelling;
mod lobby;
mod matchmaking;
mod rejoining;
mod rollback;
mod routers;
mod running;
mod spectators;
mod support;
mod swarm;
mod timing;
