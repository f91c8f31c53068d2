//! What can go wrong with a forge, and what to do about it.

const ADDRESS: &str = "GITHUB_API_URL (for Gitea, GITEA_SERVER_URL)";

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
    #[error("{0} needs a token: set GH_TOKEN, or run `gh auth login` (for Gitea, set GITEA_TOKEN)")]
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
    #[error("what was sent to {url} was refused (422): {message}")]
    Invalid { url: String, message: String },
    #[error(
        "you have a review that is not submitted, and no inline comment can be posted until it is: submit or discard it at {0}"
    )]
    PendingReview(String),
    #[error("{url} was refused with {status}: {message}")]
    Refused { url: String, status: String, message: String },
    #[error("{url} gave an answer that is not the API's ({cause}): check {ADDRESS} and any proxy")]
    Unreadable { url: String, cause: String },
    #[error(
        "the server pointed to another origin, {0}, where the token may not go: if that is the right address, set {ADDRESS} to it"
    )]
    OtherOrigin(String),
    #[error("the answers from {0} lead on without end: check {ADDRESS} and any proxy")]
    Endless(String),
    #[error("the answer from {0} is larger than {largest} MiB, the most that is read: check {ADDRESS} and any proxy", largest = crate::LARGEST_ANSWER >> 20)]
    TooLarge(String),
    #[error(
        "the server listed {listed} of the {expected} {what}: try again once they stop changing"
    )]
    Partial { what: String, listed: usize, expected: usize },
}

impl ForgeError {
    /// Whether what was asked for is not there, or not for this token.
    pub fn is_absence(&self) -> bool {
        matches!(
            self,
            Self::NotFound { .. } | Self::AnIssue(_) | Self::TokenNeeded(_) | Self::TokenRefused(_)
        ) || self.is_refusal_with(&[401, 404])
    }

    /// Whether it is [`Refused`](Self::Refused) with one of `statuses`.
    pub fn is_refusal_with(&self, statuses: &[u16]) -> bool {
        let is_among = |status: &str| statuses.iter().any(|it| status.starts_with(&it.to_string()));
        matches!(self, Self::Refused { status, .. } if is_among(status))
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
