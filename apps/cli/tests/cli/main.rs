//! The `tercio` command, run as its users run it.

mod arena;
mod batch;
mod custom;
mod demo;
mod forwarder;
mod home;
mod invitations;
mod lab;
mod ladder;
mod lobby;
#[cfg(unix)]
mod manual;
mod matchmaking;
mod openapi;
mod overwriting;
mod path;
mod process;
mod relay;
#[cfg(unix)]
mod relay_disk;
#[cfg(unix)]
mod relay_keys;
mod relay_strain;
mod relay_web;
mod replay;
mod results;
mod resuming;
mod rollback;
mod routers;
mod scenarios;
#[cfg(unix)]
mod stories;
mod support;
mod survival;
mod thin;
mod usage;
mod windows;
