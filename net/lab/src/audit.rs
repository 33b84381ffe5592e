//! What must hold of every match, whatever happens to it.

use std::collections::BTreeMap;
use std::time::Duration;

use tercio_core::{Entry, SeatId, Turn};
use tercio_proto::{Ending, Record, Verdict};

use crate::game::GameLoop;
use crate::lab::{Lab, turns_in};

/// No process may have more values than this in its queues.
const MAX_BACKLOG: u64 = 50_000;

/// A promise of the protocol that a match in the lab broke.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Violation(pub(crate) String);

pub(crate) fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation(otherwise())) }
}

/// What one process recorded.
struct Log<'a> {
    node: usize,
    turns: Vec<&'a Turn>,
    hashes: BTreeMap<u64, u32>,
    verdict: Option<&'a Verdict>,
}

impl<'a> Log<'a> {
    fn new(node: usize, records: &'a [Record]) -> Self {
        let mut log = Self {
            node,
            turns: turns_in(records).collect(),
            hashes: BTreeMap::new(),
            verdict: None,
        };
        for record in records {
            match record {
                Record::Hash { turn, short, .. } => drop(log.hashes.insert(*turn, *short)),
                Record::Ended(verdict) => log.verdict = Some(verdict),
                _ => {}
            }
        }
        log
    }

    /// A minority that finds its log ended already has no turn in which to say what it is.
    fn is_minority(&self, may_play_alone: bool) -> bool {
        let entries = || self.turns.iter().flat_map(|turn| turn.entries());
        let is_hosted_by_player =
            entries().any(|entry| matches!(entry, Entry::Handover { host: Some(_), .. }));
        entries().any(is_minority_handover)
            || (is_hosted_by_player
                && may_play_alone
                && self.verdict.is_some_and(|verdict| !verdict.confirmation().is_confirmed()))
    }

    fn first_difference(&self, other: &Self) -> Option<usize> {
        self.turns.iter().zip(&other.turns).position(|(own, theirs)| own != theirs)
    }

    /// Turns count from 0, and each sender's sequence numbers have no gap and no repeat.
    fn check_order(&self) -> Result<(), Violation> {
        let mut next = BTreeMap::<SeatId, u64>::new();
        for (number, turn) in (0..).zip(&self.turns) {
            ensure(turn.number() == number, || {
                format!("process {} skips turn {number}", self.node)
            })?;
            for entry in turn.entries() {
                let (sender, sequence) = match entry {
                    Entry::Command(sent) | Entry::Input { envelope: sent, .. } => {
                        (sent.sender(), sent.sequence())
                    }
                    Entry::Expired { sender, sequence } => (*sender, *sequence),
                    _ => continue,
                };
                let expected = next.insert(sender, sequence + 1).unwrap_or(sequence);
                ensure(sequence == expected, || {
                    format!(
                        "turn {number} has item {sequence} of player {sender} in place of {expected}"
                    )
                })?;
            }
        }
        Ok(())
    }

    fn check_against(&self, other: &Self, shares_hashes: bool) -> Result<(), Violation> {
        let (one, two) = (self.node, other.node);
        if let Some(turn) = self.first_difference(other) {
            return Err(Violation(format!(
                "processes {one} and {two} recorded different turns {turn}"
            )));
        }
        let differs = |(turn, hash): &(&u64, &u32)| {
            other.hashes.get(turn).is_some_and(|theirs| theirs != *hash)
        };
        match self.hashes.iter().find(differs).filter(|_| shares_hashes) {
            Some((turn, _)) => Err(Violation(format!(
                "processes {one} and {two} recorded different hashes of turn {turn}"
            ))),
            None => Ok(()),
        }
    }
}

pub(crate) fn is_minority_handover(entry: &Entry) -> bool {
    matches!(entry, Entry::Handover { majority: false, .. })
}

impl<G: GameLoop> Lab<G> {
    /// Runs until the match is over, and then does the [`audit`](Self::audit).
    ///
    /// # Errors
    /// When it is not over within `limit`, or the audit fails.
    pub fn run_to_end(&mut self, limit: Duration) -> Result<(), Violation> {
        let is_over = self.run_until(limit, Self::is_over);
        self.audit()?;
        ensure(is_over, || {
            let running = self.nodes.iter().enumerate().filter(|(_, node)| node.is_running);
            let running: Vec<_> = running.map(|(index, _)| index.to_string()).collect();
            format!("after {:.0?} these processes still run: {}", self.now(), running.join(", "))
        })
    }

    /// Checks what all processes have recorded so far. They must hold one log with one hash a
    /// turn, apart from a minority that played on alone. Each item must run once and in order, at
    /// most one result may be confirmed, and queues must have stayed bounded.
    ///
    /// # Errors
    /// Names the first of these that does not hold.
    pub fn audit(&self) -> Result<(), Violation> {
        let (nodes, may_play_alone) =
            (self.nodes.iter().enumerate(), self.config.settings().play_on_alone);
        let logs =
            nodes.flat_map(|(index, node)| node.records.iter().map(move |it| Log::new(index, it)));
        let (minorities, logs): (Vec<_>, Vec<_>) =
            logs.partition(|log| log.is_minority(may_play_alone));
        minorities.iter().chain(&logs).try_for_each(Log::check_order)?;
        // A process may have died while it was recording a minority's log.
        let is_main =
            |log: &&Log<'_>| minorities.iter().all(|other| log.first_difference(other).is_some());
        let main: Vec<_> = logs.iter().filter(is_main).collect();
        for (index, log) in main.iter().enumerate() {
            main[..index]
                .iter()
                .try_for_each(|other| log.check_against(other, self.shares_hashes))?;
        }

        let confirmed = minorities.iter().chain(&logs).filter_map(|log| log.verdict);
        let confirmed: Vec<_> =
            confirmed.filter(|verdict| verdict.confirmation().is_confirmed()).collect();
        let is_one = confirmed.windows(2).all(|two| {
            (two[0].turns(), two[0].final_hash(), two[0].outcome())
                == (two[1].turns(), two[1].final_hash(), two[1].outcome())
        });
        ensure(is_one, || "two different results were confirmed".into())?;

        self.audit_processes()
    }

    fn audit_processes(&self) -> Result<(), Violation> {
        for (index, node) in self.nodes.iter().enumerate() {
            let backlog = node.peak_backlog;
            ensure(backlog <= MAX_BACKLOG, || {
                format!("process {index} had {backlog} values in its queues")
            })?;
            let Some((peer, Ending::Finished(verdict))) =
                node.peer().and_then(|peer| Some((peer, peer.ending()?)))
            else {
                continue;
            };
            let report = peer.report();
            let confirmed = verdict.final_hash().filter(|_| verdict.confirmation().is_confirmed());
            let is_right = confirmed.is_none_or(|hash| report.final_hash == Some(hash));
            ensure(report.turns == verdict.turns() && (is_right || report.desyncs > 0), || {
                format!(
                    "process {index} ended on another state than the result's, and reported no desync"
                )
            })?;
        }
        Ok(())
    }
}
