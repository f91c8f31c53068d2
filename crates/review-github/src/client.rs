//! Sending requests: one at a time, to one origin, with bounded retries.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::{Method, StatusCode, redirect};
use review_forge::{Able, LARGEST_ANSWER};
use review_model::{Login, Repo, Team};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use url::{Position, Url};

use crate::{Access, GitHubError, Host, Timing, Wait, link, wire};

pub(crate) const USER_AGENT: &str = concat!("revpin/", env!("CARGO_PKG_VERSION"));
const MOST_REDIRECTS: usize = 5;
/// A quarter of a million items, at a hundred a page.
pub(crate) const MOST_PAGES: usize = 2_500;

/// A connection to one GitHub site.
pub struct Client {
    http: reqwest::Client,
    pub(crate) access: Access,
    pub(crate) timing: Timing,
    on_wait: Arc<dyn Fn(Wait) + Send + Sync>,
    pub(crate) viewer: tokio::sync::OnceCell<Option<Login>>,
    /// When the next thing may be created.
    next_write: Mutex<Option<tokio::time::Instant>>,
    /// Who may push where, as far as it was asked.
    pub(crate) writers: Mutex<HashMap<(Repo, Login), bool>>,
    /// Who is in each team, likewise.
    pub(crate) teams: Mutex<HashMap<Team, Able<Option<Vec<Login>>>>>,
    /// The same site with the token for teams, if there is one.
    pub(crate) for_teams: Option<Box<Self>>,
    /// Likewise with a GitHub App's token.
    pub(crate) for_app: Option<Box<Self>>,
}

pub(crate) struct Request {
    method: Method,
    url: Url,
    body: Option<String>,
    /// Whether sending it twice does no harm.
    is_repeatable: bool,
    /// Whether it is for GraphQL, which refuses with status 200.
    is_graphql: bool,
}

impl Request {
    pub(crate) fn get(url: Url) -> Self {
        Self::repeatable(Method::GET, url, None)
    }

    pub(crate) fn repeatable(method: Method, url: Url, body: Option<serde_json::Value>) -> Self {
        let body = body.map(|body| body.to_string());
        Self { method, url, body, is_repeatable: true, is_graphql: false }
    }

    /// A GraphQL query, or a mutation that may be made twice.
    pub(crate) fn graphql(url: Url, body: serde_json::Value) -> Self {
        Self { is_graphql: true, ..Self::repeatable(Method::POST, url, Some(body)) }
    }

    /// A POST that makes something new each time.
    pub(crate) fn once(url: Url, body: serde_json::Value) -> Self {
        Self { is_repeatable: false, ..Self::repeatable(Method::POST, url, Some(body)) }
    }
}

/// An answer that was received whole.
pub(crate) struct Answer {
    url: Url,
    status: StatusCode,
    pub(crate) headers: HeaderMap,
    body: Vec<u8>,
}

/// Why one try failed, and the wait after which another may succeed.
struct Setback {
    error: GitHubError,
    wait: Option<Wait>,
}

impl From<GitHubError> for Setback {
    fn from(error: GitHubError) -> Self {
        Self { error, wait: None }
    }
}

impl Client {
    /// A client that calls `on_wait` before each pause, so that the user can be told.
    pub fn new(
        access: Access,
        timing: Timing,
        on_wait: impl Fn(Wait) + Send + Sync + 'static,
    ) -> Result<Self, GitHubError> {
        Self::sharing(access, timing, Arc::new(on_wait))
    }

    fn sharing(
        access: Access,
        timing: Timing,
        on_wait: Arc<dyn Fn(Wait) + Send + Sync>,
    ) -> Result<Self, GitHubError> {
        let [for_teams, for_app] = [access.for_teams(), access.for_app()].map(|other| {
            other.map(|it| Self::sharing(it, timing, on_wait.clone()).map(Box::new)).transpose()
        });
        let mut headers = HeaderMap::new();
        headers.insert(header::ACCEPT, HeaderValue::from_static("application/vnd.github+json"));
        headers.insert("x-github-api-version", HeaderValue::from_static("2022-11-28"));
        if let Some(token) = &access.token {
            let bearer = HeaderValue::from_str(&format!("Bearer {}", token.secret.expose_secret()));
            let mut bearer = bearer.map_err(|_| GitHubError::BadToken(token.source))?;
            bearer.set_sensitive(true);
            headers.insert(header::AUTHORIZATION, bearer);
        }
        let http = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .default_headers(headers)
            .redirect(redirect::Policy::none())
            .timeout(timing.timeout)
            .build()
            .map_err(|error| GitHubError::NoClient(root_cause(&error)))?;
        Ok(Self {
            http,
            access,
            timing,
            on_wait,
            for_teams: for_teams?,
            for_app: for_app?,
            teams: Mutex::default(),
            writers: Mutex::default(),
            next_write: Mutex::default(),
            viewer: Default::default(),
        })
    }

