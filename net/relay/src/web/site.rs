//! Where browsers are served, and what must hold before they are.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tercio_proto::Invitation;
use tercio_quic::{BrowserKeys, listen_address};
use tokio::net::{TcpListener, TcpSocket};

use crate::config::Config;
use crate::{Result, bad_input};

/// What the system buffers for a connection in each direction. Linux doubles it, and the connection
/// must still fit within what it is charged.
const SOCKET_BUFFER_BYTES: u32 = 96 << 10;

pub(crate) struct Site {
    pub(super) listener: TcpListener,
    pub address: SocketAddr,
    pub keys: Arc<BrowserKeys>,
}

impl Site {
    /// Binds the configured address, if there is one. The data folder must exist by now.
    pub(crate) fn bind(config: &Config) -> Result<Option<Self>> {
        let Some(address) = config.web.as_deref().map(listen_address).transpose()? else {
            return Ok(None);
        };
        if let Some(url) = config.web_url.as_deref().filter(|it| !Invitation::is_page(it)) {
            return Err(bad_input(format_args!(
                "web_url is {url:?}; write it as https://HOST/, with no # or space"
            )));
        } else if !address.ip().is_loopback()
            && config.certificate.is_none()
            && config.web_url.is_none()
        {
            return Err(bad_input(format_args!(
                "browsers would send passwords and tickets to {address} unencrypted; give the relay a certificate, \
                 or set web_url to the page's address if a proxy encrypts it or the network is your own"
            )));
        }
        config.web_root.iter().try_for_each(|root| check_root(root, config))?;
        let bound = listen(address).and_then(|listener| {
            Ok(Self { address: listener.local_addr()?, listener, keys: Arc::default() })
        });
        bound
            .map(Some)
            .map_err(|error| bad_input(format_args!("cannot serve browsers on {address}: {error}")))
    }
}

/// The address of the page, if there is one. `public` is what players dial, as `HOST:PORT`.
pub(crate) fn page(config: &Config, address: SocketAddr, public: &str) -> Option<String> {
    let scheme = if config.certificate.is_some() { "https" } else { "http" };
    let own = match public.rsplit_once(':') {
        Some((host, _)) if !address.ip().is_loopback() => {
            format!("{scheme}://{host}:{}/", address.port())
        }
        _ => format!("{scheme}://{}/", address),
    };
    config.web_url.clone().or(config.web_root.as_ref().map(|_| own))
}

/// Everything in the root is public, so no secret may lie there.
fn check_root(root: &Path, config: &Config) -> Result<()> {
    let refuse =
        |why: &dyn std::fmt::Display| bad_input(format_args!("web_root {}: {why}", root.display()));
    let real = root
        .canonicalize()
        .and_then(|it| it.read_dir().map(|_| it))
        .map_err(|error| refuse(&error))?;
    let secrets = [
        Some(&config.data),
        config.certificate_key.as_ref(),
        config.http_token_file.as_ref(),
        config.webhook_secret_file.as_ref(),
        config.keys.as_ref(),
    ];
    let real_paths = |path: &Path| -> Vec<_> {
        let path = std::path::absolute(path).unwrap_or_default();
        path.ancestors().filter_map(|it| it.canonicalize().ok()).collect()
    };
    // Links are followed, so a secret is exposed if any step of its path lies in the root.
    let is_exposed = |secret: &&PathBuf| real_paths(secret).iter().any(|it| it.starts_with(&real));
    let is_private =
        |name: &&str| config.data.join(name).canonicalize().is_ok_and(|it| real.starts_with(it));
    if let Some(name) = ["keys", "matches", "outbox", "results"].into_iter().find(is_private) {
        return Err(refuse(&format_args!(
            "it lies in the data folder's {name}/, which is private"
        )));
    }
    match secrets.into_iter().flatten().find(is_exposed) {
        Some(secret) => Err(refuse(&format_args!(
            "it holds {}, which anyone could then download",
            secret.display()
        ))),
        None => Ok(()),
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restarted relay needs its port back at once. On Windows this would let another program take it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SOCKET_BUFFER_BYTES)?;
    socket.set_recv_buffer_size(SOCKET_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(1_024)
}
