//! What browsers get: the page, and the way into its matches. It shares no port with the operator's API.

mod site;
mod web_socket;
pub(crate) mod web_transport;

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tercio_quic::{BrowserKeys, ConnectionLimiter, Pacer, source_of};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tower_http::services::ServeDir;

pub(crate) use self::site::{Site, page};
pub(crate) use self::web_socket::Upgrade;
use crate::capacity;
use crate::http::{self, HEAD_TIME};
use crate::hub::Hub;

/// How long one connection may serve files. It is enough for the page at 64 kbit/s.
const CONNECTION_TIME: Duration = Duration::from_secs(600);
/// About what a TLS handshake and a small request take.
const VISIT_COST: Duration = Duration::from_millis(1);

type Response = hyper::Response<UnsyncBoxBody<Bytes, io::Error>>;

struct Server {
    hub: Arc<Hub>,
    keys: Arc<BrowserKeys>,
    files: Option<ServeDir>,
    /// The origin of a page that is served elsewhere.
    page_origin: Option<HeaderValue>,
    upgrades: mpsc::Sender<Upgrade>,
}

/// Serves the site, and hands each WebSocket to `upgrades`.
pub(crate) async fn serve(hub: Arc<Hub>, site: Site, upgrades: mpsc::Sender<Upgrade>) {
    let config = &hub.config;
    let tls = config.certificate.as_ref().map(|_| TlsAcceptor::from(hub.keys.tls.clone().https()));
    let files = config
        .web_root
        .as_ref()
        .map(|root| ServeDir::new(root).precompressed_br().precompressed_gzip());
    let origin =
        |url: &String| url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/").parse().ok();
    let (page_origin, limit) =
        (config.web_url.as_ref().and_then(origin), config.limits.handshakes as usize);
    let server = Arc::new(Server { hub, keys: site.keys, files, page_origin, upgrades });
    // Players who dial again have a lane of their own, which no crowd can fill.
    let mut lanes: [(ConnectionLimiter, Pacer); 2] = Default::default();
    loop {
        let (stream, address) = http::accept(&site.listener).await;
        let (hub, source, now) = (&server.hub, source_of(address.ip()), Instant::now());
        let (places, pacer) = &mut lanes[usize::from(hub.player_sources().contains(&source))];
        if capacity::check_load(hub).is_err() {
            if !pacer.is_ready(now) {
                hub.metrics.count_refusal("overloaded");
                continue;
            }
            pacer.spend(now, VISIT_COST);
        }
        match places.enter(source, limit, limit.div_ceil(2)) {
            Ok(place) => {
                let visit =
                    timeout(CONNECTION_TIME, server.clone().greet(stream, address, tls.clone()));
                tokio::spawn(async move { (visit.await, drop(place)) });
            }
            Err(_) => hub.metrics.count_refusal("handshakes"),
        }
    }
}

impl Server {
    async fn greet(
        self: Arc<Self>,
        stream: TcpStream,
        address: SocketAddr,
        tls: Option<TlsAcceptor>,
    ) -> Option<()> {
        stream.set_nodelay(true).ok()?;
        match tls {
            Some(tls) => {
                self.serve_connection(
                    timeout(HEAD_TIME, tls.accept(stream)).await.ok()?.ok()?,
                    address,
                )
                .await
            }
            None => self.serve_connection(stream, address).await,
        }
    }

    async fn serve_connection(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        address: SocketAddr,
    ) -> Option<()> {
        let service = hyper::service::service_fn(|request| async {
            let mut response = self.route(request, address).await;
            let headers = [
                (header::REFERRER_POLICY, "no-referrer"),
                (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
                (header::CACHE_CONTROL, "no-cache"),
                (header::VARY, "accept-encoding"),
            ];
            response
                .headers_mut()
                .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
            Ok::<_, Infallible>(response)
        });
        http::builder().serve_connection(TokioIo::new(stream), service).with_upgrades().await.ok()
    }

    async fn route(&self, request: Request<Incoming>, address: SocketAddr) -> Response {
        match (request.uri().path(), self.files.clone()) {
            ("/relay.json", _) => self.describe(),
            ("/socket", _) => match Upgrade::of(request, address) {
                Ok((upgrade, response)) => match self.upgrades.send(upgrade).await {
                    Ok(()) => response.map(|()| body("")),
                    Err(_) => text(StatusCode::SERVICE_UNAVAILABLE, "the relay is stopping"),
                },
                Err(cause) => text(StatusCode::BAD_REQUEST, &cause.to_string()),
            },
            (_, None) => {
                text(StatusCode::NOT_FOUND, "this relay serves no page; its operator sets web_root")
            }
            (_, Some(mut files)) => match files.try_call(request).await {
                Ok(response) => response.map(BodyExt::boxed_unsync),
                Err(_) => text(StatusCode::NOT_FOUND, "there is no such file"),
            },
        }
    }

    /// What the page needs to dial.
    fn describe(&self) -> Response {
        let description = json!({
            "invite": self.hub.own_invitation(),
            "web_transport": format!("https://{}/", self.hub.public_address()),
            "certificate_hashes": self.keys.hashes(tercio_replay::unix_seconds()),
        });
        let mut response = Response::new(body(description.to_string()));
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers
            .extend(self.page_origin.clone().map(|it| (header::ACCESS_CONTROL_ALLOW_ORIGIN, it)));
        response
    }
}

fn body(bytes: impl Into<Bytes>) -> UnsyncBoxBody<Bytes, io::Error> {
    Full::new(bytes.into()).map_err(io::Error::other).boxed_unsync()
}

fn text(status: StatusCode, line: &str) -> Response {
    http::text(status, line).map(|it| it.map_err(io::Error::other).boxed_unsync())
}
