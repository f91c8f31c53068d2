//! What can go wrong with a forge, and what to do about it.

/// A request that did not give what was asked for. No message holds the token.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum ForgeError {
    #[error(
        "{0} is not an http or https address: set it to one such as https://api.github.com, or unset it"
    )]
    BadAddress(&'static str),
    #[error("the token from {0} has characters that no token has: copy it again")]
    BadToken(&'static str),
    #[error("an HTTPS client cannot be set up ({0}): install the system's CA certificates")]
    NoClient(String),
    #[error(
        "{url} gave no answer in {tries} tries ({cause}): check the network and any proxy, or work offline with `--comments FILE`"
    )]
    Unreachable { url: String, tries: u32, cause: String },
    #[error("{url} failed {tries} times, last with {status}: try again later")]
    Failing { url: String, tries: u32, status: String },
    #[error("GitHub's rate limit is used up, and it asks for a wait of {}: try again then{}", in_words(*seconds), if *has_token { "" } else { ", or set GH_TOKEN for a higher limit" })]
    RateLimited { seconds: u64, has_token: bool },
    #[error(
        "GitHub refused the token from {0}, which is expired or mistyped: make a new one, or run `gh auth login`"
    )]
    TokenRefused(&'static str),
    #[error("{0} needs a token: set GH_TOKEN, or run `gh auth login`")]
    TokenNeeded(String),
    #[error("GitHub does not allow {url} ({message}): give the token {needs}")]
    Forbidden { url: String, message: String, needs: String },
    #[error("GitHub has no {what}, or it is private: check the name and the number, and {}", if *has_token { "that the token can read that repository" } else { "set GH_TOKEN or run `gh auth login`" })]
    NotFound { what: String, has_token: bool },
    #[error("{0} is an issue, not a pull request: give the number of the pull request")]
    AnIssue(review_model::PullRequest),
    #[error(
        "GitHub's GraphQL API answered \"{0}\": check the token's permissions, or try again later"
    )]
    Query(String),
    #[error("GitHub refused what was sent to {url} (422): {message}")]
    Invalid { url: String, message: String },
    #[error(
        "you have a review that is not submitted, and GitHub takes no inline comment until it is: submit or discard it at {0}"
    )]
    PendingReview(String),
    #[error("GitHub refused {url} with {status}: {message}")]
    Refused { url: String, status: String, message: String },
    #[error(
        "{url} gave an answer that is not GitHub's ({cause}): check GITHUB_API_URL and any proxy"
    )]
    Unreadable { url: String, cause: String },
    #[error(
        "GitHub pointed to another origin, {0}, where the token may not go: if that is the right address, set GITHUB_API_URL to it"
    )]
    OtherOrigin(String),
    #[error("the answers from {0} lead on without end: check GITHUB_API_URL and any proxy")]
    Endless(String),
    #[error("the answer from {0} is larger than {largest} MiB, the most that is read: check GITHUB_API_URL and any proxy", largest = crate::LARGEST_ANSWER >> 20)]
    TooLarge(String),
    #[error("GitHub listed {listed} of the {expected} {what}: try again once they stop changing")]
    Partial { what: String, listed: usize, expected: usize },
}

impl ForgeError {
    /// Whether what was asked for is not there, or not for this token.
    pub fn is_absence(&self) -> bool {
        matches!(
            self,
            Self::NotFound { .. } | Self::AnIssue(_) | Self::TokenNeeded(_) | Self::TokenRefused(_)
        )
    }

    /// Whether the forge refused an inline comment for its place, and for nothing else.
    pub fn refuses_place(&self) -> bool {
        const SIGNS: [&str; 6] = [
            "could not be resolved",
            "part of the diff",
            "same hunk",
            "thread.line",
            "thread.path",
            "thread.diff_hunk",
        ];
        matches!(self, Self::Invalid { message, .. } if SIGNS.iter().any(|sign| message.contains(sign)))
    }

    /// Whether a write that ended so may have been stored all the same.
    pub fn leaves_doubt(&self) -> bool {
        matches!(self, Self::Failing { .. } | Self::Unreachable { .. } | Self::Unreadable { .. })
    }

    /// Names the permission that a forbidden write needs, as a workflow spells it.
    #[must_use]
    pub fn needing(self, permission: &str) -> Self {
        match self {
            Self::Forbidden { url, message, .. } => {
                Self::Forbidden { url, message, needs: format!("the permission {permission}") }
            }
            other => other,
        }
    }
}

fn in_words(seconds: u64) -> String {
    if seconds < 120 {
        format!("{seconds} seconds")
    } else {
        format!("{} minutes", seconds.div_ceil(60))
    }
}
