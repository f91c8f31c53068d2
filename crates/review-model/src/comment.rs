//! The review comment: a todo about one block.

use serde::{Deserialize, Deserializer, Serialize};

use crate::decision::Refusal;
use crate::tag::{self, CommentTag};
use crate::todo_tags::TodoTags;
use crate::{
    Comment, CommentId, Commit, Decision, Hash, HistoryEntry, Label, Login, Move, MoveError,
    OtherKeys, PullNumber, PullRequest, Repo, ReviewCommentId, Role, Status, Timestamp,
};

words! {
    /// What a review comment asks for.
    #[derive(Default)]
    #[non_exhaustive]
    pub Kind, "a kind", {
        /// An answer. This asserts least, so it is the default.
        #[default]
        Question = "question",
        /// A correction. It holds the gate until it is closed.
        Defect = "defect",
        /// An improvement that the editor may decline.
        Suggestion = "suggestion",
        /// Spelling, wording or layout.
        Editorial = "editorial",
    }
}

format_name!(CommentFormat, "review-comment/1.0.0", "folio-review-comment/v1");

/// A todo about one block, in the format `review-comment/1.0.0`.
///
/// Only [`Ingest`](crate::Ingest) makes one, and only [`decide`](Self::decide) changes its status.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct ReviewComment(Box<Todo>);

/// A todo about one block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "ReviewComment"))]
#[serde(rename_all = "camelCase", expecting = "a review comment")]
struct Todo {
    id: ReviewCommentId,
    summary: String,
    #[serde(default)]
    comment: String,
    created_at: Timestamp,
    /// When it was last written to the store.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    updated_at: Option<Timestamp>,
    target_label: Label,
    #[serde(default)]
    tags: TodoTags,
    status: Status,
    priority: String,
    origin: String,
    #[serde(rename = "$schema")]
    format: CommentFormat,
    review: Review,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", expecting = "a review comment's `review`")]
struct Review {
    repo: Repo,
    pr: PullNumber,
    comment_id: CommentId,
    comment_url: String,
    reviewer: Login,
    role: Role,
    kind: Kind,
    /// The hash of the label as written, when first ingested; null if there was no such block.
    block_hash: Option<Hash>,
    commit: Commit,
    #[serde(default)]
    orphaned: bool,
    /// Earlier labels, oldest first.
    #[serde(default)]
    anchored_from: Vec<Label>,
    /// Where the latest decision is recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    decision: Option<String>,
    /// The `resolve:` comments that were applied, in order.
    #[serde(default)]
    decisions: Vec<CommentId>,
    /// Every move, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    history: Vec<HistoryEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    refused: Vec<Refusal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pin: Option<Origin>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// The block that a comment was made on, from which it is followed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(crate) struct Origin {
    pub(crate) commit: Commit,
    pub(crate) label: Label,
    #[serde(flatten)]
    other: OtherKeys,
}

impl Origin {
    pub(crate) fn new(commit: Commit, label: Label) -> Self {
        Self { commit, label, other: OtherKeys::new() }
    }
}

impl<'de> Deserialize<'de> for ReviewComment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let todo = Box::<Todo>::deserialize(deserializer)?;
        if todo.status.reached_by().needs_reference
            && todo.review.decision.as_deref().is_none_or(str::is_empty)
        {
            let (id, status) = (todo.id, todo.status);
            return Err(serde::de::Error::custom(format!(
                "{id} is {status}, but has no `review.decision`"
            )));
        }
        Ok(Self(todo))
    }
}

