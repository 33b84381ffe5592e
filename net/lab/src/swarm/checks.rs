//! What the swarm checks beyond the lab's audit, knowing the game and the faults.

use std::collections::BTreeMap;
use std::time::Duration;

use tercio_core::{EndReason, Entry, LeaveReason, Pos, Replicated, Runner, Shown, Viewer, decode};
use tercio_proto::{Confirmation, Ending, Event, Failure, Peer, Record};

use super::Player;
use super::game::{Churn, Numbered, Piece};
use super::plan::{MAX_THRESHOLD, Plan};
use crate::audit::{Violation, ensure, is_minority_handover};
use crate::lab::Lab;
use crate::node::NodeId;

/// A process's commands of its last seconds may still be on their way when the match ends.
const MAX_PENDING: u64 = 60;
/// How long a referee waits for its clients to hold the last state.
const LAST_WAIT: Duration = Duration::from_secs(3);

pub(super) fn check(lab: &Lab<Player>, plan: &Plan) -> Result<(), Violation> {
    for node in lab.peers() {
        check_commands(lab, node)?;
        check_hashes(lab, plan, node)?;
        check_ending(lab, plan, node)?;
        check_predictions(lab, node)?;
        check_puppet(lab, plan, node)?;
    }
    Ok(())
}

/// Each process's commands run once and in the order given, and none is missing unless it expired.
fn check_commands(lab: &Lab<Player>, node: NodeId) -> Result<(), Violation> {
    let (mut next, mut expired) = (BTreeMap::new(), BTreeMap::new());
    for (turn, entry) in
        lab.turns(node).flat_map(|turn| turn.entries().iter().map(move |it| (turn.number(), it)))
    {
        match entry {
            Entry::Expired { sender, .. } => *expired.entry(*sender).or_insert(0) += 1,
            Entry::Command(sent) => {
                let Numbered { process, count, .. } =
                    decode(sent.bytes()).map_err(|error| Violation(error.to_string()))?;
                let due = next.insert(process, count + 1).unwrap_or(0);
                let excused = expired.remove(&sent.sender()).unwrap_or(0);
                ensure((due..=due + excused).contains(&count), || {
                    format!(
                        "turn {turn} runs command {count} of player {} in place of {due}",
                        sent.seat()
                    )
                })?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// The recorded hashes are those of a plain run of the recorded turns, unless a desynced peer was
/// the only witness.
fn check_hashes(lab: &Lab<Player>, plan: &Plan, node: NodeId) -> Result<(), Violation> {
    let Some(Record::Started(charter)) =
        lab.records(node).first().filter(|_| plan.has_sound_witnesses())
    else {
        return Ok(());
    };
    let mut runner =
        Runner::<Churn>::new(charter.header()).map_err(|error| Violation(error.to_string()))?;
    let run = |turn| {
        runner.run_turn(turn);
        runner.hash().short()
    };
    let hashes: Vec<_> = lab.turns(node).map(run).collect();
    lab.records(node).iter().try_for_each(|record| match record {
        Record::Hash { turn, short, .. } => {
            ensure(hashes.get(*turn as usize) == Some(short), || {
                format!("process {} recorded a wrong hash of turn {turn}", node.0)
            })
        }
        _ => Ok(()),
    })
}

/// When a match has finished, nothing that is shown rests on a guess any more.
fn check_predictions(lab: &Lab<Player>, node: NodeId) -> Result<(), Violation> {
    let has_finished = matches!(lab.peer(node).and_then(Peer::ending), Some(Ending::Finished(_)));
    let Some(player) = lab.game(node).filter(|_| has_finished) else { return Ok(()) };
    let client = player.typed.client();
    let [shown, confirmed] =
        [client.runner(), client.confirmed()].map(|it| it.map(Runner::snapshot));
    ensure(shown == confirmed, || format!("process {} ends on a prediction", node.0))?;
    let open = player.open_events.iter().find(|(_, count)| **count != 0);
    open.map_or(Ok(()), |((tick, _), _)| {
        Err(Violation(format!("process {} did not settle an event of tick {tick} once", node.0)))
    })
}

/// A thin client holds nothing that was meant for another, and after short faults it ends on just
/// what the referee shows it.
fn check_puppet(lab: &Lab<Player>, plan: &Plan, node: NodeId) -> Result<(), Violation> {
    let client = lab.game(node).filter(|_| plan.is_thin()).map(|player| player.typed.client());
    let Some((puppet, seat)) = client.and_then(|it| Some((it.state()?, it.seat()))) else {
        return Ok(());
    };
    let is_foreign = |piece: &Piece| matches!(piece, Piece::Mote(_, owner, _) if *owner != seat);
    ensure(!puppet.pieces.iter().any(|(piece, _)| is_foreign(piece)), || {
        format!("process {} was shown what is another's", node.0)
    })?;
    // The referee waits only so long for a client that is out of reach at the end.
    let events = lab.events(node);
    let ended = events.last().map_or(Duration::ZERO, |(at, _)| *at);
    let was_cut_off =
        events.iter().any(|(at, it)| *it == Event::LinkLost && ended - *at < LAST_WAIT);
    let is_owed = plan.is_mild && !was_cut_off;
    let Some(Record::Started(charter)) = lab.records(node).first().filter(|_| is_owed) else {
        return Ok(());
    };
    let mut runner =
        Runner::<Churn>::new(charter.header()).map_err(|error| Violation(error.to_string()))?;
    lab.turns(node).for_each(|turn| runner.run_turn(turn));
    let mut shown = Vec::new();
    runner.state().show(runner.setup(), seat.map_or(Viewer::Public, Viewer::Seat), &mut shown);
    let is_drawn = |it: &Shown<Piece>| {
        let is_near = |place: &Pos| place.is_within(MAX_THRESHOLD + Churn::PRECISION, it.position);
        puppet.pieces.iter().any(|(piece, place)| *piece == it.entity && is_near(place))
    };
    ensure(shown.len() == puppet.pieces.len() && shown.iter().all(is_drawn), || {
        format!("process {} does not end on the referee's picture", node.0)
    })
}

fn check_ending(lab: &Lab<Player>, plan: &Plan, node: NodeId) -> Result<(), Violation> {
    let Some((peer, ending)) = lab.peer(node).and_then(|peer| Some((peer, peer.ending()?))) else {
        return Ok(());
    };
    let (report, index) = (peer.report(), node.0);
    let entries = || lab.turns(node).flat_map(|turn| turn.entries());
    ensure(plan.desyncs() > 0 || report.desyncs == 0, || {
        format!("process {index} saw a desync that nobody caused")
    })?;
    match ending {
        Ending::Finished(verdict) if plan.is_mild => {
            let is_dropped = |entry: &Entry| matches!(entry, Entry::Leave(_, why) if *why != LeaveReason::VotedOut);
            let has_played_out =
                matches!(verdict.outcome().end(), Some(EndReason::Victory | EndReason::TimeLimit));
            let is_whole = lab.turns(node).count() as u64 == verdict.turns();
            ensure(!entries().any(is_dropped), || {
                "a player was dropped over a short fault".into()
            })?;
            ensure(is_whole, || format!("process {index} did not record every turn"))?;
            ensure(
                plan.desyncs() > 0 || (has_played_out && verdict.confirmation().is_confirmed()),
                || format!("the result is {} after short faults", verdict.confirmation()),
            )?;
            let is_out = entries()
                .any(|entry| matches!(entry, Entry::Retire(seat) if Some(*seat) == report.player));
            ensure(is_out || report.commands_pending <= MAX_PENDING + plan.flooded(), || {
                format!("{} commands of process {index} never ran", report.commands_pending)
            })
        }
        Ending::Finished(verdict) => {
            let is_minority = entries().any(is_minority_handover);
            ensure(
                !is_minority
                    || matches!(
                        verdict.confirmation(),
                        Confirmation::Unconfirmed | Confirmation::Disputed
                    ),
                || "a minority's result was confirmed".into(),
            )
        }
        Ending::Failed(failure) => ensure(may_fail(lab, plan, node, failure), || {
            format!("process {index} failed: {failure}")
        }),
        _ => Ok(()),
    }
}

/// A peer may fail only for want of anyone to play with: the others have died or finished, or are
/// on the other side of a split.
fn may_fail(lab: &Lab<Player>, plan: &Plan, node: NodeId, failure: &Failure) -> bool {
    let went_alone = |other| {
        lab.events(other)
            .iter()
            .any(|(_, it)| matches!(it, Event::HostChanged { majority: false, .. }))
    };
    let has_split = lab.peers().any(|other| {
        went_alone(other) || lab.turns(other).flat_map(|it| it.entries()).any(is_minority_handover)
    });
    let events = lab.events(node);
    let last_contact =
        events.iter().rev().find(|(_, event)| *event == Event::LinkLost).map(|(at, _)| *at);
    let gave_up = events.last().map_or(Duration::ZERO, |(at, _)| *at);
    let has_finished_after = |since: Duration| {
        let finished = |(at, event): &(Duration, Event)| {
            *at > since && matches!(event, Event::Ended(Ending::Finished(_)))
        };
        lab.peers().any(|other| lab.events(other).iter().any(finished))
    };
    match failure {
        Failure::Forked => has_split,
        Failure::LostContact => {
            has_split
                || !has_finished_after(last_contact.unwrap_or(gave_up) + Duration::from_secs(45))
        }
        Failure::Unreachable => !plan.is_mild || plan.is_latecomer(node),
        _ => false,
    }
}
