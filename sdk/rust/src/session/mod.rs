//! One running match, whatever its source.
//!
//! A [`Session`] is online, local, simulated or a replay, and one frame loop serves them all:
//! [`update`](Session::update) it, draw its [`state`](Session::state), play its
//! [`events`](Session::events), and [`send`](Session::send) what the player orders.
//!
//! | Source | Made by | Feature |
//! |---|---|---|
//! | Online | `Builder::host`, `Builder::join` | `quic`, or in a browser `web` |
//! | Local, with no network | [`Builder::local`], [`Builder::resume`] | |
//! | Simulated, over links in the lab | `Builder::simulated` | `lab` |
//! | A replay | [`Session::replay`] | |

mod bots;
mod builder;
mod closing;
#[cfg(feature = "rts")]
pub(crate) mod columns;
mod local;
#[cfg(any(feature = "lab", online))]
mod networked;
#[cfg(online)]
mod online;
mod pace;
mod replay;
#[cfg(feature = "lab")]
mod simulated;
mod source;

use std::any::Any;
use std::io::{self, Read};
use std::time::Duration;

pub use self::bots::{Bot, Bots, Move};
pub use self::builder::Builder;
pub use self::closing::{Closed, Closing};
use self::local::Local;
use self::replay::Replay;
pub use self::source::Status;
use self::source::{Events, Source};
use crate::net::{Event, Request, SubmitError};
use crate::replay::{Playback, ReadError};
use crate::rollback::{Correction, MarkedEvent};
use crate::{Header, Runner, SeatId, Simulation, StateHash, Turn};

/// A running match of any game. The [module](self) lists its sources.
///
/// No method waits unless it says so. Dropping a session waits until the others have heard and the
/// replay is written; [`close`](Self::close) does that in the background.
///
/// ```
/// # #[cfg(feature = "rts")] {
/// use std::time::Duration;
///
/// use tercio::rts::{Command, Map, Rts, Rules, Setup, StandardBot, TICK_RATE};
/// use tercio::{Header, Occupant, Seat, Session, Start};
///
/// let seats = [Seat::new("Ana", 0), Seat::new("Bot", 1).with_occupant(Occupant::Bot)];
/// let setup = Setup::new(Map::generate(2, 7), Rules::built_in());
/// let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_seats(seats));
/// let mut session = Session::<Rts>::builder()
///     .with_bots(|_, start| StandardBot::new(start.seed()))
///     .local(&header)?;
///
/// session.send(&Command::Resign)?;
/// while !session.is_over() {
///     session.update(Duration::from_millis(16));
///     // Draw session.state() here, and play session.events().
/// }
/// assert_eq!(session.runner().unwrap().outcome().winner(), Some(1));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session<S: Simulation> {
    source: Box<dyn Source<S>>,
    events: Events<S>,
}

impl<S: Simulation> Session<S> {
    /// Begins to describe a session that is played.
    pub fn builder() -> Builder<S> {
        Builder::default()
    }

    /// Opens a replay at its start. One that is cut or damaged plays as far as it is sound.
    ///
    /// # Errors
    /// As [`Playback::open`].
    pub fn replay(file: impl Read) -> Result<Self, ReadError> {
        Playback::open_lazily(file).map(Replay::new).map(Self::new)
    }

    fn new(source: impl Source<S>) -> Self {
        Self { source: Box::new(source), events: Vec::new() }
    }

    /// Runs the ticks that are due and lets the bots act. Returns how many ticks ran.
    ///
    /// `elapsed` is the time since the last frame, of which a quarter of a second counts at most:
    /// on a machine that cannot keep up, the game slows down. An online match ignores it and follows
    /// the host's clock.
    pub fn update(&mut self, elapsed: Duration) -> u32 {
        self.events.clear();
        self.source.update(elapsed.min(pace::LONGEST_FRAME), &mut self.events)
    }

    /// In place of [`update`](Self::update), runs a local match or a replay to the end of a turn,
    /// even if it is paused. Returns that turn, or `None` at the end and for any other source.
    pub fn step(&mut self) -> Option<Turn> {
        self.events.clear();
        self.source.step(&mut self.events)
    }

    /// The state to draw, once the match has loaded. Under rollback it is predicted, and under state
    /// sync it holds only what this player sees.
    pub fn state(&self) -> Option<&S> {
        self.runner().map(Runner::state)
    }

    /// That state with its setup, seats and place in the log.
    pub fn runner(&self) -> Option<&Runner<S>> {
        self.source.runner()
    }

    /// The state without what rollback has predicted.
    pub fn confirmed(&self) -> Option<&Runner<S>> {
        self.source.confirmed()
    }

