//! Watching whether the disk has room for more matches.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tracing::warn;

use crate::hub::Hub;

const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// A disk that takes longer over a small file counts as failing.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

/// Measures the folder again and again, since operators delete replays. A large one is measured
/// seldom enough to take a hundredth of the time.
pub(crate) async fn watch_size(hub: Arc<Hub>) {
    let mut pause = Duration::ZERO;
    loop {
        sleep(pause.max(Duration::from_secs(5))).await;
        let (began, theirs) = (Instant::now(), hub.clone());
        let Ok(used_bytes) = tokio::task::spawn_blocking(move || theirs.store.used_bytes()).await
        else {
            return;
        };
        let limit = hub.config.limits.disk_bytes;
        let before = hub.disk_bytes.swap(used_bytes, Ordering::Relaxed);
        if used_bytes > limit && before <= limit {
            warn!(used_bytes, limit, "limits.disk_bytes is reached; new matches are refused");
        }
        pause = began.elapsed() * 100;
    }
}

/// Tries again and again whether the disk would take another match.
pub(crate) async fn watch_health(hub: Arc<Hub>) {
    loop {
        sleep(PROBE_INTERVAL).await;
        let theirs = hub.clone();
        let mut probing = tokio::task::spawn_blocking(move || theirs.store.probe());
        let probed = match tokio::time::timeout(PROBE_TIMEOUT, &mut probing).await {
            Ok(probed) => probed,
            Err(_) => {
                hub.set_disk_error(Some("the disk does not answer".into()));
                probing.await
            }
        };
        let Ok(probed) = probed else { return };
        hub.set_disk_error(probed.err().map(|cause| cause.to_string()));
    }
}
