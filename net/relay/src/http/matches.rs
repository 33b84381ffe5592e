//! Reading matches, their results and their replays.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use hyper::StatusCode;
use serde::Deserialize;
use serde_json::json;
use tercio_proto::Phase;
use tercio_proto::handshake::Credentials;
use tercio_quic::{Charge, random_bytes};

use super::{Response, answer, error, refuse, respond};
use crate::bans::Target;
use crate::capacity;
use crate::description::{of_room, of_stored};
use crate::hub::Hub;
use crate::meta::MatchId;
use crate::refusal::Refusal;
use crate::room::{REMOVED_FROM_LOBBY, Replay, RoomCommand};
use crate::store::{if_present, on_disk};

const PAGE_SIZE: usize = 100;
const MAX_PAGE_SIZE: usize = 1_000;

pub(super) fn list(hub: &Hub) -> Response {
    let matches: Vec<_> = hub.rooms.open().iter().map(|room| of_room(hub, room)).collect();
    answer(StatusCode::OK, &json!({ "matches": matches }))
}

pub(super) async fn show(hub: &Arc<Hub>, id: &str) -> Response {
    let Ok(id) = id.parse() else { return unknown() };
    if let Some(room) = hub.rooms.get(id) {
        return answer(StatusCode::OK, &of_room(hub, &room));
    }
    let hub = hub.clone();
    on_disk(move || of_stored(&hub, id))
        .await
        .map_or_else(unreadable, |it| answer(StatusCode::OK, &it))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Page {
    #[serde(default)]
    after: u64,
    limit: Option<usize>,
}

pub(super) async fn finished(hub: &Arc<Hub>, query: &str) -> Response {
    let page = serde_urlencoded::from_str(query)
        .ok()
        .map(|Page { after, limit }| (after, limit.unwrap_or(PAGE_SIZE)));
    let Some((after, limit)) = page.filter(|it| (1..=MAX_PAGE_SIZE).contains(&it.1)) else {
        return refuse(
            hub,
            Refusal::invalid(format_args!(
                "the query may have after, which is an earlier page's next, and a limit of 1 to {MAX_PAGE_SIZE}"
            )),
        );
    };
    let hub = hub.clone();
    let read = move || {
        if after > hub.results.count()? {
            return Ok(refuse(
                &hub,
                Refusal::invalid("after: it is beyond the end; is it from another relay?"),
            ));
        }
        let ids = hub.results.page(after, limit + 1)?;
        // A match whose files are deleted or damaged must not keep a reader from those after it.
        let matches: Vec<_> =
            ids.iter().take(limit).filter_map(|id| of_stored(&hub, (*id)?).ok()).collect();
        let page = json!({ "matches": matches, "next": after + ids.len().min(limit) as u64, "more": ids.len() > limit });
        Ok(answer(StatusCode::OK, &page))
    };
    on_disk(read).await.unwrap_or_else(unreadable)
}

pub(super) fn remove_player(hub: &Hub, id: &str, seat: &str) -> Response {
    let Some(room) = id.parse().ok().and_then(|id| hub.rooms.get(id)) else { return unknown() };
    let (seat, status) = (seat.parse().unwrap_or(usize::MAX), room.status().clone());
    let is_awaited =
        status.phase == Phase::Lobby && room.meta.tickets.get(seat).is_some_and(Option::is_some);
    room.send(match status.roster.get(seat).and_then(|it| it.key.as_ref()?.parse().ok()) {
        Some(key) if status.result.is_none() => RoomCommand::Remove(Target::Key(key)),
        _ if is_awaited => RoomCommand::Abort(REMOVED_FROM_LOBBY),
        _ => return error(StatusCode::NOT_FOUND, "no_such_player", "nobody plays in that seat"),
    });
    answer(StatusCode::ACCEPTED, &of_room(hub, &room))
}

pub(super) fn abort(hub: &Hub, id: &str) -> Response {
    let Some(room) = id.parse().ok().and_then(|id| hub.rooms.get(id)) else { return unknown() };
    room.send(RoomCommand::Abort("the relay's operator or matchmaker ended it"));
    answer(StatusCode::ACCEPTED, &of_room(hub, &room))
}

/// A ticket for a spectator.
pub(super) fn issue_ticket(hub: &Hub, id: &str) -> Response {
    let Some(room) = id.parse().ok().and_then(|id| hub.rooms.get(id)) else { return unknown() };
    if room.status().replay != Replay::Pending {
        return refuse(hub, Refusal::invalid("the match is finished, so nobody can watch it"));
    }
    let access = room.meta.access(&hub.keys.mac_key, &Credentials::default());
    match access.spectator_ticket(u128::from_le_bytes(random_bytes())) {
        Some(ticket) => answer(StatusCode::CREATED, &json!({ "ticket": ticket })),
        None => refuse(hub, Refusal::invalid("a player made this match, so it takes no tickets")),
    }
}

pub(super) async fn replay(hub: &Arc<Hub>, id: &str) -> Response {
    let Ok(id) = id.parse() else { return unknown() };
    let unfinished = |message: &str| error(StatusCode::CONFLICT, "not_finished", message);
    match hub.rooms.get(id).map(|room| room.status().replay.clone()) {
        Some(Replay::Pending) => unfinished("the match is not finished"),
        Some(Replay::Delayed(cause)) => {
            unfinished(&format!("the replay is not stored yet: {cause}"))
        }
        Some(Replay::Absent) => no_replay(),
        Some(Replay::Stored) | None => match download(hub, id).await {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                let hub = hub.clone();
                on_disk(move || of_stored(&hub, id)).await.map_or_else(unreadable, |_| no_replay())
            }
            downloaded => downloaded.unwrap_or_else(unreadable),
        },
    }
}

fn no_replay() -> Response {
    error(StatusCode::NOT_FOUND, "no_replay", "the match left no replay")
}

async fn download(hub: &Arc<Hub>, id: MatchId) -> io::Result<Response> {
    let (path, theirs) = (hub.store.replay(id), hub.clone());
    let bucket = match on_disk(move || Ok(crate::delivery::is_uploaded(&theirs, id))).await? {
        true => hub.uploads.as_ref(),
        false => None,
    };
    let size = match (tokio::fs::metadata(&path).await, bucket) {
        (Err(_), Some(bucket)) => bucket.size(id).await?,
        (found, _) => found?.len(),
    };
    let Some(charge) = hub.memory.messages.charge(size as usize) else {
        return Ok(refuse(hub, capacity::lacks_memory(hub)));
    };
    // It may be pruned at any moment.
    let file = match (if_present(tokio::fs::read(&path).await)?, &hub.uploads) {
        (Some(file), _) => file,
        (None, Some(bucket)) => bucket.read(id).await?,
        (None, None) => return Ok(unknown()),
    };
    Ok(respond(
        StatusCode::OK,
        "application/octet-stream",
        Bytes::from_owner(Download { file, _charge: charge }),
    ))
}

/// A replay that counts against the memory budget until it is sent.
struct Download {
    file: Vec<u8>,
    _charge: Charge,
}

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        &self.file
    }
}

fn unreadable(cause: io::Error) -> Response {
    match cause.kind() {
        io::ErrorKind::NotFound => unknown(),
        _ => error(
            StatusCode::INTERNAL_SERVER_ERROR,
            "unreadable",
            &format!("the match cannot be read: {cause}"),
        ),
    }
}

fn unknown() -> Response {
    error(StatusCode::NOT_FOUND, "no_such_match", "no match has that id")
}
