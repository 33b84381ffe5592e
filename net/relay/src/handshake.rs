//! Taking a client to its match, and creating the match if the client may.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tercio_core::decode_named;
use tercio_proto::Phase;
use tercio_proto::handshake::{
    Access, Credentials, Description, Hello, JoinRequest, Reply, name_key,
};
use tercio_quic::{Budget, Channel, PendingConnection};
use tercio_replay::Creator;
use tracing::debug;

use crate::bans::{BanSubject, Target};
use crate::capacity;
use crate::hub::Hub;
use crate::meetings;
use crate::meta::{MatchId, MatchMeta};
use crate::overload::SAMPLE_INTERVAL;
use crate::refusal::Refusal;
use crate::room::{Room, RoomCommand};

/// How long a creator has to send its map and rules.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// How long a newcomer to a match waits for an overload to pass.
const OVERLOAD_TIMEOUT: Duration = Duration::from_secs(3);
/// What a description may hold beside its setup.
pub(crate) const SEATS_AND_SETTINGS_BYTES: usize = 256 << 10;
/// What may wait to be sent to a player beside the setup, which is a snapshot's chunks at most.
const PLAYER_QUEUE_BYTES: usize = 288 << 10;

pub(crate) async fn serve(hub: Arc<Hub>, mut pending: Box<PendingConnection>) {
    let is_return = matches!(&pending.hello, Hello::Join(request) if request.match_id.is_some());
    let subject = BanSubject {
        key: Some(pending.channel.key()),
        account: None,
        address: Some(pending.channel.address().ip()),
    };
    if let Err(refusal) = hub.bans.check(subject) {
        return refuse(&hub, pending.channel, refusal, false).await;
    }
    let refusal = match &pending.hello {
        Hello::List {} => match list(&hub, &mut pending.channel) {
            Ok(reply) => return pending.channel.close_with(reply).await,
            Err(refusal) => refusal,
        },
        Hello::Join(request) => match join(&hub, &mut pending.channel, request).await {
            // It may have tried again while it waited here, and must not displace itself.
            Ok(_) if pending.channel.is_abandoned() => return,
            Ok((room, access)) => {
                let subject = BanSubject {
                    account: room.meta.account_of(&access, &request.credentials),
                    ..subject
                };
                let Err(refusal) = hub.bans.check(subject) else {
                    room.send(RoomCommand::Enter(pending, access));
                    // A ban that came in between has reached the match before the client.
                    let banned = subject.key.filter(|_| hub.bans.check(subject).is_err());
                    return banned
                        .into_iter()
                        .for_each(|key| room.send(RoomCommand::Remove(Target::Key(key))));
                };
                refusal
            }
            Err(refusal) => refusal,
        },
        Hello::Meet(request) => match meetings::enter(&hub, &mut pending.channel, request) {
            Ok(membership) => {
                return tokio::select! {
                    () = membership.serve(pending.channel) => {}
                    () = hub.bans.catch(subject) => {}
                };
            }
            Err(refusal) => refusal,
        },
        _ => Refusal::new("malformed", "this is a relay, not a player"),
    };
    refuse(&hub, pending.channel, refusal, is_return).await;
}

async fn refuse(
    hub: &Hub,
    channel: Channel,
    Refusal { reason, message }: Refusal,
    is_return: bool,
) {
    hub.metrics.count_refusal(reason);
    debug!(address = %channel.address(), reason, detail = ?message, "client refused");
    let may_pass = is_return && matches!(reason, Refusal::OVERLOADED | Refusal::LACKS_MEMORY);
    channel
        .close_with(if may_pass { Reply::Busy { message } } else { Reply::Refused { message } })
        .await;
}

fn list(hub: &Hub, channel: &mut Channel) -> Result<Reply, Refusal> {
    capacity::check_load(hub)?;
    let matches = hub.rooms.listings();
    let bytes =
        matches.iter().map(|it| 2 * (size_of_val(it) + it.name.len() + it.game.len())).sum();
    prepay(hub, channel, &hub.memory.newcomers, bytes)
        .map(|()| Reply::Matches { matches, is_player: false })
}

pub(crate) fn prepay(
    hub: &Hub,
    channel: &mut Channel,
    budget: &Budget,
    queue_bytes: usize,
) -> Result<(), Refusal> {
    channel.prepay(budget, queue_bytes).then_some(()).ok_or_else(|| capacity::lacks_memory(hub))
}

