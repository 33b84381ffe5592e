//! Reading matches, their results and their replays.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use hyper::StatusCode;
use serde_json::{Value, json};
use tercio_proto::handshake::Credentials;
use tercio_proto::handshake::Listing;
use tercio_quic::{Charge, random_bytes};
use tercio_replay::{Footer, Reader};
use tokio::task::spawn_blocking;

use super::{Response, answer, error, refuse, respond};
use crate::hub::{Hub, Refusal};
use crate::meta::MatchId;
use crate::room::{Replay, Room, RoomCommand};

pub(super) fn list(hub: &Hub) -> Response {
    let matches: Vec<_> = hub.open_rooms().iter().map(|room| of_room(hub, room)).collect();
    answer(StatusCode::OK, &json!({ "matches": matches }))
}

pub(super) async fn show(hub: &Hub, id: &str) -> Response {
    let Ok(id) = id.parse() else { return unknown() };
    if let Some(room) = hub.room(id) {
        return answer(StatusCode::OK, &of_room(hub, &room));
    }
    let path = hub.store.replay(id);
    from_disk(move || of_replay(id, &path).map(|found| answer(StatusCode::OK, &found))).await
}

pub(super) fn abort(hub: &Hub, id: &str) -> Response {
    let Some(room) = id.parse().ok().and_then(|id| hub.room(id)) else { return unknown() };
    room.send(RoomCommand::Abort("the relay's operator or matchmaker ended it"));
    answer(StatusCode::ACCEPTED, &of_room(hub, &room))
}

/// A ticket for a spectator.
pub(super) fn issue_ticket(hub: &Hub, id: &str) -> Response {
    let Some(room) = id.parse().ok().and_then(|id| hub.room(id)) else { return unknown() };
    let access = room.meta.access(&hub.keys.mac_key, &Credentials::default());
    match access.spectator_ticket(u128::from_le_bytes(random_bytes())) {
        Some(ticket) => answer(StatusCode::CREATED, &json!({ "ticket": ticket })),
        None => refuse(hub, Refusal::invalid("a player made this match, so it takes no tickets")),
    }
}

pub(super) async fn replay(hub: &Arc<Hub>, id: &str) -> Response {
    let Ok(id) = id.parse() else { return unknown() };
    let unfinished = |message: &str| error(StatusCode::CONFLICT, "not_finished", message);
    match hub.room(id).map(|room| room.status().replay.clone()) {
        Some(Replay::Pending) => unfinished("the match is not finished"),
        Some(Replay::Delayed(cause)) => {
            unfinished(&format!("the replay is not stored yet: {cause}"))
        }
        Some(Replay::Absent) => {
            error(StatusCode::NOT_FOUND, "no_replay", "the match left no replay")
        }
        Some(Replay::Stored) | None => {
            let (hub, path) = (hub.clone(), hub.store.replay(id));
            from_disk(move || {
                let Some(charge) = hub.memory.messages.charge(path.metadata()?.len() as usize)
                else {
                    return Ok(refuse(&hub, hub.lacks_memory()));
                };
                let file =
                    Bytes::from_owner(Download { file: std::fs::read(path)?, _charge: charge });
                Ok(respond(StatusCode::OK, "application/octet-stream", file))
            })
            .await
        }
    }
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

async fn from_disk(read: impl FnOnce() -> io::Result<Response> + Send + 'static) -> Response {
    match spawn_blocking(read).await.map_err(io::Error::other).flatten() {
        Ok(response) => response,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => unknown(),
        Err(cause) => error(
            StatusCode::INTERNAL_SERVER_ERROR,
            "unreadable",
            &format!("the replay cannot be read: {cause}"),
        ),
    }
}

fn unknown() -> Response {
    error(StatusCode::NOT_FOUND, "no_such_match", "no match has that id")
}

/// What a match's description says of its end. All of it is null until the match is finished.
#[derive(Default)]
struct Ended {
    footer: Footer,
    has_replay: bool,
    cancelled: Option<String>,
}

/// A match has the same fields in every phase, whether it is told from memory or from its replay.
fn describe(id: MatchId, mut listing: Listing, ended: Option<Ended>) -> Value {
    if ended.is_some() {
        listing.phase = "finished".into();
        (listing.players, listing.spectators, listing.locked, listing.invite) = (0, 0, false, None);
    }
    let (mut description, ended) = (json!(listing), ended.unwrap_or_default());
    description["id"] = id.to_string().into();
    description["winner"] = json!(ended.footer.outcome().and_then(|outcome| outcome.winner()));
    description["outcome"] = json!(ended.footer.outcome());
    description["confirmation"] = json!(ended.footer.confirmation());
    description["final_hash"] = json!(ended.footer.final_hash());
    description["cancelled"] = json!(ended.cancelled);
    description["replay"] = json!(ended.has_replay.then(|| format!("/matches/{id}/replay")));
    description
}

/// A match reads as finished once its replay can be fetched, or storing that has failed.
fn of_room(hub: &Hub, room: &Room) -> Value {
    let (mut listing, status) = (room.listing(), room.status().clone());
    listing.invite = Some(hub.invitation(&listing));
    let ended = (status.replay != Replay::Pending).then(|| Ended {
        footer: status.result.as_deref().cloned().unwrap_or_default(),
        has_replay: status.replay == Replay::Stored,
        cancelled: status.cancelled.clone(),
    });
    describe(room.meta.id, listing, ended)
}

fn of_replay(id: MatchId, path: &Path) -> io::Result<Value> {
    let (mut reader, mut listing) = (Reader::new(File::open(path)?)?, Listing::default());
    while reader.next_turn()?.is_some() {
        listing.turns += 1;
    }
    let (header, footer) = (reader.header(), reader.footer().cloned().unwrap_or_default());
    listing.name = reader.provenance().name().unwrap_or_default().into();
    (listing.game, listing.revision) = (header.game().into(), header.start().revision());
    listing.seats = header.start().seats().len() as u32;
    let ended = Ended { footer, has_replay: true, cancelled: None };
    Ok(describe(id, listing, Some(ended)))
}
