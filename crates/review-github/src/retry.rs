//! When to try again, and after how long.

use std::fmt;
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;

use crate::wire::Failure;

/// The bounds on waiting for GitHub.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// For one request, with its whole answer. GitHub itself gives up after ten seconds.
    pub timeout: Duration,
    /// How often one request is sent.
    pub tries: u32,
    /// The wait after a first failure. It doubles each time.
    pub backoff: Duration,
    /// The wait after a rate limit that names none. It doubles each time.
    pub limit_backoff: Duration,
    /// A limit that lasts longer than this is an error at once.
    pub longest_wait: Duration,
    /// The pause between two comments. GitHub asks for a second.
    pub between_writes: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(20),
            tries: 4,
            backoff: Duration::from_millis(500),
            limit_backoff: Duration::from_secs(60),
            longest_wait: Duration::from_secs(120),
            between_writes: Duration::from_secs(1),
        }
    }
}

/// A pause before a request is sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    /// How long.
    pub duration: Duration,
    /// Whether a rate limit asks for it, and not a failure.
    pub is_rate_limit: bool,
}

impl fmt::Display for Wait {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = if self.is_rate_limit {
            "GitHub's rate limit was reached"
        } else {
            "GitHub did not answer properly"
        };
        write!(formatter, "{cause}; trying again in {:.1} s", self.duration.as_secs_f32())
    }
}

impl Timing {
    /// The wait after try number `tried` failed for a passing reason.
    pub(crate) fn after_failure(&self, tried: u32) -> Wait {
        Wait { duration: doubled(self.backoff, tried), is_rate_limit: false }
    }

    /// The wait that an answer asks for, if it is a rate limit. Any other 403 is about permission.
    pub(crate) fn after_limit(
        &self,
        tried: u32,
        status: StatusCode,
        headers: &HeaderMap,
        failure: &Failure,
    ) -> Option<Wait> {
        let is_throttle = failure.is_throttle();
        if !is_throttle && !matches!(status, StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS)
        {
            return None;
        }
        let message = failure.in_full().to_ascii_lowercase();
        let is_exhausted = number(headers, "x-ratelimit-remaining") == Some(0);
        let is_limit = is_exhausted
            || is_throttle
            || status == StatusCode::TOO_MANY_REQUESTS
            || ["rate limit", "abuse detection"].iter().any(|phrase| message.contains(phrase));
        let named = number(headers, "retry-after")
            .or_else(|| until_reset(headers).filter(|_| is_exhausted));
        let duration = named
            .map(Duration::from_secs)
            .or(is_limit.then(|| doubled(self.limit_backoff, tried)))?;
        Some(Wait { duration, is_rate_limit: true })
    }
}

fn doubled(first: Duration, tried: u32) -> Duration {
    first.saturating_mul(2u32.saturating_pow(tried - 1))
}

fn number(headers: &HeaderMap, name: &str) -> Option<u64> {
    headers.get(name)?.to_str().ok()?.trim().parse().ok()
}

/// By GitHub's own clock, so that this machine's does not matter. Both are cut to whole seconds.
fn until_reset(headers: &HeaderMap) -> Option<u64> {
    let now = jiff::fmt::rfc2822::DateTimeParser::new()
        .parse_timestamp(headers.get("date")?.as_bytes())
        .ok()?;
    Some(
        number(headers, "x-ratelimit-reset")?
            .saturating_sub(now.as_second().try_into().ok()?)
            .saturating_add(1),
    )
}
