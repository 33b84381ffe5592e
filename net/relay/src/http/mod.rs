//! The HTTP server: health and metrics for anyone who can reach it, and matches for a token's holder.

mod create;
mod matches;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tercio_quic::Secret;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

pub use self::create::match_from_json;
use crate::hub::Hub;
use crate::{Result, bad_input};

const MAX_CONNECTIONS: usize = 128;
/// How long a connection may take over a request's head, and so how long it may idle.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// How long a connection may last at all.
const CONNECTION_TIME: Duration = Duration::from_secs(600);

type Response = hyper::Response<Full<Bytes>>;

pub(crate) async fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .map_err(|error| bad_input(format_args!("cannot serve HTTP on {address}: {error}")))
}

pub(crate) async fn serve(hub: Arc<Hub>, listener: TcpListener, token: Secret) {
    let (places, token) = (Arc::new(Semaphore::new(MAX_CONNECTIONS)), Arc::new(token));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (hub, token) = (hub.clone(), token.clone());
        tokio::spawn(async move {
            let service = hyper::service::service_fn(|request| async {
                Ok::<_, Infallible>(route(&hub, &token, request).await)
            });
            let connection = hyper::server::conn::http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEAD_TIME)
                .max_buf_size(64 << 10)
                .serve_connection(TokioIo::new(stream), service);
            let _ = tokio::time::timeout(CONNECTION_TIME, connection).await;
            drop(place);
        });
    }
}

async fn route(hub: &Arc<Hub>, token: &Secret, request: Request<Incoming>) -> Response {
    let (head, body) = request.into_parts();
    let path: Vec<_> = head.uri.path().split('/').filter(|part| !part.is_empty()).collect();
    let bearer =
        head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let has_token = bearer.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && token.is(given.trim())
    });
    match (head.method.as_str(), &path[..]) {
        ("GET" | "HEAD", ["healthz"]) => text(StatusCode::OK, "ok"),
        ("GET" | "HEAD", ["readyz"]) => match hub.check_capacity() {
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
        (_, ["matches", ..]) if !has_token => {
            let mut response = error(
                StatusCode::UNAUTHORIZED,
                "unauthorized",
                "send the relay's token as `Authorization: Bearer TOKEN`",
            );
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            response
        }
        ("POST", ["matches"]) => create::create(hub, body).await,
        ("GET", ["matches"]) => matches::list(hub),
        ("GET", ["matches", id]) => matches::show(hub, id).await,
        ("DELETE", ["matches", id]) => matches::abort(hub, id),
        ("GET", ["matches", id, "replay"]) => matches::replay(hub, id).await,
        (
            _,
            ["healthz" | "readyz" | "metrics" | "matches"]
            | ["matches", _]
            | ["matches", _, "replay"],
        ) => error(
            StatusCode::METHOD_NOT_ALLOWED,
            "wrong_method",
            "this path does not take that method",
        ),
        _ => error(
            StatusCode::NOT_FOUND,
            "no_such_path",
            "the paths are /matches, /metrics, /healthz and /readyz",
        ),
    }
}

fn respond(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

fn text(status: StatusCode, line: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

fn answer(status: StatusCode, value: &serde_json::Value) -> Response {
    respond(status, "application/json", format!("{value}\n"))
}

/// `reason` is a fixed word for programs, and `message` is for a person.
fn error(status: StatusCode, reason: &str, message: &str) -> Response {
    answer(status, &json!({ "error": message, "reason": reason }))
}
