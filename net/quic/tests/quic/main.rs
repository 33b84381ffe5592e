//! Real connections on loopback: who is let in, and who is believed.

mod limits;
mod trust;

use std::time::Duration;

use tercio_quic::door::{Knock, Reply};
use tercio_quic::{
    Arrival, Channel, Destination, Endpoint, Entrance, Error, Fingerprint, Gate, GateLimits,
    Identity, knock,
};
use tokio::sync::mpsc;

const PATIENCE: Duration = Duration::from_secs(20);

/// A host that welcomes whoever passes its gate. It passes on each such channel.
fn host(
    address: &str,
    identity: Identity,
    limits: GateLimits,
) -> (Endpoint, mpsc::UnboundedReceiver<Channel>) {
    let endpoint = Endpoint::bind(address.parse().unwrap(), identity, 64).unwrap();
    let (mut gate, (admit, admitted)) = (Gate::new(&endpoint, limits), mpsc::unbounded_channel());
    tokio::spawn(async move {
        loop {
            if let Arrival::Admitted(mut channel, _) = gate.next().await {
                channel.send(&Reply::Welcome { id: "1".into() }).await.unwrap();
                let _ = admit.send(*channel);
            }
        }
    });
    (endpoint, admitted)
}

fn pinned(host: &Endpoint) -> Destination {
    Destination::at(host.address(), host.identity().fingerprint().into())
}

/// Knocks under a new identity. Returns the channel, that identity, and a busy host's excuse.
async fn call(target: &Destination) -> Result<(Channel, Fingerprint, Option<String>), Error> {
    let endpoint = Endpoint::toward(target, Identity::generate())?;
    let mut channel = endpoint.dial(target, PATIENCE).await?;
    let excuse = match knock(&mut channel, Knock::default(), None).await? {
        Entrance::Admitted(_) => None,
        Entrance::Busy(why) => Some(why),
    };
    Ok((channel, endpoint.identity().fingerprint(), excuse))
}
