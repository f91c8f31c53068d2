//! What happened to a pull request, by the forge's clock.

use crate::{CommentId, Commit, Timestamp};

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

/// All that happened to a pull request that bears on an earlier verdict. Each list is oldest first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Course {
    /// To its own branch.
    pub force_pushes: Vec<Push>,
    /// To the branch that was its base at the time.
    pub base_force_pushes: Vec<Push>,
    /// When it got another base branch, and which one it had before, if the forge says.
    pub retargetings: Vec<(Timestamp, Option<String>)>,
    /// The approvals that the forge itself dismissed, because commits were pushed after them.
    pub dismissed_by_push: Vec<CommentId>,
    /// Whether the forge told less than it usually does.
    pub degraded: bool,
}