    /// The site that it talks to.
    pub fn host(&self) -> Host {
        Host::of(&self.access.rest)
    }

    /// For a `clone_url` that the API gave: its origin, and the `Authorization` value that lets git in.
    pub fn git_authorization(&self, clone_url: &str) -> Option<(String, SecretString)> {
        let url = Url::parse(clone_url)
            .ok()
            .filter(|url| url.scheme() == "https" || url.scheme() == self.access.rest.scheme())?;
        let site = |url: &Url| Host::new(url.host_str().unwrap_or_default());
        let token = self.access.token.as_ref().filter(|_| site(&url) == site(&self.access.rest))?;
        let credentials =
            BASE64_STANDARD.encode(format!("x-access-token:{}", token.secret.expose_secret()));
        Some((url.origin().ascii_serialization(), format!("Basic {credentials}").into()))
    }

    /// Whether it has a token.
    pub fn has_token(&self) -> bool {
        self.access.token.is_some()
    }

    /// Waits as after try number `tried` of a request.
    pub async fn pause(&self, tried: u32) {
        tokio::time::sleep(self.timing.after_failure(tried).duration).await;
    }

    /// Sends a `request` that creates something, a while after the last one that did.
    pub(crate) async fn fetch_paced<T: DeserializeOwned>(
        &self,
        request: &Request,
        what: &str,
    ) -> Result<T, GitHubError> {
        self.wait_for_turn().await;
        let fetched = self.fetch(request, what).await;
        let next = tokio::time::Instant::now() + self.timing.between_writes;
        *self.next_write.lock().unwrap_or_else(PoisonError::into_inner) = Some(next);
        Ok(fetched?.0)
    }

    /// Waits until the next thing may be created. What must hold for a write is best checked after this.
    pub async fn wait_for_turn(&self) {
        let next = *self.next_write.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(next) = next {
            tokio::time::sleep_until(next).await;
        }
    }

