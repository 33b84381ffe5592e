//! What the window needs of a game: a way to draw it and to control it.

use macroquad::prelude::{Rect, Vec2, vec2};
use tercio::math::{Fx, Pos};
use tercio::rollback::{Correction, Smoother};
use tercio::session::Move;
use tercio::{Runner, SeatId, Simulation, Start};
use tercio_common::game::Launchable;

use crate::hud::match_history::{Highlight, Sample};
use crate::lobby::Offer;
use crate::ui::Ui;

pub trait Playable: Launchable {
    type Frontend: Frontend<Self>;

    /// Each control, and what it does.
    const CONTROLS: &[(&str, &str)];
    /// Whether each seat sees something different.
    const HAS_FOG: bool;
    /// Whether the fight begins at once. A skirmish then waits for the player's first move, and
    /// opens with the network overlay.
    const IS_ACTION_GAME: bool;

    /// What a rollback has moved.
    fn displacements(correction: &Correction<'_, Self>) -> Vec<Displacement>;

    /// What the lobby shows of a match, and lets its players choose.
    fn offer(setup: &Self::Setup) -> Offer;

    /// Each seat's figures, for the graphs.
    fn measures(runner: &Runner<Self>) -> Sample {
        statistics(runner)
    }

    /// What a timeline marks an event as, if it marks it.
    fn highlight(_: &Self::Event, _: &Runner<Self>) -> Option<Highlight> {
        None
    }

    /// The command that gives up, if the game has one.
    fn resignation() -> Option<Self::Command>;
}

/// The figures that each seat's result would have now.
pub fn statistics(runner: &Runner<impl Simulation>) -> Sample {
    runner.outcome().seats().iter().map(|seat| seat.statistics().clone()).collect()
}

/// A thing's key, where it was drawn, and where it should have been.
pub type Displacement = (u32, Pos, Pos);

/// What one frame shows of a match.
pub struct Scene<'a, G: Simulation> {
    pub runner: &'a Runner<G>,
    /// The seats as they began, but with the names of any who have taken over from bots.
    pub start: &'a Start,
    /// How far the present is between the tick before and this one, from 0 to 1.
    pub tick_progress: f32,
    /// Whose view to show, or `None` for everything.
    pub viewer: Option<SeatId>,
    /// Whether the state holds only what a referee has shown.
    pub is_thin: bool,
    /// The seat that takes this player's moves, if one does now.
    pub own_seat: Option<SeatId>,
    /// How many of this player's commands have been dropped as too old.
    pub commands_expired: u64,
    /// By seat, the commands of the last minute. Only those who watch are given them.
    pub command_rates: &'a [usize],
    /// The part of the window that the panels leave free.
    pub viewport: Rect,
    pub smoother: &'a Smoother<u32, 2>,
}

impl<G: Simulation> Scene<'_, G> {
    /// Where to draw the thing that `key` names in a [`Displacement`], on its way from the tick before.
    #[inline]
    pub fn place(&self, key: u32, before: Pos, now: Pos) -> Vec2 {
        let between = to_vec(before).lerp(to_vec(now), self.tick_progress);
        self.smoother.apply(&key, between.into()).into()
    }
}

/// Draws a game and turns input into moves.
pub trait Frontend<G: Simulation>: Sized {
    /// The height of its panel at the bottom of the window.
    const PANEL_HEIGHT: f32;

    fn new(ui: &mut Ui, scene: &Scene<'_, G>) -> Result<Self, macroquad::Error>;

    /// Acts on the keys and on clicks in the world, before the frame's time passes. Returns the
    /// moves made since its last call.
    fn control(&mut self, ui: &mut Ui, scene: &Scene<'_, G>) -> Vec<Move<G>>;

    /// Draws the events, the world and the panels, and handles clicks on the panels' buttons.
    fn draw(&mut self, ui: &mut Ui, scene: &Scene<'_, G>, events: &[G::Event]);

    /// How many units the last frame showed.
    fn units_drawn(&self) -> usize;
}

pub fn to_vec(pos: Pos) -> Vec2 {
    vec2(pos.x.to_f32(), pos.y.to_f32())
}

pub fn to_pos(point: Vec2) -> Pos {
    let fixed = |cells: f32| Fx::from_bits((cells.clamp(-8192.0, 8192.0) * 65_536.0) as i32);
    Pos::new(fixed(point.x), fixed(point.y))
}
