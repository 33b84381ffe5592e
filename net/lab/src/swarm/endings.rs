//! Whether each process of the swarm ended as it should have, given the faults.

use std::time::Duration;

use tercio_core::{EndReason, Entry, LeaveReason, SeatId, decode_named};
use tercio_proto::handshake::Reply;
use tercio_proto::{Ending, Event, Failure, Report, Verdict};

use super::plan::Plan;
use super::{Played, Player};
use crate::audit::{Violation, ensure, is_minority_handover};
use crate::lab::{Hosting, Lab};
use crate::node::NodeId;

/// A process's commands of its last seconds may still be on their way when the match ends.
const MAX_PENDING: u64 = 60;
/// On a sound network, a player finds a match that goes on within this time.
const RECOVERY: Duration = Duration::from_secs(12);

pub(super) fn check_ending(
    lab: &Lab<Player>,
    plan: &Plan,
    played: &Played,
    node: NodeId,
) -> Result<(), Violation> {
    let Some((peer, ending)) = lab.peer(node).and_then(|peer| Some((peer, peer.ending()?))) else {
        return Ok(());
    };
    let index = node.0;
    if index == plan.first_node() + plan.nodes.len() {
        let tells_nothing = |bytes: &Vec<u8>| {
            matches!(
                decode_named(bytes),
                Ok(Reply::Refused { .. } | Reply::Redirect { host: None })
            )
        };
        let is_shut_out =
            matches!(ending, Ending::Failed(_)) && lab.received(node).iter().all(tells_nothing);
        return ensure(is_shut_out, || format!("process {index} got in without the right to"));
    }
    let mut entries = lab.turns(node).flat_map(|turn| turn.entries());
    entries.try_for_each(|entry| match entry {
        Entry::Leave(seat, LeaveReason::Desynced) => ensure(may_be_expelled(plan, *seat), || {
            format!("player {seat} was dropped for desyncs that it did not have")
        }),
        _ => Ok(()),
    })?;
    if let Ending::Finished(verdict) = ending {
        let confirmation = verdict.confirmation();
        ensure(confirmation.is_confirmed() || !plan.has_referee(), || {
            format!("the result is {confirmation}, though the host has a referee")
        })?;
    }
    match ending {
        Ending::Finished(verdict) if plan.is_mild => {
            check_mild_finish(lab, plan, node, (verdict, &peer.report()))
        }
        Ending::Finished(verdict) => {
            let is_minority = lab.turns(node).flat_map(|it| it.entries()).any(is_minority_handover);
            let may_be =
                plan.config.settings().play_on_alone && !verdict.confirmation().is_confirmed();
            ensure(!is_minority || may_be, || "a minority decided the match".into())
        }
        Ending::Failed(failure) => ensure(may_fail(lab, plan, played, node, failure), || {
            format!("process {index} failed: {failure}")
        }),
        _ => Ok(()),
    }
}

fn may_be_expelled(plan: &Plan, seat: SeatId) -> bool {
    let node = plan.node_in(seat);
    plan.liars().contains(&node)
        || plan.desyncs_of(node) > plan.config.settings().max_repairs as usize
}