    /// The value at `path`. `what` names it if it is not there.
    pub(crate) async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        what: &str,
    ) -> Result<T, GitHubError> {
        Ok(self.fetch(&Request::get(self.access.url(path)), what).await?.0)
    }

    /// Every item of the listing at `path`, following its pages to the last.
    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        what: &str,
    ) -> Result<Vec<T>, GitHubError> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        let mut next = Some(self.access.url(path));
        while let Some(url) = next {
            if !seen.insert(url.clone()) || seen.len() > MOST_PAGES {
                return Err(GitHubError::Endless(self.access.show(&url)));
            }
            let (page, answer): (Vec<T>, _) = self.fetch(&Request::get(url), what).await?;
            items.extend(page);
            let mut links = answer
                .headers
                .get_all(header::LINK)
                .iter()
                .map(|link| String::from_utf8_lossy(link.as_bytes()));
            let target = links.find_map(|header| link::next(&header).map(str::to_owned));
            next = target.map(|target| self.own_url(&answer.url, &target)).transpose()?;
        }
        Ok(items)
    }

    pub(crate) async fn fetch<T: DeserializeOwned>(
        &self,
        request: &Request,
        what: &str,
    ) -> Result<(T, Answer), GitHubError> {
        let mut tried = 0;
        loop {
            tried += 1;
            let Setback { error, wait } = match self.try_once(request, what, tried).await {
                Ok(found) => return Ok(found),
                Err(setback) => setback,
            };
            let is_worthwhile = |wait: &Wait| {
                (request.is_repeatable || wait.is_rate_limit)
                    && tried < self.timing.tries
                    && wait.duration <= self.timing.longest_wait
            };
            let wait = wait.filter(is_worthwhile).ok_or(error)?;
            (self.on_wait)(wait);
            tokio::time::sleep(wait.duration).await;
        }
    }

    async fn try_once<T: DeserializeOwned>(
        &self,
        request: &Request,
        what: &str,
        tried: u32,
    ) -> Result<(T, Answer), Setback> {
        let answer = self.exchange(request, tried).await?;
        if !answer.status.is_success() {
            return Err(self.explain(&answer, what, tried));
        }
        if request.is_graphql
            && let Ok(failure) = serde_json::from_slice(&answer.body)
            && let Some(setback) = self.limited(&answer, &failure, tried)
        {
            return Err(setback);
        }
        let body = if answer.status == StatusCode::NO_CONTENT { b"null" } else { &answer.body[..] };
        match review_model::json::from_str(&String::from_utf8_lossy(body)) {
            Ok(value) => Ok((value, answer)),
            Err(error) => Err(Setback {
                wait: error.is_eof().then(|| self.timing.after_failure(tried)),
                error: GitHubError::Unreadable {
                    url: self.access.show(&request.url),
                    cause: self.access.scrub(&error.to_string()),
                },
            }),
        }
    }

    /// Follows redirects, which is how GitHub points to a renamed repository.
    async fn exchange(&self, request: &Request, tried: u32) -> Result<Answer, Setback> {
        let mut url = request.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let sent = self.send(&url, request).await;
            let status = sent.iter().flatten().next().map(|answer| answer.status.as_u16());
            tracing::debug!(
                status,
                tried,
                "{} {}",
                request.method,
                self.access.scrub(&url[Position::BeforePath..])
            );
            let answer = sent.map_err(|error| {
                let cause = if error.is_timeout() {
                    "it timed out".to_owned()
                } else {
                    self.access.scrub(&root_cause(&error))
                };
                let error =
                    GitHubError::Unreachable { url: self.access.show(&url), tries: tried, cause };
                Setback { error, wait: Some(self.timing.after_failure(tried)) }
            })?;
            let answer = answer.ok_or_else(|| GitHubError::TooLarge(self.access.show(&url)))?;
            match answer.headers.get(header::LOCATION).filter(|_| answer.status.is_redirection()) {
                Some(location) => {
                    url = self.own_url(&url, &String::from_utf8_lossy(location.as_bytes()))?
                }
                None => return Ok(answer),
            }
        }
        Err(GitHubError::Endless(self.access.show(&url)).into())
    }

    /// Nothing if the answer is too large.
    async fn send(&self, url: &Url, request: &Request) -> reqwest::Result<Option<Answer>> {
        let mut sending = self.http.request(request.method.clone(), url.clone());
        if let Some(body) = &request.body {
            sending = sending.header(header::CONTENT_TYPE, "application/json").body(body.clone());
        }
        let mut response = sending.send().await?;
        let (status, headers, mut body) =
            (response.status(), response.headers().clone(), Vec::new());
        while let Some(chunk) = response.chunk().await? {
            if body.len() + chunk.len() > LARGEST_ANSWER {
                return Ok(None);
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Some(Answer { url: url.clone(), status, headers, body }))
    }

    /// `target`, as the answer from `from` gave it, provided that it is on the API's origin.
    fn own_url(&self, from: &Url, target: &str) -> Result<Url, GitHubError> {
        match from.join(target) {
            Ok(url) if url.origin() == self.access.rest.origin() => Ok(url),
            Ok(url) => Err(GitHubError::OtherOrigin(
                self.access.scrub(&url.origin().ascii_serialization()),
            )),
            Err(error) => Err(GitHubError::Unreadable {
                url: self.access.show(from),
                cause: error.to_string(),
            }),
        }
    }

    /// The setback that `failure` is, if it is a rate limit.
    fn limited(&self, answer: &Answer, failure: &wire::Failure, tried: u32) -> Option<Setback> {
        let wait = self.timing.after_limit(tried, answer.status, &answer.headers, failure)?;
        let (seconds, has_token) = (wait.duration.as_secs(), self.has_token());
        Some(Setback { error: GitHubError::RateLimited { seconds, has_token }, wait: Some(wait) })
    }

    fn explain(&self, answer: &Answer, what: &str, tried: u32) -> Setback {
        let (url, status, has_token) =
            (self.access.show(&answer.url), answer.status, self.access.token.is_some());
        let failure: wire::Failure = serde_json::from_slice(&answer.body).unwrap_or_default();
        if let Some(setback) = self.limited(answer, &failure, tried) {
            return setback;
        }
        let message = self.access.scrub(&failure.in_full());
        let error = match (status, &self.access.token) {
            _ if status.is_server_error() => {
                GitHubError::Failing { url, tries: tried, status: status.to_string() }
            }
            (StatusCode::UNAUTHORIZED, Some(token)) => GitHubError::TokenRefused(token.source),
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, None) => {
                GitHubError::TokenNeeded(url)
            }
            (StatusCode::FORBIDDEN, _) => {
                let named = answer
                    .headers
                    .get("x-accepted-github-permissions")
                    .and_then(|value| value.to_str().ok());
                let needs = named.map_or(
                    "read access to contents, and access to pull requests: to post, write access"
                        .to_owned(),
                    |named| format!("the permission `{named}`"),
                );
                GitHubError::Forbidden { url, message, needs: self.access.scrub(&needs) }
            }
            (StatusCode::NOT_FOUND, _) => {
                GitHubError::NotFound { what: what.to_owned(), has_token }
            }
            (StatusCode::UNPROCESSABLE_ENTITY, _) => GitHubError::Invalid { url, message },
            _ => GitHubError::Refused { url, status: status.to_string(), message },
        };
        Setback { error, wait: status.is_server_error().then(|| self.timing.after_failure(tried)) }
    }
}

/// reqwest's own message only repeats the address.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}
