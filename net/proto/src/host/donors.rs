//! Fetches a snapshot from a peer in good standing, checks it against the agreed hash, and passes
//! it to those who join late or need repair.
//!
//! While too few players report for a new state to be agreed, a joiner gets the donor's anchor. It
//! runs the turns since then itself, and so becomes a second witness of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::vote::Standing;
use super::{Guest, Host};
use crate::channel::{Download, Feed, Upload};
use crate::driver::ConnId;
use crate::ledger::Ledger;
use crate::time::{Micros, SECOND, Time};
use crate::wire::{Check, Message, Up};

/// A log of up to this many turns is quicker to play than a snapshot is to fetch.
const SHORT_LOG: u64 = 100;
/// How long a donor may go without sending anything.
const DONOR_TIMEOUT: Micros = 3 * SECOND;
/// How long a snapshot may wait for its hash to be agreed, and a peer for any donor at all.
const AGREEMENT_TIMEOUT: Micros = 10 * SECOND;

/// A guest's wait for a snapshot.
#[derive(Clone, Copy)]
pub(super) struct Need {
    /// The fewest turns that the snapshot may be after, or `None` if an anchor will do.
    turns: Option<u64>,
    since: Time,
    pub to_join: bool,
}

#[derive(Default)]
pub(super) struct Donors {
    agreed: Option<Agreed>,
    order: Option<Order>,
    /// Those who were asked in vain for the present needs.
    tried: BTreeSet<ConnId>,
}

struct Agreed {
    ledger: Ledger,
    check: Check,
    bytes: Arc<[u8]>,
}

struct Order {
    donor: ConnId,
    /// A ledger from no later than the snapshot.
    from: Ledger,
    heard: Time,
    donation: Option<(u64, Check, Download)>,
}

impl Donors {
    pub fn cancel(&mut self) {
        self.order = None;
        self.tried.clear();
    }

    /// The size of the snapshots that it holds or awaits, and of older ones still in `uploads`.
    pub fn memory_bytes<'a>(&'a self, uploads: impl Iterator<Item = &'a Upload>) -> usize {
        let held = uploads.map(Upload::bytes).chain(self.agreed.iter().map(|it| &*it.bytes));
        let distinct: BTreeSet<_> = held.map(|bytes| (bytes.as_ptr(), bytes.len())).collect();
        let donation = self.order.as_ref().and_then(|order| order.donation.as_ref());
        distinct.iter().map(|(_, length)| length).sum::<usize>()
            + donation.map_or(0, |(.., download)| download.received_bytes())
    }

    fn fail(&mut self) {
        self.tried.extend(self.order.take().map(|order| order.donor));
    }
}

impl Host {
    pub(super) fn should_join_by_snapshot(&self, guest: &Guest) -> bool {
        let is_other_player =
            |other: &Guest| !other.is_audience() && other.link.conn != guest.link.conn;
        self.config.settings.snapshots
            && guest.delay_ms == 0
            // A referee takes no player's word for anything.
            && !(guest.is_referee && guest.seat.is_none())
            && self.history.settled.turns() > SHORT_LOG
            && self.verdict.is_none()
            && self.guests.values().filter(|other| is_other_player(other)).any(|other| {
                other.says(Up::LOADED) || other.position.is_some_and(|position| !position.stateless)
            })
    }

    pub(super) fn order_snapshot_to_join(&mut self, conn: ConnId) {
        let turns = self.history.settled.turns().saturating_sub(SHORT_LOG);
        self.order_snapshot(conn, self.can_agree().then_some(turns), true);
    }

    pub(super) fn order_snapshot_to_repair(&mut self, conn: ConnId, bad_turn: u64) {
        if self.config.settings.snapshots && self.can_agree() {
            self.order_snapshot(conn, Some(bad_turn + 1), false);
        } else {
            self.out.send(conn, &Message::NoSnapshot);
        }
    }

    fn witnesses(&self) -> impl Iterator<Item = &Guest> {
        self.guests.values().filter(|guest| {
            !guest.is_audience()
                && guest.says(Up::LOADED)
                && guest.reporter.standing == Standing::Sound
                && guest.link.is_sound(self.now, SECOND)
        })
    }

    /// Whether enough peers report for the hash of a new snapshot to be agreed.
    fn can_agree(&self) -> bool {
        let (count, voters) = (self.witnesses().count(), self.history.head.roster.voters().count());
        self.witnesses().any(|guest| self.is_authority(guest)) || (count >= 2 && 2 * count > voters)
    }

    fn order_snapshot(&mut self, conn: ConnId, turns: Option<u64>, to_join: bool) {
        let need = Need { turns, since: self.now, to_join };
        self.guests.entry(conn).and_modify(|guest| guest.need = Some(need));
        self.tend_donors();
    }

