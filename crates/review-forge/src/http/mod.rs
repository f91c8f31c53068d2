//! What forges share of HTTP: requests go one at a time, to one origin, with bounded retries.
//!
//! The token goes to the API's own origin only, and into no message.

mod exchange;
mod message;
mod timing;
mod writing;

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
pub use message::{Answer, Request, Token};
use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::redirect;
use secrecy::{ExposeSecret, SecretString};
pub use timing::{Timing, Wait};
use url::Url;

use crate::ForgeError;

const USER_AGENT: &str = concat!("revpin/", env!("CARGO_PKG_VERSION"));
/// No listing is followed further. At a hundred a page, that is a quarter of a million items.
pub const MOST_PAGES: usize = 2_500;

/// Is called before each pause, so that the user can be told.
pub type OnWait = Arc<dyn Fn(Wait) + Send + Sync>;

/// What differs between kinds of forge: above all, how each says no.
pub trait Dialect: Send + Sync {
    /// Logs a `request` under the name of the forge's own crate, by which users filter the log.
    fn log(&self, request: std::fmt::Arguments<'_>, status: Option<u16>, tried: u32);

    /// The wait that `answer` asks for after try number `tried`, if it is a rate limit.
    fn limit(&self, _answer: &Answer, _timing: &Timing, _tried: u32) -> Option<Wait> {
        None
    }

    /// What an `answer` means that no other try would change. `what` names the thing that was asked for.
    fn refusal(&self, answer: &Answer, api: &Api, what: &str) -> ForgeError;
}

/// A connection to one forge's API.
pub struct Api {
    http: reqwest::Client,
    root: Url,
    token: Option<Token>,
    dialect: &'static dyn Dialect,
    timing: Timing,
    on_wait: OnWait,
    /// When the next thing may be created.
    next_write: Mutex<Option<tokio::time::Instant>>,
}

impl Api {
    /// The API at `root`. Every request has `headers`, and the token.
    pub fn new(
        (root, token): (Url, Option<Token>),
        (dialect, mut headers): (&'static dyn Dialect, HeaderMap),
        timing: Timing,
        on_wait: OnWait,
    ) -> Result<Self, ForgeError> {
        if let Some(token) = &token {
            let bearer = HeaderValue::from_str(&format!("Bearer {}", token.secret.expose_secret()));
            let mut bearer = bearer.map_err(|_| ForgeError::BadToken(token.source))?;
            bearer.set_sensitive(true);
            headers.insert(header::AUTHORIZATION, bearer);
        }
        let http = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .default_headers(headers)
            .redirect(redirect::Policy::none())
            .timeout(timing.timeout)
            .build()
            .map_err(|error| ForgeError::NoClient(root_cause(&error)))?;
        Ok(Self { http, root, token, dialect, timing, on_wait, next_write: Mutex::default() })
    }

    /// Where its token came from, if it has one.
    pub fn token_source(&self) -> Option<&'static str> {
        self.token.as_ref().map(Token::source)
    }

    /// The origin of `url`, and the `Authorization` value that lets git in there.
    pub fn git_authorization(&self, url: &Url) -> Option<(String, SecretString)> {
        let secret = self.token.as_ref()?.secret.expose_secret();
        let credentials = BASE64_STANDARD.encode(format!("x-access-token:{secret}"));
        Some((url.origin().ascii_serialization(), format!("Basic {credentials}").into()))
    }

    /// The address of `path`, which starts with a slash and may have a query.
    pub fn url(&self, path: &str) -> Url {
        let (path, query) =
            path.split_once('?').map_or((path, None), |(path, query)| (path, Some(query)));
        let mut url = self.root.clone();
        url.set_path(&format!("{}{path}", self.root.path().trim_end_matches('/')));
        url.set_query(query);
        url
    }

    /// `target`, as the answer from `from` gave it, provided that it is on the API's origin.
    pub fn own_url(&self, from: &Url, target: &str) -> Result<Url, ForgeError> {
        match from.join(target) {
            Ok(url) if url.origin() == self.root.origin() => Ok(url),
            Ok(url) => {
                Err(ForgeError::OtherOrigin(self.scrub(&url.origin().ascii_serialization())))
            }
            Err(error) => Err(self.unreadable(from, error)),
        }
    }

    /// Text from outside, made fit for a message: a server or a proxy may echo the token.
    pub fn scrub(&self, text: &str) -> String {
        let text = self
            .token
            .as_ref()
            .map_or(text.to_owned(), |token| text.replace(token.secret.expose_secret(), "[token]"));
        text.chars().take(300).collect()
    }

    /// An address for a message, without any credentials or query.
    pub fn show(&self, url: &Url) -> String {
        self.scrub(&format!("{}{}", url.origin().ascii_serialization(), url.path()))
    }

    /// The error for an answer from `url` that makes no sense.
    pub fn unreadable(&self, url: &Url, cause: impl ToString) -> ForgeError {
        ForgeError::Unreadable { url: self.show(url), cause: self.scrub(&cause.to_string()) }
    }
}

/// `text`, as a value in a query.
pub fn encode(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

/// reqwest's own message only repeats the address.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}
