//! What a relay sends to other services: webhooks, and replays for a bucket.

mod bucket;
mod queue;
mod uploads;
mod webhooks;

use std::error::Error;
use std::sync::Arc;

use serde_json::Value;

pub use self::bucket::Bucket;
pub(crate) use self::uploads::Uploads;
pub(crate) use self::webhooks::Webhooks;
use crate::hub::Hub;
use crate::meta::MatchId;

/// Goes on with what was waiting when the relay last stopped, and delivers whatever is added.
pub(crate) fn start(hub: &Arc<Hub>) {
    if let Some(webhooks) = hub.webhooks.clone() {
        tokio::spawn(webhooks.run());
    }
    if let Some(uploads) = hub.uploads.clone() {
        tokio::spawn(uploads.run(hub.clone()));
    }
}

/// Sends a webhook, if there is a receiver. Returns `false` if the relay stops before it is safe.
pub(crate) async fn post(hub: &Hub, id: String, kind: &str, data: Value) -> bool {
    let Some(webhooks) = &hub.webhooks else { return true };
    webhooks.post(id, kind, data, || hub.is_stopping()).await
}

pub(crate) fn upload(hub: &Hub, id: MatchId) {
    hub.uploads.iter().for_each(|it| it.add(id));
}

/// Whether the replay is noted to be in the present bucket. This waits for the disk.
pub(crate) fn is_uploaded(hub: &Hub, id: MatchId) -> bool {
    hub.uploads.as_ref().is_some_and(|it| hub.results.upload(id) == Some(it.url(id)))
}

/// Whether every webhook and replay is delivered.
pub(crate) fn is_idle(hub: &Hub) -> bool {
    hub.webhooks.iter().all(|it| it.is_idle()) && hub.uploads.iter().all(|it| it.is_idle())
}

/// HTTP clients take their cryptography from the process. A program that has chosen keeps its choice.
pub(crate) fn choose_cryptography() {
    let _ = Arc::unwrap_or_clone(tercio_quic::provider()).install_default();
}

/// An error with its first cause, which is the one that says what to mend.
pub(crate) fn explain(error: &dyn Error) -> String {
    let causes = std::iter::successors(error.source(), |it| (*it).source());
    match causes.last().map(ToString::to_string).filter(|it| !error.to_string().contains(it)) {
        Some(cause) => format!("{error}: {cause}"),
        None => error.to_string(),
    }
}