/// Short faults drop nobody and lose nothing. Whoever can be shown to be right gets a result.
fn check_mild_finish(
    lab: &Lab<Player>,
    plan: &Plan,
    node: NodeId,
    (verdict, report): (&Verdict, &Report),
) -> Result<(), Violation> {
    let (index, entries) = (node.0, || lab.turns(node).flat_map(|turn| turn.entries()));
    let is_dropped = |entry: &Entry| match entry {
        // It takes two votes to drop a player at once.
        Entry::Leave(_, LeaveReason::VotedOut) => plan.players() < 3,
        Entry::Leave(_, why) => *why != LeaveReason::Desynced,
        _ => false,
    };
    ensure(!entries().any(is_dropped), || "a player was dropped over a short fault".into())?;
    ensure(lab.turns(node).count() as u64 == verdict.turns(), || {
        format!("process {index} did not record every turn")
    })?;
    let seats = (0..plan.players() as u16).map(SeatId);
    let sound = seats.filter(|seat| !may_be_expelled(plan, *seat)).count();
    let has_played_out =
        matches!(verdict.outcome().end(), Some(EndReason::Victory | EndReason::TimeLimit));
    let is_settled = verdict.confirmation().is_confirmed() && (has_played_out || sound == 0);
    let can_be_settled = plan.has_referee() || (sound >= 2 && 2 * sound > plan.players());
    ensure(is_settled || !can_be_settled, || {
        format!("the result is {} after short faults", verdict.confirmation())
    })?;
    let is_out =
        entries().any(|entry| matches!(entry, Entry::Retire(seat) if Some(*seat) == report.player));
    ensure(is_out || report.commands_pending <= MAX_PENDING + plan.flooded(), || {
        format!("{} commands of process {index} never ran", report.commands_pending)
    })
}

/// A peer may fail only for its own desyncs, or for want of anyone to play with.
fn may_fail(
    lab: &Lab<Player>,
    plan: &Plan,
    played: &Played,
    node: NodeId,
    failure: &Failure,
) -> bool {
    let went_alone = |other| {
        let mut events = lab.events(other).iter();
        events.any(|(_, it)| matches!(it, Event::HostChanged { majority: false, .. }))
            || lab.turns(other).flat_map(|it| it.entries()).any(is_minority_handover)
    };
    let has_split = plan.config.settings().play_on_alone && lab.peers().any(went_alone);
    let seat = node.0.checked_sub(plan.first_node()).filter(|seat| *seat < plan.players());
    let is_expelled = seat.is_some_and(|seat| may_be_expelled(plan, SeatId(seat as u16)));
    let gave_up = lab.events(node).last().map_or(Duration::ZERO, |(at, _)| *at);
    let recovered = played.healed + RECOVERY;
    let ending_of = |player| match lab.events(player).last() {
        Some((at, Event::Ended(ending))) => Some((*at, matches!(ending, Ending::Finished(_)))),
        _ => None,
    };
    let players = || (0..plan.players() as u16).map(|seat| plan.node_in(SeatId(seat)));
    let finishes_later =
        |player| ending_of(player).is_some_and(|(at, is_done)| is_done && at > gave_up);
    let gives_up_late =
        |player| ending_of(player).is_some_and(|(at, is_done)| !is_done && at > recovered);
    // A process that restarts has lost its copy of the log, and under state sync the host has the
    // only one.
    let restarts = players().filter(|player| lab.nodes[player.0].records.len() > 1).count();
    let is_log_kept = plan.hosting != Hosting::Player
        || if plan.is_thin() { restarts == 0 } else { 2 * restarts < plan.players() };
    // After the end, a relay waits for a silent player only as long as it would keep its seat. A
    // fault may outlast that, but a relay that was still there afterwards had to be found.
    let closed_at = lab.relay().and_then(|relay| lab.nodes[relay.0].finished_at);
    let is_match_kept = is_log_kept && closed_at.is_none_or(|at| at > recovered);
    let could_have_played = gave_up > recovered
        && !has_split
        && (players().any(finishes_later) || (is_match_kept && players().all(gives_up_late)));
    let is_too_late = plan.is_latecomer(node) && lab.records(node).is_empty();
    match failure {
        Failure::Desynced => is_expelled,
        Failure::Forked => has_split,
        Failure::Refused(why) if *why == Failure::Desynced.to_string() => is_expelled,
        // It was in the new lobby of a host who had restarted, and found no match to go back to.
        Failure::Refused(why) if why != "the host closed the lobby" => false,
        Failure::NoMajority if plan.hosting != Hosting::Player => false,
        Failure::Unreachable if is_too_late => true,
        Failure::Refused(_) | Failure::NoMajority | Failure::LostContact | Failure::Unreachable => {
            !plan.is_mild && !could_have_played
        }
        _ => false,
    }
}