    pub(super) fn tend_donors(&mut self) {
        self.review_order();
        let needy = self.guests.values().filter_map(|guest| Some((guest.link.conn, guest.need?)));
        let needy: Vec<_> = needy.collect();
        let fits = |need: &Need, agreed: &Agreed| Some(agreed.ledger.turns()) >= need.turns;
        if needy.is_empty() {
            self.donors.tried.clear();
            self.donors.agreed.take_if(|old| old.ledger.turns() + SHORT_LOG < self.history.turns());
        }
        for (conn, need) in needy {
            if self.donors.agreed.as_ref().is_some_and(|agreed| fits(&need, agreed)) {
                self.begin_upload(conn);
            } else if self.donors.order.is_none() && !self.ask_a_donor(need) {
                let is_hopeless = !self.donors.tried.is_empty() || self.verdict.is_some();
                if is_hopeless
                    || self.now - need.since > if need.to_join { SECOND } else { AGREEMENT_TIMEOUT }
                {
                    self.out.send(conn, &Message::NoSnapshot);
                    self.guests.entry(conn).and_modify(|guest| guest.need = None);
                }
            }
        }
    }

    fn ask_a_donor(&mut self, need: Need) -> bool {
        let is_untried = |guest: &&Guest| !self.donors.tried.contains(&guest.link.conn);
        let merit = |guest: &&Guest| {
            (
                guest.says(Up::CURRENT),
                guest.is_referee,
                Some(guest.identity) == self.local,
                guest.up.played(),
            )
        };
        let Some(donor) = self.witnesses().filter(is_untried).max_by_key(merit) else {
            return false;
        };
        let (donor, settled) = (donor.link.conn, &self.history.settled);
        let from = need.turns.map_or_else(|| Ledger::new(&self.config), |_| settled.clone());
        self.out.send(donor, &Message::Save(need.turns.map(|_| from.turns())));
        self.donors.order = Some(Order { donor, from, heard: self.now, donation: None });
        true
    }

    fn order_from(&mut self, conn: ConnId) -> Option<&mut Order> {
        self.donors.order.as_mut().filter(|order| order.donor == conn)
    }

    pub(super) fn begin_donation(&mut self, conn: ConnId, turns: u64, check: Check, size: u64) {
        let (now, limit) = (self.now, u64::from(self.options.limits.snapshot_bytes));
        match self.order_from(conn) {
            Some(order)
                if size <= limit
                    && turns >= order.from.turns().max(1)
                    && order.donation.is_none() =>
            {
                (order.donation, order.heard) = (Some((turns, check, Download::new(size))), now);
            }
            _ => self.decline_donation(conn),
        }
    }

    pub(super) fn decline_donation(&mut self, conn: ConnId) {
        if self.order_from(conn).is_some() {
            self.donors.fail();
            self.tend_donors();
        }
    }

    pub(super) fn take_chunk(&mut self, conn: ConnId, chunk: &[u8]) {
        let now = self.now;
        let Some(order) = self.order_from(conn).filter(|_| !chunk.is_empty()) else { return };
        let Some((.., download)) = order.donation.as_mut().filter(|(.., d)| !d.is_done()) else {
            return;
        };
        let receipt = download.add(chunk);
        order.heard = now;
        self.out.send(conn, &receipt);
        self.tend_donors();
    }

    /// Accepts a finished donation once its hash is agreed, or gives up on the donor.
    fn review_order(&mut self) {
        let Some(order) = &self.donors.order else { return };
        let finished = order.donation.as_ref().filter(|(.., download)| download.is_done());
        let waited = self.now - order.heard;
        match finished {
            Some((turns, check, _)) if *turns <= self.judge.decided => {
                if self.history.check(turns - 1) != Some(*check) {
                    return self.donors.fail();
                }
            }
            Some(_) if waited < AGREEMENT_TIMEOUT => return,
            None if self.guests.contains_key(&order.donor)
                && waited
                    < if order.donation.is_some() { AGREEMENT_TIMEOUT } else { DONOR_TIMEOUT } =>
            {
                return;
            }
            _ => return self.donors.fail(),
        }
        if let Some(Order { from, donation: Some((turns, check, download)), .. }) =
            self.donors.order.take()
        {
            let ledger = self.history.replay(from, turns);
            self.donors.agreed = Some(Agreed { ledger, check, bytes: download.finish() });
        }
    }

    fn begin_upload(&mut self, conn: ConnId) {
        let Some(released) = self.guests.get(&conn).map(|guest| self.released_to(guest)) else {
            return;
        };
        let agreed = self.donors.agreed.as_ref().filter(|agreed| agreed.ledger.turns() <= released);
        let (Some(agreed), Some(guest)) = (agreed, self.guests.get_mut(&conn)) else { return };
        if guest.need.take().is_some_and(|need| need.to_join) {
            guest.turns = Feed::starting_at(agreed.ledger.turns().max(guest.turns.acked()));
            guest.backfilled = 0;
            guest.link.hurry();
        }
        let (ledger, size) = (Box::new(agreed.ledger.clone()), agreed.bytes.len() as u64);
        self.out.send(conn, &Message::Snapshot { ledger, check: agreed.check, size });
        guest.upload = Some(Upload::new(agreed.bytes.clone()));
        self.continue_upload(conn, 0);
    }

    pub(super) fn continue_upload(&mut self, conn: ConnId, received: u64) {
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        let Some(upload) = &mut guest.upload else { return };
        upload.chunks(received).for_each(|chunk| self.out.send(conn, &chunk));
        guest.upload.take_if(|upload| upload.is_done());
    }
}
