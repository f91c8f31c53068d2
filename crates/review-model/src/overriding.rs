//! The override: "let this commit through unread".

use serde::{Deserialize, Serialize};

use crate::tag::OverrideTag;
use crate::{Comment, CommentId, Commit, Login, OtherKeys, Timestamp};

/// Someone's word that one commit may merge though it is not covered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", expecting = "an override")]
#[non_exhaustive]
pub struct Override {
    /// Who gave it.
    pub by: Login,
    /// Why.
    pub reason: String,
    /// Where.
    pub url: String,
    /// The one commit that it is for.
    pub commit: Commit,
    /// When.
    pub at: Timestamp,
    /// The conversation comment that holds the tag.
    pub comment_id: CommentId,
    #[serde(flatten)]
    other: OtherKeys,
}

impl Override {
    /// What `comment` says with `tag`, whose `at:` names `commit`.
    pub fn new(comment: &Comment, tag: &OverrideTag, commit: Commit) -> Self {
        Self {
            by: comment.author().clone(),
            reason: tag.reason().to_owned(),
            url: comment.url().to_owned(),
            commit,
            at: comment.created_at().clone(),
            comment_id: comment.id(),
            other: OtherKeys::new(),
        }
    }
}