impl ReviewComment {
    pub(crate) fn open(
        pull: &PullRequest,
        run_commit: &Commit,
        comment: &Comment,
        tag: &CommentTag,
    ) -> Self {
        Self(Box::new(Todo {
            id: ReviewCommentId::new(pull.number(), comment.id()),
            summary: summarise(tag),
            comment: tag.text().to_owned(),
            created_at: comment.created_at().clone(),
            updated_at: None,
            target_label: tag.label().clone(),
            tags: TodoTags::at_ingest(pull, comment, tag.role()),
            status: Status::Open,
            priority: if tag.kind() == Kind::Defect { "high" } else { "medium" }.to_owned(),
            origin: "human".to_owned(),
            format: CommentFormat,
            review: Review {
                repo: pull.repo().clone(),
                pr: pull.number(),
                comment_id: comment.id(),
                comment_url: comment.url().to_owned(),
                reviewer: comment.author().clone(),
                role: tag.role().clone(),
                kind: tag.kind(),
                block_hash: None,
                commit: run_commit.clone(),
                orphaned: false,
                anchored_from: Vec::new(),
                decision: None,
                decisions: Vec::new(),
                history: Vec::new(),
                refused: Vec::new(),
                pin: None,
                other: OtherKeys::new(),
            },
            other: OtherKeys::new(),
        }))
    }

    /// Gives a new comment the block that its tag names.
    pub(crate) fn on(mut self, label: Label, hash: Option<Hash>, origin: Option<Origin>) -> Self {
        (self.0.target_label, self.0.review.block_hash, self.0.review.pin) = (label, hash, origin);
        self
    }

    /// Applies `decision`, and adds it to the [`history`](Self::history).
    ///
    /// Whether the decider may decide is for the caller to check, as [`Ingest`](crate::Ingest) does.
    ///
    /// # Errors
    ///
    /// If [`TRANSITIONS`](crate::TRANSITIONS) does not allow it. Nothing is changed then.
    pub fn decide(&mut self, decision: Decision) -> Result<(), MoveError> {
        let (from, action) = (self.status(), decision.action);
        let row = action.transition();
        if !row.from.contains(&from) {
            return Err(MoveError::NotInTable { from, action });
        }
        if row.needs_reference && decision.reference.is_none() {
            return Err(MoveError::NeedsReference(action));
        }
        self.0.status = row.to;
        let review = &mut self.0.review;
        review.decision = decision.reference.clone().or(review.decision.take());
        let tag = decision.comment.as_ref().map(|(id, _)| *id);
        review.decisions.extend(tag.filter(|tag| review.decisions.last() != Some(tag)));
        review.history.push(decision.into_entry(from));
        Ok(())
    }

    /// Notes when the record was written to a store.
    pub fn set_updated_at(&mut self, now: Timestamp) {
        self.0.updated_at = Some(now);
    }

    /// Its id, which a `resolve:` tag names.
    pub fn id(&self) -> ReviewCommentId {
        self.0.id
    }

    /// The block that it is about, under the label that the block has now.
    pub fn label(&self) -> &Label {
        &self.0.target_label
    }

    /// The labels that it was on before, oldest first.
    pub fn anchored_from(&self) -> &[Label] {
        &self.0.review.anchored_from
    }

    /// Whether its block is gone, or never existed.
    pub fn is_orphaned(&self) -> bool {
        self.0.review.orphaned
    }

    /// The block's hash when the comment was ingested, if there was such a block.
    pub fn block_hash(&self) -> Option<&Hash> {
        self.0.review.block_hash.as_ref()
    }

    /// Where it stands.
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// What it asks for.
    pub fn kind(&self) -> Kind {
        self.0.review.kind
    }

    /// The first line of its text, shortened.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    /// What the reviewer wrote below the tag.
    pub fn text(&self) -> &str {
        &self.0.comment
    }

    /// Who raised it.
    pub fn reviewer(&self) -> &Login {
        &self.0.review.reviewer
    }

    /// In what capacity.
    pub fn role(&self) -> &Role {
        &self.0.review.role
    }

    /// When.
    pub fn created_at(&self) -> &Timestamp {
        &self.0.created_at
    }

    /// The address of the conversation comment that raised it.
    pub fn url(&self) -> &str {
        &self.0.review.comment_url
    }

    /// The pull request that it was raised on.
    pub fn pull(&self) -> PullRequest {
        PullRequest::new(self.0.review.repo.clone(), self.0.review.pr)
    }

    /// The `resolve:` comments that were applied to it, in order.
    pub fn decisions(&self) -> &[CommentId] {
        &self.0.review.decisions
    }

    /// Its moves, oldest first. Tools that keep no history leave gaps.
    pub fn history(&self) -> &[HistoryEntry] {
        &self.0.review.history
    }

