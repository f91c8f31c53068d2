//! Who gets in: only the page itself, at its own address, with the secret.

use std::io;
use std::net::SocketAddr;

use axum::extract::{DefaultBodyLimit, Request as HttpRequest, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use review_model::Hash;
use subtle::ConstantTimeEq;
use tokio::sync::{mpsc, oneshot};

use crate::desk::{Answer, Request};

/// The longest comment, with every character escaped, takes less.
const LARGEST_REQUEST: usize = 1 << 20;

/// The page has its own policy. These are what only a header can say.
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// A request for the desk, and where its answer goes.
pub(crate) type Call = (Request, oneshot::Sender<Answer>);

#[derive(Clone)]
pub(crate) struct Key {
    host: String,
    secret: String,
}

impl Key {
    pub(crate) fn new(listening: SocketAddr) -> io::Result<Self> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { host: listening.to_string(), secret: Hash::of(random).as_str()[..32].to_owned() })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.secret)
    }

    fn objection(&self, request: &HttpRequest) -> Option<&'static str> {
        let is_only = |name, wanted: &str| request.headers().get_all(name).iter().eq([wanted]);
        let given = request.uri().path().split('/').nth(1).unwrap_or_default();
        // A browser names the origin of every POST, and of no ordinary visit.
        let is_visit = matches!(*request.method(), Method::GET | Method::HEAD)
            && !request.headers().contains_key(header::ORIGIN);
        if !is_only(header::HOST, &self.host) {
            Some("This is not the host that `revpin open` printed.")
        } else if !is_visit && !is_only(header::ORIGIN, &format!("http://{}", self.host)) {
            Some("Only the review page itself may ask this.")
        } else if !bool::from(given.as_bytes().ct_eq(self.secret.as_bytes())) {
            Some("This is not the address that `revpin open` printed. Each run prints a new one.")
        } else {
            None
        }
    }
}

pub(crate) fn routes(key: Key, desk: mpsc::Sender<Call>) -> Router {
    Router::new()
        .route("/{secret}/", get(async || Html(review_page::served())))
        .route("/{secret}/ask", post(ask))
        .with_state(desk)
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn_with_state(key, guard))
}

async fn guard(State(key): State<Key>, request: HttpRequest, next: Next) -> Response {
    let mut response = match key.objection(&request) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}

async fn ask(State(desk): State<mpsc::Sender<Call>>, Json(request): Json<Request>) -> Response {
    let (reply, answer) = oneshot::channel();
    // If the desk is gone, so is `reply`, and that is said below.
    let _ = desk.send((request, reply)).await;
    match answer.await {
        Ok(Ok(value)) => Json(value).into_response(),
        Ok(Err(why)) => (StatusCode::CONFLICT, why.to_string()).into_response(),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "`revpin open` is stopping.").into_response(),
    }
}
