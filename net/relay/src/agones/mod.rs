//! A relay's life as a game server of Agones, with many matches at once.
//!
//! Each second it reads what Agones believes, and mends whatever differs. So no call that is lost
//! matters, and a sidecar that is late or absent costs nothing but a warning.

mod counter;
mod sidecar;

use std::sync::Arc;
use std::time::Duration;

use tercio_quic::listen_address;
use tokio::time::{Instant, sleep};
use tracing::{info, warn};

use self::counter::RoomCounter;
use self::sidecar::{GameServer, Sidecar, Status};
use crate::capacity;
use crate::config::Config;
use crate::hub::Hub;
use crate::{Result, bad_input};

const INTERVAL: Duration = Duration::from_secs(1);
/// A fleet puts this label on the relays that it no longer wants.
const RETIRING: &str = "tercio/retiring";

pub(crate) struct Agones {
    sidecar: Sidecar,
}

impl Agones {
    pub fn open(config: &Config) -> Result<Option<Self>> {
        let Some(address) = config.agones.as_deref().map(listen_address).transpose()? else {
            return Ok(None);
        };
        Ok(Some(Self { sidecar: Sidecar::new(address.to_string()).map_err(bad_input)? }))
    }

    pub async fn run(self: Arc<Self>, hub: Arc<Hub>) {
        let (mut rooms, mut trouble) = (RoomCounter::default(), None);
        loop {
            let (_, tended) = tokio::join!(self.sidecar.say("health"), self.tend(&hub, &mut rooms));
            match (std::mem::replace(&mut trouble, tended.clone().err()), tended) {
                (None, Err(cause)) => {
                    warn!(?cause, "Agones does not answer; the relay serves on, and keeps trying")
                }
                (Some(_), Ok(())) => info!("Agones answers"),
                _ => {}
            }
            sleep(INTERVAL).await;
        }
    }

    /// Says that the relay has drained.
    pub async fn shut_down(&self) {
        if let Err(cause) = self.sidecar.say("shutdown").await {
            warn!(?cause, "Agones is not told of the shutdown");
        }
    }

    async fn tend(&self, hub: &Hub, rooms: &mut RoomCounter) -> std::result::Result<(), String> {
        let GameServer { object_meta, status } = self.sidecar.game_server().await?;
        let labels = object_meta.unwrap_or_default().labels;
        let Some(address) = public_address(&status, hub.config.public_address.as_deref()) else {
            return Ok(());
        };
        hub.set_public_address(address);

        let is_retiring = labels.contains_key(RETIRING);
        let taken = match status.counters.contains_key("rooms") {
            true => self.count_rooms(hub, rooms, is_retiring).await?,
            false => hub.rooms.count().0,
        };
        // Agones leaves an allocated server alone, and may delete a ready one with all that it holds.
        let is_needed = taken > 0 || !crate::delivery::is_idle(hub);
        match &*status.state {
            _ if hub.is_draining() => Ok(()),
            "Ready" | "Allocated" if is_retiring && !is_needed => {
                self.sidecar.say("shutdown").await
            }
            "Ready" if is_needed => self.sidecar.say("allocate").await,
            "Allocated" if !is_needed => self.sidecar.say("ready").await,
            "PortAllocation" | "Creating" | "Starting" | "Scheduled" => {
                self.sidecar.say("ready").await
            }
            _ => Ok(()),
        }
    }

    async fn count_rooms(
        &self,
        hub: &Hub,
        rooms: &mut RoomCounter,
        is_retiring: bool,
    ) -> std::result::Result<u64, String> {
        // A match is created after its room is counted, so this order never sees it first.
        let ((open, created), counter) = (hub.rooms.count(), self.sidecar.rooms().await?);
        let taken = rooms.reconcile(Instant::now(), counter.count, open, created);
        // A relay that takes no match shows no free room, so the fleet neither chooses it nor counts on it.
        rooms.capacity = rooms.capacity.max(counter.capacity);
        let capacity = if is_retiring || capacity::check(hub).is_err() {
            taken.min(rooms.capacity)
        } else {
            rooms.capacity
        };
        let change = taken.min(counter.capacity) as i64 - counter.count as i64;
        if change != 0 {
            self.sidecar.change_rooms(change).await?;
            rooms.note_change(change);
        }
        if capacity != counter.capacity {
            self.sidecar.set_capacity(capacity).await?;
        }
        Ok(taken)
    }
}

/// The node's address and the port named `game`, or else the first. The operator's setting comes first.
fn public_address(status: &Status, configured: Option<&str>) -> Option<String> {
    let port = status.ports.iter().find(|it| it.name == "game").or(status.ports.first())?.port;
    let host = configured.or(Some(&*status.address)).filter(|it| !it.is_empty())?;
    tercio_quic::public_address(([0; 4], port).into(), Some(host)).ok()
}
