//! Whether the relay has room for more.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tercio_proto::Phase;
use tercio_quic::Channel;

use crate::hub::Hub;
use crate::memory::MATCH_BYTES;
use crate::refusal::Refusal;
use crate::room::Room;

/// Whether the thread has time for more than those who are in play.
pub(crate) fn check_load(hub: &Hub) -> Result<(), Refusal> {
    let message = "the relay is overloaded, and serves only the matches in play; try again later";
    if hub.overload().is_overloaded() {
        Err(Refusal::new(Refusal::OVERLOADED, message))
    } else {
        Ok(())
    }
}

pub(crate) fn lacks_memory(hub: &Hub) -> Refusal {
    let limit = hub.config.limits.memory_bytes;
    let message = format_args!("the relay has no room within its limit of {limit} bytes of memory");
    Refusal::new(Refusal::LACKS_MEMORY, message)
}

/// Whether a ready lobby starts now. If not, and with no refusal, its turn comes soon.
pub(crate) fn admit_start(hub: &Hub, peers: usize) -> Result<bool, Refusal> {
    check_load(hub)?;
    Ok(hub.overload().admit_start(peers))
}

/// Whether one more match may be created.
pub(crate) fn check(hub: &Hub) -> Result<(), Refusal> {
    check_beside(hub, &hub.rooms.open())
}

/// The same, given the matches that are open.
pub(crate) fn check_beside(hub: &Hub, open: &[Arc<Room>]) -> Result<(), Refusal> {
    let limits = &hub.config.limits;
    let lobbies = open.iter().filter(|room| room.status().phase == Phase::Lobby).count();
    Err(if hub.is_draining() {
        Refusal::draining()
    } else if open.len() >= limits.matches as usize {
        Refusal::new(
            "matches",
            format_args!("the relay is at its limit of {} matches", limits.matches),
        )
    } else if lobbies >= limits.lobbies as usize {
        Refusal::new(
            "lobbies",
            format_args!("the relay is at its limit of {} open lobbies", limits.lobbies),
        )
    } else if hub.disk_bytes.load(Ordering::Relaxed) > limits.disk_bytes {
        let limit = limits.disk_bytes;
        Refusal::new(
            "disk_bytes",
            format_args!("the relay's replays fill its limit of {limit} bytes of disk"),
        )
    } else if let Some(cause) = hub
        .disk_error()
        .clone()
        .or_else(|| open.iter().find_map(|room| room.status().disk_error().map(str::to_owned)))
    {
        Refusal::disk(cause)
    } else if !hub.memory.newcomers.has_room_for(MATCH_BYTES + 2 * Channel::BUFFER_BYTES) {
        lacks_memory(hub)
    } else {
        return check_load(hub);
    })
}
