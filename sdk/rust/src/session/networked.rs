//! Playing through the protocol, whichever transport carries it.

use std::time::Duration;

use super::builder::EnableStateSync;
use super::source::Events;
use super::{Bots, Move, Status};
use crate::net::transport::{Client, Peer, PeerAccess};
use crate::net::{SubmitError, SyncMode};
use crate::{SeatId, Simulation};

/// Runs one peer's frames, and the bots that fall to it.
pub(super) struct FrameLoop<S: Simulation> {
    bots: Bots<S>,
    /// Whether a bot plays the peer's own seat too.
    pub autopilot: bool,
    latency: Option<Duration>,
    pub tick_progress: f32,
}

impl<S: Simulation> FrameLoop<S> {
    pub fn new(
        client: &mut Client<S>,
        bots: Bots<S>,
        autopilot: bool,
        state_sync: Option<&EnableStateSync<S>>,
    ) -> Self {
        state_sync.into_iter().for_each(|enable| enable(client, &bots));
        Self { bots, autopilot, latency: None, tick_progress: 0.0 }
    }

    /// Under lockstep and rollback, the bots' seats fall to the first player who is still playing.
    /// Under state sync they fall to the referee, so the peer lists none.
    pub fn update(
        &mut self,
        client: &mut Client<S>,
        peer: &mut impl PeerAccess,
        events: &mut Events<S>,
    ) -> u32 {
        let (own_seat, bot_seats) = peer.with(|peer, _| (peer.seat(), peer.bots()));
        let mut moves = Vec::new();
        let ticks = client.update_with(peer, |client| {
            let Some(runner) = client.runner() else { return };
            for &seat in own_seat.iter().filter(|_| self.autopilot).chain(&bot_seats) {
                moves.extend(self.bots.act(seat, runner).into_iter().map(|next| (seat, next)));
            }
        });
        for (seat, next) in moves {
            // A bot whose move is turned down acts again after the next turn.
            let _ = submit(client, peer, Some(seat), &next);
        }
        events.extend(client.drain_marked_events());
        peer.with(|peer, now| {
            // A thin client's state is interpolated already.
            let is_thin = peer.settings().is_some_and(|it| it.sync == SyncMode::State);
            let permille = if is_thin { 1_000 } else { peer.tick_progress_permille(now) };
            (self.latency, self.tick_progress) = (peer.take_latency(), permille as f32 / 1_000.0);
        });
        ticks
    }

    pub fn status(&self, peer: &Peer) -> Status {
        Status {
            seat: peer.seat(),
            is_paused: peer.is_paused(),
            lobby: peer.lobby().cloned(),
            round_trips: peer.round_trips().to_vec(),
            spectators: peer.spectators().to_vec(),
            settings: peer.settings().cloned(),
            report: peer.report(),
            delay_ticks: peer.delay_ticks(),
            latency: self.latency,
            ending: peer.ending().cloned(),
            ..Status::default()
        }
    }
}

pub(super) fn submit<S: Simulation>(
    client: &mut Client<S>,
    peer: &mut impl PeerAccess,
    seat: Option<SeatId>,
    next: &Move<S>,
) -> Result<(), SubmitError> {
    let own_seat = peer.with(|peer, _| peer.seat());
    match (seat.filter(|_| seat != own_seat), next) {
        (None, Move::Command(command)) => client.send(peer, command).map(drop),
        (None, Move::Input(input)) => client.set_input(peer, input),
        (Some(bot), Move::Command(command)) => client.send_for(peer, bot, command).map(drop),
        (Some(bot), Move::Input(input)) => client.set_input_for(peer, bot, input),
    }
}
