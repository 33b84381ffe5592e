//! What the swarm checks beyond the lab's audit, knowing the game and the faults.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tercio_core::{Entry, Pos, Replicated, Runner, Shown, Viewer, decode};
use tercio_proto::{Confirmation, DesyncReport, Ending, Event, Peer, Record};

use super::endings::check_ending;
use super::game::{Churn, Numbered, Piece};
use super::plan::{MAX_THRESHOLD, Plan};
use super::{Played, Player};
use crate::audit::{Violation, ensure};
use crate::lab::{Lab, turns_in};
use crate::node::NodeId;

pub(super) fn check(lab: &Lab<Player>, plan: &Plan, played: &Played) -> Result<(), Violation> {
    for (index, node) in lab.nodes.iter().enumerate() {
        (0..node.records.len()).try_for_each(|it| check_records(lab, plan, played, (index, it)))?;
    }
    for node in lab.peers() {
        check_commands(lab, node)?;
        check_blame(lab, plan, node)?;
        check_ending(lab, plan, played, node)?;
        check_predictions(lab, node)?;
        check_puppet(lab, plan, node)?;
        check_privacy(lab, plan, node)?;
    }
    Ok(())
}

/// At a meeting, only players who do not hide their addresses ever deal with each other directly.
fn check_privacy(lab: &Lab<Player>, plan: &Plan, node: NodeId) -> Result<(), Violation> {
    let is_player = node.0 < plan.first_node() + plan.players();
    ensure(!lab.is_exposed(node) || (is_player && !lab.nodes[node.0].spec.hides_address), || {
        format!("the address of process {} was given away", node.0)
    })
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

/// Every recorded hash, and a confirmed result, are those of a plain run of the recorded turns. So
/// is any other result, if nobody desynced or lied. The player of a match for one has nobody to be
/// compared with, so its hashes are those of the state as it was changed.
fn check_records(
    lab: &Lab<Player>,
    plan: &Plan,
    played: &Played,
    (node, process): (usize, usize),
) -> Result<(), Violation> {
    let records = &lab.nodes[node].records[process];
    let Some(Record::Started(charter)) = records.first() else { return Ok(()) };
    let run_as = |witness: usize| {
        let mut runner =
            Runner::<Churn>::new(charter.header()).map_err(|error| Violation(error.to_string()))?;
        let mut hashes = Vec::new();
        for turn in turns_in(records) {
            runner.run_turn(turn);
            let changes = played.solo_changes.iter();
            changes
                .filter(|it| (it.process, it.turn) == (witness, turn.number()))
                .for_each(|it| runner.state_mut().mix ^= it.noise);
            hashes.push(runner.hash());
        }
        Ok((hashes, runner.outcome()))
    };
    let runs = witnesses(lab, plan, (node, process)).map(run_as).collect::<Result<Vec<_>, _>>()?;
    let is_honest = plan.liars().is_empty()
        && (0..plan.players()).all(|seat| plan.desyncs_of(NodeId(plan.first_node() + seat)) == 0);
    records.iter().try_for_each(|record| match record {
        Record::Hash { turn, short, .. } => {
            let mut hashes = runs.iter().filter_map(|(hashes, _)| hashes.get(*turn as usize));
            ensure(hashes.any(|it| it.short() == *short), || {
                format!("process {node} recorded a wrong hash of turn {turn}")
            })
        }
        Record::Ended(verdict) => {
            let confirmation = verdict.confirmation();
            let is_right = runs.last().is_some_and(|(hashes, outcome)| {
                verdict.final_hash() == hashes.last().copied() && verdict.outcome() == outcome
            });
            let is_owed =
                confirmation.is_confirmed() || (is_honest && verdict.final_hash().is_some());
            let has_witnesses = confirmation != Confirmation::Agreed || plan.players() > 1;
            ensure(has_witnesses && (is_right || !is_owed), || {
                format!("process {node} recorded a false result as {confirmation}")
            })
        }
        _ => Ok(()),
    })
}

/// In a match for one, the player's processes whose hashes a process may have recorded. A relay
/// takes those of the last. A hosting player records its own as it plays, and a spectator gets them
/// from each process in turn.
fn witnesses(
    lab: &Lab<Player>,
    plan: &Plan,
    (node, process): (usize, usize),
) -> RangeInclusive<usize> {
    let records = &lab.nodes[plan.first_node()].records;
    let last = records.iter().rposition(|it| !it.is_empty()).unwrap_or(0);
    match plan.is_hosted_solo() {
        true if node == plan.first_node() => process..=process,
        true => 0..=last,
        false => last..=last,
    }
}

/// Nobody is said to have desynced who did not, or did not lie.
fn check_blame(lab: &Lab<Player>, plan: &Plan, node: NodeId) -> Result<(), Violation> {
    let is_at_fault = |node| plan.desyncs_of(node) > 0 || plan.liars().contains(&node);
    let is_just = |report: &DesyncReport| match report.player() {
        _ if !report.is_decided() => lab.peers().any(is_at_fault),
        Some(seat) => is_at_fault(plan.node_in(seat)),
        None => is_at_fault(node) || (plan.is_solo() && is_at_fault(NodeId(plan.first_node()))),
    };
    lab.events(node).iter().try_for_each(|(_, event)| match event {
        Event::Desync(report) => {
            ensure(is_just(report), || format!("process {} was told wrongly: {report}", node.0))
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
    let Some(Record::Started(charter)) = lab.records(node).first().filter(|_| plan.is_mild) else {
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
