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

impl Hub {
    /// Sends a webhook, if there is a receiver. Returns `false` if the relay stops before it is safe.
    pub(crate) async fn post(&self, id: String, kind: &str, data: Value) -> bool {
        let Some(webhooks) = &self.webhooks else { return true };
        webhooks.post(id, kind, data, || self.is_stopping()).await
    }

    pub(crate) fn upload(&self, id: MatchId) {
        self.uploads.iter().for_each(|it| it.add(id));
    }

    /// Whether it is noted to be in the present bucket. This waits for the disk.
    pub(crate) fn is_uploaded(&self, id: MatchId) -> bool {
        self.uploads.as_ref().is_some_and(|it| self.results.upload(id) == Some(it.url(id)))
    }

    /// Whether the API can hand it out. This waits for the disk.
    pub(crate) fn has_replay(&self, id: MatchId) -> bool {
        self.store.replay(id).is_file() || self.is_uploaded(id)
    }

    pub(crate) fn has_deliveries(&self) -> bool {
        self.metrics.waiting_uploads.get() + self.metrics.waiting_webhooks.get() > 0
    }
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
