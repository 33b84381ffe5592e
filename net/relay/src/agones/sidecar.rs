//! The part of Agones's REST API that a relay uses. Its whole numbers of 64 bits are strings.

use std::collections::HashMap;
use std::time::Duration;

use reqwest::{Client, Method};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use crate::delivery::{choose_cryptography, explain};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
const COUNTER: &str = "v1beta1/counters/rooms";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct GameServer {
    pub object_meta: Option<Meta>,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Meta {
    pub labels: HashMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Status {
    pub state: String,
    pub address: String,
    pub ports: Vec<Port>,
    pub counters: HashMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Port {
    pub name: String,
    pub port: u16,
}

pub(super) struct Counter {
    pub count: u64,
    pub capacity: u64,
}

pub(super) struct Sidecar {
    client: Client,
    address: String,
}

impl Sidecar {
    pub fn new(address: String) -> Result<Self, String> {
        choose_cryptography();
        let client =
            Client::builder().timeout(REQUEST_TIMEOUT).no_proxy().tls_certs_only([]).build();
        Ok(Self { client: client.map_err(|it| explain(&it))?, address })
    }

    pub async fn game_server(&self) -> Result<GameServer, String> {
        self.get("gameserver").await
    }

    /// Says `health`, `ready`, `allocate` or `shutdown`.
    pub async fn say(&self, word: &str) -> Result<(), String> {
        self.change(Method::POST, word, json!({})).await
    }

    pub async fn rooms(&self) -> Result<Counter, String> {
        let counter: Value = self.get(COUNTER).await?;
        // A field that is 0 may be left out. The limit keeps a wrong answer from filling the memory.
        let number = |field| {
            counter[field].as_str().and_then(|it| it.parse().ok()).unwrap_or(0_u64).min(1 << 20)
        };
        Ok(Counter { count: number("count"), capacity: number("capacity") })
    }

    /// A difference, unlike a new count, does not undo an allocation that is made meanwhile.
    pub async fn change_rooms(&self, by: i64) -> Result<(), String> {
        self.change(Method::PATCH, COUNTER, json!({ "countDiff": by.to_string() })).await
    }

    pub async fn set_capacity(&self, rooms: u64) -> Result<(), String> {
        self.change(Method::PATCH, COUNTER, json!({ "capacity": rooms.to_string() })).await
    }

    async fn change(&self, method: Method, path: &str, body: Value) -> Result<(), String> {
        self.request(method, path, Some(body)).await.map(drop).map_err(|it| explain(&it))
    }

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, String> {
        let answer = async { self.request(Method::GET, path, None).await?.json().await };
        answer.await.map_err(|it| explain(&it))
    }

    async fn request(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> reqwest::Result<reqwest::Response> {
        let request = self.client.request(method, format!("http://{}/{path}", self.address));
        body.iter()
            .fold(request, |request, body| request.json(body))
            .send()
            .await?
            .error_for_status()
    }
}
