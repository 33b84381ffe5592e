//! What the client needs of a game: a computer player, and a way to show it.

use std::collections::BTreeMap;

use macroquad::prelude::{Rect, Vec2, vec2};
use tercio::math::{Fx, Pos};
use tercio::rollback::{Correction, Smoother};
use tercio::sync::{BotHand, Replicated, StateSync};
use tercio::{Runner, SeatId, Simulation, Start};

use crate::ui::Ui;

/// Something that a player does.
pub enum Move<G: Simulation> {
    Command(G::Command),
    Input(G::Input),
}

pub trait Playable: Replicated {
    type Bot: Send + 'static;
    type Stage: Stage<Self>;

    /// Each control, and what it does.
    const CONTROLS: &[(&str, &str)];

    fn bot(seat: SeatId, start: &Start) -> Self::Bot;
    fn think(bot: &mut Self::Bot, seat: SeatId, runner: &Runner<Self>) -> Vec<Move<Self>>;

    /// What a rollback has moved.
    fn shifts(correction: &Correction<'_, Self>) -> Vec<Shift>;

    /// A thin client's default choices, with the bots for a referee in this process.
    fn state_sync() -> StateSync<Self> {
        StateSync::new().with_bots(|seat, runner| {
            let mut bot = Self::bot(seat, runner.start());
            move |runner: &Runner<Self>, hand: &mut BotHand<Self>| {
                for next in Self::think(&mut bot, seat, runner) {
                    match next {
                        Move::Command(command) => hand.command(command),
                        Move::Input(input) => hand.input(input),
                    }
                }
            }
        })
    }
}

/// A number that names a thing, where it was shown, and where it should have been.
pub type Shift = (u32, Pos, Pos);

/// One frame's picture of a match, wherever it comes from.
pub struct Scene<'a, G: Simulation> {
    pub runner: &'a Runner<G>,
    /// How far the present is between the tick before and this one, from 0 to 1.
    pub share: f32,
    /// Whose view to show, or `None` for everything.
    pub eyes: Option<SeatId>,
    /// Whether the state holds only what a referee has shown.
    pub is_thin: bool,
    /// The seat that takes this player's moves.
    pub hands: Option<SeatId>,
    /// How many of this player's commands have been dropped as too old.
    pub expired: u64,
    /// The part of the window that the client's own panels leave free.
    pub room: Rect,
    pub smoother: &'a Smoother<u32, 2>,
}

impl<G: Simulation> Scene<'_, G> {
    /// Where to draw the thing that `key` names in a [`Shift`], on its way from the tick before.
    #[inline]
    pub fn place(&self, key: u32, before: Pos, now: Pos) -> Vec2 {
        self.smoother.apply(&key, to_vec(before).lerp(to_vec(now), self.share).into()).into()
    }
}

/// Draws a game and turns input into moves.
pub trait Stage<G: Simulation> {
    /// The height of its panel at the bottom of the window.
    const PANEL_HEIGHT: f32;
    /// Whether each seat sees something different.
    const HAS_FOG: bool;

    fn new(scene: &Scene<'_, G>) -> Result<Self, macroquad::Error>
    where
        Self: Sized;

    /// Acts on the keys and on clicks in the world, before the frame's time passes. Returns the
    /// moves made since its last call.
    fn control(&mut self, ui: &mut Ui, scene: &Scene<'_, G>) -> Vec<Move<G>>;

    /// Shows the events, the world and the panels, whose buttons take their clicks.
    fn draw(&mut self, ui: &mut Ui, scene: &Scene<'_, G>, events: &[G::Event]);

    /// How many units the last frame showed.
    fn units_drawn(&self) -> usize;

    /// The command that gives up, if the game has one.
    fn resignation() -> Option<G::Command>;
}

/// The bots that one peer runs, and their moves that wait to be sent.
pub struct Bots<G: Playable> {
    bots: BTreeMap<SeatId, G::Bot>,
    pub moves: Vec<(SeatId, Move<G>)>,
}

impl<G: Playable> Bots<G> {
    pub fn new() -> Self {
        Self { bots: BTreeMap::new(), moves: Vec::new() }
    }

    pub fn think(&mut self, seats: &[SeatId], runner: &Runner<G>) {
        for &seat in seats {
            let bot = self.bots.entry(seat).or_insert_with(|| G::bot(seat, runner.start()));
            self.moves.extend(G::think(bot, seat, runner).into_iter().map(|next| (seat, next)));
        }
    }
}

pub fn to_vec(pos: Pos) -> Vec2 {
    vec2(pos.x.to_f32(), pos.y.to_f32())
}

pub fn to_pos(point: Vec2) -> Pos {
    let fixed = |cells: f32| Fx::from_bits((cells.clamp(-8192.0, 8192.0) * 65_536.0) as i32);
    Pos::new(fixed(point.x), fixed(point.y))
}
