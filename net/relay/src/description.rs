//! A match as the API and the webhooks tell of it. It has the same fields in every phase.

use std::fs::File;
use std::io;
use std::net::IpAddr;

use serde::Serialize;
use serde_json::{Value, json};
use tercio_core::Seat;
use tercio_proto::handshake::Listing;
use tercio_replay::{Creator, Footer, Reader};

use crate::delivery;
use crate::hub::Hub;
use crate::meta::MatchId;
use crate::room::{Replay, Room};

/// Who has a seat.
#[derive(Clone, Serialize)]
pub(crate) struct Holder {
    pub seat: u16,
    pub name: String,
    pub team: u16,
    pub account: Option<String>,
    pub key: Option<String>,
    pub ready: bool,
    /// Where it calls from, while it is connected.
    pub address: Option<IpAddr>,
}

impl Holder {
    pub fn new(number: u16, seat: &Seat) -> Self {
        Self {
            seat: number,
            name: seat.name().into(),
            team: seat.team(),
            account: None,
            key: None,
            ready: true,
            address: None,
        }
    }
}

/// A match reads as finished once its replay can be fetched, or storing that has failed.
pub(crate) fn of_room(hub: &Hub, room: &Room) -> Value {
    let (mut listing, status) = (room.listing(), room.status().clone());
    listing.invite = Some(hub.invitation(&listing));
    let ended = (status.replay != Replay::Pending).then(|| Ended {
        footer: status.result.as_deref().cloned().unwrap_or_default(),
        has_replay: status.replay == Replay::Stored,
        cancelled: status.cancelled.clone(),
    });
    describe((room.meta.id, room.meta.creator), listing, status.roster.to_vec(), ended)
}

/// A finished match, from the disk. A relay of release 0.1 kept nothing but the replay.
pub(crate) fn of_stored(hub: &Hub, id: MatchId) -> io::Result<Value> {
    let mut description = hub.results.get(id).transpose().unwrap_or_else(|| of_replay(hub, id))?;
    let has_replay = hub.store.replay(id).is_file() || delivery::is_uploaded(hub, id);
    description["replay"] = json!(has_replay.then(|| replay_path(id)));
    Ok(description)
}

fn of_replay(hub: &Hub, id: MatchId) -> io::Result<Value> {
    let (mut reader, mut listing) =
        (Reader::new(File::open(hub.store.replay(id))?)?, Listing::default());
    while reader.next_turn()?.is_some() {
        listing.turns += 1;
    }
    let (header, provenance) = (reader.header(), reader.provenance());
    listing.name = provenance.name().unwrap_or_default().into();
    (listing.game, listing.revision) = (header.game().into(), header.start().revision());
    listing.seats = header.start().seats().len() as u32;
    let roster = (0..).zip(header.start().seats()).zip(provenance.seats()).map(
        |((number, seat), holder)| Holder {
            account: holder.account().map(Into::into),
            key: holder.key().map(Into::into),
            ..Holder::new(number, seat)
        },
    );
    let ended = Ended {
        footer: reader.footer().cloned().unwrap_or_default(),
        has_replay: true,
        cancelled: None,
    };
    Ok(describe((id, provenance.created_by()), listing, roster.collect(), Some(ended)))
}

/// What a description says of the end. All of it is null until the match is finished.
#[derive(Default)]
struct Ended {
    footer: Footer,
    has_replay: bool,
    cancelled: Option<String>,
}

fn describe(
    (id, creator): (MatchId, Creator),
    mut listing: Listing,
    mut roster: Vec<Holder>,
    ended: Option<Ended>,
) -> Value {
    if ended.is_some() {
        listing.phase = "finished".into();
        (listing.players, listing.spectators, listing.locked, listing.invite) = (0, 0, false, None);
        roster.iter_mut().for_each(|it| it.address = None);
    }
    let (mut description, ended) = (json!(listing), ended.unwrap_or_default());
    description["id"] = id.to_string().into();
    description["created_by"] = json!(creator);
    description["roster"] = json!(roster);
    description["winner"] = json!(ended.footer.outcome().and_then(|outcome| outcome.winner()));
    description["outcome"] = json!(ended.footer.outcome());
    description["confirmation"] = json!(ended.footer.confirmation());
    description["final_hash"] = json!(ended.footer.final_hash());
    description["cancelled"] = json!(ended.cancelled);
    description["replay"] = json!(ended.has_replay.then(|| replay_path(id)));
    description
}

fn replay_path(id: MatchId) -> String {
    format!("/matches/{id}/replay")
}
