//! `/bans`.

use hyper::StatusCode;
use serde::Deserialize;
use serde_json::json;
use tercio_replay::unix_seconds;
use tracing::info;

use super::json::{parse, whole};
use super::{Response, answer, error, refuse};
use crate::bans::{Ban, Target};
use crate::capacity::Refusal;
use crate::hub::Hub;
use crate::room::RoomCommand;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    target: Target,
    #[serde(default, deserialize_with = "whole")]
    seconds: Option<std::num::NonZeroU32>,
}

pub(super) fn list(hub: &Hub) -> Response {
    answer(StatusCode::OK, &json!({ "bans": hub.bans.list() }))
}

pub(super) async fn add(hub: &Hub, body: &[u8]) -> Response {
    let ban = match parse("a ban", body) {
        Ok(Wanted { target, seconds }) => {
            Ban::new(target, seconds.map(|it| unix_seconds() + u64::from(it.get())))
        }
        Err(why) => return refuse(hub, Refusal::invalid(why)),
    };
    if let Err(refusal) = hub.bans.set(&ban.id, Some(ban.clone())).await {
        return refuse(hub, refusal);
    }
    info!(id = ban.id, target = ?String::from(ban.target.clone()), "ban added");
    hub.rooms.open().iter().for_each(|room| room.send(RoomCommand::Remove(ban.target.clone())));
    answer(StatusCode::CREATED, &json!(ban))
}

pub(super) async fn lift(hub: &Hub, id: &str) -> Response {
    match hub.bans.set(id, None).await {
        Ok(Some(ban)) => answer(StatusCode::OK, &json!(ban)),
        Ok(None) => error(StatusCode::NOT_FOUND, "no_such_ban", "no ban has that id"),
        Err(refusal) => refuse(hub, refusal),
    }
}