    /// What the last update corrected, if it rolled back.
    pub fn correction(&self) -> Option<Correction<'_, S>> {
        self.source.correction()
    }

    /// Where to draw things between their places a tick ago and now, from 0 to 1.
    pub fn tick_progress(&self) -> f32 {
        if self.is_over() { 1.0 } else { self.source.tick_progress() }
    }

    /// The game's events of the last update or step. Each comes once, even if its tick runs again.
    pub fn events(&self) -> impl Iterator<Item = &S::Event> {
        self.events.iter().filter(|marked| marked.is_new()).map(MarkedEvent::event)
    }

    /// The same with their ticks, and also each predicted event that is now confirmed or cancelled.
    pub fn marked_events(&self) -> &[MarkedEvent<S::Event>] {
        &self.events
    }

    /// The next event about the match itself: its lobby, chat, players, link or end.
    pub fn poll_net_event(&mut self) -> Option<Event> {
        self.source.poll_net_event()
    }

    /// Gives a command for this player's seat. It runs exactly once.
    ///
    /// # Errors
    /// When this player cannot give one now, the command is too large, or it would not decode.
    pub fn send(&mut self, command: &S::Command) -> Result<(), SubmitError> {
        self.submit(None, &Move::Command(command.clone()))
    }

    /// Sets what this player holds. Setting it to what it is costs nothing.
    ///
    /// # Errors
    /// As [`send`](Self::send).
    pub fn set_input(&mut self, input: &S::Input) -> Result<(), SubmitError> {
        self.submit(None, &Move::Input(input.clone()))
    }

    /// Gives a command or an input for a seat, or with `None` for this player's. A local match takes
    /// any seat. Any other takes the bots' seats that this peer runs.
    ///
    /// # Errors
    /// As [`send`](Self::send), or when this session does not control the seat.
    pub fn submit(&mut self, seat: Option<SeatId>, next: &Move<S>) -> Result<(), SubmitError> {
        self.source.submit(seat, next)
    }

    /// Asks to pause, change the speed, chat or change the lobby. A request that is refused, or that
    /// this source has no use for, comes back as [`Event::Denied`].
    pub fn request(&mut self, request: Request) {
        self.source.request(request);
    }

    /// This player's seat; in a local match, the first player's. A spectator and a replay have none.
    pub fn seat(&self) -> Option<SeatId> {
        self.source.seat()
    }

    /// The match's game, setup and seats, once they are known.
    pub fn header(&self) -> Option<Header> {
        self.source.header()
    }

    /// A turn of the log so far, to save the match or to study it. A player who has rejoined gets the
    /// earlier turns in time, and a thin client only once the match has ended.
    pub fn turn(&self, number: u64) -> Option<Turn> {
        self.source.turn(number)
    }

    /// The lobby, the figures and the ending, as they stand.
    pub fn status(&self) -> Status {
        self.source.status()
    }

    /// Whether the match has ended for this player, or the replay is at its end.
    pub fn is_over(&self) -> bool {
        self.source.is_over()
    }

    /// The hash of the confirmed state. Under state sync only the referee has that state, so there
    /// is none until the match has ended.
    pub fn hash(&mut self) -> Option<StateHash> {
        self.source.hash()
    }

    /// A copy of a local match that goes on by itself, and is not recorded. Its bots start afresh,
    /// unless they are [cloneable](Builder::with_cloneable_bots). Any other source gives `None`.
    pub fn fork(&self) -> Option<Self> {
        self.source_as::<Local<S>>().map(Local::fork).map(Self::new)
    }

    /// The file's turns, footer and fault, if this is a replay.
    pub fn playback(&self) -> Option<&Playback<S>> {
        self.source_as::<Replay<S>>().map(Replay::playback)
    }

    /// The same, to [seek](Playback::seek), or to [spread a seek](Playback::step_towards) over frames.
    pub fn playback_mut(&mut self) -> Option<&mut Playback<S>> {
        self.playback()?;
        self.events.clear();
        self.source_as_mut::<Replay<S>>().map(Replay::playback_mut)
    }

    /// The client of an online match, for its peer's address and fingerprint and for desync reports.
    #[cfg(online)]
    pub fn client(&self) -> Option<&crate::net::Client<S>> {
        self.source_as::<online::Online<S>>().map(|online| &online.client)
    }

    /// The same, to quit or to inject a desync. Leave updating it to the session.
    #[cfg(online)]
    pub fn client_mut(&mut self) -> Option<&mut crate::net::Client<S>> {
        self.source_as_mut::<online::Online<S>>().map(|online| &mut online.client)
    }

    /// In a simulated match, loses all of this player's packets for a while.
    #[cfg(feature = "lab")]
    pub fn cut_link(&mut self, time: Duration) {
        if let Some(simulated) = self.source_as_mut::<simulated::Simulated<S>>() {
            simulated.cut_link(time);
        }
    }

    /// If a local match has ended, waits until its replay is written. The session stays readable.
    ///
    /// # Errors
    /// When the replay lacks part of the match.
    pub fn wait_for_replay(&mut self) -> io::Result<()> {
        self.source_as_mut::<Local<S>>().map_or(Ok(()), Local::wait_for_replay)
    }

    /// Leaves the match if it goes on. A thread tells the others and completes the replay, so the
    /// frame loop can go on.
    pub fn close(self) -> Closing {
        self.source.close()
    }

    fn source_as<T: Any>(&self) -> Option<&T> {
        (&*self.source as &dyn Any).downcast_ref()
    }

    fn source_as_mut<T: Any>(&mut self) -> Option<&mut T> {
        (&mut *self.source as &mut dyn Any).downcast_mut()
    }
}
