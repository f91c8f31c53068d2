//! Sending one request until it is answered, or it is not worth another try.

use reqwest::{StatusCode, header};
use secrecy::ExposeSecret;
use serde::de::DeserializeOwned;
use url::{Position, Url};

use super::{Answer, Api, Request, USER_AGENT, Wait, root_cause};
use crate::{Able, ForgeError, LARGEST_ANSWER, Unable};

const MOST_REDIRECTS: usize = 5;
/// In bytes. Nothing is downloaded but a list of checksums.
const LARGEST_DOWNLOAD: usize = 1 << 20;

/// Why one try failed, and the wait after which another may succeed.
struct Setback {
    error: ForgeError,
    wait: Option<Wait>,
}

impl From<ForgeError> for Setback {
    fn from(error: ForgeError) -> Self {
        Self { error, wait: None }
    }
}

impl Api {
    /// The value at `path`. `what` names it if it is not there.
    pub async fn get<T: DeserializeOwned>(&self, path: &str, what: &str) -> Result<T, ForgeError> {
        Ok(self.fetch(&Request::get(self.url(path)), what).await?.0)
    }

    /// The same, where that is no JSON.
    pub async fn text(&self, path: &str, what: &str) -> Result<String, ForgeError> {
        let answer = self.answer(&Request::get(self.url(path)), what, &mut 0).await?;
        Ok(String::from_utf8_lossy(&answer.body).into_owned())
    }

    /// The value that `request` is answered with, and the answer itself.
    pub async fn fetch<T: DeserializeOwned>(
        &self,
        request: &Request,
        what: &str,
    ) -> Result<(T, Answer), ForgeError> {
        let mut tried = 0;
        loop {
            let answer = self.answer(request, what, &mut tried).await?;
            let is_empty = answer.status == StatusCode::NO_CONTENT;
            let body = if is_empty { b"null" } else { &answer.body[..] };
            let error = match review_model::json::from_str(&String::from_utf8_lossy(body)) {
                Ok(value) => return Ok((value, answer)),
                Err(error) => error,
            };
            let wait = error.is_eof().then(|| self.timing.after_failure(tried));
            let error = self.unreadable(&request.url, error);
            self.wait_out(Setback { error, wait }, request, tried).await?;
        }
    }

    /// The first answer that is a success.
    async fn answer(
        &self,
        request: &Request,
        what: &str,
        tried: &mut u32,
    ) -> Result<Answer, ForgeError> {
        loop {
            *tried += 1;
            let answer = self.exchange(request, *tried).await;
            match answer.and_then(|answer| self.judge(answer, request, what, *tried)) {
                Ok(answer) => return Ok(answer),
                Err(setback) => self.wait_out(setback, request, *tried).await?,
            }
        }
    }

    /// Gives its error if another try is not worthwhile.
    async fn wait_out(
        &self,
        Setback { error, wait }: Setback,
        request: &Request,
        tried: u32,
    ) -> Result<(), ForgeError> {
        let is_worthwhile = |wait: &Wait| {
            (request.is_repeatable || wait.is_rate_limit)
                && tried < self.timing.tries
                && wait.duration <= self.timing.longest_wait
        };
        let wait = wait.filter(is_worthwhile).ok_or(error)?;
        (self.on_wait)(wait);
        tokio::time::sleep(wait.duration).await;
        Ok(())
    }

    fn judge(
        &self,
        answer: Answer,
        request: &Request,
        what: &str,
        tried: u32,
    ) -> Result<Answer, Setback> {
        let status = answer.status;
        if (request.is_graphql || !status.is_success())
            && let Some(wait) = self.dialect.limit(&answer, &self.timing, tried)
        {
            let (seconds, has_token) = (wait.duration.as_secs(), self.token.is_some());
            let error = ForgeError::RateLimited { seconds, has_token };
            Err(Setback { error, wait: Some(wait) })
        } else if status.is_server_error() {
            let (url, status) = (self.show(&answer.url), status.to_string());
            let error = ForgeError::Failing { url, tries: tried, status };
            Err(Setback { error, wait: Some(self.timing.after_failure(tried)) })
        } else if status.is_success() {
            Ok(answer)
        } else {
            Err(self.dialect.refusal(&answer, self, what).into())
        }
    }

    /// Follows redirects, which is how a forge points to a renamed repository.
    async fn exchange(&self, request: &Request, tried: u32) -> Result<Answer, Setback> {
        let mut url = request.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let sent = self.send(&url, request).await;
            let status = sent.iter().flatten().next().map(|answer| answer.status.as_u16());
            let path = self.scrub(&url[Position::BeforePath..]);
            self.dialect.log(format_args!("{} {path}", request.method), status, tried);
            let answer = sent.map_err(|error| {
                let cause = if error.is_timeout() {
                    "it timed out".to_owned()
                } else {
                    self.scrub(&root_cause(&error))
                };
                let error = ForgeError::Unreachable { url: self.show(&url), tries: tried, cause };
                Setback { error, wait: Some(self.timing.after_failure(tried)) }
            })?;
            let answer = answer.ok_or_else(|| ForgeError::TooLarge(self.show(&url)))?;
            match answer.headers.get(header::LOCATION).filter(|_| answer.status.is_redirection()) {
                Some(location) => {
                    url = self.own_url(&url, &String::from_utf8_lossy(location.as_bytes()))?
                }
                None => return Ok(answer),
            }
        }
        Err(ForgeError::Endless(self.show(&url)).into())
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

    /// The small file at `url`, with the token only on the API's own origin. Where that redirects to
    /// another, reqwest drops the token on the way there.
    pub async fn download(&self, url: &str) -> Able<Vec<u8>> {
        let url = Url::parse(url)
            .map_err(|error| Unable::because(format!("that is no address: {error}")))?;
        let token = self.token.as_ref().filter(|_| url.origin() == self.root.origin());
        let download = async {
            let http = reqwest::Client::builder()
                .user_agent(USER_AGENT)
                .timeout(self.timing.timeout)
                .build()?;
            let request = http.get(url.clone()).header(header::ACCEPT, "application/octet-stream");
            let request = token
                .into_iter()
                .fold(request, |it, token| it.bearer_auth(token.secret.expose_secret()));
            let (mut response, mut bytes) = (request.send().await?.error_for_status()?, Vec::new());
            while let Some(chunk) =
                response.chunk().await?.filter(|_| bytes.len() < LARGEST_DOWNLOAD)
            {
                bytes.extend_from_slice(&chunk);
            }
            Ok(bytes)
        };
        download.await.map_err(|error: reqwest::Error| {
            let cause = self.scrub(&root_cause(&error.without_url()));
            Unable::because(format!("{} cannot be downloaded ({cause})", self.show(&url)))
        })
    }
}
