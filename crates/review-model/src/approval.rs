//! GitHub's Approve, as it was first seen.

use serde::{Deserialize, Serialize};

use crate::{
    Changeset, Comment, CommentId, Commit, Label, Login, OtherKeys, Pin, PullNumber, PullRequest,
    Repo, Timestamp,
};

format_name!(ApprovalFormat, "revpin-approval/v1");

/// One approving review, with every change that the pull request had at its commit.
///
/// It says what the review was on. Whether it still counts is for the review itself to say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", expecting = "an approval")]
pub struct Approval {
    #[serde(rename = "$schema")]
    format: ApprovalFormat,
    repo: Repo,
    pr: PullNumber,
    review_id: CommentId,
    review_url: String,
    reviewer: Login,
    /// When the review was submitted.
    at: Timestamp,
    /// The commit that it was at when it was first seen.
    commit: Commit,
    blocks: Vec<Approved>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct Approved {
    label: Label,
    pin: Pin,
}

impl Approval {
    /// The approval `review` of `pull`, given at `commit`, whose changes were `changeset`.
    pub fn new(
        pull: &PullRequest,
        review: &Comment,
        commit: Commit,
        changeset: &Changeset,
    ) -> Self {
        let blocks = changeset.changes().iter().map(|change| Approved {
            label: change.label().clone(),
            pin: Pin::of(change, &commit),
        });
        Self {
            format: ApprovalFormat,
            repo: pull.repo().clone(),
            pr: pull.number(),
            review_id: review.id(),
            review_url: review.url().to_owned(),
            reviewer: review.author().clone(),
            at: review.created_at().clone(),
            blocks: blocks.collect(),
            commit,
            other: OtherKeys::new(),
        }
    }

    /// GitHub's id of the review.
    pub fn review_id(&self) -> CommentId {
        self.review_id
    }

    /// The commit that was approved.
    pub fn commit(&self) -> &Commit {
        &self.commit
    }

    /// The same approval, with what `split` makes of each of its changes.
    #[must_use]
    pub fn with_pins(&self, split: impl Fn(&Label, &Pin) -> Vec<(Label, Pin)>) -> Self {
        let pins = self.pins().flat_map(|(label, pin)| split(label, pin));
        Self { blocks: pins.map(|(label, pin)| Approved { label, pin }).collect(), ..self.clone() }
    }

    /// The changes that were approved, each under the label that it had then.
    pub fn pins(&self) -> impl Iterator<Item = (&Label, &Pin)> {
        self.blocks.iter().map(|block| (&block.label, &block.pin))
    }
}
