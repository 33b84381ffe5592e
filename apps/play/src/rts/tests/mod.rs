//! The card, the orders and what the player is told, against the real game and with no window.

mod advice;
mod card;
mod looks;
mod orders;
mod player;
mod sounds;
mod status;
mod teams;
mod tooltips;
