//! Taking a caller to its match, and creating the match if the caller may.

use std::sync::Arc;
use std::time::Duration;

use tercio_core::decode_named;
use tercio_quic::door::{Knock, Reply, Request};
use tercio_quic::{Channel, Description};
use tercio_replay::Creator;
use tracing::debug;

use crate::hub::{Hub, Refusal};
use crate::papers::{MatchId, Papers};
use crate::room::{Order, Room};

/// How long a creator has to send its map and rules.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// What a description may hold beside its setup.
pub(crate) const SEATS_AND_SETTINGS_BYTES: usize = 256 << 10;

pub(crate) async fn serve(hub: Arc<Hub>, mut channel: Box<Channel>, request: Request) {
    let refusal = match request {
        Request::List {} => {
            return channel.close_with(Reply::Matches { matches: hub.listings() }).await;
        }
        Request::Peer {} => Refusal::new("malformed", "this is a relay, not a player"),
        Request::Join(knock) => {
            let is_referee = channel.key() == hub.keys.referee.fingerprint();
            let admitted = find(&hub, &mut channel, &knock).await.and_then(|room| {
                let seat = if is_referee { Ok(None) } else { room.papers.admit(&knock) };
                Ok((seat.map_err(|why| Refusal::new("credentials", why))?, room))
            });
            match admitted {
                Ok((seat, room)) => return room.order(Order::Enter(channel, seat)),
                Err(refusal) => refusal,
            }
        }
    };
    hub.metrics.count_refusal(refusal.reason);
    debug!(address = %channel.address(), reason = refusal.reason, detail = ?refusal.message, "caller refused");
    channel.close_with(Reply::Refused { message: refusal.message }).await;
}

async fn find(hub: &Arc<Hub>, channel: &mut Channel, knock: &Knock) -> Result<Arc<Room>, Refusal> {
    knock.validate().map_err(|error| Refusal::new(Refusal::INVALID, error))?;
    let absent = |why: &str| {
        Refusal::new("no_such_match", format_args!("the relay has no match {:?}{why}", knock.name))
    };
    if let Some(id) = &knock.id {
        return id.parse().ok().and_then(|id| hub.room(id)).ok_or_else(|| absent(" any more"));
    }
    if let Some(room) = hub.room_named(&knock.name) {
        return Ok(room);
    } else if !knock.can_create || knock.ticket.is_some() {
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
    let limit_bytes = hub.config.match_limits.setup_bytes as usize + SEATS_AND_SETTINGS_BYTES;
    let upload = async {
        channel.send(&Reply::Describe {}).await?;
        channel.receive_bytes(limit_bytes).await
    };
    let refuse = |why: &dyn std::fmt::Display| {
        Refusal::new(Refusal::INVALID, format_args!("the map and rules did not arrive: {why}"))
    };
    let bytes = tokio::time::timeout(UPLOAD_TIME, upload).await.map_err(|error| refuse(&error))?;
    let bytes = bytes.map_err(|error| refuse(&error))?;
    hub.create(move |_| {
        let description: Description = decode_named(&bytes).map_err(|error| {
            format!("the match is not understood: {error}; is this relay older than the game?")
        })?;
        let is_new = description.earlier_turns.is_empty();
        let creator = if is_new { Creator::Player } else { Creator::Resume };
        Ok((
            Papers::new(MatchId::new(), &knock.name, creator, knock.password.as_deref()),
            description,
        ))
    })
    .await
}
