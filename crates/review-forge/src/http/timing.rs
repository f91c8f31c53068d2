//! When to try again, and after how long.

use std::fmt;
use std::time::Duration;

/// The bounds on waiting for a forge.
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
            "the server did not answer properly"
        };
        write!(formatter, "{cause}; trying again in {:.1} s", self.duration.as_secs_f32())
    }
}

impl Timing {
    /// The wait after try number `tried` failed for a passing reason.
    pub(super) fn after_failure(&self, tried: u32) -> Wait {
        Wait { duration: doubled(self.backoff, tried), is_rate_limit: false }
    }

    /// The wait after try number `tried` met a rate limit, which may have `named` one in seconds.
    pub fn after_limit(&self, tried: u32, named: Option<u64>) -> Wait {
        let duration = named.map_or(doubled(self.limit_backoff, tried), Duration::from_secs);
        Wait { duration, is_rate_limit: true }
    }
}

fn doubled(first: Duration, tried: u32) -> Duration {
    first.saturating_mul(2u32.saturating_pow(tried - 1))
}
