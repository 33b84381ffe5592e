//! Gets a snapshot whose checksum is agreed, and passes it to those who join late or need repair.
//!
//! It comes from the referee, or else from a player in good standing. While too few players report
//! for a new state to be agreed, a joiner gets a player's latest agreed one. It runs the turns since
//! then itself, and so becomes a second witness of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::detector::DesyncDetector;
use super::tally::Standing;
use crate::channel::{Download, Upload};
use crate::driver::ConnId;
use crate::host::clients::{ClientConn, Clients};
use crate::host::decision::Decision;
use crate::host::facts::Facts;
use crate::host::referee::RefereeSlot;
use crate::log::LogState;
use crate::time::{Micros, SECOND, Time};
use crate::wire::{Checksum, ClientHeader, Message, checksum_of};

/// A log of up to this many turns is quicker to play than a snapshot is to fetch.
const SHORT_LOG: u64 = 100;
/// How long a player who is asked for a snapshot may take to offer it.
const OFFER_TIMEOUT: Micros = 3 * SECOND;
/// How long a snapshot may wait for its checksum to be agreed, and a repair for any snapshot.
const AGREEMENT_TIMEOUT: Micros = 10 * SECOND;

#[derive(Default)]
pub(in crate::host) struct SnapshotTransfer {
    needs: BTreeMap<ConnId, Need>,
    fetch: Option<Fetch>,
    /// Those who were asked in vain for the present needs.
    tried: BTreeSet<ConnId>,
    agreed: Option<Agreed>,
    uploads: BTreeMap<ConnId, Upload>,
}

/// A client's wait for a snapshot.
#[derive(Clone, Copy)]
struct Need {
    /// The fewest turns that the snapshot may be after, or `None` if any agreed one will do.
    turns: Option<u64>,
    since: Time,
    is_for_joining: bool,
}

/// A snapshot that a player has been asked for.
struct Fetch {
    conn: ConnId,
    /// The state of the log, from no later than the snapshot.
    from: LogState,
    heard: Time,
    offer: Option<(u64, Checksum, Download)>,
}

struct Agreed {
    state: LogState,
    checksum: Checksum,
    bytes: Arc<[u8]>,
}

/// Where a snapshot can come from.
pub(in crate::host) struct Sources<'a> {
    pub facts: &'a Facts,
    pub clients: &'a Clients,
    pub detector: &'a DesyncDetector,
    pub referee: &'a mut RefereeSlot,
}

impl Sources<'_> {
    /// The players whose states are in no doubt, and who are within reach.
    fn witnesses(&self) -> impl Iterator<Item = &ClientConn> {
        self.clients.players().filter(|client| {
            client.says(ClientHeader::LOADED)
                && client.link.is_sound(self.facts.now, SECOND)
                && self
                    .detector
                    .reporter(client.conn())
                    .is_some_and(|it| it.standing == Standing::Sound)
        })
    }

    /// Whether the checksum of a new snapshot could be agreed.
    fn can_agree(&self) -> bool {
        let (count, voters) = (self.witnesses().count(), self.facts.roster().voters().count());
        let sole_witness = self.detector.sole_witness(self.facts);
        self.referee.is_filled()
            || self.witnesses().any(|client| client.seat == sole_witness)
            || (count >= 2 && 2 * count > voters)
    }

    fn snapshot_from_referee(&mut self) -> Option<Agreed> {
        let (state, limit) = (&self.facts.log.settled, self.facts.limits.snapshot_bytes as usize);
        let (bytes, hash) =
            self.referee.snapshot(state.turns()).filter(|it| it.0.len() <= limit)?;
        Some(Agreed { state: state.clone(), checksum: checksum_of(hash), bytes: bytes.into() })
    }
}

impl SnapshotTransfer {
    /// Has a client that has played nothing wait for a snapshot, if that is its quickest way in.
    /// Returns whether it is.
    pub fn want_for_joining(&mut self, joiner: &ClientConn, sources: &Sources<'_>) -> bool {
        let Sources { facts, clients, referee, .. } = sources;
        let has_state = |other: &ClientConn| {
            other.conn() != joiner.conn()
                && (other.says(ClientHeader::LOADED)
                    || other.log_status().is_some_and(|status| !status.stateless))
        };
        let is_wanted = facts.settings().snapshots
            && joiner.delay_ms == 0
            && facts.log.settled.turns() > SHORT_LOG
            && facts.verdict.is_none()
            && (referee.is_filled() || clients.players().any(has_state));
        if is_wanted {
            let turns = sources.can_agree().then(|| facts.log.settled.turns() - SHORT_LOG);
            self.needs
                .insert(joiner.conn(), Need { turns, since: facts.now, is_for_joining: true });
        }
        is_wanted
    }

