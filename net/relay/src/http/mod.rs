//! The HTTP server: health and metrics for anyone who can reach it, and matches for a token's holder.

mod bans;
mod create;
mod json;
mod matches;
mod places;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{ALLOW, AUTHORIZATION, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tercio_proto::handshake::Secret;
use tercio_quic::Charge;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

pub use self::create::match_from_json;
pub(crate) use self::json::from_value;
use self::places::{Place, Places};
use crate::capacity;
use crate::handshake::SEATS_AND_SETTINGS_BYTES;
use crate::hub::Hub;
use crate::refusal::Refusal;
use crate::{Result, bad_input};

/// How long a connection may take over a request's head, and so how long it may idle.
pub(crate) const HEAD_TIME: Duration = Duration::from_secs(10);
/// How long a connection takes new requests, and how long its last one may then take.
const CONNECTION_TIME: Duration = Duration::from_secs(600);

type Response = hyper::Response<Full<Bytes>>;

pub(crate) async fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .map_err(|error| bad_input(format_args!("cannot serve HTTP on {address}: {error}")))
}

pub(crate) async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            // Out of file descriptors, most likely.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

pub(crate) fn builder() -> hyper::server::conn::http1::Builder {
    let mut builder = hyper::server::conn::http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(64 << 10);
    builder
}

pub(crate) async fn serve(hub: Arc<Hub>, listener: TcpListener, token: Secret) {
    let (places, token) = (Places::default(), Arc::new(token));
    loop {
        let (stream, _) = accept(&listener).await;
        let (hub, token, (place, evicted)) = (hub.clone(), token.clone(), places.take());
        tokio::spawn(async move {
            tokio::select! {
                () = serve_connection(&hub, &token, &place, stream) => {}
                _ = evicted => {}
            }
        });
        // A request that has arrived is read before later connections can push it out.
        tokio::task::yield_now().await;
    }
}

async fn serve_connection(hub: &Arc<Hub>, token: &Secret, place: &Place, stream: TcpStream) {
    let service = hyper::service::service_fn(|request| async {
        Ok::<_, Infallible>(route(hub, token, place, request).await)
    });
    let mut connection = std::pin::pin!(builder().serve_connection(TokioIo::new(stream), service));
    if timeout(CONNECTION_TIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(CONNECTION_TIME, connection).await;
    }
}

async fn route(
    hub: &Arc<Hub>,
    token: &Secret,
    place: &Place,
    request: Request<Incoming>,
) -> Response {
    let (head, body) = request.into_parts();
    let path: Vec<_> = head.uri.path().split('/').filter(|part| !part.is_empty()).collect();
    let bearer =
        head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let has_token = bearer.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && token.is(given.trim())
    });
    if has_token {
        place.trust();
    }
    match (head.method.as_str(), &path[..]) {
        ("GET" | "HEAD", ["healthz"]) => text(StatusCode::OK, "ok"),
        ("GET" | "HEAD", ["readyz"]) => match capacity::check(hub) {
            Ok(()) => text(StatusCode::OK, "ready"),
            Err(refusal) => text(StatusCode::SERVICE_UNAVAILABLE, &refusal.message),
        },
        ("GET" | "HEAD", ["metrics"]) => {
            hub.measure();
            respond(
                StatusCode::OK,
                "application/openmetrics-text; version=1.0.0; charset=utf-8",
                hub.metrics.text(),
            )
        }
        ("GET" | "HEAD", ["openapi.json"]) => {
            respond(StatusCode::OK, "application/json", include_str!("openapi.json"))
        }
        (_, ["matches" | "results" | "bans", ..]) if !has_token => {
            let mut response = error(
                StatusCode::UNAUTHORIZED,
                "unauthorized",
                "send the relay's token as `Authorization: Bearer TOKEN`",
            );
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            response
        }
        ("POST", ["matches"]) => match read(hub, body).await {
            Ok((body, _charge)) => {
                create::create(hub, head.headers.get("idempotency-key"), body).await
            }
            Err(response) => response,
        },
        ("POST", ["bans"]) => bans::add(hub, body).await,
        ("GET" | "HEAD", ["bans"]) => bans::list(hub),
        ("DELETE", ["bans", id]) => bans::lift(hub, id).await,
        ("GET" | "HEAD", ["results"]) => {
            matches::finished(hub, head.uri.query().unwrap_or_default()).await
        }
        ("DELETE", ["matches", id, "players", seat]) => matches::remove_player(hub, id, seat),
        ("GET" | "HEAD", ["matches"]) => matches::list(hub),
        ("GET" | "HEAD", ["matches", id]) => matches::show(hub, id).await,
        ("DELETE", ["matches", id]) => matches::abort(hub, id),
        ("GET" | "HEAD", ["matches", id, "replay"]) => matches::replay(hub, id).await,
        ("POST", ["matches", id, "tickets"]) => matches::issue_ticket(hub, id),
        (_, ["matches", _, "tickets"]) => wrong_method("POST"),
        (_, ["matches" | "bans"]) => wrong_method("GET, HEAD, POST"),
        (_, ["bans", _] | ["matches", _, "players", _]) => wrong_method("DELETE"),
        (_, ["matches", _]) => wrong_method("GET, HEAD, DELETE"),
        (
            _,
            ["healthz" | "readyz" | "metrics" | "openapi.json" | "results"]
            | ["matches", _, "replay"],
        ) => wrong_method("GET, HEAD"),
        _ => error(StatusCode::NOT_FOUND, "no_such_path", "/openapi.json lists the paths"),
    }
}

/// Reads the body, which counts against the memory budget for as long as the charge lasts.
async fn read(hub: &Hub, mut body: Incoming) -> std::result::Result<(Vec<u8>, Charge), Response> {
    let limit_bytes =
        hub.config.match_limits.setup_bytes as usize / 3 * 4 + SEATS_AND_SETTINGS_BYTES;
    let (mut bytes, mut charge) = (Vec::new(), hub.memory.newcomers.empty_charge());
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|cause| refuse(hub, Refusal::cut_body(cause)))?;
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
        if bytes.len() > limit_bytes {
            return Err(too_large(limit_bytes));
        } else if !charge.try_set(2 * bytes.len()) {
            return Err(refuse(hub, capacity::lacks_memory(hub)));
        }
    }
    Ok((bytes, charge))
}

fn too_large(limit_bytes: usize) -> Response {
    let message = format!("the body is above {limit_bytes} bytes");
    error(StatusCode::PAYLOAD_TOO_LARGE, "too_large", &message)
}

fn wrong_method(allowed: &'static str) -> Response {
    let message = format!("this path takes only {allowed}");
    let mut response = error(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", &message);
    response.headers_mut().insert(ALLOW, HeaderValue::from_static(allowed));
    response
}

fn refuse(hub: &Hub, Refusal { reason, message }: Refusal) -> Response {
    hub.metrics.count_refusal(reason);
    let status = match reason {
        Refusal::INVALID => StatusCode::BAD_REQUEST,
        Refusal::BANNED => StatusCode::FORBIDDEN,
        Refusal::NAME_TAKEN => StatusCode::CONFLICT,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    error(status, reason, &message)
}

fn respond(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

pub(crate) fn text(status: StatusCode, line: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

fn answer(status: StatusCode, value: &serde_json::Value) -> Response {
    respond(status, "application/json", format!("{value}\n"))
}

/// `reason` is a fixed word for programs, and `message` is for a person.
fn error(status: StatusCode, reason: &str, message: &str) -> Response {
    answer(status, &json!({ "error": message, "reason": reason }))
}
