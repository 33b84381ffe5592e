//! `/bans`.

use std::sync::Arc;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::Incoming;
use serde::Deserialize;
use serde_json::json;
use tercio_replay::unix_seconds;
use tracing::info;

use super::json::{parse, whole};
use super::{Response, answer, error, refuse, too_large};
use crate::bans::{Ban, Target};
use crate::hub::Hub;
use crate::refusal::Refusal;
use crate::room::RoomCommand;

/// A body this small need not count against `limits.memory_bytes`, so a full relay still takes bans.
const MAX_BODY_BYTES: usize = 4096;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BanRequest {
    target: Target,
    #[serde(default, deserialize_with = "whole")]
    seconds: Option<std::num::NonZeroU32>,
}

pub(super) fn list(hub: &Hub) -> Response {
    answer(StatusCode::OK, &json!({ "bans": hub.bans.list() }))
}

pub(super) async fn add(hub: &Arc<Hub>, body: Incoming) -> Response {
    let body = match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(body) => body.to_bytes(),
        Err(cause) if cause.is::<LengthLimitError>() => return too_large(MAX_BODY_BYTES),
        Err(cause) => return refuse(hub, Refusal::cut_body(cause)),
    };
    let ban = match parse("a ban", &body) {
        Ok(BanRequest { target, seconds }) => {
            Ban::new(target, seconds.map(|it| unix_seconds() + u64::from(it.get())))
        }
        Err(why) => return refuse(hub, Refusal::invalid(why)),
    };
    match set(hub, ban.id.clone(), Some(ban.clone())).await {
        Ok(_) => answer(StatusCode::CREATED, &json!(ban)),
        Err(refusal) => refuse(hub, refusal),
    }
}

pub(super) async fn lift(hub: &Arc<Hub>, id: &str) -> Response {
    match set(hub, id.into(), None).await {
        Ok(Some(ban)) => answer(StatusCode::OK, &json!(ban)),
        Ok(None) => error(StatusCode::NOT_FOUND, "no_such_ban", "no ban has that id"),
        Err(refusal) => refuse(hub, refusal),
    }
}

/// It runs as a task of its own, so that a caller who hangs up leaves no ban stored but not in force.
async fn set(hub: &Arc<Hub>, id: String, ban: Option<Ban>) -> Result<Option<Ban>, Refusal> {
    let hub = hub.clone();
    let task = tokio::spawn(async move {
        let before = hub.bans.set(&id, ban.clone()).await?;
        if let Some(Ban { target, .. }) = ban {
            info!(id, target = ?String::from(target.clone()), "ban added");
            hub.rooms.open().iter().for_each(|room| room.send(RoomCommand::Remove(target.clone())));
        } else if before.is_some() {
            info!(id, "ban lifted");
        }
        Ok(before)
    });
    task.await.unwrap_or_else(|_| Err(Refusal::draining()))
}
