//! Copying each replay to the bucket. What is left to do follows from the folder, so it survives a restart.

use std::io;
use std::io::ErrorKind::{InvalidData, UnexpectedEof};
use std::sync::Arc;

use serde_json::json;

use super::queue::Queue;
use super::{Bucket, explain};
use super::{is_uploaded, post};
use crate::config::Config;
use crate::hub::Hub;
use crate::meta::MatchId;
use crate::metrics::Metrics;
use crate::store::{if_present, on_disk};
use crate::{Result, description};

pub(crate) struct Uploads {
    bucket: Bucket,
    queue: Queue<MatchId>,
}

impl Uploads {
    pub fn open(config: &Config, metrics: &Metrics) -> Result<Option<Self>> {
        let bucket = config.bucket.as_deref().map(Bucket::open).transpose()?;
        Ok(bucket.map(|bucket| Self { bucket, queue: Queue::new(metrics.waiting_uploads.clone()) }))
    }

    /// Does whatever is left to do for this replay, if anything.
    pub fn add(&self, id: MatchId) {
        self.queue.add(id);
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn url(&self, id: MatchId) -> String {
        self.bucket.url(&self.key(id))
    }

    pub async fn size(&self, id: MatchId) -> io::Result<u64> {
        self.bucket.size(&self.key(id)).await
    }

    pub async fn read(&self, id: MatchId) -> io::Result<Vec<u8>> {
        self.bucket.read(&self.key(id)).await
    }

    fn key(&self, id: MatchId) -> String {
        self.bucket.key(&format!("{id}.tercio"))
    }

    pub(super) async fn run(self: Arc<Self>, hub: Arc<Hub>) {
        let (uploads, theirs) = (self.clone(), hub.clone());
        tokio::task::spawn_blocking(move || {
            let is_left = |id: &MatchId| theirs.config.prune_replays || !is_uploaded(&theirs, *id);
            theirs.store.replays().into_iter().filter(is_left).for_each(|id| uploads.add(id));
        });
        if let Err(cause) = self.bucket.probe().await {
            tracing::error!(cause = ?cause.to_string(), "the bucket cannot be used; replays wait here until it can");
        }
        let (uploads, hub) = (&self, &hub);
        self.queue
            .run("a replay", |id| async move {
                uploads.deliver(hub, id).await.map_err(|it| explain(&it))
            })
            .await;
    }

    async fn deliver(&self, hub: &Arc<Hub>, id: MatchId) -> io::Result<()> {
        let (file, url, theirs) = (hub.store.replay(id), self.url(id), hub.clone());
        let Some(local) = if_present(tokio::fs::metadata(&file).await)? else { return Ok(()) };
        // Without its replay, a match that could still be restored would be played again.
        let (is_noted, is_open) =
            on_disk(move || Ok((is_uploaded(&theirs, id), theirs.store.has_match(id)))).await?;
        let prunes = hub.config.prune_replays && !is_open;
        let is_there =
            async || Ok::<_, io::Error>(if_present(self.size(id).await)? == Some(local.len()));
        if !is_noted || (prunes && !is_there().await?) {
            self.bucket.write(&self.key(id), &file).await?;
            let theirs = hub.clone();
            let described = match on_disk(move || description::of_stored(&theirs, id)).await {
                // A damaged replay has no result to keep.
                Err(error) if matches!(error.kind(), InvalidData | UnexpectedEof) => None,
                described => Some(described?),
            };
            let data = json!({ "id": id.to_string(), "url": url, "bytes": local.len() });
            if !post(hub, format!("{id}-stored"), "replay.stored", data).await {
                return Err(io::Error::other("the relay is stopping"));
            }
            let theirs = hub.clone();
            on_disk(move || {
                // The result must outlast the replay, which may be all that a match has.
                described
                    .iter()
                    .filter(|_| !is_open)
                    .try_for_each(|it| theirs.results.keep(id, it))?;
                theirs.results.note_upload(id, &url)
            })
            .await?;
        }
        if prunes {
            tokio::fs::remove_file(file).await?;
        }
        Ok(())
    }
}
