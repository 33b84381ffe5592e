//! The thin client: it turns a referee's packets into the puppet that a game draws.

mod gap;
mod inflow;
mod prediction;
mod sorter;
mod stage;
mod timeline;
mod track;

use tercio_core::{Replicated, Runner, SeatId};
use tercio_proto::{Mirror, Peer, Referee, ThinClock, ThinFrame, ThinNews, Time};

pub(crate) use self::stage::Stage;
use crate::options::StateSync;

pub(crate) struct ThinClient<S: Replicated> {
    sync: StateSync<S>,
    has_offered_referee: bool,
    stage: Option<Stage<S>>,
    /// What the last exchange brought.
    now: Time,
    seat: Option<SeatId>,
    clock: Option<ThinClock>,
    news: Vec<ThinNews>,
    /// What the peer is yet to be told.
    readiness: Option<Result<u32, String>>,
    frame: ThinFrame,
}

impl<S: Replicated> ThinClient<S> {
    pub fn new(sync: StateSync<S>) -> Self {
        Self {
            sync,
            has_offered_referee: false,
            stage: None,
            now: Time::default(),
            seat: None,
            clock: None,
            news: Vec::new(),
            readiness: None,
            frame: ThinFrame::default(),
        }
    }
}

impl<S: Replicated> Mirror<S> for ThinClient<S> {
    fn referee(&self) -> Box<dyn Referee> {
        self.sync.referee()
    }

    fn exchange(&mut self, peer: &mut Peer, now: Time) {
        if !std::mem::replace(&mut self.has_offered_referee, true) {
            peer.set_referee(|| self.sync.referee());
        }
        self.news.extend(std::iter::from_fn(|| peer.poll_thin(now)));
        (self.now, self.seat, self.clock) = (now, peer.seat(), peer.thin_clock(now));
    }

    fn draw(&mut self, puppet: &mut Option<Runner<S>>, events: &mut Vec<S::Event>) -> u32 {
        for news in self.news.drain(..) {
            match (news, &mut self.stage) {
                (ThinNews::Start(config), _) => {
                    let stage = Stage::new(&config, self.seat, self.sync.choices);
                    let rate = stage.as_ref().map(Stage::send_rate).map_err(ToString::to_string);
                    (self.readiness, self.stage) = (Some(rate), stage.ok());
                }
                (news, Some(stage)) => stage.take(news),
                (_, None) => {}
            }
        }
        let Some(stage) = &mut self.stage else { return 0 };
        let before = puppet.as_ref().map(Runner::ticks);
        self.frame = stage.draw(self.now, self.clock.as_ref(), puppet, events);
        let after = puppet.as_ref().map(Runner::ticks);
        let ticks = after.zip(before).map_or(0, |(after, before)| after.saturating_sub(before));
        u32::try_from(ticks).unwrap_or(u32::MAX)
    }

    fn conclude(&mut self, peer: &mut Peer, now: Time) {
        self.readiness.take().into_iter().for_each(|readiness| peer.thin_ready(now, readiness));
        peer.thin_frame(now, std::mem::take(&mut self.frame));
    }
}

impl<S: Replicated> From<StateSync<S>> for Box<dyn Mirror<S>> {
    fn from(sync: StateSync<S>) -> Self {
        Box::new(ThinClient::new(sync))
    }
}
