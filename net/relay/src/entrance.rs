//! Taking a caller to its match, and creating the match if the caller may.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tercio_core::decode_named;
use tercio_proto::{Credentials, Phase, Ticket};
use tercio_quic::door::{Knock, Reply, Request};
use tercio_quic::{Budget, Channel, Description};
use tercio_replay::Creator;
use tracing::debug;

use crate::hub::{Hub, Refusal};
use crate::overload::SAMPLE_INTERVAL;
use crate::papers::{MatchId, Papers};
use crate::room::{Order, Room};

/// How long a creator has to send its map and rules.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// How long a newcomer to a match waits for an overload to pass.
const OVERLOAD_PATIENCE: Duration = Duration::from_secs(3);
/// What a description may hold beside its setup.
pub(crate) const SEATS_AND_SETTINGS_BYTES: usize = 256 << 10;
/// What may wait to be sent to a player beside the setup, which is a snapshot's chunks at most.
const PLAYER_QUEUE_BYTES: usize = 288 << 10;

pub(crate) async fn serve(hub: Arc<Hub>, mut channel: Box<Channel>, request: Request) {
    let is_return = matches!(&request, Request::Join(knock) if knock.id.is_some());
    let refusal = match request {
        Request::List {} => match list(&hub, &mut channel) {
            Ok(reply) => return channel.close_with(reply).await,
            Err(refusal) => refusal,
        },
        Request::Peer(_) => Refusal::new("malformed", "this is a relay, not a player"),
        Request::Join(knock) => match join(&hub, &mut channel, knock).await {
            Ok((room, ticket)) => return room.order(Order::Enter(channel, ticket)),
            Err(refusal) => refusal,
        },
    };
    let Refusal { reason, message } = refusal;
    hub.metrics.count_refusal(reason);
    debug!(address = %channel.address(), reason, detail = ?message, "caller refused");
    let may_pass = is_return && ["overloaded", "memory_bytes"].contains(&reason);
    channel
        .close_with(if may_pass { Reply::Busy { message } } else { Reply::Refused { message } })
        .await;
}

fn list(hub: &Hub, channel: &mut Channel) -> Result<Reply, Refusal> {
    hub.check_load()?;
    let matches = hub.listings();
    let bytes =
        matches.iter().map(|it| 2 * (size_of_val(it) + it.name.len() + it.game.len())).sum();
    prepay(hub, channel, &hub.memory.newcomers, bytes).map(|()| Reply::Matches { matches })
}

fn prepay(
    hub: &Hub,
    channel: &mut Channel,
    budget: &Budget,
    queue_bytes: usize,
) -> Result<(), Refusal> {
    channel.prepay(budget, queue_bytes).then_some(()).ok_or_else(|| hub.lacks_memory())
}

/// The caller's match, and what its ticket is for.
async fn join(
    hub: &Arc<Hub>,
    channel: &mut Channel,
    knock: Knock,
) -> Result<(Arc<Room>, Option<Ticket>), Refusal> {
    let room = find(hub, channel, &knock).await?;
    let (phase, setup_bytes) = {
        let status = room.status();
        (status.phase, status.setup_bytes)
    };
    channel.set_budget(hub.memory.messages.clone());
    let (key, given) = (channel.key(), knock.credentials);
    let (has_ticket, is_matchmade) = (given.ticket.is_some(), room.papers.is_matchmade());
    // The handshake has proved these keys, so they need no password.
    let is_known = key == hub.keys.referee.fingerprint()
        || (!is_matchmade && room.players().contains_key(&key));
    if is_known || (phase != Phase::Lobby && has_ticket) {
        let ticket = if has_ticket { admit(hub, &room, given).await? } else { None };
        prepay(hub, channel, &hub.memory.players, setup_bytes + PLAYER_QUEUE_BYTES)?;
        return Ok((room, ticket));
    }
    // Even a lobby's connections cost time. Many an overload is a rush of callers, and soon over.
    let deadline = Instant::now() + OVERLOAD_PATIENCE;
    while hub.check_load().is_err() && Instant::now() < deadline {
        tokio::time::sleep(SAMPLE_INTERVAL).await;
    }
    hub.check_load()?;
    // A matchmaker was promised this match, so its players come before other newcomers.
    let budget = if has_ticket { &hub.memory.messages } else { &hub.memory.newcomers };
    prepay(hub, channel, budget, setup_bytes)?;
    admit(hub, &room, given).await.map(|ticket| (room, ticket))
}

async fn admit(hub: &Hub, room: &Room, given: Credentials) -> Result<Option<Ticket>, Refusal> {
    let (papers, key) = (room.papers.clone(), hub.keys.marking);
    let is_slow = papers.is_slow_to_admit(&given);
    let check = move || {
        papers.access(&key, &given).admit(&given).map_err(|why| Refusal::new("credentials", why))
    };
    if is_slow { hub.player_workers.run(check).await } else { check() }
}

async fn find(hub: &Arc<Hub>, channel: &mut Channel, knock: &Knock) -> Result<Arc<Room>, Refusal> {
    knock.validate().map_err(Refusal::invalid)?;
    let absent = |why: &str| {
        Refusal::new("no_such_match", format_args!("the relay has no match {:?}{why}", knock.name))
    };
    if let Some(id) = &knock.id {
        return id.parse().ok().and_then(|id| hub.room(id)).ok_or_else(|| absent(" any more"));
    }
    if let Some(room) = hub.room_named(&knock.name) {
        return Ok(room);
    } else if !knock.can_create || knock.credentials.ticket.is_some() {
        return Err(absent(""));
    } else if !hub.config.players_create_matches {
        return Err(absent(", and only its matchmaker may create one"));
    }
    match create(hub, channel, knock.clone()).await {
        // Another caller may have made it in the meantime.
        Err(refusal) => hub.room_named(&knock.name).ok_or(refusal),
        created => created,
    }
}

async fn create(hub: &Arc<Hub>, channel: &mut Channel, knock: Knock) -> Result<Arc<Room>, Refusal> {
    hub.check_capacity()?;
    prepay(hub, channel, &hub.memory.newcomers, 0)?;
    channel.set_budget(hub.memory.newcomers.clone());
    let limit_bytes = hub.config.match_limits.setup_bytes as usize + SEATS_AND_SETTINGS_BYTES;
    let upload = async {
        channel.send(&Reply::Describe {}).await?;
        channel.receive_bytes(limit_bytes).await
    };
    let refuse = |why: &dyn std::fmt::Display| {
        Refusal::invalid(format_args!("the map and rules did not arrive: {why}"))
    };
    let bytes = tokio::time::timeout(UPLOAD_TIME, upload).await.map_err(|error| refuse(&error))?;
    let bytes = bytes.map_err(|error| refuse(&error))?;
    let charge = hub.memory.newcomers.charge(bytes.len()).ok_or_else(|| hub.lacks_memory())?;
    hub.create(&hub.player_workers, move |_| {
        let _charge = charge;
        let description: Description = decode_named(&bytes).map_err(|error| {
            format!("the match is not understood: {error}; is this relay older than the game?")
        })?;
        let is_new = description.earlier_turns.is_empty();
        let creator = if is_new { Creator::Player } else { Creator::Resume };
        Ok((
            Papers::new(
                MatchId::new(),
                &knock.name,
                creator,
                knock.credentials.password.as_deref(),
            ),
            description,
        ))
    })
    .await
}
