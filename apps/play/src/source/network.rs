//! A match over QUIC.

use std::io;
use std::path::Path;
use std::time::Duration;

use tercio::Runner;
use tercio::net::{Client, Request, SubmitError};

use super::{Source, Status, Update};
use crate::game::{Bots, Move, Playable};

pub struct Network<G: Playable> {
    client: Client<G>,
    bots: Bots<G>,
}

impl<G: Playable> Network<G> {
    pub fn new(mut client: Client<G>) -> Self {
        client.enable_state_sync(G::state_sync());
        Self { client, bots: Bots::new() }
    }
}

impl<G: Playable> Source<G> for Network<G> {
    fn advance(&mut self, _: Duration) -> Update<G> {
        let seats = self.client.peer().bots();
        self.client.update_with(|runner| self.bots.think(&seats, runner));
        for (seat, next) in self.bots.moves.drain(..) {
            // A bot whose move is turned down just thinks again.
            let _ = match next {
                Move::Command(command) => self.client.send_for(seat, &command).map(drop),
                Move::Input(input) => self.client.set_input_for(seat, &input),
            };
        }
        let shifts = self.client.correction().iter().flat_map(G::shifts).collect();
        let events = self.client.drain_events().collect();
        let peer = self.client.peer_mut();
        let status = Status {
            seat: peer.seat(),
            share: peer.tick_progress(),
            is_paused: peer.is_paused(),
            lobby: peer.lobby(),
            settings: peer.settings(),
            report: peer.report(),
            delay_ticks: peer.delay_ticks(),
            ending: peer.ending(),
            recording_trouble: peer.recording_trouble(),
        };
        let news = std::iter::from_fn(|| peer.poll_event()).collect();
        Update { events, news, shifts, latency: peer.take_latency(), status }
    }

    fn runner(&self) -> Option<&Runner<G>> {
        self.client.runner()
    }

    fn give(&mut self, next: Move<G>) -> Result<(), SubmitError> {
        match next {
            Move::Command(command) => self.client.send(&command).map(drop),
            Move::Input(input) => self.client.set_input(&input),
        }
    }

    fn request(&mut self, request: Request) {
        self.client.peer_mut().request(request);
    }

    fn close(&mut self) -> io::Result<()> {
        self.client.peer_mut().close()
    }

    fn replay_path(&self) -> Option<&Path> {
        self.client.peer().replay_path()
    }
}
