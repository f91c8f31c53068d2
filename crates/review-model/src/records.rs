//! A set of review comments and verdicts, and how two copies of it are joined.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::{CommentId, PullRequest, ReviewComment, ReviewCommentId, Timestamp, Verdict};

/// Review comments and verdicts, each in the order in which they were first recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Records {
    pub(crate) comments: Vec<ReviewComment>,
    pub(crate) verdicts: Vec<Verdict>,
}

impl Records {
    /// These records, as a store or a file held them.
    pub fn new(comments: Vec<ReviewComment>, verdicts: Vec<Verdict>) -> Self {
        Self { comments, verdicts }
    }

    /// The review comments.
    pub fn comments(&self) -> &[ReviewComment] {
        &self.comments
    }

    /// The verdicts.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// The review comment with this id.
    pub fn comment(&self, id: ReviewCommentId) -> Option<&ReviewComment> {
        self.comments.iter().find(|comment| comment.id() == id)
    }

    /// The records as they were at `time`.
    #[must_use]
    pub fn as_of(&self, time: &Timestamp) -> Self {
        let mut then = self.clone();
        then.verdicts.retain(|verdict| !verdict.created_at().is_after(time));
        then.comments.retain(|comment| !comment.created_at().is_after(time));
        then.comments.iter_mut().for_each(|comment| comment.rewind(|it| it.at().is_after(time)));
        then
    }

    /// Drops the records of every other pull request, and says how many those were.
    pub(crate) fn keep_only(&mut self, pull: &PullRequest) -> usize {
        let before = self.comments.len() + self.verdicts.len();
        self.comments.retain(|comment| comment.pull() == *pull);
        self.verdicts.retain(|verdict| verdict.pull() == *pull);
        before - self.comments.len() - self.verdicts.len()
    }

    /// Claims for `pull` the records made before its repository was renamed or transferred.
    ///
    /// The proof of a former name is a recorded comment that `address_now` has at a new address.
    pub(crate) fn follow_rename<'a>(
        &mut self,
        pull: &PullRequest,
        address_now: impl Fn(CommentId) -> Option<&'a str>,
    ) {
        let comments =
            self.comments.iter().map(|record| (record.pull(), record.id().comment(), record.url()));
        let verdicts =
            self.verdicts.iter().map(|record| (record.pull(), record.comment_id(), record.url()));
        let former = comments
            .chain(verdicts)
            .filter(|(theirs, ..)| theirs != pull && theirs.number() == pull.number())
            .find(|(_, id, url)| address_now(*id).is_some_and(|address| address != *url));
        let Some((former, ..)) = former else { return };
        for comment in self.comments.iter_mut().filter(|comment| comment.pull() == former) {
            comment.set_repo(pull.repo());
        }
        for verdict in self.verdicts.iter_mut().filter(|verdict| verdict.pull() == former) {
            verdict.set_repo(pull.repo());
        }
    }

    /// Adds `stored`, whose copy of a record wins. For ingestion, which applies later decisions anew.
    pub(crate) fn overlay(&mut self, stored: Self) {
        self.join(stored, |_, _| false);
    }

    /// Adds `stored`, whose copy of a record wins unless ours is that copy with later decisions.
    ///
    /// Only those of `pull` are kept.
    pub(crate) fn catch_up(&mut self, pull: &PullRequest, mut stored: Self) {
        self.keep_only(pull);
        // A record that ingestion claimed after a rename is still stored under the former name.
        let ours: HashMap<_, _> =
            self.comments.iter().map(|comment| (comment.id(), comment.url())).collect();
        for comment in stored
            .comments
            .iter_mut()
            .filter(|comment| ours.get(&comment.id()) == Some(&comment.url()))
        {
            comment.set_repo(pull.repo());
        }
        stored.keep_only(pull);
        self.join(stored, ReviewComment::continues);
    }

    fn join(&mut self, stored: Self, ours_wins: impl Fn(&ReviewComment, &ReviewComment) -> bool) {
        join_by_id(&mut self.comments, stored.comments, ReviewComment::id, |ours, mut theirs| {
            if !ours_wins(ours, &theirs) {
                std::mem::swap(ours, &mut theirs);
            }
            ours.supersede(theirs);
        });
        join_by_id(
            &mut self.verdicts,
            stored.verdicts,
            |verdict| verdict.id().clone(),
            |ours, theirs| *ours = theirs,
        );
    }

    /// The ids of the conversation comments that raised the review comments.
    pub(crate) fn raised_by(&self) -> HashSet<CommentId> {
        self.comments.iter().map(|comment| comment.id().comment()).collect()
    }
}

fn join_by_id<T, Id: Eq + Hash>(
    ours: &mut Vec<T>,
    theirs: Vec<T>,
    id: impl Fn(&T) -> Id,
    join: impl Fn(&mut T, T),
) {
    if theirs.is_empty() {
        return;
    }
    let mut positions: HashMap<Id, usize> = ours.iter().map(&id).zip(0..).collect();
    for record in theirs {
        let position = *positions.entry(id(&record)).or_insert(ours.len());
        match ours.get_mut(position) {
            Some(known) => join(known, record),
            None => ours.push(record),
        }
    }
}
