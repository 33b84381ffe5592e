//! Webhooks, signed as the Standard Webhooks specification has it. Each waits in `outbox/` until its
//! receiver has taken it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::{Client, Url, redirect};
use ring::hmac;
use serde_json::{Value, json};
use tercio_quic::{random_bytes, read_or_create_secret};
use tercio_replay::unix_seconds;

use super::queue::Queue;
use super::{choose_cryptography, explain};
use crate::config::Config;
use crate::metrics::Metrics;
use crate::store::{Store, if_present, on_disk, write_whole};
use crate::{Result, bad_input};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const SECRET_PREFIX: &str = "whsec_";
const MIN_SECRET_BYTES: usize = 24;

pub(crate) struct Webhooks {
    client: Client,
    url: Url,
    key: hmac::Key,
    outbox: PathBuf,
    queue: Queue<String>,
}

impl Webhooks {
    pub fn open(config: &Config, store: &Store, metrics: &Metrics) -> Result<Option<Self>> {
        let Some(url) = &config.webhook else { return Ok(None) };
        let url = Url::parse(url).ok().filter(|it| ["http", "https"].contains(&it.scheme()));
        let url = url.ok_or_else(|| {
            bad_input("webhook is no URL; write it as https://HOST/PATH or http://HOST/PATH")
        })?;
        choose_cryptography();
        let client = Client::builder().timeout(REQUEST_TIMEOUT).redirect(redirect::Policy::none());
        // Plain HTTP must work on a machine that knows no authorities.
        let client = if url.scheme() == "http" { client.tls_certs_only([]) } else { client };
        let client =
            client.build().map_err(|it| bad_input(format_args!("webhook: {}", explain(&it))))?;
        let (outbox, queue) =
            (store.folder("outbox"), Queue::new(metrics.waiting_webhooks.clone()));
        let mut waiting: Vec<_> = store
            .entries("outbox")
            .filter_map(|it| {
                Some((it.metadata().ok()?.modified().ok(), it.file_name().into_string().ok()?))
            })
            .collect();
        waiting.sort();
        waiting
            .iter()
            .filter_map(|it| it.1.strip_suffix(".json"))
            .for_each(|id| queue.add(id.to_owned()));
        Ok(Some(Self { client, url, key: read_key(config)?, outbox, queue }))
    }

    /// Ends once the event is on the disk or, if that fails, delivered. Returns `false` if it gives up.
    pub async fn post(
        &self,
        id: String,
        kind: &str,
        data: Value,
        gives_up: impl Fn() -> bool,
    ) -> bool {
        let timestamp = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
        let body = json!({ "type": kind, "timestamp": timestamp, "data": data }).to_string();
        loop {
            let (file, bytes) = (self.file(&id), body.clone());
            // After a crash an event is told again, and its first telling is the truer one.
            let save = move || {
                if file.try_exists()? { Ok(()) } else { write_whole(&file, bytes.as_bytes()) }
            };
            if on_disk(save).await.is_ok() {
                self.queue.add(id);
                return true;
            } else if self.send(&id, body.clone()).await.is_ok() {
                return true;
            } else if gives_up() {
                return false;
            }
            tokio::time::sleep(RETRY_INTERVAL).await;
        }
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    pub(super) async fn run(self: Arc<Self>) {
        self.queue.run("a webhook", |id| self.deliver(id)).await;
    }

    async fn deliver(&self, id: String) -> std::result::Result<(), String> {
        let file = self.file(&id);
        if let Some(body) =
            if_present(tokio::fs::read_to_string(&file).await).map_err(|it| it.to_string())?
        {
            self.send(&id, body).await?;
            let _ = on_disk(move || fs::remove_file(file)).await;
        }
        Ok(())
    }

    async fn send(&self, id: &str, body: String) -> std::result::Result<(), String> {
        let timestamp = unix_seconds();
        let request = self
            .client
            .post(self.url.clone())
            .header("content-type", "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", signature(&self.key, id, timestamp, &body));
        // The URL may hold a secret, so it stays out of the log.
        let status =
            request.body(body).send().await.map_err(|it| explain(&it.without_url()))?.status();
        status.is_success().then_some(()).ok_or_else(|| format!("the receiver says {status}"))
    }

    fn file(&self, id: &str) -> PathBuf {
        self.outbox.join(format!("{id}.json"))
    }
}

fn signature(key: &hmac::Key, id: &str, timestamp: u64, body: &str) -> String {
    format!(
        "v1,{}",
        STANDARD.encode(hmac::sign(key, format!("{id}.{timestamp}.{body}").as_bytes()))
    )
}

fn read_key(config: &Config) -> Result<hmac::Key> {
    let path =
        config.webhook_secret_file.clone().unwrap_or_else(|| config.data.join("webhook.secret"));
    if config.webhook_secret_file.is_some() && !path.exists() {
        return Err(bad_input(format_args!("webhook_secret_file: there is no {}", path.display())));
    }
    let text = read_or_create_secret(&path, || {
        format!("{SECRET_PREFIX}{}\n", STANDARD.encode(random_bytes::<32>()))
    })?;
    let bytes = STANDARD
        .decode(text.trim().trim_start_matches(SECRET_PREFIX))
        .ok()
        .filter(|it| it.len() >= MIN_SECRET_BYTES);
    let rule = || {
        bad_input(format_args!(
            "{}: a webhook's secret is {SECRET_PREFIX} and at least {MIN_SECRET_BYTES} bytes in base64",
            path.display()
        ))
    };
    Ok(hmac::Key::new(hmac::HMAC_SHA256, &bytes.ok_or_else(rule)?))
}
