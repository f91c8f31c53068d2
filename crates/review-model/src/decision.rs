//! A move of a review comment, with who, when and why.

use serde::{Deserialize, Serialize};

use crate::tag::DecisionTag;
use crate::{Comment, CommentId, Login, Move, OtherKeys, Status, Timestamp};

words! {
    /// What became of a remark, as a disposition of comments reports it.
    #[non_exhaustive]
    pub Outcome, "an outcome", {
        /// Done as asked.
        Accepted = "accepted",
        /// Done, in another way.
        Modified = "modified",
        /// Not done.
        Rejected = "rejected",
        /// Left for later.
        Deferred = "deferred",
        /// Read; it asked for no change.
        Noted = "noted",
    }
}

/// A request to move a review comment. [`ReviewComment::decide`](crate::ReviewComment::decide) judges it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub(crate) action: Move,
    by: Login,
    at: Timestamp,
    reason: Option<String>,
    outcome: Option<Outcome>,
    pub(crate) reference: Option<String>,
    pub(crate) comment: Option<(CommentId, String)>,
}

impl Decision {
    /// `action`, as asked for by `by` at `at`.
    pub fn new(action: Move, by: Login, at: Timestamp) -> Self {
        Self { action, by, at, reason: None, outcome: None, reference: None, comment: None }
    }

    /// Says why. Blank text says nothing.
    #[must_use]
    pub fn with_reason(self, reason: &str) -> Self {
        Self { reason: filled(reason), ..self }
    }

    /// Says what became of the remark.
    #[must_use]
    pub fn with_outcome(self, outcome: Option<Outcome>) -> Self {
        Self { outcome, ..self }
    }

    /// Says where the decision is recorded: an id or an address. Closing a comment needs one.
    #[must_use]
    pub fn with_reference(self, reference: &str) -> Self {
        Self { reference: filled(reference), ..self }
    }

    /// What `comment` asks for with `tag`. The comment itself is the record of a closing decision.
    pub(crate) fn tagged(tag: &DecisionTag, comment: &Comment) -> Self {
        let reference = if tag.action().transition().needs_reference { comment.url() } else { "" };
        let decision =
            Self::new(tag.action(), comment.author().clone(), comment.created_at().clone())
                .with_reason(tag.reason())
                .with_outcome(tag.outcome())
                .with_reference(reference);
        Self { comment: Some((comment.id(), comment.url().to_owned())), ..decision }
    }

    /// The move to `addressed` that `comment` implies by resolving an open comment.
    pub(crate) fn implied_by(comment: &Comment) -> Self {
        let decision =
            Self::new(Move::Address, comment.author().clone(), comment.created_at().clone());
        Self { comment: Some((comment.id(), comment.url().to_owned())), ..decision }
    }

    pub(crate) fn into_entry(self, from: Status) -> HistoryEntry {
        let (comment_id, url) = self.comment.unzip();
        HistoryEntry {
            from,
            to: self.action.transition().to,
            by: self.by,
            at: self.at,
            reason: self.reason,
            outcome: self.outcome,
            decision: self.reference,
            comment_id,
            url,
            other: OtherKeys::new(),
        }
    }
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// A decision that was applied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct HistoryEntry {
    from: Status,
    to: Status,
    by: Login,
    at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    /// Where the decision is recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    decision: Option<String>,
    /// The `resolve:` comment that made the move. A move made by command has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) comment_id: Option<CommentId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(flatten)]
    other: OtherKeys,
}

impl HistoryEntry {
    /// The status before.
    pub fn from(&self) -> Status {
        self.from
    }

    /// The status after.
    pub fn to(&self) -> Status {
        self.to
    }

    /// Who decided.
    pub fn by(&self) -> &Login {
        &self.by
    }

    /// When.
    pub fn at(&self) -> &Timestamp {
        &self.at
    }

    /// Why, in the decider's words.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// What became of the remark.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Where the decision is recorded, if that was given.
    pub fn reference(&self) -> Option<&str> {
        self.decision.as_deref()
    }

    /// The address of the `resolve:` comment, if one made the move.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }
}

/// A `resolve:` comment that was refused, kept so that it is not tried again on a later status.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Refusal {
    pub(crate) comment_id: CommentId,
    pub(crate) decision: Move,
    pub(crate) error: String,
    #[serde(flatten)]
    pub(crate) other: OtherKeys,
}
