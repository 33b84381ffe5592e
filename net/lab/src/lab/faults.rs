//! Makes faults happen.

use std::time::Duration;

use tercio_core::encode;
use tercio_proto::Record;

use super::{Lab, Planned, micros, turns_in};
use crate::fault::Fault;
use crate::game::GameLoop;
use crate::node::NodeId;
use crate::random::Random;

impl<G: GameLoop> Lab<G> {
    /// Has something happen now.
    ///
    /// # Panics
    /// If the fault names a process of another lab.
    pub fn inject(&mut self, fault: Fault) {
        let now = self.network.now;
        match fault {
            Fault::Partition(side, direction, time) => {
                self.network.block(side, None, direction, micros(time))
            }
            Fault::Cut(near, far, direction, time) => {
                self.network.block(vec![near], Some(far), direction, micros(time));
            }
            Fault::Crash(node, downtime) => self.crash(node, downtime),
            Fault::RelayCrash { downtime, lost_turns } => self.crash_relay(downtime, lost_turns),
            Fault::Freeze(node, time) => {
                let frozen_until = &mut self.network.ports[node.0].frozen_until;
                *frozen_until = (*frozen_until).max(now + micros(time));
                self.reschedule(node);
            }
            Fault::Suspend(node, time) => {
                self.nodes[node.0].spec.stop_clock(now, now + micros(time));
                self.inject(Fault::Freeze(node, time));
            }
            Fault::ClockJump(node, time) => {
                self.nodes[node.0].spec.advance_clock(micros(time));
                self.reschedule(node);
            }
            Fault::Hang(node, time) => {
                let busy_until = &mut self.nodes[node.0].busy_until;
                *busy_until = (*busy_until).max(now + micros(time));
                self.reschedule(node);
            }
            Fault::FrameInterval(node, time) => self.nodes[node.0].frame_interval = micros(time),
            Fault::TickCost(node, time) => {
                self.nodes[node.0].tick_cost = micros(time).min(3_600_000_000)
            }
            Fault::Garble(node, share) => self.nodes[node.0].garbles = share,
            Fault::Move(node) => self.network.change_address(node),
            Fault::ForgetMappings(node) => self.network.ports[node.0].mappings.forget(),
            Fault::Link(node, link) => self.network.ports[node.0].link = link,
            Fault::Remove(seat) => self.remove_player(seat),
            Fault::Quit(node) => {
                self.act(node, |peer, _, now| peer.quit(now));
            }
        }
    }

    pub(super) fn reschedule(&mut self, node: NodeId) {
        if self.nodes[node.0].is_running {
            self.drain(node);
        }
    }

    fn crash(&mut self, id: NodeId, downtime: Option<Duration>) {
        let node = &mut self.nodes[id.0];
        if node.is_running {
            node.stop();
            node.is_expected = downtime.is_some();
            self.network.kill(id);
            downtime
                .into_iter()
                .for_each(|time| self.put_off(self.now() + time, Planned::Start(id)));
        }
    }

    fn crash_relay(&mut self, downtime: Duration, lost_turns: usize) {
        self.network.crash_meeting(micros(downtime));
        let Some(relay) = self.relay().filter(|relay| self.nodes[relay.0].is_running) else {
            return;
        };
        self.crash(relay, Some(downtime));
        let lost_turns = if self.journal.is_synced { 0 } else { lost_turns };
        // A relay publishes the replay before it announces the verdict.
        let is_open =
            |journal: &&mut Vec<Record>| !matches!(journal.last(), Some(Record::Ended(_)));
        if let Some(journal) = self.nodes[relay.0].records.last_mut().filter(is_open) {
            let kept = turns_in(journal).count().saturating_sub(lost_turns) as u64;
            let is_lost =
                |record: &Record| matches!(record, Record::Turn(it) if it.number() >= kept);
            journal.truncate(journal.iter().position(is_lost).unwrap_or(journal.len()));
        }
    }
}

/// Changes one byte. Often it becomes a very large number, which leaves the rest readable.
pub(super) fn garble(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = random.within(0..=bytes.len() as u64 - 1) as usize;
    let number = match random.within(0..=3) {
        0 => u64::MAX - random.within(0..=1),
        1 => u64::MAX >> random.pick(&[1, 2, 3, 25, 32, 48]),
        2 => random.within(0..=20),
        _ => return bytes[at] ^= 1 << random.within(0..=7),
    };
    bytes.splice(at..=at, encode(&number));
}