    /// Whether a store that holds `stored` lacks something that later runs need of this copy.
    ///
    /// That is a decision, or a refusal that could otherwise be applied after some later move.
    pub fn has_news_for(&self, stored: Option<&Self>) -> bool {
        let Some(stored) = stored else { return !self.decisions().is_empty() };
        let could_return = |refusal: &&Refusal| {
            !self.status().is_final() && self.decisions().last() < Some(&refusal.comment_id)
        };
        let is_unstored =
            |refusal: &Refusal| stored.refusal_of(refusal.comment_id, refusal.decision).is_none();
        self.decisions() != stored.decisions()
            || self.0.review.refused.iter().filter(could_return).any(is_unstored)
    }

    /// Takes back its last moves, for as long as they `are_undone`.
    pub(crate) fn rewind(&mut self, are_undone: impl Fn(&HistoryEntry) -> bool) {
        let Todo { status, review, .. } = &mut *self.0;
        while let Some(entry) = review.history.pop_if(|entry| are_undone(entry)) {
            *status = entry.from();
            review.decisions.retain(|id| Some(*id) != entry.comment_id);
        }
    }

    /// Whether this copy is `earlier` with more decisions applied.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        !earlier.status().is_final()
            && self.decisions().len() > earlier.decisions().len()
            && self.decisions().starts_with(earlier.decisions())
            && earlier.history().iter().all(|entry| self.history().contains(entry))
    }

    pub(crate) fn set_repo(&mut self, repo: &Repo) {
        self.0.review.repo = repo.clone();
    }

    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.0.review.pin.as_ref()
    }

    pub(crate) fn reference(&self) -> Option<&str> {
        self.0.review.decision.as_deref()
    }

    /// Puts it on the block `label`, or with none, orphans it where it is.
    pub(crate) fn anchor(&mut self, label: Option<Label>) {
        self.0.review.orphaned = label.is_none();
        if let Some(label) = label.filter(|label| label != self.label()) {
            let old = std::mem::replace(&mut self.0.target_label, label);
            self.0.review.anchored_from.push(old);
        }
    }

    /// Why this `resolve:` comment was refused before, if it was and still says the same.
    pub(crate) fn refusal_of(&self, comment: CommentId, action: Move) -> Option<&str> {
        let refused = &self.0.review.refused;
        let found = refused.binary_search_by_key(&(comment, action), |refusal| {
            (refusal.comment_id, refusal.decision)
        });
        found.ok().map(|index| refused[index].error.as_str())
    }

    /// Whether this `resolve:` comment was applied or refused when it asked for `action`.
    pub(crate) fn has_judged(&self, comment: CommentId, action: Move) -> bool {
        let is_applied = |entry: &HistoryEntry| {
            entry.comment_id == Some(comment) && entry.to() == action.transition().to
        };
        self.history().iter().any(is_applied) || self.refusal_of(comment, action).is_some()
    }

    pub(crate) fn remember(&mut self, refusal: Refusal) {
        let key = |refusal: &Refusal| (refusal.comment_id, refusal.decision);
        if let Err(index) = self.0.review.refused.binary_search_by_key(&key(&refusal), key) {
            self.0.review.refused.insert(index, refusal);
        }
    }

    /// Takes the place of another copy of this comment, and keeps the refusals that only it knew.
    pub(crate) fn supersede(&mut self, other: Self) {
        other.0.review.refused.into_iter().for_each(|refusal| self.remember(refusal));
    }
}

/// The text's first line, in at most 120 UTF-16 units, and never cut inside a character.
fn summarise(tag: &CommentTag) -> String {
    const LONGEST: usize = 120;
    let line = tag::trim(tag.text().split('\n').next().unwrap_or_default());
    if line.is_empty() {
        return format!("({} on {})", tag.kind(), tag.label());
    }
    if line.encode_utf16().nth(LONGEST).is_none() {
        return line.to_owned();
    }
    let mut units = 0;
    let kept = line.chars().take_while(|character| {
        units += character.len_utf16();
        units < LONGEST
    });
    kept.chain(['…']).collect()
}
