//! Telling the world outside what becomes of a match.
//!
//! All that is told follows from the match's files. They stay until all of it is safe, and a restored
//! match tells everything again, so no crash loses any of it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tercio_core::{Entry, LeaveReason, SeatId, Turn};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::hub::Hub;
use crate::room::{Replay, Room};
use crate::store::on_disk;
use crate::{delivery, description};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) enum MatchEvent {
    Started,
    Left { seat: SeatId, reason: LeaveReason, turn: u64 },
}

impl MatchEvent {
    pub fn in_turn(turn: &Turn) -> impl Iterator<Item = Self> {
        turn.entries().iter().filter_map(|entry| match *entry {
            Entry::Leave(seat, reason) => Some(Self::Left { seat, reason, turn: turn.number() }),
            _ => None,
        })
    }
}

pub(crate) struct Reporter {
    hub: Arc<Hub>,
    room: Arc<Room>,
    /// Each ends with whether what it tells is safe.
    telling: JoinSet<bool>,
    has_told_end: bool,
}

impl Reporter {
    pub fn new(hub: Arc<Hub>, room: Arc<Room>) -> Self {
        Self { hub, room, telling: JoinSet::new(), has_told_end: false }
    }

    pub fn tell(&mut self, event: MatchEvent) {
        let (hub, id) = (self.hub.clone(), self.room.meta.id);
        let mut data = json!({ "match": description::of_room(&hub, &self.room) });
        let (name, kind) = match event {
            MatchEvent::Started => (format!("{id}-started"), "match.started"),
            MatchEvent::Left { seat, reason, turn } => {
                data["player"] = data["match"]["roster"][seat.index()].clone();
                (data["reason"], data["turn"]) = (json!(reason), turn.into());
                (format!("{id}-left-{seat}-{turn}"), "player.left")
            }
        };
        self.telling.spawn(async move { delivery::post(&hub, name, kind, data).await });
    }

    /// Tells of the end, once there is one. A player's lobby that never started is no news.
    pub fn review(&mut self) {
        let replay = self.room.status().replay.clone();
        let is_news = || self.room.meta.is_matchmade() || self.room.status().result.is_some();
        if !self.has_told_end && replay != Replay::Pending && is_news() {
            self.has_told_end = true;
            self.telling.spawn(tell_end(self.hub.clone(), self.room.clone()));
        }
    }

    /// Removes the files of a match that is over, unless the relay stops before all is told.
    pub async fn conclude(mut self) {
        self.review();
        let (hub, id) = (self.hub.clone(), self.room.meta.id);
        if self.telling.join_all().await.into_iter().all(|is_safe| is_safe) {
            let _ = tokio::task::spawn_blocking(move || hub.store.forget(id)).await;
            delivery::upload(&self.hub, id);
        }
    }
}

async fn tell_end(hub: Arc<Hub>, room: Arc<Room>) -> bool {
    let (id, description) = (room.meta.id, description::of_room(&hub, &room));
    let list = || {
        let (hub, description) = (hub.clone(), description.clone());
        on_disk(move || hub.results.add(id, &description))
    };
    // A full disk must not hold the webhook back.
    let mut is_listed = list().await.is_ok();
    let is_posted = delivery::post(
        &hub,
        format!("{id}-finished"),
        "match.finished",
        json!({ "match": description }),
    )
    .await;
    delivery::upload(&hub, id);
    while !is_listed && !hub.is_stopping() {
        sleep(RETRY_INTERVAL).await;
        is_listed = list().await.is_ok();
    }
    is_listed && is_posted
}
