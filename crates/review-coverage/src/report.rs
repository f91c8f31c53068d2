//! The result of judging a review, which every face shows.

use std::collections::HashSet;

use review_model::{
    Approval, Commit, Label, Ledger, Login, Malformed, Override, PullNumber, PullRequest, Records,
    Repo, Reverted, ReviewComment, ReviewCommentId, Revision, Timestamp, VerdictId,
};
use serde::Serialize;

use crate::pages::Pages;
use crate::{
    Approving, BlockReport, ChangeRequest, Discounted, Facts, LastSeen, Limits, Merged, MoreFacts,
    ReviewerProgress, ThreadReport, Turn,
};

/// The status of a pull request's review: what is read, what is not, and what holds the gate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(rename = "$schema")]
    pub(crate) format: &'static str,
    /// The gate's answer.
    pub(crate) covered: bool,
    /// What lets the head merge though it is not covered.
    #[serde(rename = "override", skip_serializing_if = "Option::is_none")]
    pub(crate) overridden: Option<Override>,
    /// How it stood when it merged, if it has. `covered` is then the answer of that moment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) merged: Option<Merged>,
    pub(crate) repo: Repo,
    pub(crate) pr: PullNumber,
    #[serde(skip)]
    pub(crate) url: Option<String>,
    #[serde(skip)]
    pub(crate) approving: Approving,
    /// The pull request's author, if known.
    pub(crate) author: Option<Login>,
    /// The base branch's name, and the merge base.
    pub(crate) base: Revision,
    pub(crate) head: Revision,
    pub(crate) facts: AllFacts,
    #[serde(flatten)]
    pub(crate) limits: Limits,
    /// What a reader should know of how the rules were applied. None of it holds the gate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub(crate) notes: Vec<String>,
    pub(crate) turn: Turn,
    pub(crate) reviewers: Vec<ReviewerProgress>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) last_seen: Vec<LastSeen>,
    /// The changed blocks, in reading order, and then the reverted ones.
    pub(crate) blocks: Vec<BlockReport>,
    #[serde(skip)]
    pub(crate) reverted: Vec<Reverted>,
    /// How many changed files need no review.
    pub(crate) ignored: usize,
    pub(crate) change_requests: Vec<ChangeRequest>,
    pub(crate) threads: Vec<ThreadReport>,
    pub(crate) discounted: Vec<Discounted>,
    /// The review comments that hold the gate.
    pub(crate) holding: Vec<ReviewCommentId>,
    /// The verdicts that are on an earlier version.
    pub(crate) stale: Vec<VerdictId>,
    #[serde(flatten)]
    pub(crate) pages: Pages,
    #[serde(flatten)]
    pub(crate) records: Records,
    /// Each block lists those that bear on it.
    #[serde(skip)]
    pub(crate) approvals: Vec<Approval>,
    pub(crate) malformed: Vec<Malformed>,
    /// How many comments are plain conversation.
    pub(crate) untagged: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct AllFacts {
    #[serde(flatten)]
    pub(crate) folio: Facts,
    #[serde(flatten)]
    pub(crate) more: MoreFacts,
}

/// What `folio-review-coverage --out` writes, in the format `folio-review-coverage/v1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct FolioCoverage<'a> {
    #[serde(rename = "$schema")]
    format: &'static str,
    uncovered_blocks: usize,
    open_defects: usize,
    changed: Vec<&'a Label>,
    uncovered: Vec<&'a Label>,
    stale: &'a [VerdictId],
    #[serde(flatten)]
    pages: &'a Pages,
    facts: Facts,
}

impl Report {
    pub(crate) const FORMAT: &str = "revpin-status/v1";

    /// The gate's answer.
    pub fn is_covered(&self) -> bool {
        self.covered
    }

    /// What lets the head merge though it is not covered.
    pub fn overridden(&self) -> Option<&Override> {
        self.overridden.as_ref()
    }

    /// How it stood when it merged, if it has.
    pub fn merged(&self) -> Option<&Merged> {
        self.merged.as_ref()
    }

    /// Whether the head is covered, or overridden.
    pub fn may_merge(&self) -> bool {
        self.covered || self.overridden.is_some()
    }

    /// What a reader should know of how the rules were applied. None of it holds the gate.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The pull request.
    pub fn pull(&self) -> PullRequest {
        PullRequest::new(self.repo.clone(), self.pr)
    }