    /// Has a client that went wrong at a turn wait for a later snapshot, or tells it that there
    /// will be none.
    pub fn want_for_repair(
        &mut self,
        conn: ConnId,
        turn: u64,
        sources: &Sources<'_>,
    ) -> Option<Decision> {
        if !sources.facts.settings().snapshots || !sources.can_agree() {
            return Some(Decision::send(conn, Message::NoSnapshot));
        }
        let need = Need { turns: Some(turn + 1), since: sources.facts.now, is_for_joining: false };
        self.needs.insert(conn, need);
        None
    }

    /// Whether a client waits for the snapshot that it starts from, and so needs no turns yet.
    pub fn is_joining(&self, conn: ConnId) -> bool {
        self.needs.get(&conn).is_some_and(|need| need.is_for_joining)
    }

    pub fn forget(&mut self, conn: ConnId) {
        self.needs.remove(&conn);
        self.uploads.remove(&conn);
    }

    pub fn start_epoch(&mut self) {
        *self = Self { agreed: self.agreed.take(), ..Self::default() };
    }

    /// The size of the snapshots that it holds or awaits.
    pub fn memory_bytes(&self) -> usize {
        let held = self.uploads.values().map(Upload::bytes);
        let held = held.chain(self.agreed.iter().map(|agreed| &*agreed.bytes));
        let distinct: BTreeSet<_> = held.map(|bytes| (bytes.as_ptr(), bytes.len())).collect();
        let offer = self.fetch.as_ref().and_then(|fetch| fetch.offer.as_ref());
        distinct.iter().map(|(_, length)| length).sum::<usize>()
            + offer.map_or(0, |(.., download)| download.received_bytes())
    }

    /// Serves each need that it can, and fetches a snapshot for the others.
    pub fn review(&mut self, sources: &mut Sources<'_>) -> Vec<Decision> {
        let (facts, mut decisions) = (sources.facts, Vec::new());
        self.review_fetch(facts, sources.clients);
        if self.needs.is_empty() {
            self.tried.clear();
            self.agreed.take_if(|old| old.state.turns() + SHORT_LOG < facts.log.turns());
        }
        self.settle_for_less(sources);
        for (conn, need) in self.needs.clone() {
            let fits = |agreed: &Agreed| Some(agreed.state.turns()) >= need.turns;
            if !self.agreed.as_ref().is_some_and(fits) {
                self.agreed = sources.snapshot_from_referee().or(self.agreed.take());
            }
            let patience = if need.is_for_joining { SECOND } else { AGREEMENT_TIMEOUT };
            let is_hopeless = !self.tried.is_empty() || facts.verdict.is_some();
            if self.agreed.as_ref().is_some_and(fits) {
                decisions.extend(self.begin_upload(conn, sources).into_iter().flatten());
            } else if !need.is_for_joining && sources.detector.is_deadlocked(facts) {
                // A new snapshot would wait for this client's vote, so it runs from its checkpoint.
                self.needs.remove(&conn);
                decisions.push(Decision::send(conn, Message::NoSnapshot));
            } else if self.fetch.is_some() {
                continue;
            } else if let Some(request) = self.ask_a_player(need, sources) {
                decisions.push(request);
            } else if is_hopeless || facts.now - need.since > patience {
                self.needs.remove(&conn);
                decisions.push(Decision::send(conn, Message::NoSnapshot));
            }
        }
        decisions
    }

    /// Once too few players report for a new snapshot to be agreed, joiners take an older one.
    fn settle_for_less(&mut self, sources: &Sources<'_>) {
        for need in self.needs.values_mut() {
            if need.is_for_joining && need.turns.is_some() && !sources.can_agree() {
                (need.turns, need.since, self.fetch) = (None, sources.facts.now, None);
                self.tried.clear();
            }
        }
    }

    fn ask_a_player(&mut self, need: Need, sources: &Sources<'_>) -> Option<Decision> {
        let facts = sources.facts;
        let merit = |it: &&ClientConn| {
            (it.says(ClientHeader::CURRENT), it.seat == facts.own_seat(), it.header.played())
        };
        let untried = sources.witnesses().filter(|client| !self.tried.contains(&client.conn()));
        let conn = untried.max_by_key(merit)?.conn();
        let from = match need.turns {
            Some(_) => facts.log.settled.clone(),
            None => LogState::new(&facts.config),
        };
        let request = Message::SnapshotRequest(need.turns.map(|_| from.turns()));
        self.fetch = Some(Fetch { conn, from, heard: facts.now, offer: None });
        Some(Decision::send(conn, request))
    }

    pub fn take_offer(&mut self, conn: ConnId, offer: (u64, Checksum, u64), facts: &Facts) {
        let (turns, checksum, size) = offer;
        let fetch = self.fetch.as_mut().filter(|fetch| {
            fetch.conn == conn
                && fetch.offer.is_none()
                && turns >= fetch.from.turns().max(1)
                && size <= u64::from(facts.limits.snapshot_bytes)
        });
        let Some(fetch) = fetch else { return self.take_refusal(conn) };
        (fetch.offer, fetch.heard) = (Some((turns, checksum, Download::new(size))), facts.now);
    }

