//! The thin client: it turns a referee's packets into the replica that a game draws.

mod decoder;
mod gap;
mod prediction;
mod reorder;
mod scene;
mod timeline;
mod track;

use tercio_core::{Replicated, Runner, SeatId};
use tercio_proto::{Peer, Referee, ReplicaClient, ThinClock, ThinFrame, ThinInput, Time};

pub(crate) use self::scene::Scene;
use crate::options::StateSync;

pub(crate) struct ThinClient<S: Replicated> {
    sync: StateSync<S>,
    has_offered_referee: bool,
    scene: Option<Scene<S>>,
    /// What the last exchange brought.
    now: Time,
    seat: Option<SeatId>,
    clock: Option<ThinClock>,
    input: Vec<ThinInput>,
    /// What the peer is yet to be told.
    readiness: Option<Result<u32, String>>,
    frame: ThinFrame,
}

impl<S: Replicated> ThinClient<S> {
    pub fn new(sync: StateSync<S>) -> Self {
        Self {
            sync,
            has_offered_referee: false,
            scene: None,
            now: Time::default(),
            seat: None,
            clock: None,
            input: Vec::new(),
            readiness: None,
            frame: ThinFrame::default(),
        }
    }
}

impl<S: Replicated> ReplicaClient<S> for ThinClient<S> {
    fn referee(&self) -> Box<dyn Referee> {
        self.sync.referee()
    }

    fn exchange(&mut self, peer: &mut Peer, now: Time) {
        if !std::mem::replace(&mut self.has_offered_referee, true) {
            peer.set_referee(|| self.sync.referee());
        }
        self.input.extend(std::iter::from_fn(|| peer.poll_thin(now)));
        (self.now, self.seat, self.clock) = (now, peer.seat(), peer.thin_clock(now));
    }

    fn draw(&mut self, replica: &mut Option<Runner<S>>, events: &mut Vec<S::Event>) -> u32 {
        for input in self.input.drain(..) {
            match (input, &mut self.scene) {
                (ThinInput::Start(config), _) => {
                    let scene = Scene::new(&config, self.seat, self.sync.options);
                    let rate = scene.as_ref().map(Scene::send_rate).map_err(ToString::to_string);
                    (self.readiness, self.scene) = (Some(rate), scene.ok());
                }
                (input, Some(scene)) => scene.take(input),
                (_, None) => {}
            }
        }
        let Some(scene) = &mut self.scene else { return 0 };
        let before = replica.as_ref().map(Runner::ticks);
        self.frame = scene.draw(self.now, self.clock.as_ref(), replica, events);
        let after = replica.as_ref().map(Runner::ticks);
        let ticks = after.zip(before).map_or(0, |(after, before)| after.saturating_sub(before));
        u32::try_from(ticks).unwrap_or(u32::MAX)
    }

    fn end_frame(&mut self, peer: &mut Peer, now: Time) {
        self.readiness.take().into_iter().for_each(|readiness| peer.thin_ready(now, readiness));
        peer.thin_frame(now, std::mem::take(&mut self.frame));
    }
}

impl<S: Replicated> From<StateSync<S>> for Box<dyn ReplicaClient<S>> {
    fn from(sync: StateSync<S>) -> Self {
        Box::new(ThinClient::new(sync))
    }
}
