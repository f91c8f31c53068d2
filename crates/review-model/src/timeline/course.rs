//! What happened to a pull request, by the forge's clock.

use serde::{Deserialize, Serialize};

use crate::{CommentId, Commit, Login, ReviewState, Timestamp};

/// A move of a branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Push {
    /// Where the branch was, if it was there and the forge still knows.
    pub before: Option<Commit>,
    /// Where it went, likewise.
    pub after: Option<Commit>,
    /// When.
    pub at: Timestamp,
}

/// A move of a pull request's branch, and who made it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pushed {
    /// Who pushed. If that is not known, it may have been anybody.
    pub by: Option<Login>,
    /// Where the branch was, unless this made it.
    pub before: Option<Commit>,
    /// Where it went.
    pub after: Commit,
    /// Whether `by` is only the account that the forge attributes the commit to, which its pusher chose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub attributed: bool,
}

impl Pushed {
    /// The forge's word that `by` moved the branch from `before` to `after`.
    pub fn new(by: Option<Login>, before: Option<Commit>, after: Commit) -> Self {
        Self { by, before, after, attributed: false }
    }

    /// Says that this is no push that the forge saw, but a commit that it attributes to someone.
    #[must_use]
    pub fn attributed(self) -> Self {
        Self { attributed: true, ..self }
    }
}

/// All that happened to a pull request that bears on an earlier verdict. Each list is oldest first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Course {
    /// To its own branch.
    pub force_pushes: Vec<Push>,
    /// Who made those, as far as the forge says.
    pub force_pushers: Vec<Pushed>,
    /// To the branch that was its base at the time.
    pub base_force_pushes: Vec<Push>,
    /// When it got another base branch, and which one it had before, if the forge says.
    pub retargetings: Vec<(Timestamp, Option<String>)>,
    /// The approvals that the forge itself dismissed, because commits were pushed after them.
    pub dismissed_by_push: Vec<CommentId>,
    /// The reviews that were dismissed, each with the time and what it said until then.
    pub dismissals: Vec<(CommentId, (Timestamp, ReviewState))>,
    /// The moves of its own branch, where the forge keeps those with the pull request. None is left
    /// out after the first, which says where the branch was before only if it was never elsewhere.
    pub pushes: Option<Vec<Push>>,
    /// Who made those of them that a person is known to have made.
    pub pushers: Vec<Pushed>,
    /// Whether a review always names the commit that it was made at.
    pub keeps_reviews_in_place: bool,
    /// Whether the forge told less than it usually does.
    pub degraded: bool,
}
