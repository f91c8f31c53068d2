//! How GitHub says no, and how long it asks to be left alone.

use reqwest::StatusCode;
use review_forge::http::{Answer, Api, Dialect};

use crate::wire::Failure;
use crate::{GitHubError, Timing, Wait};

pub(crate) struct GitHub;

impl Dialect for GitHub {
    fn log(&self, request: std::fmt::Arguments<'_>, status: Option<u16>, tried: u32) {
        tracing::debug!(target: "review_github::client", status, tried, "{request}");
    }

    /// Any other 403 is about permission.
    fn limit(&self, answer: &Answer, timing: &Timing, tried: u32) -> Option<Wait> {
        let (failure, status): (Failure, _) = (answer.failure(), answer.status());
        let is_throttle = failure.is_throttle();
        if !is_throttle && !matches!(status, StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS)
        {
            return None;
        }
        let message = failure.in_full().to_ascii_lowercase();
        let is_exhausted = answer.number("x-ratelimit-remaining") == Some(0);
        let is_limit = is_exhausted
            || is_throttle
            || status == StatusCode::TOO_MANY_REQUESTS
            || ["rate limit", "abuse detection"].iter().any(|phrase| message.contains(phrase));
        let named =
            answer.number("retry-after").or_else(|| until_reset(answer).filter(|_| is_exhausted));
        (is_limit || named.is_some()).then(|| timing.after_limit(tried, named))
    }

    fn refusal(&self, answer: &Answer, api: &Api, what: &str) -> GitHubError {
        let (url, status) = (api.show(answer.url()), answer.status());
        let message = api.scrub(&answer.failure::<Failure>().in_full());
        match (status, api.token_source()) {
            (StatusCode::UNAUTHORIZED, Some(source)) => GitHubError::TokenRefused(source),
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, None) => {
                GitHubError::TokenNeeded(url)
            }
            (StatusCode::FORBIDDEN, _) => {
                let needs = answer.header("x-accepted-github-permissions").map_or(
                    "read access to contents, and access to pull requests: to post, write access"
                        .to_owned(),
                    |named| format!("the permission `{named}`"),
                );
                GitHubError::Forbidden { url, message, needs: api.scrub(&needs) }
            }
            (StatusCode::NOT_FOUND, source) => {
                GitHubError::NotFound { what: what.to_owned(), has_token: source.is_some() }
            }
            (StatusCode::UNPROCESSABLE_ENTITY, _) => GitHubError::Invalid { url, message },
            _ => GitHubError::Refused { url, status: status.to_string(), message },
        }
    }
}

/// By GitHub's own clock, so that this machine's does not matter. Both are cut to whole seconds.
fn until_reset(answer: &Answer) -> Option<u64> {
    let now = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(answer.header("date")?);
    let now = now.ok()?.as_second().try_into().ok()?;
    Some(answer.number("x-ratelimit-reset")?.saturating_sub(now).saturating_add(1))
}
