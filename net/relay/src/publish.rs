//! Moving a finished match's replay to `replays/`, for as long as that takes.

use std::sync::Arc;
use std::time::Duration;

use tercio_record::Recording;
use tokio::time::sleep;
use tracing::{error, info};

use crate::hub::Hub;
use crate::room::{Replay, Room};
use crate::store::on_disk;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// Ends once the replay is published or lost, or after a last try when the relay stops. Without a
/// recording, the journal is finished already.
pub(crate) async fn publish(hub: Arc<Hub>, room: Arc<Room>, recording: Option<Recording>) {
    let id = room.meta.id;
    if let Some(recording) = recording {
        while !recording.is_done() && !hub.is_stopping() {
            let trouble = recording.trouble();
            let pause = if trouble.is_some() { RETRY_INTERVAL } else { POLL_INTERVAL };
            trouble.into_iter().for_each(|cause| report_delay(&room, cause));
            sleep(pause).await;
        }
        if let Err(cause) = on_disk(move || recording.close()).await {
            return report_loss(&hub, &room, &cause);
        }
    }
    loop {
        let (is_last_try, theirs) = (hub.is_stopping(), hub.clone());
        match on_disk(move || theirs.store.publish(id)).await {
            Ok(true) => break,
            Ok(false) => return report_loss(&hub, &room, &"its journal was removed"),
            Err(cause) => report_delay(&room, cause.to_string()),
        }
        if is_last_try {
            return;
        }
        sleep(RETRY_INTERVAL).await;
    }
    if std::mem::replace(&mut room.status().replay, Replay::Stored) != Replay::Pending {
        info!(%id, "replay is published");
    }
}

pub(crate) fn report_delay(room: &Room, cause: String) {
    let replay = &mut room.status().replay;
    if *replay == Replay::Pending {
        error!(id = %room.meta.id, cause, "replay cannot be published yet; the relay keeps trying");
    }
    *replay = Replay::Delayed(cause);
}

pub(crate) fn report_loss(hub: &Hub, room: &Room, cause: &dyn std::fmt::Display) {
    error!(id = %room.meta.id, %cause, "replay cannot be stored; what was written stays in matches/");
    hub.metrics.lost_replays.inc();
    room.status().replay = Replay::Absent;
}
