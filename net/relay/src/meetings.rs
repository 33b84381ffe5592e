//! Letting a client into a meeting, where players who host behind routers find each other.

use std::time::Duration;

use tercio_proto::meeting::{self, MeetRequest, MeetingId, MeetingLimits};
use tercio_quic::{Channel, Membership};
use tokio::time::sleep;

use crate::capacity;
use crate::config::Config;
use crate::handshake::prepay;
use crate::hub::Hub;
use crate::refusal::Refusal;

/// Room in a meeting for clients whom its host has not admitted yet.
const NEWCOMERS: usize = 32;
/// The most that a member's permissions and contacts take in a meeting of the default size.
const MEMBER_BYTES: usize = 256 << 10;
/// A match that is forwarded sends several packets in this time, even in a pause.
const QUIET_TIME: Duration = Duration::from_millis(600);

pub(crate) fn limits(config: &Config) -> MeetingLimits {
    let (own, each) = (&config.limits, &config.match_limits);
    MeetingLimits {
        meetings: own.meetings as usize,
        members: each.seats as usize + each.spectators as usize + NEWCOMERS,
        member_bytes_per_second: own.forwarded_bytes_per_peer_second,
        total_bytes_per_second: own.forwarded_bytes_per_second,
    }
}

pub(crate) fn enter(
    hub: &Hub,
    channel: &mut Channel,
    request: &MeetRequest,
) -> Result<Membership, Refusal> {
    let is_open = hub.meetings.holds(request.meeting());
    // The players of one of the relay's own meshes meet here too.
    let is_own =
        || hub.rooms.open().iter().any(|it| MeetingId::of_match(it.meta.id.0) == request.meeting());
    let is_new = !is_open && !is_own();
    if is_new && !request.is_newcomer() {
        check_opening(hub)?;
    }
    let budget = if is_new { &hub.memory.newcomers } else { &hub.memory.messages };
    prepay(hub, channel, budget, MEMBER_BYTES)?;
    hub.meetings.enter(channel.key(), request, is_new).map_err(|refusal| match refusal {
        meeting::Refusal::NoHost => Refusal::new(
            "no_such_match",
            "the host of this invitation is not at the relay; the match is over, or another player hosts it now",
        ),
        meeting::Refusal::Meetings => Refusal::new(
            "meetings",
            format_args!("the relay is at its limit of {} meetings", hub.config.limits.meetings),
        ),
        meeting::Refusal::Members => Refusal::new("members", "the match's meeting is full"),
    })
}

fn check_opening(hub: &Hub) -> Result<(), Refusal> {
    if !hub.config.players_create_matches {
        Err(Refusal::new(
            "meetings",
            "this relay serves only its matchmaker, and is no meeting place",
        ))
    } else if hub.is_draining() {
        Err(Refusal::draining())
    } else {
        capacity::check_load(hub)
    }
}

/// Ends once no match depends on the relay to forward its packets.
pub(crate) async fn quiet(hub: &Hub) {
    let mut before = hub.meetings.figures();
    while before.members > 1 {
        sleep(QUIET_TIME).await;
        if std::mem::replace(&mut before, hub.meetings.figures()).forwarded_bytes
            == before.forwarded_bytes
        {
            break;
        }
    }
}