/// Finds the client's match, and charges the connection to a budget.
async fn join(
    hub: &Arc<Hub>,
    channel: &mut Channel,
    request: &JoinRequest,
) -> Result<(Arc<Room>, Access), Refusal> {
    let room = find(hub, channel, request).await?;
    let (phase, setup_bytes) = {
        let status = room.status();
        (status.phase, status.setup_bytes)
    };
    channel.set_budget(hub.memory.messages.clone());
    let (given, has_ticket) = (&request.credentials, request.credentials.ticket.is_some());
    // A seat has one connection, so those who hold one in a running match cannot use up the budget
    // that is kept for them. They need no password, since the handshake has proved their keys.
    let is_known = !room.meta.is_matchmade() && room.players().contains_key(&channel.key());
    if !request.spectating && (is_known || (phase != Phase::Lobby && has_ticket)) {
        let access = match has_ticket {
            true => screen(hub, &room, given.clone()).await?,
            false => room.meta.access(&hub.keys.mac_key, &Credentials::default()),
        };
        prepay(hub, channel, &hub.memory.players, setup_bytes + PLAYER_QUEUE_BYTES)?;
        return Ok((room, access));
    }
    // Even a lobby's connections cost time. Many an overload is a rush of clients, and soon over.
    let deadline = Instant::now() + OVERLOAD_TIMEOUT;
    while capacity::check_load(hub).is_err() && Instant::now() < deadline {
        tokio::time::sleep(SAMPLE_INTERVAL).await;
    }
    capacity::check_load(hub)?;
    // A matchmaker was promised this match, so its players come before other newcomers.
    let budget = if has_ticket { &hub.memory.messages } else { &hub.memory.newcomers };
    prepay(hub, channel, budget, setup_bytes)?;
    screen(hub, &room, given.clone()).await.map(|access| (room, access))
}

/// What the match asks of clients. Its host will judge this one, but one who is sure to be refused
/// is turned away here, so that it costs the match nothing.
async fn screen(hub: &Hub, room: &Room, given: Credentials) -> Result<Access, Refusal> {
    let (meta, key) = (room.meta.clone(), hub.keys.mac_key);
    let is_slow = meta.is_slow_to_admit(&given);
    let check = move || {
        let access = meta.access(&key, &given);
        access.admit(&given).map(|_| access).map_err(|why| Refusal::new("credentials", why))
    };
    if is_slow { hub.player_workers.run(check).await } else { check() }
}

async fn find(
    hub: &Arc<Hub>,
    channel: &mut Channel,
    request: &JoinRequest,
) -> Result<Arc<Room>, Refusal> {
    let given @ Credentials { name, ticket, .. } = &request.credentials;
    given.validate().map_err(Refusal::invalid)?;
    let absent = |why: &str| {
        Refusal::new("no_such_match", format_args!("the relay has no match {name:?}{why}"))
    };
    if let Some(id) = request.match_id {
        return hub.rooms.get(MatchId(id)).ok_or_else(|| absent(" any more"));
    } else if let Some(room) = hub.rooms.named(name) {
        return Ok(room);
    } else if !request.can_create || request.spectating || ticket.is_some() {
        // After a restart, the relay knows its finished matches by id alone.
        let unknown = || absent(if ticket.is_some() { "; it may be over" } else { "" });
        return Err(why_over(hub, given).unwrap_or_else(unknown));
    } else if !hub.config.players_create_matches {
        return Err(absent(", and only its matchmaker may create one"));
    }
    // Another client may make it in the meantime.
    create(hub, channel, given.clone())
        .await
        .or_else(|refusal| hub.rooms.named(name).ok_or(refusal))
}

/// What became of the latest match of this name, for a client who may know of it.
fn why_over(hub: &Hub, given: &Credentials) -> Option<Refusal> {
    let room = hub.rooms.latest(|it| name_key(&it.name) == name_key(&given.name))?;
    if given.ticket.is_some() || room.meta.is_matchmade() {
        let access = room.meta.access(&hub.keys.mac_key, &Credentials::default());
        access.admit(given).ok().flatten()?;
    }
    let message = match &room.status().cancelled {
        Some(why) => format!("the match {:?} was closed before it started: {why}", given.name),
        None => format!("the match {:?} is over", given.name),
    };
    Some(Refusal::new("no_such_match", message))
}

async fn create(
    hub: &Arc<Hub>,
    channel: &mut Channel,
    given: Credentials,
) -> Result<Arc<Room>, Refusal> {
    capacity::check(hub)?;
    prepay(hub, channel, &hub.memory.newcomers, 0)?;
    channel.set_budget(hub.memory.newcomers.clone());
    let limit_bytes = hub.config.match_limits.setup_bytes as usize + SEATS_AND_SETTINGS_BYTES;
    let upload = async {
        channel.send(&Reply::Describe { max_bytes: limit_bytes as u64 }).await?;
        channel.receive_bytes(limit_bytes).await
    };
    let refuse = |why: &dyn std::fmt::Display| {
        Refusal::invalid(format_args!("the map and rules did not arrive: {why}"))
    };
    let bytes = tokio::time::timeout(UPLOAD_TIME, upload).await.map_err(|error| refuse(&error))?;
    let bytes = bytes.map_err(|error| refuse(&error))?;
    let charge =
        hub.memory.newcomers.charge(bytes.len()).ok_or_else(|| capacity::lacks_memory(hub))?;
    crate::opening::create(hub, &hub.player_workers, move |_| {
        let _charge = charge;
        let description: Description = decode_named(&bytes).map_err(|error| {
            Refusal::invalid(format_args!(
                "the match is not understood: {error}; is this relay older than the game?"
            ))
        })?;
        let is_new = description.earlier_turns.is_empty();
        let creator = if is_new { Creator::Player } else { Creator::Resume };
        let meta = MatchMeta::new(MatchId::new(), &given.name, creator, given.password.as_deref());
        Ok((meta, description))
    })
    .await
}
