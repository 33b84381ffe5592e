//! Real connections on loopback: who is let in, and who is believed.

mod limits;
mod trust;

use std::time::Duration;

use tercio_proto::handshake::{Hello, Reply};
use tercio_quic::{
    AcceptLimits, Acceptor, Arrival, Channel, Destination, Endpoint, Error, Fingerprint, Identity,
};
use tokio::sync::mpsc;

const PATIENCE: Duration = Duration::from_secs(20);

/// A host that answers whoever is within its limits. It passes on each such channel.
fn host(
    address: &str,
    identity: Identity,
    limits: AcceptLimits,
) -> (Endpoint, mpsc::UnboundedReceiver<Channel>) {
    let endpoint = Endpoint::bind(address.parse().unwrap(), identity, 64).unwrap();
    let (mut acceptor, (admit, admitted)) =
        (Acceptor::new(&endpoint, limits), mpsc::unbounded_channel());
    tokio::spawn(async move {
        loop {
            if let Arrival::Admitted(mut pending) = acceptor.next().await {
                pending
                    .channel
                    .send(&Reply::Matches { matches: Vec::new(), is_player: false })
                    .await
                    .unwrap();
                let _ = admit.send(pending.channel);
            }
        }
    });
    (endpoint, admitted)
}

fn pinned(host: &Endpoint) -> Destination {
    Destination::at(host.address(), host.identity().fingerprint().into())
}

/// Calls under a new identity. Returns the channel, that identity, and a busy host's excuse.
async fn call(target: &Destination) -> Result<(Channel, Fingerprint, Option<String>), Error> {
    let endpoint = Endpoint::toward(target, Identity::generate())?;
    let mut channel = endpoint.dial(target, PATIENCE).await?;
    channel.send(&Hello::List {}).await?;
    let reply = channel.receive(4_096).await?;
    let excuse = if let Reply::Busy { message } = reply { Some(message) } else { None };
    Ok((channel, endpoint.identity().fingerprint(), excuse))
}
