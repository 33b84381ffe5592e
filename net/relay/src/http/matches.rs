//! Reading matches, their results and their replays.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use hyper::StatusCode;
use serde_json::{Value, json};
use tercio_core::{Outcome, StateHash};
use tercio_quic::door::Listing;
use tercio_replay::Reader;
use tokio::task::spawn_blocking;

use super::{Response, answer, error, respond};
use crate::hub::Hub;
use crate::papers::MatchId;
use crate::room::{Order, Room};

pub(super) fn list(hub: &Hub) -> Response {
    let matches: Vec<_> = hub.open_rooms().iter().map(|room| of_room(room)).collect();
    answer(StatusCode::OK, &json!({ "matches": matches }))
}

pub(super) async fn show(hub: &Hub, id: &str) -> Response {
    let Ok(id) = id.parse() else { return unknown() };
    if let Some(room) = hub.room(id) {
        return answer(StatusCode::OK, &of_room(&room));
    }
    let path = hub.store.replay(id);
    from_disk(move || of_replay(id, &path).map(|found| answer(StatusCode::OK, &found))).await
}

pub(super) fn abort(hub: &Hub, id: &str) -> Response {
    let Some(room) = id.parse().ok().and_then(|id| hub.room(id)) else { return unknown() };
    room.order(Order::Abort);
    answer(StatusCode::ACCEPTED, &of_room(&room))
}

pub(super) async fn replay(hub: &Arc<Hub>, id: &str) -> Response {
    let Ok(id) = id.parse() else { return unknown() };
    match hub.room(id).map(|room| room.status().clone()) {
        Some(status) if !status.is_settled => {
            error(StatusCode::CONFLICT, "not_finished", "the match is not finished")
        }
        Some(status) if !status.has_replay => {
            error(StatusCode::NOT_FOUND, "no_replay", "the match left no replay")
        }
        _ => {
            let path = hub.store.replay(id);
            from_disk(|| {
                Ok(respond(StatusCode::OK, "application/octet-stream", std::fs::read(path)?))
            })
            .await
        }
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
struct Ended<'a> {
    outcome: Option<&'a Outcome>,
    confirmation: Option<String>,
    final_hash: Option<StateHash>,
    has_replay: bool,
}

/// A match has the same fields in every phase, whether it is told from memory or from its replay.
fn describe(id: MatchId, mut listing: Listing, ended: Option<Ended<'_>>) -> Value {
    if ended.is_some() {
        listing.phase = "finished".into();
        (listing.players, listing.spectators, listing.locked) = (0, 0, false);
    }
    let (mut description, ended) = (json!(listing), ended.unwrap_or_default());
    description["id"] = id.to_string().into();
    description["winner"] = json!(ended.outcome.and_then(Outcome::winner));
    description["outcome"] = json!(ended.outcome);
    description["confirmation"] = json!(ended.confirmation);
    description["final_hash"] = json!(ended.final_hash);
    description["replay"] = json!(ended.has_replay.then(|| format!("/matches/{id}/replay")));
    description
}

/// A match reads as finished only once its replay can be fetched.
fn of_room(room: &Room) -> Value {
    let (listing, status) = (room.listing(), room.status().clone());
    let verdict = status.verdict.as_deref();
    let ended = status.is_settled.then(|| Ended {
        outcome: verdict.map(|verdict| verdict.outcome()),
        confirmation: verdict.map(|verdict| verdict.confirmation().to_string()),
        final_hash: verdict.and_then(|verdict| verdict.final_hash()),
        has_replay: status.has_replay,
    });
    describe(room.papers.id, listing, ended)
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
    let ended = Ended {
        outcome: footer.outcome(),
        confirmation: footer.confirmation().map(str::to_owned),
        final_hash: footer.final_hash(),
        has_replay: true,
    };
    Ok(describe(id, listing, Some(ended)))
}
