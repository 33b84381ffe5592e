//! State sync in virtual time, with a game of dots, the arena and the RTS.

mod arena;
mod clocks;
mod custom;
mod dots;
mod drawing;
mod garbling;
mod links;
mod mechanics;
mod rates;
mod rts;
mod secrets;
mod support;
mod survival;
mod unsendable;
