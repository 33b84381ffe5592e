//! Running a session from Bevy's frames.

use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::system::NonSendMarker;
use bevy_state::prelude::*;
use bevy_time::{Real, Time};
use tercio::net::{Event, Request};
use tercio::session::Closing;
use tercio::{Session, Simulation};

/// Runs the [`Match`] while there is one. Add it after `DefaultPlugins`, or after `MinimalPlugins` and
/// `StatesPlugin`.
pub struct TercioPlugin<S>(PhantomData<fn() -> S>);

impl<S> Default for TercioPlugin<S> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<S: Simulation<Command: Sync, Input: Sync, Event: Sync>> Plugin for TercioPlugin<S> {
    fn build(&self, app: &mut App) {
        app.init_state::<MatchPhase>()
            .add_message::<SendCommand<S>>()
            .add_message::<SetInput<S>>()
            .add_message::<NetRequest>()
            .add_message::<GameEvent<S>>()
            .add_message::<NetEvent>()
            .configure_sets(PreUpdate, (TercioSystems::Update, TercioSystems::Mirror).chain())
            .add_systems(
                PreUpdate,
                (update::<S>, follow_phase::<S>).chain().in_set(TercioSystems::Update),
            )
            .add_systems(PostUpdate, send::<S>.in_set(TercioSystems::Send));
    }
}

/// The plugins' systems, to order your own by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TercioSystems {
    /// In `PreUpdate`, runs the ticks that are due and writes their events.
    Update,
    /// After that, brings the entities up to date.
    Mirror,
    /// In `PostUpdate`, passes on the frame's commands, input and requests.
    Send,
}

/// The match that is being played. Insert one to start, and remove it to leave.
#[derive(Resource)]
pub struct Match<S: Simulation>(Mutex<Session<S>>);

impl<S: Simulation> Match<S> {
    /// Takes a session from any source.
    pub fn new(session: Session<S>) -> Self {
        Self(Mutex::new(session))
    }

    /// The session, for its state, lobby and invitation. Leave updating it to the plugin, and drop one
    /// guard before you take the next.
    pub fn session(&self) -> MutexGuard<'_, Session<S>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Leaves in the background. Dropping the match instead waits until the others have heard.
    pub fn close(self) -> Closing {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).close()
    }
}

/// Where the [`Match`] stands.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatchPhase {
    /// There is none.
    #[default]
    None,
    /// It is connecting, waiting for players, or loading.
    Lobby,
    /// It takes commands. It may be paused.
    Running,
    /// It has ended, or could not be joined. [`NetEvent`] has said why.
    Over,
}

/// Write this to give a command. One that is turned down comes back as [`Event::Denied`].
#[derive(Message)]
pub struct SendCommand<S: Simulation<Command: Sync>>(pub S::Command);

/// Write this to set what the player holds. It may be written in every frame, even in the lobby.
#[derive(Message)]
pub struct SetInput<S: Simulation<Input: Sync>>(pub S::Input);

/// Write this to chat, pause or change the lobby.
#[derive(Message)]
pub struct NetRequest(pub Request);

/// An event of the game. Each comes once, even if rollback runs its tick again.
#[derive(Message)]
pub struct GameEvent<S: Simulation<Event: Sync>>(pub S::Event);

/// An event about the match itself: its lobby, chat, players, link or end.
#[derive(Message)]
pub struct NetEvent(pub Event);

// The systems stay on the main thread, because a simulated session cannot leave the one that made it.

fn update<S: Simulation<Event: Sync>>(
    _: NonSendMarker,
    running: If<Res<Match<S>>>,
    time: Res<Time<Real>>,
    mut game_events: MessageWriter<GameEvent<S>>,
    mut net_events: MessageWriter<NetEvent>,
) {
    let mut session = running.session();
    session.update(time.delta());
    game_events.write_batch(session.events().cloned().map(GameEvent));
    net_events.write_batch(std::iter::from_fn(|| session.poll_net_event()).map(NetEvent));
}

fn follow_phase<S: Simulation>(
    _: NonSendMarker,
    running: Option<Res<Match<S>>>,
    mut net_events: MessageReader<NetEvent>,
    mut last: Local<MatchPhase>,
    mut next: ResMut<NextState<MatchPhase>>,
) {
    // A match that replaces another enters its phase anew.
    let is_new = running.as_ref().is_some_and(|it| it.is_changed());
    let starts = net_events.read().filter(|it| matches!(it.0, Event::Started)).count() > 0;
    let phase = match running.as_ref().map(|it| it.session()) {
        None => MatchPhase::None,
        Some(session) if session.is_over() => MatchPhase::Over,
        // One that was started before it was inserted has had that event already.
        Some(session) if starts || session.runner().is_some_and(|it| it.ticks() > 0) => {
            MatchPhase::Running
        }
        Some(_) if *last == MatchPhase::Running && !is_new => MatchPhase::Running,
        Some(_) => MatchPhase::Lobby,
    };
    if std::mem::replace(&mut *last, phase) != phase || is_new {
        next.set(phase);
    }
}

fn send<S: Simulation<Command: Sync, Input: Sync>>(
    _: NonSendMarker,
    running: Option<Res<Match<S>>>,
    (mut commands, mut inputs): (MessageReader<SendCommand<S>>, MessageReader<SetInput<S>>),
    mut requests: MessageReader<NetRequest>,
    mut net_events: MessageWriter<NetEvent>,
    mut unsent: Local<Option<S::Input>>,
) {
    unsent.take_if(|_| running.as_ref().is_some_and(|it| it.is_changed()));
    *unsent = inputs.read().last().map(|it| it.0.clone()).or(unsent.take());
    let Some(mut session) = running.as_ref().map(|it| it.session()) else {
        // They must not reach the next match.
        commands.clear();
        requests.clear();
        *unsent = None;
        return;
    };
    unsent.take_if(|input| session.set_input(input).is_ok());
    requests.read().for_each(|it| session.request(it.0.clone()));
    let refusals = commands.read().filter_map(|it| session.send(&it.0).err());
    net_events.write_batch(refusals.map(|it| NetEvent(Event::Denied(it.to_string()))));
}