    pub fn take_refusal(&mut self, conn: ConnId) {
        self.tried.extend(self.fetch.take_if(|fetch| fetch.conn == conn).map(|_| conn));
    }

    pub fn take_chunk(&mut self, conn: ConnId, chunk: &[u8], facts: &Facts) -> Vec<Decision> {
        match self.fetch.as_mut().filter(|fetch| fetch.conn == conn && !chunk.is_empty()) {
            Some(Fetch { offer: Some((.., download)), heard, .. }) if !download.is_done() => {
                *heard = facts.now;
                vec![Decision::send(conn, download.add(chunk))]
            }
            _ => Vec::new(),
        }
    }

    /// Accepts a fetched snapshot once its checksum is agreed, or gives up on its player.
    fn review_fetch(&mut self, facts: &Facts, clients: &Clients) {
        let Some(Fetch { conn, from, heard, offer }) = self.fetch.take() else { return };
        let is_complete = offer.as_ref().is_some_and(|(.., download)| download.is_done());
        let patience = if offer.is_some() { AGREEMENT_TIMEOUT } else { OFFER_TIMEOUT };
        match offer {
            Some((turns, checksum, download)) if is_complete && turns <= facts.checked => {
                if facts.log.checksum(turns - 1) == Some(checksum) {
                    let state = facts.log.replay(from, turns);
                    self.agreed = Some(Agreed { state, checksum, bytes: download.finish() });
                } else {
                    self.tried.insert(conn);
                }
            }
            offer
                if facts.now - heard < patience && (is_complete || clients.get(conn).is_some()) =>
            {
                self.fetch = Some(Fetch { conn, from, heard, offer });
            }
            _ => drop(self.tried.insert(conn)),
        }
    }

    fn begin_upload(&mut self, conn: ConnId, sources: &Sources<'_>) -> Option<Vec<Decision>> {
        let released = sources.facts.released_to(sources.clients.get(conn)?);
        let Agreed { state, checksum, bytes } =
            self.agreed.as_ref().filter(|agreed| agreed.state.turns() <= released)?;
        let mut decisions = Vec::new();
        if self.needs.remove(&conn)?.is_for_joining {
            decisions.push(Decision::SkipTo(conn, state.turns()));
        }
        let (state, checksum, size) = (Box::new(state.clone()), *checksum, bytes.len() as u64);
        decisions.push(Decision::send(conn, Message::Snapshot { state, checksum, size }));
        self.uploads.insert(conn, Upload::new(bytes.clone()));
        decisions.extend(self.continue_upload(conn, 0));
        Some(decisions)
    }

    pub fn continue_upload(&mut self, conn: ConnId, received: u64) -> Vec<Decision> {
        let Some(upload) = self.uploads.get_mut(&conn) else { return Vec::new() };
        let chunks = upload.chunks(received).map(|chunk| Decision::send(conn, chunk)).collect();
        self.uploads.retain(|_, upload| !upload.is_done());
        chunks
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::fixture::{clients, facts, seal};

    /// The last thing that is sent when player 2 needs repair, and player 1 offers this checksum.
    fn repair_with(offered: Checksum) -> (ConnId, Message) {
        let (mut facts, mut clients) = (facts(3, |_| {}), clients(3));
        let (mut detector, mut referee) = (DesyncDetector::default(), RefereeSlot::default());
        seal(&mut facts, 5);
        facts.log.settle(5);
        facts.log.set_checksum(4, Some([1; 8]));
        facts.checked = 5;
        for client in clients.iter_mut().take(2) {
            client.header.flags = client.header.flags.with(ClientHeader::LOADED, true);
            detector.follow(client.conn(), &client.header);
        }
        let mut sources = Sources {
            facts: &facts,
            clients: &clients,
            detector: &detector,
            referee: &mut referee,
        };
        let mut transfer = SnapshotTransfer::default();
        assert!(transfer.want_for_repair(ConnId(2), 3, &sources).is_none());
        transfer.review(&mut sources);
        transfer.take_offer(ConnId(1), (5, offered, 3), &facts);
        transfer.take_chunk(ConnId(1), b"abc", &facts);
        let Some(Decision::Send(to, message)) = transfer.review(&mut sources).pop() else {
            panic!()
        };
        (to[0], message)
    }

    #[test]
    fn a_snapshot_is_passed_on_only_with_the_agreed_checksum() {
        assert!(matches!(repair_with([1; 8]), (ConnId(2), Message::Chunk(it)) if it == b"abc"));
        assert!(matches!(repair_with([2; 8]), (ConnId(0), Message::SnapshotRequest(Some(5)))));
    }
}