    /// Its web address, if that is known.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// How a reviewer can sign off every changed block at once.
    pub fn approving(&self) -> &Approving {
        &self.approving
    }

    /// The seven facts.
    pub fn facts(&self) -> Facts {
        self.facts.folio
    }

    /// The other facts.
    pub fn more_facts(&self) -> MoreFacts {
        self.facts.more
    }

    /// Where the evidence fell short.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The pull request's author, if known.
    pub fn author(&self) -> Option<&Login> {
        self.author.as_ref()
    }

    /// Who can move the pull request on.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// What each person who counts has read.
    pub fn reviewers(&self) -> &[ReviewerProgress] {
        &self.reviewers
    }

    /// What has changed since the reviews that cover nothing.
    pub fn last_seen(&self) -> &[LastSeen] {
        &self.last_seen
    }

    /// The blocks whose approved change was taken out, also where that needs no more verdicts.
    ///
    /// A verdict may name them. So if there are any, [ingest](review_model::Ingest::reverted) again with these.
    pub fn reverted(&self) -> &[Reverted] {
        &self.reverted
    }

    /// How many changed files need no review.
    pub fn ignored(&self) -> usize {
        self.ignored
    }

    /// The requests for changes that hold the whole pull request.
    pub fn change_requests(&self) -> &[ChangeRequest] {
        &self.change_requests
    }

    /// Every inline thread.
    pub fn threads(&self) -> &[ThreadReport] {
        &self.threads
    }

    /// What was said by people whom the policy does not count.
    pub fn discounted(&self) -> &[Discounted] {
        &self.discounted
    }

    /// The version that the change starts from.
    pub fn base(&self) -> &Revision {
        &self.base
    }

    /// The version that was judged.
    pub fn head(&self) -> &Revision {
        &self.head
    }

    /// The changed blocks, and then the reverted ones. The folio platform's policy leaves out the removed ones.
    pub fn blocks(&self) -> &[BlockReport] {
        &self.blocks
    }

    /// Every review comment and verdict.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// What each approving review is on, for a caller that keeps a record.
    pub fn approvals(&self) -> &[Approval] {
        &self.approvals
    }

    /// The review comments that are not closed: those that hold the gate, and the others.
    pub fn open_comments(&self) -> (Vec<&ReviewComment>, Vec<&ReviewComment>) {
        let holding: HashSet<_> = self.holding.iter().collect();
        let open = self.records.comments().iter().filter(|comment| !comment.status().is_final());
        open.partition(|comment| holding.contains(&comment.id()))
    }

    /// The verdicts that are on an earlier version.
    pub fn stale(&self) -> &[VerdictId] {
        &self.stale
    }

    /// The predicted pages that nobody has reviewed.
    pub fn unreviewed_pages(&self) -> &[Label] {
        &self.pages.unreviewed_pages
    }

    /// The inputs that no renderer placed and nobody has reviewed.
    pub fn undetermined_inputs(&self) -> &[Label] {
        &self.pages.undetermined_inputs
    }

    /// The pages that the prediction missed and nobody has reviewed.
    pub fn missed_pages(&self) -> &[Label] {
        &self.pages.missed_pages
    }

    /// The tags that could not be read or applied.
    pub fn malformed(&self) -> &[Malformed] {
        &self.malformed
    }

    /// The records and the account of the other comments, as a ledger that was written at `now`.
    pub fn ledger(&self, now: Timestamp) -> Ledger {
        let commit = self.head.commit().cloned().unwrap_or_else(Commit::unknown);
        Ledger::new(self.pull(), commit, now, self.records.clone())
            .with_others(self.malformed.clone(), self.untagged)
    }

    /// The same result, in the folio platform's format.
    pub fn folio_coverage(&self) -> FolioCoverage<'_> {
        let facts = self.facts();
        FolioCoverage {
            format: "folio-review-coverage/v1",
            uncovered_blocks: facts.uncovered_blocks,
            open_defects: facts.open_defects,
            changed: self.blocks.iter().map(BlockReport::label).collect(),
            uncovered: self
                .blocks
                .iter()
                .filter(|block| block.is_uncovered())
                .map(BlockReport::label)
                .collect(),
            stale: &self.stale,
            pages: &self.pages,
            facts,
        }
    }
}
