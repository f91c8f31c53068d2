//! What is sent to a forge, and what comes back.

use reqwest::header::HeaderMap;
use reqwest::{Method, StatusCode};
use secrecy::SecretString;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

/// A secret, and where it came from.
#[derive(Clone, Debug)]
pub struct Token {
    pub(super) secret: SecretString,
    pub(super) source: &'static str,
}

impl Token {
    /// Nothing if `text` is blank. Messages name `source` in its place.
    pub fn new(text: &str, source: &'static str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self { secret: text.trim().into(), source })
    }

    /// Where it came from.
    pub fn source(&self) -> &'static str {
        self.source
    }
}

/// A request that is yet to be sent.
pub struct Request {
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) body: Option<String>,
    /// Whether sending it twice does no harm.
    pub(super) is_repeatable: bool,
    /// Whether it is for GraphQL, which refuses with status 200.
    pub(super) is_graphql: bool,
}

impl Request {
    /// One that only reads.
    pub fn get(url: Url) -> Self {
        Self::repeatable(Method::GET, url, None)
    }

    /// One that may be sent twice.
    pub fn repeatable(method: Method, url: Url, body: Option<Value>) -> Self {
        let body = body.map(|body| body.to_string());
        Self { method, url, body, is_repeatable: true, is_graphql: false }
    }

    /// A GraphQL query, or a mutation that may be made twice.
    pub fn graphql(url: Url, body: Value) -> Self {
        Self { is_graphql: true, ..Self::repeatable(Method::POST, url, Some(body)) }
    }

    /// A POST that makes something new each time.
    pub(super) fn once(url: Url, body: Value) -> Self {
        Self { is_repeatable: false, ..Self::repeatable(Method::POST, url, Some(body)) }
    }
}

/// An answer that was received whole.
pub struct Answer {
    pub(super) url: Url,
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

impl Answer {
    /// Where it came from, after any redirects.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Its status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// All its headers.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// The first header called `name`.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The same, as a number.
    pub fn number(&self, name: &str) -> Option<u64> {
        self.header(name)?.trim().parse().ok()
    }

    /// What it says went wrong. A proxy's answer says nothing that can be read.
    pub fn failure<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}
