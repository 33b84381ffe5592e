//! Lockstep and rollback: every peer simulates, and the host weighs what they report.

mod cases;
mod detector;
mod game_over;
mod result;
mod snapshots;
mod tally;

pub(super) use self::detector::DesyncDetector;
use self::game_over::GameOver;
pub(super) use self::result::{Conclusion, Reports};
use self::snapshots::SnapshotTransfer;
pub(super) use self::snapshots::Sources;
use super::clients::Clients;
use super::decision::Decision;
use super::facts::Facts;
use super::referee::RefereeSlot;
use crate::driver::ConnId;
use crate::wire::Message;

#[derive(Default)]
pub(super) struct Vote {
    pub detector: DesyncDetector,
    pub snapshots: SnapshotTransfer,
    pub game_over: GameOver,
}

impl Vote {
    pub fn forget(&mut self, conn: ConnId) {
        self.detector.forget(conn);
        self.snapshots.forget(conn);
    }

    pub fn start_epoch(&mut self) {
        self.detector.start_epoch();
        self.snapshots.start_epoch();
    }

    /// Takes in what a client says of its simulation or of a snapshot.
    pub fn take_message(
        &mut self,
        conn: ConnId,
        message: Message,
        facts: &Facts,
        clients: &Clients,
    ) -> Vec<Decision> {
        match message {
            Message::Finding { turn, fields } => {
                return self.detector.take_finding(conn, (turn, &fields), facts, clients);
            }
            Message::FinalReport(round, hash, outcome) => {
                self.detector.take_final_report(conn, round, (hash, outcome));
            }
            Message::SnapshotOffer { turns, checksum, size } => {
                self.snapshots.take_offer(conn, (turns, checksum, size), facts);
            }
            Message::NoSnapshot => self.snapshots.take_refusal(conn),
            Message::Chunk(chunk) => return self.snapshots.take_chunk(conn, &chunk, facts),
            Message::ChunkAck(bytes) => return self.snapshots.continue_upload(conn, bytes),
            _ => {}
        }
        Vec::new()
    }

    /// Finds the peers whose checksums are not the agreed ones, and sends the snapshots that are
    /// needed.
    pub fn repair(
        &mut self,
        facts: &Facts,
        clients: &Clients,
        referee: &mut RefereeSlot,
    ) -> Vec<Decision> {
        let wrong = self.detector.find_wrong(facts, clients);
        let mut decisions = self.detector.announce_overdue(facts, clients);
        let mut sources = Sources { facts, clients, detector: &self.detector, referee };
        for (conn, turn, notice) in wrong {
            decisions.push(Decision::send(conn, notice));
            decisions.extend(self.snapshots.want_for_repair(conn, turn, &sources));
        }
        decisions.extend(self.snapshots.review(&mut sources));
        decisions
    }
}
