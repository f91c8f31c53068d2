//! Ids of a pull request and of what is said on it.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::InvalidValue;

checked_text! {
    /// A repository, as `owner/name`.
    Repo, "a repository: write OWNER/NAME",
    |text| text.split_once('/').is_some_and(|(owner, name)| is_repo_part(owner) && is_repo_part(name))
}

impl Repo {
    /// The person or organisation that it belongs to.
    pub fn owner(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }

    /// Whether both are one repository. Case is ignored.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }

    /// Its own name.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }
}

fn is_repo_part(part: &str) -> bool {
    !matches!(part, "" | "." | "..")
        && part
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-'))
}

macro_rules! positive_number {
    ($(#[$doc:meta])* $name:ident, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(NonZeroU64);

        impl $name {
            /// The number.
            pub fn get(self) -> u64 {
                self.0.get()
            }
        }
        impl TryFrom<u64> for $name {
            type Error = InvalidValue;

            fn try_from(number: u64) -> Result<Self, InvalidValue> {
                NonZeroU64::new(number).map(Self).ok_or_else(|| InvalidValue::new("0", $expected))
            }
        }
        impl FromStr for $name {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                let number = text.parse().ok().filter(|_| !text.starts_with('+'));
                number.map(Self).ok_or_else(|| InvalidValue::new(text, $expected))
            }
        }
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
        inline_schema!($name, { "type": "integer", "minimum": 1 });
    };
}

positive_number! {
    /// A pull request's number.
    PullNumber, "a pull request's number, which is a whole number from 1"
}

positive_number! {
    /// GitHub's id of a conversation comment. It does not fit in 32 bits.
    CommentId, "a comment's id, which is a whole number from 1"
}

/// A pull request of one repository.
#[derive(Clone, Debug)]
pub struct PullRequest {
    repo: Repo,
    number: PullNumber,
}

impl PullRequest {
    /// Pull request `number` of `repo`.
    pub fn new(repo: Repo, number: PullNumber) -> Self {
        Self { repo, number }
    }

    /// The repository that it would land in.
    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    /// Its number.
    pub fn number(&self) -> PullNumber {
        self.number
    }

    pub(crate) fn is(&self, repo: &Repo, number: PullNumber) -> bool {
        self.number == number && self.repo.is_same(repo)
    }
}

/// As on GitHub, the case of a repository's name does not matter.
impl PartialEq for PullRequest {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.repo, other.number)
    }
}

impl Eq for PullRequest {}

impl fmt::Display for PullRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}#{}", self.repo, self.number)
    }
}

/// The id of a review comment, such as `review-pr7-c123`. It is always a safe file name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReviewCommentId {
    pull: PullNumber,
    comment: CommentId,
}

impl ReviewCommentId {
    const EXPECTED: &str = "a review comment's id, which looks like review-pr7-c123";

    /// The id of the review comment that `comment` raised on `pull`.
    pub fn new(pull: PullNumber, comment: CommentId) -> Self {
        Self { pull, comment }
    }

    /// The pull request that it was raised on.
    pub fn pull(self) -> PullNumber {
        self.pull
    }

    /// The conversation comment that raised it.
    pub fn comment(self) -> CommentId {
        self.comment
    }
}

impl FromStr for ReviewCommentId {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let parse = || {
            let (pull, comment) = text.strip_prefix("review-pr")?.split_once("-c")?;
            Some(Self::new(pull.parse().ok()?, comment.parse().ok()?))
        };
        parse().ok_or_else(|| InvalidValue::new(text, Self::EXPECTED))
    }
}

impl fmt::Display for ReviewCommentId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "review-pr{}-c{}", self.pull, self.comment)
    }
}

serde_as_text!(ReviewCommentId, ReviewCommentId::EXPECTED);
inline_schema!(ReviewCommentId, { "type": "string", "pattern": "^review-pr[0-9]+-c[0-9]+$" });
