//! From a conversation to records.

mod comments;
mod decisions;
mod edits;
mod proposed;
mod verdicts;

use std::collections::HashSet;

use serde::Serialize;

use crate::authority::ByAssociation;
use crate::nearest::Nearest;
use crate::snapshot::HeadOnly;
use crate::tag::{self, CommentTag, DecisionTag, Reading, Tag, VerdictTag};
use crate::{
    Authority, Comment, CommentId, Conversation, History, Ledger, Login, Malformed, OtherKeys,
    PullRequest, Records, Rendered, Reverted, Review, Snapshot, Timestamp, Verdict,
};
use proposed::Proposed;

/// A tag that was recorded, though perhaps not as its author meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Warning {
    comment_id: CommentId,
    url: String,
    message: String,
}

impl Warning {
    fn new(comment: &Comment, message: impl ToString) -> Self {
        Self {
            comment_id: comment.id(),
            url: comment.url().to_owned(),
            message: message.to_string(),
        }
    }

    /// The address of the comment that holds the tag.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// What to look at, for people.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// The result of [`Ingest::run`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ingested {
    /// The records, and the tags that made none.
    pub ledger: Ledger,
    /// Doubts about the tags that this run was the first to record.
    pub warnings: Vec<Warning>,
    /// How many records of the existing ledger were left out, being another pull request's.
    pub left_out: usize,
}

/// One ingestion: everything that it needs besides the conversation.
///
/// Running it again on its own result changes nothing. A record outlives its comment's deletion,
/// and keeps its first reading when the comment is edited.
#[must_use]
pub struct Ingest<'a> {
    pull: PullRequest,
    head: &'a Snapshot,
    now: Timestamp,
    existing: Option<Ledger>,
    stored: Records,
    proposed: Option<Proposed>,
    rendered: Option<&'a Rendered>,
    reverted: &'a [Reverted],
    resolving: &'a [Review],
    history: &'a dyn History,
    authority: &'a dyn Authority,
}

impl<'a> Ingest<'a> {
    /// Ingests for `pull`, whose head is `head`, at the time `now`.
    pub fn new(pull: PullRequest, head: &'a Snapshot, now: Timestamp) -> Self {
        let (existing, stored, proposed, rendered, reverted, resolving) = Default::default();
        Self {
            pull,
            head,
            now,
            existing,
            stored,
            proposed,
            rendered,
            reverted,
            resolving,
            history: &HeadOnly,
            authority: &ByAssociation,
        }
    }

    /// Starts from an earlier run's ledger.
    pub fn existing(self, existing: Option<Ledger>) -> Self {
        Self { existing, ..self }
    }

    /// Adds what a store holds. Its copy of a record wins over the existing ledger's.
    pub fn stored(self, stored: Records) -> Self {
        Self { stored, ..self }
    }

    /// Adds what the pull request's own branch holds, which `author` could have made up.
    ///
    /// A status there is judged as that person's decision. Kinds, reviewers and verdicts come from
    /// the conversation alone.
    pub fn proposed(self, mut records: Records, author: Login) -> Self {
        records.keep_only(&self.pull);
        Self { proposed: Some(Proposed { records, author, now: self.now.clone() }), ..self }
    }

    /// Says who may decide. By default owners, members and collaborators do, and a reviewer may withdraw.
    pub fn authority(self, authority: &'a dyn Authority) -> Self {
        Self { authority, ..self }
    }

    /// Allows verdicts on the head's pages and inputs.
    pub fn rendered(self, rendered: Option<&'a Rendered>) -> Self {
        Self { rendered, ..self }
    }

    /// Allows verdicts on blocks that the gate found to be reverted.
    pub fn reverted(self, reverted: &'a [Reverted]) -> Self {
        Self { reverted, ..self }
    }

    /// Lets each approval among `reviews` resolve the defects that its author raised before it.
    pub fn resolved_by(self, reviews: &'a [Review]) -> Self {
        Self { resolving: reviews, ..self }
    }

    /// Allows verdicts whose `at:` is not the head. Without it they are reported, and not recorded.
    pub fn history(self, history: &'a dyn History) -> Self {
        Self { history, ..self }
    }

    /// Gives each comment of `conversation` its one meaning, and records it.
    pub fn run(self, conversation: &Conversation) -> Ingested {
        let Self {
            pull,
            head,
            now,
            existing,
            mut stored,
            proposed,
            rendered,
            reverted,
            resolving,
            history,
            authority,
        } = self;
        let (mut records, other) = existing.map_or_else(
            || (Records::default(), OtherKeys::new()),
            |ledger| (ledger.records, ledger.other),
        );
        let [left_out, _] = [&mut records, &mut stored].map(|records| {
            records.follow_rename(&pull, |id| conversation.get(id).map(Comment::url));
            records.keep_only(&pull)
        });
        records.overlay(stored);

        let nearest = Nearest::new(head.blocks());
        let (malformed, warnings) = (Vec::new(), Vec::new());
        let mut run = Run {
            pull: &pull,
            head,
            rendered,
            reverted,
            history,
            authority,
            proposed,
            conversation,
            nearest,
            records,
            malformed,
            warnings,
        };
        let tags = run.read_tags();
        run.add_comments(&tags.comments);
        run.add_verdicts(&tags.verdicts);
        run.keep_proposed_holds();
        run.take_back_approved(resolving);
        run.apply_decisions(tags.decisions.clone());
        run.resolve_approved(resolving, &tags.decisions);

        let Run { records, mut malformed, mut warnings, .. } = run;
        malformed.sort_by_cached_key(|entry| conversation.position(entry.comment_id()));
        warnings.sort_by_cached_key(|warning| conversation.position(warning.comment_id));
        let (commit, untagged) = (head.commit().clone(), tags.untagged);
        let ledger =
            Ledger { pull, commit, generated_at: now, records, malformed, untagged, other };
        Ingested { ledger, warnings, left_out }
    }
}

/// An ingestion under way.
struct Run<'a> {
    pull: &'a PullRequest,
    head: &'a Snapshot,
    rendered: Option<&'a Rendered>,
    reverted: &'a [Reverted],
    history: &'a dyn History,
    authority: &'a dyn Authority,
    proposed: Option<Proposed>,
    conversation: &'a Conversation,
    nearest: Nearest<'a>,
    records: Records,
    malformed: Vec<Malformed>,
    warnings: Vec<Warning>,
}

/// The tags that are still to be applied, each with its comment.
#[derive(Default)]
struct Tags<'a> {
    comments: Vec<(&'a Comment, CommentTag)>,
    verdicts: Vec<(&'a Comment, VerdictTag)>,
    decisions: Vec<(&'a Comment, DecisionTag)>,
    untagged: usize,
}

impl<'a> Run<'a> {
    fn read_tags(&mut self) -> Tags<'a> {
        let recorded = Recorded::of(&self.records);
        let mut tags = Tags::default();
        for comment in self.conversation.comments() {
            match (tag::read(comment.body()), recorded.meaning_of(comment.id())) {
                (reading, Some(_)) if self.was_rewritten(comment, &reading) => {
                    self.report(comment, "it was recorded, and then edited, which does not change the record: post a new comment");
                }
                (Reading::Conversation, _) => tags.untagged += 1,
                (Reading::Malformed(error), _) => self.report(comment, error),
                (Reading::Tagged { tag, .. }, Some(meaning)) if meaning != Meaning::of(&tag) => {
                    self.report(comment, "it was recorded, and then edited into another kind of tag: post a new comment");
                }
                // The gate judges an override. The folio platform, which has no changeset here, knows none.
                (Reading::Tagged { tag: Tag::Override(_), .. }, _) => {
                    tags.untagged += usize::from(self.head.changeset().is_none());
                }
                (Reading::Tagged { tag, warning }, meaning) => {
                    let warning = warning.filter(|_| meaning.is_none());
                    self.warnings.extend(warning.map(|warning| Warning::new(comment, warning)));
                    let Some(tag) = (if meaning.is_none() {
                        self.despite_edits(comment, tag)
                    } else {
                        Some(tag)
                    }) else {
                        continue;
                    };
                    match tag {
                        Tag::Comment(_) if meaning.is_some() => {}
                        Tag::Comment(tag) => tags.comments.push((comment, tag)),
                        Tag::Verdict(tag) => tags.verdicts.push((comment, tag)),
                        Tag::Decision(tag) => tags.decisions.push((comment, tag)),
                        Tag::Override(_) => {}
                    }
                }
            }
        }
        tags
    }

    fn report(&mut self, comment: &Comment, error: impl ToString) {
        self.malformed.push(Malformed::new(comment, error));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Comment,
    Verdict,
    Decision,
    Override,
}

impl Meaning {
    fn of(tag: &Tag) -> Self {
        match tag {
            Tag::Comment(_) => Self::Comment,
            Tag::Verdict(_) => Self::Verdict,
            Tag::Decision(_) => Self::Decision,
            Tag::Override(_) => Self::Override,
        }
    }
}

/// The conversation comments that already have a meaning on record.
struct Recorded([(Meaning, HashSet<CommentId>); 3]);

impl Recorded {
    fn of(records: &Records) -> Self {
        let decisions = records.comments.iter().flat_map(|comment| comment.decisions());
        // Verdicts first: the folio platform's own reader could record one tag as a question too.
        Self([
            (Meaning::Verdict, records.verdicts.iter().map(Verdict::comment_id).collect()),
            (Meaning::Comment, records.raised_by()),
            (Meaning::Decision, decisions.copied().collect()),
        ])
    }

    fn meaning_of(&self, comment: CommentId) -> Option<Meaning> {
        self.0.iter().find(|(_, ids)| ids.contains(&comment)).map(|(meaning, _)| *meaning)
    }
}
